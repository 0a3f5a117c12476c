"""Forecast errors, averaged within each series.

Rows come grouped by series, and `starts` holds the first row of each.
"""

import inspect
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.scoring import distributions
from deadheat.analysis.tables.outputs import MEAN, MEDIAN, PMF, QUANTILE, SAMPLE, OutputBlock

_TINY = np.finfo(float).tiny


def absolute(actual: float, forecast: float) -> float:
    return abs(forecast - actual)


def squared(actual: float, forecast: float) -> float:
    return (forecast - actual) * (forecast - actual)


def percentage(actual: float, forecast: float) -> float:
    return 100 * (abs(forecast - actual) / abs(actual))


def symmetric_percentage(actual: float, forecast: float) -> float:
    """Forecasting an actual of zero exactly is no error."""
    return 200 * (abs(forecast - actual) / (abs(forecast) + abs(actual) + _TINY))


def as_given(actual: float, loss: float) -> float:
    """For rows whose forecasts have been replaced by their losses."""
    return loss


@dataclass(frozen=True)
class Metric:
    """The mean of `loss`, or its `root`, over the mean |actual| or the history's naive error.

    `loss` is a plain function of one actual and its forecast, which Numba can compile. A metric
    of distributions has `of_block` in its place, for the kinds of output that it `takes`, best
    first. With an `interval`, it sees only that central one, in percent; 0 leaves the choice open.
    `function` is the user's own.
    """

    label: str
    loss: Callable[[float, float], float] = as_given
    divisor: Literal["level", "history"] | None = None
    root: bool = False
    allows_zero_actuals: bool = True
    takes: tuple[str, ...] = (MEDIAN, QUANTILE, SAMPLE, MEAN)
    of_block: Callable[[np.ndarray, OutputBlock], np.ndarray] | None = None
    interval: float | None = None
    function: Callable[..., Any] | None = None

    def from_mean(self, mean: np.ndarray) -> np.ndarray:
        return np.sqrt(mean) if self.root else mean


def _of(kind: str, label: str, loss: Callable[..., np.ndarray], **more: Any) -> Metric:
    return Metric(label, takes=(kind,), of_block=loss, **more)


def _root_mean_square(label: str, **more: Any) -> Metric:
    return Metric(label, squared, root=True, takes=(MEAN, MEDIAN, QUANTILE, SAMPLE), **more)


METRICS = {
    "mae": Metric("MAE", absolute),
    "rmse": _root_mean_square("RMSE"),
    "nmae": Metric("normalised MAE", absolute, "level"),
    "nrmse": _root_mean_square("normalised RMSE", divisor="level"),
    "mape": Metric("MAPE", percentage, allows_zero_actuals=False),
    "smape": Metric("sMAPE", symmetric_percentage),
    "mase": Metric("MASE", absolute, "history"),
    "rmsse": _root_mean_square("RMSSE", divisor="history"),
    "pinball": _of(QUANTILE, "pinball loss", distributions.mean_pinball),
    "wis": _of(QUANTILE, "WIS", distributions.wis),
    "dispersion": _of(QUANTILE, "WIS for dispersion", distributions.dispersion),
    "overprediction": _of(QUANTILE, "WIS for overprediction", distributions.overprediction),
    "underprediction": _of(QUANTILE, "WIS for underprediction", distributions.underprediction),
    "wql": _of(QUANTILE, "weighted quantile loss", distributions.wis, divisor="level"),
    "sql": _of(QUANTILE, "scaled quantile loss", distributions.wis, divisor="history"),
    "spl": _of(QUANTILE, "scaled pinball loss", distributions.mean_pinball, divisor="history"),
    "interval_score": _of(QUANTILE, "interval score", distributions.interval_score, interval=0),
    "msis": _of(QUANTILE, "MSIS", distributions.interval_score, interval=0, divisor="history"),
    "crps": _of(SAMPLE, "CRPS", distributions.crps),
    "fair_crps": _of(SAMPLE, "fair CRPS", distributions.fair_crps),
    "brier": _of(PMF, "Brier score", distributions.brier),
    "log_score": _of(PMF, "log score", distributions.log_score),
    "rps": _of(PMF, "ranked probability score", distributions.ranked_probability),
}


