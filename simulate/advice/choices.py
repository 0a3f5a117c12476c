"""What a plan's clusters, stages or boards cost and save, beside other choices of the same."""

from typing import Any, NamedTuple

import numpy as np

from deadheat.simulate.advice.goals import FALSE_CLAIM, GOALS, RUNNER_UP
from deadheat.simulate.advice.plan import Plan
from deadheat.simulate.advice.power import Chance, Estimate, measured, stand_in
from deadheat.simulate.advice.search import FINISH, ROUGH, Answer
from deadheat.simulate.advice.tradeoffs import rough, series_needed
from deadheat.simulate.formats.single import Single
from deadheat.simulate.measures import MEASURES
from deadheat.simulate.populations.clusters import Clusters

# A design effect of 2, as on fev-bench, whose sources hold three tasks on average.
AS_REAL_BENCHMARKS = Clusters(size=3, correlation=0.5)


def varied(plan: Plan, group: str, **changes: Any) -> Plan:
    """With other settings of its `clusters` or its `format`."""
    return plan.but(**{group: getattr(plan, group).model_copy(update=changes)})


def false_claims(plan: Plan) -> Chance:
    """Among equal entries."""
    n_clusters = 100 if plan.scenario.cluster_size <= 100 else 10  # more hardly change the rate
    most = max(plan.scenario.series_in(n_clusters), plan.fewest_series)
    return rough(plan.but(goal=FALSE_CLAIM, n_series=min(plan.n_series, most)))


def evaluations(plan: Plan) -> Estimate:
    """Entries times series that are run, on average."""
    in_full = plan.n_models * plan.n_series
    if plan.format.n_looks == 1:
        return Estimate(in_full, 0.0)
    [run] = measured([plan], FINISH.replications(plan), MEASURES["evaluations"].value)
    return Estimate.of(run * (plan.n_series / stand_in(plan).n_series))


class StageSavings(NamedTuple):
    """The series that one look needs for the same power, and false claims by how alpha is used."""

    one_look: Answer | None
    spending: Chance
    peeking: Chance


def stage_savings(plan: Plan, power: float) -> StageSavings:
    one_look = series_needed(plan.but(format=Single()), power) if 0.1 <= power <= 0.99 else None
    return StageSavings(
        one_look, false_claims(plan), false_claims(varied(plan, "format", spend=False))
    )


class Boards(NamedTuple):
    """How well the public board foretells the private one."""

    public_leader_wins: Chance
    shake_up: Estimate


def boards(plan: Plan) -> Boards:
    count = ROUGH.stages[-1].replications(plan.but(n_series=plan.n_series**2 // plan.n_deciding))
    values = [MEASURES[name].value for name in Boards._fields]
    found = measured([plan], count, lambda o: np.column_stack([value(o) for value in values]))[0]  # type: ignore[misc]
    return Boards(Chance(float(found[:, 0].mean()), count), Estimate.of(found[:, 1]))


class Submitting(NamedTuple):
    """If one rival alone submits so often: the public board, and a verdict that rests on it."""

    best_tops_the_board: Chance
    false_claims_if_it_decided: Chance


def one_rival_submitting(plan: Plan, count: int) -> Submitting:
    n_public = plan.n_series - plan.n_deciding or plan.n_series
    board = varied(plan, "format", public=1, submissions=count, who=RUNNER_UP + 1)
    board = board.but(n_series=max(n_public, board.fewest_series), prizes=1)
    return Submitting(rough(board.but(goal=GOALS["top-pick"])), false_claims(board))
