"""From a question and its noise to a plan to simulate."""

from deadheat.analysis.exceptions import InputError
from deadheat.app import config
from deadheat.app.advise.noise import Noise
from deadheat.app.advise.question import Question
from deadheat.simulate.advice.goals import GOALS
from deadheat.simulate.advice.plan import Plan
from deadheat.simulate.advice.power import LARGEST_GAP, cost, settings_of
from deadheat.simulate.advice.search import CLOSE, MOST_SERIES, SMALLEST_GAP
from deadheat.simulate.design import Design


def make_plan(question: Question, noise: Noise) -> Plan:
    """The size that the question leaves open holds its least value."""
    goal, procedure = GOALS[question.goal], question.procedure
    # Who leads does depend on the procedure where it stops entries, or weighs unequal clusters.
    if not (goal.takes_no_test and (question.stages or noise.population.cluster_size > 1)):
        procedure = goal.run_as[procedure]
    plan = Plan(
        n_models=2 if question.is_of_a_pair else question.models or question.n_prizes + 1,
        n_series=2,
        gap=SMALLEST_GAP if question.effect is None else noise.gap(question.effect),
        goal=goal,
        procedure=procedure,
        population=noise.population,
        field=question.field,
        windows=noise.windows,
        n_windows=question.windows or 1,
        alpha=question.alpha,
        seed=question.seed,
        clusters=noise.clusters,
        format=question.format,
        prizes=question.n_prizes,
    )
    plan = plan.but(n_series=question.series or min(plan.fewest_series, MOST_SERIES))
    _check(plan)
    return plan


def check_unit(effect: float | None, in_percent: bool, is_log: bool) -> None:
    if in_percent and not is_log:
        raise InputError(
            "The pilot holds scores or negative values, so it is compared on the raw scale. "
            "Give the effect in the table's own unit, without %."
        )
    if is_log and not in_percent and effect is not None and effect >= 1:
        raise InputError(f"The effect is a share of the error: write {effect:g}% if you mean that.")


def _check(plan: Plan) -> None:
    if not SMALLEST_GAP <= plan.gap <= LARGEST_GAP:
        raise InputError(
            f"The effect is {plan.gap:.2g} times the noise; advice covers {SMALLEST_GAP:g} to "
            f"{LARGEST_GAP:g} times. Check --effect and the noise."
        )
    if cost(plan) > CLOSE.slowest:
        raise InputError(
            f"So large a competition is past the limit for simulating {plan.procedure}. Ask about "
            "fewer models or series, or about confidence_set or t_holm, which take any size."
        )
    config.checked(Design, settings_of([plan]))
