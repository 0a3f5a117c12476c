"""What is reported of quantiles beside their score: each interval's coverage, and WIS by part."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from deadheat.analysis.scoring import distributions
from deadheat.analysis.scoring.metrics import Metric, mean_losses
from deadheat.analysis.scoring.placed import Placed
from deadheat.analysis.tables.forecasts import Forecasts
from deadheat.analysis.tables.outputs import OutputBlock

COVERAGE = "coverage "  # before an interval's percent
PARTS = ("dispersion", "overprediction", "underprediction")
_AS_GIVEN = Metric("")


def calibration_cells(
    rows: Forecasts, metric: Metric, starts: np.ndarray, divisors: np.ndarray
) -> dict[str, np.ndarray]:
    """Runs of rows x models, by name. The parts are scaled as the errors are."""
    if not any(block.intervals for block in rows.outputs.blocks):
        return {}
    placed, cells = Placed(rows), {}
    for name, of_block in _measures(rows, metric):
        with np.errstate(invalid="ignore"):
            means = mean_losses(_AS_GIVEN, rows.actual, placed.evaluate(of_block).values(), starts)
        cells[name] = means / divisors[:, None] if name in PARTS else means
    return cells


def _measures(rows: Forecasts, metric: Metric) -> Iterator[tuple[str, Callable[..., np.ndarray]]]:
    def part(actual: np.ndarray, block: OutputBlock, name: str) -> np.ndarray:
        if not block.levels:
            return np.full(block.size, np.nan)
        return getattr(distributions, name)(actual, block)

    for percent in sorted({p for block in rows.outputs.blocks for p in block.intervals}):
        yield f"{COVERAGE}{percent:g}", partial(distributions.covered, percent=percent)
    if metric.of_block is distributions.wis:
        yield from ((name, partial(part, name=name)) for name in PARTS)
