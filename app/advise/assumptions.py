"""Everything that a piece of advice rests on, in words."""

from deadheat.analysis.procedures.registry import PROCEDURES
from deadheat.analysis.wording import counted
from deadheat.app.advise.phrases import effect, method, percent
from deadheat.app.advise.structure import Structure
from deadheat.simulate.advice.power import stand_in


def _field(advice: Structure) -> str:
    if advice.question.is_of_a_pair:
        return "The two entries are truly equal, so the field plays no part."
    step = f"{effect(advice)} {'higher in error' if advice.noise.is_log else 'worse'}"
    baseline = " The baseline is the runner-up." if advice.question.goal == "beat-baseline" else ""
    if advice.plan.field == "flat" and (prizes := advice.plan.prizes) > 1:
        return f"The field is flat: {prizes} entries are equally good, and all others are {step}."
    if advice.plan.field == "flat":
        return f"The field is flat: every rival is {step} than the true best.{baseline}"
    return (
        f"The field is a ladder: each entry is {step} than the one before, so the best has one "
        f"close rival. A flat field needs more series.{baseline}"
    )


def _noise(advice: Structure) -> str:
    noise = advice.noise
    sd = f"an SD of {noise.sd:.3g} in {'log errors' if noise.is_log else 'raw values'}"
    if noise.pilot is not None:
        return (
            f"The noise is resampled from a pilot of {noise.pilot.n_series:,} series and "
            f"{noise.pilot.n_models:,} models, with {sd}; the pilot's own gaps are not used. "
            f"Another such pilot would move the series needed by about {noise.doubt:.0%}. "
            "Its skew, which in a small pilot is partly chance, counts against tests on ranks."
        )
    if advice.question.noise is not None:
        return f"The noise is normal and independent between entries, with {sd}."
    return (
        f"With no pilot or stated SD, the noise is m3_like: like sMAPE on M3's monthly series, "
        f"with {sd}, families of similar entries and heavy tails."
    )


def _relatedness(advice: Structure) -> str:
    plan, pilot = advice.plan, advice.noise.pilot
    effect = f"a design effect of {plan.design_effect:.3g}"
    if plan.clusters.size > 1:
        is_estimate = pilot and pilot.cluster and advice.question.cluster_correlation is None
        return (
            f"Series come in clusters of {plan.clusters.size:,} that share "
            f"{percent(plan.clusters.correlation)} of their noise variance"
            f"{', as in the pilot' if is_estimate else ''}: {effect}. Tests count each cluster "
            "once."
        )
    if plan.population.is_weighted and plan.population.cluster_size == 1:
        return f"Series are independent, and keep the pilot's weights, which give {effect}."
    if pilot is None or plan.population.cluster_size == 1:
        return "Series are independent."
    return (
        f"The pilot's {plan.scenario.n_clusters(pilot.n_series):,} clusters by {pilot.cluster} are "
        f"resampled whole. They hold {plan.population.cluster_size:.3g} series on average, and "
        f"give {effect}. Tests count each cluster once."
    )


def _scoring(advice: Structure) -> str:
    noise = advice.noise
    if advice.question.windows is None:
        how = ", measured as in the pilot" if noise.pilot is not None else ""
        rounds = f" Of one round's noise, {_over_time(advice)}" * advice.falls_short
        return f"Each series gives one error for each entry{how}.{rounds}"
    return (
        f"Each series averages {counted(advice.plan.n_windows, 'window')}. The SD is one "
        f"window's. Of its variance, {_over_time(advice)}"
        + (" False claims from windows are simulated on normal noise." * (noise.pilot is not None))
    )


def _over_time(advice: Structure) -> str:
    windows, found, question = advice.plan.windows, advice.noise.pilot_rounds, advice.question
    is_estimate = found and (question.correlation, question.persistence) == (None, None)
    source = (
        f", as estimated from the pilot's {found.n_rounds:,} rounds"
        if found and is_estimate
        else ""
    )
    return (
        f"{percent(windows.persistence)} lasts through a series, and the rest has a serial "
        f"correlation of {windows.correlation:g}{source}."
    )


def _format(advice: Structure) -> str | None:
    if (stages := advice.plan.format.n_looks) > 1:
        return (
            f"The series come in {stages} equal stages, and alpha is spent over their verdicts. "
            "An entry that is beaten stops, and a sole winner ends the competition."
        )
    if (board := advice.board) is None:
        return None
    decides = "and decide" if board.public == 1 else "and the rest decide"
    choice = (
        f" Every team keeps the best there of {board.submissions:,} submissions, which are equally "
        f"good and whose noise correlates at {board.closeness:g}."
    )
    choice *= board.submissions > 1
    return f"{percent(board.public)} of the series are public, {decides}.{choice}"


def _judging(advice: Structure) -> str:
    question, plan = advice.question, advice.plan
    if plan.goal.takes_no_test and not question.stages:
        return f"Places go by: {method(advice).lower()}, with no test."
    family = ", against the baseline alone" if question.goal == "beat-baseline" else ""
    asked = PROCEDURES[question.procedure].title.lower()
    swap = f" (the {asked} does not test one pair)" * (plan.procedure != question.procedure)
    return f"Procedure: {method(advice)} at alpha {plan.alpha:g}{family}{swap}."


def assumptions(advice: Structure, for_entrants: bool = False) -> list[str]:
    """Entrants are not shown how the pilot was read, which may name its models and series."""
    plan = advice.answer.plan
    scaled = (
        " To save time they have fewer series, and a wider gap that gives the same power."
        if stand_in(plan).n_series < plan.n_series
        else ""
    )
    simulation = (
        f"The answer rests on {advice.answer.power.replications:,} simulated competitions (seed "
        f"{plan.seed}). Each ± is one Monte Carlo standard error.{scaled}"
    )
    facts = filter(
        None, (say(advice) for say in (_field, _noise, _relatedness, _scoring, _format, _judging))
    )
    return [*facts, simulation, *(() if for_entrants else advice.noise.notes)]
