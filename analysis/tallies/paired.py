"""A real table's paired differences. Import this where it is used: it loads Numba."""

import numpy as np

from deadheat.analysis.compiled.jit import kernel
from deadheat.analysis.tables.errors import ErrorTable

SERIES_PER_BLOCK = 512  # a block of every model's values stays in cache
HASH_ROUNDS = 3
_ODD = np.uint64(0x9E3779B97F4A7C15)


def excess(table: ErrorTable, values: np.ndarray) -> np.ndarray:
    """The table's scaled `values` above each series' best, in an order that no shuffle changes.

    Values come before names in that order, because a bare array's names are its row numbers.
    """
    best = values.min(axis=1)
    order = np.argsort(best)
    if not np.diff(best[order]).all():
        prints = _fingerprints(np.ascontiguousarray(table.errors).view(np.uint64))
        order = np.lexsort((prints, best))
        if not np.diff(prints[order]).all():
            order = np.lexsort((np.array(table.series, object), prints, best))
    above = np.ascontiguousarray(values.take(order, axis=0))
    above -= best[order, None]
    return above


@kernel
def _fingerprints(bits: np.ndarray) -> np.ndarray:
    """A hash of each series that survives any shuffle of rows and columns.

    Rows and columns are hashed in turn from their values and each other's hashes, which also
    tells apart series that hold the same values in different places, as ranks do.
    """
    rows, columns = np.zeros(len(bits), np.uint64), np.zeros(bits.shape[1], np.uint64)
    for _ in range(HASH_ROUNDS):
        earlier, columns = columns, np.zeros_like(columns)
        for i in range(len(rows)):
            own, rows[i] = rows[i], 0
            for j in range(len(columns)):
                mixed = (bits[i, j] + own) * _ODD + earlier[j]
                mixed = (mixed ^ mixed >> np.uint64(32)) * _ODD
                mixed ^= mixed >> np.uint64(29)
                rows[i] += mixed
                columns[j] += mixed
    return rows


@kernel
def pair_squares(values: np.ndarray) -> np.ndarray:
    """Summed pair by pair: a Gram matrix would lose near-identical models to cancellation."""
    n_series, n_models = values.shape
    squares = np.zeros((n_models, n_models))
    for start in range(0, n_series, SERIES_PER_BLOCK):
        for model in range(n_models):
            total = squares[model]
            for row in values[start : start + SERIES_PER_BLOCK]:
                own = row[model]
                for rival in range(n_models):
                    total[rival] += (own - row[rival]) ** 2
    return squares
