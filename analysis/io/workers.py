"""A user's history of actuals and workers' forecasts, read and checked."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io.dates import read_times, read_together
from deadheat.analysis.io.forecast_schema import forecast_schema, question_copies
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.keys import Keys
from deadheat.analysis.io.schema import Schema, with_flags
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.tables.faults import in_file
from deadheat.analysis.tables.spacing import spell
from deadheat.analysis.wording import counted, listing

MOST_WORKERS, MOST_CELLS = 500, 2_000_000
LARGEST_VALUE = 1e60  # the variance of its square is still a float
_LAYOUT = "Give one series, with a row for each epoch and a column for each worker."


@dataclass(frozen=True, eq=False)
class History:
    """Epochs in order of time. `forecasts` is epochs x workers; NaN marks what is missing."""

    times: np.ndarray
    actuals: np.ndarray
    forecasts: np.ndarray
    workers: tuple[str, ...]
    notes: tuple[str, ...]


def read_workers(frame: Frame, options: ReadOptions) -> History:
    with in_file(frame.name):
        for name in options.ignore:
            frame.require(name)
        frame, schema = with_flags(frame, Schema(), options)
        frame, schema = forecast_schema(frame, schema, options)
        if not schema.time:
            raise InputError(
                "No column holds the times. Call it ds, or name it with --time-col. "
                f"The columns are {listing(frame, 20)}."
            )
        _check_size(len(frame), len(schema.values))
        times = read_times(frame[schema.time], options)
        _check_one_series(frame, schema, times.values)
        _check_one_step(frame, schema, options)
        workers = tuple(c for c in schema.values if not np.isnan(frame.numbers(c)).all())
        if len(workers) < 2 or schema.model:
            raise InputError(f"It has {counted(len(workers), 'worker')}, too few. {_LAYOUT}")
        question_copies(frame, schema := schema.but(values=workers), options)
        values = np.column_stack([_values(frame, c) for c in schema.columns("actual", "values")])
    values = values[np.argsort(times.codes)]
    notes = [*schema.describe(frame, "forecasts", "a column for each worker"), *times.notes]
    notes += [f"Left out as asked: {listing(options.ignore, 20)}."] * bool(options.ignore)
    notes += _describe_gaps(values[:, 0], values[:, 1:])
    return History(times.distinct, values[:, 0], values[:, 1:], workers, tuple(notes))


def _check_size(n_epochs: int, n_workers: int) -> None:
    if n_workers > MOST_WORKERS or n_epochs * n_workers > MOST_CELLS:
        raise InputError(
            f"It has {n_epochs:,} epochs of {n_workers:,} workers. The limits are "
            f"{MOST_WORKERS:,} workers and {MOST_CELLS:,} epochs times workers."
        )


def _check_one_series(frame: Frame, schema: Schema, times: np.ndarray) -> None:
    if (count := Keys(frame).count(*schema.series)) > 1:
        raise InputError(f"Column {listing(schema.series)} names {count:,} series. {_LAYOUT}")
    if (repeats := pd.Index(times).duplicated()).any():
        first = times[repeats.argmax()]
        rows = listing(frame.rows[times == first])
        raise InputError(f"{schema.time} {spell(first)} stands in rows {rows}. {_LAYOUT}")


def _check_one_step(frame: Frame, schema: Schema, options: ReadOptions) -> None:
    """Weights learn from every earlier actual, which a forecast made long ahead could not."""
    if schema.cutoff:
        times, cutoffs = read_together(
            [frame[c] for c in schema.columns("time", "cutoff")], options
        )
        order = np.argsort(times.codes)
        column, early = schema.cutoff, order[1:][cutoffs.codes[order[1:]] < times.codes[order[:-1]]]
    elif schema.step and not frame[schema.step].is_unique:  # or it only counts the epochs
        column, early = schema.step, np.flatnonzero(frame.numbers(schema.step) > 1)
    else:
        return
    if len(early):
        raise InputError(
            f"By column {column}, the forecasts in row {frame.rows[early[0]]} were made before "
            "the previous actual was known, so their weights would use the future. Give forecasts "
            "made one epoch ahead, or --ignore the column if it means something else."
        )


def _values(frame: Frame, column: str) -> np.ndarray:
    values = frame.numbers(column)
    if (wild := np.abs(values) > LARGEST_VALUE).any():
        raise InputError(
            f"Row {frame.rows[wild.argmax()]}, column {column}: {values[wild.argmax()]:g} is "
            "too large to score. Leave it empty if it is missing."
        )
    return values


def _describe_gaps(actuals: np.ndarray, forecasts: np.ndarray) -> list[str]:
    absent, exact = np.isnan(forecasts), forecasts == actuals[:, None]
    counts = {
        "Forecasts missing, for which the worker gets no weight": absent.sum(),
        "Epochs with no forecast at all": absent.all(axis=1).sum(),
        "Epochs with no actual, which are combined but not scored": np.isnan(actuals).sum(),
        "Exact forecasts, which train as half the epoch's smallest other loss": exact.sum(),
    }
    return [f"{what}: {count:,}." for what, count in counts.items() if count]
