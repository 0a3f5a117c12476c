"""A competition as its win matrix, which gives the ranks of every sub-field without the table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from deadheat.analysis.procedures import nemenyi
from deadheat.analysis.procedures.verdicts import DistanceVerdict
from deadheat.analysis.tallies.ranks import WinTally


@dataclass(frozen=True, eq=False)
class Field:
    """`wins[i, j]` counts the series on which entry i beats entry j.

    Related series are worth only a `share` of as many independent ones. With weights, wins and
    `n_series` are sums of whole-number weights.
    """

    wins: np.ndarray
    n_series: int
    alpha: float
    share: float = 1.0

    @property
    def size(self) -> int:
        return len(self.wins)

    @cached_property
    def margins(self) -> np.ndarray:
        """Wins less losses. A row's sum falls by two as the entry's rank sum rises by one."""
        return (self.wins - self.wins.T).astype(np.int64)

    @cached_property
    def rank_sums(self) -> np.ndarray:
        return WinTally(self.n_series, self.wins[None]).rank_sums[0]

    @cached_property
    def mean_ranks(self) -> np.ndarray:
        return self.rank_sums / self.n_series

    @property
    def places(self) -> np.ndarray:
        """Tied entries share the better place."""
        return np.sort(self.mean_ranks).searchsorted(self.mean_ranks) + 1

    @property
    def leaders(self) -> np.ndarray:
        return np.flatnonzero(self.mean_ranks == self.mean_ranks.min())

    def among(self, entries: list[int] | np.ndarray) -> "Field":
        """The field of these entries alone, in this order."""
        return Field(self.wins[entries][:, entries], self.n_series, self.alpha, self.share)

    def distance(self, size: int) -> float:
        """The critical distance of a field of `size` entries on these series."""
        return nemenyi.critical_distance(size, self.n_series * self.share, self.alpha)

    def verdict(self, hopeless: int = 0) -> DistanceVerdict:
        """Nemenyi's verdict on the real entries, with `hopeless` more that always come last."""
        return self.judge(self.rank_sums[None], hopeless)

    def judge(self, rank_sums: np.ndarray, n_unlisted: int) -> DistanceVerdict:
        """Nemenyi's verdicts on a batch of this field's rank sums, in a field that much larger."""
        return DistanceVerdict(rank_sums / self.n_series, self.distance(self.size + n_unlisted))

    def contenders(self, hopeless: int = 0) -> np.ndarray:
        return np.flatnonzero(self.verdict(hopeless).contenders[0])
