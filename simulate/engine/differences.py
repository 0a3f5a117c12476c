"""The tallies of paired differences: sums, pairs' squares, and bundles of series to flip.

Every total grows one series at a time, in order, so its round-off is the same in any grid.
"""

from collections.abc import Iterator

import numpy as np

from deadheat.analysis.compiled.jit import in_place, inlined
from deadheat.analysis.compiled.simd import aligned_zeros, load, store
from deadheat.analysis.tallies.differences import FlipTally, MomentTally, TableTally
from deadheat.analysis.tallies.flips import IN_SIMULATION
from deadheat.simulate.engine.ranks import PIECE_LANES, RIVALS_IN_CACHE, pieces_of
from deadheat.simulate.engine.squares import add_squares, transpose
from deadheat.simulate.populations.draws import draw
from deadheat.simulate.populations.generator import LANES, ROW, SPAN
from deadheat.simulate.populations.recipe import Recipe, new_tile
from deadheat.simulate.populations.scenario import Cell, Lineup, Scenario, lineups

_SERIES_IN_SINGLE_PRECISION = 2**13  # then the totals move to double precision


@inlined
def _blank_outside(tile: np.ndarray, start: int, stop: int) -> None:
    """Make the tile's other series zero, so that they add exactly nothing."""
    if start > 0 or stop < SPAN:
        for row in range(len(tile)):
            for series in range(SPAN):
                if not start <= series < stop:
                    store(tile, (row, series, 0), load(tile, (row, series, 0), LANES) * 0)


@inlined
def _add_moments(tile: np.ndarray, start: int, stop: int, totals: np.ndarray) -> None:
    """Sums go on the diagonal of `totals`, and pairs' squared differences below it."""
    for row in range(len(totals)):
        total = load(totals, (row, row, 0), LANES)
        for series in range(SPAN):
            total += load(tile, (row, series, 0), LANES)
        store(totals, (row, row, 0), total)
    for first in range(0, len(totals), RIVALS_IN_CACHE):
        for row in range(first + 1, len(totals)):
            for piece in pieces_of(start, stop):
                errors = load(tile, (row, piece, 0), PIECE_LANES)
                for rival in range(first, min(row, first + RIVALS_IN_CACHE)):
                    differences = errors - load(tile, (rival, piece, 0), PIECE_LANES)
                    total = load(totals, (row, rival, 0), LANES)
                    store(totals, (row, rival, 0), add_squares(total, differences))


@inlined
def _add_to_bundles(tile: np.ndarray, group: int, span: int, bundles: np.ndarray) -> None:
    first = span * SPAN % bundles.shape[2]
    for row in range(len(tile) - 2):
        by_lane = transpose(load(tile, (row, 0, 0), ROW))
        for lane in range(LANES):
            index = (group * LANES + lane, row, first)
            store(bundles, index, load(bundles, index, SPAN) + by_lane[lane])


