"""Forecasts with their actuals from one table or several, wide or long, aligned row by row."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io import names
from deadheat.analysis.io.dates import read_times, read_together
from deadheat.analysis.io.forecast_schema import forecast_schema, question_copies
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.keys import Repeated, ask_for_keys
from deadheat.analysis.io.labelling import agreed, agreed_numbers, labels_by_name
from deadheat.analysis.io.marks import leak_flags
from deadheat.analysis.io.row_codes import code_labels
from deadheat.analysis.io.schema import Schema, merged_notes, model_names
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.spelling import identity, key
from deadheat.analysis.tables.errors import SLICE
from deadheat.analysis.tables.faults import in_file
from deadheat.analysis.tables.forecasts import WEIGHT, Forecasts
from deadheat.analysis.tables.labels import encode
from deadheat.analysis.tables.outputs import NOUNS, QUANTILE, Collector, OutputBlock
from deadheat.analysis.tables.rows import ascending, run_starts, sort_key
from deadheat.analysis.wording import list_some, listing

_ROLES = ("time", "cutoff", "window", "step")

# A model's name, the rows of the stacked tables that it forecast, and its forecasts.
Piece = tuple[str, slice | np.ndarray, np.ndarray]


def read_forecasts(frames: list[tuple[Frame, Schema]], options: ReadOptions) -> Forecasts:
    keys, actuals, pieces, n_rows = [], [], [], 0
    notes: list[str] = []
    leaks: list[Piece] = []
    collector = Collector()
    read = [_with_schema(frame, schema, options) for frame, schema in frames]
    has_outputs = any(frame.handled or schema.bands for frame, schema in read)
    for frame, schema in read:
        with in_file(frame.name):
            assert schema.actual
            _require_same_keys(read[0][1], schema)
            held = _with_handles(frame, schema, collector) if has_outputs else frame
            pieces += _pieces(held, schema, n_rows, options)
            if (flags := leak_flags(frame, schema)) is not None and flags.any():
                leaks += _pieces(frame.changed({schema.values[0]: flags}), schema, n_rows, options)
            n_rows += len(frame)
            keys.append(_key_columns(frame, schema, read[0][1]))
            actuals.append(frame.numbers(schema.actual))
            notes += schema.describe(frame, "forecasts", _source_of_values(frame, schema))
    with in_file(listing(frame.name for frame, _ in frames)):
        stacked = keys[0] if len(keys) == 1 else pd.concat(keys)
        actual = actuals[0] if len(actuals) == 1 else np.concatenate(actuals)
        rows = _marked(_coded(stacked, read[0][1], actual, options), read)
        try:
            table = _aligned(rows, pieces, leaks)
        except Repeated:
            for frame, schema in read:
                ask_for_keys(frame, schema, can_repeat=True)
            if not (has_outputs and options.missing):
                raise
            twice = collector.add(
                OutputBlock(collector.blocks[0].kind, 1, repeated=np.ones(1, bool))
            )
            table = _aligned(rows, pieces, leaks, twice[0])
    if has_outputs:
        outputs = replace(read[0][0].outputs, blocks=tuple(collector.blocks))
        table = replace(table, handles=table.models, outputs=outputs)
    for frame, schema in read:
        question_copies(frame, schema, options)
    labels = _joined([labels_by_name(frame, schema) for frame, schema in read])
    return replace(table, labels=labels, notes=(*merged_notes(notes), *table.notes))


def _with_schema(frame: Frame, schema: Schema, options: ReadOptions) -> tuple[Frame, Schema]:
    with in_file(frame.name):
        return forecast_schema(frame, schema, options)


def _with_handles(frame: Frame, schema: Schema, collector: Collector) -> Frame:
    """Beside distributions, a point forecast is one that has no levels."""
    if frame.handled:
        shift = collector.adopt(frame.outputs.blocks)
        return frame.changed({column: frame.numbers(column) + shift for column in frame.handled})
    handles = {}
    for name in schema.values:
        band = dict(schema.bands).get(name, {})
        point = frame.numbers(name) if name in frame.columns else None
        columns = [frame.numbers(column) for column in band.values()]
        handles[name] = collector.add(
            OutputBlock(QUANTILE, len(frame), tuple(band), columns, point)
        )
    return frame.changed(handles)


def _source_of_values(frame: Frame, schema: Schema) -> str:
    noun = listing(sorted(NOUNS[kind] for kind in frame.outputs.kinds)) or "forecasts"
    if schema.bands:
        return f"quantiles from columns such as {next(iter(schema.bands[0][1].values()))}"
    return (
        f"{noun} from {schema.values[0]}" if len(schema.values) == 1 else "a column for each model"
    )


def _joined(parts: list[dict[str, pd.Series]]) -> dict[str, pd.Series]:
    """The labels on which the files that have them agree."""
    if len(parts) == 1:
        return parts[0]
    found = {}
    for name in dict.fromkeys(name for part in parts for name in part):
        given = pd.concat([part[name] for part in parts if name in part])
        series, distinct = pd.factorize(given.index)
        if (labels := agreed(name, series, given.to_numpy(object))) is not None:
            found[name] = pd.Series(labels, distinct)
    return found


def _keys(schema: Schema) -> list[str | None]:
    return [*schema.series, *(getattr(schema, role) for role in _ROLES)]


def _require_same_keys(first: Schema, schema: Schema) -> None:
    if [key is None for key in _keys(first)] != [key is None for key in _keys(schema)]:
        own, expected = (", ".join(filter(None, _keys(one))) for one in (schema, first))
        raise InputError(
            f"Its rows are told apart by {own}, but the first file's by {expected}. "
            "Give every file the same columns."
        )


def _key_columns(frame: Frame, schema: Schema, first: Schema) -> pd.DataFrame:
    """Under the first file's names. Files may have the same key columns in another order."""
    if sorted(schema.series) == sorted(first.series):
        schema = schema.but(series=first.series)
    pairs = zip(_keys(first), _keys(schema), strict=True)
    columns = {name: frame.columns[own] for name, own in pairs if name and own}
    if first.step and schema.step:
        columns[first.step] = frame.numbers(schema.step)
    return pd.DataFrame(columns, frame.rows, copy=False)


