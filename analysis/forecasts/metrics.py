"""Forecast errors, averaged within each series.

Rows come grouped by series, and `starts` holds the first row of each.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from deadheat.analysis.errors import InputError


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

    def average(self, losses: np.ndarray, starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
        mean = np.add.reduceat(losses, starts) / counts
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
    metric: Metric, actual: np.ndarray, forecasts: Iterable[np.ndarray], starts: np.ndarray
) -> np.ndarray:
    """Series x models, before the metric's divisor. A missing forecast makes its cell NaN."""
    counts = np.diff(starts, append=len(actual))
    with np.errstate(all="ignore"):
        columns = [metric.average(metric.loss(actual, f), starts, counts) for f in forecasts]
    return np.stack(columns, axis=1)


def mean_level(actual: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Each series' mean |actual|, the divisor of the normalised metrics."""
    return np.add.reduceat(np.abs(actual), starts) / np.diff(starts, append=len(actual))


def naive_error(
    metric: Metric, history: np.ndarray, starts: np.ndarray, lengths: np.ndarray, season: int
) -> np.ndarray:
    """The divisor of MASE and RMSSE, from the first `lengths` values of each series.

    It is NaN for a series with no more than a season of history.
    """
    losses = np.zeros(len(history) + 1)
    losses[: max(len(history) - season, 0)] = metric.loss(history[season:], history[:-season])
    counts = np.maximum(lengths - season, 0)
    bounds = np.stack([starts, starts + counts], axis=1).ravel()
    return metric.average(losses, bounds, np.where(counts, counts, np.nan).repeat(2))[::2]
