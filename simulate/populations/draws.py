"""Log errors, one tile at a time: entries x `SPAN` rows x `LANES` replications.

Errors are in units of the pooled noise SD. A series' difficulty adds the same amount to every
entry and cancels in every procedure, so it is not drawn. Plain normal noise takes one pass.
Any other takes some of the steps below, which all have the same arguments.
"""

import numpy as np
from numba import int64, typeof

from deadheat.analysis.compiled.calls import address_of, call
from deadheat.analysis.compiled.jit import for_python, inlined, inner
from deadheat.analysis.compiled.simd import floor, fma, load, store, where
from deadheat.simulate.populations.generator import LANES, SPAN, fill_normal, stream_key, uniform
from deadheat.simulate.populations.recipe import (
    FAMILY,
    NOBODY,
    ROUNDING,
    Recipe,
    keys_of,
    new_tile,
    row_of,
)
from deadheat.simulate.populations.resampling import fill_weights, resample
from deadheat.simulate.populations.submissions import vary
from deadheat.simulate.populations.units import fill_clustered, fill_noise, fill_scales

_HOPELESS_LAG = 8.0  # more than the largest normal draw, 6.6


@inner
def _draw_noise(tile: np.ndarray, recipe: Recipe, group: int, span: int) -> None:
    """Unit noise for every entry that a pilot has not filled."""
    spare, family, keys = len(recipe.entries), NOBODY, keys_of(recipe, group)
    for row in range(recipe.first_hopeless):
        entry = recipe.entries[row]
        if recipe.pilot.values.size and entry.copies == NOBODY:
            continue
        fill_noise(tile, row, stream_key(keys, entry.stream), span, recipe.shape)
        if entry.shared == 0:
            continue
        if entry.copies == NOBODY and entry.family != family:
            family = entry.family
            fill_noise(tile, spare, stream_key(keys, FAMILY + family), span, recipe.shape)
        common = row_of(tile, spare if entry.copies == NOBODY else entry.copies)
        own = row_of(tile, row) * np.sqrt(1 - entry.shared**2)
        store(tile, (row, 0, 0), fma(common, entry.shared, own))


@inner
def _scale_and_round(tile: np.ndarray, recipe: Recipe, group: int, span: int) -> None:
    shape, spare, keys = recipe.shape, len(recipe.entries), keys_of(recipe, group)
    fill_scales(tile, spare, recipe, keys, span)
    # Shifting the grid at random keeps rounding unbiased, so the truth stays the skill.
    for series in range(SPAN if shape.step else 0):
        shifts = uniform(stream_key(keys, ROUNDING), span * SPAN + series)
        store(tile, (spare + 1, series, 0), shifts)
    for row in range(recipe.first_hopeless):
        entry = recipe.entries[row]
        scale = row_of(tile, spare) * shape.shrink
        error = fma(row_of(tile, row), scale * entry.sd, entry.skill)
        if shape.step > 0:
            step, shift = scale * shape.step, row_of(tile, spare + 1)
            error = (floor(error / step + shift) + 0.5 - shift) * step
        store(tile, (row, 0, 0), error)


@inner
def _fall_behind(tile: np.ndarray, first_hopeless: int, n_entries: int) -> None:
    if 0 < first_hopeless < n_entries:
        worst = row_of(tile, 0)
        for row in range(1, first_hopeless):
            worst = where(worst < row_of(tile, row), row_of(tile, row), worst)
        for row in range(first_hopeless, n_entries):
            store(tile, (row, 0, 0), row_of(tile, row) + worst)


@inner
def _draw_hopeless(tile: np.ndarray, recipe: Recipe, group: int, span: int) -> None:
    for row in range(recipe.first_hopeless, len(recipe.entries)):
        key = stream_key(keys_of(recipe, group), recipe.entries[row].stream)
        fill_clustered(tile, row, key, span, recipe.shape, _HOPELESS_LAG)
    _fall_behind(tile, recipe.first_hopeless, len(recipe.entries))


@inner
def _average_clusters(tile: np.ndarray, recipe: Recipe, group: int, span: int) -> None:
    """`SPAN` clusters of `size` series are `size` tiles of series."""
    size, n_entries, series = recipe.pooling.averaged, len(recipe.entries), recipe.series
    left = recipe.pooling.n_draws - span * SPAN * size
    for row in range(n_entries):
        store(tile, (row, 0, 0), row_of(tile, row) * 0)
    for position in range(min(SPAN * size, left)):
        if position % SPAN == 0:
            for step in recipe.series_steps:
                call(step, (series, recipe, group, span * size + position // SPAN))
        cluster = position // size
        share = 1 / min(size, left - cluster * size)
        for row in range(n_entries):
            error = load(series, (row, position % SPAN, 0), LANES)
            store(tile, (row, cluster, 0), fma(error, share, load(tile, (row, cluster, 0), LANES)))


@inner
def _weigh(tile: np.ndarray, recipe: Recipe, group: int, span: int) -> None:
    spare = len(recipe.entries)
    fill_weights(tile, spare, recipe, group, span)
    for row in range(spare):
        store(tile, (row, 0, 0), row_of(tile, row) * row_of(tile, spare))


def with_steps(recipe: Recipe, weighs: bool) -> Recipe:
    """If it `weighs`, a row is its cluster's sum over the mean size, and not its mean."""
    real = recipe.entries[: recipe.first_hopeless]
    has_pilot = recipe.pilot.values.size > 0
    needed = {
        resample: has_pilot,
        _draw_noise: not has_pilot or (real["copies"] != NOBODY).any(),
        vary: recipe.kept.size > 0,
        _scale_and_round: True,
        _draw_hopeless: len(real) < len(recipe.entries),
    }
    steps, series_steps = [step for step in needed if needed[step]], []
    if recipe.pooling.averaged > 1:
        steps, series_steps = [_average_clusters], steps
    signature = (typeof(recipe.series), typeof(recipe), int64, int64)
    outer, nested = (
        np.array([address_of(step, signature) for step in each], np.int64)
        for each in (steps + [_weigh] * weighs, series_steps)
    )
    return recipe._replace(steps=outer, series_steps=nested)


@inlined
def draw(tile: np.ndarray, recipe: Recipe, group: int, span: int) -> None:
    """Fill `tile` for rows `span * SPAN` on, in replications `group * LANES` on."""
    entries, first_hopeless = recipe.entries, recipe.first_hopeless
    for step in recipe.steps:
        call(step, (tile, recipe, int64(group), int64(span)))
    if not len(recipe.steps):
        keys = keys_of(recipe, group)
        for row in range(len(entries)):
            mean = entries[row].skill if row < first_hopeless else _HOPELESS_LAG
            fill_normal(tile, row, stream_key(keys, entries[row].stream), span, mean)
        _fall_behind(tile, first_hopeless, len(entries))


draw_tile = for_python(draw)


def draw_tables(recipe: Recipe, n_rows: int) -> np.ndarray:
    """The draws whole, as replications x rows x entries."""
    n_entries, n_spans = len(recipe.entries), -(-n_rows // SPAN)
    tables = np.empty((len(recipe.keys) // LANES, LANES, n_spans, SPAN, n_entries), np.float32)
    tile = new_tile(n_entries)
    for group, span in np.ndindex(len(tables), n_spans):
        draw_tile(tile, recipe, group, span)
        tables[group, :, span] = tile[:n_entries].T
    return tables.reshape(len(recipe.keys), -1, n_entries)[:, :n_rows]
