"""The labels of a long table's rows, as whole numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io.frame import Frame, as_labels
from deadheat.analysis.tables.labels import NAMELESS, encode

_MANY = 200_000  # rows, from which a kernel is worth loading


def code_labels(frame: Frame | pd.DataFrame, columns: Sequence[str]) -> tuple[np.ndarray, pd.Index]:
    """Each row's place among the sorted names, and the names. Several columns make one name."""
    if not columns:
        return np.zeros(len(frame), np.intp), pd.Index([NAMELESS])
    codes, names = _code_column(frame[columns[0]])
    for column in columns[1:]:
        more_codes, more_names = _code_column(frame[column])
        pairs, codes = np.unique(
            codes * np.int64(len(more_names)) + more_codes, return_inverse=True
        )
        names = names[pairs // len(more_names)] + " / " + more_names[pairs % len(more_names)]
    return codes, names


def _code_column(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    # A name fills a run of rows, and comparing neighbours is much quicker than hashing them.
    starts = np.append(0, np.flatnonzero(unlike_neighbours(column)) + 1)
    heads = column.iloc[starts]
    text = (as_labels(heads) if heads.dtype.kind == "f" else heads).astype("string[pyarrow]")
    labels = pc.utf8_trim_whitespace(pa.array(text.array)).fill_null("")
    if pc.any(pc.starts_with(labels, "'")).as_py():  # as our own files guard against formulas
        labels = pc.replace_substring_regex(labels, r"^'([-=+@])", r"\1")
    if (blank := pc.index(labels, "").as_py()) >= 0:
        raise InputError(
            f"Column {column.name!r} is empty in row {heads.index[blank]}. Fill it on every row."
        )
    if len(labels) > 1 and pc.any(is_same := pc.equal(labels[1:], labels[:-1])).as_py():
        is_new = np.append(True, ~np.asarray(is_same))
        starts, labels = starts[is_new], labels.filter(is_new)
    codes, names = np.arange(len(labels)), pd.Index(labels.to_pandas(deduplicate_objects=False))
    lower = pc.ascii_lower if pc.all(pc.string_is_ascii(labels)).as_py() else pc.utf8_lower
    if any(pc.any(pc.less_equal(t[1:], t[:-1])).as_py() for t in (labels, lower(labels))):
        codes, spellings = encode(names.to_series())
        places, names = pd.factorize(pd.Index(spellings), sort=True)
        codes = places[codes]
    return np.repeat(codes.astype(np.int32), np.diff(starts, append=len(column))), names


def unlike_neighbours(column: pd.Series) -> np.ndarray:
    """For each row but the first, whether its label may differ from the one before."""
    if len(column) > _MANY and isinstance(column.array, pd.arrays.ArrowStringArray):
        return _unlike_texts(pa.table([pa.array(column.array)], [""])[0])
    is_plain = isinstance(column.dtype, np.dtype)
    values = column.to_numpy() if is_plain else column.array
    try:
        differs = values[1:] != values[:-1]
    except TypeError:  # pd.NA among Python objects is neither equal nor unequal
        return np.ones(len(column) - 1, bool)
    return differs if isinstance(differs, np.ndarray) else differs.to_numpy(bool, na_value=True)


def _unlike_texts(texts: pa.ChunkedArray) -> np.ndarray:
    from deadheat.analysis.io.kernels import unlike_texts

    differs, first = np.ones(len(texts), bool), 0
    for chunk in (
        (texts.fill_null("") if texts.null_count else texts).cast(pa.large_string()).chunks
    ):
        _, offsets, data = chunk.buffers()
        if len(chunk) > 1 and data is not None and data.size >= 8:
            words = np.ndarray((data.size - 7,), "<u8", data, strides=(1,))
            own = np.frombuffer(offsets, np.int64)[chunk.offset :]
            unlike_texts(own, words, differs[first : first + len(chunk) - 1])
        first += len(chunk)
    return differs[:-1]
