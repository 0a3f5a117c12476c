"""statsforecast needs pandas 2, so these tests run in an environment of their own."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from deadheat import backtest, compare

NAMES = {"naive": "Naive", "seasonal_naive": "SeasonalNaive", "drift": "RandomWalkWithDrift"}
NAMES |= {"mean": "HistoricAverage"}


@pytest.fixture(scope="module")
def series():
    rng = np.random.default_rng(0)
    parts = [
        pd.DataFrame(
            {
                "unique_id": f"s{n}",
                "ds": pd.date_range(f"{1900 + n}-01-01", periods=n, freq="MS"),
                "y": 100 + rng.normal(size=n).cumsum(),
            }
        )
        for n in (60, 61, 75, 99)
    ]
    return pd.concat(parts, ignore_index=True)


@pytest.fixture(scope="module")
def cross_validation(library):
    def run(names, **settings):
        catalogue = library("statsforecast.models")
        models = [
            getattr(catalogue, NAMES[name])(*[12] * ("seasonal" in name), alias=name)
            for name in names
        ]
        return library("statsforecast").StatsForecast(models, "MS").cross_validation(**settings)

    return run


@pytest.mark.parametrize("refit", [False, True])
@pytest.mark.parametrize("context", [None, 17])
@pytest.mark.parametrize(("horizon", "step", "windows"), [(1, 1, 5), (18, 1, 3), (4, 7, 4)])
def test_windows_and_baselines(series, cross_validation, horizon, step, windows, context, refit):
    names = list(NAMES)[: 4 if refit else 2]  # statsforecast runs drift and mean only with refit
    theirs = cross_validation(
        names,
        df=series,
        h=horizon,
        step_size=step,
        n_windows=windows,
        input_size=context,
        refit=refit,
    )
    settings = {"horizon": horizon, "step": step, "windows": windows, "context": context}
    ours = backtest(series, refit=refit, models=names, **settings).forecasts
    pd.testing.assert_frame_equal(ours, theirs, check_dtype=False, rtol=1e-6)


@pytest.mark.parametrize(
    ("metric", "factor"),
    {"mae": 1, "rmse": 1, "mape": 100, "smape": 200, "mase": 1, "rmsse": 1}.items(),
)
def test_metrics_of_their_output(series, cross_validation, library, metric, factor):
    forecasts = cross_validation(NAMES, df=series, h=6, step_size=3, n_windows=3)
    loss = getattr(library("utilsforecast.losses"), metric)
    if metric in ("mase", "rmsse"):
        training = series[series.groupby("unique_id").cumcount(ascending=False) >= 12]
        loss = partial(loss, seasonality=12, train_df=training)
    theirs = loss(forecasts.drop(columns="cutoff"), list(NAMES))[list(NAMES)]
    ours = compare(forecasts, metric=metric, history=series, procedures="nemenyi").data.errors
    np.testing.assert_allclose(ours, factor * theirs, rtol=1e-5)
