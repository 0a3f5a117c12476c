"""A file, a stream or an object in memory as a frame."""

import bz2
import csv
import gzip
import json
import lzma
import sys
import zlib
from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from io import IOBase
from pathlib import Path
from typing import IO, Any, TypeAlias, cast

import numpy as np
import pandas as pd
import pyarrow as pa

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io import names
from deadheat.analysis.io.formats import tsf
from deadheat.analysis.io.frame import Frame, as_text
from deadheat.analysis.io.numerals import Numerals, decimal_mark, numerals
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.paths import user_path
from deadheat.analysis.spelling import identity, key
from deadheat.analysis.tables.faults import in_file
from deadheat.analysis.threads import available_cores, on_threads
from deadheat.analysis.wording import listing, printable

Source: TypeAlias = str | Path | IOBase | pd.DataFrame | np.ndarray
MAX_BYTES = 2 * 10**9
MAX_CELLS = 200_000_000
_ROWS_WORTH_THREADS = 10_000
PACKED: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def open_frame(source: Source, options: ReadOptions) -> Frame:
    """The table in a file, in standard input ("-"), in a DataFrame or in anything like one."""
    path = source if isinstance(source, str | Path) else getattr(source, "name", None)
    is_file = isinstance(source, str | Path | IOBase) and isinstance(path, str | Path)
    name = "The table" if not is_file else "Standard input" if str(path) == "-" else str(path)
    with in_file(name):
        try:
            if isinstance(source, str | Path | IOBase):
                frame, delimiter = _from_bytes(_bytes(source), options)
            else:
                frame, delimiter = _from_memory(source), ""
            titles = (*frame.titles, *[Path(name).name.partition(".")[0]] * is_file)
            at = user_path(name).absolute() if is_file and str(path) != "-" else None
            frame = replace(frame, name=name, titles=titles, path=at)
            return _with_numbers(frame, delimiter, options)
        except UnicodeError as error:
            raise InputError(f"{error}. Save it as UTF-8, or name its --encoding.") from None
        except (csv.Error, pa.ArrowException) as error:
            raise InputError(f"it cannot be read as a table: {error}") from None


def _bytes(source: str | Path | IOBase) -> bytes:
    try:
        if isinstance(source, IOBase):
            data = cast(IO[Any], source).read(MAX_BYTES + 1)
        elif str(source) == "-":
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        elif (path := user_path(source)).suffix.lower() in PACKED:
            with PACKED[path.suffix.lower()](path) as file:
                data = file.read(MAX_BYTES + 1)
        else:
            _check_bytes(path.stat().st_size)
            data = path.read_bytes()
    except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
        raise InputError(str(getattr(error, "strerror", None) or error).rstrip(".") + ".") from None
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


def _from_bytes(data: bytes, options: ReadOptions) -> tuple[Frame, str]:
    """The frame, and the delimiter if it had one."""
    from deadheat.analysis.io.cells import sheet_grid, text_encoding, text_grid
    from deadheat.analysis.io.outline import outline

    if data.startswith(b"PAR1"):
        import pyarrow.parquet

        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        _check_cells(file.metadata.num_rows * file.metadata.num_columns)
        return _from_memory(file.read().to_pandas(date_as_object=False)), ""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        (grid, sheet), delimiter = sheet_grid(data, options.sheet), ""
    else:
        encoding, sheet = text_encoding(data, options.encoding), ""
        head = data[:8000].decode(encoding, "ignore").lstrip()
        if tsf.matches(head):
            table, season = tsf.read(data.decode(encoding))
            return replace(_from_memory(table), season=season), ""
        if head.startswith(("{", "[")) and head[1:].lstrip().startswith(("{", "[", '"')):
            return _from_memory(_from_json(data.decode(encoding))), ""
        grid, delimiter = text_grid(data, encoding)
    del data  # a large file's bytes need not wait for its text to be parsed
    _check_cells(sum(map(len, grid)))
    found = outline(grid)
    columns = dict(
        zip(_named(found.header), map(pd.arrays.ArrowExtensionArray, found.columns), strict=True)
    )
    titles = (*found.titles, sheet)
    return Frame(
        "", columns, pd.Index(found.row_numbers), titles=titles, notes=found.notes
    ), delimiter


def _from_json(text: str) -> Any:
    """Records, as one list or a line each; or the columns, as pandas writes them."""
    try:
        try:
            content = json.loads(text)
        except json.JSONDecodeError:
            content = [json.loads(line) for line in text.splitlines() if line.strip()]
        if isinstance(content, dict) and "data" in content:  # pandas' orients `split` and `table`
            return pd.DataFrame(content["data"], content.get("index"), content.get("columns"))
        for part in content.values() if isinstance(content, dict) else [content]:
            if isinstance(part, list) and part and isinstance(part[0], dict):
                return pd.json_normalize(part, sep="/")
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(
            f"it begins as JSON, but is no table in JSON or JSON Lines ({error})."
        ) from None
    return content


