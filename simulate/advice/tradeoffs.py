"""What else an organiser should know about a plan. These searches are rough, and say how rough."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from deadheat.simulate.advice.goals import FALSE_CLAIM, GOALS
from deadheat.simulate.advice.plan import Plan, Size, first_guess
from deadheat.simulate.advice.power import (
    LARGEST_GAP,
    Chance,
    Estimate,
    chance,
    chances,
    cost,
    successes,
)
from deadheat.simulate.advice.search import MOST_MODELS_TRIED, ROUGH, Answer, solve
from deadheat.simulate.formats.single import Single
from deadheat.simulate.populations.clusters import Clusters
from deadheat.simulate.populations.noise import Normal
from deadheat.simulate.populations.pilot import Pilot

MORE_ENTRIES = 10
_SLOWEST_POINT = 2 * ROUGH.slowest  # a single size may cost more than each step of a search
_ROWS_FOR_FALSE_CLAIMS = 400  # their rate hardly depends on the number of series


def series_needed(plan: Plan, power: float) -> Answer | None:
    """None where a test on ranks would take too long to simulate for a side figure."""
    likely = plan.but(n_series=round(first_guess(plan, "n_series", power)))
    if not plan.tests_means and cost(likely) > ROUGH.slowest:
        return None
    return solve(plan, "n_series", power, ROUGH)


class MoreEntries(NamedTuple):
    """What more entries like the rest cost, and the series that make up for it."""

    loss: Estimate
    series: Answer | None
    loss_if_hopeless: Estimate


def more_entries(plan: Plan, power: float) -> MoreEntries | None:
    larger = plan.but(n_models=plan.n_models + MORE_ENTRIES)
    if not plan.tests_means and cost(larger) > _SLOWEST_POINT:
        return None
    padded = plan.but(n_hopeless=MORE_ENTRIES)
    return MoreEntries(_loss(plan, larger), series_needed(larger, power), _loss(plan, padded))


def _loss(plan: Plan, changed: Plan) -> Estimate:
    """Both are judged on the same draws, so luck is not mistaken for a cost."""
    count = ROUGH.stages[-1].replications(changed)
    before, after = successes([plan, changed], count).astype(int)
    lost = Estimate.of(before - after)
    return lost._replace(mcse=max(lost.mcse, 1 / count))


def most_entries(plan: Plan, power: float) -> Answer | None:
    """The largest field that keeps `power`, looking no further than a few times the plan's."""
    if cost(plan.but(n_models=plan.n_models + MORE_ENTRIES)) > ROUGH.slowest:
        return None
    most = min(max(50, 3 * plan.n_models), MOST_MODELS_TRIED)
    return solve(plan, "n_models", power, ROUGH, most)


def too_many_series(plan: Plan) -> Answer | None:
    """The series at which the plan's gap, a trivial one, is significant half of the time."""
    goal = plan.goal if plan.goal is GOALS["beat-baseline"] else GOALS["sole-winner"]
    return series_needed(plan.but(goal=goal, prizes=1), 0.5)


def false_claims(plan: Plan, count_as_series: bool) -> Chance:
    """Among equal entries. A pilot has no windows to count, so normal noise takes its place."""
    plan = plan.but(
        goal=FALSE_CLAIM,
        n_series=min(plan.n_series, max(30, _ROWS_FOR_FALSE_CLAIMS // plan.n_windows)),
        clusters=Clusters(),
        format=Single(),
        population=Normal() if isinstance(plan.population, Pilot) else plan.population,
        windows=plan.windows.model_copy(update={"count_as_series": count_as_series}),
    )
    as_drawn = plan.but(n_series=plan.n_series * plan.n_windows)
    return chance(plan, ROUGH.stages[-1].replications(as_drawn))


def curve(
    plan: Plan, size: Size, procedure: str, needed: int = 0
) -> Iterator[tuple[float, Chance]]:
    """Power around the plan's own size, and on to the series `needed`, as far as is quick."""
    if size == "gap":
        values = np.minimum(plan.gap * np.linspace(0.25, 1.5, 6), LARGEST_GAP)
    else:
        own = getattr(plan, size)
        step = max(0.5, np.log2(max(needed, own) / own) / 4) if size == "n_series" else 0.5
        powers_of_two = step * (np.arange(-5, 4) if step == 0.5 else np.arange(-1, 6))
        values = np.maximum(np.round(own * 2**powers_of_two), plan.prizes + 1).astype(int)
        if size == "n_series":
            scenario, sizes = plan.scenario, values.tolist()
            whole = [scenario.series_in(scenario.n_clusters(n)) if n != own else n for n in sizes]
            values = np.maximum(whole, min(plan.fewest_series, own))
    slowest, plan = max(_SLOWEST_POINT, cost(plan)), plan.but(procedure=procedure)
    kept = [v for v in np.unique(values).tolist() if cost(plan.but(**{size: v})) <= slowest]
    if not kept:
        return
    count = ROUGH.stages[-1].replications(plan)
    for value, power in zip(kept, chances(plan, size, kept, count), strict=True):
        yield value, Chance(float(power), count)


def rough(plan: Plan) -> Chance:
    """The chance that a plan meets its goal, to a side figure's precision."""
    return chance(plan, ROUGH.stages[-1].replications(plan))
