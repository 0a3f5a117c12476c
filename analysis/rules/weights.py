"""Which weights can be used, and the rows that weigh nothing."""

from dataclasses import replace

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.analysis.wording import counted, listing


def settle_weights(table: ErrorTable) -> ErrorTable:
    """Equal weights are no weights, so every procedure takes them."""
    if (weights := table.weights) is None:
        return table

    def on(rows: np.ndarray) -> str:
        return listing(dict.fromkeys(table.units[rows]), 6)

    for rows, fault in [
        (np.isnan(weights), "No weight is given"),
        (weights < 0, "The weight is negative"),
        (np.isinf(weights), "The weight is infinite"),
    ]:
        if rows.any():
            raise InputError(f"{fault} on {on(rows)}. Give each a weight of zero or more.")
    if not weights.any():
        raise InputError("All weights are zero, so nothing would count. Give some a weight.")
    if (zero := weights / weights.max() < 1e-100).any():
        note = f"Left out for a weight of zero: {counted(zero.sum(), 'row')}, on {on(zero)}."
        table, weights = table.keep_series(~zero).noting(note), weights[~zero]
    return table if np.ptp(weights) else replace(table, weights=None)
