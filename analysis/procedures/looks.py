"""The level of each planned look at a competition that grows in equal stages.

By look s of S, a share (s / S)^2 of alpha is spent (Lan and DeMets 1983). A look shares most of its
series with the one before, so it may test at more than its own part of alpha. How much more falls
with the number of pairs: each is given Šidák's share of alpha, as if they were independent.
"""

import math
from functools import cache

import numpy as np
from scipy import special

_STEP, _REACH = 0.02, 9  # the grid of a pair's running sum, in SDs of one stage


def level(look: int, n_looks: int, n_entries: int, alpha: float) -> float:
    """For `look`, counted from one, among the `n_entries` that are still in."""
    # Larger fields get slightly lower levels, so the next power of two errs on the safe side.
    field = 2 ** math.ceil(math.log2(n_entries))
    return _levels(n_looks, math.comb(field, 2), alpha)[look - 1]


@cache
def _levels(n_looks: int, n_pairs: int, alpha: float) -> list[float]:
    if n_looks == 1:
        return [alpha]
    looks = np.arange(1, n_looks + 1)
    spent = -np.expm1(np.log1p(-alpha * (looks / n_looks) ** 2) / n_pairs)
    bounds = _bounds(np.diff(spent, prepend=0)) / np.sqrt(looks)
    levels = -np.expm1(n_pairs * np.log1p(-2 * special.ndtr(-bounds)))
    return [float(f"{each:.3g}") for each in levels]


def _bounds(chances: np.ndarray) -> np.ndarray:
    """The bounds that a normal random walk first passes, on either side, with these chances."""
    half = round(_REACH * math.sqrt(len(chances)) / _STEP)
    grid = np.arange(-half, half + 1) * _STEP
    stage = np.exp(-(grid[np.abs(grid) <= _REACH] ** 2) / 2) * _STEP / math.sqrt(2 * math.pi)
    inside, bounds = (grid == 0).astype(float), []
    for chance in chances:
        inside = np.convolve(inside, stage, "same")
        beyond = 2 * np.cumsum(inside[:half]) + np.finfo(float).tiny
        bounds.append(-np.interp(np.log(chance), np.log(beyond), grid[:half] + _STEP / 2))
        inside *= np.clip((bounds[-1] - np.abs(grid)) / _STEP + 0.5, 0, 1)
    return np.array(bounds)
