"""Bounds on results relative to the baseline's."""

from dataclasses import replace

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.rules.entries import baseline_for
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.analysis.tallies.scale import rescale
from deadheat.analysis.wording import counted


def clipped(table: ErrorTable, low: float, high: float) -> ErrorTable:
    """A baseline's zero counts as it does on the log scale, so that there is a ratio to bound."""
    if table.is_pairwise:
        raise InputError(
            "--clip bounds whole series' results, so it cannot go with --missing pairwise."
        )
    sign = -1.0 if table.higher_is_better else 1.0
    given, reference = sign * table.errors, sign * baseline_for(table, "--clip")
    if (given[np.isfinite(given)] < 0).any():
        raise InputError("--clip bounds ratios to the baseline, so no result may be negative.")
    column = table.models.index(str(table.baseline))
    if not reference.all():
        counts_as = np.exp(sign * rescale(table, "log").values[:, column])
        reference = np.where((reference == 0) & given.any(axis=1), counts_as, reference)
        given = np.where(
            given == 0, np.where(given[:, [column]] == 0, reference[:, None], 0), given
        )
    with np.errstate(invalid="ignore"):
        bounded = np.fmin(np.maximum(given, low * reference[:, None]), high * reference[:, None])
    if not (count := int((bounded != given).sum())):
        return replace(table, errors=sign * given)
    return replace(table, errors=sign * bounded).noting(
        f"--clip held {counted(count, 'result')} to between {low:g} and {high:g} times "
        f"{table.baseline}'s."
    )
