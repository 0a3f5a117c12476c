"""Rank sums by sorting, for fields so wide that counting every pair would take longer.

A key has 32 bits, which sort twice as fast as 64: an error's step on a fine scale, then its entry.
The few errors that share a step are put in order afterwards.
"""

import numpy as np
from numba import int32

from deadheat.analysis.compiled.jit import in_place, inlined
from deadheat.analysis.compiled.simd import aligned_zeros, cast, count_true, load, store, where
from deadheat.simulate.engine.squares import transpose
from deadheat.simulate.populations.draws import draw_tile
from deadheat.simulate.populations.generator import LANES, ROW, SPAN
from deadheat.simulate.populations.recipe import Recipe, new_tile, row_of

_LAST = 2**31 - 1  # the key of the blanks that fill a row up to whole vectors
_NARROWEST = 1e-20  # a range of errors, so that equal ones have a scale too


@in_place
def _write_keys(tile: np.ndarray, shift: int, block: np.ndarray, keys: np.ndarray) -> None:
    """`keys` is series x lanes x entries, each entry in the low `shift` bits of its key."""
    n_entries = len(tile) - 2
    low = high = row_of(tile, 0)
    for row in range(1, n_entries):
        errors = row_of(tile, row)
        low, high = where(errors < low, errors, low), where(high < errors, errors, high)
    store(tile, (n_entries, 0, 0), low)
    store(tile, (n_entries + 1, 0, 0), (_LAST >> shift) * 0.99 / (high - low + _NARROWEST))
    for first in range(0, keys.shape[2], LANES):
        for series in range(SPAN):
            least = load(tile, (n_entries, series, 0), LANES)
            scale = load(tile, (n_entries + 1, series, 0), LANES)
            for row in range(first, first + LANES):
                above = load(tile, (min(row, n_entries - 1), series, 0), LANES) - least
                key = cast(above * scale, int32) << shift | row
                store(block, (row - first, 0), key | (row >= n_entries) * _LAST)
            by_lane = transpose(load(block, (0, 0), ROW))
            for lane in range(LANES):
                store(keys, (series, lane, first), by_lane[lane])


@inlined
def _settle(keys: np.ndarray, errors: np.ndarray, shift: int) -> None:
    """Order the keys that share a step by their errors; equal ones keep the order of entries."""
    mask = (1 << shift) - 1
    for first in range(0, len(keys) - LANES, LANES):
        changes = load(keys, (first,), LANES) ^ load(keys, (first + 1,), LANES)
        if not count_true(changes < mask + 1):
            continue
        for place in range(first + 1, min(first + LANES + 1, len(errors) - 2)):
            key = keys[place]
            while place and keys[place - 1] ^ key <= mask:
                if errors[np.uint32(keys[place - 1] & mask)] <= errors[np.uint32(key & mask)]:
                    break
                keys[place - 1], keys[place] = key, keys[place - 1]
                place -= 1


@inlined
def _add_midranks(
    keys: np.ndarray, count: int, errors: np.ndarray, mask: int, sums: np.ndarray
) -> int:
    """Add one series' doubled ranks from its first `count` keys; return its sum of t^3 - t."""
    ties = start = 0
    while start < count:
        stop, error = start + 1, errors[np.uint32(keys[start] & mask)]
        while stop < count and errors[np.uint32(keys[stop] & mask)] == error:
            stop += 1
        for place in range(start, stop):
            sums[np.uint32(keys[place] & mask)] += start + stop + 1
        ties += (stop - start) ** 3 - (stop - start)
        start = stop
    return ties


@in_place
def _add_ranks(
    keys: np.ndarray,
    tile: np.ndarray,
    shift: int,
    can_tie: bool,
    sizes: np.ndarray,
    doubled: np.ndarray,
    ties: np.ndarray,
    wanted: tuple[int, int],
) -> None:
    mask = (1 << shift) - 1
    for series in range(*wanted):
        for lane in range(LANES):
            row, errors, offset = keys[series, lane], tile[:, series, lane], doubled.shape[1]
            _settle(row, errors, shift)
            for stage in range(len(sizes) - 1, -1, -1):
                offset -= sizes[stage]
                sums = doubled[lane, offset:]
                if can_tie:
                    ties[lane, stage] += _add_midranks(row, sizes[stage], errors, mask, sums)
                for place in range(0 if can_tie else sizes[stage]):
                    sums[np.uint32(row[place] & mask)] += 2 * place + 2
                kept = np.uint32(0)  # the next smaller field is this one without its last entries
                for place in range(sizes[stage] if stage else 0):
                    row[kept] = row[place]
                    kept += np.uint32(row[place] & mask < sizes[stage - 1])


def add_sorted_series(
    recipe: Recipe,
    can_tie: bool,
    sizes: np.ndarray,
    start: int,
    stop: int,
    rank_sums: np.ndarray,
    tie_sums: np.ndarray,
) -> None:
    """Add series `start:stop` to the fields made of the first `sizes` entries, stacked by row."""
    n_entries = int(sizes[-1])
    tile, shift = new_tile(n_entries), n_entries.bit_length()
    block = aligned_zeros((LANES, LANES), np.int32)
    keys = aligned_zeros((SPAN, LANES, (-(-n_entries // LANES) + 1) * LANES), np.int32)
    for group, lane in enumerate(range(0, len(recipe.keys), LANES)):
        doubled, ties = np.zeros((LANES, len(rank_sums)), np.int64), np.zeros((LANES, len(sizes)))
        for first in range(start - start % SPAN, stop, SPAN):
            draw_tile(tile, recipe, group, first // SPAN)
            _write_keys(tile, shift, block, keys)
            wanted = max(start - first, 0), min(stop - first, SPAN)
            keys[slice(*wanted), :, :n_entries].sort()  # NumPy's sort is vectorised; Numba's is not
            _add_ranks(keys, tile, shift, can_tie, sizes, doubled, ties, wanted)
        rank_sums[:, lane : lane + LANES] += doubled.T / 2
        tie_sums[:, lane : lane + LANES] += ties.T
