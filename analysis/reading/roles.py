"""Which columns of numbers hold results, and which a row number or a description."""

import re

import numpy as np
import pandas as pd

from deadheat.analysis.errors import InputError
from deadheat.analysis.reading import names
from deadheat.analysis.reading.columns import as_labels, holds_numbers, is_whole
from deadheat.analysis.reading.names import UNNAMED, identity, is_label, key, listing
from deadheat.analysis.reading.numerals import looks_numeric
from deadheat.analysis.reading.options import ReadOptions
from deadheat.analysis.reading.summaries import is_summary_name


def result_columns(frame: pd.DataFrame, taken: list[str], options: ReadOptions) -> list[str]:
    """The columns that hold results, in order. `taken` have another role already."""
    chosen = {identity(name) for name in options.only}
    numeric = [
        column
        for column in frame.columns
        if column not in (*taken, *frame.attrs["raw"])
        if not is_label(column) and key(column) not in names.REMARKS
        if not names.is_derived(column, frame.columns) or identity(column) in chosen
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
        head = [cell for cell in map(str, cells.iloc[:200]) if not is_summary_name(cell)]
        are_ids = all(cell.isdigit() or not cell for cell in head)
        return leads and (are_ids or sum(map(looks_numeric, head)) < len(head) / 2)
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


def check_not_models(frame: pd.DataFrame, keys: list[str], models: list[str]) -> None:
    """Refuse to take rows for series where they, and not the columns, bear models' names."""
    if any(map(names.FAMILIAR.search, models)):
        return
    for column in (column for column in keys if not is_label(column)):
        labels = dict.fromkeys(map(str, frame[column].iloc[:200]))
        if len(familiar := list(filter(names.FAMILIAR.search, labels))) > 1:
            raise InputError(
                f"{frame.attrs['name']}: rows such as {listing(familiar[:2])} look like models. "
                f"Say --model-col '{column}' if they are, or name the series with --series-col."
            )


def check_first_column(frame: pd.DataFrame, models: list[str], options: ReadOptions) -> None:
    """Distinct whole numbers before columns of fractions may be ids, or a naive model's errors."""
    first = frame.columns[0]
    cells = frame[first]
    if options.only or options.series_col or first not in models:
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