def _pieces(frame: Frame, schema: Schema, first_row: int, options: ReadOptions) -> list[Piece]:
    column, *others = schema.values
    if schema.model:
        values = frame.numbers(column)
        codes, labels = code_labels(frame, [schema.model])
        groups, models = pd.Series(codes).groupby(codes).indices, model_names(labels, options)
        return [(models[code], first_row + rows, values[rows]) for code, rows in groups.items()]
    is_generic = schema.bands and key(column) in ("mean", "value", "predictions")
    is_unnamed = not others and (schema.has_keys or key(column) in names.FORECAST or is_generic)
    models = model_names([frame.stem] if is_unnamed else schema.values, options)
    rows = slice(first_row, first_row + len(frame))
    return [(name, rows, frame.numbers(c)) for name, c in zip(models, schema.values, strict=True)]


def _coded(
    keys: pd.DataFrame, schema: Schema, actual: np.ndarray, options: ReadOptions
) -> Forecasts:
    """The rows as they stand, with their names and dates as codes."""
    series, labels = code_labels(keys, schema.series)
    rows = Forecasts(labels, series, actual, {}, has_nowcasts=schema.has_nowcasts)
    if dated := {role: name for role in ("time", "cutoff") if (name := getattr(schema, role))}:
        times = read_together([keys[name] for name in dated.values()], options)
        codes: dict[str, Any] = {role: t.codes for role, t in zip(dated, times, strict=True)}
        rows = replace(rows, clock=times[0].distinct, notes=times[0].notes, **codes)
    if schema.window:
        rows = replace(rows, window=_window_numbers(keys, schema.window))
    if schema.step:
        rows = replace(rows, step=_whole_steps(keys[schema.step], -(2**20) * schema.has_nowcasts))
    return rows


