"""The schema of a table of errors: wide, long, on its side, or one model's own file."""

import re

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io import metrics, names
from deadheat.analysis.io.dates import holds_dates
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.keys import Keys, keys_of, phases, with_series
from deadheat.analysis.io.schema import Schema, is_kept
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.spelling import identity, key, words
from deadheat.analysis.wording import listing

_ROUNDS = (*names.CUTOFF, *names.WINDOW, *names.STEP, *names.REPEAT)
_ABOUT_A_MODEL = re.compile(r"(.+?)[\W_]+(?:std|sd|se|stderr|time)\)?", re.IGNORECASE)


def model_column(frame: Frame, schema: Schema) -> str | None:
    """A column of numbers that is called Model is a model, unless rows repeat without it."""
    column = schema.model or schema.reserved(frame, names.MODEL)
    if schema.model or not column or not frame.holds_numbers(column):
        return column
    known = [*keys_of(schema), *filter(None, [schema.reserved(frame, (*names.SERIES, "id"))])]
    is_needed = known and not Keys(frame).identify(*known)
    return column if is_needed and key(column) in names.MODEL_OR_ITS_NUMBER else None


def error_schema(
    frame: Frame, schema: Schema, options: ReadOptions
) -> tuple[Frame, Schema, dict[str, str]]:
    """Also gives the model or series that each column of values holds, unless the table is long."""
    frame, schema = metrics.rows_of_metric(frame, schema, options)
    schema = schema.but(model=model_column(frame, schema))
    free = schema.free(frame)
    rounds = [c for c in free if _marks_rounds(frame, c) and not is_kept(c, options)]
    times = [
        column
        for column in schema.dated(frame)
        if column not in rounds and not is_kept(column, options)
        if key(column) != "time" or not frame.holds_numbers(column)  # which is a running time
    ]
    others = [
        column
        for column in schema.may_hold_values(frame)
        if column not in (*times, *rounds) and key(column) not in names.SERIES
    ]
    numeric = [*filter(frame.holds_numbers, others)]
    schema, headers = _with_values(frame, schema, numeric, options)
    is_turned = bool(schema.model and headers)
    if not is_turned:
        schema = with_series(frame, schema, [*rounds, *times])
    schema = _with_rounds(frame, schema, rounds, times, options)
    if not is_turned and not options.series_col:
        _check_series(frame, schema, headers, options)
    return frame, schema, headers


def _marks_rounds(frame: Frame, column: str) -> bool:
    if key(column) == "origin":  # which can be an airport
        return frame.holds_numbers(column) or holds_dates(frame, column)
    return names.has_name(column, _ROUNDS)


def _with_values(
    frame: Frame, schema: Schema, numeric: list[str], options: ReadOptions
) -> tuple[Schema, dict[str, str]]:
    if schema.values and not (options.metric and schema.format and not options.value_col):
        return schema.but(metric=schema.metric or schema.values[0]), {}
    offered, numeric = [*schema.values, *numeric], _results_among(frame, numeric, options)
    if not offered:
        raise InputError(
            f"{frame.name} has no column of numbers to compare, among {listing(frame, 20)}."
        )
    asked = None if schema.metric else options.metric
    known = [column for column in numeric if names.is_metric(column)]
    is_long = bool(schema.model) and (_has_series(frame, schema) or len(numeric) < 2)
    is_named = asked and any(key(asked) == key(column) for column in offered)
    if not (is_long or is_named or len(numeric) < 2 or 2 * len(known) >= len(numeric)):
        headers, metric = metrics.columns_of_metric(frame, numeric, options.but(metric=asked))
        if metric or not asked:
            return schema.but(values=tuple(headers), metric=schema.metric or metric), headers
    value = metrics.choose(offered if asked else known or numeric or offered, asked, frame.name)
    return schema.but(values=(value,), metric=schema.metric or value), {}


def _results_among(frame: Frame, numeric: list[str], options: ReadOptions) -> list[str]:
    """Without those that number the rows, describe a series, or say more about a model."""
    known = set(numeric)
    about = {m[0] for m in map(_ABOUT_A_MODEL.fullmatch, numeric) if m and m[1] in known}
    about = about if len(about) > 1 else set()  # a lone `GP-SE` is a variant of GP
    for column in filter(names.UNNAMED.fullmatch, numeric):
        if (
            column != next(iter(frame))
            and frame[column].notna().any()
            and frame[column].isna().any()
        ):
            raise InputError(
                f"{frame.name}: row {frame[column].first_valid_index()} has a number in a column "
                "with no name. Name the column, or check that row for a stray separator."
            )
    return [
        column
        for column in numeric
        if is_kept(column, options)
        or not (column in about or names.is_row_number(column) or names.describes(column))
    ]


