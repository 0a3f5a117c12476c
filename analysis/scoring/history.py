"""The divisor of MASE and RMSSE, from what was known at each series' first origin."""

import numpy as np
import pandas as pd

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.scoring.metrics import Metric, mean_errors, naive_error
from deadheat.analysis.tables.forecasts import Forecasts
from deadheat.analysis.tables.labels import NAMELESS
from deadheat.analysis.tables.panel import Panel
from deadheat.analysis.tables.spacing import Spacing, find_spacing

_ROUND_OFF = 1e-14


def history_scale(table: Forecasts, history: Panel, metric: Metric, season: int) -> np.ndarray:
    """For each series of `table`; NaN where the history lacks it or is too short."""
    same = history.names.equals(table.names)
    place = np.arange(len(table.names)) if same else history.names.get_indexer(table.names)
    if (place < 0).any():
        place = history.names.str.lower().get_indexer(table.names.str.lower())
    if len(history.names) == len(table.names) == 1 and NAMELESS in (*history.names, *table.names):
        place[:] = 0
    lengths = history.lengths
    if table.clock is not None:
        limit = np.zeros(len(history.names) + 1, np.int32)
        limit[place] = _first_unknown(table, table.clock, history.clock)
        known = history.time < limit[:-1].repeat(history.lengths)
        if not known.all():
            lengths = np.add.reduceat(known, history.starts, dtype=np.int32)
    elif _ends_with_actuals(table, history, place):
        raise InputError(
            "The history ends with the very actuals that are scored, and the forecasts have no "
            "dates to cut it by. Add their dates, or end the history at the first origin."
        )
    if history.spacing is None:
        scale = naive_error(metric, history.values, history.starts, lengths, season)
    else:
        scale = _naive_error_across_gaps(metric, history, history.spacing, lengths, season)
    scale[scale <= _ROUND_OFF * np.abs(history.values[history.starts])] = 0
    return np.append(scale, np.nan)[place]


def _naive_error_across_gaps(
    metric: Metric, history: Panel, spacing: Spacing, lengths: np.ndarray, season: int
) -> np.ndarray:
    """From the pairs of values, among each series' first `lengths`, that lie one season apart."""
    series = np.arange(len(lengths)).repeat(history.lengths)
    ticks = spacing.ticks[history.time]
    rows = pd.MultiIndex.from_arrays([series, ticks]).drop_duplicates()
    if len(rows) < len(series):
        raise InputError("The history's dates are not evenly spaced. Give one for each period.")
    earlier = rows.get_indexer(pd.MultiIndex.from_arrays([series, ticks - season * spacing.period]))
    paired = (earlier >= 0) & (np.arange(len(series)) < (history.starts + lengths)[series])
    starts = np.searchsorted(series[paired], np.arange(len(lengths)))
    return mean_errors(metric, history.values[paired], [history.values[earlier[paired]]], starts)[
        :, 0
    ]


def _ends_with_actuals(table: Forecasts, history: Panel, place: np.ndarray) -> bool:
    """Whether the last two actuals of every series are its history's, and not merely flat."""
    last = np.append(table.starts[1:], len(table.actual))[place >= 0, None] - [2, 1]
    ends = (history.starts + history.lengths)[place[place >= 0], None] - [2, 1]
    actuals = table.actual.take(last, mode="clip")
    return bool(
        np.diff(actuals).any() and (actuals == history.values.take(ends, mode="clip")).all()
    )


def _first_unknown(table: Forecasts, clock: np.ndarray, history_clock: np.ndarray) -> np.ndarray:
    """For each series, the first time of `history_clock` that lies past its first origin."""
    if (clock.dtype.kind == "M") != (history_clock.dtype.kind == "M"):
        raise InputError(
            "One of the forecasts and the history has dates, and the other has period numbers. "
            "Use the same in both, so that the history can be cut at the first origin."
        )
    if table.cutoff is not None:
        known = np.searchsorted(history_clock, clock[table.cutoff[table.starts]], "right")
        assert table.time is not None
        return np.minimum(known, np.searchsorted(history_clock, clock[table.time[table.starts]]))
    assert table.time is not None
    if table.ahead is None:
        return np.searchsorted(history_clock, clock[np.minimum.reduceat(table.time, table.starts)])
    # The periods between an origin and its target may stand on neither clock.
    both = np.union1d(history_clock, clock)
    past, scored = np.searchsorted(both, history_clock), np.searchsorted(both, clock)
    spacing = find_spacing(both, past[:-1], past[1:])
    origins = spacing.ticks[scored][table.time] - table.ahead * spacing.period
    return np.searchsorted(spacing.ticks[past], np.minimum.reduceat(origins, table.starts), "right")
