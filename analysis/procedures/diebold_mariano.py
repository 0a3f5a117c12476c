"""The test of Diebold and Mariano (1995) for one series, corrected by Harvey, Leybourne and
Newbold (1997).

It rejects too often on overlapping windows unless they are many, so `usable_windows` thins them.
benchmarks/diebold_mariano_level.py measures the level behind both limits below.
"""

import numpy as np
from scipy import special

WINDOWS_PER_SPAN = 100
FEWEST_WINDOWS = 30


def span(origins: np.ndarray, ends: np.ndarray) -> int:
    """The most windows in a row that share unknown periods with the first of them.

    Origins ascend, and a window covers the periods after its origin, up to its end.
    """
    return int((np.searchsorted(origins, ends) - np.arange(len(origins))).max(initial=1))


def usable_windows(origins: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """All windows if they are many for their overlap; else, from the last back, disjoint ones."""
    if len(origins) >= WINDOWS_PER_SPAN * span(origins, ends):
        return np.arange(len(origins))
    kept = [len(origins) - 1]
    for window in reversed(range(len(origins) - 1)):
        if ends[window] <= origins[kept[-1]]:
            kept.append(window)
    return np.array(kept[::-1])


def statistic(differences: np.ndarray, span: int) -> np.ndarray:
    """Windows lie along the last axis; those `span` or more apart are taken as uncorrelated."""
    n = differences.shape[-1]
    mean = differences.mean(axis=-1)
    centred = differences - mean[..., None]
    own = np.vecdot(centred, centred)
    total = own + 2 * sum(np.vecdot(centred[..., k:], centred[..., :-k]) for k in range(1, span))
    # The sum can be negative. Windows that overlapped wholly would give this cautious value.
    total = np.where(total > 0, total, span * own)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = mean * np.sqrt((n - span) * (n - span + 1) / total)
    return np.where(mean == 0, 0, ratio)


def p_value(differences: np.ndarray, span: int) -> np.ndarray:
    """Two-sided."""
    return 2 * special.stdtr(differences.shape[-1] - 1, -np.abs(statistic(differences, span)))
