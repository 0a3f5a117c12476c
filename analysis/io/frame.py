"""A table's cells by column, with numbers parsed and no role decided."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io import names
from deadheat.analysis.io.numerals import (
    is_missing,
    looks_numeric,
    numerals,
    odd_cell,
    unmistakable,
)
from deadheat.analysis.spelling import key
from deadheat.analysis.tables.outputs import Outputs
from deadheat.analysis.wording import listing

_SAMPLE = 200


@dataclass(frozen=True, eq=False)
class Frame:
    """A column of numbers is a float64 array. Any other is a pandas array of what was given.

    `name` stands for the source in messages, and `rows` are its own row numbers. `stem` names
    the model of a file that names none. `titles` are the file's name and the text above its
    header. `notes` tell what has been left out so far. `indexed` were a DataFrame's index.
    Where a row stands for a distribution, the `handled` columns find it among the `outputs`.
    """

    name: str
    columns: dict[str, Any]
    rows: pd.Index
    stem: str = ""
    titles: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    indexed: frozenset[str] = frozenset()
    in_percent: frozenset[str] = frozenset()
    decimal_mark: str = "."
    season: int | None = None
    path: Path | None = None
    outputs: Outputs = Outputs()  # noqa: RUF009
    handled: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __getitem__(self, column: str) -> pd.Series:
        return pd.Series(self.columns[column], self.rows, name=column, copy=False)

    def find(self, name: str) -> str | None:
        """The column of this name, whatever its case and punctuation."""
        return name if name in self.columns else self._by_key.get(key(name))

    def require(self, name: str) -> str:
        if (column := self.find(name)) is None:
            raise InputError(f"{self.name} has no column {name}. It has {listing(self, 40)}.")
        return column

    def labels(self, column: str) -> pd.Series:
        """Any column as text, with whole numbers shown whole."""
        return pd.Series(pd.arrays.ArrowStringArray(self.text(column)), self.rows, name=column)

    def text(self, column: str) -> pa.ChunkedArray:
        """The `labels`, without the cost of a Series."""
        if _is_text(cells := self.columns[column]):
            return as_text(cells)
        codes, distinct = pd.factorize(cells, use_na_sentinel=False)
        return as_text(as_labels(pd.Series(distinct)).array).take(codes)

    def holds_numbers(self, column: str) -> bool:
        """True also where some words stand among the numbers, which `numbers` then refuses."""
        cells = self.columns[column]
        if column in self.indexed or cells.dtype.kind in "fiuMmb":
            return column not in self.indexed and cells.dtype.kind in "fiu"
        distinct = [c for c in map(str, self.some_values(column)) if not is_missing(c)]
        numeric = [cell for cell in distinct if looks_numeric(cell)]
        if any(not cell.isdecimal() for cell in numeric):
            return True
        return 2 * len(numeric) > len(distinct) and not any(map(names.is_summary, distinct))

    def some_values(self, column: str) -> list[Any]:
        """Distinct cells from all over the column, and from its foot."""
        cells = self.columns[column]
        return list(dict.fromkeys([*cells[:: len(cells) // _SAMPLE + 1], cells[-1]]))

    def numbers(self, column: str) -> np.ndarray:
        """The column's values, NaN where missing; anything else is refused by name."""
        cells = self.columns[column]
        if cells.dtype.kind in "fiu":
            return (
                cells if isinstance(cells, np.ndarray) else cells.to_numpy(float, na_value=np.nan)
            )
        if (parsed := numerals(as_text(cells))) and self.decimal_mark in parsed.marks:
            return parsed.values(self.decimal_mark)
        row, fault = odd_cell(self.labels(column))
        raise InputError(f"{self.name}, row {row}, column {column}: {fault}")

    def is_whole(self, column: str) -> bool:
        return self.columns[column].dtype.kind in "fiu" and is_whole(self.numbers(column))

    def take(self, marked: Any) -> Self:
        marked = np.asarray(marked)
        columns = {name: cells[marked] for name, cells in self.columns.items()}
        return replace(self, columns=columns, rows=self.rows[marked])

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=self.notes + notes)

    def changed(self, columns: dict[str, Any], without: Sequence[str] = ()) -> Self:
        kept = {name: cells for name, cells in self.columns.items() if name not in without}
        new = {n: c if isinstance(c, np.ndarray) else pd.array(c) for n, c in columns.items()}
        return replace(self, columns=kept | new)

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {key(column): column for column in reversed(self.columns) if key(column)}


def is_whole(values: np.ndarray) -> bool:
    return not any((part > np.floor(part)).any() for part in (values[:50], values))


def as_labels(cells: pd.Series) -> pd.Series:
    text = cells.astype(str).where(cells.notna(), "").str.strip()
    return text.str.removesuffix(".0") if cells.dtype.kind == "f" else text


def as_text(cells: Any) -> pa.ChunkedArray:
    """A pandas array as trimmed text."""
    if not _is_text(cells):
        column = pd.Series(cells)
        if column.dtype == object:
            column = column.map(lambda v: unmistakable(float(v)) if isinstance(v, float) else v)
        cells = column.astype("string[pyarrow]").array
    text = pa.table([pa.array(cells)], [""])[0].cast(pa.string())
    text = text.fill_null("") if text.null_count else text
    return pc.utf8_trim_whitespace(text) if may_hold_blanks(text) else text


def may_hold_blanks(text: pa.ChunkedArray) -> bool:
    """Twenty times quicker than trimming. As signed bytes, all beyond ASCII are negative."""
    held = (np.frombuffer(chunk.buffers()[2] or b"", np.int8) for chunk in text.chunks)
    return any(part.min(initial=127) <= ord(" ") for part in held)


def _is_text(cells: Any) -> bool:
    return cells.dtype.kind == "U" or isinstance(cells.dtype, pd.StringDtype)
