"""From the names and objects that users give as models to forecasters."""

import inspect
import pkgutil
from collections.abc import Iterable, Mapping
from copy import deepcopy
from importlib.util import find_spec
from typing import Any

import numpy as np

from deadheat.analysis.backtest.forecaster import Forecaster, Predict, baselines
from deadheat.analysis.backtest.regression import Lags, least_squares, regressor
from deadheat.analysis.checks import require_count
from deadheat.analysis.exceptions import InputError
from deadheat.analysis.spelling import identity
from deadheat.analysis.tables.forecasts import KEY_COLUMNS

BUILT_IN = ("naive", "seasonal_naive", "drift", "mean", "lag_regression")
STATISTICAL = ("ets", "theta", "arima")
_OTHER_NAMES = {"snaive": "seasonal_naive", "seasonalnaive": "seasonal_naive"}

Models = str | Iterable[Any] | Mapping[str, Any]


def choose_forecasters(models: Models | None, lags: Lags) -> dict[str, Forecaster]:
    if models is None:
        models = [name for name in BUILT_IN if name != "seasonal_naive" or lags.season > 1]
    if isinstance(models, str):
        models = [name for name in models.split(",") if name.strip()]
    if not isinstance(models, Iterable) or hasattr(models, "predict"):  # a forest is iterable
        models = [models]
    pairs = models.items() if isinstance(models, Mapping) else [(_name(m), m) for m in models]
    chosen: dict[str, Forecaster] = {}
    for name, model in pairs:
        if identity(str(name)) in map(identity, ("", *KEY_COLUMNS, *chosen)):
            raise InputError(f"The model name {name!r} is empty or taken. Give each model its own.")
        chosen[str(name)] = _by_name(model, lags) if isinstance(model, str) else _own(model, lags)
    if not chosen:
        raise InputError(f"Give --models at least one of {', '.join(BUILT_IN + STATISTICAL)}.")
    return chosen


def _name(model: Any) -> str:
    if not isinstance(model, str):
        return getattr(model, "__name__", type(model).__name__)
    if ":" in model:
        return model.partition(":")[2].strip()
    name = model.strip().lower().replace("-", "_").replace(" ", "_")
    return _OTHER_NAMES.get(name, name)


def _by_name(text: str, lags: Lags) -> Forecaster:
    if ":" in text:
        try:
            model = pkgutil.resolve_name(text.strip())
        except Exception as error:
            raise InputError(f"Cannot load the model {text!r}: {error}") from error
        return _own(model, lags)
    name = _name(text)
    if name in BUILT_IN:
        return (baselines(lags.season) | {"lag_regression": least_squares(lags)})[name]
    if name not in STATISTICAL:
        raise InputError(
            f"There is no model {text.strip()!r}. Choose from {', '.join(BUILT_IN + STATISTICAL)}, "
            "or name your own as module:object."
        )
    if not find_spec("statsmodels"):
        raise InputError(
            f'{name} needs statsmodels. In a clone of deadheat, run: pip install ".[forecasters]"'
        )
    from deadheat.analysis.backtest.statistical import Statistical

    return Statistical(lags.season, lags.context).forecaster(name)


def _own(model: Any, lags: Lags) -> Forecaster:
    """A function of (context, horizon), an object with such a `predict`, or a regressor."""
    if isinstance(model, type):
        try:
            model = model()
        except TypeError as error:
            raise InputError(f"Give an instance of {model.__name__}: {error}") from error
    if hasattr(model, "get_params") and hasattr(model, "predict") and not _takes(model, "horizon"):
        return regressor(model, lags)
    if not hasattr(model, "predict") and not callable(model):
        raise InputError(
            f"{_name(model)} is no forecaster. Give a function of (context, horizon), an object "
            "with fit(training) and predict(context, horizon), or a scikit-learn regressor."
        )

    def fit(training: np.ndarray) -> Predict:
        if not hasattr(model, "predict"):
            return model
        fresh = deepcopy(model)  # so that nothing learnt from one series reaches the next
        if hasattr(fresh, "fit"):
            fresh.fit(training)
        return fresh.predict

    if (reach := getattr(model, "horizon", None)) is not None:
        require_count(f"The horizon of {_name(model)}", reach)
    return Forecaster(fit, reach=reach, gives_quantiles=_takes(model, "quantiles"))


def _takes(model: Any, parameter: str) -> bool:
    try:
        return parameter in inspect.signature(getattr(model, "predict", model)).parameters
    except ValueError:  # written in C
        return False
