"""What the procedures on paired differences need from the errors, once on their scale.

Sums may leave out any amount that all entries share on a series: only differences matter.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np


@dataclass(frozen=True, eq=False)
class MomentTally:
    """`sums` is batch x entries; `squares[b, i, j]` sums the squared differences of i and j.

    The diagonal of `squares` is never read.
    """

    n_series: int
    sums: np.ndarray
    squares: np.ndarray

    @property
    def n_entries(self) -> int:
        return self.sums.shape[1]

    @property
    def means(self) -> np.ndarray:
        return self.sums / self.n_series

    def among(self, tables: np.ndarray, entries: np.ndarray) -> Self:
        """Of some `tables` of the batch, each with the entries in its row of `entries`."""
        sums = self.sums[tables[:, None], entries]
        return replace(self, sums=sums, squares=pairs_among(self.squares, tables, entries))


@dataclass(frozen=True, eq=False)
class FlipTally(MomentTally):
    """`bundles` is batch x entries x at most `n_vectors`: sums over series that flip together.

    A bundle holds more than one series only where series outnumber the sign vectors.
    """

    bundles: np.ndarray
    n_vectors: int
    seed: int

    def among(self, tables: np.ndarray, entries: np.ndarray) -> Self:
        bundles = self.bundles[tables[:, None], entries]
        return replace(super().among(tables, entries), bundles=bundles)


@dataclass(frozen=True, eq=False)
class SharedFlips:
    """One table in which each pair has rows of its own. `leads[i, j]` sums i's excess over j.

    `bundles_from(i)` is entries x bundles, of i's differences from each. `means` is 1 x entries.
    """

    n_series: int
    means: np.ndarray
    leads: np.ndarray
    squares: np.ndarray
    bundles_from: Callable[[int], np.ndarray]
    n_vectors: int
    seed: int


@dataclass(frozen=True, eq=False)
class TableTally:
    """`values` is batch x entries x series: the whole table, which Wilcoxon's test needs."""

    values: np.ndarray

    def among(self, tables: np.ndarray, entries: np.ndarray) -> Self:
        return replace(self, values=self.values[tables[:, None], entries])


def pairs_among(pairs: np.ndarray, tables: np.ndarray, entries: np.ndarray) -> np.ndarray:
    """`pairs` is batch x entries x entries."""
    return pairs[tables[:, None, None], entries[:, :, None], entries[:, None]]


def batch_last(values: np.ndarray) -> np.ndarray:
    """The layout that kernels vectorise over. Simulated tallies already have it in memory."""
    return np.ascontiguousarray(values.transpose(*range(1, values.ndim), 0))
