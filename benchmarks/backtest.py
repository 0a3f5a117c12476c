"""Backtests against statsforecast, and metrics against utilsforecast, on one thread.

    python benchmarks/backtest.py baselines --m3 FOLDER
    python benchmarks/backtest.py metrics --series 100000

FOLDER holds m3_monthly_history.parquet (series, t, value) and m3_monthly_forecasts.parquet
(series, step, actual, and a column for each entrant). statsforecast needs pandas 2, so give it an
environment of its own. Both sides start from DataFrames, and must agree before they are timed.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
from timing import best_seconds
from utilsforecast import losses
from utilsforecast.evaluation import evaluate

import deadheat

MODELS = ["naive", "seasonal_naive", "drift", "mean"]
HORIZON, STEP, WINDOWS, SEASON = 6, 6, 3, 12
UNITS = {"mae": 1, "rmse": 1, "mape": 100, "smape": 200, "mase": 1, "rmsse": 1}
SCALED = {"mase", "rmsse"}
CHECKED_SERIES = 2000


def months(numbers):
    return (np.datetime64("1990-01") + np.asarray(numbers, int)).astype("M8[ns]")


def m3(folder):
    """The 1428 monthly histories, and the forecasts of the 24 entrants."""
    names = {"series": "unique_id", "t": "ds", "step": "ds", "value": "y", "actual": "y"}
    history, forecasts = (
        pd.read_parquet(folder / f"m3_monthly_{part}.parquet").rename(columns=names)
        for part in ("history", "forecasts")
    )
    known = forecasts["unique_id"].map(history.groupby("unique_id")["ds"].max())
    forecasts["ds"] = months(known + forecasts["ds"])
    return history.assign(ds=months(history["ds"])), forecasts


def synthetic(n_series):
    """Monthly random walks of 48 to 72 values."""
    rng = np.random.default_rng(0)
    lengths = rng.integers(48, 73, n_series)
    dates = months(np.arange(lengths.sum()) - np.repeat(lengths.cumsum(), lengths))
    names = pd.Index([f"series{number:06}" for number in range(n_series)])
    values = 1e5 + rng.normal(size=len(dates)).cumsum()
    return pd.DataFrame({"unique_id": names.repeat(lengths), "ds": dates, "y": values})


def our_backtest(series):
    settings = {"horizon": HORIZON, "step": STEP, "windows": WINDOWS}
    return deadheat.backtest(series, models=MODELS, **settings).forecasts


def baselines(series, rounds):
    from statsforecast import StatsForecast, models

    peers = [models.Naive(), models.SeasonalNaive(SEASON), models.RandomWalkWithDrift()]
    peer = StatsForecast([*peers, models.HistoricAverage()], freq="MS")
    theirs = partial(peer.cross_validation, h=HORIZON, step_size=STEP, n_windows=WINDOWS)
    sample = series[series["unique_id"].isin(series["unique_id"].unique()[:CHECKED_SERIES])]
    expected = theirs(df=sample).iloc[:, 3:]
    np.testing.assert_allclose(our_backtest(sample).iloc[:, 3:], expected, 1e-5)
    contestants = partial(our_backtest, series), partial(theirs, df=series)
    yield "four baselines", *best_seconds(*contestants, rounds=rounds)


def metrics(history, forecasts, rounds):
    # With its cutoffs, utilsforecast would score each window apart.
    pooled = forecasts.drop(columns="cutoff", errors="ignore")
    models = list(pooled.columns[3:])
    scaled = {"seasonality": SEASON, "train_df": history}

    def ours(names):
        return deadheat.score(forecasts, names, history=history)

    def theirs(names):
        more = dict.fromkeys(SCALED, scaled)
        return [getattr(losses, name)(pooled, models, **more.get(name, {})) for name in names]

    def evaluated(names):
        functions = [getattr(losses, name) for name in names]
        if SCALED.isdisjoint(names):
            return evaluate(pooled, functions, models)
        seasonal = {name: partial(getattr(losses, name), seasonality=SEASON) for name in SCALED}
        return evaluate(pooled, list(map(seasonal.get, names, functions)), models, history)

    expected = [unit * e[models] for unit, e in zip(UNITS.values(), theirs(UNITS), strict=True)]
    np.testing.assert_allclose(ours(list(UNITS))[models], pd.concat(expected), 1e-6)
    for names in (["mae"], ["smape"], ["mase"], list(UNITS)):
        label = f"{names[0] if len(names) == 1 else 'six metrics'}, {len(models)} models"
        contestants = (partial(run, names) for run in (ours, theirs, evaluated))
        yield label, *best_seconds(*contestants, rounds=rounds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=["baselines", "metrics"])
    parser.add_argument("--m3", type=Path, metavar="FOLDER", help="in place of synthetic series")
    parser.add_argument("--series", type=int, default=100_000, help="how many synthetic series")
    parser.add_argument("--rounds", type=int, default=1)
    given = parser.parse_args()
    pyarrow.set_cpu_count(1)
    series, forecasts = m3(given.m3) if given.m3 else (synthetic(given.series), None)
    if given.case == "baselines":
        rows = baselines(series, given.rounds)
    elif given.m3:
        rows = metrics(series, forecasts, given.rounds)
    else:
        past = series.groupby("unique_id").cumcount(ascending=False) >= WINDOWS * STEP
        rows = metrics(series[past], our_backtest(series), given.rounds)
    print(f"{series['unique_id'].nunique():,} series, pandas {pd.__version__}")
    peers = ["statsforecast"] if given.case == "baselines" else ["loss functions", "evaluate"]
    print(f"{'':24}{'deadheat':>10}", *(f"{peer:>17}" for peer in peers))
    for name, ours, *theirs in rows:
        print(f"{name:24}{ours:9.4f}s", *(f"{t:9.4f}s{t / ours:6.1f}x" for t in theirs))


if __name__ == "__main__":
    main()
