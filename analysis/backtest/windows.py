"""One model's forecasts from each origin. It is only ever handed values up to that origin."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from deadheat.analysis.backtest.forecaster import Forecaster, Predict
from deadheat.analysis.backtest.schedule import Schedule

FEWEST_TRIALS, MOST_TRIALS = 4, 40


def forecast_windows(
    values: np.ndarray,
    schedule: Schedule,
    model: Forecaster,
    levels: Sequence[float],
    advance: Callable[[int], None],
) -> np.ndarray:
    """(1 + levels) x series x windows x steps: the point forecast, then each quantile."""
    if _gives_own(model, schedule, levels):
        asked = sorted({*levels, 0.5})
        found = _roll(values, schedule, _asked_for(model, asked), advance, (len(asked),))
        return np.moveaxis(found, -1, 0)[[asked.index(level) for level in (0.5, *levels)], None]
    if levels and model.gives_quantiles:  # past its reach it feeds on its own medians
        model = _asked_for(model, [0.5])
    points = _roll(values, schedule, model, advance).reshape(-1, schedule.windows, schedule.horizon)
    if not levels:
        return points[None]
    return np.concatenate([points[None], points + _offsets(values, schedule, model, levels)])


def least_history(model: Forecaster, schedule: Schedule, levels: Sequence[float] = ()) -> int:
    """The values that it needs before the first origin."""
    least = max(model.least_context, model.least_training + schedule.gap)
    if not levels or _gives_own(model, schedule, levels):
        return least
    return least + schedule.horizon + FEWEST_TRIALS - 1


def _asked_for(model: Forecaster, levels: list[float]) -> Forecaster:
    def fit(training: np.ndarray) -> Predict:
        return partial(model.fit(training), quantiles=np.array(levels))

    return replace(model, fit=fit)


def _gives_own(model: Forecaster, schedule: Schedule, levels: Sequence[float]) -> bool:
    return bool(levels) and model.gives_quantiles and (model.reach or np.inf) >= schedule.horizon


def _offsets(
    values: np.ndarray, schedule: Schedule, model: Forecaster, levels: Sequence[float]
) -> np.ndarray:
    """From each point to its quantiles, by the model's errors in trials before the first origin."""
    from scipy.special import stdtrit

    known = values[..., : schedule.origins(values.shape[-1])[0]]
    room = known.shape[-1] - least_history(model, schedule) - schedule.horizon + 1
    count = min(max(room // 2, FEWEST_TRIALS), MOST_TRIALS)
    trials = replace(schedule, step=1, windows=count, refit=False)
    steps = np.arange(1, schedule.horizon + 1)
    actuals = known[..., trials.origins(known.shape[-1])[:, None] + steps - 1]
    errors = (_roll(known, trials, model, lambda done: None) - actuals).reshape(
        -1, count, len(steps)
    )
    # Errors h steps ahead overlap in time. A random walk's are worth 1.5 / h as many.
    freedom = np.clip(1.5 * count / steps, 3, count)
    spread = np.sqrt((errors**2).mean(axis=1, keepdims=True))
    return stdtrit(freedom, np.reshape(levels, (-1, 1, 1, 1))) * spread


def _roll(
    values: np.ndarray,
    schedule: Schedule,
    model: Forecaster,
    advance: Callable[[int], None],
    per_step: tuple[int, ...] = (),
) -> np.ndarray:
    windows = _windows(values, schedule, model, advance, per_step)
    return np.stack(list(windows), axis=values.ndim - 1)


def _windows(
    values: np.ndarray,
    schedule: Schedule,
    model: Forecaster,
    advance: Callable[[int], None],
    per_step: tuple[int, ...],
) -> Iterator[np.ndarray]:
    origins = schedule.origins(values.shape[-1]).tolist()
    for origin in origins:
        if schedule.refit or origin == origins[0]:
            predict = _fit(
                model, values[..., : schedule.training_end(origin, origins[0])], per_step
            )
        context = values[..., schedule.context_start(origin) : origin]
        yield _forecast(
            predict, context[..., -(model.most_context or origin) :], schedule, model.reach
        )
        advance(values.size // values.shape[-1])


def _fit(model: Forecaster, training: np.ndarray, per_step: tuple[int, ...]) -> Predict:
    return (
        model.fit(training)
        if model.batched
        else partial(_checked, model.fit(training.copy()), per_step)
    )


def _forecast(
    predict: Predict, context: np.ndarray, schedule: Schedule, reach: int | None
) -> np.ndarray:
    """Past a model's reach, its own forecasts stand in for actuals in the context."""
    if reach is None or schedule.horizon <= reach:
        return predict(context, schedule.horizon)
    known = context.shape[-1]
    path = np.concatenate([context, np.empty((*context.shape[:-1], schedule.horizon))], axis=-1)
    for end in range(known, known + schedule.horizon, reach):
        steps = min(reach, known + schedule.horizon - end)
        path[..., end : end + steps] = predict(path[..., schedule.context_start(end) : end], steps)
    return path[..., known:]


def _checked(
    predict: Predict, per_step: tuple[int, ...], context: np.ndarray, horizon: int
) -> np.ndarray:
    """Others' code gets a copy, which it may change and which holds nothing past the origin."""
    forecasts = np.array(predict(context.copy(), horizon), dtype=float)
    if per_step not in ((), (1,)) and forecasts.shape != (horizon, *per_step):
        raise ValueError(
            f"it gave the shape {forecasts.shape}, not steps x levels: {(horizon, *per_step)}"
        )
    if per_step in ((), (1,)) and forecasts.size != horizon:
        raise ValueError(f"it gave {forecasts.size} forecasts when asked for {horizon}")
    return forecasts.reshape(horizon, *per_step)
