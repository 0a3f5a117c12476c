"""Sums under many sign vectors at once, by the Walsh-Hadamard transform.

Each bundle of series gets a slot s of its own, and sign vector f flips it when `f & s` has an odd
number of bits. These vectors form a group, so a test that uses all of them is exact, and together
they cost one transform of the slots where freely drawn ones cost a pass over the table each.
"""

import math
from functools import lru_cache

import numpy as np

from deadheat.analysis.errors import InputError
from deadheat.analysis.jit import inlined, kernel

ON_A_TABLE, IN_SIMULATION = 2**14, 2**9
SMALLEST_ALPHA, MOST_VECTORS = 1e-5, 2**17
FEWEST_IN_TAIL = 5  # of the vectors, at least this many lie beyond the critical value


def count_vectors(usual: int, alpha: float) -> int:
    """`usual`, or more where alpha is too small for that many to reach."""
    if alpha < SMALLEST_ALPHA:
        raise InputError(
            f"The confidence set needs an alpha of at least {SMALLEST_ALPHA:g}, not {alpha:g}."
        )
    return min(max(usual, 2 ** math.ceil(math.log2(FEWEST_IN_TAIL / alpha))), MOST_VECTORS)


@lru_cache(maxsize=8)
def slots(n_vectors: int, seed: int) -> np.ndarray:
    """Each bundle's slot. Single bits come first, so a few series meet every pattern of signs."""
    shuffled = np.random.default_rng(seed).permutation(n_vectors)
    return shuffled[np.argsort(np.bitwise_count(shuffled) > 1, kind="stable")].astype(np.uint32)


@kernel
def transform(by_slot: np.ndarray, by_vector: np.ndarray, spare: np.ndarray) -> None:
    """Turn sums by slot into sums by sign vector. All three arrays have one length."""
    n_bits = 0
    while 1 << n_bits < len(by_slot):
        n_bits += 1
    source = by_slot
    for remaining in range((n_bits + 1) // 2, 0, -1):
        target = by_vector if remaining % 2 else spare
        if remaining == 1 and n_bits % 2:
            _combine_twos(source, target)
        else:
            _combine_fours(source, target)
        source = target


@inlined
def _combine_twos(source: np.ndarray, target: np.ndarray) -> None:
    """Every pass has this shape, which vectorises where the textbook's short strides do not."""
    half = np.uint64(len(source) // 2)
    for i in range(half):
        a, b = source[2 * i], source[2 * i + 1]
        target[i], target[half + np.uint64(i)] = a + b, a - b


@inlined
def _combine_fours(source: np.ndarray, target: np.ndarray) -> None:
    """Two passes in one."""
    size = len(source) // 4
    first, second, third, fourth = target, target[size:], target[2 * size :], target[3 * size :]
    for i in range(size):
        a, b, c, d = source[4 * i], source[4 * i + 1], source[4 * i + 2], source[4 * i + 3]
        first[i], second[i] = (a + b) + (c + d), (a - b) + (c - d)
        third[i], fourth[i] = (a + b) - (c + d), (a - b) - (c - d)
