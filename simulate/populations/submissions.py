"""Teams that submit several times, and keep the submission with the lowest mean log error.

A submission's noise is part its team's, which is the population's, and part its own.
"""

from dataclasses import dataclass

import numpy as np
from numba import uint64

from deadheat.analysis.compiled.jit import in_place, inlined, inner
from deadheat.analysis.compiled.simd import Vector, aligned_zeros, fma, fold, load, store
from deadheat.simulate.populations.generator import LANES, SPAN, stream_key
from deadheat.simulate.populations.recipe import (
    SUBMISSION,
    Recipe,
    keys_of,
    new_tile,
    row_of,
)
from deadheat.simulate.populations.resampling import fill_weights
from deadheat.simulate.populations.units import fill_noise, fill_scales

_ODD = 0xD1B54A32D192ED03  # spreads the keys of a team's submissions far apart


@dataclass(frozen=True)
class Submissions:
    """`who` is the place of the one team that submits `count` times, or None for all."""

    count: int = 1
    closeness: float = 1.0
    who: int | None = None

    @property
    def differ(self) -> bool:
        return self.count > 1 and self.closeness < 1

    def mark(self, entries: np.ndarray) -> None:
        teams = slice(None) if self.who is None else slice(self.who - 1, self.who)
        entries["varied"][teams] = (1 - self.closeness) * self.differ


@inlined
def _key(keys: Vector, stream: int, submission: Vector) -> Vector:
    return stream_key(keys, SUBMISSION + stream) + submission * uint64(_ODD)


@inner
def vary(tile: np.ndarray, recipe: Recipe, group: int, span: int) -> None:
    """Turn each team's unit noise into that of the submission that it kept."""
    spare, keys = len(recipe.entries), keys_of(recipe, group)
    for row in range(recipe.first_hopeless):
        varied = recipe.entries[row].varied
        if varied:
            kept = load(recipe.kept, (row, group * LANES), LANES)
            fill_noise(
                tile, spare, _key(keys, recipe.entries[row].stream, kept), span, recipe.shape
            )
            own = row_of(tile, spare) * np.sqrt(varied)
            store(tile, (row, 0, 0), fma(row_of(tile, row), np.sqrt(1 - varied), own))


def choose(recipe: Recipe, count: int) -> None:
    """Fill in `recipe.kept`. Only their own noise, before any rounding, tells submissions apart."""
    _choose(recipe, new_tile(1), aligned_zeros((count, 1, LANES)))


@in_place
def _choose(recipe: Recipe, tile: np.ndarray, totals: np.ndarray) -> None:
    count, n_draws = len(totals), recipe.pooling.n_draws
    for group in range(len(recipe.keys) // LANES):
        keys = keys_of(recipe, group)
        for row in range(recipe.first_hopeless):
            if not recipe.entries[row].varied:
                continue
            for submission in range(count):
                store(totals, (submission, 0, 0), load(totals, (submission, 0, 0), LANES) * 0)
            for span in range((n_draws + SPAN - 1) // SPAN):
                fill_scales(tile, 1, recipe, keys, span)
                if recipe.pooling.averaged == 1 and (
                    recipe.pooling.short_row >= 0 or len(recipe.pilot.weights)
                ):
                    fill_weights(tile, 2, recipe, group, span)
                    store(tile, (1, 0, 0), row_of(tile, 1) * row_of(tile, 2))
                for series in range(n_draws - span * SPAN, SPAN):
                    store(tile, (1, series, 0), load(tile, (1, series, 0), LANES) * 0)
                for submission in range(count):
                    key = _key(keys, recipe.entries[row].stream, uint64(submission))
                    fill_noise(tile, 0, key, span, recipe.shape)
                    total = fold(row_of(tile, 0) * row_of(tile, 1), LANES)
                    at = (submission, 0, 0)
                    store(totals, at, load(totals, at, LANES) + total)
            for lane in range(LANES):
                best = 0
                for submission in range(count):
                    if totals[submission, 0, lane] < totals[best, 0, lane]:
                        best = submission
                recipe.kept[row, group * LANES + lane] = best
