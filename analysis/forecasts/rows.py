"""Putting a long table's rows in order, at little cost when they already are."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from deadheat.analysis.errors import InputError
from deadheat.analysis.reading.columns import as_labels
from deadheat.analysis.reading.results import encode


def run_starts(*keys: np.ndarray) -> np.ndarray:
    """The rows at which any key differs from the row before."""
    starts = np.zeros(len(keys[0]), dtype=bool)
    starts[:1] = True
    for key in keys:
        starts[1:] |= key[1:] != key[:-1]
    return np.flatnonzero(starts)


def code_labels(frame: pd.DataFrame, columns: Sequence[str]) -> tuple[np.ndarray, pd.Index]:
    """Each row's place among the sorted names, and the names. Several columns make one name."""
    if not columns:
        return np.zeros(len(frame), np.intp), pd.Index(["series"])
    codes, names = _code_column(frame[columns[0]])
    for column in columns[1:]:
        more_codes, more_names = _code_column(frame[column])
        pairs, codes = np.unique(codes * len(more_names) + more_codes, return_inverse=True)
        names = names[pairs // len(more_names)] + " / " + more_names[pairs % len(more_names)]
    return codes, names


def _code_column(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    # A name fills a run of rows, and comparing neighbours is much quicker than hashing them.
    values = column.array if column.dtype != object else column.to_numpy()
    changes = pd.array(values[1:] != values[:-1], dtype="boolean").to_numpy(bool, na_value=True)
    heads = np.flatnonzero(np.append(True, changes))
    labels = as_labels(column.iloc[heads]).astype("string[pyarrow]").str.strip()
    if (
        blank := column.iloc[heads].isna().to_numpy() | (labels == "").to_numpy(bool, na_value=True)
    ).any():
        raise InputError(
            f"Column {column.name!r} is empty in row {labels.index[blank.argmax()]}. "
            "Fill it on every row."
        )
    codes, spellings = encode(labels)
    names = pd.Index(spellings)
    if not names.is_monotonic_increasing:
        places, names = pd.factorize(names, sort=True)
        codes = places[codes]
    return np.repeat(codes, np.diff(heads, append=len(column))), names


def clusters_of(
    series: np.ndarray, names: pd.Index, frame: pd.DataFrame, column: str
) -> np.ndarray:
    """The label that `column` gives each series."""
    codes, labels = code_labels(frame, [column])
    of_series = np.empty(len(names), np.intp)
    of_series[series] = codes
    if (split := of_series[series] != codes).any():
        raise InputError(
            f"Series {names[series[split.argmax()]]} lies in more than one cluster. "
            "Give --cluster a column that has one value for each series."
        )
    return labels.to_numpy()[of_series]


def sort_key(*codes: np.ndarray) -> np.ndarray:
    """One integer for each row, which orders rows by the first code, then by the next."""
    key = codes[0]
    for code in codes[1:]:
        size = int(code.max()) + 1
        if math.log2(int(key.max()) + 1) + math.log2(size) > 62:
            key = np.unique(key, return_inverse=True)[1]
        key = key * size
        key += code
    return key


def ascending(key: np.ndarray) -> np.ndarray | slice:
    """An index that sorts `key`: a plain slice when it is sorted and has no repeats."""
    return slice(None) if (key[1:] > key[:-1]).all() else np.argsort(key, kind="stable")
