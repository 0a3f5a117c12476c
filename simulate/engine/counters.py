"""The kernel for each kind of tally that a procedure may ask for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from deadheat.analysis.memory import keep_freed_memory
from deadheat.analysis.tallies.flips import IN_SIMULATION
from deadheat.simulate.engine import differences, ranks, wins
from deadheat.simulate.populations.scenario import Cell, Scenario

MOST_ENTRIES_IN_PAIRS = 1_000
MOST_ERRORS_HELD = 5_000_000


@dataclass(frozen=True)
class Counter:
    """`count(scenario, cells, seed, replications)` yields each cell with its tally.

    The other two size batches, from (entries, series): a replication's rough time in nanoseconds,
    and its bytes of memory. `limit` says why a size is refused, or returns None. With `sums`, a
    cluster counts by its sum, as in `compare`, and otherwise by its mean.
    """

    count: Callable[[Scenario, list[Cell], int, range], Iterator[tuple[Cell, Any]]]
    nanoseconds: Callable[[int, int], float]
    memory: Callable[[int, int], float]
    limit: Callable[[int, int], str | None] = lambda entries, series: None
    sums: bool = False


def _pair_limit(entries: int, series: int) -> str | None:
    if entries <= MOST_ENTRIES_IN_PAIRS:
        return None
    return (
        f"This asks for {entries:,} entries; the limit is {MOST_ENTRIES_IN_PAIRS:,} "
        "for procedures that take more than rank sums, as all but nemenyi and anom do."
    )


def _table_limit(entries: int, series: int) -> str | None:
    if entries * series <= MOST_ERRORS_HELD:
        return _pair_limit(entries, series)
    return (
        f"wilcoxon_holm holds each table whole. This asks for {entries * series:,} errors in one "
        f"(entries times series); the limit is {MOST_ERRORS_HELD:,}."
    )


def _pair_time(entries: int, series: int) -> float:
    return entries * series * (0.3 + entries / 80) + 3 * entries**2


# Batches that stay in cache run faster, so memory counts several times over from here on.
_CACHE = 8

COUNTERS = {
    "ranks": Counter(
        ranks.count,
        nanoseconds=lambda entries, series: entries * series * (0.3 + entries / 80),
        memory=lambda entries, series: 64 * entries,
    ),
    "wins": Counter(
        wins.count,
        nanoseconds=_pair_time,
        memory=lambda entries, series: _CACHE * 16 * entries**2,
        limit=_pair_limit,
    ),
    "moments": Counter(
        differences.count_moments,
        nanoseconds=_pair_time,
        memory=lambda entries, series: _CACHE * 16 * entries**2,
        limit=_pair_limit,
    ),
    "flips": Counter(
        differences.count_flips,
        nanoseconds=lambda entries, series: (
            _pair_time(entries, series) + entries * (200 + 12 * entries)
        ),
        memory=lambda entries, series: (
            _CACHE * 4 * entries * (3 * entries + min(series, IN_SIMULATION))
        ),
        limit=_pair_limit,
        sums=True,
    ),
    "table": Counter(
        differences.count_tables,
        nanoseconds=lambda entries, series: entries**2 * (series + 40),
        memory=lambda entries, series: _CACHE * 8 * entries * (series + entries),
        limit=_table_limit,
    ),
}


def tallies(
    kind: str, scenario: Scenario, cells: list[Cell], seed: int, replications: range
) -> Iterator[tuple[Cell, Any]]:
    """Each cell with its tally, which is valid until the next one is asked for.

    Of two cells with the same entries, one that is a corner of the other comes first.
    """
    keep_freed_memory()
    for fitted, lot in scenario.fitted(cells, COUNTERS[kind].sums):
        yield from COUNTERS[kind].count(fitted, lot, seed, replications)
