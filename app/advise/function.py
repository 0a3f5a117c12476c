"""`deadheat.advise`: how large a competition must be."""

from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.keywords import picked
from deadheat.analysis.options import ReadOptions
from deadheat.app import config
from deadheat.app.advise.keywords import AdviseKeywords, Asking
from deadheat.app.advise.noise import noise_of
from deadheat.app.advise.planning import check_unit, make_plan
from deadheat.app.advise.question import Question
from deadheat.app.advise.result import Advice
from deadheat.app.output import OutputFolder
from deadheat.app.rulebook import with_rules
from deadheat.app.signatures import taking
from deadheat.simulate.advice.search import assess, solve

if TYPE_CHECKING:
    from deadheat.analysis.loading import Sources
    from deadheat.analysis.tables.errors import ErrorTable


@taking(AdviseKeywords)
def advise(
    *,
    pilot: "Sources | None" = None,
    out: str | Path | None = None,
    **options: Unpack[AdviseKeywords],
) -> Advice:
    """From two of `models`, `series` and `effect`, find the third; from all three, the power.

    Parameters
    ----------
    pilot : anything that `compare` takes, optional
        A table whose noise is resampled. Without it or `noise`, the noise is like M3's.
    out : str or Path, optional
        A folder for the report, the power curves, the protocol and its rules.
    **options
        The question, and how to read the pilot: the command's flags, as keywords.

    Returns
    -------
    Advice

    Examples
    --------
    >>> advice = deadheat.advise(models=5, effect="20%", noise=0.3)
    >>> 50 < advice.n_series < 80
    True
    """
    values, rule_files = with_rules(AdviseKeywords, options)
    question = config.checked(Question, picked(Asking, values))
    reading = ReadOptions.among(values)
    if pilot is None:
        for name in ["rules"] * bool(values["rules"]) or reading.given:
            raise InputError(f"--{name.replace('_', '-')} applies only with --pilot.")
    table, inputs = (None, ()) if pilot is None else _read(pilot, reading)
    inputs += rule_files
    if out is not None:
        OutputFolder(out, "advise", inputs).check("report.html")
    noise = noise_of(question, table)
    check_unit(question.effect, "%" in str(values["effect"]), noise.is_log)
    plan = make_plan(question, noise)
    answer = solve(plan, question.unknown, question.power) if question.unknown else assess(plan)
    result = Advice(question, noise, answer, reading, inputs=inputs)
    if out is not None:
        result.save(out)
    return result


def _read(pilot: "Sources", reading: ReadOptions) -> "tuple[ErrorTable, tuple[Path, ...]]":
    from deadheat.analysis.io.files import with_files
    from deadheat.analysis.loading import load_table

    pilot, inputs = with_files(pilot, reading)
    return load_table(pilot, reading), inputs
