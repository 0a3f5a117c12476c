"""`deadheat.compare`: who won, and who cannot be told apart."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io.files import with_files
from deadheat.analysis.loading import Loaded, Sources, load_sliced
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.procedures.registry import RECOMMENDED
from deadheat.analysis.procedures.standings import Standing
from deadheat.analysis.rules.entries import find_model
from deadheat.analysis.rules.rules import Rules
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.analysis.tallies import SMALLEST_FLIP_ALPHA
from deadheat.app.compare.facets import NO_FACETS, Facets, with_facets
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
    readings, rules = ReadOptions.for_each_metric(values), Rules.among(values)
    source, inputs = with_files(source, readings[0])
    inputs += rule_files
    if out is not None:
        OutputFolder(out, "compare", inputs).check("report.html")
    result = with_facets(
        load_sliced(source, readings),
        lambda data, facets: judged(data, rules, inputs, facets),
        partial(contest, rules=rules),
    )
    if out is not None:
        result.save(out)
    return result


def contest(data: Loaded, n_verdicts: int, rules: Rules) -> Standing:
    """The standing at alpha over `n_verdicts`. A control would test only some of the pairs."""
    alpha = max(rules.alpha / n_verdicts, min(rules.alpha, SMALLEST_FLIP_ALPHA))
    return judged(data, rules.but(alpha=alpha, control=None, margin=None)).standing


def judged(
    data: Loaded, rules: Rules, inputs: tuple[Path, ...] = (), facets: Facets = NO_FACETS
) -> "Comparison | WindowComparison":
    """The verdict on data to which the rules have been applied."""
    models = data.models if isinstance(data, ErrorTable) else data.errors.index
    if rules.control is not None:
        rules = rules.but(control=find_model(list(models), rules.control, "control"))
    if isinstance(data, ErrorTable):
        result = Comparison(data, rules, facets, inputs=inputs)
        # What the user asked for by name fails now, not when the result is first shown.
        _ = [
            result.alpha,
            result.shared and result.standing,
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
        data, rules.level(len(models)), rules.control, rules.seed, facets, rules, inputs=inputs
    )
