"""The model confidence set of Hansen, Lunde and Nason (2011), with sign flips for the bootstrap.

For a pair with differences d, T = sum(d) / sqrt(sum(d^2)). While the largest T among the entries
still in is too large for flipped signs to explain, the entry on its losing side drops out.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from deadheat.analysis.differences import FlipTally
from deadheat.analysis.jit import kernel
from deadheat.analysis.verdicts import Verdict

ROUND_OFF = 1e-5  # a flipped statistic this close below the observed one equals it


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


def judge(tally: FlipTally, alpha: float) -> SetVerdict:
    return SetVerdict(tally.means, _p_values(tally.sums, tally.squares, tally.flipped), alpha)


@kernel
def _p_values(sums: np.ndarray, squares: np.ndarray, flipped: np.ndarray) -> np.ndarray:
    n_entries = sums.shape[1]
    p_values = np.empty(sums.shape)
    weights, deficits = np.empty(squares.shape[1:]), np.empty(squares.shape[1:])
    for b in range(len(sums)):
        for i in range(n_entries):
            for j in range(n_entries):
                weights[i, j] = 1 / np.sqrt(squares[b, i, j]) if squares[b, i, j] > 0 else 0
                deficits[i, j] = (sums[b, i] - sums[b, j]) * weights[i, j]
        order, heights = _exits(deficits)
        steps = _step_p_values(flipped[b], weights, order, heights)
        largest = 0.0
        for step in range(n_entries):
            largest = max(largest, steps[step])
            p_values[b, order[step]] = largest
    return p_values


@kernel
def _exits(deficits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The order in which entries would drop out, which needs no flips, and each step's largest T.

    Entries that tie for the largest T leave together, so the order of columns cannot matter.
    """
    n_entries = len(deficits)
    order, heights = np.empty(n_entries, np.int64), np.empty(n_entries)
    worst, rival = np.empty(n_entries), np.full(n_entries, -1)
    gone = np.zeros(n_entries, np.bool_)
    step = 0
    while step < n_entries:
        height = 0.0
        for i in range(n_entries):
            if not gone[i]:
                if rival[i] < 0 or gone[rival[i]]:
                    worst[i], rival[i] = 0, i
                    for j in range(n_entries):
                        if not gone[j] and deficits[i, j] > worst[i]:
                            worst[i], rival[i] = deficits[i, j], j
                height = max(height, worst[i])
        for i in range(n_entries):
            if not gone[i] and worst[i] == height:
                order[step], heights[step], gone[i] = i, height, True
                step += 1
    return order, heights


@kernel
def _step_p_values(
    flipped: np.ndarray, weights: np.ndarray, order: np.ndarray, heights: np.ndarray
) -> np.ndarray:
    """Going from the last step to the first, each adds one entry's pairs to the flipped maxima."""
    n_entries, n_vectors = flipped.shape
    real = flipped.dtype.type
    p_values = np.empty(n_entries)
    peaks = np.zeros(n_vectors, flipped.dtype)
    peaks[0] = np.inf  # the table as it stands always counts
    for step in range(n_entries - 1, -1, -1):
        own = flipped[order[step]]
        for rival in order[step + 1 :]:
            other, weight = flipped[rival], real(weights[order[step], rival])
            for f in range(n_vectors):
                value = abs(own[f] - other[f]) * weight
                peaks[f] = value if value > peaks[f] else peaks[f]
        height, count = real(heights[step] * (1 - ROUND_OFF)), 0
        for f in range(n_vectors):
            count += peaks[f] >= height
        p_values[step] = count / n_vectors
    return p_values
