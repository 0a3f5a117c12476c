"""The hubverse's model output and scoringutils' long tables, once they are condensed."""

import numpy as np

from deadheat.analysis.io import names
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.numerals import is_missing
from deadheat.analysis.io.schema import Schema
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.tables.labels import encode


def matches(frame: Frame) -> bool:
    has_points = all(map(frame.find, ("observed", "predicted", "model", "target_end_date")))
    return bool(frame.handled) or has_points


def read(frames: list[Frame], options: ReadOptions) -> list[tuple[Frame, Schema]]:
    return [_read(frame) for frame in frames]


def _read(frame: Frame) -> tuple[Frame, Schema]:
    """Every column that tells forecasts apart, and is no time, names the series."""
    time, cutoff = (Schema().reserved(frame, n) for n in (names.HUB_TIME, names.HUB_CUTOFF))
    kind = frame.find("output_type")
    if time:
        codes, labels = encode(frame.text(time))
        is_dated = ~np.array([*map(is_missing, labels)])[codes]
        if is_dated.any() and not is_dated.all():  # such as the peak of a season
            frame = frame.take(is_dated).noting(f"Forecasts without a {time} were left out.")
    is_scoringutils = frame.find("observed") and frame.find("predicted")
    name = "the hubverse" if kind else "scoringutils" if is_scoringutils else ""
    return frame, Schema(
        time=time,
        cutoff=cutoff,
        values=frame.handled or (frame.require("predicted"),),
        used=(kind,) if kind else (),
        format=name,
        has_keys=bool(name),
        has_nowcasts=bool(cutoff),
    )
