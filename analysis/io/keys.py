"""Which columns tell a table's rows apart, and the question when those that are known do not."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io import names
from deadheat.analysis.io.dates import holds_dates
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.schema import Schema
from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.spelling import words
from deadheat.analysis.tables.labels import encode
from deadheat.analysis.tables.rows import sort_key
from deadheat.analysis.wording import listing

_REPEATING = re.compile(
    r"\b(fold|rep|split|cv|trial|resample|random state|"
    + "|".join((*names.REPEAT, *names.WINDOW, *names.CUTOFF, *names.STEP, *names.TIME))
    + r")s?\b"
)
_OF_A_DISTRIBUTION = re.compile(r"quantile|level|percentile|sample|output type")
_MOST_SLICES = 4


class Repeated(InputError):
    """Rows that should differ do not. The reader that catches this looks for the reason."""


def keys_of(schema: Schema) -> list[str]:
    return schema.columns("series", "model", "rounds", "time", "cutoff", "window", "step")


class Keys:
    """Questions about combinations of a frame's columns."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self._codes: dict[str, np.ndarray] = {}

    def codes(self, column: str) -> np.ndarray:
        if column not in self._codes:
            cells = self.frame.columns[column]
            is_text = cells.dtype.kind not in "fiuMb"
            codes = (
                encode(self.frame.labels(column))
                if is_text
                else pd.factorize(cells, use_na_sentinel=False)
            )
            self._codes[column] = codes[0]
        return self._codes[column]

    def count(self, *columns: str) -> int:
        """The number of different rows in these columns."""
        return len(pd.unique(sort_key(*map(self.codes, columns)))) if columns else 1

    def identify(self, *columns: str) -> bool:
        return self.count(*columns) == len(self.frame)

    def needed(self, known: Sequence[str], others: Sequence[str]) -> list[str]:
        """Few of `others` that tell rows apart as well as all do, coarsest first in the search.

        The order of the table's columns plays no part.
        """
        if not others:
            return []
        kept, most = list(others), self.count(*known, *others)
        for column in sorted(others, key=lambda c: (self.count(c), c), reverse=True):
            if self.count(*known, *(rest := [other for other in kept if other != column])) == most:
                kept = rest
        return kept


def possible_keys(frame: Frame, schema: Schema) -> list[str]:
    """Columns of labels or whole numbers, even if they would else be taken for models."""
    unsettled = {*schema.free(frame), *(schema.values if len(schema.values) > 1 else ())}
    unsettled -= {*frame.handled}
    return [
        column
        for column in filter(unsettled.__contains__, frame)
        if names.has_name(column, names.LABELS)
        or (frame.handled and schema.has_keys)
        or not frame.holds_numbers(column)
        or frame.is_whole(column)
        or _OF_A_DISTRIBUTION.search(words(column))
    ]


def with_series(frame: Frame, schema: Schema, repeating: Sequence[str] = ()) -> Schema:
    """Where nothing names the series, the one column of labels that tells the rows apart does.

    The `repeating` columns may tell one series' rows apart.
    """
    if schema.series or (
        (reserved := schema.reserved(frame, names.SERIES)) and not schema.has_keys
    ):
        return schema.but(series=schema.series or (reserved,))
    keys, known = Keys(frame), [*keys_of(schema), *repeating]
    free = [c for c in possible_keys(frame, schema) if c not in known and c not in schema.values]
    if schema.has_keys:
        return schema.but(series=tuple(keys.needed(known, free)))
    text = [column for column in free if not frame.holds_numbers(column)]
    ids = [column for column in free if column not in text and names.is_row_number(column)]
    if len(text) == 1 and not known:  # nothing to choose, which spares the search
        return schema.but(series=(text[0],))
    is_timed = bool(schema.columns("time", "step", "cutoff"))
    if is_timed and keys.identify(*known):
        return schema
    for column in [*sorted(text, key=lambda c: (keys.count(c), c)), *sorted(ids)]:
        numbers_rows = (
            known and keys.identify(column) and (is_timed or schema.model or column in ids)
        )
        if not numbers_rows and (
            keys.identify(*known, column) or (len(text) == 1 and column in text)
        ):
            return schema.but(series=(column,))
    return schema


