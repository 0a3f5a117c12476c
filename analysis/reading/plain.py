"""The quick way in, for a table in memory that plainly holds nothing but results.

It only ever declines: whatever might need a rule of the full reader is left to that reader.
"""

from typing import Any

import numpy as np
import pandas as pd

from deadheat.analysis.forecasts.layout import is_forecast_table
from deadheat.analysis.reading import names
from deadheat.analysis.reading.metrics import is_metric, names_a_metric
from deadheat.analysis.reading.names import identity, key, printable
from deadheat.analysis.reading.options import ReadOptions
from deadheat.analysis.reading.results import Results
from deadheat.analysis.reading.summaries import is_summary_name, may_name_summary, sums_up


def plain_results(source: Any, options: ReadOptions) -> Results | None:
    if options.names_columns:
        return None
    if isinstance(source, np.ndarray) and source.ndim == 2 and source.dtype.kind in "fiu":
        models = [f"model {column + 1}" for column in range(source.shape[1])]
        values = np.ma.filled(source.astype(float, copy=False), np.nan)
        return Results(values, _numbered(range(len(source))), np.array(models, object))
    if not isinstance(source, pd.DataFrame) or min(source.shape) < 3:
        return None
    labels = source.index
    if key(source.columns[0]) in names.SERIES and isinstance(labels, pd.RangeIndex):
        labels, source = pd.Index(source.iloc[:, 0]), source.iloc[:, 1:]
    models = source.columns.tolist()
    if not _are_models(models) or any(dtype != np.float64 for dtype in source.dtypes):
        return None
    values = source.to_numpy()
    # Whole numbers may be ids or counts. A model mostly shows a fraction in its first rows.
    doubtful = values[:, ~_has_fractions(values[:50])]
    series = _series(labels) if _has_fractions(doubtful).all() else None
    if series is None or is_forecast_table(source, options):
        return None
    if sums_up(values[-1], values[:-1]) or sums_up(values[:1000, -1], values[:1000, :-1].T):
        return None
    return Results(values, series, np.array(models, object))


def _has_fractions(values: np.ndarray) -> np.ndarray:
    return np.asarray((values > np.floor(values)).any(axis=0))


def _are_models(columns: list[object]) -> bool:
    roles = (names.is_label, is_metric, names_a_metric, is_summary_name, names.UNNAMED.fullmatch)
    for name in columns:
        if not isinstance(name, str) or name != printable(name) or any(has(name) for has in roles):
            return False
        if key(name) in ("", *names.REMARKS) or names.NEVER_RESULTS.fullmatch(key(name)):
            return False
    if any(names.is_derived(str(name), columns) for name in columns):
        return False
    return len({identity(str(name)) for name in columns}) == len(columns)


def _series(labels: pd.Index) -> np.ndarray | None:
    if labels.name is None and isinstance(labels, pd.RangeIndex):
        return _numbered(labels)
    if labels.inferred_type != "string" or labels.hasnans:
        return None
    series = labels.to_numpy(object)
    text = "\n".join(["", *series, ""]).lower()
    is_untidy = not text.isascii() or any(odd in text for odd in ("\n\n", "\n ", " \n", "  ", "\t"))
    if is_untidy or may_name_summary(text) or len(set(text.split("\n"))) != len(series) + 1:
        return None
    is_unnamed = labels.name is None and not names.FAMILIAR.search("\n".join(series[:200]))
    return series if is_unnamed or key(labels.name) in names.SERIES else None


def _numbered(rows: range | pd.Index) -> np.ndarray:
    return np.array([f"row {row}" for row in rows], object)