@in_place
def _add_series(
    recipe: Recipe,
    start: int,
    stop: int,
    moments: np.ndarray,
    bundles: np.ndarray,
    tile: np.ndarray,
    totals: np.ndarray,
) -> None:
    """`moments` is entries x entries x replications, `bundles` replications x entries x bundles.

    Either may be empty. Series n goes into bundle n modulo their number.
    """
    n_counted = len(totals)
    for group in range(len(recipe.keys) // LANES):
        for row in range(n_counted):
            for rival in range(row + 1):
                store(totals, (row, rival, 0), load(moments, (row, rival, group * LANES), LANES))
        for span in range(start // SPAN, (stop + SPAN - 1) // SPAN):
            draw(tile, recipe, group, span)
            _blank_outside(tile, start - span * SPAN, stop - span * SPAN)
            _add_moments(tile, start - span * SPAN, stop - span * SPAN, totals)
            if bundles.size:
                _add_to_bundles(tile, group, span, bundles)
        for row in range(n_counted):
            for rival in range(row + 1):
                total = load(totals, (row, rival, 0), LANES)
                store(moments, (row, rival, group * LANES), total)
                store(moments, (rival, row, group * LANES), total)


class _Running:
    """A lineup's totals, growing by series. What it returns is valid until it grows."""

    def __init__(self, lineup: Lineup, n_bundles: int, with_moments: bool) -> None:
        self.recipe, self.used, self.n_series = lineup.recipe, lineup.replications, 0
        lanes, n_entries = len(self.recipe.keys), len(self.recipe.entries)
        n_counted = n_entries if with_moments else 0
        self.recent = np.zeros((n_counted, n_counted, lanes), np.float32)
        self.earlier: np.ndarray | None = None
        # With a spare row, every slice to flip has one layout, so its kernel compiles once.
        n_rows = n_entries + with_moments
        self.bundles = np.zeros((lanes, n_rows, -(-n_bundles // SPAN) * SPAN), np.float32)

    def grow(self, n_series: int) -> None:
        n_entries = len(self.recipe.entries)
        n_counted = min(len(self.recent), n_entries)
        room = new_tile(n_entries), aligned_zeros((n_counted, n_counted, LANES))
        while self.n_series < n_series:
            into_block = self.n_series % _SERIES_IN_SINGLE_PRECISION
            if self.n_series and not into_block:
                self.earlier = self._totals().astype(float)
                self.recent[:] = 0
            stop = min(n_series, self.n_series - into_block + _SERIES_IN_SINGLE_PRECISION)
            _add_series(self.recipe, self.n_series, stop, self.recent, self.bundles, *room)
            self.n_series = stop

    def _totals(self) -> np.ndarray:
        return self.recent if self.earlier is None else self.earlier + self.recent

    def moments(self, n_entries: int) -> tuple[int, np.ndarray, np.ndarray]:
        totals = self._totals()[:n_entries, :n_entries, : self.used]
        # Replications stay contiguous in memory, which the procedures' kernels vectorise over.
        sums = np.ascontiguousarray(totals.diagonal().T, float)
        return self.n_series, sums.T, totals.transpose(2, 0, 1)

    def filled_bundles(self, n_entries: int) -> np.ndarray:
        return self.bundles[: self.used, :n_entries, : self.n_series]


def _grown(
    scenario: Scenario,
    cells: list[Cell],
    seed: int,
    replications: range,
    most_bundles: float,
    with_moments: bool = True,
) -> Iterator[tuple[Cell, _Running]]:
    for lineup, nested in lineups(scenario, cells, seed, replications):
        n_bundles = int(min(most_bundles, scenario.rows(nested[-1].n_series)))
        running = _Running(lineup, n_bundles, with_moments)
        for cell in nested:
            running.recipe = scenario.still_needed(lineup.recipe)
            running.grow(scenario.rows(cell.n_series))
            yield cell, running


def count_moments(
    scenario: Scenario, cells: list[Cell], seed: int, replications: range
) -> Iterator[tuple[Cell, MomentTally]]:
    for cell, running in _grown(scenario, cells, seed, replications, 0):
        yield cell, MomentTally(*running.moments(cell.n_entries))


def count_flips(
    scenario: Scenario, cells: list[Cell], seed: int, replications: range
) -> Iterator[tuple[Cell, FlipTally]]:
    for cell, running in _grown(scenario, cells, seed, replications, IN_SIMULATION):
        bundles = running.filled_bundles(cell.n_entries)
        yield cell, FlipTally(*running.moments(cell.n_entries), bundles, IN_SIMULATION, seed)


def count_tables(
    scenario: Scenario, cells: list[Cell], seed: int, replications: range
) -> Iterator[tuple[Cell, TableTally]]:
    """With a bundle for every series, the bundles are the table."""
    for cell, running in _grown(scenario, cells, seed, replications, np.inf, with_moments=False):
        yield cell, TableTally(running.filled_bundles(cell.n_entries))
