"""A table of errors from a frame and its schema."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io import doubts, names
from deadheat.analysis.io.error_schema import error_schema, wanted
from deadheat.analysis.io.footers import without_summaries
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.keys import Keys, ask_for_keys
from deadheat.analysis.io.labelling import agreed_numbers, labels_of, slices_of
from deadheat.analysis.io.marks import leak_flags
from deadheat.analysis.io.metrics import check_direction
from deadheat.analysis.io.schema import Schema, is_kept
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.spelling import identity, key, words
from deadheat.analysis.tables.errors import LEAKED, ROUND, SPREAD, UNIT, ErrorTable, check_size
from deadheat.analysis.tables.faults import in_file
from deadheat.analysis.tables.labels import NAMELESS, encode
from deadheat.analysis.wording import listing

UNLABELLED = "result "
_ROWS_IN_CACHE = 2048
_OUT_OF_TIME = ("fold", "rep", "split", "cv", "trial", "resample", "random", "columns")
_TIMELESS = re.compile(rf"\b({'|'.join(_OUT_OF_TIME + names.STEP + names.REPEAT)})s?\b")


def read_errors(
    frame: Frame, schema: Schema, options: ReadOptions, others: list[Frame]
) -> tuple[ErrorTable, set[str]]:
    """One file's results, read with `others`, and the identities of what --ignore left out."""
    frame, schema, headers = error_schema(frame, schema, options)
    ignored, each = set(map(identity, schema.used)), ""
    if schema.model and headers:
        ignored |= set(map(identity, headers.values()))
        table, schema = _on_its_side(frame, schema, headers, options)
        each = "a column for each series"
    else:
        if headers:
            schema = schema.but(values=tuple(headers := wanted(headers, options)))
            each = "a column for each model"
        frame, ignored_rows = without_summaries(frame, schema, options)
        ignored |= ignored_rows
        if not len(frame):
            raise InputError(f"{frame.name} has no rows of results.")
        if not schema.model and not headers:
            schema, headers = _of_one_model(frame, schema, others)
            each = "a file for each model"
        if not schema.series and not schema.model and not schema.rounds:
            each = f"series from the order of the rows, {each}"
        elif not schema.series and schema.model and others:
            each = "a file for each series"
        table = _gathered(frame, _in_step(schema, others), headers, bool(others))
    if not schema.format:
        _question_numbers(frame, schema, table, options)
    # A column that says one thing throughout is a title in all but place.
    constant = [v[0] for c in schema.free(frame) if len(v := frame.some_values(c)) == 1]
    headings = [*schema.columns("series", "model", "values"), *map(str, constant)]
    check_direction(table, frame, headings, options)
    reading = schema.describe(frame, _subject(table, options), each)
    return replace(table, notes=(*reading, *table.notes)), ignored


def _subject(table: ErrorTable, options: ReadOptions) -> str:
    is_named = table.metric and not names.is_neutral(table.metric)
    noun = table.metric if is_named else "scores" if options.higher_is_better else "errors"
    return f"{noun} ({'higher' if options.higher_is_better else 'lower'} is better)"


def _of_one_model(
    frame: Frame, schema: Schema, others: list[Frame]
) -> tuple[Schema, dict[str, str]]:
    [value] = schema.values
    if not others:
        ask_for_keys(frame, schema, can_repeat=True)
        raise InputError(
            f"{frame.name} holds results for one model only, in column {value}. A comparison needs "
            "a column for each model, a column that names the model (--model-col), or a file for "
            "each."
        )
    is_models_name = not names.is_metric(value) and not any(other.find(value) for other in others)
    if is_models_name and schema.metric == value:
        schema = schema.but(metric=None)
    return schema, {value: frame.stem}


def _in_step(schema: Schema, others: list[Frame]) -> Schema:
    """Files must join their keys in one order, however their own columns stand."""
    if not others or schema.format:
        return schema
    return schema.but(
        series=tuple(sorted(schema.series, key=key)), rounds=tuple(sorted(schema.rounds, key=key))
    )


