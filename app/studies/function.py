"""`deadheat.reproduce`: repeat a published study and check its claims."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from deadheat.analysis.exceptions import InputError
from deadheat.app.output import OutputFolder
from deadheat.app.studies.study import Study

STUDIES = ("sensitivity", "m3", "nn3", "formats", "live")


def reproduce(
    study: str,
    overrides: Sequence[str] = (),
    *,
    data: str | Path | None = None,
    offline: bool = False,
    out: str | Path | None = None,
    progress: bool = True,
) -> Study:
    """Repeat a published study, and put its source's claims beside our values.

    Parameters
    ----------
    study : {"sensitivity", "m3", "nn3", "formats", "live"}
        Which one.
    overrides : list of str
        Hydra's `key=value` settings, for `live`.
    data : str or Path, optional
        For `m3`, the folder of M3.rda and M3Forecast.rda. Without it they are downloaded once.
    offline : bool
        Download nothing: `m3` then works from published mean ranks.
    out : str or Path, optional
        A folder for the report, its figures and its tables.
    progress : bool
        Show a progress bar on standard error.

    Returns
    -------
    Study

    Examples
    --------
    >>> deadheat.reproduce("m3", offline=True).claims_table.columns.tolist()
    ['claim', 'source', 'ours', 'verdict']
    """
    name = study.lower()
    if name not in STUDIES:
        raise InputError(f"There is no study called {study!r}. Choose {', '.join(STUDIES)}.")
    if overrides and name != "live":
        raise InputError(
            f"The {name} study takes no settings, but got {' '.join(overrides)}. "
            "Name one study at a time, and use `deadheat sweep` to simulate other designs."
        )
    if out is not None:
        OutputFolder(out, f"reproduce {name}").check("claims.csv", "report.html")
    run = import_module(f"deadheat.app.studies.{name}").run
    if name == "m3":
        result: Study = run(data, offline=offline)
    elif name == "live":
        result = run(overrides, progress=progress)
    else:
        result = run(progress=progress)
    if out is not None:
        result.save(out)
    return result
