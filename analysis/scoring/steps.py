"""How far ahead each forecast looks, and choosing some of those steps."""

import re
from dataclasses import replace

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.tables.forecasts import Forecasts
from deadheat.analysis.tables.spacing import find_spacing, preceding
from deadheat.analysis.wording import list_some


def parse_steps(text: object) -> list[tuple[int, int]]:
    """`12`, `1-6` or `1,3,7-12` as ranges that include both ends."""
    if isinstance(text, range | list | tuple | np.ndarray):
        text = ",".join(map(str, text))
    parts = [
        re.fullmatch(r" *(-?\d+) *(?:(?:-|–|:|\.\.) *(-?\d+) *)?", p) for p in str(text).split(",")
    ]
    ranges = [(int(part[1]), int(part[2] or part[1])) for part in parts if part]
    if len(ranges) < len(parts) or any(first > last for first, last in ranges):
        raise InputError(f"Cannot read --steps {text}. Give a step or a range, such as 12 or 1-6.")
    return ranges


def with_steps(table: Forecasts, chosen: object) -> Forecasts:
    """Name missing timestamps. If steps are `chosen` but not given, count them in each window."""
    windowed = table.cutoff is not None or table.window is not None
    if table.time is None or table.clock is None:
        if chosen is not None and table.step is None:
            raise InputError("--steps needs a column of dates (--time-col) or steps (--step-col).")
        return table
    if not table.has_nowcasts:
        _require_later(table)
    if table.step is not None:
        # A column called `horizon` may hold the length of the window on each of its rows.
        if not windowed or np.ptp(table.step) or len(table.window_starts) == len(table.step):
            return table
        table = replace(table, step=None)
    if chosen is not None and len(table.names) == 1 and not windowed:
        # One step of a lone window would be one number, so this says how far every row looked.
        return replace(table, step=np.full(len(table.actual), np.max(parse_steps(chosen))))
    if table.has_nowcasts and chosen is None:
        return table
    if gaps := _gaps(table):
        if chosen is not None:
            raise InputError(f"{gaps} Steps cannot be counted: add them, and pass --step-col.")
        return table.noting(f"{gaps} All models were scored on the rows that are there.")
    if chosen is None:
        return table
    starts, rows = table.window_starts, np.arange(len(table.actual))
    return replace(table, step=rows + 1 - starts.repeat(np.diff(starts, append=len(rows))))


def _require_later(table: Forecasts) -> None:
    if table.cutoff is not None and (early := table.cutoff >= table.time).any():
        raise InputError(
            f"The forecast for {table.describe(int(early.argmax()))} is not after its cutoff. "
            "Remove fitted values, or name the right column with --cutoff-col."
        )


def _gaps(table: Forecasts) -> str | None:
    assert table.time is not None and table.clock is not None
    time, before = table.time, preceding(table.time, table.window_starts, table.cutoff)
    spacing = find_spacing(table.clock, before, time)
    if not len(breaks := spacing.breaks(before, time)):
        return None

    def describe(row: int) -> str:
        return f"{table.names[table.series[row]]} {spacing.describe(before[row], time[row])}"

    return f"Timestamps are missing: {list_some(breaks, describe)}."


def at_steps(table: Forecasts, chosen: object) -> np.ndarray:
    """Mark the rows at the chosen steps, or all rows."""
    if chosen is None or table.step is None:
        return np.ones(len(table.actual), bool)
    ranges, first, last = parse_steps(chosen), table.step.min(), table.step.max()
    if beyond := [step for ends in ranges for step in ends if not first <= step <= last]:
        raise InputError(f"There is no step {beyond[0]}. Give --steps from {first} to {last}.")
    return np.any([(low <= table.step) & (table.step <= high) for low, high in ranges], axis=0)
