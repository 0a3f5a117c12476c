"""Results by series and model: what every command on real data works on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.tables.rounds import Rounds

MAX_MODELS = 2_000
MAX_RESULTS = 100_000_000
# Labels that no column can have: related series, and a row's series and round before averaging.
CLUSTER, UNIT, ROUND = " cluster", " series", " round"
SLICE = " by "  # before a column's name: the label that --by asked for
LEAKED, SPREAD = "leaked", "spread"  # cells: 1 where trained on; the SD over averaged repeats


@dataclass(frozen=True, eq=False)
class ErrorTable:
    """`errors` is series x models, float64, with NaN for a gap and +inf for a failure.

    Reading gives the results as they stand, and `Rules.apply` makes them ready to judge. Lower is
    then better, so scores are stored negated and marked `higher_is_better`.
    `labels` and `weights` hold a value for each series, and `cells` one for each result; they
    follow every selection. An unknown label is empty, and an unknown weight NaN.
    `cluster` says what the label `CLUSTER` came from, and `rounds` gives those that were averaged.
    `notes` are sentences on everything that was changed or left out, for the report.

    Before the rules, a row may be part of a series. It then stands for `counts` forecasts, rows
    are averaged after raising them to `power`, and `span` rounds in a row overlap. Numbered rounds
    index `clock`, if there is one. After them,
    `given` holds those rows with their gaps, and `baseline` names the model that the rules used.
    If the table `is_pairwise`, only `given` may be tested: the gaps in `errors` hold estimates.
    """

    errors: np.ndarray
    series: Any  # any sequence of names: a million of them are slow to turn into a tuple
    models: tuple[str, ...]
    higher_is_better: bool = False
    notes: tuple[str, ...] = ()
    labels: Mapping[str, np.ndarray] = field(default_factory=dict)
    weights: np.ndarray | None = None
    metric: str | None = None
    cluster: str | None = None
    rounds: Callable[[], Rounds] | None = None
    cells: Mapping[str, np.ndarray] = field(default_factory=dict)
    counts: np.ndarray | None = None
    power: int = 1
    span: int = 1
    clock: np.ndarray | None = None
    given: "ErrorTable | None" = None
    baseline: str | None = None
    is_pairwise: bool = False

    @property
    def n_series(self) -> int:
        return self.errors.shape[0]

    @property
    def n_models(self) -> int:
        return self.errors.shape[1]

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=self.notes + notes)

    def series_at(self, chosen: Any) -> np.ndarray:
        """The names that a mask or a list of positions picks out."""
        return np.asarray(self.series, object)[chosen]

    def models_at(self, chosen: Any) -> np.ndarray:
        return np.array(self.models, object)[chosen]

    def keep_series(self, chosen: Any) -> Self:
        return replace(
            self,
            errors=self.errors[chosen],
            series=self.series_at(chosen),
            labels={name: values[chosen] for name, values in self.labels.items()},
            weights=None if self.weights is None else self.weights[chosen],
            cells={name: values[chosen] for name, values in self.cells.items()},
            counts=None if self.counts is None else self.counts[chosen],
        )

    def keep_models(self, chosen: Any) -> Self:
        cells = {name: values[:, chosen] for name, values in self.cells.items()}
        models = tuple(self.models_at(chosen))
        return replace(self, errors=self.errors[:, chosen], models=models, cells=cells)

    @property
    def units(self) -> np.ndarray:
        """The series that each row belongs to."""
        return self.labels[UNIT] if UNIT in self.labels else self.series_at(slice(None))

    def mean(self, values: np.ndarray) -> np.ndarray:
        """Each column's, by the weights."""
        return np.average(values, axis=0, weights=self.weights)

    def weighted(self, values: np.ndarray) -> np.ndarray:
        """Rows times weights that average 1, so that their plain mean is the weighted one."""
        if self.weights is None:
            return values
        return values * (self.weights / self.weights.mean())[:, None]


def check_size(n_series: int, n_models: int) -> None:
    if n_models > MAX_MODELS or n_series * n_models > MAX_RESULTS:
        raise InputError(
            f"The table has {n_series:,} series and {n_models:,} models. The limits are "
            f"{MAX_MODELS:,} models and {MAX_RESULTS:,} results. If its rows are the models, "
            "name their column with --model-col."
        )
