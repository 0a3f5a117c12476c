"""What the procedures on paired differences need from the errors, once on their scale.

Sums may leave out any amount that all entries share on a series: only differences matter.
"""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class MomentTally:
    """`sums` is batch x entries; `squares[b, i, j]` sums the squared differences of i and j."""

    n_series: int
    sums: np.ndarray
    squares: np.ndarray

    @property
    def n_entries(self) -> int:
        return self.sums.shape[1]

    @property
    def means(self) -> np.ndarray:
        return self.sums / self.n_series


@dataclass(frozen=True, eq=False)
class FlipTally(MomentTally):
    """`flipped[b, i, f]` is entry i's sum under sign vector f. Vector 0 flips nothing."""

    flipped: np.ndarray


@dataclass(frozen=True, eq=False)
class TableTally:
    """`values` is batch x entries x series: the whole table, which Wilcoxon's test needs."""

    values: np.ndarray
