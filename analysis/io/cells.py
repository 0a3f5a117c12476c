"""A text file or a workbook as a grid of text, before anything is taken for a header or number."""

import csv
import io
import re
from collections import defaultdict
from datetime import datetime, time
from itertools import islice, zip_longest
from typing import Any

import chardet
import pyarrow as pa
import pyarrow.csv

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io.numerals import unmistakable
from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.wording import listing

# A column of text for each column of the file; null where a row stops short.
Grid = list[pa.ChunkedArray]

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
MAX_COLUMNS = 200_000
_MARK = re.compile(r"[\t;|,]")
# A decimal comma, or the comma in a name such as "Paris, France" or ETS(A,N,N).
_COMMA_IN_A_CELL = re.compile(r"^[^\w,]*\d[\d. ]*,\d+(?![\d.,])|, (?=[^\W\d])|\(.*?\)")


def text_grid(data: bytes, encoding: str) -> tuple[Grid, str]:
    """The cells and the delimiter."""
    with io.TextIOWrapper(io.BytesIO(data), encoding, newline="") as lines:
        sample = "".join(lines.readlines(8000) + lines.readlines(1)).replace("\r\n", "\n")
        if "\0" in sample:
            raise InputError("it holds NUL bytes, so it is not a CSV, TSV, Excel or Parquet file.")
        if len(re.findall(r"(?m)&.*\\\\\s*(\\\w+)?\s*$", sample)) > 1:
            raise InputError("it is a LaTeX table. Give the numbers as CSV, with , in place of &.")
        if re.search(r"(?i)<(table|html|\?xml)\b", sample[:500].partition(",")[0]):
            raise InputError("it is HTML or XML. Save the table as CSV.")
        delimiter = _delimiter(sample)
        lines.seek(0)
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        if delimiter != " " and f'{delimiter} "' not in sample:
            try:
                return _even_rows(data, encoding, delimiter, len(next(rows))), delimiter
            except pa.ArrowInvalid:
                lines.seek(0)
        return _uneven_rows(rows), delimiter


def text_encoding(data: bytes, given: str | None) -> str:
    """On a table of numbers, guesses among more code pages than these are mostly wrong."""
    name = (
        given or chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
    )
    if name is None:
        raise InputError("this is not a CSV, TSV, Excel or Parquet file.")
    try:
        " ".encode(name)
    except LookupError:
        raise InputError(f"there is no encoding {name!r}. Try utf-8 or cp1250.") from None
    return "utf-8" if name == "ascii" else name


def _delimiter(sample: str) -> str:
    """The mark that splits the most lines alike. Of equals, the one that text seldom holds."""
    present = [mark for mark in "\t;|, " if mark in sample]
    scores = {mark: _fit(sample, mark) for mark in present}
    return max(present, key=scores.__getitem__) if any(scores.values()) else ","


def _fit(sample: str, mark: str) -> float:
    """The lines of the commonest width, each by the share of its cells that need no more splits."""
    rows = csv.reader(io.StringIO(sample, newline=""), delimiter=mark, skipinitialspace=True)
    by_width: defaultdict[int, float] = defaultdict(float)
    for row in rows:
        if len(row) > 1:
            cells = [_COMMA_IN_A_CELL.sub("", cell) for cell in filter(_MARK.search, row)]
            by_width[len(row)] += 1 - 0.9 * sum(bool(_MARK.search(c)) for c in cells) / len(row)
    return max(by_width.values(), default=0)


def _even_rows(data: bytes, encoding: str, delimiter: str, width: int) -> Grid:
    """The fast way, for files whose rows all have `width` cells."""
    _check_width(width)
    names = [str(position) for position in range(max(width, 1))]
    return pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(column_names=names, encoding=encoding, block_size=1 << 24),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter, newlines_in_values=b'"' in data, ignore_empty_lines=False
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    ).columns


def _uneven_rows(rows: Any) -> Grid:
    pieces = []
    while batch := list(islice(rows, 5000)):
        _check_width(max(map(len, batch)))
        columns = zip_longest(*(row or [""] for row in batch))
        pieces.append(pa.table({str(i): pa.array(c, pa.string()) for i, c in enumerate(columns)}))
    return pa.concat_tables(pieces, promote_options="default").columns if pieces else []


def _check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"a row has {width:,} cells; the limit is {MAX_COLUMNS:,}.")


def sheet_grid(data: bytes, sheet: str | None) -> tuple[Grid, str]:
    """The cells and name of the sheet asked for, or of the only one that holds numbers."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [n for n in book.sheet_names if not sheet or n.casefold() == sheet.casefold()]
        sheets = {n: _sheet_rows(book, n) for n in names}
    except CalamineError as error:
        raise InputError(
            f"this is not a workbook that can be read ({error}). If it is an archive, unpack it."
        ) from None
    if not sheets:
        raise InputError(f"no sheet is called {sheet}. It has {listing(book.sheet_names)}.")
    filled = [name for name in names if sheets[name]]
    tables = [name for name in filled if _has_table(sheets[name])] or filled or names[:1]
    if len(tables) > 1:
        choices = (Choice(f"the results are in {name}", sheet=name) for name in tables)
        raise Ambiguity(f"the sheets {listing(tables)} all hold data.", *choices)
    return _uneven_rows([_as_typed(cell) for cell in row] for row in sheets[tables[0]]), tables[0]


def _sheet_rows(book: Any, name: str) -> list[list[Any]]:
    """A cell merged down a column, as pandas saves an outer index, counts on each of its rows."""
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1] if left == right else ():
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _has_table(rows: list[list[Any]]) -> bool:
    return sum(any(type(cell) in (int, float) for cell in row) for row in rows[:100]) > 1


def _as_typed(cell: object) -> str:
    if isinstance(cell, float):
        return unmistakable(cell)
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell)
