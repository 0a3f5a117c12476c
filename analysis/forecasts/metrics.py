"""Forecast errors, averaged within each series.

Rows come grouped by series, and `starts` holds the first row of each.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from deadheat.analysis.errors import InputError

_BLOCK_ROWS = 2**15


def absolute(actual: np.ndarray, forecast: np.ndarray) -> np.ndarray:
    error = forecast - actual
    return np.abs(error, out=error)


def squared(actual: np.ndarray, forecast: np.ndarray) -> np.ndarray:
    error = forecast - actual
    return np.square(error, out=error)


def percentage(actual: np.ndarray, forecast: np.ndarray) -> np.ndarray:
    error = absolute(actual, forecast)
    error /= np.abs(actual)
    error *= 100
    return error


def symmetric_percentage(actual: np.ndarray, forecast: np.ndarray) -> np.ndarray:
    size = np.abs(forecast)
    size += np.abs(actual)
    size += np.finfo(float).tiny  # forecasting a zero exactly is no error
    error = absolute(actual, forecast)
    error /= size
    error *= 200
    return error


@dataclass(frozen=True)
class Metric:
    """The mean of `loss`, or its root, over the mean |actual| or the history's naive error."""

    label: str
    loss: Callable[[np.ndarray, np.ndarray], np.ndarray]
    divisor: Literal["level", "history"] | None = None

    def from_mean(self, mean: np.ndarray) -> np.ndarray:
        return np.sqrt(mean) if self.loss is squared else mean


METRICS = {
    "mae": Metric("MAE", absolute),
    "rmse": Metric("RMSE", squared),
    "nmae": Metric("normalised MAE", absolute, "level"),
    "nrmse": Metric("normalised RMSE", squared, "level"),
    "mape": Metric("MAPE", percentage),
    "smape": Metric("sMAPE", symmetric_percentage),
    "mase": Metric("MASE", absolute, "history"),
    "rmsse": Metric("RMSSE", squared, "history"),
}


def find_metric(name: str | None) -> Metric:
    if (key := str(name or "mae").strip().lower()) not in METRICS:
        raise InputError(f"Forecasts have no metric {name!r}. Choose from {', '.join(METRICS)}.")
    return METRICS[key]


def mean_errors(
    metric: Metric, actual: np.ndarray, forecasts: Collection[np.ndarray], starts: np.ndarray
) -> np.ndarray:
    """Series x models, before the metric's divisor. A missing forecast makes its cell NaN."""
    ends = np.append(starts[1:], len(actual))
    errors = np.empty((len(forecasts), len(starts)))
    with np.errstate(all="ignore"):
        for series, rows in _blocks(starts, ends):
            for model, forecast in enumerate(forecasts):
                losses = metric.loss(actual[rows], forecast[rows])
                errors[model, series] = np.add.reduceat(losses, starts[series] - rows.start)
    return metric.from_mean(errors / (ends - starts)).T


def _blocks(starts: np.ndarray, ends: np.ndarray) -> Iterator[tuple[slice, slice]]:
    """Runs of whole series, and their rows, that fit in the processor's cache."""
    firsts = np.flatnonzero(np.diff(starts // _BLOCK_ROWS, prepend=-1))
    for first, last in pairwise([*firsts, len(starts)]):
        yield slice(first, last), slice(starts[first], ends[last - 1])


def mean_level(actual: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Each series' mean |actual|, the divisor of the normalised metrics."""
    return np.add.reduceat(np.abs(actual), starts) / np.diff(starts, append=len(actual))


def naive_error(
    metric: Metric, history: np.ndarray, starts: np.ndarray, lengths: np.ndarray, season: int
) -> np.ndarray:
    """The divisor of MASE and RMSSE, from the first `lengths` values of each series.

    It is NaN for a series with no more than a season of history.
    """
    counts = np.maximum(lengths - season, 0)
    scales = np.empty(len(starts))
    for series, rows in _blocks(starts, np.append(starts[1:], len(history))):
        values, within = history[rows], starts[series] - rows.start
        losses = np.zeros(len(values) + 1)
        losses[: max(len(values) - season, 0)] = metric.loss(values[season:], values[:-season])
        bounds = np.stack([within, within + counts[series]], axis=1).ravel()
        scales[series] = np.add.reduceat(losses, bounds)[::2]
    return metric.from_mean(scales / np.where(counts, counts, np.nan))
