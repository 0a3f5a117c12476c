"""The role of every column, for tables of errors, forecasts, raw series and workers alike.

A role comes from a flag, else from a known format, else from a reserved name. Numbers may raise a
question about a role. They never settle one.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io import names
from deadheat.analysis.io.dates import holds_dates
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.options import NO_CLUSTERS, SOME_CLUSTERS, ReadOptions
from deadheat.analysis.spelling import identity, key
from deadheat.analysis.wording import listing, printable

_ROLES = {
    "series": "series",
    "rounds": "rounds",
    "model": "models",
    "time": "times",
    "cutoff": "cutoffs",
    "window": "windows",
    "step": "steps",
    "actual": "actuals",
    "cluster": "clusters",
    "weight": "weights",
    "leaked": "leaks",
}


@dataclass(frozen=True)
class Schema:
    """`values` hold results, forecasts or observations: one column, or one for each model.

    `used` chose rows or were ignored as asked, and `aside` hold no values by their format.
    In a format that `has_keys`, every column that is needed to tell rows apart names the series.
    `by` pairs each name that --by gave with its column, which may have a role besides.
    `bands` pair a name among the `values` with its columns of quantiles, by level.
    """

    series: tuple[str, ...] = ()
    rounds: tuple[str, ...] = ()
    model: str | None = None
    time: str | None = None
    cutoff: str | None = None
    window: str | None = None
    step: str | None = None
    actual: str | None = None
    cluster: str | None = None
    weight: str | None = None
    leaked: str | None = None
    by: tuple[tuple[str, str], ...] = ()
    values: tuple[str, ...] = ()
    metric: str | None = None
    used: tuple[str, ...] = ()
    aside: tuple[str, ...] = ()
    format: str = ""
    has_keys: bool = False
    has_nowcasts: bool = False
    bands: tuple[tuple[str, dict[float, str]], ...] = ()

    def but(self, **roles: Any) -> Self:
        return replace(self, **roles)

    def columns(self, *roles: str) -> list[str]:
        """Those that have these roles."""
        given = (getattr(self, role) or () for role in roles)
        return [c for each in given for c in ([each] if isinstance(each, str) else each)]

    def free(self, frame: Frame) -> list[str]:
        """The columns that have no role yet."""
        taken = set(self.columns(*_ROLES, "values", "used", "aside"))
        return [column for column in frame if column not in taken]

    def may_hold_values(self, frame: Frame) -> list[str]:
        return [column for column in self.free(frame) if column not in dict(self.by).values()]

    def reserved(self, frame: Frame, usual: Sequence[str]) -> str | None:
        """The free column with the earliest of the `usual` names."""
        found = [column for column in self.free(frame) if names.has_name(column, tuple(usual))]
        return min(found, key=lambda column: usual.index(key(column)), default=None)

    def dated(self, frame: Frame) -> list[str]:
        """The free columns that run over time, by their names or because they hold dates."""
        usual = self.reserved(frame, names.TIME)
        dates = sorted(c for c in self.free(frame) if c != usual and _holds_periods(frame, c))
        is_part = usual and key(usual) in names.CALENDAR and not holds_dates(frame, usual)
        return [*dates, usual] if usual and is_part else [*filter(None, [usual]), *dates]

    def describe(self, frame: Frame, values: str, each: str = "") -> tuple[str, ...]:
        """How the frame was read, and what was left out. The columns of values hold `each`."""
        parts = [
            f"{noun} from {listing(map(names.spoken, self.columns(r)))}"
            for r, noun in _ROLES.items()
            if self.columns(r)
        ]
        known = f" in the format of {self.format}" if self.format else ""
        read = f"Read as {values}{known}: {', '.join([*parts, *filter(None, [each])])}."
        unused = sorted(
            {*self.may_hold_values(frame), *self.aside}
            - set(self.columns(*_ROLES, "values", "used"))
        )
        unused = [c for c in unused if not names.UNNAMED.fullmatch(c) or not frame.is_whole(c)]
        return (read, *frame.notes, *[_LeftOut(unused)] * bool(unused))


class _LeftOut(str):
    """The note on unused columns, which keeps them so that several files' notes can be joined."""

    columns: list[str]

    def __new__(cls, columns: list[str]) -> Self:
        note = super().__new__(cls, f"Columns left out: {listing(columns, 60)}.")
        note.columns = columns
        return note

    def __reduce__(self) -> tuple:
        return str, (str(self),)


def merged_notes(notes: Iterable[str]) -> tuple[str, ...]:
    """Several files' notes, with nothing said twice."""
    distinct = dict.fromkeys(notes)
    unused = {column for note in distinct if isinstance(note, _LeftOut) for column in note.columns}
    others = [note for note in distinct if not isinstance(note, _LeftOut)]
    return (*others, *[_LeftOut(sorted(unused))] * bool(unused))


