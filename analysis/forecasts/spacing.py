"""How far apart a table's timestamps are meant to be."""

from dataclasses import dataclass

import numpy as np

_SECOND = 10**6
_HOUR, _DAY = 3600 * _SECOND, 86400 * _SECOND
_SAMPLE = 20_000


@dataclass(frozen=True, eq=False)
class Spacing:
    """`ticks` places each distinct timestamp on a scale where one period is `period` long."""

    ticks: np.ndarray
    period: int
    season: int


def find_spacing(distinct: np.ndarray, earlier: np.ndarray, later: np.ndarray) -> Spacing:
    """The calendar that most neighbours fit; `earlier` and `later` index their timestamps."""
    stride = len(earlier) // _SAMPLE + 1
    earlier, later = earlier[::stride], later[::stride]
    candidates = []
    for unit, ticks in _scales(distinct).items():
        gaps, counts = np.unique(ticks[later] - ticks[earlier], return_counts=True)
        gaps, counts = gaps[gaps > 0], counts[gaps > 0]
        period = int(gaps[counts.argmax()]) if len(gaps) else 1
        candidates.append((counts.max(initial=0), Spacing(ticks, period, _season(unit, period))))
    return max(candidates, key=lambda candidate: candidate[0])[1]


def evenly_spaced(distinct: np.ndarray) -> bool:
    positions = np.arange(len(distinct))
    spacing = find_spacing(distinct, positions[:-1], positions[1:])
    return bool((np.diff(spacing.ticks) == spacing.period).all())


def _scales(distinct: np.ndarray) -> dict[str, np.ndarray]:
    """The scales that could apply. Of two that fit equally well, the first is taken."""
    if distinct.dtype.kind == "f":
        return {"number": np.round(distinct * 1e6).astype(np.int64)}
    if distinct.dtype.kind != "M":
        return {"number": distinct}
    days = distinct.astype("M8[D]")
    scales = {
        "month": distinct.astype("M8[M]").astype(np.int64),
        "microsecond": distinct.astype("M8[us]").astype(np.int64),
    }
    if np.is_busday(days).all():
        scales["weekday"] = np.busday_count(days[0], days)
    return scales


def _season(unit: str, period: int) -> int:
    """The periods in the usual cycle: a year of months or weeks, a week of days, or a day."""
    if unit == "microsecond":
        cycle = _DAY if period < _DAY else 7 * _DAY if period == _DAY else 364 * _DAY
        cycle = _HOUR if period <= 60 * _SECOND else cycle
    else:
        cycle = {"month": 12, "weekday": 5, "number": 1}[unit]
    return cycle // period if cycle % period == 0 else 1
