"""The columns that say something of each series, by which related ones may be grouped or sliced."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.row_codes import code_labels
from deadheat.analysis.io.schema import Schema
from deadheat.analysis.tables.errors import CLUSTER, SLICE
from deadheat.analysis.tables.labels import encode
from deadheat.analysis.wording import listing

MOST_COLUMNS = 20
_SAME = 1e-5  # one tool may have stored a number in single precision


def labels_of(frame: Frame, schema: Schema, series: np.ndarray) -> dict[str, np.ndarray]:
    """Each such column's label for each series. `series` numbers the series of the frame's rows."""
    if schema.cluster:
        return {CLUSTER: _clusters(frame, schema.cluster, series)}
    found = {c: _one_each(series, frame.text(c)) for c in _label_columns(frame, schema)}
    return {column: labels for column, labels in found.items() if labels is not None}


def slices_of(frame: Frame, schema: Schema, rows: np.ndarray) -> dict[str, np.ndarray]:
    """The label that --by asked for, for each row of the table."""
    found = {SLICE + name: agreed(SLICE + name, rows, frame.text(c)) for name, c in schema.by}
    return {name: labels for name, labels in found.items() if labels is not None}


def _one_each(series: np.ndarray, given: Any) -> np.ndarray | None:
    """An empty cell takes its series' label from the others. None if a series has two."""
    codes, labels = encode(given)
    is_named = (labels != "")[codes]
    of_series = np.full(series.max() + 1, -1)
    of_series[series[is_named]] = codes[is_named]
    return (
        np.append(labels, "")[of_series] if (of_series[series] == codes)[is_named].all() else None
    )


def labels_by_name(frame: Frame, schema: Schema) -> dict[str, pd.Series]:
    """The same, indexed by the series' names."""
    if not (schema.cluster or _label_columns(frame, schema)):
        return {}
    if not schema.series and schema.cluster:
        raise InputError("--cluster needs a column that names each row's series.")
    series, names = code_labels(frame, schema.series)
    return {c: pd.Series(each, names) for c, each in labels_of(frame, schema, series).items()}


def agreed(name: str, series: np.ndarray, given: Any) -> np.ndarray | None:
    """Each series' label from several rows or files; None if they differ, where that may be."""
    if (labels := _one_each(series, given)) is not None:
        return labels
    if name == CLUSTER:
        raise InputError("The files put one series in different clusters.")
    if name.startswith(SLICE):
        raise InputError(
            f"--by {name.removeprefix(SLICE)}: that label differs between the models or repeats of "
            "one series, so they could not be compared within a slice."
        )
    return None


def agreed_numbers(
    rows: np.ndarray, given: np.ndarray, noun: str, describe: Callable[[int], str]
) -> np.ndarray:
    """For each of the table's `rows`, the one number that is given for it, or NaN."""
    low, high = np.full((2, rows.max() + 1), np.nan)
    np.fmin.at(low, rows, given)
    np.fmax.at(high, rows, given)
    if (differs := ~np.isclose(low, high, _SAME, 0, equal_nan=True)).any():
        row = int(differs.argmax())
        raise InputError(
            f"The {noun} for {describe(row)} is given as both {low[row]:g} and {high[row]:g}. "
            f"Models must be judged against the same {noun}s."
        )
    return low


def _label_columns(frame: Frame, schema: Schema) -> list[str]:
    text = [column for column in schema.free(frame) if not frame.holds_numbers(column)]
    parts = schema.series if len(schema.series) > 1 else ()
    return sorted([*parts, *text])[:MOST_COLUMNS]


def _clusters(frame: Frame, column: str, series: np.ndarray) -> np.ndarray:
    if (found := _one_each(series, frame.text(column))) is None:
        named = frame.labels(column).replace("", None).reset_index(drop=True)
        torn = named.groupby(series).transform("nunique").to_numpy() > 1
        raise InputError(
            f"{frame.name}: one series lies in more than one cluster, in rows "
            f"{listing(frame.rows[torn & (series == series[torn.argmax()])])}. Give --cluster a "
            "column that has one value for each series."
        )
    return found
