"""The model confidence set of Hansen, Lunde and Nason (2011), with sign flips for the bootstrap.

For a pair with differences d, T = sum(d) / sqrt(sum(d^2) + padding of the variance). While the
largest T among the entries still in is too large for flipped signs to explain, the entry on its
losing side drops out.

Similar models differ little on most series and a lot on a few. A small table can miss those few,
which makes the pair's difference look steady. So every pair's squares also count `PHANTOM_SERIES`
series of a typical pair's size, whose weight fades as real series accumulate.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from deadheat.analysis import flips
from deadheat.analysis.differences import FlipTally, batch_last
from deadheat.analysis.jit import kernel
from deadheat.analysis.verdicts import Verdict

PHANTOM_SERIES = 30
OUT_OF_REACH = 4.0  # a rival's T past this has a chance below exp(-8), by Hoeffding's bound
ROUND_OFF = 1e-5  # a flipped statistic this close below the observed one equals it
VECTORS_IN_CACHE = 512


@dataclass(frozen=True, eq=False)
class SetVerdict(Verdict):
    """`p_values` is batch x entries: the smallest alpha at which each entry would drop out."""

    p_values: np.ndarray
    alpha: float

    @cached_property
    def contenders(self) -> np.ndarray:
        return self.p_values > self.alpha

    def false_claim(self, truth: np.ndarray) -> np.ndarray:
        return np.asarray(~self.contenders[:, truth == truth.min()].all(axis=1))


def judge(tally: FlipTally, alpha: float, phantom_series: float = PHANTOM_SERIES) -> SetVerdict:
    slots = flips.slots(flips.count_vectors(tally.n_vectors, alpha), tally.seed)
    share = phantom_series / tally.n_series
    order, heights, weights = _plan(batch_last(tally.sums), batch_last(tally.squares), share)
    return SetVerdict(
        tally.means, _p_values(tally.bundles, slots, order, heights, weights).T, alpha
    )


@kernel
def _plan(
    sums: np.ndarray, squares: np.ndarray, share: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What needs no flips: the order of exits, each step's largest T, and T's reciprocal scales."""
    n_entries, n_tables = sums.shape
    order, heights = np.empty((n_tables, n_entries), np.int64), np.empty((n_tables, n_entries))
    weights = np.zeros((n_tables, n_entries, n_entries), squares.dtype)
    deficits, worst = np.zeros((n_entries, n_entries)), np.empty(n_entries)
    rivals = np.empty(n_entries, np.int64)
    phantoms = share * _typical_squares(sums, squares)
    for b in range(n_tables):
        for i in range(n_entries):
            for j in range(i):
                total = squares[i, j, b] + phantoms[b]
                weights[b, i, j] = weights[b, j, i] = 1 / np.sqrt(total) if total > 0 else 0
                deficits[i, j] = (sums[i, b] - sums[j, b]) * weights[b, i, j]
                deficits[j, i] = -deficits[i, j]
        _find_exits(deficits, worst, rivals, order[b], heights[b])
    return order, heights, weights


