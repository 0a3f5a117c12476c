"""What the rolling origin asks of a model, and the four baselines."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

Predict = Callable[..., np.ndarray]


@dataclass(frozen=True)
class Forecaster:
    """`fit(training)` returns `predict(context, horizon)`.

    A `batched` model gets series x periods arrays; any other gets one series at a time. It is
    never asked for more than `reach` steps at once, nor shown more than `most_context` periods.
    If it `gives_quantiles`, `predict` also takes their levels, and returns steps x levels.
    """

    fit: Callable[[np.ndarray], Predict]
    batched: bool = False
    reach: int | None = None
    least_context: int = 1
    least_training: int = 1
    most_context: int | None = None
    gives_quantiles: bool = False


def _seasonal_naive(context: np.ndarray, horizon: int, season: int) -> np.ndarray:
    return context[:, np.arange(horizon) % season - season]


def _drift(context: np.ndarray, horizon: int) -> np.ndarray:
    slope = (context[:, -1:] - context[:, :1]) / (context.shape[1] - 1)
    return context[:, -1:] + slope * np.arange(1, horizon + 1)


def _mean(context: np.ndarray, horizon: int) -> np.ndarray:
    return context.mean(axis=1, keepdims=True).repeat(horizon, axis=1)


def baselines(season: int) -> dict[str, Forecaster]:
    """They train nothing: each is a rule applied to the context."""

    def rule(predict: Predict, least_context: int) -> Forecaster:
        return Forecaster(lambda training: predict, batched=True, least_context=least_context)

    return {
        "naive": rule(partial(_seasonal_naive, season=1), 1),
        "seasonal_naive": rule(partial(_seasonal_naive, season=season), season),
        "drift": rule(_drift, 2),
        "mean": rule(_mean, 1),
    }
