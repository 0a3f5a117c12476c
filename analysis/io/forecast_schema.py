"""The schema of a table of forecasts beside their actuals."""

import re

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io import doubts, names
from deadheat.analysis.io.bands import Band, named_bands
from deadheat.analysis.io.calendar import with_time
from deadheat.analysis.io.dates import holds_dates
from deadheat.analysis.io.error_schema import model_column
from deadheat.analysis.io.footers import without_totals
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.keys import with_series
from deadheat.analysis.io.schema import Schema, is_kept
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.spelling import identity, key
from deadheat.analysis.wording import listing

_BOUND = r"(lo|hi)([-_. ][\d.]+|\d\d)|(lower|upper)([-_. ]?(bound|[\d.]+))?"
_SPREAD = re.compile(rf"(.+[-_. ])?({_BOUND})|.+[-_. ]ql[\d.]+|residuals?|0\.\d+", re.IGNORECASE)
_OF_A_MODEL = re.compile(r"(.+)[-_. ](median|q[-_.]?[\d.]+|p\d0|error|residual)", re.IGNORECASE)
_USUAL = (*names.FORECAST, "mean", "value", "predictions")
NAMELESS_FORECAST = "forecast"


def holds_forecasts(frame: Frame, schema: Schema, options: ReadOptions) -> bool:
    """It has a column of actuals. A bare `y` may be a model, so it needs a sign of time too."""
    if (
        schema.columns("actual", "time", "cutoff", "step")
        or frame.handled
        or options.actuals is not None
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
    return frame, with_series(frame, _with_values(frame, schema, options))


def _with_values(frame: Frame, schema: Schema, options: ReadOptions) -> Schema:
    """A model that has only quantiles is among the values, though no column has its name."""
    ignored = set(map(identity, options.ignore))
    offered = [
        c for c in (*schema.may_hold_values(frame), *schema.aside) if not is_kept(c, options)
    ]
    bands = {} if frame.handled else named_bands(offered, frame.holds_numbers)
    if schema.values:  # a chosen column of quantiles is scored as the point forecast
        bands = {owner: band for owner, band in bands.items() if owner in ("", *schema.values)}
    nameless = bands.pop("", None)
    banded = schema.but(used=(*schema.used, *(c for band in bands.values() for c in band.values())))
    bands = {
        owner: band
        for owner, band in bands.items()
        if owner in frame.columns or identity(owner) not in ignored
    }
    points = list(schema.values) or _point_columns(frame, banded, options)
    if nameless and not bands:
        others = [column for column in points if column not in nameless.values()]
        usual = [column for column in others if key(column) in _USUAL]
        if schema.values or len(usual) == 1 or not others or (schema.model and not usual):
            points = list(schema.values) or usual or others or [NAMELESS_FORECAST]
            bands = {points[0]: nameless} if len(points) == 1 else {}
    taken = {*frame} - {*points}
    bands = {owner: band for owner, band in bands.items() if owner not in taken}
    values = _forecast_columns(
        [*points, *(owner for owner in bands if owner not in points)], schema
    )
    own: list[tuple[str, Band]] = [(owner, bands[owner]) for owner in values if owner in bands]
    used = (*schema.used, *(column for _, band in own for column in band.values()))
    return schema.but(values=values, bands=tuple(own), used=used)


def _are_numbered(frame: Frame, schema: Schema) -> bool:
    """Whether the cutoffs are counted, though the times are dates."""
    if not (schema.cutoff and schema.time and frame.holds_numbers(schema.cutoff)):
        return False
    return holds_dates(frame, schema.time) and frame.numbers(schema.cutoff).max() < 1000


def question_copies(frame: Frame, schema: Schema, options: ReadOptions) -> None:
    """A copy of the actuals, as a join leaves, would win as a perfect model."""
    assert schema.actual
    actual, copies = frame.numbers(schema.actual), {}
    points = [c for c in schema.values if c in frame.columns and c not in frame.handled]
    for column in points if len(schema.values) > 1 and not options.only else ():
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
            f"{frame.name}: no column holds the actuals. Call it y, name it with --actual-col, or "
            "give a file of them with --actuals.",
            *(
                Choice(f"{c} holds the actuals", actual_col=c)
                for c in schema.free(frame)
                if frame.holds_numbers(c)
                and not names.is_row_number(c)
                and key(c) not in (*names.TIME, *names.STEP)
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


def _point_columns(frame: Frame, schema: Schema, options: ReadOptions) -> list[str]:
    def is_forecast(column: str) -> bool:
        of_model = _OF_A_MODEL.fullmatch(column)
        if _SPREAD.fullmatch(column) or (of_model and of_model[1] in frame.columns):
            return False
        return not (
            names.is_row_number(column)
            or names.describes(column)
            or names.has_name(column, (*names.SERIES, *names.TIME, *names.WINDOW))
        )

    return [
        c
        for c in schema.may_hold_values(frame)
        if frame.holds_numbers(c) and (is_forecast(c) or is_kept(c, options))
    ]


def _forecast_columns(points: list[str], schema: Schema) -> tuple[str, ...]:
    if not points:
        raise InputError(
            "It holds actuals but no forecasts. To forecast these series, run `deadheat backtest`."
        )
    if not schema.model or len(points) == 1:
        return tuple(points)
    usual = [column for column in points if key(column) in _USUAL]
    if len(usual) == 1:
        return tuple(usual)
    choices = (Choice(f"{c} holds the forecasts", value_col=c) for c in usual or points)
    raise Ambiguity(f"Any of {listing(usual or points, 40)} could hold the forecasts.", *choices)
