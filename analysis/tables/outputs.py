"""Forecasts that are distributions: quantiles, samples, or the probabilities of categories.

A table refers to each by its number, or handle, which is aligned as a point forecast would be.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
import pandas as pd

QUANTILE, SAMPLE, PMF, MEDIAN, MEAN = "quantile", "sample", "pmf", "median", "mean"
EVENT = "event"  # a probability of one outcome, held as that of 0 and that of 1
NOUNS = {QUANTILE: "quantiles", SAMPLE: "samples", PMF: "probabilities of categories"}
NOUNS |= {MEDIAN: "medians", MEAN: "means", EVENT: "probabilities"}
DIGITS = 6  # of a level, so that one stored in single precision is the same


@dataclass(frozen=True, eq=False)
class OutputBlock:
    """`size` forecasts with the same ascending `levels`, and a column of values for each level.

    The levels of samples only count them, and those of probabilities are the categories.
    `point` is a point forecast that came beside them. `repeated` marks those given twice.
    """

    kind: str
    size: int
    levels: tuple = ()
    columns: Sequence[np.ndarray] = ()
    point: np.ndarray | None = None
    repeated: np.ndarray | None = None

    def at(self, level: float) -> np.ndarray:
        return self.columns[self.levels.index(level)]

    def only(self, levels: Sequence[float]) -> "OutputBlock":
        held = tuple(level for level in self.levels if level in levels)
        return replace(self, levels=held, columns=[*map(self.at, held)])

    @cached_property
    def ascends(self) -> bool:
        """Whether no value lies below the one before it, nor is NaN. One pass shows both."""
        pairs = list(pairwise(self.columns)) or [(column, column) for column in self.columns]
        return all(
            (lower[rows] <= upper[rows]).all()
            for rows in pieces(self.size)
            for lower, upper in pairs
        )

    @cached_property
    def intervals(self) -> list[float]:
        """The central intervals that it holds, in percent."""
        lower = [low for low in self.levels if 0 < low < 0.5] if self.kind == QUANTILE else []
        widths = (round(100 - 200 * low, DIGITS - 2) for low in reversed(lower))
        return [width for width in widths if bounds(width)[1] in self.levels]


def pieces(size: int) -> Iterator[slice]:
    """Runs of rows that stay in the processor's cache."""
    return (slice(first, first + 2**15) for first in range(0, size, 2**15))


def bounds(percent: float) -> tuple[float, float]:
    """The levels of a central interval."""
    return round(0.5 - percent / 200, DIGITS), round(0.5 + percent / 200, DIGITS)


def complete_blocks(block: OutputBlock) -> tuple[list[OutputBlock], np.ndarray]:
    """Part a block that has NaNs by the levels that each forecast holds. Also gives the handles.

    A forecast that holds nothing has none.
    """
    with np.errstate(invalid="ignore", over="ignore"):
        if block.ascends or not any(np.isnan(column.sum()) for column in block.columns):
            handles = np.arange(block.size, dtype=float)
            if not block.levels and block.point is not None:
                handles[np.isnan(block.point)] = np.nan
            return [block], handles
    held = ~np.isnan(block.columns)
    patterns = np.ascontiguousarray(np.packbits(held, axis=0).T)
    codes = np.unique(patterns.view(f"V{patterns.shape[1]}").ravel(), return_inverse=True)[1]
    parts, handles, first = [], np.full(block.size, np.nan), 0
    for rows in pd.Series(codes).groupby(codes).indices.values():
        if not (levels := np.flatnonzero(held[:, rows[0]]).tolist()):
            rows = rows[:0] if block.point is None else rows[~np.isnan(block.point[rows])]
        if len(rows):
            point, twice = (v if v is None else v[rows] for v in (block.point, block.repeated))
            own = tuple(block.levels[i] for i in levels), [block.columns[i][rows] for i in levels]
            parts.append(OutputBlock(block.kind, len(rows), *own, point, twice))
            handles[rows], first = first + np.arange(len(rows)), first + len(rows)
    return parts, handles


@dataclass(frozen=True, eq=False)
class Outputs:
    """Handles run through the `blocks` in turn.

    With `categories`, actuals and levels are places among them, which count if they `are_ordered`.
    """

    blocks: tuple[OutputBlock, ...] = ()
    categories: tuple[str, ...] = ()
    are_ordered: bool = False

    @cached_property
    def size(self) -> int:
        return sum(block.size for block in self.blocks)

    @property
    def kinds(self) -> set[str]:
        return {block.kind for block in self.blocks}

    def spans(self) -> Iterator[tuple[OutputBlock, slice]]:
        ends = accumulate(block.size for block in self.blocks)
        return ((b, slice(end - b.size, end)) for b, end in zip(self.blocks, ends, strict=True))

    def changed(self, change: Callable[[OutputBlock], OutputBlock]) -> "Outputs":
        return replace(self, blocks=tuple(map(change, self.blocks)))

    def block_of(self, handle: float) -> tuple[OutputBlock, int]:
        """The forecast's block, and its place there."""
        return next((b, int(handle) - at.start) for b, at in self.spans() if handle < at.stop)


class Collector:
    """Numbers the forecasts of one block after those of another."""

    def __init__(self) -> None:
        self.blocks: list[OutputBlock] = []
        self.size = 0

    def add(self, block: OutputBlock) -> np.ndarray:
        """The handles of its forecasts."""
        blocks, handles = complete_blocks(block)
        first = self.adopt(blocks)
        return handles + first if first else handles

    def adopt(self, blocks: Sequence[OutputBlock]) -> int:
        """Take complete blocks, and give the new handle of their first forecast."""
        first = self.size
        self.blocks += blocks
        self.size += sum(block.size for block in blocks)
        return first
