"""How much of a pilot's noise lasts through a series, and how alike its rounds are."""

from typing import NamedTuple

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.analysis.tables.labels import sums_by
from deadheat.analysis.tallies.persistence import moves
from deadheat.analysis.tallies.scale import Scaled
from deadheat.simulate.populations.windows import Windows

FEWEST_ROUNDS = 3  # two cannot tell a lasting part from a correlated one
_CORRELATIONS = np.linspace(0, 0.95, 96)


class PilotRounds(NamedTuple):
    """`n_rounds` is that of the median series. The other two are as in `Windows`."""

    n_rounds: int
    correlation: float
    persistence: float


def estimate(table: ErrorTable, scaled: Scaled, variance_of_mean: float) -> PilotRounds | None:
    """By moments, given the variance of one entry's noise on a series. None without rounds.

    The change between neighbouring rounds, against the spread within a series, gives the
    correlation. What that leaves unexplained of the variance between series is the lasting part.
    """
    if table.rounds is None:
        return None
    try:
        series, when, moved = moves(table, scaled, table.rounds())
    except InputError:  # nothing tells their order
        return None
    cells, rows = np.unique(np.column_stack([series, when]), axis=0, return_inverse=True)
    (series, when), moved = cells.T, sums_by(rows.ravel(), moved)  # a round may be in parts
    counts = np.bincount(series)
    if (count := int(np.median(counts))) < FEWEST_ROUNDS:
        return None
    noise = _own_part(moved * counts[series, None], when)
    noise -= (sums_by(series, noise) / np.maximum(counts, 1)[:, None])[series]
    order = np.lexsort((when, series))
    steps = np.diff(noise[order], axis=0)[np.diff(series[order]) == 0]
    within, between_neighbours = np.square(noise).mean(), np.square(steps).mean() / 2
    if within == 0:
        return PilotRounds(count, 0.0, 1.0)
    of_mean = np.array([Windows(count, r).variance_of_mean for r in _CORRELATIONS])
    best = np.abs((1 - _CORRELATIONS) / (1 - of_mean) - between_neighbours / within).argmin()
    passing = within / (1 - of_mean[best])
    lasting = max(variance_of_mean - passing * of_mean[best], 0)
    persistence = round(float(lasting / (lasting + passing)), 4)
    return PilotRounds(count, round(float(_CORRELATIONS[best]), 2), persistence)


def _own_part(values: np.ndarray, when: np.ndarray) -> np.ndarray:
    """Without what all models share in a row, or what a round does to a model on every series."""
    n_models, sizes = values.shape[1], np.bincount(when)[:, None]
    values = (values - values.mean(axis=1, keepdims=True)) * np.sqrt(n_models / (n_models - 1))
    shared = sums_by(when, values) / sizes * (sizes > 1)
    return (values - shared[when]) * np.sqrt(sizes / np.maximum(sizes - 1, 1))[when]
