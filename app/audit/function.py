"""`deadheat.audit`: how fragile a leaderboard is."""

from functools import partial
from pathlib import Path
from typing import Unpack

from deadheat.analysis.audit.findings import examine
from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io.files import with_files
from deadheat.analysis.keywords import picked
from deadheat.analysis.loading import Sources, load_sliced, several_series
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.rules.rules import Rules
from deadheat.analysis.scoring.one_series import WindowLosses
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.app.audit.keywords import AuditKeywords, Examining
from deadheat.app.audit.result import Audit
from deadheat.app.audit.verdict import VerdictAudit
from deadheat.app.compare.facets import Facets, with_facets
from deadheat.app.compare.function import contest
from deadheat.app.compare.judged import JudgedTable
from deadheat.app.output import OutputFolder
from deadheat.app.rendering import console
from deadheat.app.rulebook import with_rules
from deadheat.app.signatures import taking

MOST_MODELS = 500


@taking(AuditKeywords)
def audit(
    source: Sources,
    *,
    out: str | Path | None = None,
    progress: bool = True,
    **options: Unpack[AuditKeywords],
) -> Audit:
    """Find what would change a leaderboard's verdict: withdrawals, padding or other series.

    Parameters
    ----------
    source : path, open file, DataFrame, array, or a list of them
        Errors by series and model, or forecasts beside their actuals. A folder stands for its
        tables, and "-" for standard input.
    out : str or Path, optional
        A folder for the report, its figures and its tables.
    progress : bool
        Show a progress bar on standard error.
    **options
        How to read the table and how hard to search: the command's flags, as keywords.

    Returns
    -------
    Audit

    Examples
    --------
    >>> deadheat.audit(deadheat.example()["errors"]).winner
    'birch'
    """
    values, rule_files = with_rules(AuditKeywords, options)
    readings, rules = ReadOptions.for_each_metric(values), Rules.among(values)
    source, inputs = with_files(source, readings[0])
    inputs += rule_files
    if out is not None:
        OutputFolder(out, "audit", inputs).check("report.html")

    def audited(data: ErrorTable | WindowLosses, facets: Facets) -> Audit:
        table = several_series(data)
        if table.n_models > MOST_MODELS:
            raise InputError(
                f"An audit takes at most {MOST_MODELS} models, and this table has "
                f"{table.n_models:,}. Choose among them with --only or --ignore."
            )
        _ = JudgedTable(table, rules).claim  # a wrong --across fails before the searches
        settings = picked(Examining, {**values, "alpha": rules.level(table.n_models)})
        is_long = table.n_models > 50 or table.errors.size > 10**6
        with console.progress("Auditing", table.n_models + 1, progress and is_long) as advance:
            findings = examine(table, **settings, advance=advance)
        verdict = VerdictAudit(JudgedTable(findings.table, rules), values["effort"])
        return Audit(findings, verdict, facets, inputs=inputs)

    result = with_facets(load_sliced(source, readings), audited, partial(contest, rules=rules))
    if out is not None:
        result.save(out)
    return result
