"""Results from a frame that is wide, long, turned on its side, or one model's own file."""

from dataclasses import replace

import numpy as np
import pandas as pd

from deadheat.analysis.errors import InputError
from deadheat.analysis.reading import names, roles
from deadheat.analysis.reading.columns import (
    as_labels,
    find_column,
    numbers,
    require_column,
    with_note,
)
from deadheat.analysis.reading.metrics import is_metric, rows_of_metric, value_column
from deadheat.analysis.reading.names import UNNAMED, identity, listing
from deadheat.analysis.reading.options import ReadOptions
from deadheat.analysis.reading.results import Results, check_size, encode
from deadheat.analysis.reading.summaries import is_summary_name, sums_up, without_summaries


def results_in(frame: pd.DataFrame, options: ReadOptions, own_name: str | None) -> Results:
    """`own_name` names the model if this is one of several files and does not name it itself."""
    frame, stacked = rows_of_metric(frame, options)
    if stacked:
        options = replace(options, metric=None)
    cluster = require_column(frame, options.cluster) if options.cluster else None
    given = roles.series_columns(frame, [], options) if options.series_col else []
    model = _model_column(frame, given, options)
    taken = [column for column in (model, cluster, *given) if column]
    numeric = roles.result_columns(frame, taken, options)
    keys = roles.series_columns(frame, [*numeric, model or ""], options)
    if model is None and not _is_one_model(numeric, options):
        results = _wide(frame, numeric, keys, cluster, options)
    elif model and _is_sideways(frame, model, numeric, options):
        results = _sideways(frame, model, numeric)
    else:
        value = value_column(frame, numeric, options)
        if model is None and own_name is None:
            model, keys = _other_label(frame, value, keys, options)
        results = _long(frame, model, own_name or value, keys, value, cluster, options)
    return replace(results, metric=stacked or results.metric)


def _model_column(frame: pd.DataFrame, series: list[str], options: ReadOptions) -> str | None:
    if options.model_col:
        return require_column(frame, options.model_col)
    return find_column(frame.drop(columns=series), *names.MODEL)


def _is_one_model(numeric: list[str], options: ReadOptions) -> bool:
    """Whether the columns of numbers are metrics rather than models."""
    metrics = sum(map(is_metric, numeric))
    return (
        bool(options.value_col or options.metric) or len(numeric) < 2 or metrics > len(numeric) / 2
    )


def _is_sideways(frame: pd.DataFrame, model: str, numeric: list[str], options: ReadOptions) -> bool:
    has_series = options.series_col or options.cluster or find_column(frame, *names.SERIES)
    few_repeats = frame[model].nunique() > len(frame) / 2
    return not has_series and few_repeats and not _is_one_model(numeric, options)


def _other_label(
    frame: pd.DataFrame, value: str, keys: list[str], options: ReadOptions
) -> tuple[str, list[str]]:
    """In a long table of series, one other label and a value, that label is the model."""
    source = frame.attrs["name"]
    labels = [c for c in frame.columns if c != value and frame[c].dtype.kind not in "fMb"]
    others = [column for column in labels if column not in keys and frame[column].nunique() > 1]
    if len(others) == 1 and others != roles.repeat_columns(frame, keys)[:1]:
        return others[0], keys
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
    frame: pd.DataFrame,
    models: list[str],
    keys: list[str],
    cluster: str | None,
    options: ReadOptions,
) -> Results:
    roles.check_first_column(frame, models, options)
    for column in frame.columns.difference(models, sort=False):
        frame = (
            without_summaries(frame, column) if column in (*keys[:1], frame.columns[0]) else frame
        )
    models = _wanted(models, options)
    values = _matrix(frame, models)
    if len(values) and sums_up(values[-1], values[:-1]):
        note = f"Left out row {frame.index[-1]}, which sums up the rows above it."
        frame, values = with_note(frame.iloc[:-1], note), values[:-1]
    if not options.series_col:
        keys = _fewest_keys(frame, keys)
    if cluster:
        keys = [*keys, *roles.repeat_columns(frame, [*keys, *models])]
    series = _series_of_rows(frame, keys, cluster)
    unused = [c for c in frame.columns if c not in (*models, *keys, cluster)]
    if unused := [c for c in unused if not UNNAMED.fullmatch(c) and not options.only]:
        frame = with_note(frame, f"Columns not read as models: {listing(unused, 20)}.")
    clusters = roles.row_labels(frame, [cluster], "cluster").to_numpy(object) if cluster else None
    results = Results(values, series, np.array(models, object), clusters, (*frame.attrs["notes"],))
    return _without_summary_models(results, options)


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
    return np.array([numbers(frame, column) for column in columns]).T


def _fewest_keys(frame: pd.DataFrame, keys: list[str]) -> list[str]:
    """One column if it names every row, else all the text. Row numbers must not hide a repeat."""
    text = [column for column in keys if frame[column].dtype.kind != "f"]
    named = [column for column in text if not UNNAMED.fullmatch(column)] or text
    varied = [c for c in named if len(named) < 2 or frame[c].nunique() > 1] or named
    if len(varied) > 1 and frame[varied[0]].is_unique:
        return varied[:1]
    return varied or [column for column in keys if not UNNAMED.fullmatch(column)] or keys


