"""Sums under many sign vectors at once, by the Walsh-Hadamard transform.

Each bundle of series gets a slot s of its own, and sign vector f flips it when `f & s` has an odd
number of bits. These vectors form a group, so a test that uses all of them is exact, and together
they cost one transform of the slots where freely drawn ones cost a pass over the table each.
"""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from deadheat.analysis.compiled.jit import for_python, inlined
from deadheat.analysis.compiled.simd import aligned_zeros, cast, fma, load, store
from deadheat.analysis.exceptions import InputError
from deadheat.analysis.tallies import SMALLEST_FLIP_ALPHA

ON_A_TABLE, IN_SIMULATION = 2**14, 2**9
MOST_VECTORS = 2**17
FEWEST_IN_TAIL = 4  # of the vectors, at least this many lie beyond the critical value

_BLOCK = 16
_TOGETHER = 6  # entries that share the look-up of a slot


def _signs(vectors: np.ndarray, slots: np.ndarray) -> np.ndarray:
    return np.array([1, -1], np.float32)[np.bitwise_count(vectors[:, None] & slots) % 2]


_SIGNS = _signs(np.arange(_BLOCK), np.arange(_BLOCK))


def count_vectors(usual: int, alpha: float) -> int:
    """`usual`, or more where alpha is too small for that many to reach."""
    if alpha < SMALLEST_FLIP_ALPHA:
        raise InputError(
            f"The confidence set needs an alpha of at least {SMALLEST_FLIP_ALPHA:g}, not {alpha:g}."
        )
    return min(max(usual, 2 ** math.ceil(math.log2(FEWEST_IN_TAIL / alpha))), MOST_VECTORS)


@lru_cache(maxsize=8)
def slots(n_vectors: int, seed: int) -> np.ndarray:
    """Each bundle's slot. Single bits come first, so a few series meet every pattern of signs."""
    shuffled = np.random.default_rng(seed).permutation(n_vectors)
    return shuffled[np.argsort(np.bitwise_count(shuffled) > 1, kind="stable")].astype(np.uint32)


@lru_cache(maxsize=64)
def sums_of_signs(n_vectors: int, seed: int, n_bundles: int) -> np.ndarray:
    """For each sign vector, over the first bundles."""
    used = slots(n_vectors, seed)[:n_bundles]
    high, low = _signs(np.arange(0, n_vectors, _BLOCK), used), _SIGNS[:, used % _BLOCK]
    return (high @ low.T).ravel().astype(float)


def bundled(blocks: Iterable[np.ndarray]) -> np.ndarray:
    """Entries x bundles, from blocks of a row for each sign vector: their rows share bundles."""
    bundles = next(blocks := iter(blocks)).copy()
    for more in blocks:
        bundles[: len(more)] += more
    return bundles.T


def flipped(bundles: np.ndarray, slots: np.ndarray) -> np.ndarray:
    """Entries x sign vectors, of one table."""
    sums = aligned_zeros((len(bundles), len(slots)), bundles.dtype)
    _flip_all(bundles, slots, sums)
    return sums


@inlined
def flip_all(bundles: np.ndarray, slots: np.ndarray, flipped: np.ndarray) -> None:
    """Fill each entry's row of `flipped` with its bundles' sum under each sign vector."""
    zero = cast(load(_SIGNS, (0, 0), _BLOCK), flipped.dtype) * 0
    for first in range(0, len(flipped), _TOGETHER):
        stop = min(first + _TOGETHER, len(flipped))
        for entry in range(first, stop):
            for block in range(flipped.shape[1] // _BLOCK):
                store(flipped, (np.uint64(entry), block * _BLOCK), zero)
        # A table of signs serves a slot's last four bits, so the passes below move whole blocks.
        for bundle in range(bundles.shape[1]):
            signs = cast(load(_SIGNS, (slots[bundle] % _BLOCK, 0), _BLOCK), flipped.dtype)
            block = slots[bundle] & -_BLOCK
            for entry in range(np.uint64(first), np.uint64(stop)):
                total = fma(signs, bundles[entry, bundle], load(flipped, (entry, block), _BLOCK))
                store(flipped, (entry, block), total)
        for entry in range(first, stop):
            _transform(flipped[entry])


_flip_all = for_python(flip_all)


@inlined
def _transform(sums: np.ndarray) -> None:
    """A pass serves two more bits of the slots or, at the end, the one that is left."""
    stride = _BLOCK
    while 4 * stride <= len(sums):
        for block in range(len(sums) // (4 * _BLOCK)):
            at = block * _BLOCK + 3 * (block * _BLOCK & -stride)  # both of those bits are clear
            a, b = load(sums, (at,), _BLOCK), load(sums, (at + stride,), _BLOCK)
            c, d = load(sums, (at + 2 * stride,), _BLOCK), load(sums, (at + 3 * stride,), _BLOCK)
            store(sums, (at,), (a + b) + (c + d))
            store(sums, (at + stride,), (a - b) + (c - d))
            store(sums, (at + 2 * stride,), (a + b) - (c + d))
            store(sums, (at + 3 * stride,), (a - b) - (c - d))
        stride *= 4
    for block in range((len(sums) - stride) // _BLOCK):
        at = block * _BLOCK
        kept, flipped = load(sums, (at,), _BLOCK), load(sums, (at + stride,), _BLOCK)
        store(sums, (at,), kept + flipped)
        store(sums, (at + stride,), kept - flipped)