def notes_after_using(column: str | None, notes: Iterable[str]) -> Iterator[str]:
    """The notes, which no longer call `column` left out."""
    for note in notes:
        if not isinstance(note, _LeftOut):
            yield note
        elif others := [other for other in note.columns if other != column]:
            yield _LeftOut(others)


def _holds_periods(frame: Frame, column: str) -> bool:
    """Dates, or labels such as März and Week 7 that are not said to be names."""
    if frame.columns[column].dtype.kind in "fiub":
        return False
    if holds_dates(frame, column):
        return True
    if names.has_name(column, names.LABELS) or not names.PERIOD.fullmatch(
        str(frame.columns[column][0])
    ):
        return False
    labels = [str(label) for label in frame.some_values(column) if not names.is_summary(str(label))]
    return len(labels) > 2 and all(map(names.PERIOD.fullmatch, labels))


def with_flags(frame: Frame, known: Schema, options: ReadOptions) -> tuple[Frame, Schema]:
    """The rows that the flags choose, and the roles that they give over those of a format."""
    single = ("model", "time", "cutoff", "step", "actual", "weight")
    roles: dict[str, Any] = {
        r: frame.require(n) for r in single if (n := getattr(options, f"{r}_col"))
    }
    if options.cluster not in (None, NO_CLUSTERS, SOME_CLUSTERS):
        roles["cluster"] = frame.require(options.cluster)
    several = {
        "series": [options.series_col],
        "rounds": options.round_col,
        "values": [options.value_col],
    }
    for role, given in several.items():
        if columns := [c for text in given if text for c in _split(frame, text)]:
            roles[role] = tuple(dict.fromkeys(columns))
    ignored = set(map(identity, options.ignore))
    used = [column for column in frame if identity(column) in ignored]
    flagged = {*Schema(**roles).columns(*_ROLES, "values"), *used} - {roles.get("cluster")}
    for role in (*_ROLES, "values"):  # a flagged column loses the role that its format gave it
        kept = tuple(column for column in known.columns(role) if column not in flagged)
        is_several = isinstance(getattr(known, role), tuple)
        roles.setdefault(role, kept if is_several else next(iter(kept), None))
    frame, chose = _rows_where(frame, options.where)
    by = tuple((name, column) for name in options.by if (column := frame.find(name)))
    return frame, known.but(**roles, by=by, used=(*known.used, *used, *chose))


def _split(frame: Frame, text: str) -> list[str]:
    whole = frame.find(text)
    return [whole] if whole else [frame.require(part.strip()) for part in text.split(",")]


def _rows_where(frame: Frame, conditions: Iterable[str]) -> tuple[Frame, list[str]]:
    """Several values for one column are alternatives. A column with one value has no more use."""
    wanted: dict[str, list[str]] = {}
    for name, _, value in (condition.partition("=") for condition in conditions):
        wanted.setdefault(frame.require(name), []).append(value)
    for column, values in wanted.items():
        labels = frame.labels(column)
        spellings = {label: identity(label) for label in labels.unique()}
        asked = {identity(v) for value in values for v in (value, value.removesuffix(".0"))}
        kept = labels.isin([label for label, plain in spellings.items() if plain in asked])
        if not kept.any():
            raise InputError(
                f"{frame.name} has no row whose {column} is {' or '.join(values)}. "
                f"There are {listing(spellings, 20)}."
            )
        frame = chosen_rows(frame, column, np.asarray(kept))
    return frame, [column for column, values in wanted.items() if len(values) == 1]


def chosen_rows(frame: Frame, column: str, kept: np.ndarray) -> Frame:
    """With a note on the others. The chosen labels may name a metric, as a title does."""
    labels = frame.labels(column)
    chosen, others = labels[kept].unique(), labels[~kept].unique()
    frame = replace(frame, titles=(*frame.titles, *chosen))
    if kept.all():
        return frame
    note = f"Took the rows whose {column} is {listing(chosen)}, not {listing(others, 20)}."
    return frame.take(kept).noting(note)


def model_names(given: Iterable[str], options: ReadOptions) -> list[str]:
    """After --rename. A name may itself hold an equals sign."""
    new = {
        identity(pair[:at]): printable(pair[at + 1 :])
        for pair in options.rename
        for at in range(1, len(pair) - 1)
        if pair[at] == "="
    }
    return [new.get(identity(name), name) for name in given] if new else list(given)


def is_kept(name: str, options: ReadOptions) -> bool:
    """Whether the user has said that it is data."""
    asked = (*options.keep, *options.only)
    return bool(asked) and identity(name) in map(identity, asked)
