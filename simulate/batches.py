"""Simulating a design's replications in batches, whose sums add up in any order."""

from collections.abc import Iterator

import numpy as np

from deadheat.analysis.procedures.registry import PROCEDURES
from deadheat.simulate.design import Design
from deadheat.simulate.engine.counters import COUNTERS
from deadheat.simulate.formats.base import Batch
from deadheat.simulate.formats.single import Single
from deadheat.simulate.measures import MEASURES, record
from deadheat.simulate.populations.generator import LANES

_BATCH_NANOSECONDS = 2e7
_CELL_NANOSECONDS = 1e6  # longer batches for more cells keep Python's share of the time small
_BATCH_BYTES = 2**26
_MOST_REPLICATIONS = 2**14


def empty_sums(design: Design) -> np.ndarray:
    """Scenarios x cells x procedures x measures x (count, sum, sum of squares)."""
    grid = len(design.scenarios), len(design.cells), len(design.procedures)
    return np.zeros((*grid, len(MEASURES), 3), np.int64)


def batch_size(design: Design) -> int:
    """Replications that take a moment and a bounded amount of memory."""
    entries = design.n_models[-1] + design.n_padding[-1]
    largest, n_series = design.scenarios[-1], design.n_series[-1]
    rows = largest.rows(n_series)
    counters = [COUNTERS[design.format.counted(kind)] for kind in design.tallies]
    time = sum(counter.nanoseconds(entries, rows) for counter in counters)
    time += n_series * design.format.extra_draws(entries) / 2
    if not design.population.is_plain:  # every series of a cluster is drawn
        time += max(n_series - rows, 0) * entries * (design.clusters.size > 1)
    memory = max(counter.memory(entries, rows) for counter in counters)
    memory += 8 * entries * (len(design.n_models) + len(design.n_padding))
    if not isinstance(design.format, Single):  # each cell holds standings until its last verdict
        memory += 10 * entries * len(design.cells) * len(design.procedures)
    budget = _BATCH_NANOSECONDS + _CELL_NANOSECONDS * len(design.cells)
    size = min(budget / time, _BATCH_BYTES / memory, _MOST_REPLICATIONS)
    return max(1, int(size) // LANES) * LANES


def simulate(design: Design, replications: range) -> np.ndarray:
    """The sums of one batch."""
    sums = empty_sums(design)
    position = {cell: index for index, cell in enumerate(design.cells)}
    for scenario, by_cell in zip(design.scenarios, sums, strict=True):
        batch = Batch(scenario, design.cells, design.alpha, design.seed, replications)
        for kind in design.tallies:
            named = {n: PROCEDURES[n] for n in design.procedures if PROCEDURES[n].tally == kind}
            for cell, name, outcome in design.format.play(batch, kind, named):
                row = by_cell[position[cell], design.procedures.index(name)]
                record(outcome, row, design.replications)
    return sums


def split(replications: range, size: int) -> Iterator[range]:
    return (replications[start : start + size] for start in range(0, len(replications), size))
