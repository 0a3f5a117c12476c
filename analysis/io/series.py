"""Raw series from a table: long, a column for each series, or a row for each."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io import names
from deadheat.analysis.io.calendar import with_time
from deadheat.analysis.io.dates import Times, read_times
from deadheat.analysis.io.footers import without_totals
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.keys import Repeated, ask_for_keys, with_series
from deadheat.analysis.io.labelling import agreed_numbers, labels_by_name
from deadheat.analysis.io.marks import with_weights
from deadheat.analysis.io.panels import Gaps, Observations, build_panel
from deadheat.analysis.io.row_codes import code_labels
from deadheat.analysis.io.schema import Schema, is_kept, with_flags
from deadheat.analysis.io.sources import Source, open_frame
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.spelling import identity, key
from deadheat.analysis.tables.faults import in_file
from deadheat.analysis.tables.forecasts import WEIGHT
from deadheat.analysis.tables.labels import NAMELESS
from deadheat.analysis.tables.panel import Panel
from deadheat.analysis.wording import listing


def open_series(source: Source, options: ReadOptions) -> Frame:
    if isinstance(source, pd.Series) and source.index.nlevels > 1:
        source = source.to_frame("y")
    elif isinstance(source, pd.Series | np.ndarray | list) and np.ndim(source[:1]) == 1:
        source = pd.Series(source).rename_axis("ds").reset_index(name="y")
    return open_frame(source, options)


def read_series(frame: Frame, options: ReadOptions, gaps: Gaps) -> Panel:
    with in_file(frame.name):
        frame, schema = _series_schema(*with_flags(frame, Schema(), options), options)
        rows, each = _observations(frame, schema, options)
        try:
            panel = build_panel(rows, options.missing, gaps)
        except Repeated as fault:
            ask_for_keys(frame, schema, can_repeat=False, fault=str(fault))
            raise
        panel = replace(panel, labels=labels_by_name(frame, schema))
        if schema.weight:
            given = frame.numbers(schema.weight)
            if not schema.series:
                raise InputError("Weights need a column that names each row's series.")
            weights = agreed_numbers(rows.series, given, "weight", rows.names.__getitem__)
            panel = replace(panel, labels={**panel.labels, WEIGHT: pd.Series(weights, rows.names)})
        panel = _without_ignored(panel, schema, options)
    notes = (*schema.describe(frame, "raw series", each), *panel.notes)
    return replace(panel, notes=notes, season=frame.season or panel.season)


def read_history(frame: Frame, options: ReadOptions) -> Panel:
    """The history may name its columns as the forecasts do, or in a usual way of its own."""

    def if_there(given: str | None) -> str | None:
        return given if given and all(map(frame.find, given.split(","))) else None

    is_hubs = bool(if_there("location,observation"))  # a hub's target data, of one target or more
    own = ReadOptions(
        series_col=if_there(options.series_col) or ("location" if is_hubs else None),
        time_col=if_there(options.time_col),
        value_col=if_there(options.actual_col) or ("observation" if is_hubs else None),
        where=[c for c in options.where if is_hubs and if_there(c.partition("=")[0])],
        **{name: getattr(options, name) for name in ("missing", "day_first", "date_format")},
    )
    if values := frame.find(own.value_col or "y"):  # weights play no part in a history
        frame = frame.changed({}, without=[*filter(names.speaks_of_weight, {*frame} - {values})])
    history = read_series(frame, own, "keep")
    if len(history.names) == 1 and history.names[0] in frame.columns:
        return replace(history, names=pd.Index([NAMELESS]))
    return history


def _series_schema(frame: Frame, schema: Schema, options: ReadOptions) -> tuple[Frame, Schema]:
    frame, schema = with_time(frame, schema)
    frame = without_totals(frame, schema.time)
    if schema.values or schema.reserved(frame, names.VALUE):  # else a weight may be a series
        schema = with_weights(frame, schema, options)
    numeric = [
        c
        for c in schema.free(frame)
        if frame.holds_numbers(c)
        and (
            is_kept(c, options)
            or not (
                key(c) in (*names.SERIES, *names.CALENDAR)
                or names.is_summary(c)
                or _numbers_rows(c)
            )
        )
    ]
    if not schema.time:  # a row for each series, and a column for each period
        numeric = [column for column in numeric if re.search(r"\d", column)]
    schema = with_series(frame, schema.but(values=schema.values or tuple(numeric)))
    numeric = [column for column in schema.values if column not in schema.series]
    if schema.time and len(numeric) > 1:
        usual = [column for name in names.VALUE for column in numeric if key(column) == name]
        if usual and (schema.series or (usual[0], schema.time) == ("y", "ds")):
            numeric = usual[:1]
        elif schema.series:
            choices = (Choice(f"{c} is to be forecast", value_col=c) for c in numeric)
            raise Ambiguity(f"Any of {listing(numeric, 40)} could hold the values.", *choices)
    if not numeric or not (schema.time or (schema.series and len(numeric) > 1)):
        what, flag = (
            ("values", "--value-col") if schema.time else ("dates or period numbers", "--time-col")
        )
        raise InputError(
            f"No column is known to hold the {what}. Name it with {flag}. The columns are "
            f"{listing(frame, 12)}."
        )
    return frame, schema.but(values=tuple(numeric))


def _numbers_rows(column: str) -> bool:
    """Of the names for row numbers, those that no country or stock index has."""
    return bool(names.UNNAMED.fullmatch(column)) or column in ("row", "level_0", "#")


def _observations(frame: Frame, schema: Schema, options: ReadOptions) -> tuple[Observations, str]:
    """Also says what the columns of values are."""
    if not schema.time:
        times = read_times(pd.Series(schema.values, name="header"), options)
        matrix = np.stack([frame.numbers(column) for column in schema.values], axis=1)
        return _from_matrix(
            *code_labels(frame, schema.series), times, matrix
        ), "a column for each period"
    times = read_times(frame[schema.time], options)
    if schema.series:
        rows = Observations(
            *code_labels(frame, schema.series), times, frame.numbers(schema.values[0])
        )
        return rows, f"values from {schema.values[0]}"
    labels = pd.Index(sorted(schema.values))
    matrix = np.stack([frame.numbers(column) for column in labels])
    return _from_matrix(np.arange(len(labels)), labels, times, matrix), "a column for each series"


def _from_matrix(
    series: np.ndarray, labels: pd.Index, times: Times, matrix: np.ndarray
) -> Observations:
    cells = replace(times, codes=np.tile(times.codes, len(series)))
    return Observations(series.repeat(len(times.codes)), labels, cells, matrix.ravel())


def _without_ignored(panel: Panel, schema: Schema, options: ReadOptions) -> Panel:
    if not options.ignore:
        return panel
    ignored, series = set(map(identity, options.ignore)), panel.names.map(identity)
    if unknown := [
        name
        for name in options.ignore
        if identity(name) not in {*series, *map(identity, schema.used)}
    ]:
        raise InputError(f"--ignore {unknown[0]} matches no column or series.")
    if series.isin(ignored).all():
        raise InputError("--ignore leaves no series.")
    panel = replace(
        panel, notes=(*panel.notes, f"Left out as asked: {listing(options.ignore, 20)}.")
    )
    return panel.without(series.isin(ignored), ())
