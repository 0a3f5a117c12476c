"""The divisor of MASE and RMSSE, from what was known at each series' first origin."""

from dataclasses import replace

import numpy as np

from deadheat.analysis.errors import InputError
from deadheat.analysis.forecasts.metrics import Metric, naive_error
from deadheat.analysis.forecasts.panel import Panel
from deadheat.analysis.forecasts.read_series import open_table, series_in
from deadheat.analysis.forecasts.table import Forecasts
from deadheat.analysis.reading.columns import find_column
from deadheat.analysis.reading.options import ReadOptions


def read_history(options: ReadOptions) -> Panel:
    """The history may name its columns as the forecasts do, or in a usual way of its own."""
    assert options.history is not None
    frame = open_table(options.history, replace(options, sheet=None, ignore=()))

    def if_there(names: str | None) -> str | None:
        return names if names and all(find_column(frame, n) for n in names.split(",")) else None

    own = replace(
        options,
        series_col=if_there(options.series_col),
        time_col=if_there(options.time_col),
        value_col=if_there(options.actual_col),
        cluster=None,
    )
    return series_in(frame, own, ignore_gaps=None)


def history_scale(table: Forecasts, history: Panel, metric: Metric, season: int) -> np.ndarray:
    """For each series of `table`; NaN where the history lacks it or is too short."""
    same = history.names.equals(table.names)
    place = np.arange(len(table.names)) if same else history.names.get_indexer(table.names)
    if (place < 0).any():
        place = history.names.str.lower().get_indexer(table.names.str.lower())
    if len(history.names) == len(table.names) == 1:
        place[:] = 0  # a lone series often has no name
    lengths = history.lengths
    if table.clock is not None:
        limit = np.zeros(len(history.names) + 1, np.int32)
        limit[place] = _first_unknown(table, table.clock, history.clock)
        known = history.time < limit[:-1].repeat(history.lengths)
        if not known.all():
            lengths = np.add.reduceat(known, history.starts, dtype=np.int32)
    scale = naive_error(metric, history.values, history.starts, lengths, season)
    return np.append(scale, np.nan)[place]


def _first_unknown(table: Forecasts, clock: np.ndarray, history_clock: np.ndarray) -> np.ndarray:
    """For each series, the first time of `history_clock` that lies past its first origin."""
    if (clock.dtype.kind == "M") != (history_clock.dtype.kind == "M"):
        raise InputError(
            "One of the forecasts and the history has dates, and the other has period numbers. "
            "Use the same in both, so that the history can be cut at the first origin."
        )
    if table.cutoff is not None:
        return np.searchsorted(history_clock, clock[table.cutoff[table.starts]], "right")
    assert table.time is not None
    return np.searchsorted(history_clock, clock[np.minimum.reduceat(table.time, table.starts)])
