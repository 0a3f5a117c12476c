"""The rows of a table, averaged into one for each series."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.tables.errors import CLUSTER, ROUND, UNIT, ErrorTable
from deadheat.analysis.tables.labels import encode, one_for_each, sums_by
from deadheat.analysis.tables.rounds import Rounds
from deadheat.analysis.wording import printable


def sizes(table: ErrorTable, series: np.ndarray) -> np.ndarray:
    """How much each row counts within its series; `series` numbers those."""
    counts = np.ones(len(series)) if table.counts is None else table.counts
    if table.weights is None or one_for_each(series, table.weights) is not None:
        return counts
    return counts * table.weights


def pooled(table: ErrorTable) -> ErrorTable:
    """With the labels that all of a series' rows share, and the mean of their weights."""
    if UNIT not in table.labels or not table.n_series:
        return replace(table, cells={}, counts=None)
    series, names = encode(table.labels[UNIT])
    shared = {name: one_for_each(series, labels) for name, labels in table.labels.items()}
    if CLUSTER in shared and shared[CLUSTER] is None:
        raise InputError("Give --cluster a column that has one value for each series.")
    weights = table.weights
    if weights is not None:
        counts = np.ones(len(series)) if table.counts is None else table.counts
        weights = np.bincount(series, weights * counts) / np.bincount(series, counts)
    means = series_means(table, series, table.errors)
    return replace(
        table,
        errors=means,
        series=names,
        labels={n: v for n, v in shared.items() if v is not None and n not in (UNIT, ROUND)},
        weights=weights,
        rounds=partial(_rounds, table, means) if ROUND in table.labels else table.rounds,
        cells={},
        counts=None,
    )


def series_means(table: ErrorTable, series: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """Of `errors`, which are laid out as the table's, without their NaNs. NaN where all are."""
    size, is_given = sizes(table, series)[:, None], ~np.isnan(errors)
    totals = sums_by(series, size * np.where(is_given, errors, 0) ** table.power)
    with np.errstate(invalid="ignore"):
        means = totals / sums_by(series, size if is_given.all() else size * is_given)
    return means ** (1 / table.power)


def shared_means(
    table: ErrorTable, series: np.ndarray
) -> Callable[[int], tuple[np.ndarray, np.ndarray]]:
    """For a model, series x rivals: its means and the rival's, over the rows that both have."""
    from scipy.sparse import csr_array

    is_given = (~np.isnan(table.errors)).astype(float, order="C")
    powers = np.ascontiguousarray(np.where(is_given, table.errors, 0) ** table.power)
    summing = csr_array((sizes(table, series), (series, np.arange(len(series)))))

    def over(own: np.ndarray) -> csr_array:
        return csr_array((summing.data * own[summing.indices], summing.indices, summing.indptr))

    def means(model: int) -> tuple[np.ndarray, np.ndarray]:
        own_rows = over(is_given[:, model])
        totals = np.array([over(powers[:, model]) @ is_given, own_rows @ powers])
        with np.errstate(invalid="ignore"):
            own, rivals = (totals / (own_rows @ is_given)) ** (1 / table.power)
        return own, rivals

    return means


def _rounds(table: ErrorTable, means: np.ndarray) -> Rounds:
    series, names = encode(table.labels[UNIT])
    models, moved = (
        tuple(map(printable, table.models)),
        deviations(table, series, table.errors, means),
    )
    return Rounds(names, models, series, table.labels[ROUND], moved, table.span, table)


def deviations(
    table: ErrorTable, series: np.ndarray, errors: np.ndarray, means: np.ndarray
) -> np.ndarray:
    """What each row adds to its series' mean by lying above or below it, to first order."""
    size, power, own = sizes(table, series)[:, None] * ~np.isnan(errors), table.power, means[series]
    with np.errstate(divide="ignore", invalid="ignore"):
        excess = (errors**power - own**power) / (power * own ** (power - 1))
        return excess * size / sums_by(series, size)[series]
