"""What the rank procedures need from the errors. A real table is a batch of one."""

from dataclasses import dataclass

import numpy as np

from deadheat.analysis.tallies.differences import pairs_among


@dataclass(frozen=True, eq=False)
class RankTally:
    """`rank_sums` is batch x entries, with midranks; `ties` sums t^3 - t over groups of t ties.

    The field may hold `n_unlisted` more entries, such as hopeless ones, whose sums are left out.
    With weights, `n_series` is the number of equal series that are worth as much.
    """

    n_series: float
    rank_sums: np.ndarray
    ties: np.ndarray
    n_unlisted: int = 0

    @property
    def n_entries(self) -> int:
        return self.rank_sums.shape[1] + self.n_unlisted

    @property
    def mean_ranks(self) -> np.ndarray:
        return self.rank_sums / self.n_series


@dataclass(frozen=True, eq=False)
class WinTally:
    """`wins[b, i, j]` counts the series on which entry i has a strictly lower error than j."""

    n_series: int
    wins: np.ndarray

    @property
    def rank_sums(self) -> np.ndarray:
        """A rank is one, plus the rivals that win, plus half of those that tie."""
        net_losses = self.wins.sum(axis=1) - self.wins.sum(axis=2)
        return (self.n_series * (self.wins.shape[1] + 1) + net_losses) / 2

    @property
    def ranks(self) -> RankTally:
        """Wins do not tell how many entries share a place, so it has no correction for ties."""
        return RankTally(self.n_series, self.rank_sums, np.zeros(len(self.wins)))

    def among(self, tables: np.ndarray, entries: np.ndarray) -> "WinTally":
        return WinTally(self.n_series, pairs_among(self.wins, tables, entries))
