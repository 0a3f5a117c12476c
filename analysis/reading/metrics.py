"""Choosing one metric, measured out of sample, from a table that holds several."""

import re

import pandas as pd

from deadheat.analysis.errors import InputError
from deadheat.analysis.reading import names
from deadheat.analysis.reading.columns import find_column, require_column, with_note
from deadheat.analysis.reading.names import key, listing, metric_key
from deadheat.analysis.reading.options import ReadOptions

_METRIC = "|".join((*names.ERRORS, *names.SCORES))
_MODEL_AND_METRIC = re.compile(rf"(.+?)[\W_]+({_METRIC})\)?|({_METRIC})[\W_]+(.+?)\)?", re.I)


def is_metric(name: str) -> bool:
    return metric_key(name) in (*names.ERRORS, *names.SCORES, *names.SIGNED, *names.VALUES)


def names_a_metric(column: str) -> bool:
    return bool(_MODEL_AND_METRIC.fullmatch(column))


def matching(choices: list[str], metric: str, source: str) -> str:
    """The one of `choices` that `metric` means."""
    for spell in (key, lambda name: key(name.rpartition("/")[2]), metric_key):
        found = [choice for choice in choices if spell(choice) == key(metric)]
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"{source}: --metric {metric} could mean {listing(found)}. Name one.")
    raise InputError(f"{source} has no metric {metric}. It has {listing(choices, 40)}.")


def rows_of_metric(frame: pd.DataFrame, options: ReadOptions) -> tuple[pd.DataFrame, str | None]:
    """Where a `metric` column stacks several metrics, the rows of the chosen one, and its name."""
    column = find_column(frame, "metric", ".metric", "metric_name", "measure")
    if column is None or frame[column].dtype.kind == "f":
        return frame, None
    spellings = [name for name in frame[column].unique() if name]
    choices = list({key(name): name for name in spellings}.values())
    metric = _chosen(choices, options, frame.attrs["name"])
    chosen = frame[column].isin([name for name in spellings if key(name) == key(metric)])
    return with_note(frame[chosen].drop(columns=column), f"The metric is {metric}."), metric


def columns_of_metric(frame: pd.DataFrame, options: ReadOptions) -> tuple[pd.DataFrame, str | None]:
    """Where columns join a model and a metric, as in `ets_mae`, those of the chosen metric."""
    parts = {}
    for column in frame.columns:
        if (found := _MODEL_AND_METRIC.fullmatch(column)) and not is_metric(column):
            parts[column] = found[2] or found[3], found[1] or found[4]
    choices = list({key(metric): metric for metric, _ in parts.values()}.values())
    is_grid = len(parts) > len(choices) > (0 if options.metric else 1)
    if not is_grid or options.value_col or find_column(frame, *names.MODEL) or options.model_col:
        return frame, None
    metric = _chosen(choices, options, frame.attrs["name"])
    models = {column: model for column, (own, model) in parts.items() if key(own) == key(metric)}
    frame = frame.drop(columns=[column for column in parts if column not in models])
    return with_note(frame.rename(columns=models), f"The metric is {metric}."), metric


def _chosen(choices: list[str], options: ReadOptions, source: str) -> str:
    if options.metric is None and len(choices) != 1:
        raise InputError(f"{source} holds {listing(choices)}. Choose one with --metric.")
    return matching(choices, options.metric or choices[0], source)


def rows_out_of_sample(frame: pd.DataFrame) -> pd.DataFrame:
    """Where training errors are stacked on test errors, as fable's can be, only the latter."""
    column = find_column(frame, ".type", "split", "set", "phase")
    if column is None or frame[column].dtype.kind == "f":
        return frame
    kinds = {kind: key(kind)[:3] for kind in frame[column].unique()}
    if len(kinds) < 2 or not set(kinds.values()) <= {"tra", "val", "tes"}:
        return frame
    kept = [k for k in kinds if kinds[k] == ("tes" if "tes" in kinds.values() else "val")]
    note = f"Took only the rows whose {column} is {listing(kept)}."
    return with_note(frame[frame[column].isin(kept)], note) if kept else frame


def value_column(frame: pd.DataFrame, numeric: list[str], options: ReadOptions) -> str:
    """The column of results in a table with one row for each series and model."""
    source = frame.attrs["name"]
    if options.value_col:
        return require_column(frame, options.value_col)
    if options.metric:
        return matching(numeric, options.metric, source)
    metrics = [column for column in numeric if is_metric(column)] or numeric
    if len(metrics) == 1:
        return metrics[0]
    if own := find_column(frame, "test_error"):
        return own
    if not metrics:
        raise InputError(f"{source} has no column of numbers. Name it with --value-col.")
    raise InputError(f"{source} holds {listing(metrics, 40)}. Choose one with --metric.")


def check_direction(metric: str | None, options: ReadOptions) -> None:
    """Refuse to assume that lower is better for a metric whose name says otherwise."""
    if metric is None or options.higher_is_better is not None:
        return
    if metric_key(metric) in names.SCORES:
        raise InputError(
            f"{metric} sounds like a score, not an error. "
            "Say --higher-is-better or --lower-is-better."
        )
    if metric_key(metric) in names.SIGNED:
        raise InputError(
            f"{metric} is best near zero, not at its lowest. Choose another metric, or say "
            "--lower-is-better if these are absolute values."
        )