@kernel
def _typical_squares(sums: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """The median over pairs within reach of first place, so hopeless entries have no say in it."""
    n_entries, n_tables = sums.shape
    in_reach = np.ones((n_entries, n_tables), np.bool_)
    for i in range(n_entries):
        for j in range(n_entries):
            for b in range(n_tables if i != j else 0):
                deficit = sums[i, b] - sums[j, b]
                in_reach[i, b] &= deficit * abs(deficit) <= OUT_OF_REACH**2 * squares[i, j, b]
    typical, pool = np.zeros(n_tables), np.empty(n_entries**2 // 2 + 1)
    for b in range(n_tables):
        size = 0
        for i in range(n_entries):
            for j in range(i if in_reach[i, b] else 0):
                pool[size] = squares[i, j, b]
                size += in_reach[j, b] & (pool[size] > 0)
        if size:
            typical[b] = _lower_median(pool[:size])
    return typical


@kernel
def _lower_median(values: np.ndarray) -> float:
    """Quickselect in place. Numba's own median takes seconds to compile and copies its input."""
    low, high, wanted = 0, len(values), (len(values) - 1) // 2
    while True:
        pivot, below, equal = values[(low + high) // 2], low, 0
        for i in range(low, high):
            value = values[i]
            values[i], values[below] = values[below], value
            below += value < pivot
            equal += value == pivot
        if wanted < below:
            high = below
        elif wanted < below + equal:
            return pivot
        else:
            low, wanted, size = below, wanted - equal, high
            high = below
            for i in range(below, size):
                values[high] = values[i]
                high += values[i] > pivot


@kernel
def _find_exits(
    deficits: np.ndarray,
    worst: np.ndarray,
    rivals: np.ndarray,
    order: np.ndarray,
    heights: np.ndarray,
) -> None:
    """Entries that tie for the largest T leave together, so the order of columns cannot matter.

    `worst` holds each entry's largest T, against `rivals`, and is negative once the entry is out.
    """
    n_entries, step = len(deficits), 0
    worst[:], rivals[:] = 0, -1
    while step < n_entries:
        height = 0.0
        for i in range(n_entries):
            if worst[i] >= 0 and (rivals[i] < 0 or worst[rivals[i]] < 0):
                largest, rival = 0.0, i
                for j in range(n_entries):
                    larger = (worst[j] >= 0) & (deficits[i, j] > largest)
                    largest, rival = (deficits[i, j], j) if larger else (largest, rival)
                worst[i], rivals[i] = largest, rival
            height = max(height, worst[i])
        for i in range(n_entries):
            if worst[i] == height:
                order[step], heights[step], worst[i] = i, height, -1
                step += 1


@kernel
def _p_values(
    bundles: np.ndarray,
    slots: np.ndarray,
    order: np.ndarray,
    heights: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """Entries x batch. An entry leaves only if every earlier step was significant too."""
    (n_tables, n_entries), n_vectors = order.shape, len(slots)
    p_values, counts = np.empty((n_entries, n_tables)), np.empty(n_entries, np.int64)
    by_slot, spare = np.zeros(n_vectors, bundles.dtype), np.empty(n_vectors, bundles.dtype)
    flipped = np.empty((n_entries, n_vectors), bundles.dtype)
    for b in range(n_tables):
        for step in range(n_entries):
            entry = order[b, step]
            for bundle in range(bundles.shape[2]):
                by_slot[slots[bundle]] = bundles[b, entry, bundle]
            flips.transform(by_slot, flipped[step], spare)
        counts[:] = 0
        for first in range(0, n_vectors, VECTORS_IN_CACHE):
            _count_higher(flipped, first, weights[b], order[b], heights[b], spare, counts)
        most = 0
        for step in range(n_entries):
            most = max(most, counts[step])
            p_values[order[b, step], b] = most / n_vectors
    return p_values


@kernel
def _count_higher(
    flipped: np.ndarray,
    first: int,
    weights: np.ndarray,
    order: np.ndarray,
    heights: np.ndarray,
    peaks: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Going from the last step to the first, each adds one entry's pairs to the flipped maxima."""
    real, start = flipped.dtype.type, np.uint64(first)
    peaks[:VECTORS_IN_CACHE] = 0
    if first == 0:
        peaks[0] = np.inf  # the table as it stands always counts
    for step in range(len(order) - 1, -1, -1):
        for later in range(step + 1, len(order)):
            weight = real(weights[order[step], order[later]])
            for f in range(VECTORS_IN_CACHE):
                at = start + np.uint64(f)
                value = abs(flipped[step, at] - flipped[later, at]) * weight
                peaks[f] = value if value > peaks[f] else peaks[f]
        height, count = real(heights[step] * (1 - ROUND_OFF)), np.int32(0)
        for f in range(VECTORS_IN_CACHE):
            count = np.int32(count + np.int32(peaks[f] >= height))
        counts[step] += count
