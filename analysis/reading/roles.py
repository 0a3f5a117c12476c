"""Which columns of numbers hold results, and which a row number or a description."""

import re

import numpy as np
import pandas as pd

from deadheat.analysis.errors import InputError
from deadheat.analysis.reading import names
from deadheat.analysis.reading.columns import as_labels, holds_numbers, is_whole
from deadheat.analysis.reading.names import UNNAMED, identity, is_label, key, listing
from deadheat.analysis.reading.options import ReadOptions


def result_columns(frame: pd.DataFrame, taken: list[str], options: ReadOptions) -> list[str]:
    """The columns that hold results, in order. `taken` have another role already."""
    chosen = {identity(name) for name in options.only}
    numeric = [
        column
        for column in frame.columns
        if column not in taken and not is_label(column) and key(column) not in names.REMARKS
        if holds_numbers(frame, column)
    ]
    whole = {column for column in numeric if is_whole(frame[column])}
    stands_out = len(whole) < len(numeric)
    results = [
        column
        for column in numeric
        if identity(column) in chosen
        or not _describes(frame, column, column in whole, stands_out, len(numeric))
    ]
    if unnamed := [column for column in results if UNNAMED.fullmatch(column)]:
        cells = as_labels(frame[unnamed[0]])
        raise InputError(
            f"{frame.attrs['name']}: row {cells[cells != ''].index[0]} has a number in column "
            f"{frame.columns.get_loc(unnamed[0]) + 1}, which has no name. Name the column, or "
            "check that row for a stray separator."
        )
    return results


def _describes(frame: pd.DataFrame, column: str, whole: bool, stands_out: bool, width: int) -> bool:
    """Whether a column of numbers says which row this is, rather than how a model did."""
    cells = frame[column]
    leads = column == frame.columns[0]
    if names.NEVER_RESULTS.fullmatch(key(column)) or (leads and UNNAMED.fullmatch(column)):
        return True
    if not key(column):  # such as #
        return whole or leads
    if cells.dtype.kind != "f":
        share = cells.iloc[:200].str.fullmatch(r"[-+\d.,\s%]*").mean()
        return bool(leads and (share < 0.5 or cells.iloc[:200].str.fullmatch(r"\d*").all()))
    if not whole or cells.isna().all():
        return False
    if key(column) in names.ROW_NUMBERS or re.search(
        r"(?i:[\W_](id|no|nr|code))$|[a-z]I[dD]$", column
    ):
        return True
    if names.is_description(column) or key(column) in names.REPEATS:
        return stands_out or len(key(column)) > 1
    # One whole number throughout is a setting, unless it is a baseline's relative error.
    if stands_out and len(cells) > 3 and cells.min() == cells.max() not in (0, 1, 100):
        return True
    # In a table of ranks or counts, a model's results can run 1, 2, 3 by chance.
    long_enough = len(cells) > (2 if stands_out else max(width, 7))
    counts = np.array_equal(np.sort(cells), cells.min() + np.arange(len(cells)))
    return bool(counts and long_enough and (leads or cells.min() in (0, 1)))


def _check_not_sideways(frame: pd.DataFrame, models: list[str]) -> None:
    first = frame.columns[0]
    familiar = [name for name in as_labels(frame[first][:200]) if names.FAMILIAR.search(name)]
    if len(familiar) > 1 and not any(map(names.FAMILIAR.search, models)):
        raise InputError(
            f"{frame.attrs['name']}: rows such as {listing(familiar[:2])} look like models. Say "
            f"--model-col '{first}' if they are, or --series-col '{first}' if they are series."
        )


def check_first_column(frame: pd.DataFrame, models: list[str], options: ReadOptions) -> None:
    """Distinct whole numbers before columns of fractions may be ids, or a naive model's errors."""
    first = frame.columns[0]
    cells = frame[first]
    if options.series_col or is_label(first):
        return
    if first not in models:
        _check_not_sideways(frame, models)
        return
    if options.only:
        return
    others_whole = all(is_whole(frame[model]) for model in models[1:])
    if is_whole(cells) and cells.is_unique and len(cells) > 3:
        rising = len(cells) > 7 and cells.is_monotonic_increasing
        if rising or not others_whole:
            raise InputError(
                f"{frame.attrs['name']}: column {first} holds distinct whole numbers, so it could "
                f"name the series or be a model. Say --series-col {first}, or list the models "
                "with --only."
            )
