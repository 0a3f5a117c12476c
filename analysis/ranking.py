"""Ranking a real table. Plain NumPy, so that a command need not load a compiler to start."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from deadheat.analysis.procedures import anom, nemenyi
from deadheat.analysis.reading.names import counted, listing
from deadheat.analysis.table import ErrorTable
from deadheat.analysis.tallies import RankTally, WinTally
from deadheat.analysis.verdicts import DistanceVerdict

ROUNDOFF = 1e-9
# Past this many models the ranking plot shows the best, and a report leaves out the other views.
MOST_ROWS = 150


def blocks(errors: np.ndarray, cells: int = 1 << 16) -> Iterator[np.ndarray]:
    """Views of a few rows at a time, so that the work stays in the processor's cache."""
    rows = max(cells // errors.shape[1], 1)
    return (errors[start : start + rows] for start in range(0, len(errors), rows))


def merge_roundoff(errors: np.ndarray) -> np.ndarray:
    """A copy in which a series' sorted neighbours that agree to a relative 1e-9 are equal."""
    merged = np.array(errors, dtype=float, order="C")
    for block in blocks(merged):
        ordered = np.sort(block, axis=1)
        with np.errstate(invalid="ignore", over="ignore"):
            gaps = np.diff(ordered, axis=1)
        close = gaps <= ROUNDOFF * np.abs(ordered[:, :-1])
        if len(rows := np.flatnonzero((close & (gaps > 0)).any(axis=1))):
            lowest = np.take_along_axis(ordered[rows], _run_starts(close[rows]), axis=1)
            block[rows[:, None], np.argsort(block[rows], axis=1)] = lowest
    return merged


def _run_starts(joined: np.ndarray) -> np.ndarray:
    """Where each position's run begins; `joined` says which neighbours share a run."""
    starts = np.zeros((len(joined), joined.shape[1] + 1), np.intp)
    starts[:, 1:] = np.where(joined, 0, np.arange(1, starts.shape[1]))
    return np.maximum.accumulate(starts, axis=1)


def _sorted_ranks(block: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """Each row's order, the midranks in that order, and the sum of t^3 - t over ties."""
    k = block.shape[1]
    ordered = np.sort(block, axis=1)
    tied = ordered[:, 1:] == ordered[:, :-1]
    rows = np.flatnonzero(tied.any(axis=1))
    first, last = _run_starts(tied[rows]), k - 1 - _run_starts(tied[rows, ::-1])[:, ::-1]
    ranks = np.tile(np.arange(1.0, k + 1), (len(block), 1))
    ranks[rows] = (first + last) / 2 + 1
    return np.argsort(block, axis=1), ranks, int(((last - first + 1) ** 2 - 1).sum())


def midranks(errors: np.ndarray) -> np.ndarray:
    """Series x models: 1 for the lowest error, with ties sharing the mean of their places."""
    ranks = np.empty(errors.shape)
    for block, out in zip(blocks(errors), blocks(ranks), strict=True):
        order, ordered, _ = _sorted_ranks(block)
        np.put_along_axis(out, order, ordered, axis=1)
    return ranks


def rank_tally(errors: np.ndarray) -> RankTally:
    sums, ties = np.zeros(errors.shape[1]), 0
    for block in blocks(errors):
        order, ranks, block_ties = _sorted_ranks(block)
        sums += np.bincount(order.ravel(), ranks.ravel())
        ties += block_ties
    return RankTally(len(errors), sums[None], np.array([ties]))


def win_tally(errors: np.ndarray) -> WinTally:
    k = errors.shape[1]
    wins = np.zeros((k, k), np.int64)
    for block in blocks(errors, 1 << 17):
        columns = np.ascontiguousarray(block.T)
        for model, own in enumerate(columns):
            wins[model] += np.bitwise_count(np.packbits(own < columns, axis=1)).sum(1, np.int64)
    return WinTally(len(errors), wins[None])


def win_rates(tally: WinTally) -> np.ndarray:
    """Models x models: how often the row beats the column, with a tie as half."""
    return 0.5 + (tally.wins[0] - tally.wins[0].T) / (2 * tally.n_series)


@dataclass(frozen=True, eq=False)
class Ranking:
    """Named mean ranks: all that Nemenyi, ANOM and their figures need."""

    models: tuple[str, ...]
    mean_ranks: np.ndarray
    n_series: int
    alpha: float = 0.05

    @classmethod
    def of(cls, table: ErrorTable, alpha: float = 0.05) -> Self:
        return cls(table.models, rank_tally(table.errors).mean_ranks[0], table.n_series, alpha)

    @cached_property
    def order(self) -> np.ndarray:
        """Positions from best to worst; equal ranks go by name, not by column."""
        return np.lexsort((np.array(self.models), self.mean_ranks))

    @property
    def _tally(self) -> RankTally:
        return RankTally(self.n_series, self.mean_ranks[None] * self.n_series, np.zeros(1))

    @cached_property
    def nemenyi(self) -> DistanceVerdict:
        distance = nemenyi.critical_distance(len(self.models), self.n_series, self.alpha)
        return DistanceVerdict(self.mean_ranks[None], distance)

    @cached_property
    def anom(self) -> anom.AnomVerdict:
        return anom.judge(self._tally, self.alpha)

    @cached_property
    def groups(self) -> list[list[int]]:
        """Nemenyi's groups, each in the sequence of `order`."""
        place = np.argsort(self.order)
        return [sorted(group, key=place.__getitem__) for group in self.nemenyi.groups()]

    @cached_property
    def differs(self) -> np.ndarray:
        """Models x models: whether Nemenyi tells the pair apart."""
        worse = self.mean_ranks > self.mean_ranks[:, None] + self.nemenyi.distance
        return worse | worse.T

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Each group's first and last place in `order`."""
        place = np.argsort(self.order)
        return [(int(place[group[0]]), int(place[group[-1]])) for group in self.groups]

    @property
    def finding(self) -> str:
        """Who leads by mean rank, and how clearly."""
        leaders = [
            self.models[i] for i in self.order if self.mean_ranks[i] == self.mean_ranks.min()
        ]
        rivals = int(self.nemenyi.contenders.sum()) - len(leaders)
        if len(leaders) > 1:
            others = f", and {counted(rivals, 'other')} cannot be told apart from them"
            return f"{listing(leaders, 3)} share the lead{others if rivals else ''}"
        if rivals:
            return (
                f"{leaders[0]} leads, but {counted(rivals, 'other')} cannot be told apart from it"
            )
        return f"{leaders[0]} leads, and is told apart from every other model"
