"""From what the user gave, which may be folders or many files, to frames."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import IOBase
from os.path import commonpath
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.long_outputs import KINDS, condensed
from deadheat.analysis.io.sources import PACKED, Source, open_frame
from deadheat.analysis.io.stacking import stacked
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.paths import user_path
from deadheat.analysis.wording import listing

# Every other file of a folder must be a table: one passed over by mistake could be the winner's.
_DOCUMENTS = re.compile(r"\.(html|pdf|png|svg|jpg|py|r|ipynb|sh|log|ya?ml|toml|tex)", re.I)
_PAPERWORK = re.compile(r"readme|licen[cs]e|notice|config|requirements|thumbs|desktop", re.I)
_OUTPUT = "model-output"  # the folder of a hub's forecasts


def open_frames(
    sources: Source | Sequence[Source], options: ReadOptions, wanted: tuple[str, ...] = KINDS
) -> list[Frame]:
    """Each with a `stem` of its own. The first one's notes name what a folder holds besides.

    Long tables of distributions become one frame, of the first `wanted` kind that they hold.
    """
    listed, passed_over = _listed(sources)
    frames = [
        condensed(replace(open_frame(source, options), stem=stem), wanted, options)
        for stem, source in zip(_stems(listed), listed, strict=True)
    ]
    frames = stacked(frames, wanted, options)
    if passed_over:
        frames[0] = frames[0].noting(f"Files passed over: {listing(passed_over, 40)}.")
    pa.default_memory_pool().release_unused()  # the text of a large file, now parsed
    return frames


def open_actuals(source: Any, options: ReadOptions) -> Frame:
    """A hub may keep its target data as a folder of Parquet files."""
    if not isinstance(source, str | Path) or not user_path(source).is_dir():
        return open_frame(source, options)
    try:
        return replace(open_frame(pd.read_parquet(user_path(source)), options), name=str(source))
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{source} is a folder, but no data set in Parquet: {error}") from None


def with_files(sources: Any, options: ReadOptions) -> tuple[Any, tuple[Path, ...]]:
    """`sources` in a form that can be read again, and the files that reading them opens."""
    sources = _lasting(sources)
    listed = _listed(sources)[0]
    given = [*listed, options.history, options.actuals, *target_data(listed[0])]
    paths = [getattr(each, "name", None) if isinstance(each, IOBase) else each for each in given]
    stdin = ("-", "<stdin>")  # which may be redirected from a file
    return sources, tuple(
        Path("/dev/stdin") if str(path) in stdin else user_path(path).absolute()
        for path in paths
        if isinstance(path, str | Path)
    )


def target_data(source: Any) -> list[Path]:
    """Of the hub that a file of forecasts lies in: the table that is meant for scoring, or all."""
    if not isinstance(source, str | Path) or len(above := user_path(source).absolute().parents) < 3:
        return []
    found = sorted((above[2] / "target-data").glob("[!.~]*")) if above[1].name == _OUTPUT else []
    for usual in ("oracle-output", "time-series"):
        if named := [path for path in found if path.name.partition(".")[0] == usual]:
            return named[:1]
    return [*filter(_is_table, found)]


def _lasting(sources: Any) -> Any:
    is_used_up = isinstance(sources, Iterator) and not isinstance(sources, IOBase)  # as a glob is
    return list(sources) if is_used_up else sources


def _listed(sources: Any) -> tuple[list[Any], list[str]]:
    """The tables, and the names of the other things in their folders."""
    if not isinstance(sources := _lasting(sources), list | tuple):
        sources = [sources]
    if not sources:
        raise InputError("Give at least one table.")
    if (isinstance(sources[0], list | tuple | dict) and len(sources) > 1) or getattr(
        sources[0], "ndim", 0
    ) == 1 < len(sources):
        return [list(sources)], []  # the rows of one table
    tables, others = [], []
    for source in sources:
        if not isinstance(source, str | Path) or not (folder := user_path(source)).is_dir():
            tables.append(source)
            continue
        folder = folder / _OUTPUT if (folder / _OUTPUT).is_dir() else folder
        own, below = (sorted(folder.glob(pattern)) for pattern in ("[!.~]*", "[!.]*/[!.~]*"))
        found = [*filter(_is_table, own)]
        if not found:
            own, found = [*filter(Path.is_file, own), *below], [*filter(_is_table, below)]
        if not found:
            raise InputError(f"The folder {source} holds no table.")
        tables += found
        configs = {path.with_name("config.json") for path in found if path.stem == "all_results"}
        unread = sorted({*own} - {*found} - configs)  # GIFT-Eval's format reads those
        others += [path.relative_to(folder).as_posix() for path in unread]
    return tables, others


def _is_table(path: Path) -> bool:
    if not path.is_file() or (_PAPERWORK.fullmatch(path.stem) and path.suffix.lower() != ".csv"):
        return False
    if path.suffix.lower() == ".md":
        with path.open("rb") as file:
            return file.read(80).lstrip().startswith(b"|")
    return not _DOCUMENTS.fullmatch(path.suffix)


def _stems(sources: list[Any]) -> list[str]:
    """A name for each file's model: the file's own or, if those repeat, its folder's."""
    paths = [
        Path(source if isinstance(source, str | Path) else f"table {position + 1}").absolute()
        for position, source in enumerate(sources)
    ]
    unpacked = [path.with_suffix("") if path.suffix.lower() in PACKED else path for path in paths]
    for stems in ([path.stem for path in unpacked], [path.parent.name for path in paths]):
        if len(set(stems)) == len(stems):
            return stems
    if len(set(paths)) < len(paths):
        raise InputError(f"{max(paths, key=paths.count).name} is given more than once.")
    return [str(path.relative_to(commonpath(paths))) for path in paths]
