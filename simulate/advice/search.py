"""Finding the size at which a plan reaches a power: roughly at first, then closely."""

import math
from bisect import bisect
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from deadheat.analysis.procedures.registry import PROCEDURES
from deadheat.simulate.advice.plan import Plan, Size, first_guess
from deadheat.simulate.advice.power import LARGEST_GAP, Chance, chance, cost, successes

MOST_MODELS_TRIED, MOST_SERIES, SMALLEST_GAP = 200, 1_000_000, 1e-6
MOST_SECONDS_A_STAGE = 60
# Power moves about as much for a factor r in series as for r to this exponent in each size.
_STRIDE = {"n_series": 1.0, "gap": 0.5, "n_models": -2.0}


class Stage(NamedTuple):
    """Look within a factor `reach` of series, with replications that cost about `seconds`."""

    reach: float
    fewest: int
    most: int
    seconds: float

    def replications(self, plan: Plan) -> int:
        wanted = min(max(round(self.seconds / cost(plan), -2), self.fewest), self.most)
        return int(min(wanted, max(round(MOST_SECONDS_A_STAGE / cost(plan), -2), 100)))


class Effort(NamedTuple):
    """The stages of a search, which tries no plan whose replications cost more than `slowest`."""

    stages: tuple[Stage, ...]
    slowest: float


_SCOUT, FINISH = Stage(1.5, 64, 64, 0), Stage(1.05, 4000, 10_000, 1.2)
ROUGH = Effort((_SCOUT, Stage(1.15, 128, 2000, 0.15)), slowest=0.015)
CLOSE = Effort((_SCOUT, Stage(1.15, 256, 2000, 0.15), FINISH), slowest=0.1)


@dataclass(frozen=True)
class Answer:
    """`plan` holds the size found, whose Monte Carlo standard error is `error`.

    Unless `status` is "found", the search ended at a limit of that size, and `plan` stands there:
    the goal is "always" met, even at the hardest end, or "never", even at the easiest.
    """

    plan: Plan
    power: Chance
    status: Literal["found", "always", "never"] = "found"
    error: float = 0.0


def assess(plan: Plan) -> Answer:
    """The power of a plan whose sizes are all known."""
    return Answer(plan, chance(plan, FINISH.replications(plan)))


def solve(
    plan: Plan,
    size: Size,
    power: float,
    effort: Effort = CLOSE,
    most_models: int = MOST_MODELS_TRIED,
) -> Answer:
    """The fewest series, the most models or the smallest gap that gives `power`."""
    search = _Search(plan, size, power, _limits(plan, size, effort, most_models))
    value = search.within_limits(first_guess(plan, size, power) / search.unit)
    for stage in effort.stages:
        answer = search.around(value, stage)
        value = answer.plan.n_clusters if size == "n_series" else getattr(answer.plan, size)
        doubt = Chance(power, answer.power.replications).mcse
        if answer.status != "found" and abs(answer.power.value - power) > 3 * doubt:
            break
    return answer


def _limits(plan: Plan, size: Size, effort: Effort, most_models: int) -> tuple[float, float]:
    """A size's two ends: where power is lowest, and where it is highest."""
    if size == "gap":
        return SMALLEST_GAP, LARGEST_GAP
    fewest, most = plan.prizes + 1, most_models
    if size == "n_series":
        fewest, most = plan.format.fewest_clusters, int(MOST_SERIES / plan.scenario.cluster_size)
    if size == "n_models" or not plan.tests_means:
        more = range(fewest + 1, most + 1)
        most = fewest + bisect(more, effort.slowest, key=lambda n: cost(_sized(plan, size, n)))
    return (fewest, max(most, fewest)) if size == "n_series" else (most, fewest)


def _sized(plan: Plan, size: Size, value: float) -> Plan:
    """A search counts series in whole clusters."""
    return plan.but(**{size: plan.scenario.series_in(int(value)) if size == "n_series" else value})


@dataclass(frozen=True)
class _Search:
    plan: Plan
    size: Size
    target: float
    limits: tuple[float, float]

    def within_limits(self, value: float) -> float:
        value = min(max(value, min(self.limits)), max(self.limits))
        return value if self.size == "gap" else round(value)

    def at(self, value: float) -> Plan:
        return _sized(self.plan, self.size, value)

    @property
    def unit(self) -> float:
        return self.plan.scenario.cluster_size if self.size == "n_series" else 1

    def powers(self, values: list[float], count: int) -> np.ndarray:
        return successes([*map(self.at, values)], count).mean(axis=1)

    def step(self, value: float, ratio: float) -> float:
        """A neighbour with more power if `ratio` exceeds 1, else with less."""
        moved = value * ratio ** _STRIDE[self.size]
        if self.size != "gap":
            moved = math.ceil(moved) if moved > value else math.floor(moved)
        return self.within_limits(moved)

    def around(self, start: float, stage: Stage) -> Answer:
        """Simulate both sides of `start`, and further out until the target lies between."""
        count = stage.replications(self.at(start))
        values = [start] if start in self.limits else self._neighbours(start, stage)
        powers = list(self.powers(values, count))
        reach = stage.reach**2
        while powers[0] >= self.target or max(powers) < self.target:
            is_met = powers[0] >= self.target
            end = 0 if is_met else -1
            if values[end] == self.limits[end]:
                status: Literal["always", "never"] = "always" if is_met else "never"
                return Answer(self.at(values[end]), Chance(float(powers[end]), count), status)
            value = self.step(values[end], 1 / reach if is_met else reach)
            position = 0 if is_met else len(values)
            values.insert(position, value)
            powers.insert(position, self.powers([value], count)[0])
        return self._crossing(values, np.array(powers), count, self._is_jagged(stage))

    def _is_jagged(self, stage: Stage) -> bool:
        """Tests on counts gain power in steps, as do fields of unlike entries."""
        by_counts = PROCEDURES[self.plan.procedure].tally in ("ranks", "wins")
        is_uneven = self.size == "n_models" or (self.size == "n_series" and by_counts)
        return is_uneven and stage == FINISH

    def _neighbours(self, start: float, stage: Stage) -> list[float]:
        ends = self.step(start, 1 / stage.reach), self.step(start, stage.reach)
        count = 2 if not self._is_jagged(stage) else 5 if self.size == "n_models" else 25
        return list(dict.fromkeys(map(self.within_limits, np.geomspace(*ends, count).tolist())))

    def _crossing(self, values: list[float], powers: np.ndarray, count: int, snap: bool) -> Answer:
        """Between two simulated sizes, the probit of power is taken as straight in log size."""
        after = int(np.argmax(powers >= self.target))
        pair = slice(after - 1, after + 1)
        logs, probits = np.log(values), ndtri(np.clip(powers, 0.1 / count, 1 - 0.1 / count))
        value = math.exp(np.interp(ndtri(self.target), probits[pair], logs[pair]))
        if self.size != "gap":
            whole = math.floor if self.size == "n_models" else math.ceil
            value = values[after] if snap else whole(round(value, 6))
        share = (math.log(value) - logs[after - 1]) / (logs[after] - logs[after - 1])
        power = Chance(float(ndtr(np.interp(share, [0, 1], probits[pair]))), count)
        top = int(np.argmax(powers))
        per_probit = abs(logs[top] - logs[0]) / (probits[top] - probits[0])
        density = math.exp(-(ndtri(self.target) ** 2) / 2) / math.sqrt(2 * math.pi)
        error = value * self.unit * per_probit * Chance(self.target, count).mcse / density
        return Answer(self.at(value), power, "found", float(error))
