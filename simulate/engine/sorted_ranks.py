"""Rank sums by sorting, for fields so wide that counting every pair would take longer."""

import numpy as np
from numba import int64

from deadheat.analysis.compiled.jit import inlined, kernel
from deadheat.simulate.populations.draws import draw
from deadheat.simulate.populations.generator import LANES, SPAN
from deadheat.simulate.populations.recipe import Recipe, new_tile


@kernel
def _draw_keys(tile: np.ndarray, recipe: Recipe, group: int, span: int, keys: np.ndarray) -> None:
    """Integers that sort as the errors do, with the entry in their low 32 bits."""
    draw(tile, recipe, group, span)
    bits, n_entries = tile.view(np.int32), keys.shape[2]
    for first in range(0, n_entries, 64):  # a transpose, in pieces that stay in cache
        for series in range(SPAN):
            for lane in range(LANES):
                for row in range(first, min(first + 64, n_entries)):
                    value = int64(bits[row, series, lane])
                    keys[series, lane, row] = (value ^ (value >> 63 & 0x7FFFFFFF)) << 32 | row


@inlined
def _add_midranks(keys: np.ndarray, count: int, can_tie: bool, sums: np.ndarray) -> int:
    """Add one series' ranks from its first `count` sorted keys; return its sum of t^3 - t."""
    ties = start = 0
    while start < count:
        stop = start + 1
        while can_tie and stop < count and keys[stop] >> 32 == keys[start] >> 32:
            stop += 1
        for place in range(start, stop):
            sums[np.uint32(keys[place])] += (start + stop + 1) / 2
        ties += (stop - start) ** 3 - (stop - start)
        start = stop
    return ties


@kernel
def _add_ranks(
    keys: np.ndarray, can_tie: bool, sizes: np.ndarray, sums: np.ndarray, ties: np.ndarray
) -> None:
    for lane in range(LANES):
        for series in range(len(keys)):
            row, offset = keys[series, lane], sums.shape[1]
            for stage in range(len(sizes) - 1, -1, -1):
                offset -= sizes[stage]
                ties[lane, stage] += _add_midranks(row, sizes[stage], can_tie, sums[lane, offset:])
                if stage:  # the next smaller field is this one without its last entries
                    kept = 0
                    for place in range(sizes[stage]):
                        row[kept] = row[place]
                        kept += np.uint32(row[place]) < sizes[stage - 1]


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
    tile, keys = new_tile(sizes[-1]), np.empty((SPAN, LANES, sizes[-1]), np.int64)
    for group, lane in enumerate(range(0, len(recipe.keys), LANES)):
        sums, ties = np.zeros((LANES, len(rank_sums))), np.zeros((LANES, len(sizes)))
        for first in range(start - start % SPAN, stop, SPAN):
            _draw_keys(tile, recipe, group, first // SPAN, keys)
            wanted = keys[max(start - first, 0) : stop - first]
            wanted.sort()  # NumPy's sort is vectorised; Numba's is not
            _add_ranks(wanted, can_tie, sizes, sums, ties)
        rank_sums[:, lane : lane + LANES] += sums.T
        tie_sums[:, lane : lane + LANES] += ties.T
