"""A table with gaps, in which each pair of models is compared on the rows that both have."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from deadheat.analysis.tables.errors import CLUSTER, ErrorTable
from deadheat.analysis.tables.labels import sums_by
from deadheat.analysis.tables.participation import rows_of
from deadheat.analysis.tables.pooling import deviations, shared_means, sizes
from deadheat.analysis.tallies.counting import ROUNDOFF
from deadheat.analysis.tallies.differences import SharedFlips
from deadheat.analysis.tallies.persistence import slow_units
from deadheat.analysis.tallies.real import Tallies
from deadheat.analysis.tallies.scale import filled

_CELLS_KEPT = 10**7


@dataclass(frozen=True, eq=False)
class Shared:
    """`tallies` are of the settled table, which gives the series, their clusters and the scale."""

    tallies: Tallies

    @cached_property
    def _rows(self) -> tuple[ErrorTable, np.ndarray]:
        """The rows that hold anything, and their series. A failure lies behind its row."""
        rows = rows_of(self.tallies.table)
        rows = rows.keep_series(~np.isnan(rows.errors).all(axis=1))
        if (failed := np.isinf(rows.errors)).any():
            apart = replace(rows, errors=np.where(failed, np.nan, rows.errors))
            behind = filled(apart, self.tallies.scaled.name, "behind")
            rows = replace(rows, errors=np.where(failed, behind, rows.errors))
        return rows, pd.Index(self.tallies.table.series).get_indexer(pd.Index(rows.units))

    def _both(self, model: int) -> tuple[np.ndarray, np.ndarray]:
        """Rows x rivals: the model's errors and each rival's, where both have one."""
        errors = self._rows[0].errors
        return errors[:, [model]] + 0 * errors, errors + 0 * errors[:, [model]]

    def _means(self, model: int) -> tuple[np.ndarray, np.ndarray]:
        """Series x rivals: the means of `_both`."""
        series = self._rows[1]
        if len(series) > self.tallies.table.n_series:
            return self._over_rows(model)
        (own, rivals), order = self._both(model), np.argsort(series)
        return own[order], rivals[order]

    @cached_property
    def _over_rows(self) -> Callable[[int], tuple[np.ndarray, np.ndarray]]:
        return shared_means(*self._rows)

    def _on_the_scale(self, means: np.ndarray) -> np.ndarray:
        if self.tallies.scaled.name != "log":
            return means
        sign = -1.0 if self.tallies.table.higher_is_better else 1.0
        return sign * np.log(np.where(means == 0, self._in_place_of_zero, sign * means))

    @cached_property
    def _in_place_of_zero(self) -> np.ndarray:
        errors = np.abs(self.tallies.table.errors)
        smallest = errors.min(axis=1, keepdims=True, where=errors > 0, initial=np.inf)
        return np.where(np.isfinite(smallest), smallest / 2, 1)

    def differences(self, model: int) -> tuple[np.ndarray, np.ndarray]:
        """Series x rivals: the model's excess on the scale, or 0, and whether the two meet."""
        if model in self._kept:
            return self._kept[model]
        own, rivals = self._means(model)
        differs = np.abs(own - rivals) > ROUNDOFF * np.abs(own)
        excess = np.where(differs, self._on_the_scale(own) - self._on_the_scale(rivals), 0)
        if own.size * own.shape[1] <= _CELLS_KEPT:
            self._kept[model] = excess, ~np.isnan(own)
        return excess, ~np.isnan(own)

    @cached_property
    def _kept(self) -> dict[int, tuple[np.ndarray, np.ndarray]]:
        return {}

    @cached_property
    def _summaries(self) -> tuple[np.ndarray, np.ndarray]:
        table = self.tallies.table
        weights = np.ones(table.n_series) if table.weights is None else table.weights
        by_pair, by_series = [], []
        for model in range(table.n_models):
            excess, meet = self.differences(model)
            wins, is_in = meet * (1 - np.sign(excess)) / 2, meet[:, model]
            by_pair.append([weights @ excess, weights @ wins] / (weights @ meet))
            by_series.append([wins.sum(1) - is_in / 2, -excess.sum(1), meet.sum(1) - is_in])
        return np.swapaxes(by_pair, 0, 1), np.moveaxis(np.array(by_series), 0, -1)

    @property
    def scores(self) -> np.ndarray:
        """Each model's mean excess over a model of the field."""
        return np.asarray(self._summaries[0][0].mean(axis=1))

    @property
    def win_rates(self) -> np.ndarray:
        """Models x models: how often the row beats the column, with a tie as half."""
        return np.asarray(self._summaries[0][1])

    @property
    def mean_ranks(self) -> np.ndarray:
        """One, plus each rival's rate of winning."""
        return np.asarray(self.win_rates.sum(axis=0) + 0.5)

    @property
    def against_all(self) -> np.ndarray:
        """3 x series x models: the wins, the summed gains, and the number of rivals met."""
        return self._summaries[1]

    @cached_property
    def relative_skill(self) -> np.ndarray | None:
        """The geometric mean of a model's ratios of mean scores, as forecast hubs take it."""
        rows = self._rows[0]
        errors = -rows.errors if rows.higher_is_better else rows.errors
        size = np.ones(rows.n_series) if rows.counts is None else rows.counts
        size = (size if rows.weights is None else size * rows.weights)[:, None]
        totals = (size * np.nan_to_num(errors) ** rows.power).T @ ~np.isnan(errors)
        if (errors < 0).any() or not totals.all():
            return None
        return np.exp(np.log(totals / totals.T).mean(axis=1) / rows.power)

    def pair(self, first: int, second: int) -> Tallies:
        """Of the two models' differences, on the series where they meet."""
        (excess, meet), table = self.differences(first), self.tallies.table
        values = np.column_stack([excess[:, second], np.zeros(len(excess))])
        labels = {name: each for name, each in table.labels.items() if name == CLUSTER}
        pair = ErrorTable(values, table.series, ("", " "), labels=labels, weights=table.weights)
        return Tallies(pair.keep_series(meet[:, second]), "raw")

    def flips(self, alpha: float, seed: int, by_round: np.ndarray | None = None) -> SharedFlips:
        """Across series or, given the table's values `by_round`, across those."""
        from deadheat.analysis.tallies.flips import ON_A_TABLE, bundled, count_vectors

        table, size = self.tallies.table, count_vectors(ON_A_TABLE, alpha)
        units = self._over_series if by_round is None else self._over_time(by_round)
        sums = [
            (rows.sum(axis=0), (rows**2).sum(axis=0)) for rows in map(units, range(table.n_models))
        ]
        leads, squares = np.ascontiguousarray(np.swapaxes(sums, 0, 1))
        return SharedFlips(
            self.tallies.worth if by_round is None else len(by_round),
            self.scores[None],
            leads,
            squares,
            lambda model: bundled(np.split(rows := units(model), range(size, len(rows), size))),
            size,
            seed,
        )

    def _over_series(self, model: int) -> np.ndarray:
        table, clusters = self.tallies.table, self.tallies.clusters
        rows = table.weighted(self.differences(model)[0])
        return rows[self._by_name] if clusters is None else sums_by(clusters, rows)

    @cached_property
    def _by_name(self) -> np.ndarray:
        return np.argsort(self.tallies.table.series_at(slice(None)))

    def _over_time(self, by_round: np.ndarray) -> Callable[[int], np.ndarray]:
        """A row's part of its series' difference, to first order, goes to its round."""
        table, (rows, series) = self.tallies.table, self._rows
        assert table.rounds
        when = np.unique(table.rounds().when, return_inverse=True)[1]
        weights = table.weighted(np.ones((table.n_series, 1)))[series]

        def moves(errors: np.ndarray, means: np.ndarray) -> np.ndarray:
            moved = deviations(rows, series, errors, means)
            return moved / np.abs(means[series]) if self.tallies.scaled.name == "log" else moved

        def units(model: int) -> np.ndarray:
            own, rivals = self._both(model)
            size = sizes(rows, series)[:, None] * ~np.isnan(own)
            with np.errstate(divide="ignore", invalid="ignore"):
                parts = self.differences(model)[0][series] * size / sums_by(series, size)[series]
                mine, theirs = map(moves, (own, rivals), self._means(model))
                moved = np.nan_to_num(mine, nan=0) - np.nan_to_num(theirs, nan=0)
            totals = sums_by(when, weights * (np.nan_to_num(parts) + moved))
            return slow_units(totals, by_round) if len(by_round) > 1 else totals.sum(axis=0)[None]

        return units
