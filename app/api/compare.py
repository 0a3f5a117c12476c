"""`deadheat.compare`: who won, and who cannot be told apart."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from deadheat.analysis.checks import check_alpha, check_seed
from deadheat.analysis.errors import InputError
from deadheat.analysis.reading.load import Sources, load_table
from deadheat.analysis.reading.names import identity, key, listing
from deadheat.analysis.reading.options import ReadOptions
from deadheat.analysis.table import ErrorTable
from deadheat.api.comparison import PAIRWISE, TITLES, Comparison
from deadheat.output import own_files


def compare(
    source: Sources,
    *,
    alpha: float = 0.05,
    procedures: str | Sequence[str] = (),
    control: str | None = None,
    margin: float | str | None = None,
    scale: str | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    **reading: Any,
) -> Comparison:
    """Judge a table of errors or forecasts: a file, several files, a DataFrame or an array.

    Friedman and Nemenyi always run. `procedures` go beside them: by default the confidence set
    and, given a `control`, Wilcoxon's test of each model against it. `margin`, such as "5%",
    adds a test of equivalence. `scale` is "log" or "raw". `reading` takes the command's reading
    flags, such as `metric="mase"` or `missing="worst"`. With `out`, a report is written there.
    """
    check_alpha(alpha)
    check_seed(seed)
    if scale not in (None, "log", "raw"):
        raise InputError(f"The scale must be log or raw, not {scale!r}.")
    chosen = _procedures(procedures, control)
    if out is not None:
        own_files(Path(out), "compare")
    table = load_table(source, ReadOptions.of(**reading))
    result = Comparison(table, float(alpha), chosen, _control(table, control), margin, scale, seed)
    if out is not None:
        result.save(out)
    return result


def _procedures(given: str | Sequence[str], control: str | None) -> tuple[str, ...]:
    typed = [
        name
        for names in ([given] if isinstance(given, str) else given)
        for name in names.split(",")
    ]
    if not typed:
        typed = ["confidence_set"] if control is None else ["confidence_set", PAIRWISE[0]]
    known = {key(name): name for name in TITLES} | {key(name)[:-4]: name for name in PAIRWISE}
    if unknown := [name for name in typed if key(name) not in known]:
        raise InputError(f"There is no procedure {unknown[0]!r}. There are {listing(TITLES)}.")
    return tuple(dict.fromkeys(["nemenyi", *(known[key(name)] for name in typed)]))


def _control(table: ErrorTable, name: str | None) -> int | None:
    if name is None:
        return None
    models = [identity(model) for model in table.models]
    if identity(str(name)) not in models:
        raise InputError(
            f"The control {name} is not a model. There are {listing(table.models, 40)}."
        )
    return models.index(identity(str(name)))
