"""Backtests against statsforecast, and metrics against utilsforecast, on one thread.

    python benchmarks/backtest.py baselines --m3 m3_monthly_history.parquet
    python benchmarks/backtest.py metrics --series 100000

statsforecast needs pandas 2, so give it an environment of its own. Both sides get the same
DataFrame, and their results must agree before anything is timed.
"""

import argparse
from functools import partial

import numpy as np
import pandas as pd
import pyarrow
from timing import best_seconds
from utilsforecast import losses

import deadheat

MODELS = ["naive", "seasonal_naive", "drift", "mean"]
HORIZON, STEP, WINDOWS, SEASON = 6, 6, 3, 12
SAMPLE = 2000


def m3(path):
    """The 1428 monthly histories, from a table of series, period number and value."""
    table = pd.read_parquet(path).set_axis(["unique_id", "ds", "y"], axis=1)
    return table.assign(ds=(np.datetime64("1990-01") + table["ds"].to_numpy(int)).astype("M8[ns]"))


def synthetic(n_series):
    """Monthly random walks of 48 to 72 values."""
    rng = np.random.default_rng(0)
    lengths = rng.integers(48, 73, n_series)
    months = np.arange(lengths.sum()) - np.repeat(lengths.cumsum(), lengths)
    names = pd.Index([f"series{number:06}" for number in range(n_series)])
    dates = (np.datetime64("2024-01") + months).astype("M8[ns]")
    values = 1e5 + rng.normal(size=len(dates)).cumsum()
    return pd.DataFrame({"unique_id": names.repeat(lengths), "ds": dates, "y": values})


def our_backtest(series):
    settings = {"horizon": HORIZON, "step": STEP, "windows": WINDOWS}
    return deadheat.backtest(series, models=MODELS, **settings).forecasts


def baselines(series, rounds):
    from statsforecast import StatsForecast, models

    peers = [models.Naive(), models.SeasonalNaive(SEASON), models.RandomWalkWithDrift()]
    peer = StatsForecast([*peers, models.HistoricAverage()], freq="MS")
    # Refitting is statsforecast's quicker way to these forecasts.
    theirs = partial(peer.cross_validation, h=HORIZON, step_size=STEP, n_windows=WINDOWS)
    sample = series[series["unique_id"].isin(series["unique_id"].unique()[:SAMPLE])]
    np.testing.assert_allclose(
        our_backtest(sample).iloc[:, 3:], theirs(df=sample).iloc[:, 3:], 1e-5
    )
    contestants = partial(our_backtest, series), partial(theirs, df=series)
    yield "four baselines", *best_seconds(*contestants, rounds=rounds)


def metrics(series, rounds):
    forecasts = our_backtest(series)
    pooled = forecasts.drop(columns="cutoff")  # or utilsforecast would score each window apart
    training = series[series.groupby("unique_id").cumcount(ascending=False) >= WINDOWS * STEP]
    scaled = {"seasonality": SEASON, "train_df": training}

    def ours(metric):
        history = {"history": training} if metric in ("mase", "rmsse") else {}
        return deadheat.compare(forecasts, metric=metric, **history).data.errors

    def theirs(metric):
        more = scaled if metric in ("mase", "rmsse") else {}
        return getattr(losses, metric)(pooled, MODELS, **more)

    for metric, unit in {
        "mae": 1,
        "rmse": 1,
        "mape": 100,
        "smape": 200,
        "mase": 1,
        "rmsse": 1,
    }.items():
        np.testing.assert_allclose(ours(metric), unit * theirs(metric)[MODELS], 1e-6)
        yield metric, *best_seconds(partial(ours, metric), partial(theirs, metric), rounds=rounds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=["baselines", "metrics"])
    parser.add_argument("--m3", help="a Parquet file of M3's monthly histories")
    parser.add_argument("--series", type=int, default=100_000, help="how many synthetic series")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    pyarrow.set_cpu_count(1)
    series = m3(given.m3) if given.m3 else synthetic(given.series)
    print(
        f"{series['unique_id'].nunique():,} series, {len(series):,} values, pandas {pd.__version__}"
    )
    print(f"{'':16}{'deadheat':>10}{'peer':>10}{'ratio':>8}")
    for name, ours, theirs in {"baselines": baselines, "metrics": metrics}[given.case](
        series, given.rounds
    ):
        print(f"{name:16}{ours:9.3f}s{theirs:9.3f}s{theirs / ours:7.1f}x")


if __name__ == "__main__":
    main()
