"""Any source as a DataFrame, with numbers parsed and everything else as typed."""

import csv
import gzip
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterable
from io import IOBase
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa

from deadheat.analysis.errors import InputError
from deadheat.analysis.reading.columns import as_labels
from deadheat.analysis.reading.names import (
    MODEL,
    identity,
    is_gain,
    is_label,
    key,
    listing,
    printable,
)
from deadheat.analysis.reading.numerals import decimal_mark, numerals, unmistakable
from deadheat.analysis.reading.options import ReadOptions, Source

MAX_BYTES = 2 * 10**9
MAX_CELLS = 200_000_000
_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ",", None: None}


def read_frame(
    source: Source,
    *,
    labels: Iterable[str | None] = (),
    sheet: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    raw_labels: bool = False,
) -> pd.DataFrame:
    """The table in a file, in standard input ("-"), in a DataFrame or in an array.

    Columns of numbers are float64. The rest, those in `labels` and those with names such as
    `unique_id` are text. The index holds the file's row numbers. `attrs` holds the source's
    `name`, `notes` on what was left out, and the columns written in `percent`. With `raw_labels`,
    the labels of a DataFrame or Parquet file keep their type, which is faster for long tables.
    """
    if decimal not in _MARKS:
        raise InputError(f"--decimal must be point or comma, not {decimal!r}.")
    name = source_name(source)
    try:
        frame = _read(source, sheet, encoding)
        _name_columns(frame)
        frame = _parsed(
            frame,
            {key(label) for label in (*labels, *frame.attrs.get("labels", ())) if label},
            _MARKS[decimal],
        )
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except UnicodeError as error:
        raise InputError(f"{name}: {error}. Save it as UTF-8, or name its --encoding.") from None
    except (csv.Error, pa.ArrowException) as error:
        raise InputError(f"{name} cannot be read as a table: {error}") from None
    frame.attrs["name"] = name
    return frame if raw_labels else with_text_labels(frame)


def read_with(source: Source, options: ReadOptions) -> pd.DataFrame:
    """`read_frame` with `raw_labels`, as the reading flags say."""
    series = options.series_col or ""
    return read_frame(
        source,
        labels=[options.model_col, options.cluster, series, *series.split(","), *options.ignore],
        sheet=options.sheet,
        decimal=options.decimal,
        encoding=options.encoding,
        raw_labels=True,
    )


def with_text_labels(frame: pd.DataFrame) -> pd.DataFrame:
    """Finish reading a frame that was read with `raw_labels`."""
    frame = frame.copy(deep=False)
    for name in frame.columns.intersection(frame.attrs["raw"]):
        codes, distinct = pd.factorize(frame[name], use_na_sentinel=False)
        frame[name] = as_labels(pd.Series(distinct)).str.strip().array.take(codes)
    return frame


def source_name(source: Source) -> str:
    if isinstance(source, str | Path):
        return "Standard input" if str(source) == "-" else str(source)
    return "The table"


def _read(source: Source, sheet: str | None, encoding: str | None) -> pd.DataFrame:
    if not isinstance(source, str | Path | IOBase):
        return _from_memory(source)
    data = _bytes(source)
    if data.startswith(b"PAR1"):
        import pyarrow.parquet

        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        _check_cells(file.metadata.num_rows * file.metadata.num_columns)
        return _from_memory(file.read().to_pandas(date_as_object=False))
    return _from_cells(data, sheet, encoding)


def _bytes(source: str | Path | IOBase) -> bytes:
    try:
        if isinstance(source, IOBase):
            data = cast(IO[Any], source).read(MAX_BYTES + 1)
        elif str(source) == "-":
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        elif (path := Path(source).expanduser()).suffix.lower() == ".gz":
            with gzip.open(path) as file:
                data = file.read(MAX_BYTES + 1)
        else:
            _check_bytes(path.stat().st_size)
            data = path.read_bytes()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{getattr(error, 'strerror', None) or error}.") from None
    _check_bytes(len(data))
    if not data:
        raise InputError("it is empty.")
    return data.encode() if isinstance(data, str) else data


def _check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"it is past the limit of {MAX_BYTES / 1e9:g} GB for one file.")


def _check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError(f"it has {count:,} cells; the limit is {MAX_CELLS:,}.")


def _from_cells(data: bytes, sheet: str | None, encoding: str | None) -> pd.DataFrame:
    from deadheat.analysis.reading.cells import sheet_grid, text_grid
    from deadheat.analysis.reading.outline import outline

    is_workbook = data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))
    grid, delimiter = (sheet_grid(data, sheet), "") if is_workbook else text_grid(data, encoding)
    _check_cells(sum(map(len, grid)))
    found = outline(grid)
    columns = dict(enumerate(map(pd.arrays.ArrowExtensionArray, found.columns)))
    frame = pd.DataFrame(columns, index=found.row_numbers, copy=False)
    frame.columns = found.header
    frame.attrs = {"notes": found.notes, "delimiter": delimiter}
    return frame