def _on_its_side(
    frame: Frame, schema: Schema, headers: dict[str, str], options: ReadOptions
) -> tuple[ErrorTable, Schema]:
    """A row for each model and a column for each series, read as the long table that it is."""
    if schema.weight:
        raise InputError(
            f"{frame.name} has a row for each model, so its column {schema.weight} cannot weigh "
            "series. Give the weights as a row called weight, or --ignore the column."
        )
    ignored = set(map(identity, options.ignore))
    headers = {
        column: name
        for column, name in headers.items()
        if identity(name) not in ignored and (is_kept(name, options) or not names.is_summary(name))
    }
    schema = schema.but(values=tuple(headers))
    lines, series = _matrix(frame, list(headers)).T, list(headers.values())
    doubts.ask_about(doubts.settings(series, lines), frame.name, "series", options)
    long = frame.take(np.tile(np.arange(len(frame)), len(headers))).changed(
        {" series": np.repeat(series, len(frame)).astype(object), " value": lines.ravel()}
    )
    roles = schema.but(series=(" series",), values=(" value",))
    table = _gathered(long, roles, {}, False)
    is_weight = [
        names.has_name(model, names.WEIGHT) and not is_kept(model, options)
        for model in table.models
    ]
    if any(is_weight):  # on its side, the weights are a row
        weights = table.errors[:, is_weight.index(True)]
        table = replace(table.keep_models(~np.array(is_weight)), weights=weights)
    return table, schema


def _question_numbers(
    frame: Frame, schema: Schema, table: ErrorTable, options: ReadOptions
) -> None:
    if len(table.models) > 1 and not options.only:
        odd = doubts.summaries(table.models, table.errors.T, True)
        if not schema.model:
            odd |= doubts.settings(table.models, table.errors.T)
        ids = [] if schema.series else [c for c in schema.values if c in odd and frame.is_whole(c)]
        choices = [Choice(f"{c} names the series", series_col=c) for c in ids[:1]]
        doubts.ask_about(odd, frame.name, "model", options, *choices)
    odd = doubts.summaries(table.series, table.errors, False)
    doubts.ask_about(odd, frame.name, "series", options)


