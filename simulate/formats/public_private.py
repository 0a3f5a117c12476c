"""A public board on which each team keeps its best submission, and a private one that decides."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from deadheat.analysis.compiled.jit import kernel
from deadheat.analysis.procedures.registry import Procedure
from deadheat.simulate.formats.base import Batch, Format, Played
from deadheat.simulate.formats.single import Single
from deadheat.simulate.populations.generator import replication_keys
from deadheat.simulate.populations.recipe import LOTS
from deadheat.simulate.populations.resampling import shuffled_columns
from deadheat.simulate.populations.scenario import Cell, Scenario
from deadheat.simulate.populations.submissions import Submissions
from deadheat.simulate.settings import Share

MAX_SUBMISSIONS = 10_000


def _who(given: Any) -> Any:
    if given != "all" and (type(given) is not int or given < 1):
        raise ValueError(f"format.who={given}: give all, or one team's place, such as 2.")
    return given


class PublicPrivate(Format):
    """With a `public` share of 1, the public series decide. The boards split whole clusters."""

    name: Literal["public_private"] = "public_private"
    public: float = Field(default=0.3, gt=0, le=1)
    submissions: int = Field(default=1, ge=1, le=MAX_SUBMISSIONS)
    closeness: Share = 0.5
    who: Annotated[Literal["all"] | int, BeforeValidator(_who)] = "all"

    def play(self, batch: Batch, kind: str, procedures: Mapping[str, Procedure]) -> Played:
        submissions = Submissions(self.submissions, self.closeness, self._place)
        board = replace(batch.scenario, submissions=submissions, public=self.public < 1)
        if self.public == 1:
            yield from Single().play(replace(batch, scenario=board), kind, procedures)
            return
        private: dict[Cell, list[Cell]] = {}
        for cell in batch.cells:
            n_private = self.deciding(batch.scenario, cell.n_series)
            private.setdefault(cell._replace(n_series=n_private), []).append(cell)

        def public(cell: Cell) -> Cell:
            return cell._replace(n_series=cell.n_series - self.deciding(board, cell.n_series))

        @cache
        def public_scores() -> dict[tuple[Cell, str], np.ndarray]:
            shown = replace(batch, scenario=board, cells=[*set(map(public, batch.cells))])
            played = Single().play(shown, kind, procedures)
            return {(cell, name): outcome.verdict.scores for cell, name, outcome in played}

        def places(cell: Cell, name: str, final: np.ndarray) -> np.ndarray:
            boards = enumerate([public_scores()[public(cell), name], final])
            return np.array([_by_lot(scores, batch, board) for board, scores in boards])

        # Choosing on the public series says nothing of the others, so those are drawn as ever.
        deciding = replace(batch, cells=list(private))
        for seen, name, outcome in Single().play(deciding, kind, procedures):
            for cell in private[seen]:
                boards = cache(partial(places, cell, name, outcome.verdict.scores))
                yield cell, name, replace(outcome, n_series=cell.n_series, boards=boards)

    def deciding(self, scenario: Scenario, n_series: int) -> int:
        if self.public == 1:
            return n_series
        n_public = math.floor(self.public * scenario.n_clusters(n_series) + 0.5)
        return n_series - scenario.series_in(n_public)

    def refusal(self, procedure: Procedure, n_models: int) -> str | None:
        if (self._place or 0) <= n_models:
            return None
        return f"format.who={self.who}: there are only {n_models} models."

    @property
    def fewest_clusters(self) -> int:
        """Two on each board."""
        return 2 if self.public == 1 else int(1.5 / min(self.public, 1 - self.public) + 1e-9) + 1

    @property
    def described(self) -> str:
        return f"A public share of {self.public:g}"

    def extra_draws(self, n_entries: int) -> float:
        return self.public * (self.submissions - 1) * (1 if self._place else n_entries)

    @property
    def _place(self) -> int | None:
        return None if self.who == "all" else self.who


def _by_lot(scores: np.ndarray, batch: Batch, board: int) -> np.ndarray:
    """Batch x entries: places from 0, with ties settled by lot."""
    keys = replication_keys(batch.seed, batch.replications.start, len(scores))
    lots = shuffled_columns(keys + np.uint64(LOTS + board), scores.shape[1], 0)
    return _places(np.ascontiguousarray(scores, float), lots)


@kernel
def _places(scores: np.ndarray, lots: np.ndarray) -> np.ndarray:
    places = np.empty(scores.shape, np.int32)
    for b in range(len(scores)):
        for entry in range(scores.shape[1]):
            own, lot, ahead = scores[b, entry], lots[b, entry], 0
            for rival in range(scores.shape[1]):
                is_level = scores[b, rival] == own
                ahead += (scores[b, rival] < own) | (is_level & (lots[b, rival] < lot))
            places[b, entry] = ahead
    return places
