"""The list of formats. The first that matches a frame reads it."""

from typing import Any

from deadheat.analysis.io.formats import azure, fable, fev, gift_eval, hub, nixtla, sklearn, tsml
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.marks import with_leaks, with_weights
from deadheat.analysis.io.schema import Schema, with_flags
from deadheat.analysis.options import ReadOptions

FORMATS: tuple[Any, ...] = (hub, fev, gift_eval, fable, azure, tsml, sklearn, nixtla)


def with_schemas(frames: list[Frame], options: ReadOptions) -> list[tuple[Frame, Schema]]:
    """Each frame with the roles that the flags and its format give."""
    for name in options.by:
        if not any(frame.find(name) for frame in frames):
            frames[0].require(name)
    formats = [next((f for f in FORMATS if f.matches(frame)), None) for frame in frames]
    known = [(frame, Schema()) for frame in frames]
    for module in filter(None, dict.fromkeys(formats)):
        own = [position for position, found in enumerate(formats) if found is module]
        for position, each in zip(own, module.read([frames[i] for i in own], options), strict=True):
            known[position] = each
    return [_with_roles(frame, schema, _own(frame, frames, options)) for frame, schema in known]


def _own(frame: Frame, frames: list[Frame], options: ReadOptions) -> ReadOptions:
    """A file may lack the clusters or the weights, if another has them."""
    given = {
        name: column for name in ("cluster", "weight_col") if (column := getattr(options, name))
    }
    lacking = [n for n, c in given.items() if not frame.find(c) and any(f.find(c) for f in frames)]
    return options.but(**dict.fromkeys(lacking)) if lacking else options


def _with_roles(frame: Frame, known: Schema, options: ReadOptions) -> tuple[Frame, Schema]:
    frame, schema = with_flags(frame, known, options)
    return frame, with_leaks(frame, with_weights(frame, schema, options), options)