def _series_of_rows(frame: pd.DataFrame, keys: list[str], cluster: str | None) -> np.ndarray:
    if not keys or keys == [cluster]:
        return np.array([f"row {number}" for number in frame.index], object)
    labels = roles.row_labels(frame, keys, "series")
    codes, series = encode(labels)
    if len(series) < len(labels):
        repeated = series[np.bincount(codes) > 1]
        rows = frame.index[codes == np.flatnonzero(np.bincount(codes) > 1)[0]]
        raise InputError(
            f"{frame.attrs['name']}: series {listing(repeated)} appear"
            f"{'s' * (len(repeated) == 1)} more than once (first on rows {listing(rows, 3)}). "
            + _repeat_advice(keys)
        )
    return series


def _repeat_advice(keys: list[str]) -> str:
    return (
        "Remove the copies, name the columns that tell series apart with --series-col A,B, or "
        f"average each series' rows with --cluster {keys[0]}."
    )


def _without_summary_models(results: Results, options: ReadOptions) -> Results:
    """A column called Mean is a model unless its numbers show it to be the others' mean."""
    suspect = np.array([is_summary_name(model) for model in results.models])
    if options.only or not suspect.any():
        return results
    kept = np.ones(len(suspect), bool)
    head = results.values[:1000].T
    for position in np.flatnonzero(suspect)[::-1]:
        kept[position] = False
        kept[position] = not any(
            sums_up(head[position], head[others], named=True) for others in (kept, ~suspect)
        )
    if kept.all():
        return results
    note = f"Left out as a summary, not a model: {listing(results.models[~kept])}."
    return results.keep_models(kept).noting(note)


def _sideways(frame: pd.DataFrame, model: str, series: list[str]) -> Results:
    labels = roles.row_labels(frame, [model], "model")
    codes, models = encode(labels)
    if len(models) < len(labels):
        raise InputError(
            f"{frame.attrs['name']}: model {listing(models[np.bincount(codes) > 1])} has more "
            "than one row. Rename or remove the copies."
        )
    notes = [*frame.attrs["notes"], f"Each row is a model, named in column {model}."]
    if summaries := [column for column in series if is_summary_name(column)]:
        notes.append(f"Left out as a summary, not a series: {listing(summaries)}.")
    series = [column for column in series if column not in summaries]
    results = Results(_matrix(frame, series).T, np.array(series, object), models, None, (*notes,))
    return _without_summary_models(results, ReadOptions())


def _long(
    frame: pd.DataFrame,
    model: str | None,
    own_name: str,
    keys: list[str],
    value: str,
    cluster: str | None,
    options: ReadOptions,
) -> Results:
    source = frame.attrs["name"]
    if not options.series_col:
        keys = _fewest_keys(frame, [c for c in keys if not _follows(frame, c, model)] or keys)
    if not keys and model:
        raise InputError(f"{source} has no column that names the series. Give --series-col.")
    frame = without_summaries(frame, keys[0]) if keys else frame
    if model:
        frame = _without_grand_totals(frame, model, keys)
    if cluster:
        keys = [*keys, *roles.repeat_columns(frame, [*keys, value, model or value])]
    labels = roles.row_labels(frame, keys, "series") if keys else _series_of_rows(frame, [], None)
    rows, series = encode(labels)
    entrants = roles.row_labels(frame, [model], "model") if model else np.full(len(frame), own_name)
    columns, models = encode(entrants)
    check_size(len(series), len(models))
    cells = rows * len(models) + columns
    if len(repeated := np.flatnonzero(np.bincount(cells) > 1)):
        pairs = [f"{models[c % len(models)]} on {series[c // len(models)]}" for c in repeated[:3]]
        raise InputError(
            f"{source} has more than one result for {listing(pairs)} ({len(repeated):,} in all; "
            f"first on rows {listing(frame.index[cells == repeated[0]], 3)}). "
            + _repeat_advice(keys)
        )
    values = np.full((len(series), len(models)), np.nan)
    values[rows, columns] = numbers(frame, value)
    clusters = _clusters(frame, cluster, rows, series) if cluster else None
    note = f"Results are from column {value}, by {listing(keys) or 'row'}."
    return Results(values, series, models, clusters, (*frame.attrs["notes"], note), value)


def _follows(frame: pd.DataFrame, column: str, model: str | None) -> bool:
    """Whether a column only describes the model, such as its family or version."""
    return model is not None and frame.groupby(model)[column].nunique().max() == 1


def _without_grand_totals(frame: pd.DataFrame, model: str, keys: list[str]) -> pd.DataFrame:
    """A model may be called Mean, but not on a row that names no series."""
    unnamed = (as_labels(frame[keys[0]]) == "").to_numpy()
    totals = [row for row, name in frame[model][unnamed].items() if is_summary_name(name)]
    if not totals:
        return frame
    return with_note(frame.drop(index=totals), f"Left out the summary on row {listing(totals)}.")


def _clusters(frame: pd.DataFrame, column: str, rows: np.ndarray, series: np.ndarray) -> np.ndarray:
    codes, labels = encode(roles.row_labels(frame, [column], "cluster"))
    of_series = np.empty(len(series), int)
    of_series[rows] = codes
    if len(torn := np.unique(rows[of_series[rows] != codes])):
        raise InputError(
            f"{frame.attrs['name']}: series {listing(series[torn])} has more than one {column}. "
            "Each series must lie in one cluster."
        )
    return labels[of_series]
