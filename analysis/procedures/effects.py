"""How large the differences are: win rates and skill, with bootstrap intervals."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from deadheat.analysis.procedures.bootstrap import RESAMPLES, resampled_totals
from deadheat.analysis.tallies.counting import midranks
from deadheat.analysis.tallies.real import Tallies
from deadheat.analysis.tallies.shared import Shared

SMALLEST_ALPHA = 10 / RESAMPLES  # leaves five resamples beyond each end of an interval
# Longer tables are dealt at random into this many batches, which are resampled in their place.
MOST_UNITS = 2048

# For some series: each model's wins and gains against the baseline and its wins against all, side
# by side, and what their sums are divided by. One column of divisors serves them all.
Outcomes = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True, eq=False)
class Effects:
    """Each array is 3 x models: the estimate, then the ends of its interval at 1 - `alpha`.

    They are measured against the model `baseline` or, if that is None, the whole field, and
    `win_rate_all` against every other model. A tie is half a win. `gain` is the mean on the scale,
    and higher is better.
    """

    baseline: int | None
    win_rate: np.ndarray
    gain: np.ndarray
    win_rate_all: np.ndarray
    relative: bool
    higher_is_better: bool
    alpha: float

    @property
    def ratio(self) -> np.ndarray:
        """If `relative`: the geometric mean of a model's results over the baseline's."""
        with np.errstate(over="ignore"):
            return np.exp(self.gain if self.higher_is_better else -self.gain[[0, 2, 1]])

    @property
    def skill(self) -> np.ndarray:
        """If `relative`, the share by which the geometric mean is better; else the gain."""
        if not self.relative:
            return self.gain + 0.0
        with np.errstate(over="ignore"):
            return (np.expm1(self.gain) if self.higher_is_better else -np.expm1(-self.gain)) + 0.0


def effects(
    tallies: Tallies, baseline: int | None, alpha: float, seed: int, shared: Shared | None = None
) -> Effects:
    table, scaled, alpha = tallies.table, tallies.scaled, max(alpha, SMALLEST_ALPHA)
    rng = np.random.default_rng(seed)
    if tallies.clusters is None:
        # Series are put in order by their values, so that the file's order cannot change the draws.
        mix = rng.random(table.n_models)[np.argsort(np.argsort(table.models))]
        order = rng.permutation(np.argsort(scaled.values @ mix))
        units = min(table.n_series, MOST_UNITS)
        edges = np.arange(units + 1) * table.n_series // units
    else:
        batches = rng.permutation(tallies.clusters.max() + 1)[tallies.clusters] % MOST_UNITS
        order, edges = np.argsort(batches), np.append(0, np.bincount(batches).cumsum())
        units = len(edges) - 1
    outcomes = _of_shared(shared, baseline) if shared else partial(_of_all, tallies, baseline)
    sums = []
    for first in range(0, units, 64):  # a part at a time, so that a large table is never copied
        part = edges[first : first + 65]
        rows = order[part[0] : part[-1]]
        found = np.hstack(outcomes(rows))
        weighted = found if table.weights is None else found * table.weights[rows, None]
        sums.append(np.add.reduceat(weighted, part[:-1] - part[0]))
    n_blocks = 2 if baseline is None else 3
    found = _estimates(np.vstack(sums), n_blocks * table.n_models, alpha, rng)
    win_rate, gain, *against_all = np.hsplit(found, n_blocks)
    overall = against_all[0] if against_all else win_rate
    is_log = scaled.name == "log"
    return Effects(baseline, win_rate, gain, overall, is_log, table.higher_is_better, alpha)


def _of_all(tallies: Tallies, baseline: int | None, rows: np.ndarray) -> tuple[Any, Any]:
    errors, values, ones = (
        tallies.table.errors[rows],
        tallies.scaled.values[rows],
        np.ones((len(rows), 1)),
    )
    overall = (errors.shape[1] - midranks(errors)) / (errors.shape[1] - 1)
    if baseline is None:
        return np.hstack([overall, values.mean(axis=1, keepdims=True) - values]), ones
    wins = (errors < errors[:, [baseline]]) + 0.5 * (errors == errors[:, [baseline]])
    return np.hstack([wins, values[:, [baseline]] - values, overall]), ones


def _of_shared(shared: Shared, baseline: int | None) -> Outcomes:
    wins, gains, meetings = shared.against_all
    found, divisors = [wins, gains], [meetings, meetings + (meetings > 0)]
    if baseline is not None:
        gain, has = shared.differences(baseline)
        found, divisors = [has * (np.sign(gain) + 1) / 2, gain, wins], [has, has, meetings]
    together = np.hstack(found), np.hstack(divisors)
    return lambda rows: (together[0][rows], together[1][rows])


def _estimates(sums: np.ndarray, width: int, alpha: float, rng: np.random.Generator) -> np.ndarray:
    """The first `width` columns over the rest, with intervals from resampling the rows."""
    draws = iter(rng.integers(len(sums), size=(RESAMPLES, len(sums)), dtype=np.int16))
    totals = resampled_totals(
        sums, lambda counts: np.copyto(counts, np.bincount(next(draws), minlength=len(counts)))
    )
    whole = sums.sum(axis=0)
    estimates = whole[:width] / whole[width:]
    with np.errstate(invalid="ignore"):
        means = totals[:, :width] / totals[:, width:]
    means = np.where(totals[:, width:] > 0, means, estimates)  # a resample may miss a model
    return np.vstack([estimates, np.quantile(means, [alpha / 2, 1 - alpha / 2], axis=0)])
