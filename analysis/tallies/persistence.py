"""Results over time, whose neighbours may be alike.

The slowest few cosine waves of a stretch of time vary as its mean does, and are nearly independent
of it and of each other. Under strong persistence even they vary less, so they are scaled up as an
AR(1) spectrum would demand.
"""

import numpy as np
import pandas as pd

from deadheat.analysis.tables.errors import ErrorTable
from deadheat.analysis.tables.labels import sums_by
from deadheat.analysis.tables.rounds import Rounds
from deadheat.analysis.tallies.scale import Scaled

FEWEST_ROUNDS = 30
FEWEST_UNITS = 6  # the fewest that sign flips can judge at the 5% level
_RIVALS = 4


def inflation(power: np.ndarray, few: int, errors: float = 0) -> np.ndarray:
    """The factor for each of the first `few` waves, from the `power` of those after the mean.

    Too low a correlation between neighbours gives false claims, so its estimate is raised by its
    bias, and by so many standard `errors`.
    """
    many = power.shape[-1] + 1
    cosines = np.cos(np.pi * np.arange(1, many) / many)
    with np.errstate(divide="ignore", invalid="ignore"):
        rho = np.nan_to_num(power @ cosines / power.sum(axis=-1))[..., None]
        rho = rho + (1 + 3 * rho) / many + errors * np.sqrt((1 - rho**2) / many)
        rho = np.clip(rho, 0, 1)
        return 1 + 2 * rho * (1 - cosines[:few]) / (1 - rho) ** 2


def span(origins: np.ndarray, ends: np.ndarray) -> int:
    """The most windows in a row that share unknown periods with the first of them.

    Origins ascend, and a window covers the periods after its origin, up to its end.
    """
    return int((np.searchsorted(origins, ends) - np.arange(len(origins))).max(initial=1))


def fewest_rounds(span: int) -> int:
    """For any claim, where `span` rounds in a row overlap."""
    return max(FEWEST_ROUNDS, FEWEST_UNITS * span)


def count_units(n_rounds: int) -> int:
    return min(max(round(0.6 * n_rounds ** (2 / 3)), FEWEST_UNITS), n_rounds)


def slow_units(values: np.ndarray, like: np.ndarray | None = None) -> np.ndarray:
    """Rounds x models as fewer rows with the same sums, which may be taken as independent.

    They are taken to persist as `like` does, if that is given.
    """
    from scipy import fft

    n_rounds = len(values)
    n_units = count_units(n_rounds)
    waves = model = fft.dct(values, axis=0, norm="ortho")[: 2 * n_units]
    if like is not None:
        model = fft.dct(like, axis=0, norm="ortho")[: 2 * n_units]
    # Persistence is read from the leader's nearest rivals, on whom the verdict turns.
    leader, *rivals = np.argsort(model[0], kind="stable")[: _RIVALS + 1]
    power = (model[1:, rivals] - model[1:, [leader]]) ** 2
    pooled = (power / np.maximum(power.sum(axis=0), np.finfo(float).tiny)).sum(axis=1)
    factors = np.minimum(inflation(pooled, n_units - 1), 1e6)
    waves[1:n_units] *= np.sqrt(factors)[:, None]
    return fft.idct(waves[:n_units], axis=0, norm="ortho") * np.sqrt(n_rounds / n_units)


def moves(table: ErrorTable, scaled: Scaled, rounds: Rounds) -> tuple[np.ndarray, ...]:
    """Each row's series and round, by number, and how far it moves that series' values.

    On the log scale a move is to first order, so a series' moves sum to zero.
    """
    series = pd.Index(table.series).get_indexer(pd.Index(rounds.names))[rounds.series]
    kept, models = series >= 0, [rounds.models.index(model) for model in table.models]
    moved = rounds.deviations[kept][:, models]
    if scaled.name == "log":
        with np.errstate(divide="ignore", invalid="ignore"):
            moved = moved / np.abs(table.errors[series[kept]])
    moved = np.where(np.isfinite(moved), moved, 0)  # a failure is one in every round
    return series[kept], np.unique(rounds.when[kept], return_inverse=True)[1], moved


def by_round(table: ErrorTable, scaled: Scaled, rounds: Rounds) -> np.ndarray:
    """Rounds x models, in order of time: each model's mean on the scale, moved by that round."""
    series, when, moved = moves(table, scaled, rounds)
    totals = sums_by(when, moved * table.weighted(np.ones((table.n_series, 1)))[series])
    return table.mean(scaled.values) + totals * len(totals) / table.n_series
