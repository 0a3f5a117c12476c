"""Every kind of tally of a real table, each counted when it is first asked for."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.spelling import identity
from deadheat.analysis.tables.errors import CLUSTER, ErrorTable
from deadheat.analysis.tables.labels import effective_groups, encode, sums_by
from deadheat.analysis.tallies.counting import merge_roundoff, midranks, rank_tally, win_tally
from deadheat.analysis.tallies.differences import FlipTally, MomentTally, TableTally
from deadheat.analysis.tallies.persistence import slow_units
from deadheat.analysis.tallies.ranks import RankTally, WinTally
from deadheat.analysis.tallies.scale import Scaled, rescale

if TYPE_CHECKING:
    from deadheat.analysis.tallies.paired import Excess


@dataclass(frozen=True, eq=False)
class Tallies:
    """Each tally is a batch of one. `scale` is "log", "raw", or None to choose by the data.

    The properties count every series, by its weight. `of` and `flips` heed the table's clusters.
    """

    table: ErrorTable
    scale: str | None = None

    def __post_init__(self) -> None:
        if np.isnan(self.table.errors.min()):
            raise InputError("No procedure takes a table with unsettled gaps.")

    def of(self, kind: str) -> Any:
        """The tally that a procedure names in the registry, unless that is `flips`."""
        return getattr(self.units, "whole" if kind == "table" else kind)

    @cached_property
    def clusters(self) -> np.ndarray | None:
        """Each series' cluster, numbered in the order of their names."""
        if CLUSTER not in self.table.labels:
            return None
        codes, names = encode(self.table.labels[CLUSTER])
        return np.argsort(np.argsort([identity(name) for name in names]))[codes]

    @cached_property
    def units(self) -> "Tallies":
        """Of the table with a row for each cluster, which holds its mean on the scale."""
        if self.clusters is None:
            return self
        weights = self.table.weights
        sizes = np.bincount(self.clusters, None if weights is None else weights / weights.mean())
        means = sums_by(self.clusters, self.table.weighted(self.scaled.values)) / sizes[:, None]
        return of_values(merge_roundoff(means), None if weights is None else sizes)

    @cached_property
    def of_ranks(self) -> "Tallies":
        """Of the table with each result replaced by its rank in its series."""
        ranks = midranks(self.table.errors)
        return Tallies(replace(self.table, errors=ranks, higher_is_better=False), "raw")

    @cached_property
    def scaled(self) -> Scaled:
        return rescale(self.table, self.scale)

    @cached_property
    def ranks(self) -> RankTally:
        return rank_tally(self.table.errors, self.table.weights)

    @cached_property
    def wins(self) -> WinTally:
        return win_tally(self.table.errors, self.table.weights)

    @cached_property
    def whole(self) -> TableTally:
        return TableTally(np.ascontiguousarray(self.scaled.values.T)[None])

    @cached_property
    def moments(self) -> MomentTally:
        sums, squares = self._excess.moments()
        return MomentTally(self.table.n_series, sums[None], squares[None])

    def flips(self, alpha: float = 0.05, seed: int = 0) -> FlipTally:
        from deadheat.analysis.tallies.flips import ON_A_TABLE, bundled, count_vectors

        each = self
        if self.clusters is not None:  # their sums, so that the overall mean is what is tested
            each = of_values(sums_by(self.clusters, self.table.weighted(self.scaled.values)))
        size, moments = count_vectors(ON_A_TABLE, alpha), each.moments
        bundles = bundled(each._excess.blocks(size))[None]
        return FlipTally(self.worth, moments.sums, moments.squares, bundles, size, seed)

    @property
    def worth(self) -> int:
        """The number of series or clusters; with weights, of equal ones that are worth as much."""
        units = self.table if self.clusters is None else self.units.table
        return units.n_series if units.weights is None else round(effective_groups(units.weights))

    @cached_property
    def _excess(self) -> "Excess":
        from deadheat.analysis.tallies.paired import Excess

        return Excess(self.table, self.table.weighted(self.scaled.values))


def of_values(values: np.ndarray, weights: np.ndarray | None = None) -> Tallies:
    """For rows x models that are on their scale already."""
    rows, models = ([*map(str, range(size))] for size in values.shape)
    return Tallies(ErrorTable(values, rows, tuple(models), weights=weights), "raw")


def flips_over_time(values: np.ndarray, alpha: float, seed: int) -> FlipTally:
    """For rounds x models in order of time."""
    units = slow_units(values) if len(values) > 1 else values
    return replace(of_values(units).flips(alpha, seed), n_series=len(values))
