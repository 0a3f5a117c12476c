"""Rolling forecasters over series."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from deadheat.analysis.backtest.forecaster import Forecaster
from deadheat.analysis.backtest.schedule import Schedule
from deadheat.analysis.backtest.windows import forecast_windows, least_history
from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io.sources import MAX_CELLS
from deadheat.analysis.tables.faults import leave_out
from deadheat.analysis.tables.forecasts import KEY_COLUMNS, WEIGHT, Forecasts
from deadheat.analysis.tables.outputs import QUANTILE, OutputBlock, Outputs
from deadheat.analysis.tables.panel import Panel
from deadheat.analysis.wording import list_some

_BLOCK_VALUES = 2**16  # a block of series stays in the processor's cache


def long_enough(
    panel: Panel,
    schedule: Schedule,
    forecasters: dict[str, Forecaster],
    missing: str | None,
    levels: Sequence[float] = (),
) -> Panel:
    """The series that can fill the windows and still feed every model."""
    n_rows = len(panel.names) * schedule.windows * schedule.horizon
    if (cells := n_rows * (len(KEY_COLUMNS) + len(forecasters) * (1 + len(levels)))) > MAX_CELLS:
        raise InputError(
            f"The forecasts would fill {cells:,} cells; the limit is {MAX_CELLS:,}. "
            "Use fewer windows, or split the series between runs."
        )
    for name, model in forecasters.items():
        if schedule.context is not None and schedule.context < model.least_context:
            raise InputError(
                f"{name} needs a context of at least {model.least_context} periods. "
                "Raise --context, or choose other --models."
            )
    needs = {name: least_history(model, schedule, levels) for name, model in forecasters.items()}
    neediest = max(needs, key=needs.__getitem__)
    short = panel.lengths < schedule.span + needs[neediest]
    notes = leave_out(
        short,
        lambda series: f"{panel.names[series]} has {panel.lengths[series]}",
        f"The windows take {schedule.span} values and {neediest} needs {needs[neediest]} before "
        "them, so the history is too short",
        "Lower --horizon, --windows, --step or --gap",
        missing,
    )
    return panel.without(short, notes)


def roll(
    panel: Panel,
    schedule: Schedule,
    forecasters: dict[str, Forecaster],
    missing: str | None = None,
    advance: Callable[[int], None] = lambda steps: None,
    levels: Sequence[float] = (),
) -> Forecasts:
    """Every model's forecasts. `advance` is told of each window that a series has finished."""
    models, blocks, notes = {}, [], []
    for name, model in forecasters.items():
        forecasts = np.full(
            (1 + len(levels), len(panel.names), schedule.windows, schedule.horizon), np.nan
        )
        failures = {}
        for series, cause in _roll_model(panel, schedule, model, levels, forecasts, advance):
            failures[series] = f"{panel.names[series]} ({cause})"
            if missing is None:
                raise InputError(
                    f"{name} failed on series {failures[series]}. Mend the model, or go on "
                    "with --missing worst, baseline, drop-series or drop-models."
                ) from cause
        if failures:
            listed = list_some(sorted(failures), failures.__getitem__)
            notes.append(f"{name} failed on {len(failures):,} series: {listed}.")
        models[name], *quantiles = forecasts.reshape(len(forecasts), -1)
        blocks.append(
            OutputBlock(QUANTILE, len(models[name]), tuple(levels), quantiles, models[name])
        )
    rows = _with_actuals(panel, schedule, models, (*panel.notes, *notes))
    if not levels:
        return rows
    numbers = np.arange(len(models) * len(rows.actual), dtype=float).reshape(len(models), -1)
    return replace(
        rows, outputs=Outputs(tuple(blocks)), handles=dict(zip(models, numbers, strict=True))
    )


class Failure(Exception):
    """Why a model gave no forecast for a series."""


def _roll_model(
    panel: Panel,
    schedule: Schedule,
    model: Forecaster,
    levels: Sequence[float],
    out: np.ndarray,
    advance: Callable[[int], None],
) -> Iterator[tuple[int, Failure]]:
    """Fill `out`, and yield the series on which the model fails."""
    for series, values in _blocks(panel, model.batched):
        try:
            with np.errstate(all="ignore"):
                block = forecast_windows(values, schedule, model, levels, advance)
        except Exception as error:  # a user's model may raise anything
            failure = Failure(f"{type(error).__name__}: {error}")
            failure.__cause__ = error
            yield from ((position, failure) for position in series)
            continue
        out[:, series] = block
        for position in series[~np.isfinite(block).all(axis=(0, 2, 3))]:
            out[:, position] = np.nan
            yield position, Failure("a forecast is NaN or infinite")


def _blocks(panel: Panel, batched: bool) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Series of one length as a matrix, or else each series alone."""
    if not batched:
        for series, (start, length) in enumerate(zip(panel.starts, panel.lengths, strict=True)):
            yield np.array([series]), panel.values[start : start + length]
        return
    for length, members in pd.Series(panel.lengths).groupby(panel.lengths).indices.items():
        rows = np.lib.stride_tricks.sliding_window_view(panel.values, length)
        size = max(_BLOCK_VALUES // length, 1)
        for first in range(0, len(members), size):
            block = members[first : first + size]
            yield block, rows[panel.starts[block]]


def _with_actuals(
    panel: Panel, schedule: Schedule, models: dict[str, np.ndarray], notes: tuple[str, ...]
) -> Forecasts:
    cutoff_rows = ((panel.starts + panel.lengths)[:, None] + schedule.origins(0) - 1).ravel()
    steps = np.arange(1, schedule.horizon + 1)
    rows = (cutoff_rows[:, None] + steps).ravel()
    series = np.arange(len(panel.names)).repeat(schedule.windows * schedule.horizon)
    weights = panel.labels.get(WEIGHT)
    return Forecasts(
        names=panel.names,
        series=series,
        actual=panel.values[rows],
        models=models,
        clock=panel.clock,
        time=panel.time[rows],
        cutoff=panel.time[cutoff_rows].repeat(schedule.horizon),
        step=np.tile(steps, len(cutoff_rows)),
        labels={name: labels for name, labels in panel.labels.items() if name != WEIGHT},
        notes=notes,
        marks={} if weights is None else {WEIGHT: weights[panel.names].to_numpy()[series]},
    )
