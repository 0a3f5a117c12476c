"""Actuals that are kept apart from the forecasts, joined to them by the columns that both have."""

import numpy as np
import pandas as pd
import pyarrow as pa

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io import names
from deadheat.analysis.io.dates import holds_dates, read_times, read_together
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.numerals import is_missing
from deadheat.analysis.io.schema import Schema
from deadheat.analysis.io.series import read_history
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.spelling import identity, key
from deadheat.analysis.tables.faults import in_file
from deadheat.analysis.tables.labels import encode, without_padding
from deadheat.analysis.tables.outputs import PMF
from deadheat.analysis.tables.rows import sort_key
from deadheat.analysis.wording import listing

_VALUES = (*names.ACTUAL, "oraclevalue", "observation", "truth", "value", "values", "target")
_ORIGINS = (*names.CUTOFF, *names.HUB_CUTOFF, "asof")
_NO_KEYS = (*names.MODEL, *names.WEIGHT, *names.LEAKED, "outputtype", "outputtypeid", "asof")

# A column of the forecasts, and the column of the actuals that must agree with it.
Pair = tuple[str, str]


def with_actuals(frame: Frame, truth: Frame, options: ReadOptions) -> Frame:
    """With a column of the actuals, empty where there is none, in place of any of its own."""
    are_labels = PMF in frame.outputs.kinds
    with in_file(truth.name):
        truth = _latest_first(_as_long(_of_the_kind(truth, are_labels), frame, options), options)
        value = _value_column(truth, are_labels, options)
        times = _time_column(frame, options), _time_column(truth, options)
        pairs = _shared_columns(frame, truth, value, times, options)
        codes = [_labels_together(frame, truth, pair) for pair in pairs]
        if times[0] and times[1]:
            codes.append(_times_together(frame, truth, (times[0], times[1]), options))
            pairs.append((times[0], times[1]))
        _check_enough(frame, truth, pairs, times)
        own, theirs = np.split(sort_key(*codes), [len(frame)])
        given = truth.labels(value).to_numpy(object) if are_labels else truth.numbers(value)
        rows = _first_of_each(truth, theirs, given, np.isin(theirs, own), pairs)
        places = pd.Index(theirs[rows]).get_indexer(own)
        if (places < 0).all():
            first = ", ".join(f"{column} {frame.labels(column).iloc[0]}" for column, _ in pairs)
            raise InputError(f"no row matches a forecast. The first forecast is for {first}.")
    actual = np.append(given[rows], "" if are_labels else np.nan)[places]
    replaced = [c for c in frame if key(c) in (*names.ACTUAL, key(options.actual_col or "y"))]
    matched = listing(dict.fromkeys(column for _, column in pairs))
    source = truth.path.name if truth.path else "the table given"
    name = options.actual_col or ("observed" if frame.handled else "y")
    note = f"The actuals ({name}) are the column {value} of {source}, matched by {matched}."
    column = pd.array(actual, "string[pyarrow]") if are_labels else actual
    return frame.changed({}, replaced).changed({name: column}).noting(note)


def _of_the_kind(truth: Frame, are_labels: bool) -> Frame:
    """A hub's oracle output has rows for each kind, and marks with 1 the category that came."""
    value, kind, level = map(truth.find, ("oracle_value", "output_type", "output_type_id"))
    if not (value and kind and level):
        return truth
    kinds = truth.labels(kind).str.lower()
    kept = (kinds == PMF) & (truth.numbers(value) == 1) if are_labels else ~kinds.isin([PMF, "cdf"])
    if not kept.any():
        raise InputError(f"it holds actuals only for {listing(kinds.unique())} forecasts.")
    truth = truth.take(kept.to_numpy(bool))
    return truth.changed({value: truth.columns[level]}) if are_labels else truth


def _as_long(truth: Frame, frame: Frame, options: ReadOptions) -> Frame:
    """A table with a column for each series, or a row, is read as a history is."""
    series = frame.find(options.series_col or "") or Schema().reserved(
        frame, (*names.SERIES, "location")
    )
    if not series or truth.find(series) or Schema().reserved(truth, (*names.SERIES, *_VALUES)):
        return truth
    if not {*map(identity, frame.labels(series).unique())} & {*map(identity, truth)}:
        return truth
    panel = read_history(truth, options)
    labels = pd.array(panel.names.repeat(panel.lengths), "string[pyarrow]")
    columns = {series: labels, "ds": pd.array(panel.clock[panel.time]), "y": panel.values}
    return Frame(truth.name, columns, pd.RangeIndex(len(labels)))


def _latest_first(truth: Frame, options: ReadOptions) -> Frame:
    if column := truth.find("as_of"):
        versions = read_times(truth[column], options).codes
        truth = truth.changed({column: versions.astype(float)})
        return truth.take(np.argsort(-versions, kind="stable"))
    return truth


def _value_column(truth: Frame, are_labels: bool, options: ReadOptions) -> str:
    if options.actual_col:
        return truth.require(options.actual_col)
    found = [column for name in _VALUES if (column := truth.find(name))]
    numeric = [
        column
        for column in truth
        if truth.holds_numbers(column) and not names.is_row_number(column)
        if not names.has_name(column, (*names.LABELS, *names.TIME, *names.STEP, *_NO_KEYS))
    ]
    if are_labels and found and key(found[0]) not in ("observation", "target"):
        return found[0]
    if are_labels:
        raise InputError(
            "it does not say which category came true. Give a hub's oracle-output, or a column "
            "`observed` of categories."
        )
    if usual := [column for column in found if column in numeric] or numeric * (len(numeric) == 1):
        return usual[0]
    choices = (Choice(f"{column} holds the actuals", actual_col=column) for column in numeric)
    raise Ambiguity("no column is known to hold the actuals. Name it with --actual-col.", *choices)


