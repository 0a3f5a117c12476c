"""Numbers of a piece of advice as they stand in sentences. Every ± is one Monte Carlo error."""

from deadheat.analysis.procedures.registry import PROCEDURES
from deadheat.app.advise.sizing import Sizing
from deadheat.simulate.advice.plan import Plan
from deadheat.simulate.advice.power import Chance, Estimate
from deadheat.simulate.advice.search import Answer


def percent(share: float) -> str:
    return f"{float(f'{100 * share:.3g}'):,g}%"


def doubt(error: float, least: float = 0.1) -> str:
    return f"± {round(error):,}" if error >= 0.95 else f"± {max(error, least):.1g}"


def points(loss: Estimate) -> str:
    return f"{100 * loss.value:.1f} ± {100 * max(loss.mcse, 0.001):.1f} points"


def chance(estimate: Chance) -> str:
    return f"{100 * estimate.value:.1f}% ± {100 * max(estimate.mcse, 0.001):.1f}"


def effect(advice: Sizing, gap: float | None = None) -> str:
    amount = advice.noise.effect(advice.plan.gap if gap is None else gap)
    return percent(amount) if advice.noise.is_log else f"{amount:.3g}"


def series(answer: Answer | None) -> str:
    if answer is None:
        return "not simulated"
    count = f"{answer.plan.n_series:,}"
    found = f"{count} {doubt(answer.error)}"
    return {"found": found, "always": count, "never": f"more than {count}"}[answer.status]


def method(advice: Sizing, procedure: str | None = None) -> str:
    """A goal that takes no test goes by what makes the leader."""
    chosen = PROCEDURES[procedure or advice.plan.procedure]
    if advice.plan.goal.takes_no_test and not advice.question.stages:
        leaders = {"rank": "Best mean rank", "mean": "Lowest mean error"}
        return leaders.get(chosen.leads_by or "", f"The score of {chosen.title}")
    return "Two one-sided t tests" if advice.question.is_of_a_pair else chosen.title


def lead(advice: Sizing) -> str:
    return f"a {'margin' if advice.question.is_of_a_pair else 'lead'} of {effect(advice)}"


def sized(plan: Plan) -> str:
    """`300 series`, with its clusters if it has any."""
    clusters = f" in {plan.n_clusters:,} clusters" * (plan.scenario.cluster_size > 1)
    return f"{plan.n_series:,} series{clusters}"
