"""What each column is for: results, the name of a series, a row number or a description."""

import re

import numpy as np
import pandas as pd

from deadheat.analysis.errors import InputError
from deadheat.analysis.reading import names
from deadheat.analysis.reading.columns import (
    as_labels,
    find_column,
    holds_numbers,
    require_column,
)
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
    whole = {column for column in numeric if _is_whole(frame[column])}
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


def _is_whole(cells: pd.Series) -> bool:
    if cells.dtype.kind != "f":
        return False
    values = cells.to_numpy()
    return all(np.array_equal(part, part.round(), equal_nan=True) for part in (values[:50], values))


def _describes(frame: pd.DataFrame, column: str, whole: bool, stands_out: bool, width: int) -> bool:
    """Whether a column of numbers says which row this is, rather than how a model did."""
    cells = frame[column]
    leads = column == frame.columns[0]
    if key(column) in ("weight", "weights", "") or (leads and UNNAMED.fullmatch(column)):
        return key(column) != "" or whole or leads
    if cells.dtype.kind != "f":
        share = cells.iloc[:200].str.fullmatch(r"[-+\d.,\s%]*").mean()
        return bool(leads and (share < 0.5 or cells.iloc[:200].str.fullmatch(r"\d*").all()))
    if not whole or cells.isna().all():
        return False
    if key(column) in names.ROW_NUMBERS or re.search(
        r"(?i:[\W_](id|no|nr|code))$|[a-z]I[dD]$", column
    ):
        return True
    if key(column) in (*names.DESCRIPTIONS, *names.REPEATS):
        return stands_out or len(key(column)) > 1
    # In a table of ranks or counts, a model's results can run 1, 2, 3 by chance.
    long_enough = len(cells) > (2 if stands_out else max(width, 7))
    counts = np.array_equal(np.sort(cells), cells.min() + np.arange(len(cells)))
    return bool(counts and long_enough and (leads or cells.min() in (0, 1)))


def check_first_column(frame: pd.DataFrame, models: list[str], options: ReadOptions) -> None:
    """Distinct whole numbers before columns of fractions may be ids, or a naive model's errors."""
    first = frame.columns[0]
    if options.only or options.series_col or first not in models or len(models) < 2:
        return
    cells = frame[first]
    others_whole = all(_is_whole(frame[model]) for model in models[1:])
    if _is_whole(cells) and cells.is_unique and len(cells) > 3:
        rising = len(cells) > 7 and cells.is_monotonic_increasing
        if rising or not others_whole:
            raise InputError(
                f"{frame.attrs['name']}: column {first} holds distinct whole numbers, so it could "
                f"name the series or be a model. Say --series-col {first}, or list the models "
                "with --only."
            )


def series_columns(frame: pd.DataFrame, taken: list[str], options: ReadOptions) -> list[str]:
    """The columns that may name a series, likeliest first; [] if only row numbers do."""
    if options.series_col:
        whole_name = find_column(frame, options.series_col)
        parts = [whole_name] if whole_name else options.series_col.split(",")
        return [require_column(frame, part) for part in parts]
    free = frame[[column for column in frame.columns if column not in taken]]
    if known := find_column(free, *names.SERIES):
        return [known]
    described = (*names.REMARKS, *names.REPEATS)
    rest = [c for c in free.columns if key(c) not in described and c != ".id"]
    text = [column for column in rest if frame[column].dtype.kind not in "fb"]
    ids = [c for c in rest if c not in text and key(c) not in names.DESCRIPTIONS]
    return text + ids


def repeat_columns(frame: pd.DataFrame, taken: list[str]) -> list[str]:
    """The columns that tell one series' windows, folds or runs apart."""
    return [
        column
        for column in frame.columns
        if column not in taken and (key(column) in names.REPEATS or column == ".id")
        if frame[column].nunique() > 1
    ]


def row_labels(frame: pd.DataFrame, columns: list[str], role: str) -> pd.Series:
    """Each row's label, from one column or several; an unlabelled row is refused."""
    parts = [as_labels(frame[column]) for column in columns]
    blank = np.logical_and.reduce([(part == "").to_numpy() for part in parts])
    if blank.any():
        raise InputError(
            f"{frame.attrs['name']}: no {role} is named in column {listing(columns)} on row "
            f"{listing(frame.index[blank])}. Name it, or delete the row."
        )
    return parts[0].str.cat(parts[1:], sep=" / ") if len(parts) > 1 else parts[0]
