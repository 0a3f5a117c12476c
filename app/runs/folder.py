"""A run's folder. Every file appears whole or not at all, and `results.csv` appears last."""

import json
import os
import platform
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import Any
from uuid import uuid4
from zipfile import BadZipFile

import numpy as np
import pandas as pd
import yaml
from filelock import FileLock, Timeout

from deadheat.analysis.errors import InputError
from deadheat.runs.blocks import Block
from deadheat.runs.study import Study, fingerprint

FORMAT = 1
# Raise this when the same settings would give other sums: such blocks must not be mixed.
ENGINE = 1
_LIBRARIES = ("deadheat", "numpy", "scipy", "numba", "pandas", "hydra-core")


def write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{uuid4().hex}")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


class _ConfigDumper(yaml.SafeDumper):
    """A pilot given as a table in Python is named by its type, not written out."""


_ConfigDumper.add_multi_representer(
    object, lambda dumper, value: dumper.represent_str(f"<{type(value).__name__}>")
)


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def of(cls, study: Study) -> "RunFolder":
        """`out`, or else a folder named after the study, where the same command will find it."""
        if study.execution.out:
            return cls(Path(study.execution.out).expanduser())
        name = f"{study.name}-{fingerprint([ENGINE, sorted(study.designs)])[:8]}"
        folder = cls(Path("runs") / name)
        if folder._finished_replications() > study.replications:
            return cls(Path("runs") / f"{name}-{study.replications}")
        return folder

    def manifest(self) -> dict[str, Any]:
        try:
            manifest = json.loads((self.path / "run.json").read_bytes())
            is_newer = manifest["format"] > FORMAT
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(f"{self.path} is not a sweep's folder: it has no run.json.") from None
        if is_newer:
            raise InputError(f"{self.path} was written by a newer deadheat. Upgrade to open it.")
        return manifest

    def rows(self) -> pd.DataFrame:
        """A finished run's results, with a column for every setting."""
        self.manifest()
        if not (self.path / "results.csv").exists():
            raise InputError(f"{self.path} is unfinished. Run its command again to resume it.")
        with self._readable(self.path / "rows.parquet") as path:
            return pd.read_parquet(path)

    @contextmanager
    def _readable(self, path: Path) -> Iterator[Path]:
        try:
            yield path
        except (BadZipFile, EOFError, FileNotFoundError, KeyError, ValueError):
            raise InputError(f"{path} is damaged. Delete it and run the sweep again.") from None

    def _finished_replications(self) -> int:
        return self.manifest()["replications"] if (self.path / "run.json").exists() else 0

    def _refuse_if_foreign(self, study: Study) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"out={self.path} is a file. Give a folder.")
        if not (self.path / "run.json").exists():
            if any(self.path.glob("[!.]*")):
                raise InputError(f"{self.path} already holds other files. Choose another `out`.")
            return
        manifest = self.manifest()
        if set(manifest["designs"]) != set(study.designs):
            raise InputError(
                f"{self.path} holds a different study (see its config.yaml). Choose another `out`."
            )
        if manifest["engine"] != ENGINE:
            raise InputError(
                f"{self.path} was simulated by another version of the engine. `deadheat report` "
                "opens it; to simulate more, choose another `out`."
            )
        if manifest["replications"] > study.replications:
            raise InputError(
                f"{self.path} holds this study with {manifest['replications']:,} replications. "
                "Ask for at least as many, or choose another `out`."
            )

    def locked(self) -> AbstractContextManager:
        """Keep other processes out. The lock dies with this one."""
        try:
            return FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout:
            raise InputError(f"Another sweep is running in {self.path}. Wait for it.") from None

    @contextmanager
    def claimed(self, study: Study) -> Iterator[None]:
        """Hold the folder for this study, unless it belongs to something else."""
        self._refuse_if_foreign(study)
        self.path.mkdir(parents=True, exist_ok=True)
        with self.locked():
            self._refuse_if_foreign(study)
            for partial in self.path.rglob(".partial-*"):
                partial.unlink(missing_ok=True)
            if not (self.path / "results.csv").exists():
                self._describe(study, finished=0)
            yield

    def _describe(self, study: Study, finished: int) -> None:
        versions = {"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES}
        manifest = {
            "format": FORMAT,
            "engine": ENGINE,
            "designs": list(study.designs),
            "replications": finished,
            "versions": versions,
        }
        write_whole(self.path / "run.json", json.dumps(manifest, indent=2).encode() + b"\n")
        text = yaml.dump_all(
            study.configs.values(), Dumper=_ConfigDumper, sort_keys=False, default_flow_style=None
        )
        write_whole(self.path / "config.yaml", text.encode())

    def _block_path(self, block: Block) -> Path:
        span = block.replications
        return self.path / "blocks" / block.key / f"{span.start}-{span.stop}.npz"

    def has(self, block: Block) -> bool:
        return self._block_path(block).exists()

    def save(self, block: Block, sums: np.ndarray) -> None:
        buffer = BytesIO()
        np.savez_compressed(buffer, sums=sums)
        write_whole(self._block_path(block), buffer.getvalue())

    def load(self, block: Block) -> np.ndarray:
        with self._readable(self._block_path(block)) as path:
            return np.load(BytesIO(path.read_bytes()))["sums"]

    def finish(self, study: Study, rows: pd.DataFrame, files: dict[str, bytes]) -> None:
        """`files` hold the report, its figures and `results.csv`."""
        for name, content in {"rows.parquet": rows.to_parquet(), **files}.items():
            if name != "results.csv":
                write_whole(self.path / name, content)
        self._describe(study, finished=study.replications)
        write_whole(self.path / "results.csv", files["results.csv"])