def _gathered(
    frame: Frame, schema: Schema, headers: dict[str, str], has_others: bool
) -> ErrorTable:
    """A row for each series and round. Repeats that models need not share are averaged here."""
    is_file_for_each = has_others and schema.model
    if not schema.series and (is_file_for_each or _clock(frame, schema)):  # it holds one series
        ask_for_keys(frame, schema, can_repeat=True)
        name = frame.stem if is_file_for_each else NAMELESS
        frame = frame.changed({" file": np.full(len(frame), name, object)})
        schema = schema.but(series=(" file",))
    repeats = [column for column in schema.rounds if _is_unmatched(frame, schema, column)]
    matched = [*schema.series, *(column for column in schema.rounds if column not in repeats)]
    if schema.series:
        rows, series = encode(_row_labels(frame, matched, "series"))
    else:
        rows, series = np.arange(len(frame)), _row_names(frame, schema, has_others)
    cells, models = rows, np.array([*headers.values()], object)
    if schema.model:
        columns, models = encode(_row_labels(frame, [schema.model], "model"))
        cells = rows * len(models) + columns
    check_size(len(series), len(models))
    values, marks = _matrix(frame, list(schema.values)), {}
    if (flags := leak_flags(frame, schema)) is not None and flags.any():
        marks[LEAKED] = flags[:, None]
    if schema.model or len(series) < len(frame):
        _check_once(frame, schema, cells, repeats, series[rows])
        counts = np.bincount(cells, minlength=len(series) * len(models) // len(schema.values))

        def means(given: np.ndarray, lost: int = 0) -> np.ndarray:
            sums = np.array([np.bincount(cells, line, len(counts)) for line in given.T])
            return (sums / np.maximum(counts - lost, 0)).T.reshape(len(series), len(models))

        with np.errstate(invalid="ignore", over="ignore"):
            given, values, marks = values, means(values), {n: means(m) for n, m in marks.items()}
            if repeats:
                off = given - values.reshape(len(counts), -1)[cells]
                marks[SPREAD] = np.sqrt(means(off**2, lost=1))
    labels = labels_of(frame, schema, rows) | slices_of(frame, schema, rows)
    weights = None
    if schema.weight:
        with in_file(frame.name):
            weights = agreed_numbers(rows, frame.numbers(schema.weight), "weight", series.item)
    if schema.series and len(matched) > len(schema.series):
        labels[UNIT] = _labels_of_rows(frame, list(schema.series), rows)
        if clock := _clock(frame, schema):
            labels[ROUND] = _labels_of_rows(frame, [clock], rows)
    notes = (f"Repeats that differ in {listing(repeats)} were averaged.",) if repeats else ()
    return ErrorTable(
        values, series, tuple(models), False, notes, labels, weights, schema.metric, cells=marks
    )


def _row_names(frame: Frame, schema: Schema, has_others: bool) -> np.ndarray:
    """Where no column names the series, each row is one, unless the table says otherwise."""
    if not schema.cluster and (schema.rounds or schema.model):
        _refuse_without_series(frame, schema)
    if not schema.cluster and not all(map(frame.holds_numbers, schema.free(frame))):
        ask_for_keys(frame, schema, can_repeat=True)
    if has_others:
        return np.array([f"{UNLABELLED}{n + 1}" for n in range(len(frame))], object)
    return np.array([f"row {n}" for n in frame.rows.tolist()], object)


def _is_unmatched(frame: Frame, schema: Schema, column: str) -> bool:
    """Seeds and the like. Every model is expected in each of any other kind of round."""
    if set(words(column).split()) & {*names.REPEAT, "random"}:
        return True
    if not schema.model or not frame.holds_numbers(column) or key(column) in names.TIME:
        return False
    count = Keys(frame).count
    return count(schema.model) > 1 and count(column) == count(column, schema.model)


def _refuse_without_series(frame: Frame, schema: Schema) -> None:
    ask_for_keys(frame, schema, can_repeat=True)
    if not schema.rounds:
        raise InputError(
            f"{frame.name} holds one series' results: no column names the series, so nothing can "
            "be tested. Give several series, or a file for each."
        )
    draws = [column for column in schema.rounds if key(column) in names.REPEAT]
    raise Ambiguity(
        f"{frame.name}: the rows differ only by {listing(schema.rounds)}, and the folds or repeats "
        "of one series are not independent. Add a column of series, or give the forecasts with "
        "their actuals.",
        *(
            Choice(f"each {c} is an independent draw of the whole problem", series_col=c)
            for c in draws
        ),
    )


def _check_once(
    frame: Frame, schema: Schema, cells: np.ndarray, repeats: list[str], labels: np.ndarray
) -> None:
    keys = (
        pd.MultiIndex.from_arrays([cells, *map(Keys(frame).codes, repeats)])
        if repeats
        else pd.Index(cells)
    )
    if not (twice := keys.duplicated(keep=False)).any():
        return
    first = twice.argmax()
    whose = f" for {frame.labels(schema.model).iloc[first]}" if schema.model else ""
    fault = (
        f"{frame.name} has more than one result{whose} on {labels[first]}, in rows "
        f"{listing(frame.rows[twice & (cells == cells[first])], 3)}. "
        "Remove the copies, or add a column `run` that numbers the repeats."
    )
    ask_for_keys(frame, schema, can_repeat=True, fault=fault)
    raise InputError(fault)


def _row_labels(frame: Frame, columns: list[str], role: str) -> pa.ChunkedArray:
    """Each row's label, from one column or several; an unlabelled row is refused."""
    parts = [frame.text(column) for column in columns]
    if (blank := ~np.any([pc.binary_length(part).to_numpy() for part in parts], axis=0)).any():
        raise InputError(
            f"{frame.name}: no {role} is named in column {listing(columns)} on row "
            f"{listing(frame.rows[blank])}. Name it, or delete the row."
        )
    return pc.binary_join_element_wise(*parts, " / ") if len(parts) > 1 else parts[0]


def _matrix(frame: Frame, columns: list[str]) -> np.ndarray:
    if frame.in_percent & set(columns) and (
        bare := [c for c in columns if c not in frame.in_percent and frame[c].notna().any()]
    ):
        raise InputError(
            f"{frame.name}: some columns are in percent, but not {listing(bare)}. Write them all "
            "one way."
        )
    lines, matrix = [*map(frame.numbers, columns)], np.empty((len(frame), len(columns)))
    for start in range(0, len(frame), _ROWS_IN_CACHE):
        rows = slice(start, start + _ROWS_IN_CACHE)
        matrix[rows] = np.array([line[rows] for line in lines]).T
    return matrix


def _labels_of_rows(frame: Frame, columns: list[str], rows: np.ndarray) -> np.ndarray:
    """`rows` gives the table's row for each row of the frame."""
    codes, labels = encode(_row_labels(frame, columns, "series or round"))
    of_rows = np.empty(rows.max() + 1, np.intp)
    of_rows[rows] = codes
    return labels[of_rows]


def _clock(frame: Frame, schema: Schema) -> str | None:
    """The column of rounds that runs over time. Folds, steps and repeats do not."""
    timed = [column for column in schema.rounds if not _TIMELESS.search(words(column))]
    return min(timed, key=lambda c: (key(c) not in names.CUTOFF, c), default=None)
