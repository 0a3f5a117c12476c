"""Sign-flip tests of pairs of entries: the parts that the confidence set and the places share.

For a pair with differences d, T = sum(d) / sqrt(sum(d^2)). Similar models differ little on most
series and a lot on a few. A small table can miss those few, which makes a lead look steady. Two
guards answer that, and both fade as series accumulate:

- The observed T is discounted before it is held against the flipped ones.
- Every pair's squares also count a few phantom series of a typical pair's size, so that a pair of
  near-copies cannot outweigh the rest. They are capped, so a lead that stays steady does show.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from deadheat.analysis.compiled.jit import in_place, inlined
from deadheat.analysis.compiled.simd import HAS_AVX512, absolute, cast, count_true, load, where
from deadheat.analysis.tallies import flips
from deadheat.analysis.tallies.differences import FlipTally, SharedFlips

FULL_UP_TO, FADING = 20, 1.75  # on more series, the discount falls as this power of their number
MOST_PHANTOM = 8  # times a pair's own squares
OUT_OF_REACH = 4.0  # an equal rival's plain T passes this with a chance below exp(-8) (Hoeffding)
ROUND_OFF = 1e-5  # a flipped statistic this close below the observed one equals it
_AT_ONCE = 64 if HAS_AVX512 else 32  # sign vectors whose statistics fit in registers
# The table as it stands always counts, whatever the round-off.
_FLOOR = np.array([np.inf] + [0] * (2 * _AT_ONCE - 1), np.float32)


class Guard(NamedTuple):
    """benchmarks/verdict_level.py measures what these cost and what they prevent."""

    discount: float = 0.3
    phantom_series: float = 5


USUAL, NO_GUARD = Guard(), Guard(0, 0)


def arguments(
    tally: FlipTally, alpha: float, guard: Guard = USUAL
) -> tuple[Any, Any, Any, Any, float, float]:
    """What the kernels take: sums, squares, bundles, slots, the phantoms' share, the discount."""
    sums, squares = np.ascontiguousarray(tally.sums), np.ascontiguousarray(tally.squares)
    return sums, squares, tally.bundles, *_settings(tally, alpha, guard)


def _settings(
    tally: FlipTally | SharedFlips, alpha: float, guard: Guard
) -> tuple[Any, float, float]:
    slots = flips.slots(flips.count_vectors(tally.n_vectors, alpha), tally.seed)
    discount = guard.discount * min(FULL_UP_TO / tally.n_series, 1.0) ** FADING
    return slots, guard.phantom_series / tally.n_series, discount


class Pairs(NamedTuple):
    """One table's statistics. In `flipped(i)`, a row's distance from row i is that pair's sum."""

    weights: np.ndarray
    t: np.ndarray
    flipped: Callable[[int], np.ndarray]


def pairs_of(tally: FlipTally | SharedFlips, alpha: float, guard: Guard = USUAL) -> Pairs:
    slots, *guarding = _settings(tally, alpha, guard)
    if isinstance(tally, SharedFlips):
        statistics = _statistics(tally.leads, tally.squares, *guarding)
        return Pairs(
            *statistics, lambda i: flips.flipped(np.ascontiguousarray(tally.bundles_from(i)), slots)
        )
    sums, flipped = tally.sums[0], flips.flipped(np.ascontiguousarray(tally.bundles[0]), slots)
    statistics = _statistics(
        sums[:, None] - sums, np.ascontiguousarray(tally.squares[0]), *guarding
    )
    return Pairs(*statistics, lambda entry: flipped)


def _statistics(
    leads: np.ndarray, squares: np.ndarray, phantom_share: float, discount: float
) -> tuple[np.ndarray, np.ndarray]:
    weights, t = np.empty_like(squares), leads.copy()
    _fill_statistics(t, squares, phantom_share, discount, room_for_pairs(len(t)), weights)
    return weights, t


@in_place
def _fill_statistics(
    leads: np.ndarray,
    squares: np.ndarray,
    phantom_share: float,
    discount: float,
    room: np.ndarray,
    weights: np.ndarray,
) -> None:
    """The `leads` become the statistics."""
    phantom = phantom_share * typical(leads, squares, room)
    for i in range(len(leads)):
        for j in range(len(leads)):
            own = squares[i, j] if i != j else 0
            weights[i, j], leads[i, j] = statistic(leads[i, j], own, phantom, discount)


