"""Intervals for each entry's true place (Mogstad, Romano, Shaikh and Wilhelm 2024).

An entry's differences from its rivals are tested together, stepping down. Its best place is one
more than the rivals shown to be better, and its worst leaves out those shown to be worse.
"""

import numpy as np

from deadheat.analysis.compiled.jit import kernel
from deadheat.analysis.procedures import flip_tests
from deadheat.analysis.tallies.differences import FlipTally, SharedFlips


def intervals(tally: FlipTally | SharedFlips, alpha: float, contenders: np.ndarray) -> np.ndarray:
    """The best and the worst place of each entry of one table, in keeping with its `contenders`."""
    weights, t, flipped = flip_tests.pairs_of(tally, alpha)
    shown = [_count_shown(flipped(entry), weights, t, entry, alpha) for entry in range(len(t))]
    better, worse = np.transpose(shown)
    best = np.where(contenders, 1, np.maximum(better + 1, 2))
    worst = np.maximum(len(t) - worse, np.maximum(best, 2))
    return np.array([best, np.where(contenders & (contenders.sum() == 1), 1, worst)])


@kernel
def _count_shown(
    flipped: np.ndarray, weights: np.ndarray, t: np.ndarray, entry: int, alpha: float
) -> np.ndarray:
    """How many rivals are shown to be better than the entry, and how many to be worse."""
    n_entries, n_vectors = flipped.shape
    shown, counts = np.zeros(2, np.int64), np.empty(n_entries, np.int64)
    heights = np.maximum(t[entry], t[:, entry])
    order = np.argsort(-heights)
    flip_tests.count_higher(flipped, weights, order, heights[order], entry, n_vectors, counts)
    for step in range(n_entries):
        if counts[step] > alpha * n_vectors:
            break
        shown[int(t[entry, order[step]] < 0)] += 1
    return shown
