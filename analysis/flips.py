"""Sums under many sign vectors at once, by the Walsh-Hadamard transform.

Each series gets a random slot s, and sign vector f flips it when `f & s` has an odd number of
bits. Every vector but the first is then uniformly random, and any two are independent, so a
p-value has the Monte Carlo error of independent draws. The vectors form a group, so the test
stays exact. All of them together cost one pass over the table and one transform of the slots.
"""

import math

import numpy as np

from deadheat.analysis.errors import InputError
from deadheat.analysis.jit import kernel

ON_A_TABLE, IN_SIMULATION = 2**14, 2**9
MOST_VECTORS = 2**17
FEWEST_IN_TAIL = 5  # of the vectors, at least this many lie beyond the critical value


def count_vectors(usual: int, alpha: float) -> int:
    """`usual`, or more where alpha is too small for that many to reach."""
    if alpha * MOST_VECTORS < 1:
        raise InputError(f"The confidence set needs an alpha of at least 0.00001, not {alpha:g}.")
    return min(max(usual, 2 ** math.ceil(math.log2(FEWEST_IN_TAIL / alpha))), MOST_VECTORS)


@kernel
def transform(slots: np.ndarray, flipped: np.ndarray) -> None:
    """Turn each row of sums by slot into the row of `flipped` that holds sums by sign vector."""
    size = slots.shape[1]
    spare = np.empty(size, slots.dtype)
    n_passes = int(np.log2(size) + 0.5)
    for row in range(len(slots)):
        source = slots[row]
        for remaining in range(n_passes, 0, -1):
            target = flipped[row] if remaining % 2 else spare
            _butterflies(source, target[: size // 2], target[size // 2 :])
            source = target


@kernel
def _butterflies(source: np.ndarray, sums: np.ndarray, differences: np.ndarray) -> None:
    """Every pass has this one shape, which vectorises where the textbook's short strides do not."""
    for i in range(len(sums)):
        even, odd = source[2 * i], source[2 * i + 1]
        sums[i] = even + odd
        differences[i] = even - odd
