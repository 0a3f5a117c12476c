"""`deadheat.backtest`: roll forecasters over raw series, and judge them."""

from pathlib import Path
from typing import Unpack

from deadheat.analysis.backtest.catalogue import Models, choose_forecasters
from deadheat.analysis.backtest.regression import Lags
from deadheat.analysis.backtest.rolling import long_enough, roll
from deadheat.analysis.backtest.schedule import Schedule
from deadheat.analysis.checks import require_count
from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io.files import with_files
from deadheat.analysis.io.sources import Source
from deadheat.analysis.keywords import picked, settled
from deadheat.analysis.loading import load_series
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.rules.rules import Rules
from deadheat.analysis.scoring.metrics import find_metric
from deadheat.analysis.scoring.steps import parse_steps
from deadheat.analysis.tables.outputs import QUANTILE
from deadheat.app.backtest.keywords import BacktestKeywords, Scheduling
from deadheat.app.backtest.result import FILES, Backtest
from deadheat.app.output import OutputFolder
from deadheat.app.rendering import console
from deadheat.app.signatures import taking


@taking(BacktestKeywords)
def backtest(
    source: Source,
    *,
    models: Models | None = None,
    out: str | Path | None = None,
    progress: bool = False,
    **options: Unpack[BacktestKeywords],
) -> Backtest:
    """Forecast windows that end with each series, and judge the forecasts.

    Parameters
    ----------
    source : path, open file or DataFrame
        Series as `unique_id, ds, y`, or a wide table.
    models : list or dict, optional
        Built-in names, functions of (context, horizon), objects with `fit(training)` and
        `predict(context, horizon)`, and scikit-learn regressors. A dictionary names them. With
        `quantiles`, a model that has a parameter of that name returns steps x levels.
    out : str or Path, optional
        A folder for the report, its figures and its tables.
    progress : bool
        Show a progress bar on standard error.
    **options
        The windows, the reading and the judging: the command's flags, as keywords.

    Returns
    -------
    Backtest

    Examples
    --------
    >>> result = deadheat.backtest(deadheat.example()["series"], horizon=6, models="naive,drift")
    >>> list(result.forecasts)
    ['unique_id', 'ds', 'cutoff', 'y', 'naive', 'drift']
    """
    values = settled(BacktestKeywords, options)
    reading = ReadOptions.among(values)
    rules = Rules.among(values).but(ignore=())  # here it names columns of series, not models
    levels = reading.levels
    reading = reading.but(metric=reading.metric or "wis") if levels else reading
    if (metric := find_metric(reading.metric)).of_block and not levels:
        raise InputError(f"The {metric.label} is of distributions. Give --quantiles 0.1,0.5,0.9.")
    if QUANTILE not in metric.takes:
        raise InputError(f"A backtest gives points and quantiles, which have no {metric.label}.")
    if reading.steps is not None:
        parse_steps(reading.steps)
    source, inputs = with_files(source, reading)
    if out is not None:
        OutputFolder(out, "backtest", inputs).check(*FILES)
    panel = load_series(source, reading, "close" if values["ignore_gaps"] else "refuse")
    season = panel.season if reading.season is None else reading.season
    require_count("--season", season)
    schedule = Schedule.of(season, **picked(Scheduling, values))
    lags = Lags(values["lags"], values["model_horizon"], season, schedule.context)
    forecasters = choose_forecasters(models, lags)
    panel = long_enough(panel, schedule, forecasters, rules.missing, levels)
    total = len(panel.names) * schedule.windows * len(forecasters)
    with console.progress("Forecasting", total, progress) as advance:
        rows = roll(panel, schedule, forecasters, rules.missing, advance, levels)
    rows = rows.noting(schedule.describe(season))
    result = Backtest(panel, schedule, rows, reading, rules, inputs=inputs)
    if out is not None:
        result.save(out)
    return result
