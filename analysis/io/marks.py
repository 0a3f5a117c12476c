"""The columns that weigh results, or flag them as trained on."""

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io import names
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.numerals import is_missing
from deadheat.analysis.io.schema import Schema, is_kept
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.wording import listing

_TRUTHS = dict.fromkeys(("true", "yes", "y", "t", "1", "x", "wahr", "vrai"), 1.0)
_TRUTHS |= dict.fromkeys(("false", "no", "n", "f", "0", "falsch", "faux"), 0.0)


def with_weights(frame: Frame, schema: Schema, options: ReadOptions) -> Schema:
    """A column called weight is used, and one with that word in its name is asked about."""
    if schema.weight:
        return schema
    free = [column for column in schema.may_hold_values(frame) if not is_kept(column, options)]
    if usual := next((column for column in free if names.has_name(column, names.WEIGHT)), None):
        return schema.but(weight=usual)
    if found := [c for c in free if names.speaks_of_weight(c) and frame.holds_numbers(c)]:
        raise Ambiguity(
            f"{frame.name}: {listing(found)} may hold the series' weights.",
            *(Choice(f"{column} holds the weights", weight_col=column) for column in found),
            Choice(f"{listing(found)} is to be left out", ignore=tuple(found)),
            Choice(f"{listing(found)} holds results", keep=tuple(found)),
        )
    return schema


def with_leaks(frame: Frame, schema: Schema, options: ReadOptions) -> Schema:
    column = schema.reserved(frame, names.LEAKED)
    return schema.but(leaked=column) if column and not is_kept(column, options) else schema


def leak_flags(frame: Frame, schema: Schema) -> np.ndarray | None:
    """1 for each row that is flagged and 0 for the others, where a row is one model's."""
    if not schema.leaked:
        return None
    cells = frame.labels(schema.leaked).str.casefold()
    if odd := [cell for cell in cells.unique() if cell not in _TRUTHS and not is_missing(cell)]:
        raise InputError(
            f"{frame.name}: column {schema.leaked} must say yes or no, not {listing(odd, 3)}. "
            "Correct it, or --ignore the column."
        )
    flags = cells.map(_TRUTHS).fillna(0).to_numpy(float)
    if flags.any() and len(schema.values) > 1:
        raise InputError(
            f"{frame.name}: column {schema.leaked} does not say which model was trained on a "
            "series. Give a row for each model and series, or --ignore the column."
        )
    return flags
