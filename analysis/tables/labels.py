"""Labels as whole numbers, and what the rows of one label share."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from deadheat.analysis.spelling import identity
from deadheat.analysis.wording import printable


def encode(labels: pd.Series | np.ndarray | pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    """A code for each label, and each code's first spelling; case and spacing do not count."""
    text = labels if isinstance(labels, pa.ChunkedArray) else pa.array(labels, pa.string())
    coded = pc.dictionary_encode(pa.table([text], [""])[0].combine_chunks())
    codes, spellings = coded.indices.to_numpy().astype(np.intp), coded.dictionary
    names, plain = spellings.to_numpy(zero_copy_only=False), pc.ascii_lower(spellings)
    joined = "|".join(names)
    if not (joined.isascii() and joined.isprintable()) or "  " in joined:  # the slow, thorough way
        names = np.array([*map(printable, names)], object)
        plain = pa.array(map(identity, names), pa.string())
    if len((merged := pc.dictionary_encode(plain)).dictionary) == len(names):
        return codes, names
    merged = merged.indices.to_numpy().astype(np.intp)
    return merged[codes], names[np.unique(merged, return_index=True)[1]]


NAMELESS = "series"


def without_padding(label: str) -> str:
    """A code such as 01, as a spreadsheet would leave it."""
    return (label.lstrip("0") or "0") if label.isdecimal() else label


def one_for_each(groups: np.ndarray, labels: np.ndarray) -> np.ndarray | None:
    """Each group's label, for groups numbered from 0; None if some group has several."""
    of_group = np.empty(groups.max() + 1, labels.dtype)
    of_group[groups] = labels
    return of_group if (of_group[groups] == labels).all() else None


def sums_by(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Groups x columns, for groups numbered from 0."""
    sums = [np.bincount(groups, column) for column in values.T]
    return np.array(sums).reshape(len(sums), groups.max(initial=-1) + 1).T


def effective_groups(sizes: np.ndarray) -> float:
    """The number of equal groups, or weights, that are worth as much as these."""
    sizes = sizes / 2.0 ** np.frexp(sizes.max())[1]  # exact, and keeps the squares in range
    return float(sizes.sum() ** 2 / (sizes**2).sum())