def room_for_pairs(n_entries: int) -> np.ndarray:
    """Working space for `typical`."""
    return np.empty(n_entries * (n_entries + 1) // 2 + _AT_ONCE)


@inlined
def typical(leads: np.ndarray, squares: np.ndarray, room: np.ndarray) -> float:
    """The median squares of pairs within reach of first place: hopeless entries have no say."""
    in_reach, pairs, n_pairs = room[: len(leads)], room[len(leads) :], np.uint64(0)
    for i in range(len(leads)):
        n_ahead = 0
        for j in range(len(leads)):
            deficit = leads[i, j]
            n_ahead += (deficit > 0) & (deficit * deficit > OUT_OF_REACH**2 * squares[i, j])
        in_reach[i] = n_ahead == 0
        for j in range(0 if n_ahead else i):
            pairs[n_pairs] = squares[i, j]
            n_pairs += np.uint64((in_reach[j] > 0) & (squares[i, j] > 0))
    return _lower_median(pairs, int(np.int64(n_pairs)))


@inlined
def _lower_median(values: np.ndarray, count: int) -> float:
    """Of the first `count` values, which are positive. It takes some room after them.

    Counting against a moving bar vectorises, where partitioning would branch at every value.
    """
    low, high, wanted = 0.0, 0.0, (count + 1) // 2
    for i in range(count):
        high = max(high, values[i])
    for i in range(_AT_ONCE):
        values[count + i] = np.inf
    bar = high / 2
    while low < bar < high:
        n_up_to = 0
        for first in range(0, count, _AT_ONCE):
            n_up_to += _AT_ONCE - count_true(bar < load(values, (first,), _AT_ONCE))
        low, high = (low if n_up_to > wanted else bar), (high if n_up_to < wanted else bar)
        bar = (low + high) / 2
    median = 0.0
    for i in range(count):
        median = max(median, values[i] * (values[i] <= high))
    return median


@inlined
def statistic(lead: float, squares: float, phantom: float, discount: float) -> tuple[float, float]:
    """The weight that turns a pair's sum into its T, and the evidence in a deficit of `lead`."""
    weight = 1 / np.sqrt(squares + min(phantom, MOST_PHANTOM * squares)) if squares > 0 else 0
    return weight, (lead - discount * np.sqrt(squares)) * weight


@inlined
def count_higher(
    flipped: np.ndarray,
    weights: np.ndarray,
    order: np.ndarray,
    heights: np.ndarray,
    hub: int,
    enough: int,
    counts: np.ndarray,
) -> None:
    """For each step of `order`, count the sign vectors whose largest |T| reaches its height.

    Going from the last step to the first, each adds its entry's pairs to the running maxima: that
    with the `hub` or, if the hub is negative, those with every later entry. Counting stops
    once the first step has `enough`.
    """
    counts[:] = 0
    for first in range(0, flipped.shape[1], _AT_ONCE):
        peaks = cast(load(_FLOOR, (min(first, _AT_ONCE),), _AT_ONCE), flipped.dtype)
        for step in range(len(order) - 1, -1, -1):
            entry = np.uint64(order[step])
            own = load(flipped, (entry, first), _AT_ONCE)
            for later in range(step + 1, len(order) if hub < 0 else step + 2):
                rival = np.uint64(order[np.uint64(later)] if hub < 0 else hub)
                t = absolute(own - load(flipped, (rival, first), _AT_ONCE)) * weights[entry, rival]
                peaks = where(peaks < t, t, peaks)
            counts[step] += _AT_ONCE - count_true(peaks < heights[step] * (1 - ROUND_OFF))
        if counts[0] >= enough:
            break


@inlined
def count_for_a_pair(flipped: np.ndarray, i: int, j: int, lead: float) -> int:
    """The sign vectors under which the size of this pair's own sum reaches `lead`."""
    count = 0
    for first in range(0, flipped.shape[1], _AT_ONCE):
        sums = load(flipped, (i, first), _AT_ONCE) - load(flipped, (j, first), _AT_ONCE)
        count += _AT_ONCE - count_true(absolute(sums) < lead * (1 - ROUND_OFF))
    return max(count, 1)
