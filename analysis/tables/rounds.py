"""How the results of a table came about, round by round."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Rounds:
    """Row i belongs to the series `names[series[i]]` in the round `when[i]`.

    `deviations` is rows x models: what the row adds to its series' error by lying above or below
    it, so that each series' rows sum to zero. `when` holds labels, or numbers in order of time.
    `span` rounds in a row forecast some of the same periods.
    Series and models go by name, so the rounds outlast any selection from their table.
    `rows` is the table of those rows, with their own errors.
    """

    names: np.ndarray
    models: tuple[str, ...]
    series: np.ndarray
    when: np.ndarray
    deviations: np.ndarray
    span: int = 1
    rows: Any = None
