"""What the rows behind a settled table say of each model: who took part, and who leaked."""

from collections.abc import Iterable

import numpy as np

from deadheat.analysis.tables.errors import LEAKED, SPREAD, UNIT, ErrorTable
from deadheat.analysis.tables.labels import encode, sums_by
from deadheat.analysis.tables.pooling import series_means

MARK = "*"


def rows_of(table: ErrorTable) -> ErrorTable:
    """The rows as they were given, with the table's models in its order."""
    given = table.given or table
    if given.models == table.models:
        return given
    return given.keep_models([given.models.index(model) for model in table.models])


def shares(rows: ErrorTable) -> np.ndarray:
    """Each model's share of the results, or of the forecasts behind them."""
    return np.average(~np.isnan(rows.errors), axis=0, weights=rows.counts)


def leaks(table: ErrorTable) -> np.ndarray:
    """The number of series on which each model is flagged as trained."""
    rows = rows_of(table)
    if LEAKED not in rows.cells:
        return np.zeros(table.n_models, int)
    return np.count_nonzero(sums_by(encode(rows.units)[0], rows.cells[LEAKED] > 0), axis=0)


def marked(table: ErrorTable, models: Iterable[str]) -> list[str]:
    """For a table that people read."""
    leaking = set(table.models_at(leaks(table) > 0))
    return [f"{model} {MARK}" if model in leaking else model for model in models]


def pooled_cells(table: ErrorTable, name: str) -> np.ndarray:
    """Each model's mean of these cells over all its forecasts, by the weights; NaN without any."""
    rows = rows_of(table)
    size = np.ones(rows.n_series) if rows.counts is None else rows.counts
    size = size if rows.weights is None else size * rows.weights
    is_given = ~(np.isnan(rows.cells[name]) | np.isnan(rows.errors))
    with np.errstate(invalid="ignore"):
        return size @ np.where(is_given, rows.cells[name], 0) / (size @ is_given)


def own_results(table: ErrorTable) -> tuple[np.ndarray, np.ndarray]:
    """Series x models: the mean of the results that a model gave, and their SD, or NaN.

    The SD is over a series' rounds or, failing those, over the repeats that reading averaged.
    """
    rows, nothing = rows_of(table), np.full(table.errors.shape, np.nan)
    place = {name: position for position, name in enumerate(table.series)}
    series = np.array([place.get(name, -1) for name in rows.units])
    rows, series = rows.keep_series(series >= 0), series[series >= 0]
    means, counts = series_means(rows, series, rows.errors), sums_by(series, ~np.isnan(rows.errors))
    if UNIT not in rows.labels or counts.max() < 2:
        return means, series_means(
            rows, series, rows.cells[SPREAD]
        ) if SPREAD in rows.cells else nothing
    with np.errstate(divide="ignore", invalid="ignore"):
        plain = sums_by(series, np.nan_to_num(rows.errors, posinf=np.inf)) / counts
        squares = sums_by(series, np.nan_to_num(rows.errors - plain[series]) ** 2)
        return means, np.where(
            (counts > 1) & np.isfinite(plain), np.sqrt(squares / (counts - 1)), nothing
        )
