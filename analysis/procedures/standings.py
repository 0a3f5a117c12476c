"""Plain summaries of a table: means, who leads, who stands where, and which models are copies."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from deadheat.analysis.procedures.roster import Roster
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.analysis.tables.participation import own_results
from deadheat.analysis.tallies import SMALLEST_FLIP_ALPHA
from deadheat.analysis.tallies.counting import ROUNDOFF
from deadheat.analysis.tallies.differences import FlipTally, SharedFlips
from deadheat.analysis.tallies.scale import Scaled, rescale

LEADS, CONTENDS, ABSENT = "leads", "in", "absent"  # how a model stands in one of several verdicts


@dataclass(frozen=True, eq=False)
class Standing:
    """A verdict's models by its own `scores`, of which the lowest leads. `contends` is a mask."""

    models: tuple[str, ...]
    scores: np.ndarray
    contends: np.ndarray

    @cached_property
    def places(self) -> np.ndarray:
        return places_of(self.scores)

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.models, np.lexsort((np.array(self.models), self.places)))

    @property
    def leaders(self) -> list[str]:
        return self.roster.names(self.places == 1)

    @property
    def contenders(self) -> list[str]:
        return self.roster.names(self.contends)

    def intervals(
        self, flips: Callable[[], FlipTally | SharedFlips], alpha: float, is_tested: bool = True
    ) -> np.ndarray:
        """The best and the worst place of each model, from the `flips` of the same measure."""
        best, worst = np.where(self.contends, 1, 2), np.full(len(self.models), len(self.models))
        if is_tested and alpha >= SMALLEST_FLIP_ALPHA:
            from deadheat.analysis.procedures import places  # loads the compiler

            best, worst = places.intervals(flips(), alpha, self.contends)
        return np.array([np.minimum(best, self.places), np.maximum(worst, self.places)])

    def by_model(self, intervals: np.ndarray) -> dict[str, dict[str, int]]:
        rows = np.vstack([self.places, intervals]).T.tolist()
        keys = ("place", "best_place", "worst_place")
        return {self.models[i]: dict(zip(keys, rows[i], strict=True)) for i in self.roster.order}


def places_of(scores: np.ndarray) -> np.ndarray:
    """The lowest is first. Scores that tie, to within round-off, share the better place."""
    slack = ROUNDOFF * np.ptp(scores) + 1e-13 * np.abs(scores)
    return np.sort(scores).searchsorted(scores - slack) + 1


def sign(table: ErrorTable) -> float:
    """What turns the stored errors into the user's own values, and back."""
    return -1.0 if table.higher_is_better else 1.0


def means(table: ErrorTable) -> np.ndarray:
    """In the user's own sign; infinite for a model that failed anywhere."""
    with np.errstate(over="ignore"):
        return _mean(table, _own(table).errors) * sign(table)


def geometric_means(table: ErrorTable, scaled: Scaled | None = None) -> np.ndarray | None:
    """With zeros and failures placed as on the log scale; None if a value is negative."""
    if scaled is None or scaled.name != "log":  # else the logarithms have been taken already
        given = table.errors * sign(table)
        if ((given < 0) & np.isfinite(given)).any():
            return None
        scaled = rescale(table, "log")
    with np.errstate(over="ignore"):
        logs = scaled.values
        if table.is_pairwise:
            own = _own(table).errors
            filled = replace(table, errors=np.where(np.isnan(own), table.errors, own))
            logs = np.where(np.isnan(own), np.nan, rescale(filled, "log").values)
        return np.exp(_mean(table, logs) * sign(table))


def _own(table: ErrorTable) -> ErrorTable:
    """Where pairs are compared, a model's means are over the results that it gave."""
    return replace(table, errors=own_results(table)[0]) if table.is_pairwise else table


def _mean(table: ErrorTable, values: np.ndarray) -> np.ndarray:
    if not table.is_pairwise:
        return table.mean(values)
    return table.mean(np.where(np.isnan(values), 0, values)) / table.mean(~np.isnan(values))


def leaders(scores: np.ndarray) -> list[int]:
    """Those with the lowest score, to within round-off; nobody if no score is finite."""
    best = scores.min()
    if not np.isfinite(best):
        return []
    return np.flatnonzero(scores <= best + ROUNDOFF * abs(best)).tolist()


def identical(table: ErrorTable, mean_ranks: np.ndarray) -> list[list[int]]:
    """Sets of models with the same result on every series, which must share a mean rank."""
    _, shared, counts = np.unique(mean_ranks, return_inverse=True, return_counts=True)
    copies: dict[bytes, list[int]] = {}
    for model in np.flatnonzero(counts[shared] > 1):
        column = table.errors[:, model] + 0.0  # turns -0.0 into 0.0
        copies.setdefault(column.tobytes(), []).append(int(model))
    return [models for models in copies.values() if len(models) > 1]
