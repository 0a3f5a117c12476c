"""Rank sums without sorting: an entry's rank is one plus the rivals that beat it."""

from collections.abc import Iterator

import numpy as np
from numba import float64, int32

from deadheat.analysis.compiled.jit import in_place, inlined, inner
from deadheat.analysis.compiled.simd import (
    HAS_AVX512,
    Vector,
    aligned_zeros,
    cast,
    count_less,
    fold,
    load,
    ones_where_equal,
    store,
    view,
)
from deadheat.analysis.tallies.ranks import RankTally
from deadheat.simulate.engine.sorted_ranks import add_sorted_series
from deadheat.simulate.populations.draws import draw
from deadheat.simulate.populations.generator import LANES, ROW, SPAN
from deadheat.simulate.populations.paddings import Hopeless
from deadheat.simulate.populations.recipe import Recipe, new_tile
from deadheat.simulate.populations.scenario import Cell, Lineup, Scenario, lineups

# A challenger is as many of an entry's series as the processor's registers hold.
PIECE = SPAN if HAS_AVX512 else 4
PIECE_LANES = PIECE * LANES
_OUTSIDE = np.repeat(np.array([np.inf, 0, np.inf], np.float32), ROW)
RIVALS_IN_CACHE = 24
_SERIES_PER_CALL = 2**18  # keeps 32-bit counts from overflowing


