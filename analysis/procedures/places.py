"""Intervals for each entry's true place (Mogstad, Romano, Shaikh and Wilhelm 2024).

An entry's differences from its rivals are tested together, stepping down. Its best place is one
more than the rivals shown to be better, and its worst leaves out those shown to be worse.
"""

import numpy as np

from deadheat.analysis.compiled.jit import kernel
from deadheat.analysis.procedures import flip_tests
from deadheat.analysis.tallies import flips
from deadheat.analysis.tallies.differences import FlipTally


def intervals(tally: FlipTally, alpha: float, contenders: np.ndarray) -> np.ndarray:
    """The best and the worst place of each entry of one table, in keeping with its `contenders`."""
    better, worse = _count_shown(*flip_tests.arguments(tally, alpha), alpha)
    best = np.where(contenders, 1, np.maximum(better + 1, 2))
    worst = np.maximum(tally.n_entries - worse, np.maximum(best, 2))
    return np.array([best, np.where(contenders & (contenders.sum() == 1), 1, worst)])


@kernel
def _count_shown(
    sums: np.ndarray,
    squares: np.ndarray,
    bundles: np.ndarray,
    slots: np.ndarray,
    phantom_share: float,
    discount: float,
    alpha: float,
) -> np.ndarray:
    """For each entry, how many rivals are shown to be better, and how many to be worse."""
    n_entries, n_vectors = sums.shape[1], len(slots)
    weights, t = np.zeros((n_entries, n_entries), bundles.dtype), np.zeros((n_entries, n_entries))
    flipped, room = flips.room_for(bundles, n_vectors), flip_tests.room_for_pairs(n_entries)
    flips.flip_all(bundles[0], slots, flipped)
    flip_tests.fill_statistics(sums[0], squares[0], phantom_share, discount, room, weights, t)
    shown, counts = np.zeros((2, n_entries), np.int64), np.empty(n_entries, np.int64)
    for entry in range(n_entries):
        heights = np.maximum(t[entry], t[:, entry])
        order = np.argsort(-heights)
        heights = heights[order]
        flip_tests.count_higher(flipped, weights, order, heights, entry, n_vectors, counts)
        for step in range(n_entries):
            if counts[step] > alpha * n_vectors:
                break
            shown[int(t[entry, order[step]] < 0), entry] += 1
    return shown