def _marked(rows: Forecasts, read: list[tuple[Frame, Schema]]) -> Forecasts:
    """With each row's weight and slices, where any file gives them."""
    marks, slices = {}, {}
    if any(schema.weight for _, schema in read):
        given = [f.numbers(s.weight) if s.weight else np.full(len(f), np.nan) for f, s in read]
        marks[WEIGHT] = np.concatenate(given)
    for name in dict.fromkeys(name for _, schema in read for name, _ in schema.by):
        columns = [(frame, dict(schema.by).get(name)) for frame, schema in read]
        texts = [f.labels(c) if c else pd.Series("", f.rows, "string") for f, c in columns]
        codes, slices[SLICE + name] = encode(pd.concat(texts))
        marks[SLICE + name] = np.where((slices[SLICE + name] == "")[codes], np.nan, codes)
    return replace(rows, marks=marks, slices=slices)


def _window_numbers(keys: pd.DataFrame, column: str) -> np.ndarray:
    try:
        return read_times(keys[column], ReadOptions()).codes
    except InputError:
        return code_labels(keys, [column])[0]


def _whole_steps(column: pd.Series, least: int) -> np.ndarray:
    steps = column.to_numpy()
    if not (valid := (steps >= least) & (steps < 2**31) & (steps == np.floor(steps))).all():
        raise InputError(
            f"Column {column.name!r} holds {steps[valid.argmin()]:g} in row "
            f"{column.index[valid.argmin()]}. Steps are whole numbers: 1, 2, 3 and so on."
        )
    return steps.astype(np.intp)


def _aligned(
    rows: Forecasts, pieces: list[Piece], leaks: list[Piece], twice: float | None = None
) -> Forecasts:
    """Sort the rows, and merge those that are the same forecast by different models.

    A forecast that is given more than once is refused, unless the value `twice` is to stand for it.
    """
    position = rows.ahead if rows.time is None else rows.time
    windowed = rows.cutoff is not None or rows.window is not None
    lead = None if windowed or rows.time is None else rows.ahead
    whole = all(len(values) == len(rows.actual) for _, _, values in pieces)
    if position is None and whole:
        position = np.arange(len(rows.actual))  # nothing tells a series' rows apart, or needs to
    parts = (rows.series, rows.cutoff, rows.window, position, lead)
    key = sort_key(*(part for part in parts if part is not None))
    order = ascending(key)
    if (
        isinstance(order, slice)
        and whole
        and not leaks
        and len({identity(p[0]) for p in pieces}) == len(pieces)
    ):
        return replace(rows, models={name: values for name, _, values in pieces})
    order = np.arange(len(key))[order]
    firsts = run_starts(key[order])
    merged_row = np.empty(len(key), np.intp)
    merged_row[order] = np.arange(len(firsts)).repeat(np.diff(firsts, append=len(key)))
    table = rows.take(order[firsts])
    return replace(
        table,
        models=_spread(table, pieces, merged_row, twice),
        actual=agreed_numbers(merged_row, rows.actual, "actual", table.describe),
        marks={
            name: agreed_numbers(merged_row, given, _noun(name), table.describe)
            for name, given in rows.marks.items()
        },
        leaked=_spread(table, leaks, merged_row, twice and 1),
    )


def _noun(mark: str) -> str:
    return "weight" if mark == WEIGHT else f"{mark.removeprefix(SLICE)} slice"


def _spread(
    table: Forecasts, pieces: list[Piece], merged_row: np.ndarray, twice: float | None
) -> dict[str, np.ndarray]:
    n_rows = len(table.actual)
    models, counts = {}, {}
    spellings: dict[str, str] = {}
    for name, rows, values in pieces:
        name = spellings.setdefault(identity(name), name)
        if name not in models:
            models[name], counts[name] = np.full(n_rows, np.nan), np.zeros(n_rows, np.uint8)
        is_given = ~np.isnan(values)  # a model's two names may each have a column with gaps
        places, values = merged_row[rows][is_given], values[is_given]
        found = np.bincount(places, minlength=n_rows) + counts[name]
        if len(repeats := np.flatnonzero(found > 1)) and twice is None:
            raise Repeated(
                f"Duplicate timestamps: {name} has more than one forecast for "
                f"{list_some(repeats, table.describe)}. Keep one, or add a column that tells "
                "them apart."
            )
        models[name][places], counts[name] = values, np.minimum(found, 2).astype(np.uint8)
        models[name][repeats] = twice or np.nan
    return models
