"""Each pair's wins, for the sign test."""

from collections.abc import Iterator

import numpy as np

from deadheat.analysis.compiled.jit import in_place, inlined
from deadheat.analysis.compiled.simd import aligned_zeros, count_less, load, store
from deadheat.analysis.tallies.ranks import WinTally
from deadheat.simulate.engine.ranks import PIECE_LANES, RIVALS_IN_CACHE, challenger, pieces_of
from deadheat.simulate.populations.draws import draw
from deadheat.simulate.populations.generator import LANES, SPAN
from deadheat.simulate.populations.recipe import Recipe, new_tile
from deadheat.simulate.populations.scenario import Cell, Scenario, lineups


@inlined
def _count(tile: np.ndarray, can_tie: bool, start: int, stop: int, counts: np.ndarray) -> None:
    """Without ties, wins over earlier entries are enough: the rest are losses."""
    n_entries = len(counts)
    for first in range(0, n_entries, RIVALS_IN_CACHE):
        for row in range(0 if can_tie else first + 1, n_entries):
            last = min(n_entries if can_tie else row, first + RIVALS_IN_CACHE)
            for piece in pieces_of(start, stop):
                errors = challenger(tile, row, piece, start, stop)
                for rival in range(first, last):
                    won = count_less(errors, load(tile, (rival, piece, 0), PIECE_LANES), LANES)
                    store(counts, (row, rival, 0), load(counts, (row, rival, 0), LANES) + won)


@in_place
def _add_series(
    recipe: Recipe,
    can_tie: bool,
    start: int,
    stop: int,
    wins: np.ndarray,
    tile: np.ndarray,
    counts: np.ndarray,
) -> None:
    """`wins` is entries x entries x replications."""
    n_entries = len(counts)
    for group in range(len(recipe.keys) // LANES):
        counts[:] = 0
        for span in range(start // SPAN, (stop + SPAN - 1) // SPAN):
            draw(tile, recipe, group, span)
            _count(tile, can_tie, start - span * SPAN, stop - span * SPAN, counts)
        for row in range(n_entries):
            for rival in range(n_entries):
                won = load(counts, (row, rival, 0), LANES)
                if rival > row and not can_tie:
                    won = (stop - start) - load(counts, (rival, row, 0), LANES)
                index = (row, rival, group * LANES)
                store(wins, index, load(wins, index, LANES) + won)


def count(
    scenario: Scenario, cells: list[Cell], seed: int, replications: range
) -> Iterator[tuple[Cell, WinTally]]:
    for (recipe, can_tie, used), nested in lineups(scenario, cells, seed, replications):
        wins = np.zeros((len(recipe.entries), len(recipe.entries), len(recipe.keys)), np.int32)
        counted = 0
        for cell in nested:
            n_rows, size = scenario.rows(cell.n_series), cell.n_entries
            if n_rows > counted:
                needed = scenario.still_needed(recipe)
                n = len(needed.entries)
                room = new_tile(n), aligned_zeros((n, n, LANES), np.int32)
                _add_series(needed, can_tie, counted, n_rows, wins, *room)
                counted = n_rows
            yield cell, WinTally(n_rows, wins[:size, :size, :used].transpose(2, 0, 1))
