"""What every result can do, and how a command ends with one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from deadheat.app.output import OutputFolder
from deadheat.app.rendering.console import note, print_json

_MAIN_FILES = ("forecasts.csv", "report.html", "protocol.html", "rules.yaml")


@dataclass(frozen=True, eq=False, repr=False)
class Report(ABC):
    """`inputs` are the files that were read, which `save` never replaces."""

    inputs: tuple[Path, ...] = field(default=(), kw_only=True)

    @property
    @abstractmethod
    def command(self) -> str:
        """The command that gives this result."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints.

        Returns
        -------
        dict
            Exact values, as strict JSON.
        """

    @abstractmethod
    def print(self) -> None:
        """Show the result as its command does."""

    def save(self, out: str | Path) -> None:
        """Write report.html, the figures and the tables.

        Parameters
        ----------
        out : str or Path
            The folder. One that holds edited output, or an input, is refused.
        """
        with self._folder(out).publishing() as folder:
            self._write(folder)

    @abstractmethod
    def _write(self, folder: Path) -> None:
        """Fill an empty folder."""

    def _folder(self, out: str | Path) -> OutputFolder:
        return OutputFolder(out, self.command, self.inputs)


def show(result: Report, as_json: bool, out: Path | None) -> None:
    """Print the result. Its files in `out` are named even if that fails."""
    try:
        if as_json:
            print_json(result.to_dict())
        else:
            result.print()
    finally:
        name_files(result, out)


def name_files(result: Report, out: Path | None) -> None:
    if out is not None:
        folder = result._folder(out)
        for name in sorted(folder.recorded().keys() & _MAIN_FILES):
            note(f"Wrote {folder.path / name}")
