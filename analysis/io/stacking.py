"""Many condensed files as one table, so that all are read by the same roles."""

import re
from dataclasses import replace
from os.path import commonpath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io import names
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.long_outputs import KINDS
from deadheat.analysis.io.schema import merged_notes
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.spelling import key
from deadheat.analysis.tables.labels import without_padding
from deadheat.analysis.tables.outputs import NOUNS, PMF, Collector, Outputs
from deadheat.analysis.wording import counted, listing

_ROUND_AND_MODEL = re.compile(r"\d{4}-\d\d-\d\d-(.+)")


def stacked(frames: list[Frame], wanted: tuple[str, ...], options: ReadOptions) -> list[Frame]:
    """The condensed frames become one. Those of another kind than the rest are left out."""
    long, others = [f for f in frames if f.handled], [f for f in frames if not f.handled]
    if not long:
        return frames
    long, notes = _of_one_kind(long, wanted)
    long = [_with_model(frame, options) for frame in long]
    first = long[0]
    if len(long) == 1:
        return [first.noting(*notes), *others]
    spelt = [{key(column): column for column in frame} for frame in long]
    for frame, own in zip(long, spelt, strict=True):
        if odd := [(own | spelt[0])[name] for name in own.keys() ^ spelt[0].keys()]:
            raise InputError(
                f"Only one of {first.name} and {frame.name} has the column {listing(sorted(odd))}. "
                "Give every file the same columns."
            )
    collector, columns = Collector(), {}
    shifts = [collector.adopt(frame.outputs.blocks) for frame in long]
    for name, column in spelt[0].items():
        parts = [(frame, own[name]) for frame, own in zip(long, spelt, strict=True)]
        if column in first.handled:
            handles = (f.columns[c] + by for (f, c), by in zip(parts, shifts, strict=True))
            columns[column] = np.concatenate(list(handles))
        else:
            columns[column] = _joined(parts)
    paths = [str(frame.path) for frame in long if frame.path]
    where = (
        f" in {commonpath([frame.name for frame in long])}" if _share_a_root(long, paths) else ""
    )
    whole = replace(
        first,
        name=f"The {len(long):,} tables{where.removesuffix(' in ')}",
        columns=columns,
        rows=pd.Index(np.concatenate([frame.rows for frame in long])),
        notes=(*merged_notes(note for frame in long for note in frame.notes), *notes),
        outputs=Outputs(tuple(collector.blocks)),
    )
    return [whole, *others]


def _share_a_root(frames: list[Frame], paths: list[str]) -> bool:
    return len(paths) == len(frames) and len({f.name == str(f.path) for f in frames}) == 1


def _of_one_kind(frames: list[Frame], wanted: tuple[str, ...]) -> tuple[list[Frame], list[str]]:
    """A point metric may take one file's medians and another's quantiles."""
    held = {kind for frame in frames for kind in frame.outputs.kinds}
    if not (best := next((kind for kind in (*wanted, *KINDS) if kind in held), None)):
        raise InputError(f"{frames[0].name} holds no forecast.")
    kinds = set(wanted) if best in wanted and PMF not in wanted and len(wanted) > 1 else {best}
    others = [frame.stem for frame in frames if not frame.outputs.kinds & kinds]
    note = f"Left out {counted(len(others), 'file')} without {NOUNS[best]}: {listing(others, 20)}."
    return [frame for frame in frames if frame.outputs.kinds & kinds], [note] * bool(others)


def _with_model(frame: Frame, options: ReadOptions) -> Frame:
    """A file of one model is named after it, and in a hub after its round too."""
    if options.model_col or any(map(frame.find, names.MODEL)) or len(frame.handled) > 1:
        return frame
    if key(frame.handled[0]) not in (*names.FORECAST, "value") and not options.value_col:
        return frame
    stem = frame.path.name.partition(".")[0] if frame.path and "/" in frame.stem else frame.stem
    model = found[1] if (found := _ROUND_AND_MODEL.fullmatch(stem)) else frame.stem
    if frame.path and frame.path.parent.parent.name == "model-output":
        model = frame.path.parent.name
    return frame.changed({"model": pd.arrays.ArrowStringArray(pa.repeat(model, len(frame)))})


def _joined(parts: list[tuple[Frame, str]]) -> Any:
    """One file may have read as numbers what another has as text: 1 there is 01 here."""
    cells = [frame.columns[column] for frame, column in parts]
    if all(isinstance(each, np.ndarray) for each in cells):
        return np.concatenate(cells)
    chunks = [chunk for frame, column in parts for chunk in frame.text(column).chunks]
    coded = pa.chunked_array(chunks, pa.string()).combine_chunks().dictionary_encode()
    labels = coded.dictionary.to_pylist()
    fullest = {without_padding(label): label for label in sorted(labels, key=len)}
    spellings = pa.array([fullest[without_padding(label)] for label in labels], pa.string())
    return pd.arrays.ArrowStringArray(spellings.take(coded.indices))