def _from_memory(source: Any) -> Frame:
    table = _as_dataframe(source)
    _check_cells(table.size)
    header, titles = table.columns, [str(name) for name in table.columns.names if name]
    if header.nlevels > 1:  # a level that is the same throughout, as a pivot leaves, is a title
        levels = [header.get_level_values(level).astype(str) for level in range(header.nlevels)]
        titles += [level[0] for level in levels if level.nunique() == 1]
        telling = [level for level in levels if level.nunique() > 1] or levels
        header = [" ".join(parts) for parts in zip(*telling, strict=True)]
    index = table.index
    is_numbered = not any(index.names) and index.nlevels == 1 and index.dtype.kind in "iu"
    labels = [] if is_numbered else [index.get_level_values(n) for n in range(index.nlevels)]
    labels = [level for level in labels if level.name is None or level.name not in list(header)]
    columns = [level.array for level in labels] + _arrays(table)
    header = _named([*("" if level.name is None else level.name for level in labels), *header])
    rows = index if is_numbered and index.is_unique else pd.RangeIndex(len(table))
    frame = Frame("", dict(zip(header, columns, strict=True)), rows, titles=tuple(titles))
    frame = replace(frame, indexed=frozenset(header[: len(labels)]))
    blank = np.arange(len(frame))
    for cells in sorted(columns, key=lambda cells: cells.dtype.kind != "f"):
        if not len(blank := blank[pd.isna(cells if len(blank) == len(frame) else cells[blank])]):
            return frame
    if len(blank) == len(frame):
        raise InputError("it is empty.")
    return frame.take(np.delete(np.arange(len(frame)), blank))  # as a file's empty rows are


def _as_dataframe(source: Any) -> pd.DataFrame:
    source = source.to_pandas() if hasattr(source, "to_pandas") else source
    if isinstance(source, pd.Series) and source.index.nlevels > 1:  # as groupby leaves it
        source = source.to_frame("value" if source.name is None else source.name)
    if isinstance(source, pd.DataFrame):
        return source
    try:
        if isinstance(source, dict) or (isinstance(source, list) and isinstance(source[0], dict)):
            return pd.DataFrame(source)
        if np.ndim(source) == 2 or getattr(getattr(source, "dtype", None), "names", None):
            table = pd.DataFrame(source)
            return table.rename(columns=lambda c: c if isinstance(c, str) else f"model {c + 1}")
        problem = f"it has {np.ndim(source)} dimensions"
    except (ValueError, TypeError, IndexError) as error:
        problem = str(error)
    raise InputError(
        f"give a file, a DataFrame, or series x models with a value in every cell ({problem})."
    )


def _arrays(table: pd.DataFrame) -> list[Any]:
    """Numbers come out as one block, which is many times quicker than a column at a time."""
    numeric = np.array([dtype.kind in "fiu" for dtype in table.dtypes], bool)
    if numeric.all():
        return list(table.to_numpy(float, na_value=np.nan).T) if len(table) else []
    return [_hashable(cells).array for _, cells in table.items()]


def _hashable(cells: pd.Series) -> pd.Series:
    """A list or dictionary in a cell becomes its text."""
    if cells.dtype != object or not pd.api.types.infer_dtype(cells).startswith("mixed"):
        return cells
    return cells.map(lambda cell: cell if isinstance(cell, Hashable) else str(cell))


def _named(header: Any) -> list[str]:
    spelt = [printable(str(name)) or f"Unnamed: {i}" for i, name in enumerate(header)]
    counts = Counter(map(identity, spelt))
    if repeated := dict.fromkeys(name for name in spelt if counts[identity(name)] > 1):
        raise InputError(
            f"more than one column is called {listing(repeated)}. Rename or remove the copies."
        )
    return spelt


def _with_numbers(frame: Frame, delimiter: str, options: ReadOptions) -> Frame:
    """Columns that are reserved or flagged as names stay as typed, so that 1.0 is not 1."""
    flagged = [options.model_col, options.cluster, *(options.series_col or "").split(",")]
    typed = {*names.LABELS, *map(key, filter(None, flagged))}
    mark = {"point": ".", "comma": ",", None: None}[options.decimal]
    columns, found = dict(frame.columns), {}
    frame.columns.clear()  # so that a large file's text is freed column by column
    texts = []
    for name, cells in columns.items():
        if name in frame.indexed or cells.dtype.kind in "Mmbc" or isinstance(cells, np.ndarray):
            continue
        if cells.dtype.kind in "fiu":
            columns[name] = cells if key(name) in typed else _as_floats(cells)
        elif key(name) not in typed:
            texts.append(name)

    def parse(name: str) -> Numerals | None:
        return numerals(as_text(columns[name]))

    if len(frame) > _ROWS_WORTH_THREADS:
        parsed_columns = on_threads(parse, texts, available_cores())
    else:
        parsed_columns = ((name, parse(name)) for name in texts)
    for name, parsed in parsed_columns:
        if parsed and (mark is None or mark in parsed.marks):
            found[name], columns[name] = parsed, None
    mark = mark or decimal_mark(found, delimiter)
    for name, parsed in found.items():
        columns[name] = parsed.values(mark if mark in parsed.marks else parsed.marks)
    if spread := [name for name, parsed in found.items() if parsed.had_spread]:
        frame = frame.noting(f"Only the first number of each cell counts in {listing(spread, 40)}.")
    in_percent = frozenset(name for name, parsed in found.items() if parsed.percent)
    return replace(frame, columns=columns, in_percent=in_percent, decimal_mark=mark)


def _as_floats(cells: Any) -> np.ndarray:
    if isinstance(cells, pd.arrays.NumpyExtensionArray):  # pandas would search it for NaNs
        return np.asarray(cells, float)
    return cells.to_numpy(float, na_value=np.nan)