def ask_for_keys(frame: Frame, schema: Schema, can_repeat: bool, fault: str = "") -> None:
    """If another column would tell apart the rows that repeat, as `fault` says, ask what it is."""
    keys, known = Keys(frame), keys_of(schema)
    if keys.identify(*known):
        return
    others = [
        c
        for c in possible_keys(frame, schema)
        if not (keys.identify(c) and (frame.holds_numbers(c) or schema.model or schema.time))
    ]
    # Labels are tried alone first: a model's whole numbers may tell rows apart by chance.
    labels = [c for c in others if c not in schema.values]
    for candidates in (labels, others):
        if keys.identify(*known, *candidates):
            needed = keys.needed(known, candidates)
            beside = f"that share {listing(known)} " * bool(known)
            may_be_forecasts = can_repeat and not (schema.actual or schema.metric)
            opening = f"{fault.rpartition('. ')[0]}. Rows" if fault else f"{frame.name}: rows"
            raise Ambiguity(
                f"{opening} {beside}are told apart only by {listing(needed)}, whose role is not "
                "known. Rounds or repeats of a series must not count as series."
                + " If it holds forecasts, give --actual-col and --time-col."
                * may_be_forecasts,
                *_choices(frame, schema, needed, can_repeat),
            )


def phases(frame: Frame, column: str) -> list[Choice]:
    """If the column parts training from testing, a choice of each part that is out of sample."""
    labels = frame.some_values(column) if not frame.holds_numbers(column) else []
    held_out = [v for v in map(str, labels) if not re.match(r"train|in ?sample|fit", words(v))]
    if not 0 < len(held_out) < len(labels) <= _MOST_SLICES:
        return []
    return [_slice(column, label) for label in held_out]


def _choices(frame: Frame, schema: Schema, needed: list[str], can_repeat: bool) -> Iterator[Choice]:
    for column in needed:
        labels = list(frame.labels(column).unique())
        if _OF_A_DISTRIBUTION.search(words(column)) and schema.actual and "0.5" in labels:
            yield Choice("the median is to be scored", where=(f"{column}=0.5",))
            return
        if out_of_sample := phases(frame, column):
            yield from out_of_sample
            return
        if len(labels) > 1 and all(map(names.is_metric, labels)):
            yield from (_slice(column, label) for label in labels if not names.is_signed(label))
            return
    if schema.actual and any(_OF_A_DISTRIBUTION.search(words(column)) for column in needed):
        return
    repeats = [c for c in needed if _REPEATING.search(words(c)) or holds_dates(frame, c)]
    plain = [column for column in needed if column not in repeats]
    if can_repeat and not schema.model and len(schema.values) == 1:
        for column in sorted(plain, key=lambda column: len(frame.labels(column).unique())):
            yield Choice(f"{column} names the model", model_col=column)
    series = [*schema.series, *plain]
    for count in range(max(len(schema.series), 1), len(series) + 1):
        rounds = (*series[count:], *repeats)
        roles = {"series_col": ",".join(series[:count])} if count > len(schema.series) else {}
        if can_repeat and rounds:
            unit = " and ".join(series[:count])
            when = f"rows of one {unit} that differ in {listing(rounds)} are rounds or repeats"
            yield Choice(when, **roles, round_col=(",".join(rounds),))
        elif not rounds:
            yield Choice(f"each {' and '.join(series)} is a series of its own", **roles)
    if len(needed) == 1 and plain and len(labels) <= _MOST_SLICES:
        yield from (_slice(needed[0], label) for label in labels)


def _slice(column: str, label: str) -> Choice:
    return Choice(f"only the rows of {label} count", where=(f"{column}={label}",))
