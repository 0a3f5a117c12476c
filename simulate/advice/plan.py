"""A planned competition, and the closed form from which a search for its size starts."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from scipy.special import ndtri

from deadheat.analysis.procedures.nemenyi import range_quantile
from deadheat.analysis.procedures.registry import PROCEDURES
from deadheat.simulate.advice.goals import GOALS, Goal
from deadheat.simulate.design import WindowSettings
from deadheat.simulate.formats.base import Format
from deadheat.simulate.formats.single import Single
from deadheat.simulate.populations.clusters import Clusters
from deadheat.simulate.populations.noise import Population
from deadheat.simulate.populations.scenario import Scenario
from deadheat.simulate.populations.windows import Windows

Size = Literal["n_models", "n_series", "gap"]


@dataclass(frozen=True)
class Plan:
    """`gap` is the effect that matters, in noise SDs of one window."""

    n_models: int
    n_series: int
    gap: float
    goal: Goal
    procedure: str
    population: Population
    field: str
    windows: WindowSettings
    n_windows: int = 1
    n_hopeless: int = 0
    alpha: float = 0.05
    seed: int = 0
    clusters: Clusters = Clusters()  # noqa: RUF009 (frozen)
    format: Format = Single()  # noqa: RUF009
    prizes: int = 1

    @property
    def scenario(self) -> Scenario:
        """For counting its clusters."""
        return Scenario(self.population, self.field, self.gap, clusters=self.clusters)

    @property
    def n_clusters(self) -> int:
        return self.scenario.n_clusters(self.n_series)

    @property
    def n_deciding(self) -> int:
        """The series behind the last verdict."""
        return self.format.deciding(self.scenario, self.n_series) or self.n_series

    @property
    def fewest_series(self) -> int:
        return self.scenario.series_in(self.format.fewest_clusters)

    @property
    def design_effect(self) -> float:
        return self.clusters.design_effect() * self.population.design_effect

    @property
    def tests_means(self) -> bool:
        return PROCEDURES[self.procedure].tests_means

    def variance(self, n_windows: int) -> float:
        """Of a series' mean over so many windows, where that of one is 1."""
        return Windows(n_windows, **dict(self.windows)).variance_of_mean

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)


def first_guess(plan: Plan, size: Size, power: float) -> float:
    """The normal approximation: gap * sqrt(series / 2) must reach a critical value plus z."""
    if size == "n_models":
        return 8
    rivals = plan.n_models - 1
    close_rivals = plan.prizes * (plan.n_models - plan.prizes) if plan.field == "flat" else 1
    # Rivals share the best entry's luck, so they count for less than their number.
    reach = ndtri(power ** (1 / math.sqrt(close_rivals)))
    if plan.goal is GOALS["equivalence"]:
        reach = ndtri((1 + power) / 2) - ndtri(plan.alpha)
    elif plan.goal is GOALS["beat-baseline"]:
        reach = ndtri(power) - ndtri(plan.alpha / 2 / rivals)
    elif plan.goal is GOALS["sole-winner"]:
        compared = 2 if PROCEDURES[plan.procedure].eliminates else plan.n_models + plan.n_hopeless
        reach += range_quantile(compared, plan.alpha) / math.sqrt(2)
    large = plan.but(n_series=10**9)
    variance = (
        plan.variance(plan.n_windows) * plan.design_effect * large.n_series / large.n_deciding
    )
    needed = 2 * variance * max(reach, 0.1) ** 2  # series times the gap squared
    return needed / plan.gap**2 if size == "n_series" else math.sqrt(needed / plan.n_series)
