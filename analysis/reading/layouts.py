"""Results from a frame that is wide, long, turned on its side, or one model's own file."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from deadheat.analysis.errors import InputError
from deadheat.analysis.reading import names, roles
from deadheat.analysis.reading.columns import find_column, numbers, require_column, with_note
from deadheat.analysis.reading.computed import sums_up
from deadheat.analysis.reading.keys import (
    Keys,
    find_keys,
    repeat_columns,
    row_labels,
    series_columns,
)
from deadheat.analysis.reading.metrics import (
    are_metrics,
    columns_of_metric,
    rows_of_metric,
    rows_out_of_sample,
    shared_metric,
    value_column,
)
from deadheat.analysis.reading.names import UNNAMED, identity, listing
from deadheat.analysis.reading.options import ReadOptions
from deadheat.analysis.reading.results import Results, check_size, encode
from deadheat.analysis.reading.summaries import (
    footer_length,
    is_summary_name,
    without_summaries,
    without_summary_models,
    without_summary_series,
)


def results_in(frame: pd.DataFrame, options: ReadOptions, own_name: str | None) -> Results:
    """`own_name` is given to one of several files, for the model or series that it leaves out."""
    frame, stacked = rows_of_metric(rows_out_of_sample(frame), options)
    if not stacked:
        frame, stacked = columns_of_metric(frame, options)
    if stacked:
        options = replace(options, metric=None)
    cluster = require_column(frame, options.cluster) if options.cluster else None
    given = series_columns(frame, [], options) if options.series_col else []
    model = _model_column(frame, given, options)
    taken = [column for column in (model, cluster, *given) if column]
    numeric = roles.result_columns(frame, taken, options)
    likely = series_columns(frame, [*numeric, model or ""], options)
    if model is None and not _is_one_model(numeric, options):
        results = _wide(frame, numeric, likely, options)
    elif model and _is_sideways(frame, model, numeric, options):
        results = _sideways(frame, model, numeric, options)
    else:
        value = value_column(frame, numeric, options)
        if model is None and own_name is None:
            model = _other_label(frame, value, likely)
        results = _long(frame, model, own_name, likely, value, options)
    return replace(results, metric=stacked or results.metric)


def _model_column(frame: pd.DataFrame, series: list[str], options: ReadOptions) -> str | None:
    if options.model_col:
        return require_column(frame, options.model_col)
    column = find_column(frame.drop(columns=series), *names.MODEL)
    return column if column and frame[column].dtype.kind != "f" else None


def _is_one_model(numeric: list[str], options: ReadOptions) -> bool:
    """Whether the columns of numbers are metrics rather than models."""
    return bool(options.value_col or options.metric) or are_metrics(numeric)


def _is_sideways(frame: pd.DataFrame, model: str, numeric: list[str], options: ReadOptions) -> bool:
    has_series = options.series_col or options.cluster or find_column(frame, *names.SERIES)
    few_repeats = frame[model].nunique() > len(frame) / 2
    return not has_series and few_repeats and not _is_one_model(numeric, options)


def _other_label(frame: pd.DataFrame, value: str, keys: list[str]) -> str:
    """In a long table of series, one other label and a value, that label is the model."""
    source = frame.attrs["name"]
    labels = [c for c in frame.columns if c != value and frame[c].dtype.kind not in "fMb"]
    taken = [*keys, *repeat_columns(frame, keys)]
    others = [column for column in labels if column not in taken and frame[column].nunique() > 1]
    if len(others) == 1:
        return others[0]
    if len(labels) > 1:
        raise InputError(
            f"{source}: it is not clear which of {listing(labels)} names the model and which the "
            "series. Say so with --model-col and --series-col."
        )
    raise InputError(
        f"{source} holds results for one model only, in column {value}. A comparison needs a "
        "column for each model, a column that names the model (--model-col), or a file for each."
    )


def _wide(
    frame: pd.DataFrame, models: list[str], likely: list[str], options: ReadOptions
) -> Results:
    roles.check_first_column(frame, models, options)
    if not options.series_col:
        roles.check_not_models(frame, likely, models)
    for column in dict.fromkeys([*likely[:1], frame.columns[0]]):
        frame = frame if column in models else without_summaries(frame, column)
    for column in find_keys(frame, likely, None, options).rows[1:] if len(likely) > 1 else ():
        frame = without_summaries(frame, column)
    models = _wanted(models, options)
    values = _matrix(frame, models)
    if footer := footer_length(values):
        note = f"Left out as a summary of the rows above: row {listing(frame.index[-footer:])}."
        frame, values = with_note(frame.iloc[:-footer], note), values[:-footer]
    keys = find_keys(frame, likely, None, options)
    series = _series_of_rows(frame, keys)
    unused = frame.columns.difference([*models, *keys.rows, *keys.clusters], sort=False)
    clusters = _clusters(frame, keys, np.arange(len(series)), series)
    results = Results(values, series, np.array(models, object), clusters, (*frame.attrs["notes"],))
    return finish_wide(results, unused, frame.attrs["name"], options)


def finish_wide(
    results: Results, unused: Iterable[str], source: str, options: ReadOptions
) -> Results:
    """The rules that need only the numbers and their names."""
    if named := [c for c in unused if not UNNAMED.fullmatch(c) and not options.only]:
        results = results.noting(f"Columns not read as models: {listing(named, 20)}.")
    results = without_summary_series(results)
    results = results if options.only else without_summary_models(results)
    return replace(results, metric=shared_metric(results.models, source))


def _wanted(models: list[str], options: ReadOptions) -> list[str]:
    """Columns left out by --only may hold anything. A name that matches none is refused later."""
    chosen = {identity(name) for name in options.only}
    wanted = [model for model in models if identity(model) in chosen]
    return wanted if len(wanted) == len(chosen) > 0 else models


def _matrix(frame: pd.DataFrame, columns: list[str]) -> np.ndarray:
    percent = set(frame.attrs["percent"])
    filled = [column for column in columns if column not in percent] if percent else []
    if percent & set(columns) and (bare := [c for c in filled if frame[c].notna().any()]):
        raise InputError(
            f"{frame.attrs['name']}: some columns are in percent, but not {listing(bare)}. "
            "Write them all one way."
        )
    block = frame[columns]
    if all(dtype.kind == "f" for dtype in block.dtypes):
        return block.to_numpy()
    return np.array([numbers(frame, column) for column in columns]).T


def _series_of_rows(frame: pd.DataFrame, keys: Keys) -> np.ndarray:
    if not keys.rows or keys.rows == keys.clusters:
        return np.array([f"row {number}" for number in frame.index], object)
    labels = row_labels(frame, keys.rows, "series")
    codes, series = encode(labels)
    if len(series) < len(labels):
        repeated = np.flatnonzero(np.bincount(codes) > 1)
        raise InputError(
            f"{frame.attrs['name']}: series {listing(series[repeated])} appear"
            f"{'s' * (len(repeated) == 1)} more than once (first on rows "
            f"{listing(frame.index[codes == repeated[0]], 3)}). {keys.advice}"
        )
    return series


def _sideways(frame: pd.DataFrame, model: str, series: list[str], options: ReadOptions) -> Results:
    labels = row_labels(frame, [model], "model")
    codes, models = encode(labels)
    if len(models) < len(labels):
        raise InputError(
            f"{frame.attrs['name']}: model {listing(models[np.bincount(codes) > 1])} has more "
            "than one row. Rename or remove the copies."
        )
    notes = [*frame.attrs["notes"], f"Each row is a model, named in column {model}."]
    values = _matrix(frame, series).T
    kept = np.array([not is_summary_name(column) for column in series])
    kept[-1] &= not sums_up(values[-1], values[:-1][kept[:-1]])
    results = Results(values, np.array(series, object), models).keep_series(kept)
    if unused := list(frame.columns.difference([model, *results.series], sort=False)):
        notes.append(f"Columns not read as series: {listing(unused, 20)}.")
    results = replace(results, notes=tuple(notes))
    return results if options.only else without_summary_models(results)


def _long(
    frame: pd.DataFrame,
    model: str | None,
    own_name: str | None,
    likely: list[str],
    value: str,
    options: ReadOptions,
) -> Results:
    source = frame.attrs["name"]
    for column in likely[:1]:
        frame = without_summaries(frame, column, beside=model)
    keys = find_keys(frame, likely, model, options)
    for column in keys.rows[1:]:
        frame = without_summaries(frame, column)
    if keys.rows:
        labels = row_labels(frame, keys.rows, "series")
    elif model and own_name and frame[model].is_unique:
        labels = np.full(len(frame), own_name)
    elif model:
        raise InputError(f"{source} has no column that names the series. Give --series-col.")
    else:
        labels = np.array([f"result {position + 1}" for position in range(len(frame))])
    rows, series = encode(labels)
    entrants = row_labels(frame, [model], "model") if model else np.full(len(frame), own_name)
    columns, models = encode(entrants)
    check_size(len(series), len(models))
    cells = rows * len(models) + columns
    if len(repeated := np.flatnonzero(np.bincount(cells) > 1)):
        pairs = [f"{models[c % len(models)]} on {series[c // len(models)]}" for c in repeated[:3]]
        raise InputError(
            f"{source} has more than one result for {listing(pairs)} ({len(repeated):,} in all; "
            f"first on rows {listing(frame.index[cells == repeated[0]], 3)}). {keys.advice}"
        )
    values = np.full((len(series), len(models)), np.nan)
    values[rows, columns] = numbers(frame, value)
    by = listing(keys.rows) or ("file" if model else "the order of the rows")
    notes = (*frame.attrs["notes"], f"Results are from column {value}, by {by}.")
    results = Results(values, series, models, _clusters(frame, keys, rows, series), notes, value)
    if options.only or not values.size:
        return results
    return without_summary_models(results, are_columns=False)


def _clusters(
    frame: pd.DataFrame, keys: Keys, rows: np.ndarray, series: np.ndarray
) -> np.ndarray | None:
    """Each series' cluster. `rows` holds the series of each row of the frame."""
    if not keys.clusters:
        return None
    codes, labels = encode(row_labels(frame, keys.clusters, "cluster"))
    of_series = np.empty(len(series), int)
    of_series[rows] = codes
    if len(torn := np.unique(rows[of_series[rows] != codes])):
        raise InputError(
            f"{frame.attrs['name']}: series {listing(series[torn])} has more than one "
            f"{keys.clusters[0]}. Each series must lie in one cluster."
        )
    return labels[of_series]
