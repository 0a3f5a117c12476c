"""A real table's models in order of mean rank."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from deadheat.analysis.procedures import anom, nemenyi
from deadheat.analysis.procedures.roster import Roster
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.analysis.tallies.counting import rank_tally
from deadheat.analysis.tallies.ranks import RankTally

# Past this many models the ranking plot shows the best, and a report leaves out the other views.
MOST_ROWS = 150


@dataclass(frozen=True, eq=False)
class Ranking:
    """Named ranks: all that the figures of Nemenyi's test and ANOM need."""

    models: tuple[str, ...]
    tally: RankTally
    alpha: float = 0.05

    @classmethod
    def of(cls, table: ErrorTable, alpha: float = 0.05) -> Self:
        return cls(table.models, rank_tally(table.errors), alpha)

    @property
    def n_series(self) -> float:
        return self.tally.n_series

    @cached_property
    def mean_ranks(self) -> np.ndarray:
        return self.tally.mean_ranks[0]

    @cached_property
    def order(self) -> np.ndarray:
        """Positions from best to worst; equal ranks go by name, not by column."""
        return np.lexsort((np.array(self.models), self.mean_ranks))

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.models, self.order)

    @cached_property
    def nemenyi(self) -> nemenyi.NemenyiVerdict:
        return nemenyi.judge(self.tally, self.alpha)

    @cached_property
    def anom(self) -> anom.AnomVerdict:
        return anom.judge(self.tally, self.alpha)

    @cached_property
    def groups(self) -> list[list[int]]:
        """Nemenyi's groups, each in the sequence of `order`."""
        place = np.argsort(self.order)
        return [sorted(group, key=place.__getitem__) for group in self.nemenyi.groups()]

    @cached_property
    def differs(self) -> np.ndarray:
        """Models x models: whether Nemenyi tells the pair apart."""
        better = self.nemenyi.better()
        return better | better.T

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Each group's first and last place in `order`."""
        place = np.argsort(self.order)
        return [(int(place[group[0]]), int(place[group[-1]])) for group in self.groups]

    @property
    def finding(self) -> str:
        """Who leads by mean rank, and how clearly."""
        return self.nemenyi.finding(self.roster)
