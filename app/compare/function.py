"""`deadheat.compare`: who won, and who cannot be told apart."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io.files import with_files
from deadheat.analysis.loading import Sources, load
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.procedures.registry import RECOMMENDED
from deadheat.analysis.rules.rules import Rules
from deadheat.analysis.scoring.one_series import WindowLosses
from deadheat.analysis.spelling import identity
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.analysis.wording import listing
from deadheat.app.compare.keywords import CompareKeywords
from deadheat.app.compare.result import Comparison
from deadheat.app.output import OutputFolder
from deadheat.app.rulebook import with_rules
from deadheat.app.signatures import taking

if TYPE_CHECKING:
    from deadheat.app.compare.one_series import WindowComparison


@taking(CompareKeywords)
def compare(
    source: Sources, *, out: str | Path | None = None, **options: Unpack[CompareKeywords]
) -> "Comparison | WindowComparison":
    """Judge a table of errors or forecasts.

    The verdict is by the confidence set, or by the first procedure asked for. Nemenyi and Friedman
    follow as the conventional view. Given a control, Wilcoxon's test holds each model against it.

    Parameters
    ----------
    source : path, open file, DataFrame, array, or a list of them
        Errors by series and model, or forecasts beside their actuals. A folder stands for its
        tables, and "-" for standard input.
    out : str or Path, optional
        A folder for the report, its figures and its tables.
    **options
        How to read the table and how to judge it: the command's flags, as keywords.

    Returns
    -------
    Comparison or WindowComparison
        The second for one series, whose models are compared across its windows.

    Examples
    --------
    >>> errors = deadheat.example()["errors"]
    >>> deadheat.compare(errors, procedures="t_holm", ignore="elm").contenders("t_holm")
    ['birch', 'cedar']
    """
    values, rule_files = with_rules(CompareKeywords, options)
    reading, rules = ReadOptions.among(values), Rules.among(values)
    source, inputs = with_files(source, reading)
    inputs += rule_files
    if out is not None:
        OutputFolder(out, "compare", inputs).check("report.html")
    result = judged(load(source, reading), rules, inputs)
    if out is not None:
        result.save(out)
    return result


def judged(
    data: ErrorTable | WindowLosses, rules: Rules, inputs: tuple[Path, ...] = ()
) -> "Comparison | WindowComparison":
    """The verdict on data to which the rules have been applied."""
    models = data.models if isinstance(data, ErrorTable) else data.errors.index
    if rules.control is not None:
        rules = rules.but(control=_model(models, rules.control))
    if isinstance(data, ErrorTable):
        result = Comparison(data, rules, inputs=inputs)
        # What the user asked for by name fails now, not when the result is first shown.
        _ = [
            result.alpha,
            *map(result.verdict, rules.procedures),
            result.equivalence,
            rules.across and result.claim,
            rules.scale and result.scaled,
        ]
        return result
    is_usual = set(rules.procedures) <= {RECOMMENDED} and rules.across != "series"
    if not is_usual or rules.margin is not None or rules.scale:
        raise InputError(
            "There is one series, so models are compared across its windows, by the confidence set "
            "and the Diebold-Mariano test. Leave out --procedure, --across, --margin and --scale."
        )
    from deadheat.app.compare.one_series import WindowComparison  # loads the compiler

    return WindowComparison(
        data, rules.level(len(models)), rules.control, rules.seed, inputs=inputs
    )


def _model(models: Sequence[str], typed: str) -> str:
    for model in models:
        if identity(model) == identity(str(typed)):
            return model
    raise InputError(f"The control {typed} is not a model. There are {listing(models, 40)}.")
