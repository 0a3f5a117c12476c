"""What becomes of results that are flagged as trained on."""

from dataclasses import replace

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.rules.entries import baseline_for, find_model
from deadheat.analysis.spelling import key
from deadheat.analysis.tables.errors import LEAKED, ErrorTable
from deadheat.analysis.tables.participation import MARK, leaks
from deadheat.analysis.wording import listing


def keeps(choice: str | None) -> bool:
    return key(choice) == "keep"


def settle_leaks(table: ErrorTable, choice: str | None, whole: ErrorTable) -> ErrorTable:
    """A model may stand in though it is only in the `whole` table, which has the same rows."""
    if LEAKED not in table.cells or not (flagged := table.cells[LEAKED] > 0).any():
        return table
    counts, n_series = leaks(table), len(set(table.units))
    order = np.lexsort((np.array(table.models), -counts))[: np.count_nonzero(counts)]
    who = listing(f"{table.models[model]} on {counts[model]:,}" for model in order)
    found = f"Of {n_series:,} series, some were flagged as trained on: {who}"
    if choice is None:
        raise Ambiguity(
            f"{found}. Say what becomes of those results with --leaked: keep, baseline, or the "
            "name of a model to stand in.",
            Choice("they are to count as they are, with a mark", leaked="keep"),
            Choice("the baseline's results are to stand in", leaked="baseline"),
        )
    if keeps(choice):
        return table.noting(f"{found}. Those results were kept, and their models marked {MARK}.")
    if key(choice) == "baseline":
        baseline_for(table, "--leaked baseline")
        choice = str(table.baseline)
    column = whole.models.index(name := find_model(whole.models, choice, "stand-in for leaks"))
    if (too := flagged.any(axis=1) & (whole.cells[LEAKED][:, column] > 0)).any():
        raise InputError(
            f"{name} cannot stand in for leaked results: it is itself flagged on "
            f"{listing(dict.fromkeys(table.units[too]), 4)}. Choose another --leaked."
        )
    table = replace(table, errors=np.where(flagged, whole.errors[:, [column]], table.errors))
    return table.noting(f"{found}. {name}'s results stand in, and those models are marked {MARK}.")
