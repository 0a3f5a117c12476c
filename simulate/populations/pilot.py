"""A population that resamples a user's own table."""

import hashlib
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import ConfigDict, Field, computed_field

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.simulate.populations.noise import Population, RowKind
from deadheat.simulate.populations.recipe import Rows, Shape
from deadheat.simulate.populations.resampling import shuffled_columns


class _Table(NamedTuple):
    """`given` is each column's share of results, where the rest are estimates."""

    values: np.ndarray
    sizes: np.ndarray
    weights: np.ndarray | None
    given: np.ndarray | None


class Pilot(Population):
    """Rows of the table's log errors, centred so that no column is better than another.

    The series of a cluster are drawn together. Each replication deals the columns to the entries
    afresh, so no answer rests on their order. `file` is anything that `compare` takes, and
    `reading` holds its options.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True)

    kind: Literal["pilot"] = "pilot"
    name: str = "pilot"
    file: Any = Field(exclude=True)
    best: str | None = None
    reading: dict[str, Any] = Field(default_factory=dict, exclude=True)

    def model_post_init(self, context: Any) -> None:
        if np.abs(self.sums).max() <= 1e-12 * self.sizes.max() * np.abs(self._read.values).max():
            unit = "cluster" if self.cluster_size > 1 else "series"
            raise InputError(f"The pilot shows no noise: its models differ alike on every {unit}.")

    @cached_property
    def _read(self) -> _Table:
        from deadheat.analysis.loading import load_table
        from deadheat.analysis.options import ReadOptions
        from deadheat.analysis.tables.participation import rows_of, shares
        from deadheat.analysis.tallies.real import Tallies

        if self.file is None:
            raise InputError("The pilot population needs a table: add population.file=FILE.")
        table = self.file
        if not (isinstance(table, ErrorTable) and table.given):  # unless it is settled already
            table = load_table(self.file, ReadOptions(**self.reading))
        if self.best is not None and self.best not in table.models:
            raise InputError(f"population.best={self.best}: choose from {', '.join(table.models)}.")
        names = sorted(table.models, key=lambda name: (name != self.best, name))
        tallies, order = Tallies(table), np.argsort(table.series)
        sizes, columns = np.ones(table.n_series, np.int64), [table.models.index(n) for n in names]
        if (clusters := tallies.clusters) is not None:
            order, sizes = order[np.argsort(clusters[order], kind="stable")], np.bincount(clusters)
        weights = None if table.weights is None else table.weights[order] / table.weights.mean()
        given = shares(rows_of(table))[columns] if table.is_pairwise else None
        return _Table(tallies.scaled.values[order][:, columns], sizes, weights, given)

    @cached_property
    def residuals(self) -> np.ndarray:
        """Series x columns, in order of cluster and name but with `best` first."""
        values, _, weights, given = self._read
        values = values - values.mean(axis=1, keepdims=True)
        residuals = values - np.average(values, axis=0, weights=weights)
        return residuals if given is None else residuals / np.sqrt(given)  # estimates had no noise

    @property
    def sizes(self) -> np.ndarray:
        """The series in each cluster. Without clusters, each stands alone."""
        return self._read.sizes

    @cached_property
    def weights(self) -> np.ndarray:
        """Each cluster's: the number of its series, or the sum of their weights."""
        given = self._read.weights
        return self.sizes if given is None else np.add.reduceat(given, self._starts[:-1])

    @property
    def is_weighted(self) -> bool:
        return self._read.weights is not None

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.append(0, self.sizes.cumsum())

    @cached_property
    def sums(self) -> np.ndarray:
        """Clusters x columns, of the weighted residuals."""
        weights = 1 if self._read.weights is None else self._read.weights[:, None]
        return np.add.reduceat(self.residuals * weights, self._starts[:-1])

    @property
    def cluster_size(self) -> float:
        return len(self.residuals) / len(self.sizes)

    @cached_property
    def design_effect(self) -> float:
        return float(np.square(self.sums).sum() / np.square(self.residuals).sum())

    @property
    def files(self) -> tuple[Path, ...]:
        from deadheat.analysis.io.files import with_files
        from deadheat.analysis.options import ReadOptions

        return with_files(self.file, ReadOptions(**self.reading))[1]

    @computed_field  # type: ignore[prop-decorator]
    @cached_property
    def digest(self) -> str:
        """Identifies the data, wherever its file lies."""
        rows, _ = self.rows("series")
        weights = self.weights.tobytes() if self.is_weighted else b""
        content = rows.values.tobytes() + rows.starts.tobytes() + weights
        return hashlib.sha256(content).hexdigest()[:12]

    @cached_property
    def pooled_sd(self) -> float:
        return _pooled_sd(self.residuals)

    @property
    def shape(self) -> Shape:
        return Shape(level_sd=self.residuals.shape[1] ** -0.5)

    @property
    def can_tie(self) -> bool:
        return True

    def rows(self, each: RowKind) -> tuple[Rows, float]:
        return self._rows.get(each, self._rows["series"])

    @cached_property
    def _rows(self) -> dict[str, tuple[Rows, float]]:
        def unit(values: np.ndarray, sd: float, **more: np.ndarray) -> tuple[Rows, float]:
            return Rows(np.ascontiguousarray(values / sd, np.float32), **more), sd / self.pooled_sd

        if self.cluster_size == 1 and not self.is_weighted:
            return {"series": unit(self.residuals, self.pooled_sd)}
        means, weights = self.sums / self.weights[:, None], self.weights / self.cluster_size
        # Tests of clusters' means ask who is best on those, so there they are what is centred.
        centred, weighted = means - means.mean(axis=0), weights[:, None] * means
        sd_of_sums = _pooled_sd(weighted) / np.sqrt(np.mean(weights**2))
        return {
            "series": unit(self.residuals, self.pooled_sd, starts=self._starts),
            "mean": unit(centred, _pooled_sd(centred), weights=weights.astype(np.float32)),
            "sum": unit(means, sd_of_sums, weights=weights.astype(np.float32)),
        }

    def columns(self, keys: np.ndarray) -> np.ndarray:
        return shuffled_columns(keys, self.residuals.shape[1], int(self.best is not None))


def _pooled_sd(residuals: np.ndarray) -> float:
    """Of the table as it is resampled; centring the rows took one column's worth of noise."""
    rows, width = residuals.shape
    return float(np.sqrt(np.square(residuals).sum() / (rows * (width - 1))))
