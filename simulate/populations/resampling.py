"""A pilot's rows, drawn with replacement: whole clusters of them, where it has any."""

import numpy as np
from numba import float32, int64, uint64

from deadheat.analysis.compiled.jit import inlined, inner, kernel
from deadheat.simulate.populations.generator import LANES, SPAN, hashed, stream_key
from deadheat.simulate.populations.recipe import CLUSTER, COLUMNS, LEVEL, ROWS, Recipe, keys_of
from deadheat.simulate.populations.units import fill_noise


@inlined
def _below(bits: int, limit: int) -> np.int64:
    return int64((bits >> uint64(32)) * uint64(limit) >> uint64(32))


@kernel
def shuffled_columns(keys: np.ndarray, width: int, n_fixed: int) -> np.ndarray:
    """For each replication, a random order of a pilot's columns after the first `n_fixed`."""
    columns = np.empty((len(keys), width), np.int32)
    for replication in range(len(keys)):
        key = stream_key(keys[replication], COLUMNS)
        for column in range(width):
            other = column
            if column > n_fixed:
                other = n_fixed + int(_below(hashed(key, column), column - n_fixed + 1))
            columns[replication, column] = columns[replication, other]
            columns[replication, other] = column
    return columns


@inlined
def _row_at(starts: np.ndarray, key: int, position: int, cursor: np.ndarray) -> np.int64:
    """Drawn clusters lie end to end. `cursor` holds a draw's number, and the position it takes."""
    if position < cursor[1]:
        cursor[0] = cursor[1] = 0
    while True:
        cluster = _below(hashed(key, cursor[0]), len(starts) - 1)
        row = starts[cluster] + position - cursor[1]
        if row < starts[cluster + 1]:
            return row
        cursor[0] += 1
        cursor[1] += starts[cluster + 1] - starts[cluster]


@inner
def resample(tile: np.ndarray, recipe: Recipe, group: int, span: int) -> None:
    """Entries take the pilot's columns in turn; each further turn draws rows of its own."""
    (values, starts, _), shape, spare = recipe.pilot, recipe.shape, len(recipe.entries)
    (n_rows, width), keys = values.shape, keys_of(recipe, group)
    common, own = float32(np.sqrt(shape.clustering)), float32(np.sqrt(1 - shape.clustering))
    for first in range(0, recipe.first_hopeless, width):
        fill_noise(tile, spare, stream_key(keys, LEVEL + first), span, shape)
        for lane in range(LANES):
            replication = group * LANES + lane
            key = stream_key(recipe.keys[replication], ROWS + first)
            for series in range(SPAN):
                position = span * SPAN + series
                row = shared = _below(hashed(key, position), n_rows)
                if len(starts):
                    row = _row_at(
                        starts, key, position, recipe.cursors[replication, first // width]
                    )
                elif shape.cluster_size > 1:
                    cluster = position // shape.cluster_size
                    shared = _below(hashed(stream_key(key, CLUSTER), cluster), n_rows)
                level = float32(shape.level_sd) * tile[spare, series, lane]
                for place in range(min(width, recipe.first_hopeless - first)):
                    column = recipe.columns[replication, place]
                    noise = own * values[row, column] + common * values[shared, column]
                    tile[first + place, series, lane] = noise + level


@inner
def fill_weights(tile: np.ndarray, row: int, recipe: Recipe, group: int, span: int) -> None:
    """The size of the cluster that each row stands for, over the mean size."""
    weights, short = recipe.pilot.weights, recipe.pooling.short_row - span * SPAN
    for lane in range(LANES):
        key = stream_key(recipe.keys[group * LANES + lane], ROWS)
        for series in range(SPAN):
            weight = recipe.pooling.short_share if series == short else 1.0
            if len(weights):
                weight = weights[_below(hashed(key, span * SPAN + series), len(weights))]
            tile[row, series, lane] = weight
