"""What else would reach a power, where the series are fixed and too few."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from deadheat.simulate.advice.goals import GOALS
from deadheat.simulate.advice.plan import Plan
from deadheat.simulate.advice.power import Chance
from deadheat.simulate.advice.search import assess, solve
from deadheat.simulate.design import MAX_WINDOWS


class Lever(NamedTuple):
    """One change, which alone gives `power`. The value of an effect is a gap."""

    name: str
    value: float | str
    power: Chance


def levers(plan: Plan, power: float, n_rounds: int, weaker: dict[str, Plan]) -> Iterator[Lever]:
    """The plan's series now average `n_rounds`. `weaker` holds the plan under each weaker goal."""
    effect = solve(plan, "gap", power)
    if effect.status == "found":
        yield from _more_rounds(plan, n_rounds, effect.plan.gap)
    if plan.n_models > plan.prizes + 1:
        fewer = solve(plan, "n_models", power, most_models=plan.n_models - 1)
        if fewer.status != "never":
            yield Lever("entries", fewer.plan.n_models, fewer.power)
    if effect.status == "found":
        yield Lever("effect", effect.plan.gap, effect.power)
    for name, other in weaker.items():
        if (reached := assess(other).power).value >= power:
            yield Lever("goal", name, reached)


def weaker_goals(plan: Plan) -> list[str]:
    if plan.goal is GOALS["sole-winner"]:
        return ["beat-baseline"] * (plan.format.n_looks == 1) + ["top-pick"]
    return [] if plan.goal in (GOALS["top-pick"], GOALS["equivalence"]) else ["top-pick"]


def _more_rounds(plan: Plan, n_rounds: int, gap_needed: float) -> Iterator[Lever]:
    """Rounds shrink the noise, which is as good as widening the gap."""
    for count in range(n_rounds + 1, MAX_WINDOWS + 1):
        gap = plan.gap * math.sqrt(plan.variance(n_rounds) / plan.variance(count))
        if gap >= gap_needed:
            yield Lever("rounds", count, assess(plan.but(gap=gap)).power)
            return
