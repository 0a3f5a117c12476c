"""A real table's paired differences. Import this where it is used: it loads Numba."""

from collections.abc import Iterator

import numpy as np

from deadheat.analysis.compiled.jit import in_place
from deadheat.analysis.compiled.simd import aligned_zeros, load, store
from deadheat.analysis.tables.errors import ErrorTable

_SERIES_IN_CACHE, _RIVALS = 64, 32  # as many rivals as the registers hold
HASH_ROUNDS = 3
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Excess:
    """A table's scaled `values` above each series' best, in an order that no shuffle changes.

    Values come before names in that order, because a bare array's names are its row numbers.
    """

    def __init__(self, table: ErrorTable, values: np.ndarray) -> None:
        self.values, self.best = np.ascontiguousarray(values), values.min(axis=1)
        self.order = np.argsort(self.best)
        if not np.diff(self.best[self.order]).all():
            prints = _fingerprints(np.ascontiguousarray(table.errors).view(np.uint64))
            self.order = np.lexsort((prints, self.best))
            if not np.diff(prints[self.order]).all():
                self.order = np.lexsort((np.array(table.series, object), prints, self.best))

    def blocks(self, size: int) -> Iterator[np.ndarray]:
        """Series x models, `size` series at a time, so that a large table is never copied."""
        for start in range(0, len(self.order), size):
            rows = self.order[start : start + size]
            above = self.values.take(rows, axis=0)
            above -= self.best[rows, None]
            yield above

    def moments(self) -> tuple[np.ndarray, np.ndarray]:
        """Each model's sum, and each pair's summed squares."""
        n_models = self.values.shape[1]
        width = -(-n_models // _RIVALS) * _RIVALS
        sums, squares = np.zeros(n_models), aligned_zeros((n_models, width), float)
        room = aligned_zeros((_SERIES_IN_CACHE, width), float)
        for block in self.blocks(8 * _SERIES_IN_CACHE):
            _add_moments(block, room, sums, squares)
        below = np.tril(squares[:, :n_models])
        return sums, below + below.T


def _fingerprints(bits: np.ndarray) -> np.ndarray:
    """A hash of each series that survives any shuffle of rows and columns.

    Rows and columns are hashed in turn from their values and each other's hashes, which also
    tells apart series that hold the same values in different places, as ranks do.
    """
    rows, columns = np.zeros(len(bits), np.uint64), np.zeros(bits.shape[1], np.uint64)
    for _ in range(HASH_ROUNDS):
        earlier, columns = columns, np.zeros_like(columns)
        _hash_again(bits, earlier, rows, columns)
    return rows


@in_place
def _hash_again(
    bits: np.ndarray, earlier: np.ndarray, rows: np.ndarray, columns: np.ndarray
) -> None:
    for i in range(len(rows)):
        own, total = rows[i], np.uint64(0)
        for j in range(len(columns)):
            mixed = (bits[i, j] + own) * _ODD + earlier[j]
            mixed = (mixed ^ mixed >> np.uint64(32)) * _ODD
            mixed ^= mixed >> np.uint64(29)
            total += mixed
            columns[j] += mixed
        rows[i] = total


@in_place
def _add_moments(
    block: np.ndarray, room: np.ndarray, sums: np.ndarray, squares: np.ndarray
) -> None:
    """Summed pair by pair: a Gram matrix would lose near-identical models to cancellation."""
    for start in range(0, len(block), len(room)):
        n_series = min(len(room), len(block) - start)
        for series in range(n_series):
            for model in range(len(sums)):
                room[series, model] = block[start + series, model]
                sums[model] += block[start + series, model]
        for first in range(0, len(sums), _RIVALS):
            for model in range(first, len(sums)):
                total = load(squares, (model, first), _RIVALS)
                for series in range(n_series):
                    differences = room[series, model] - load(room, (series, first), _RIVALS)
                    total += differences * differences
                store(squares, (model, first), total)
