"""The chance that plans meet their goal, by simulation."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from deadheat.analysis.procedures.registry import PROCEDURES
from deadheat.analysis.threads import available_cores, on_threads
from deadheat.simulate.advice.plan import Plan, Size
from deadheat.simulate.batches import batch_size, split
from deadheat.simulate.design import Design, FieldName
from deadheat.simulate.formats.base import Batch
from deadheat.simulate.measures import Outcome
from deadheat.simulate.populations.generator import LANES
from deadheat.simulate.populations.paddings import Hopeless
from deadheat.simulate.populations.scenario import Cell

MOST_SERIES_DRAWN = 2048
LARGEST_CLUSTER_DRAWN = 4
LARGEST_GAP = 10.0


class Chance(NamedTuple):
    value: float
    replications: int

    @property
    def mcse(self) -> float:
        """Above zero even when every replication agreed."""
        share = min(max(self.value, 1 / self.replications), 1 - 1 / self.replications)
        return math.sqrt(share * (1 - share) / self.replications)


class Estimate(NamedTuple):
    """A simulated mean, and its Monte Carlo standard error."""

    value: float
    mcse: float

    @classmethod
    def of(cls, values: np.ndarray) -> "Estimate":
        return cls(float(values.mean()), float(values.std(ddof=1) / len(values) ** 0.5))


def stand_in(plan: Plan) -> Plan:
    """A plan of the same power that is quicker to simulate, where there is one.

    On many rows, a test of means depends on gap * sqrt(rows) alone, so rows are halved until they
    are few. Tests on ranks obey no such law: a wider gap changes how the ranks are spread.
    """
    plan = _with_smaller_clusters(plan)
    n_drawn = plan.scenario.n_clusters(plan.n_deciding) * plan.clusters.size
    if not plan.tests_means or plan.clusters.ignored or n_drawn <= MOST_SERIES_DRAWN:
        return plan
    fold = 2 ** math.ceil(math.log2(n_drawn / MOST_SERIES_DRAWN))
    gap = min(plan.gap * math.sqrt(fold), LARGEST_GAP)
    return plan.but(n_series=plan.scenario.series_in(round(plan.n_clusters / fold)), gap=gap)


def _with_smaller_clusters(plan: Plan) -> Plan:
    """As many clusters, whose means have the same share of common noise and the same gap in SDs."""
    given, size = plan.clusters, LARGEST_CLUSTER_DRAWN
    if given.size <= size or given.ignored:
        return plan
    common, own = given.correlation, (1 - given.correlation) / given.size * size
    small = given.model_copy(update={"size": size, "correlation": common / (common + own)})
    gap = min(plan.gap / math.sqrt(common + own), LARGEST_GAP)
    return plan.but(clusters=small, gap=gap, n_series=math.ceil(plan.n_series * size / given.size))


def cost(plan: Plan) -> float:
    """The rough seconds that a replication takes. It is fixed, so all machines answer alike."""
    entries, scenario = plan.n_models + plan.n_hopeless, plan.scenario
    size = 1 if plan.clusters.ignored else min(plan.clusters.size, LARGEST_CLUSTER_DRAWN)
    rows = scenario.rows(plan.n_deciding)
    if plan.tests_means and not plan.clusters.ignored:
        rows = min(rows, MOST_SERIES_DRAWN // size)
    holds_tables = PROCEDURES[plan.procedure].tally == "table"
    per_error = entries * 4 if holds_tables else 4 + entries * 0.15
    looks = plan.format.n_looks
    judging = 200 * looks + rows * (looks - 1) / 2 * holds_tables
    draws = rows * (entries * (size - 1) * 3 + size * plan.format.extra_draws(entries))
    return 1e-9 * (5000 * looks + entries * (rows + judging) * per_error + draws)


def chance(plan: Plan, replications: int) -> Chance:
    return Chance(float(successes([plan], replications).mean()), replications)


def chances(plan: Plan, size: Size, values: Sequence[float], replications: int) -> np.ndarray:
    """The power at each value of one size."""
    return successes([plan.but(**{size: value}) for value in values], replications).mean(axis=1)


def successes(plans: list[Plan], replications: int) -> np.ndarray:
    """Plans x replications: whether the goal was met."""
    return measured(plans, replications, plans[0].goal.met)


def measured(plans: list[Plan], replications: int, value: Callable[[Outcome], Any]) -> np.ndarray:
    """Plans x replications, and any further axes of `value`. The plans may differ in size only.

    They share their draws, and those with the same gap take one pass together.
    """
    plans, threads = [stand_in(plan) for plan in plans], available_cores()
    even_share = math.ceil(replications / threads / LANES) * LANES
    found = {}
    for gap in {plan.gap for plan in plans}:
        group = [plan for plan in plans if plan.gap == gap]
        design = Design.model_validate(settings_of(group, replications))
        batches = split(range(replications), min(batch_size(design), even_share))
        judge = partial(_judge, design, group[0], value)
        parts = [part for _, part in on_threads(judge, batches, threads)]
        found[gap] = {cell: np.concatenate([part[cell] for part in parts]) for cell in design.cells}
    return np.array([found[p.gap][Cell(p.n_series, p.n_models, p.n_hopeless)] for p in plans])


def settings_of(plans: list[Plan], replications: int = 2) -> dict[str, Any]:
    """Of the sweep that holds them all."""
    plan = plans[0]
    return {
        "population": plan.population,
        "field": FieldName(name=plan.field),
        "padding": Hopeless(),
        "gap": 0 if plan.goal.equal_entries else plan.gap,
        "n_models": [each.n_models for each in plans],
        "n_series": [each.n_series for each in plans],
        "n_padding": [each.n_hopeless for each in plans],
        "n_windows": plan.n_windows,
        "windows": plan.windows,
        "clusters": plan.clusters,
        "format": plan.format,
        "prizes": plan.prizes,
        "procedures": plan.procedure,
        "alpha": plan.alpha,
        "replications": replications,
        "seed": plan.seed,
    }


def _judge(
    design: Design, plan: Plan, value: Callable[[Outcome], Any], replications: range
) -> dict[Cell, np.ndarray]:
    procedure = PROCEDURES[plan.procedure]
    if plan.goal.pair_test:
        procedure = plan.goal.pair_test(procedure, plan.gap)
    batch = Batch(design.scenarios[0], design.cells, plan.alpha, plan.seed, replications)
    played = design.format.play(batch, procedure.tally, {plan.procedure: procedure})
    return {cell: value(outcome) for cell, _, outcome in played}
