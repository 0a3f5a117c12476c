"""The kernel for each kind of tally that a procedure may ask for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from deadheat.simulate.engine import ranks
from deadheat.simulate.scenario import Cell, Scenario


@dataclass(frozen=True)
class Counter:
    """`count(scenario, cells, seed, replications)` yields each cell with its tally.

    The other two size batches, from (entries, series): a replication's rough time in nanoseconds,
    and its bytes of memory. `limit` says why a size is refused, or returns None.
    """

    count: Callable[[Scenario, list[Cell], int, range], Iterator[tuple[Cell, Any]]]
    nanoseconds: Callable[[int, int], float]
    memory: Callable[[int, int], float]
    limit: Callable[[int, int], str | None] = lambda entries, series: None


COUNTERS = {
    "ranks": Counter(
        ranks.count,
        nanoseconds=lambda entries, series: entries * series * (0.3 + entries / 80),
        memory=lambda entries, series: 64 * entries,
    ),
}
