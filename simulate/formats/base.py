"""What a format is given, and what it must do."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from deadheat.analysis.procedures.registry import Procedure
from deadheat.analysis.procedures.verdicts import Verdict
from deadheat.simulate.engine.counters import tallies
from deadheat.simulate.measures import Outcome
from deadheat.simulate.populations.scenario import Cell, Scenario
from deadheat.simulate.settings import Settings

Played = Iterator[tuple[Cell, str, Outcome]]


@dataclass(frozen=True)
class Batch:
    """A batch of competitions, at the size of each cell."""

    scenario: Scenario
    cells: list[Cell]
    alpha: float
    seed: int
    replications: range
    _truths: dict[tuple[int, int], np.ndarray] = field(default_factory=dict, init=False)

    def tallies(self, kind: str) -> Iterator[tuple[Cell, Any]]:
        return tallies(kind, self.scenario, self.cells, self.seed, self.replications)

    def outcome(self, cell: Cell, verdict: Verdict, tally: Any = None, **more: Any) -> Outcome:
        if (sizes := (cell.n_models, cell.n_padding)) not in self._truths:
            self._truths[sizes] = self.scenario.entries(*sizes)["skill"]
        truth, prizes = self._truths[sizes], self.scenario.prizes
        return Outcome(verdict, tally, self.alpha, truth, cell.n_series, prizes, **more)


class Format(Settings):
    name: str

    @abstractmethod
    def play(self, batch: Batch, kind: str, procedures: Mapping[str, Procedure]) -> Played:
        """Each cell's outcome under each of the procedures, which all take this kind of tally."""

    def counted(self, kind: str) -> str:
        """The tally that the engine counts for a procedure that takes `kind`."""
        return kind

    def deciding(self, scenario: Scenario, n_series: int) -> int | None:
        """The series behind the verdict; None if there are several verdicts."""
        return n_series

    def smallest_alpha(self, alpha: float) -> float:
        return alpha

    def refusal(self, procedure: Procedure, n_models: int) -> str | None:
        """Why it cannot be run with this procedure or so few entries, if so."""
        return None

    @property
    def fewest_clusters(self) -> int:
        """The fewest clusters, or independent series, on which it can be run."""
        return 2

    @property
    def described(self) -> str:
        """The setting that `fewest_clusters` follows from."""
        return "A verdict"

    @property
    def n_looks(self) -> int:
        """Verdicts on each competition. This and `extra_draws` size the batches."""
        return 1

    def extra_draws(self, n_entries: int) -> float:
        """On each series, beyond one for each entry."""
        return 0
