"""Loops over rows, around a loss. Import this where it is used: it loads Numba."""

from collections.abc import Callable
from functools import cache

import numpy as np

from deadheat.analysis.compiled.jit import inlined, kernel


@cache
def mean_loss_kernel(loss: Callable[[float, float], float]) -> Callable[..., None]:
    """A loop with `loss` compiled into it, so that a plain function costs no call for each row."""
    compiled = inlined(loss)

    def fill(
        actual: np.ndarray,
        forecast: np.ndarray,
        starts: np.ndarray,
        counts: np.ndarray,
        out: np.ndarray,
    ) -> None:
        """The mean over `counts` rows from each of `starts`; NaN where there are none."""
        for run in range(len(starts)):
            total, start = 0.0, np.uint64(starts[run])  # unsigned indices need no wrapping
            for row in range(start, start + np.uint64(counts[run])):
                total += compiled(actual[row], forecast[row])
            out[run] = total / counts[run]

    return kernel(fill, around=loss)


@cache
def add_loss_kernel(loss: Callable[[float, float, float], float]) -> Callable[..., None]:
    """The same for a loss of an actual, a value and the level at which that was forecast."""
    compiled = inlined(loss)

    def add(
        actual: np.ndarray, values: np.ndarray, level: float, weight: float, totals: np.ndarray
    ) -> None:
        for row in range(len(totals)):
            totals[row] += weight * compiled(actual[row], values[row], level)

    return kernel(add, around=loss)
