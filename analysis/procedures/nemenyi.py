"""Nemenyi's test (1963), which is also multiple comparisons with the best (MCB)."""

from functools import cache

import numpy as np
from scipy import special

from deadheat.analysis.tallies import RankTally
from deadheat.analysis.verdicts import DistanceVerdict

_STEP = 0.08
_OFFSETS = np.arange(-100, 101) * _STEP


def range_tail(q: np.ndarray | float, k: int) -> np.ndarray:
    """P(the range of k standard normals exceeds q), with full relative accuracy in the tail.

    The integral runs over the smallest of the k, which lies near -q/2 when q is large.
    """
    width = np.asarray(q, dtype=float)[..., None]
    smallest = _OFFSETS - width / 2
    above = special.ndtr(-smallest)
    beyond = np.minimum(special.ndtr(-smallest - width) / above, 1)
    some_beyond = -np.expm1(special.xlog1py(k - 1, -beyond))
    density = k * np.exp(-(smallest**2) / 2) / np.sqrt(2 * np.pi) * above ** (k - 1)
    return np.where(width[..., 0] > 0, np.minimum((density * some_beyond).sum(-1) * _STEP, 1), 1)


@cache
def range_quantile(k: int, alpha: float) -> float:
    """The studentized range's upper alpha point, for infinite degrees of freedom."""
    low, high = 0.0, 60.0
    for _ in range(56):
        middle = (low + high) / 2
        low, high = (middle, high) if range_tail(middle, k) > alpha else (low, middle)
    return high


def rank_error(n_entries: int, n_series: float) -> float:
    """The unit in which gaps between mean ranks follow the studentized range."""
    return float(np.sqrt(n_entries * (n_entries + 1) / (12 * n_series)))


def critical_distance(n_entries: int, n_series: float, alpha: float = 0.05) -> float:
    return range_quantile(n_entries, alpha) * rank_error(n_entries, n_series)


def judge(tally: RankTally, alpha: float) -> DistanceVerdict:
    distance = critical_distance(tally.n_entries, tally.n_series, alpha)
    return DistanceVerdict(tally.mean_ranks, distance)


def p_values(tally: RankTally, competition: int = 0) -> np.ndarray:
    """Entries x entries, adjusted for all pairs."""
    sums = tally.rank_sums[competition]
    gaps, position = np.unique(np.abs(sums[:, None] - sums), return_inverse=True)
    q = gaps / tally.n_series / rank_error(tally.n_entries, tally.n_series)
    pieces = np.array_split(q, len(q) // 1024 + 1)  # bounds the quadrature's memory
    return np.concatenate([range_tail(piece, tally.n_entries) for piece in pieces])[position]
