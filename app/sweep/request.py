"""What one command line asks for: its designs, and how to run them."""

import hashlib
import json
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import ConfigDict, Field

from deadheat.analysis.exceptions import InputError
from deadheat.app import config
from deadheat.simulate.design import Design
from deadheat.simulate.populations.pilot import Pilot
from deadheat.simulate.settings import Settings

GROUPS = ("experiment", "population", "field", "padding", "format")


class Execution(Settings):
    """The settings that change no result."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    out: str | None = Field(min_length=1)
    threads: int | None = Field(ge=1)
    jobs: int | None = Field(ge=1, le=1000)


class Launcher(NamedTuple):
    """A Hydra launcher's class name, and overrides that compose one job with its settings."""

    name: str
    overrides: tuple[str, ...]


@dataclass(frozen=True)
class Sweep:
    """`designs` and their resolved `configs` are keyed by a hash of all but the replications."""

    name: str
    designs: dict[str, Design]
    configs: dict[str, dict[str, Any]]
    execution: Execution
    launcher: Launcher | None

    @property
    def replications(self) -> int:
        return next(iter(self.designs.values())).replications

    @property
    def inputs(self) -> list[Path]:
        """The files of the designs' pilots."""
        populations = [design.population for design in self.designs.values()]
        return [file for each in populations if isinstance(each, Pilot) for file in each.files]


def fingerprint(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]


def _key(design: Design) -> str:
    """Settings at the model's own default are left out, so that adding one moves no stored run."""
    usual = {n for n, field in Design.model_fields.items() if getattr(design, n) == field.default}
    return fingerprint(design.model_dump(exclude={"replications", *usual}))


def compose_sweep(overrides: tuple[str, ...], settings: Mapping[str, Any]) -> Sweep:
    """Check every design of a sweep, before any is run."""
    choices, values = _as_overrides(settings)
    # A user's own config files may change between calls; the packaged ones do not.
    is_packaged = not any("searchpath" in override for override in overrides)
    compose = _composed if is_packaged else _composed.__wrapped__
    name, composed, launcher = compose(overrides + choices)
    designs, configs, shared = {}, {}, set()
    for resolved in deepcopy(composed):
        for key, value in values.items():
            _assign(resolved, key, value)
        running = {key: resolved.pop(key, None) for key in Execution.model_fields}
        execution, design = config.checked(Execution, running), config.checked(Design, resolved)
        shared.add((execution, design.replications))
        key = _key(design)
        designs[key], configs[key] = design, resolved
    if len(shared) > 1:
        raise InputError("out, threads, jobs and replications take one value for a whole sweep.")
    return Sweep(name, designs, configs, execution, launcher)


@lru_cache(maxsize=64)
def _composed(overrides: tuple[str, ...]) -> tuple[str, list[dict[str, Any]], Launcher | None]:
    """Hydra takes longer than a small sweep does, so each distinct request is composed once."""
    configs = config.multirun("sweep", overrides)
    hydra = configs[0].hydra
    if any(typed.startswith(("hydra.run.", "hydra.sweep.")) for typed in hydra.overrides.hydra):
        raise InputError("Hydra's own output folders are not used. Name the run's with out=DIR.")
    kind = hydra.launcher._target_.rpartition(".")[2]
    launcher = Launcher(kind, (*hydra.overrides.hydra, *hydra.overrides.task))
    name = Path(hydra.runtime.choices.get("experiment") or "sweep").name
    resolved = [config.as_dict(each) for each in configs]
    return name, resolved, None if kind == "BasicLauncher" else launcher


def _as_overrides(settings: Mapping[str, Any]) -> tuple[tuple[str, ...], dict[str, Any]]:
    """Keyword arguments as Hydra's choices of config groups, and values by dotted key."""
    choices = []
    values: dict[str, Any] = {}
    for key, given in settings.items():
        if isinstance(given, Mapping):
            values |= {f"{key}.{inner}": _plain(value) for inner, value in given.items()}
            given = values.pop(f"{key}.name", None)
        elif key not in GROUPS:
            values[key] = _plain(given)
        if key in GROUPS and given is not None:
            names = given if isinstance(given, list | tuple) else [given]
            choices.append(f"{key}={','.join(map(str, names))}")
    return tuple(choices), values


def _plain(value: Any) -> Any:
    """NumPy's values, ranges and paths as YAML holds them."""
    if isinstance(value, np.ndarray | np.generic | pd.Series) and value.ndim < 2:
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, PathLike) else value


def _assign(resolved: dict[str, Any], key: str, value: Any) -> None:
    *parents, last = key.split(".")
    for parent in parents:
        if not isinstance(resolved.get(parent), dict):
            raise InputError(config.unknown_key(key, list(resolved)))
        resolved = resolved[parent]
    resolved[last] = value
