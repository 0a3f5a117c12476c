"""`deadheat.advise`: how large a competition must be."""

from pathlib import Path
from typing import Unpack

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io.files import with_files
from deadheat.analysis.keywords import picked
from deadheat.analysis.loading import Loaded, Sliced, Sources, load_sliced, several_series
from deadheat.analysis.options import ReadOptions
from deadheat.app import config
from deadheat.app.advise.keywords import AdviseKeywords, Asking
from deadheat.app.advise.noise import noise_of
from deadheat.app.advise.planning import check_unit, make_plan
from deadheat.app.advise.question import Question
from deadheat.app.advise.result import Advice
from deadheat.app.compare.facets import NO_FACETS, Facets, with_facets
from deadheat.app.output import OutputFolder
from deadheat.app.rulebook import with_rules
from deadheat.app.signatures import taking
from deadheat.simulate.advice.search import assess, solve


@taking(AdviseKeywords)
def advise(
    *,
    pilot: Sources | None = None,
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
    readings = ReadOptions.for_each_metric(values)
    if pilot is None:
        for name in ["rules"] * bool(values["rules"]) or readings[0].given:
            raise InputError(f"--{name.replace('_', '-')} applies only with --pilot.")
    views, inputs = ([], ()) if pilot is None else _read(pilot, readings)
    inputs += rule_files
    if out is not None:
        OutputFolder(out, "advise", inputs).check("report.html")

    def advised(data: Loaded | None, facets: Facets = NO_FACETS) -> Advice:
        noise = noise_of(question, None if data is None else several_series(data))
        check_unit(question.effect, "%" in str(values["effect"]), noise.is_log)
        plan = make_plan(question, noise)
        answer = solve(plan, question.unknown, question.power) if question.unknown else assess(plan)
        return Advice(question, noise, answer, readings[0], facets, inputs=inputs)

    result = with_facets(views, advised, None) if views else advised(None)
    if out is not None:
        result.save(out)
    return result


def _read(pilot: Sources, readings: list[ReadOptions]) -> tuple[list[Sliced], tuple[Path, ...]]:
    pilot, inputs = with_files(pilot, readings[0])
    return load_sliced(pilot, readings), inputs
