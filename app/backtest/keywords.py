"""The options of `backtest`."""

from typing import Annotated, TypedDict

from deadheat.analysis.keywords import Option, topic
from deadheat.analysis.options import MetricChoice, SeriesReading, Testing

Count = int | None


@topic("The windows")
class Scheduling(TypedDict, total=False):
    horizon: Annotated[Count, Option("Periods in a window. Default: a season.", "N")]
    step: Annotated[Count, Option("Periods between origins. Default: the horizon.", "N")]
    windows: Annotated[int, Option("How many windows. The last ends with the series.", "N", 3)]
    context: Annotated[Count, Option("Periods that a forecast sees. Default: all.", "N")]
    gap: Annotated[int, Option("Periods between the end of training and the origin.", "N", 0)]
    refit: Annotated[bool, Option("Train again for every window.", default=False, flag="--refit")]


@topic("The models")
class Forecasting(TypedDict, total=False):
    lags: Annotated[Count, Option("Past values that a regression uses.", "N")]
    model_horizon: Annotated[
        int,
        Option("Steps that a regression predicts before it feeds on its own forecasts.", "N", 1),
    ]
    ignore_gaps: Annotated[
        bool,
        Option(
            "Take rows as consecutive, as for trading days.", default=False, flag="--ignore-gaps"
        ),
    ]


class BacktestKeywords(Scheduling, Forecasting, MetricChoice, SeriesReading, Testing, total=False):
    pass
