"""Noise of unit variance for one row of a tile, related across windows or within clusters."""

import numpy as np

from deadheat.analysis.compiled.jit import inlined, inner
from deadheat.analysis.compiled.simd import Vector, fma, load, store
from deadheat.simulate.populations.generator import (
    LANES,
    SPAN,
    exp,
    fill_normal,
    normal,
    stream_key,
)
from deadheat.simulate.populations.recipe import CLUSTER, PERSISTENT, SCALE, Recipe, Shape, row_of


@inner
def _fill_windows(tile: np.ndarray, row: int, key: Vector, span: int, shape: Shape) -> None:
    """Unit normals that persist within a series in part, and otherwise follow an AR(1)."""
    first = span * SPAN
    start = first - first % shape.n_windows
    passing = lasting = normal(key, start)
    for position in range(start, first + SPAN):
        fresh = normal(key, position)
        if position % shape.n_windows == 0:
            passing = fresh
            lasting = normal(stream_key(key, PERSISTENT), position) * shape.persistence**0.5
        else:
            passing = fma(passing, shape.correlation, fresh * (1 - shape.correlation**2) ** 0.5)
        if position >= first:
            noise = fma(passing, (1 - shape.persistence) ** 0.5, lasting)
            store(tile, (row, position - first, 0), noise)


@inner
def fill_clustered(
    tile: np.ndarray, row: int, key: Vector, span: int, shape: Shape, mean: float
) -> None:
    """Unit normals about `mean`, of which those in one cluster have a part in common."""
    size, own = shape.cluster_size, np.sqrt(1 - shape.clustering)
    fill_normal(tile, row, key, span, mean * (size == 1))
    if size > 1:
        key, cluster, start = stream_key(key, CLUSTER), span * SPAN // size, 0
        while start < SPAN:
            stop = min((cluster + 1) * size - span * SPAN, SPAN)
            common = fma(normal(key, cluster), np.sqrt(shape.clustering), mean)
            for series in range(start, stop):
                store(tile, (row, series, 0), fma(load(tile, (row, series, 0), LANES), own, common))
            cluster, start = cluster + 1, stop


@inlined
def fill_noise(tile: np.ndarray, row: int, key: Vector, span: int, shape: Shape) -> None:
    if shape.n_windows == 1:
        fill_clustered(tile, row, key, span, shape, 0.0)
    else:
        _fill_windows(tile, row, key, span, shape)
    if shape.cubic:
        unit = 1 / np.sqrt(1 + 6 * shape.cubic + 15 * shape.cubic**2)
        z = row_of(tile, row)
        store(tile, (row, 0, 0), z * fma(z * z, shape.cubic * unit, unit))


@inner
def fill_scales(tile: np.ndarray, row: int, recipe: Recipe, keys: Vector, span: int) -> None:
    """Each draw's noise scale. The windows of a series share one, as do the series of a cluster."""
    shape, run = recipe.shape, recipe.shape.n_windows * recipe.shape.cluster_size
    z = load(tile, (row, 0, 0), LANES) * 0
    for series in range(SPAN):
        if shape.scale_sd:
            z = normal(stream_key(keys, SCALE), (span * SPAN + series) // run)
        scale = exp(fma(z, shape.scale_sd, -(shape.scale_sd**2)))
        if span * SPAN + series == recipe.pooling.short_row:
            scale = scale * recipe.pooling.short_shrink
        store(tile, (row, series, 0), scale)
