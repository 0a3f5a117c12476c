"""From what the user gave to a checked table of errors."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from deadheat.analysis.errors import InputError
from deadheat.analysis.ranking import merge_roundoff
from deadheat.analysis.reading import cleaning
from deadheat.analysis.reading.frames import read_frame
from deadheat.analysis.reading.layouts import results_in
from deadheat.analysis.reading.metrics import check_direction
from deadheat.analysis.reading.names import counted, identity
from deadheat.analysis.reading.options import ReadOptions, Source
from deadheat.analysis.reading.results import Results, check_size, join
from deadheat.analysis.table import ErrorTable

Sources: TypeAlias = Source | Sequence[Source] | ErrorTable
_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".parquet")


def load_table(sources: Sources, options: ReadOptions | None = None) -> ErrorTable:
    """Read one source or several; a folder stands for the tables in it."""
    if isinstance(sources, ErrorTable):
        return sources
    options = options or ReadOptions()
    listed = _listed(sources)
    frames = [_read(source, options) for source in listed]
    ignored = set(map(identity, options.ignore))
    columns = {identity(column) for frame in frames for column in frame.columns} & ignored
    frames = [frame.drop(columns=[c for c in frame if identity(c) in ignored]) for frame in frames]
    parts = [
        results_in(frame, options, name)
        for frame, name in zip(frames, _own_names(listed), strict=True)
    ]
    results = join(parts, [frame.attrs["name"] for frame in frames])
    return _checked(cleaning.choose_models(results, options, columns), options)


def table_from(errors: pd.DataFrame, options: ReadOptions, notes: Sequence[str] = ()) -> ErrorTable:
    """Computed errors, with series in the index and NaN where missing, as a checked table."""
    return _checked(_computed(errors, notes), options)


def _computed(errors: pd.DataFrame, notes: Sequence[str]) -> Results:
    series, models = (labels.astype(str).to_numpy(object) for labels in errors.axes)
    return Results(errors.to_numpy(float), series, models, notes=tuple(notes))


def _listed(sources: Source | Sequence[Source]) -> list[Source]:
    if not isinstance(sources, list | tuple):
        sources = [sources]
    if not sources:
        raise InputError("Give at least one table.")
    if isinstance(sources[0], list | tuple):
        return [pd.DataFrame(sources).to_numpy()]
    return [file for source in sources for file in _files(source)]


def _files(source: Source) -> Sequence[Source]:
    if not isinstance(source, str | Path) or not Path(source).is_dir():
        return [source]
    paths = [*Path(source).glob("[!.~]*")]
    for found in (paths, Path(source).glob("[!.]*/[!.~]*")):
        if files := sorted(path for path in found if path.suffix.lower() in _SUFFIXES):
            return files
    raise InputError(f"The folder {source} holds no CSV, TSV, Excel or Parquet file.")


def _read(source: Source, options: ReadOptions) -> pd.DataFrame:
    series = options.series_col or ""
    labels = [options.model_col, options.cluster, series, *series.split(","), *options.ignore]
    return read_frame(source, labels=labels, sheet=options.sheet, decimal=options.decimal)


def _own_names(sources: list[Source]) -> Sequence[str | None]:
    """A name for each file's model: the file's own or, if those repeat, its folder's."""
    if len(sources) == 1:
        return [None]
    paths = [
        Path(source if isinstance(source, str | Path) else f"table {position + 1}").absolute()
        for position, source in enumerate(sources)
    ]
    for names in ([path.stem for path in paths], [path.parent.name for path in paths]):
        if len(set(names)) == len(names):
            return names
    return [f"{path.parent.name}/{path.stem}" for path in paths]


def _checked(results: Results, options: ReadOptions) -> ErrorTable:
    check_size(*results.values.shape)
    check_direction(results.metric, options)
    if options.higher_is_better:
        results = replace(results, values=-results.values)
    if (unbeatable := np.isneginf(results.values)).any():
        raise InputError(
            f"An infinitely good result cannot be compared: "
            f"{cleaning.name_cells(results, unbeatable)}. Correct it, or leave it empty."
        )
    results = cleaning.settle_missing(results, options.missing)
    results = cleaning.average_clusters(results, options.cluster)
    for count, noun in zip(results.values.shape[::-1], ("model", "series"), strict=True):
        if count < 2:
            problem = f"{counted(count, noun)} cannot be tested: a comparison needs at least two."
            raise InputError(" ".join([f"A table of {problem}", *results.notes]))
    return ErrorTable(
        merge_roundoff(results.values),
        tuple(results.series),
        tuple(results.models),
        bool(options.higher_is_better),
        results.notes,
    )