def _from_memory(source: Any) -> pd.DataFrame:
    if hasattr(source, "to_pandas"):
        source = source.to_pandas()
    if isinstance(source, pd.Series) and source.index.nlevels > 1:  # as groupby leaves it
        source = source.to_frame("value" if source.name is None else source.name)
    if isinstance(source, dict):
        source = _from_dict(source)
    if not isinstance(source, pd.DataFrame):
        if np.ndim(source) != 2:
            raise InputError("give a file, a DataFrame, or an array of series x models.")
        source = pd.DataFrame(source).rename(columns=lambda position: f"model {position + 1}")
        source = source.rename_axis("series")
    _check_cells(source.size)
    frame = source.copy(deep=False)
    if frame.columns.nlevels > 1:
        frame.columns = _joined_levels(frame.columns)
    numbered = [
        level.name
        for level in map(frame.index.get_level_values, range(frame.index.nlevels))
        if level.name and level.dtype.kind in "iu"
    ]
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        names = [name or "" for name in frame.index.names]
        repeated = all(name in frame.columns for name in names)
        frame = frame.reset_index(drop=repeated, names=names, allow_duplicates=True)
    if frame.empty:
        raise InputError("it is empty.")
    frame.attrs = {"labels": numbered}  # an index never holds results
    return frame if frame.index.is_unique else frame.reset_index(drop=True)


def _joined_levels(columns: pd.MultiIndex) -> list[str]:
    """A level that is the same throughout, as a pivot leaves, only counts if it names a score."""
    levels = [columns.get_level_values(level).astype(str) for level in range(columns.nlevels)]
    telling = [level for level in levels if level.nunique() > 1 or any(map(is_gain, level[:1]))]
    return [" ".join(parts) for parts in zip(*(telling or levels), strict=True)]


def _from_dict(columns: dict[Any, Any]) -> pd.DataFrame:
    try:
        return pd.DataFrame(columns)
    except ValueError as error:
        raise InputError(f"give each model a value for every series ({error}).") from None


def _name_columns(frame: pd.DataFrame) -> None:
    names = [printable(str(name)) or f"Unnamed: {i}" for i, name in enumerate(frame.columns)]
    counts = Counter(map(identity, names))
    if repeated := dict.fromkeys(name for name in names if counts[identity(name)] > 1):
        raise InputError(
            f"more than one column is called {listing(repeated)}. Rename or remove the copies."
        )
    frame.columns = names


def _parsed(frame: pd.DataFrame, labels: set[str], mark: str | None) -> pd.DataFrame:
    columns: dict[str, Any] = {}
    found, raw = {}, []
    attrs, frame.attrs = frame.attrs, {}  # pandas would copy them into every column
    from_cells, first = "delimiter" in attrs, frame.columns[0]
    for name, column in frame.items():
        is_measured = name != first and _is_an_entrant(name, column)
        stays_text = (is_label(name) and not is_measured) or key(name) in labels
        if stays_text and not from_cells:
            columns[name] = column
            raw.append(name)
        elif column.dtype.kind in "Mmb":
            columns[name] = column.array
        elif column.dtype.kind in "fiu":
            columns[name] = column.to_numpy(float, na_value=np.nan)
        else:
            cells = _text(column, from_cells)
            numbers = None if stays_text else numerals(cells)
            if numbers and (mark is None or mark in numbers.marks):
                found[name] = numbers
            columns[name] = None if name in found else cells.to_pandas().array
    mark = mark or decimal_mark(found, attrs.get("delimiter", ""))
    for name, numbers in found.items():
        columns[name] = numbers.values(mark if mark in numbers.marks else numbers.marks)
    parsed = pd.DataFrame(columns, index=frame.index, copy=False)
    percent = [name for name, numbers in found.items() if numbers.percent]
    parsed.attrs = {"notes": attrs.get("notes", []), "percent": percent, "raw": raw}
    return parsed


def _is_an_entrant(name: str, column: pd.Series) -> bool:
    """A column such as Forecaster or Team that holds measurements is a model of that name."""
    if key(name) not in MODEL or key(name).startswith(("model", "method")):
        return False
    head = {str(cell) for cell in column.iloc[:200]}
    fractions = [cell for cell in head if re.fullmatch(r"-?\d+[.,]\d*[1-9]\d*", cell)]
    return len(fractions) > min(len(column), 200) / 2


def _text(column: pd.Series, trimmed: bool) -> pa.ChunkedArray:
    if not trimmed:
        if column.dtype == object:
            column = column.map(lambda v: unmistakable(float(v)) if isinstance(v, float) else v)
        column = column.astype("string[pyarrow]").fillna("").str.strip()
    cells = pa.array(column.array)
    return (cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])).cast(
        pa.string()
    )
