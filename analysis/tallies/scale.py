"""The scale on which the confidence set and the t and Wilcoxon tests take differences."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.tables.errors import ErrorTable

LARGEST_RAW_VALUE = 1e150  # its square, summed over series, is still a float
_FITTING_ROUNDS = 12


@dataclass(frozen=True, eq=False)
class Scaled:
    """`values` is series x models, finite, lower is better. The counts say what was replaced."""

    values: np.ndarray
    name: str
    zeros: int
    zero_series: int
    failures: int

    @property
    def notes(self) -> tuple[str, ...]:
        """A sentence for each kind of value that was replaced."""
        rules = {
            "Zeros counted as half the smallest positive value of their series": self.zeros,
            "Series that hold only zeros, and so favour nobody": self.zero_series,
            "Infinite or failed results placed one typical range beyond the rest of their series": (
                self.failures
            ),
        }
        return tuple(f"{rule}: {count:,}." for rule, count in rules.items() if count)

    def difference(self, margin: float) -> float:
        """A user's margin on this scale: a share (0.05 is 5%) for logs, else in the data's unit."""
        if not 0 < margin < math.inf:
            raise InputError(f"The margin must be a positive number, not {margin}.")
        return math.log1p(margin) if self.name == "log" else margin


def rescale(table: ErrorTable, scale: str | None = None) -> Scaled:
    """Take logs unless a value is negative or higher is better; `scale` overrides that choice."""
    finite = np.isfinite(table.errors)
    given = -table.errors if table.higher_is_better else table.errors
    negative = finite & (given < 0)
    if scale is None:
        scale = "raw" if table.higher_is_better or negative.any() else "log"
    zeros = zero_series = 0
    if scale == "log":
        _refuse(table, negative, "is negative, so it has no logarithm. Use the raw scale.")
        values, zeros, zero_series = _logs(given, finite)
    elif scale == "raw":
        too_large = finite & (np.abs(given) > LARGEST_RAW_VALUE)
        _refuse(table, too_large, "is too large to square. If it is a failure, write it as inf.")
        values = given.copy()
    else:
        raise InputError(f"The scale must be log or raw, not {scale!r}.")
    if table.higher_is_better:
        values *= -1
    failures = int(finite.size - np.count_nonzero(finite))
    if failures:
        values = _place_infinite(values, table.errors)
    return Scaled(values, scale, zeros, zero_series, failures)


def filled(table: ErrorTable, scale: str | None, place: Literal["behind", "usual"]) -> np.ndarray:
    """The errors, with each gap put behind the rest of its row or at its model's usual place."""
    missing = np.isnan(table.errors)
    scaled = rescale(replace(table, errors=np.where(missing, np.inf, table.errors)), scale)
    values = scaled.values
    if place == "usual":
        own, is_given = np.where(missing, 0, values), (~missing).astype(float)
        by_model, n_rows = own.sum(axis=0), is_given.sum(axis=0).clip(1)
        by_row, n_models, levels = own.sum(axis=1), is_given.sum(axis=1), np.zeros(len(own))
        for _ in range(_FITTING_ROUNDS):  # least squares of a row's level plus a model's skill
            skills = (by_model - levels @ is_given) / n_rows
            levels = (by_row - is_given @ skills) / n_models
        values = levels[:, None] + skills
    if scaled.name == "log":
        sign = -1.0 if table.higher_is_better else 1.0
        values = sign * np.exp(sign * values)
    return np.where(missing, values, table.errors)


def _refuse(table: ErrorTable, cells: np.ndarray, reason: str) -> None:
    if cells.any():
        row, column = np.argwhere(cells)[0]
        raise InputError(f"The value of {table.models[column]} on {table.series[row]} {reason}")


def _logs(given: np.ndarray, finite: np.ndarray) -> tuple[np.ndarray, int, int]:
    """Logarithms, with the numbers of zeros replaced and of series with nothing above zero."""
    if finite.all() and given.all():
        return np.log(given), 0, 0
    zero = given == 0
    positive = finite & ~zero
    logs = np.log(given, out=np.zeros_like(given), where=positive)
    rows = np.flatnonzero(zero.any(axis=1))
    smallest = logs[rows].min(axis=1, keepdims=True, where=positive[rows], initial=np.inf)
    replaced = zero[rows] & np.isfinite(smallest)
    logs[rows] = np.where(replaced, smallest - math.log(2), logs[rows])
    return logs, int(replaced.sum()), int(np.isinf(smallest).sum())


def _place_infinite(values: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """Put a failure behind its series' worst finite value by the median range of a series."""
    finite = np.isfinite(errors)
    best = values.min(axis=1, keepdims=True, where=finite, initial=np.inf)
    worst = values.max(axis=1, keepdims=True, where=finite, initial=-np.inf)
    empty = np.isinf(best)
    best[empty] = worst[empty] = 0
    ranges = (worst - best)[~empty]
    # A step of zero would let a failure tie with a result.
    step = next((np.median(r) for r in (ranges, ranges[ranges > 0]) if r.size and np.median(r)), 1)
    behind = np.maximum(worst + step, np.nextafter(worst, np.inf))
    return np.where(finite, values, np.where(errors > 0, behind, best - step))