def _has_series(frame: Frame, schema: Schema) -> bool:
    """Whether a table with a column of models is long, and not on its side."""
    if schema.series or schema.cluster or schema.reserved(frame, names.SERIES):
        return True
    rounds = [column for column in schema.free(frame) if names.has_name(column, _ROUNDS)]
    return not Keys(frame).identify(*keys_of(schema), *rounds)


def _with_rounds(
    frame: Frame, schema: Schema, rounds: list[str], times: list[str], options: ReadOptions
) -> Schema:
    """Reserved columns count as far as they are needed to tell rows apart."""
    usual = [] if options.series_col else schema.free(frame)
    more_series = [column for column in usual if names.has_name(column, names.SERIES)]
    # Without series, the rows of a cluster are averaged whatever they are.
    if not (rounds or times or more_series) or (schema.cluster and not schema.series):
        return schema
    keys, known = Keys(frame), keys_of(schema)
    found = keys.needed(known, more_series)
    if not keys.identify(*known, *found):
        found += [column for column in rounds if keys.count(column) > 1]
    found += keys.needed([*known, *found], times)
    schema = schema.but(
        series=(*schema.series, *(c for c in found if c in more_series)),
        rounds=(*schema.rounds, *(c for c in found if c not in more_series)),
    )
    for column in found:
        if choices := phases(frame, column):
            raise Ambiguity(
                f"{frame.name}: column {column} mixes training and test errors.", *choices
            )
    over_time = [column for column in found if column in times]
    metric = "" if names.is_neutral(schema.metric or "") else schema.metric or ""
    holds_results = names.is_loss(metric) or names.is_metric(metric) or options.higher_is_better
    if over_time and not (holds_results or schema.cluster):
        _ask_what_runs_over_time(frame, schema, over_time)
    return schema


def _ask_what_runs_over_time(frame: Frame, schema: Schema, times: list[str]) -> None:
    is_signed = any((frame.numbers(column) < 0).any() for column in schema.values)
    numeric = [*schema.values, *(c for c in schema.free(frame) if frame.holds_numbers(c))]
    possible = [
        c
        for c in numeric
        if not re.search(r"resid|err", words(c))
        and not names.FAMILIAR_MODEL.search(c)
        and not names.is_row_number(c)
    ]
    losses = Choice(
        "the values are errors, to be averaged within each series", round_col=(",".join(times),)
    )
    cause = (
        f"{frame.name} has rows that run over time, in {listing(map(names.spoken, times))}, but no "
        "column is known to hold actuals. Its values may be forecasts (give --actual-col) or "
        "errors."
    )
    choices = [Choice(f"{column} holds the actuals", actual_col=column) for column in possible]
    if is_signed:
        advice = "Some are negative: if they are residuals, give their absolute values."
        raise Ambiguity(f"{cause} {advice}", *choices)
    raise Ambiguity(cause, *choices[:10], losses)


def _check_series(
    frame: Frame, schema: Schema, headers: dict[str, str], options: ReadOptions
) -> None:
    """Rows that were not said to be series may be something else."""
    if not schema.series:
        return
    column, labels = schema.series[0], [str(label) for label in frame.some_values(schema.series[0])]
    if key(column) in names.SERIES:
        return
    if 2 * sum(map(names.is_metric, labels[:20])) > len(labels[:20]) > 1 or phases(frame, column):
        raise InputError(
            f"{frame.name}: its rows ({listing(labels, 6)}) are metrics or parts of one sample, "
            "not series. Give each model's results on several series, by one metric."
        )
    if schema.model or not headers or schema.rounds:
        return
    is_familiar = names.FAMILIAR_MODEL.search
    has_model_rows = is_familiar("\n".join(labels)) and not any(map(is_familiar, headers))
    has_series_columns = all(
        words(header).partition(" ")[0].rstrip("0123456789") in names.SERIES for header in headers
    )
    if has_model_rows or has_series_columns or names.MODEL_HEADING.search(column):
        raise Ambiguity(
            f"{frame.name}: rows such as {listing(labels[:2])} look like models, not series.",
            Choice("each row is a model", model_col=column),
            Choice("each row is a series", series_col=column),
        )


def wanted(headers: dict[str, str], options: ReadOptions) -> dict[str, str]:
    """Columns that --only leaves out may hold anything."""
    only = set(map(identity, options.only))
    return {column: name for column, name in headers.items() if identity(name) in only} or headers
