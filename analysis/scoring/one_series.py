"""The loss in each window of forecasts, and the periods that it covers."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.scoring.metrics import Metric, mean_losses
from deadheat.analysis.tables.forecasts import Forecasts
from deadheat.analysis.tables.rows import run_starts


@dataclass(frozen=True, eq=False)
class WindowLosses:
    """`losses` is windows x models. A window covers the times after its origin, up to its end.

    `errors` is each model's `metric` over all the windows, and `calibration` has its row of any
    coverage and parts of WIS.
    """

    series: str
    metric: str
    errors: pd.Series
    losses: np.ndarray
    origins: np.ndarray
    ends: np.ndarray
    notes: tuple[str, ...]
    calibration: pd.DataFrame = field(default_factory=pd.DataFrame)


def window_losses(table: Forecasts, metric: Metric) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean losses, origin and end of each window, in order of origin."""
    origin, target = reaches(table)
    order = np.lexsort((target, origin))
    starts = run_starts(origin[order])
    forecasts = [forecast[order] for forecast in table.models.values()]
    means = mean_losses(metric, table.actual[order], forecasts, starts)
    means[~np.isfinite(means)] = np.nan
    return means, origin[order][starts], np.maximum.reduceat(target[order], starts)


def reaches(table: Forecasts) -> tuple[np.ndarray, np.ndarray]:
    """Each row's origin and target on one scale. Where that is in doubt, windows overlap more."""
    window = table.window if table.cutoff is None else table.cutoff
    ahead = table.ahead
    if table.time is not None and table.cutoff is not None:
        # A nowcast's period is not yet known at its cutoff, so its window starts earlier.
        early = max(int((table.cutoff - table.time).max()) + 1, 0) if table.has_nowcasts else 0
        return table.cutoff, table.time + early
    if table.time is not None and ahead is not None:
        return table.time - ahead, table.time
    if table.time is not None and window is not None:
        starts = table.window_starts
        return table.time[starts].repeat(np.diff(starts, append=len(window))) - 1, table.time
    if ahead is not None and window is not None:
        return window, window + ahead
    raise Ambiguity(
        "With one series, or across rounds, models are compared over windows, but nothing tells "
        "when each forecast was made. Beside the dates, add a column `cutoff` with the last date "
        "known. If every forecast looked equally far ahead, say how far with --steps.",
        Choice("each forecast was made one period ahead", steps="1"),
    )
