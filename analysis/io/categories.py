"""The outcomes that probabilities are given for, and their order."""

from dataclasses import replace

import numpy as np
import pandas as pd

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io import names
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.long_outputs import is_blank
from deadheat.analysis.io.schema import Schema
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.spelling import identity
from deadheat.analysis.tables.labels import encode
from deadheat.analysis.tables.outputs import PMF, OutputBlock, Outputs
from deadheat.analysis.wording import listing


def with_categories(frame: Frame, options: ReadOptions) -> Frame:
    """For probabilities: the actuals and the levels as places among the categories."""
    column = frame.find(options.actual_col or "") or Schema().reserved(frame, names.ACTUAL)
    if PMF not in frame.outputs.kinds or not column:
        return frame
    held = {identity(level): level for block in frame.outputs.blocks for level in block.levels}
    order = [name.strip() for name in (options.categories or "").split(",") if name.strip()]
    if absent := [
        name for name in held.values() if order and identity(name) not in map(identity, order)
    ]:
        raise InputError(f"--categories lacks {listing(absent)}, which the forecasts hold.")
    are_numbers = pd.to_numeric(pd.Series(list(held)), errors="coerce").notna().all()
    categories = order or (sorted(held.values(), key=float) if are_numbers else list(held.values()))
    place = {name: i for i, name in enumerate(dict.fromkeys(map(identity, categories)))}
    codes, outcomes = encode(frame.text(column))
    if odd := [name for name in outcomes if identity(name) not in place and not is_blank(name)]:
        raise InputError(
            f"{frame.name}: the actual {odd[0]} is none of the categories, "
            f"{listing(categories, 20)}."
        )

    def in_order(block: OutputBlock) -> OutputBlock:
        places = [place[identity(level)] for level in block.levels]
        columns = [block.columns[i] for i in np.argsort(places)]
        return replace(block, levels=tuple(sorted(places)), columns=columns)

    blocks = frame.outputs.changed(in_order).blocks
    actual = np.array([place.get(identity(name), np.nan) for name in outcomes], float)[codes]
    outputs = Outputs(blocks, tuple(categories), bool(order or are_numbers))
    return replace(frame.changed({column: actual}), outputs=outputs)
