"""`deadheat.report`."""

from pathlib import Path

import pandas as pd

from deadheat.analysis.errors import InputError
from deadheat.output import publishing
from deadheat.runs.folder import RunFolder, write_whole
from deadheat.simulate.results import combined, results_table


def report(*runs: str | Path, out: str | Path | None = None) -> pd.DataFrame:
    """The results of stored sweeps as one table; with `out`, also their figures and report.

    `out` is a new folder or, for a single run, that run's own folder to redraw it in place.
    """
    if not runs:
        raise InputError("Name at least one sweep's folder.")
    rows = combined([RunFolder(Path(run)).rows() for run in runs])
    if out is not None:
        from deadheat.reports.sweep import report_files

        if len(runs) == 1 and Path(out).resolve() == Path(runs[0]).resolve():
            with RunFolder(Path(out)).locked():
                _write(Path(out), report_files(rows), keep="results.csv")
        else:
            with publishing(out, "report") as folder:
                _write(folder, report_files(rows))
    return results_table(rows)


def _write(folder: Path, files: dict[str, bytes], keep: str | None = None) -> None:
    for name, content in files.items():
        if name != keep:
            write_whole(folder / name, content)
