"""The schema of a table of forecasts beside their actuals."""

import re

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io import doubts, names
from deadheat.analysis.io.calendar import with_time
from deadheat.analysis.io.dates import holds_dates
from deadheat.analysis.io.error_schema import model_column
from deadheat.analysis.io.footers import without_totals
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.keys import with_series
from deadheat.analysis.io.schema import Schema, is_kept
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.spelling import key
from deadheat.analysis.wording import listing

_BOUND = r"(lo|hi)([-_. ][\d.]+|\d\d)|(lower|upper)([-_. ]?(bound|[\d.]+))?"
_SPREAD = re.compile(rf"(.+[-_. ])?({_BOUND})|.+[-_. ]ql[\d.]+|residuals?|0\.\d+", re.IGNORECASE)
_OF_A_MODEL = re.compile(r"(.+)[-_. ](median|q[-_.]?[\d.]+|p\d0|error|residual)", re.IGNORECASE)


def holds_forecasts(frame: Frame, schema: Schema, options: ReadOptions) -> bool:
    """It has a column of actuals. A bare `y` may be a model, so it needs a sign of time too."""
    if (
        schema.columns("actual", "time", "cutoff", "step")
        or options.steps
        or options.history is not None
    ):
        return True
    actuals = [c for c in schema.free(frame) if key(c) in names.ACTUAL and frame.holds_numbers(c)]
    if any(key(column) != "y" for column in actuals):
        return True
    return bool(
        actuals and (schema.dated(frame) or schema.reserved(frame, (*names.CUTOFF, *names.STEP)))
    )


def forecast_schema(frame: Frame, schema: Schema, options: ReadOptions) -> tuple[Frame, Schema]:
    schema = _with_actual(frame, schema)
    cutoff = schema.cutoff or schema.reserved(frame, names.CUTOFF)
    if cutoff and (schema.cutoff or frame.holds_numbers(cutoff) or holds_dates(frame, cutoff)):
        schema = schema.but(cutoff=cutoff)  # an origin can be an airport
    frame, schema = with_time(frame, schema)
    frame = without_totals(frame, schema.time or schema.step)
    window = (
        next(iter(schema.rounds), None) or schema.window or schema.reserved(frame, names.WINDOW)
    )
    if len(schema.rounds) > 1:
        labels = [frame.labels(column) for column in schema.rounds]
        frame = frame.changed(
            {schema.rounds[0]: labels[0].str.cat(labels[1:], sep=" / ")}, schema.rounds
        )
    if _are_numbered(frame, schema):  # such origins only tell windows apart
        schema, window = schema.but(cutoff=None), schema.cutoff
    step = schema.step or schema.reserved(frame, names.STEP)
    schema = schema.but(rounds=(), window=None if schema.cutoff else window, step=step)
    schema = schema.but(model=model_column(frame, schema))
    schema = schema.but(values=schema.values or _forecast_columns(frame, schema, options))
    return frame, with_series(frame, schema)


def _are_numbered(frame: Frame, schema: Schema) -> bool:
    """Whether the cutoffs are counted, though the times are dates."""
    if not (schema.cutoff and schema.time and frame.holds_numbers(schema.cutoff)):
        return False
    return holds_dates(frame, schema.time) and frame.numbers(schema.cutoff).max() < 1000


def question_copies(frame: Frame, schema: Schema, options: ReadOptions) -> None:
    """A copy of the actuals, as a join leaves, would win as a perfect model."""
    assert schema.actual
    actual, copies = frame.numbers(schema.actual), {}
    for column in schema.values if len(schema.values) > 1 and not options.only else ():
        if _same(frame.numbers(column), actual):
            copies[column] = f"equals the actuals in {schema.actual} everywhere"
    doubts.ask_about(copies, frame.name, "model", options)


def _same(first: np.ndarray, second: np.ndarray) -> bool:
    """Where both are given, and even if one was stored in single precision."""
    differ = (abs(first[:rows] - second[:rows]) > 1e-7 * abs(second[:rows]) for rows in (20, None))
    return not any(each.any() for each in differ) and not np.isnan(first + second).all()


def _with_actual(frame: Frame, schema: Schema) -> Schema:
    """Two columns under such names must agree. Beside another one, a `Y` is a model."""
    usual = (*names.ACTUAL, "truth", "target")
    found = [c for c in schema.free(frame) if key(c) in usual and frame.holds_numbers(c)]
    found = sorted(found, key=lambda column: usual.index(key(column)))
    if schema.actual or len(found) > 1:
        found = [column for column in found if column != "Y"]
    actual = schema.actual or next(iter(found), None)
    if actual is None:
        raise Ambiguity(
            f"{frame.name}: no column holds the actuals. Call it y, or name it with --actual-col.",
            *(
                Choice(f"{c} holds the actuals", actual_col=c)
                for c in schema.free(frame)
                if frame.holds_numbers(c)
                and not names.is_row_number(c)
                and key(c) not in names.TIME
            ),
        )
    copies = [column for column in found if _same(frame.numbers(column), frame.numbers(actual))]
    if not schema.actual and (others := [c for c in found[1:] if c not in copies]):
        choices = (Choice(f"{c} holds the actuals", actual_col=c) for c in (actual, *others))
        raise Ambiguity(
            f"{frame.name}: {listing([actual, *others])} differ, and each could hold the actuals.",
            *choices,
        )
    return schema.but(actual=actual, aside=(*schema.aside, *copies))


def _forecast_columns(frame: Frame, schema: Schema, options: ReadOptions) -> tuple[str, ...]:
    def is_forecast(column: str) -> bool:
        of_model = _OF_A_MODEL.fullmatch(column)
        if _SPREAD.fullmatch(column) or (of_model and of_model[1] in frame.columns):
            return False
        return not (
            names.is_row_number(column)
            or names.describes(column)
            or names.has_name(column, (*names.SERIES, *names.TIME, *names.WINDOW))
        )

    points = [
        c
        for c in schema.may_hold_values(frame)
        if frame.holds_numbers(c) and (is_forecast(c) or is_kept(c, options))
    ]
    if not points:
        raise InputError(
            "It holds actuals but no forecasts. To forecast these series, run `deadheat backtest`."
        )
    if not schema.model or len(points) == 1:
        return tuple(points)
    usual = [column for column in points if key(column) in (*names.FORECAST, "mean", "value")]
    if len(usual) == 1:
        return tuple(usual)
    choices = (Choice(f"{c} holds the forecasts", value_col=c) for c in usual or points)
    raise Ambiguity(f"Any of {listing(usual or points, 40)} could hold the forecasts.", *choices)
