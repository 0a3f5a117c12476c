"""Equal batches of series, with a verdict after each. Entries that are beaten stop."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal

import numpy as np
from pydantic import Field

from deadheat.analysis.checks import MOST_LOOKS
from deadheat.analysis.procedures import looks
from deadheat.analysis.procedures.registry import Procedure
from deadheat.analysis.procedures.scope import smallest_p_value
from deadheat.analysis.procedures.verdicts import Survivors
from deadheat.simulate.formats.base import Batch, Format, Played
from deadheat.simulate.populations.scenario import Cell, Scenario


@dataclass(frozen=True, eq=False)
class Race(Survivors):
    """Competitions under way. Entries are placed by how long they last, and then by their score."""

    is_in: np.ndarray
    evaluations: np.ndarray

    @classmethod
    def start(cls, n_tables: int, n_entries: int) -> "Race":
        shape = n_tables, n_entries
        return cls(np.zeros(shape), np.ones(shape, bool), np.zeros(n_tables, np.int64))

    @property
    def contenders(self) -> np.ndarray:
        return self.is_in

    @property
    def in_play(self) -> int:
        """Entries past so many have stopped in every competition."""
        return int(np.flatnonzero(self.is_in.any(axis=0))[-1]) + 1


class Stages(Format):
    """Without `spend`, each look takes the whole alpha, as an organiser who peeks does."""

    name: Literal["stages"] = "stages"
    count: int = Field(default=5, ge=1, le=MOST_LOOKS)
    spend: bool = True

    def play(self, batch: Batch, kind: str, procedures: Mapping[str, Procedure]) -> Played:
        watching: dict[Cell, list[tuple[Cell, int, int]]] = defaultdict(list)
        for cell in batch.cells:
            ends = self.ends(batch.scenario, cell.n_series)
            for look, (start, end) in enumerate(zip([0, *ends], ends, strict=False), 1):
                watching[cell._replace(n_series=end)].append((cell, look, end - start))
        count = len(batch.replications)
        races = {(c, n): Race.start(count, c.n_entries) for c in batch.cells for n in procedures}
        in_play = {key: race.in_play for key, race in races.items()}
        scenario = replace(batch.scenario, in_play=lambda: max(in_play.values()))
        watched = replace(batch, scenario=scenario, cells=list(watching))
        for seen, tally in watched.tallies(self.counted(kind)):
            n_rows = scenario.rows(seen.n_series)
            for (cell, look, n_new), name in product(watching[seen], procedures):
                race = races[cell, name]
                self._look(race, tally, procedures[name], look, n_new, n_rows, batch.alpha)
                in_play[cell, name] = race.in_play if look < self.count else 0
                if look == self.count:
                    yield cell, name, batch.outcome(cell, race, evaluations=race.evaluations)

    def ends(self, scenario: Scenario, n_series: int) -> list[int]:
        """The series that each look sees. A stage holds whole clusters."""
        n_clusters = scenario.n_clusters(n_series)
        earlier = [n_clusters * look // self.count for look in range(1, self.count)]
        return [*map(scenario.series_in, earlier), n_series]

    def _look(
        self,
        race: Race,
        tally: Any,
        procedure: Procedure,
        look: int,
        n_new: int,
        n_rows: int,
        alpha: float,
    ) -> None:
        """Competitions with equally many entries left are judged together. A sole winner stops."""
        n_left = race.is_in.sum(axis=1)
        race.evaluations[n_left > 1] += n_new * n_left[n_left > 1]
        for size in np.flatnonzero(np.bincount(n_left)).tolist():
            level = looks.level(look, self.count, max(size, 2), alpha) if self.spend else alpha
            can_claim = smallest_p_value(procedure, size, n_rows) <= level
            if size == 1 or not (can_claim or look == self.count):
                continue
            tables = np.flatnonzero(n_left == size)
            entries = race.is_in[tables].nonzero()[1].reshape(-1, size)
            left = tally if entries.shape == race.is_in.shape else tally.among(tables, entries)
            verdict = procedure.judge(left.ranks if procedure.tally == "ranks" else left, level)
            # Squeezed between -1 and 1, no score outweighs a look.
            squeezed = verdict.scores / (1 + np.abs(verdict.scores, dtype=float))
            race.scores[tables[:, None], entries] = squeezed - 2 * look
            if can_claim:
                race.is_in[tables[:, None], entries] = verdict.contenders

    def counted(self, kind: str) -> str:
        """Wins give the ranks of any smaller field."""
        return "wins" if kind == "ranks" else kind

    def deciding(self, scenario: Scenario, n_series: int) -> None:
        return None

    def smallest_alpha(self, alpha: float) -> float:
        return looks.level(1, self.count, 2, alpha) if self.spend else alpha

    def refusal(self, procedure: Procedure, n_models: int) -> str | None:
        if procedure.names_contenders:
            return None
        return f"{procedure.title} names no contenders, so it cannot stop entries in stages."

    @property
    def fewest_clusters(self) -> int:
        return max(2, self.count)

    @property
    def described(self) -> str:
        return f"A competition of {self.count} stages"

    @property
    def n_looks(self) -> int:
        return self.count