@inlined
def pieces_of(start: int, stop: int) -> range:
    """The first series of each piece that holds some of a tile's series `start:stop`."""
    return range(max(start, 0) // PIECE * PIECE, min(stop, SPAN), PIECE)


@inlined
def challenger(tile: np.ndarray, row: int, piece: int, start: int, stop: int) -> Vector:
    """A piece of an entry's errors, made infinite outside series `start:stop` to win nothing."""
    errors = load(tile, (row, piece, 0), PIECE_LANES)
    if start > piece:
        errors += load(_OUTSIDE, ((SPAN + piece - start) * LANES,), PIECE_LANES)
    if stop < piece + PIECE:
        errors += load(_OUTSIDE, ((2 * SPAN + piece - stop) * LANES,), PIECE_LANES)
    return errors


@inlined
def _add(counts: np.ndarray, stage: int, row: int, amount: Vector) -> None:
    store(counts, (stage, row, 0), load(counts, (stage, row, 0), LANES) + amount)


@inlined
def _count_wins(
    tile: np.ndarray, stages: np.ndarray, start: int, stop: int, moves: np.ndarray
) -> None:
    """Each win over an earlier entry moves that entry down one place and the winner up one."""
    for first in range(0, len(stages), RIVALS_IN_CACHE):
        for row in range(first + 1, len(stages)):
            stage = stages[row]
            own = load(moves, (stage, row, 0), LANES)
            for piece in pieces_of(start, stop):
                errors = challenger(tile, row, piece, start, stop)
                for rival in range(first, min(row, first + RIVALS_IN_CACHE)):
                    wins = count_less(errors, load(tile, (rival, piece, 0), PIECE_LANES), LANES)
                    _add(moves, stage, rival, wins)
                    own = own - wins
            store(moves, (stage, row, 0), own)


@inner
def _count_ties(
    tile: np.ndarray,
    stages: np.ndarray,
    start: int,
    stop: int,
    half_moves: np.ndarray,
    ties: np.ndarray,
) -> None:
    for piece in pieces_of(start, stop):
        for row in range(1, len(stages)):
            errors, stage = challenger(tile, row, piece, start, stop), stages[row]
            equals = view(errors, int32) * 0
            for rival in range(row):
                equal = ones_where_equal(errors, load(tile, (rival, piece, 0), PIECE_LANES))
                _add(half_moves, stage, rival, fold(equal, LANES))
                equals = equals + equal
            _add(half_moves, stage, row, 0 - fold(equals, LANES))
            # Joining c equals raises t^3 - t by 3c(c + 1).
            _add(ties, stage, 0, cast(fold(equals * (equals + 1), LANES), float64) * 3)


def _add_series(
    recipe: Recipe,
    can_tie: bool,
    sizes: np.ndarray,
    start: int,
    stop: int,
    rank_sums: np.ndarray,
    tie_sums: np.ndarray,
) -> None:
    """Add series `start:stop` to the fields made of the first `sizes` entries, stacked by row.

    A pair is counted once, in the stage where its later entry joins, and serves all larger fields.
    """
    stages, shape = (
        sizes.searchsorted(np.arange(sizes[-1]), "right"),
        (len(sizes), sizes[-1], LANES),
    )
    moves = aligned_zeros(shape, np.int32), aligned_zeros(shape, np.int32)
    room = new_tile(sizes[-1]), *moves, np.zeros((len(sizes), 1, LANES))
    _count_series(recipe, can_tie, sizes, stages, start, stop, rank_sums, tie_sums, room)


@in_place
def _count_series(
    recipe: Recipe,
    can_tie: bool,
    sizes: np.ndarray,
    stages: np.ndarray,
    start: int,
    stop: int,
    rank_sums: np.ndarray,
    tie_sums: np.ndarray,
    room: tuple[np.ndarray, ...],
) -> None:
    (tile, moves, half_moves, ties), n_stages = room, len(sizes)
    for group in range(len(recipe.keys) // LANES):
        for span in range(start // SPAN, (stop + SPAN - 1) // SPAN):
            draw(tile, recipe, group, span)
            _count_wins(tile, stages, start - span * SPAN, stop - span * SPAN, moves)
            if can_tie:
                _count_ties(tile, stages, start - span * SPAN, stop - span * SPAN, half_moves, ties)
        offset, lane = 0, group * LANES
        for stage in range(n_stages):
            later = min(stage + 1, n_stages - 1)
            for row in range(sizes[stage]):
                place = cast(_pass_on(moves, stage, later, row), float64) + (stop - start) * (
                    row + 1
                )
                place += cast(_pass_on(half_moves, stage, later, row), float64) * 0.5
                index = (offset + row, lane)
                store(rank_sums, index, load(rank_sums, index, LANES) + place)
            tied = _pass_on(ties, stage, later, 0)
            store(tie_sums, (stage, lane), load(tie_sums, (stage, lane), LANES) + tied)
            offset += sizes[stage]


@inlined
def _pass_on(counts: np.ndarray, stage: int, later: int, row: int) -> Vector:
    """Take a count out of its stage, adding it to the later stage."""
    count = load(counts, (stage, row, 0), LANES)
    _add(counts, later, row, count)
    store(counts, (stage, row, 0), count * 0)
    return count


class _RunningRanks:
    """Rank sums of a lineup's nested fields, growing by series."""

    def __init__(self, lineup: Lineup, sizes: set[int]) -> None:
        self.lineup, self.n_series = lineup, 0
        self.sizes = np.array(sorted(sizes))
        lanes = len(lineup.recipe.keys)
        self.rank_sums = np.zeros((self.sizes.sum(), lanes))
        self.ties = np.zeros((len(sizes), lanes))
        # Both give the same sums. Rough nanoseconds an entry decide which is used.
        counting = self.sizes[-1] / (30 if lineup.can_tie else 75)
        sorting = (4 if lineup.can_tie else 1.3) + 1.5 * len(sizes)
        self.add_series = _add_series if counting < sorting else add_sorted_series

    def tally(self, size: int, n_series: int) -> RankTally:
        """Valid until a call with more series."""
        recipe, can_tie, used = self.lineup.recipe, self.lineup.can_tie, self.lineup.replications
        while self.n_series < n_series:
            stop = min(n_series, self.n_series + _SERIES_PER_CALL)
            self.add_series(
                recipe, can_tie, self.sizes, self.n_series, stop, self.rank_sums, self.ties
            )
            self.n_series = stop
        stage = self.sizes.searchsorted(size)
        offset = self.sizes[:stage].sum()
        # Replications stay contiguous in memory, which makes NumPy's sums over entries fast.
        sums = self.rank_sums[offset : offset + size, :used].T
        return RankTally(n_series, sums, self.ties[stage, :used])


def _beside_hopeless(
    scenario: Scenario, cells: list[Cell], seed: int, replications: range
) -> Iterator[tuple[Cell, RankTally]]:
    """Hopeless entries rank among themselves, behind the rest, so each side is counted once."""
    real_sizes = {cell.n_models for cell in cells}
    sizes = {cell.n_padding for cell in cells} - {0}
    real = _RunningRanks(scenario.lineup(max(real_sizes), 0, seed, replications), real_sizes)
    hopeless = _RunningRanks(scenario.lineup(0, max(sizes), seed, replications), sizes)
    for cell in sorted(cells):
        n_rows = scenario.rows(cell.n_series)
        tally = real.tally(cell.n_models, n_rows)
        if cell.n_padding:
            behind = hopeless.tally(cell.n_padding, n_rows).rank_sums + n_rows * cell.n_models
            tally = RankTally(n_rows, np.vstack([tally.rank_sums.T, behind.T]).T, tally.ties)
        yield cell, tally


def count(
    scenario: Scenario, cells: list[Cell], seed: int, replications: range
) -> Iterator[tuple[Cell, RankTally]]:
    if isinstance(scenario.padding, Hopeless) and any(cell.n_padding for cell in cells):
        yield from _beside_hopeless(scenario, cells, seed, replications)
        return
    for lineup, nested in lineups(scenario, cells, seed, replications):
        running = _RunningRanks(lineup, {cell.n_entries for cell in nested})
        for cell in nested:
            yield cell, running.tally(cell.n_entries, scenario.rows(cell.n_series))
