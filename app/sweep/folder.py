"""A run's folder. Every file appears whole or not at all, and `results.csv` appears last."""

import json
import platform
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd
import yaml
from filelock import FileLock, Timeout
from pydantic import BaseModel, StrictInt, ValidationError

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.paths import user_path
from deadheat.app.output import MANIFEST, PARTIAL, OutputFolder, write_whole
from deadheat.app.sweep.blocks import Block
from deadheat.app.sweep.request import Sweep, fingerprint
from deadheat.simulate.measures import MEASURES
from deadheat.simulate.results import IDEAL, KEYS, VALUES

FORMAT = 2
# Raise this when the same settings would give other sums: such blocks must not be mixed.
ENGINE = 2
_UNCHANGED_SINCE_1 = {"nemenyi", "anom", "wilcoxon_holm", "t_holm", "sign_holm"}
_LIBRARIES = ("deadheat", "numpy", "scipy", "numba", "pandas", "hydra-core")
_PRESENTED = ("config.yaml", "rows.parquet", "report.html", "results.csv")


class _Format(BaseModel):
    format: StrictInt


class _Manifest(_Format):
    engine: int
    designs: list[str]
    replications: int


class _ConfigDumper(yaml.SafeDumper):
    """A pilot given as a table in Python is named by its type, not written out."""


_ConfigDumper.add_multi_representer(
    object, lambda dumper, value: dumper.represent_str(f"<{type(value).__name__}>")
)


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def of(cls, sweep: Sweep) -> "RunFolder":
        """`out`, or else a folder named after the sweep, where the same command will find it."""
        if sweep.execution.out:
            return cls(user_path(sweep.execution.out))
        name = f"{sweep.name}-{fingerprint([_engine(sweep), sorted(sweep.designs)])[:8]}"
        folder = cls(Path("runs") / name)
        if folder._finished_replications() > sweep.replications:
            return cls(Path("runs") / f"{name}-{sweep.replications}")
        return folder

    def manifest(self) -> _Manifest:
        try:
            content = (self.path / "run.json").read_bytes()
            if _Format.model_validate_json(content).format <= FORMAT:
                return _Manifest.model_validate_json(content)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            raise InputError(f"{self.path} is not a sweep's folder: it has no run.json.") from None
        except ValidationError:
            raise InputError(
                f"{self.path} is not a sweep's folder: its run.json is another program's, or is "
                "damaged. Choose another folder."
            ) from None
        raise InputError(
            f"{self.path} was written by a newer deadheat, or by another program. "
            "Upgrade to open it, or choose another folder."
        )

    def rows(self) -> pd.DataFrame:
        """A finished run's results, with a column for every setting."""
        self.manifest()
        if not (self.path / "results.csv").exists():
            raise InputError(f"{self.path} is unfinished. Run its command again to resume it.")
        with self._readable(self.path / "rows.parquet") as path:
            rows = pd.read_parquet(path)
            if rows[KEYS + VALUES].empty:
                raise ValueError("no results")
        return rows.assign(**{name: value for name, value in IDEAL.items() if name not in rows})

    @contextmanager
    def _readable(self, path: Path) -> Iterator[Path]:
        try:
            yield path
        except (BadZipFile, EOFError, FileNotFoundError, KeyError, ValueError, zlib.error):
            raise InputError(f"{path} is damaged. Delete it and run the sweep again.") from None

    def _finished_replications(self) -> int:
        return self.manifest().replications if (self.path / "run.json").exists() else 0

    def _refuse_if_foreign(self, sweep: Sweep) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"out={self.path} is a file. Give a folder.")
        if not (self.path / "run.json").exists():
            if any(self.path.glob("[!.]*")):
                raise InputError(f"{self.path} already holds other files. Choose another `out`.")
            return
        manifest = self.manifest()
        if set(manifest.designs) != set(sweep.designs):
            raise InputError(
                f"{self.path} holds a different study (see its config.yaml). Choose another `out`."
            )
        if manifest.engine != _engine(sweep):
            raise InputError(
                f"{self.path} was simulated by another version of the engine. `deadheat report` "
                "opens it; to simulate more, choose another `out`."
            )
        if manifest.replications > sweep.replications:
            raise InputError(
                f"{self.path} holds this study with {manifest.replications:,} replications. "
                "Ask for at least as many, or choose another `out`."
            )

    def locked(self) -> AbstractContextManager:
        """Keep other processes out. The lock dies with this one."""
        try:
            return FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout:
            raise InputError(f"Another sweep is running in {self.path}. Wait for it.") from None

    @contextmanager
    def claimed(self, sweep: Sweep) -> Iterator[None]:
        """Hold the folder for this sweep, unless it belongs to something else."""
        self._refuse_if_foreign(sweep)
        self.path.mkdir(parents=True, exist_ok=True)
        with self.locked():
            self._refuse_if_foreign(sweep)
            output = self._output(sweep.inputs)
            output.check(*_PRESENTED)
            for partial in [*self.path.rglob(f"{PARTIAL}*")]:
                if partial.is_dir():
                    shutil.rmtree(partial)
                partial.unlink(missing_ok=True)
            if not (self.path / "results.csv").exists():
                self._describe(sweep, finished=0)
                output.write({"config.yaml": _config_text(sweep)}, adding=True)
            yield

    def _output(self, inputs: Iterable[Path] = ()) -> OutputFolder:
        output = OutputFolder(self.path, "sweep", inputs)
        if (self.path / "run.json").exists() and not (self.path / MANIFEST).exists():
            drawn = [f"figures/{path.name}" for path in self.path.glob("figures/*by_*.[ps][nv]g")]
            output.record({name: [] for name in (*_PRESENTED, *drawn)})
        return output

    def _describe(self, sweep: Sweep, finished: int) -> None:
        versions = {"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES}
        manifest = {
            "format": FORMAT,
            "engine": _engine(sweep),
            "designs": list(sweep.designs),
            "replications": finished,
            "versions": versions,
        }
        write_whole(self.path / "run.json", json.dumps(manifest, indent=2).encode() + b"\n")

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
            sums = np.load(BytesIO(path.read_bytes()))["sums"]
        # Format 1 ends before the measures that only other formats of competition record.
        return np.pad(sums, [(0, 0)] * 3 + [(0, len(MEASURES) - sums.shape[3]), (0, 0)])

    def finish(self, sweep: Sweep, rows: pd.DataFrame, files: dict[str, bytes]) -> None:
        """`files` hold the report, its figures and `results.csv`."""
        files = {"config.yaml": _config_text(sweep), "rows.parquet": rows.to_parquet(), **files}
        self._describe(sweep, finished=sweep.replications)
        self._output(sweep.inputs).write(files, adding=True, last="results.csv")

    def redraw(self, files: dict[str, bytes]) -> None:
        """Replace a finished run's report and figures with those in `files`."""
        with self.locked():
            self._output().write(
                {n: c for n, c in files.items() if n != "results.csv"}, adding=True
            )


def _config_text(sweep: Sweep) -> bytes:
    return yaml.dump_all(
        sweep.configs.values(), Dumper=_ConfigDumper, sort_keys=False, default_flow_style=None
    ).encode()


def _engine(sweep: Sweep) -> int:
    """The first engine that gave this sweep's sums, so that older runs can still be extended."""
    procedures = {name for design in sweep.designs.values() for name in design.procedures}
    return 1 if procedures <= _UNCHANGED_SINCE_1 else ENGINE