def _time_column(frame: Frame, options: ReadOptions) -> str | None:
    """The times that are forecast, and not those at which that was done."""
    origins = [c for c in frame if key(c) in (*_ORIGINS, key(options.cutoff_col or " "))]
    schema = Schema(used=tuple(origins))
    named = frame.find(options.time_col or "") or schema.reserved(frame, names.HUB_TIME)
    return named or next(iter(schema.dated(frame)), None)


def _shared_columns(
    frame: Frame, truth: Frame, value: str, times: tuple[str | None, ...], options: ReadOptions
) -> list[Pair]:
    """Those of labels or whole numbers. The series may go by two usual names."""
    ignored = set(map(identity, options.ignore))
    pairs = [
        (own, column)
        for column in truth
        if column not in (value, times[1]) and (own := frame.find(column)) and own != times[0]
        if key(column) not in _NO_KEYS and identity(column) not in ignored
        if own not in frame.handled and not names.UNNAMED.fullmatch(column)
        if key(column) not in (*names.ACTUAL, "index", "row")
        if not truth.holds_numbers(column) or truth.is_whole(column) or key(column) in names.LABELS
    ]
    own, theirs = (
        each.find(options.series_col or "") or Schema().reserved(each, names.SERIES)
        for each in (frame, truth)
    )
    is_new = own and theirs and not any(a == own or b == theirs for a, b in pairs)
    return [*pairs, (own, theirs)] if own and theirs and is_new else pairs


def _labels_together(frame: Frame, truth: Frame, pair: Pair) -> np.ndarray:
    if holds_dates(frame, pair[0]) and holds_dates(truth, pair[1]):
        return _times_together(frame, truth, pair, ReadOptions())
    chunks = [*frame.text(pair[0]).chunks, *truth.text(pair[1]).chunks]
    codes, labels = encode(pa.chunked_array(chunks, pa.string()))
    return pd.factorize(np.array([identity(without_padding(label)) for label in labels], object))[
        0
    ][codes]


def _times_together(frame: Frame, truth: Frame, pair: Pair, options: ReadOptions) -> np.ndarray:
    """Each file may spell its dates in its own way. A row without one matches only its like."""
    columns = [frame[pair[0]], truth[pair[1]]]
    is_dated = [_is_dated(frame, pair[0]), _is_dated(truth, pair[1])]
    columns = [column[kept] for column, kept in zip(columns, is_dated, strict=True)]
    try:
        values = [read_times(column, options).values for column in columns]
    except InputError:  # one file may show the order of day and month for both
        values = [times.values for times in read_together(columns, options)]
    if len({each.dtype.kind == "M" for each in values}) > 1:
        raise InputError(f"one of {pair[0]} and {pair[1]} holds dates, and the other numbers.")
    codes = np.zeros(len(frame) + len(truth), np.intp)
    codes[np.concatenate(is_dated)] = pd.factorize(np.concatenate(values))[0] + 1
    return codes


def _is_dated(frame: Frame, column: str) -> np.ndarray:
    codes, cells = pd.factorize(frame[column], use_na_sentinel=False)
    return ~np.array([pd.isna(cell) or is_missing(str(cell)) for cell in cells])[codes]


def _check_enough(
    frame: Frame, truth: Frame, pairs: list[Pair], times: tuple[str | None, ...]
) -> None:
    """Too few columns in common would give one actual to forecasts of different things."""
    matched = {own for own, _ in pairs}
    has_steps = any(key(column) in names.STEP for column in matched)
    if not pairs or (any(times) and not all(times) and not has_steps):
        raise InputError(
            f"its rows cannot be matched to the forecasts. It has {listing(truth, 20)}, and they "
            f"have {listing(frame, 20)}. Both need the time that is forecast, and the series."
        )
    unmatched = [
        column
        for column in frame
        if column not in matched and key(column) not in (*_NO_KEYS, *_ORIGINS, *names.WINDOW)
        if names.has_name(column, (*names.SERIES, "location"))
        or (not matched - {*times} and not frame.holds_numbers(column))
        if not holds_dates(frame, column) and frame[column].nunique() > 1
    ]
    if unmatched and not matched - {*times}:
        raise InputError(
            f"it has no column {listing(unmatched)}, by which the forecasts differ. Give the "
            "series the same column in both."
        )


def _first_of_each(
    truth: Frame, keys: np.ndarray, given: np.ndarray, is_needed: np.ndarray, pairs: list[Pair]
) -> np.ndarray:
    """The row that holds each actual. Of its versions the latest counts, and those must agree."""
    rows = np.flatnonzero(is_needed & ~pd.isna(given))
    codes = pd.factorize(keys[rows])[0]
    firsts = rows[np.unique(codes, return_index=True)[1]]
    differs = given[rows] != given[firsts][codes]
    if version := truth.find("as_of"):
        differs &= truth.numbers(version)[rows] == truth.numbers(version)[firsts][codes]
    if differs.any():
        row, first = rows[differs.argmax()], firsts[codes[differs.argmax()]]
        place = ", ".join(f"{c} {truth.labels(c).iloc[row]}" for _, c in pairs)
        raise InputError(
            f"rows {truth.rows[first]} and {truth.rows[row]} give different actuals for {place}. "
            "Keep one or, if a column tells them apart, give it the name it has in the forecasts."
        )
    return firsts