# The metric for each kind of output when none is named, in the order in which kinds are taken.
DEFAULTS = {QUANTILE: "wis", SAMPLE: "crps", PMF: "brier", MEDIAN: "mae", MEAN: "mae"}
_OTHER_NAMES = {"log": "log_score", "brier_score": "brier", "pinball_loss": "pinball"}


def find_metric(name: Any) -> Metric:
    if callable(name):
        return _own(name)
    key = re.sub(r"[- ]", "_", str(name or "mae").strip().lower())
    sized = re.fullmatch(r"(interval_score|msis)_?(\d\d?(\.\d+)?)%?", key)
    if sized and float(sized[2]):
        return replace(METRICS[sized[1]], interval=float(sized[2]))
    if key.startswith(("coverage", "interval_coverage")):
        raise InputError(
            "Coverage cannot rank models, since the widest interval would win. It is reported "
            "beside every metric of quantiles, such as wis."
        )
    if (key := _OTHER_NAMES.get(key, key)) not in METRICS:
        raise InputError(f"Forecasts have no metric {name!r}. Choose from {', '.join(METRICS)}.")
    return METRICS[key]


def name_of(metric: Metric) -> str:
    return next((name for name, known in METRICS.items() if known is metric), metric.label)


def kinds_for(name: Any) -> tuple[str, ...]:
    """The kinds of output that this metric takes, best first. A table's own takes any."""
    try:
        return find_metric(name).takes if name else tuple(DEFAULTS)
    except InputError:
        return tuple(DEFAULTS)


def _own(function: Callable[..., Any]) -> Metric:
    """A function of (actual, forecast), or of a distribution: (actual, values, levels)."""
    label = getattr(function, "__name__", type(function).__name__)
    try:
        given = inspect.signature(function).parameters.values()
    except ValueError:  # written in C
        return Metric(label, function=function)
    if sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in given) < 3:
        return Metric(label, function=function)

    def of_block(actual: np.ndarray, block: OutputBlock) -> np.ndarray:
        levels, losses = np.array(block.levels, float), np.full(block.size, np.nan)
        values = np.transpose(block.columns)
        for row in np.flatnonzero(~np.isnan(actual)):
            losses[row] = function(actual[row], values[row].copy(), levels.copy())
        return losses

    return Metric(label, takes=(QUANTILE, SAMPLE, PMF), of_block=of_block, function=function)


def mean_losses(
    metric: Metric, actual: np.ndarray, forecasts: Collection[np.ndarray], starts: np.ndarray
) -> np.ndarray:
    """Series x models. A missing forecast makes its cell NaN."""
    from deadheat.analysis.scoring.kernels import mean_loss_kernel

    counts, means = np.diff(starts, append=len(actual)), np.empty((len(forecasts), len(starts)))
    for forecast, out in zip(forecasts, means, strict=True):
        mean_loss_kernel(metric.loss)(actual, forecast, starts, counts, out)
    return means.T


def mean_errors(
    metric: Metric, actual: np.ndarray, forecasts: Collection[np.ndarray], starts: np.ndarray
) -> np.ndarray:
    """Series x models, before the metric's divisor."""
    return metric.from_mean(mean_losses(metric, actual, forecasts, starts))


def mean_level(actual: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Each series' mean |actual|, the divisor of the normalised metrics."""
    return np.add.reduceat(np.abs(actual), starts) / np.diff(starts, append=len(actual))


def naive_error(
    metric: Metric, history: np.ndarray, starts: np.ndarray, lengths: np.ndarray, season: int
) -> np.ndarray:
    """The divisor of MASE and RMSSE, from the first `lengths` values of each series.

    It is NaN for a series with no more than a season of history.
    """
    from deadheat.analysis.scoring.kernels import mean_loss_kernel

    counts, means = np.maximum(lengths - season, 0).astype(np.intp), np.empty(len(starts))
    mean_loss_kernel(metric.loss)(history[season:], history, starts, counts, means)
    return metric.from_mean(means)
