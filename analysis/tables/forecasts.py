"""Forecasts beside their actuals, checked and in order."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from deadheat.analysis.tables.outputs import Outputs
from deadheat.analysis.tables.rows import run_starts
from deadheat.analysis.tables.spacing import spell

KEY_COLUMNS = ("unique_id", "ds", "cutoff", "y")
WEIGHT = " weight"


@dataclass(frozen=True, eq=False)
class Forecasts:
    """Rows ascend by series, then window, then time or step. NaN is a missing forecast.

    `series` indexes `names`; `time` and `cutoff` index `clock`. `window` numbers windows that have
    a label and no cutoff. What a table does not give is None. `labels` go by series name.
    `marks` hold each row's weight and, for a slice, its place in `slices`; NaN is unknown.
    `leaked` is 1 where a model's forecast is flagged as trained on.
    Where forecasts are distributions, `handles` find each model's among the `outputs`, and
    scoring fills `models`. If it `has_nowcasts`, a row's time need not lie after its cutoff.
    """

    names: pd.Index
    series: np.ndarray
    actual: np.ndarray
    models: dict[str, np.ndarray]
    clock: np.ndarray | None = None
    time: np.ndarray | None = None
    cutoff: np.ndarray | None = None
    window: np.ndarray | None = None
    step: np.ndarray | None = None
    labels: Mapping[str, pd.Series] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    marks: Mapping[str, np.ndarray] = field(default_factory=dict)
    slices: Mapping[str, np.ndarray] = field(default_factory=dict)
    leaked: Mapping[str, np.ndarray] = field(default_factory=dict)
    outputs: Outputs = Outputs()  # noqa: RUF009
    handles: Mapping[str, np.ndarray] = field(default_factory=dict)
    has_nowcasts: bool = False

    @cached_property
    def starts(self) -> np.ndarray:
        """The first row of each series."""
        return run_starts(self.series)

    @cached_property
    def window_starts(self) -> np.ndarray:
        return run_starts(*(k for k in (self.series, self.cutoff, self.window) if k is not None))

    @cached_property
    def ahead(self) -> np.ndarray | None:
        """The periods since each row's origin. Some tools count steps from 0, or below."""
        return None if self.step is None else self.step + max(1 - int(self.step.min()), 0)

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=self.notes + notes)

    def take(self, rows: np.ndarray) -> Self:
        columns = {
            name: values[rows]
            for name in ("series", "actual", "time", "cutoff", "window", "step")
            if (values := getattr(self, name)) is not None
        }
        for name in ("models", "marks", "leaked", "handles"):
            columns[name] = {key: values[rows] for key, values in getattr(self, name).items()}
        return replace(self, **columns)

    def select(self, marked: np.ndarray) -> Self:
        """Keep the marked rows, and the series that still have one."""
        kept = np.logical_or.reduceat(marked, self.starts)
        rows = self.take(np.flatnonzero(marked))
        return replace(
            rows,
            names=self.names[kept],
            series=(np.cumsum(kept) - 1)[rows.series],
        )

    def describe(self, row: int) -> str:
        words = [self.names[self.series[row]]]
        if self.clock is not None:
            for word, codes in (("at", self.time), ("from cutoff", self.cutoff)):
                words += [] if codes is None else [word, spell(self.clock[codes[row]])]
        if self.time is None and self.step is not None:
            words += ["at step", str(self.step[row])]
        return " ".join(words)

    def to_frame(self) -> pd.DataFrame:
        """In the layout of Nixtla's `cross_validation`."""
        assert self.clock is not None
        keys = self.names[self.series], self.clock[self.time], self.clock[self.cutoff], self.actual
        return pd.DataFrame(dict(zip(KEY_COLUMNS, keys, strict=True)) | self.columns)

    @property
    def columns(self) -> dict[str, np.ndarray]:
        """A backtest's forecasts, with any quantiles under the names that Nixtla gives them."""
        found = dict(self.models)
        for model, block in zip(self.handles, self.outputs.blocks, strict=True):
            found |= {f"{model}-ql{level:f}".rstrip("0"): block.at(level) for level in block.levels}
        return found
