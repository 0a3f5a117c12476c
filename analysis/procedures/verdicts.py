"""Who is told apart from whom, and who is still a contender, for a batch of competitions."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from deadheat.analysis.procedures.roster import Roster
from deadheat.analysis.threads import UnlockedProperty
from deadheat.analysis.wording import counted, listing


@dataclass(frozen=True, eq=False)
class Verdict(ABC):
    """`scores` is batch x entries; the lowest score leads.

    A method returns None where the procedure makes no such claim. This is all that measures and
    reports ask of a verdict, so none of them needs to know the procedure.
    """

    scores: np.ndarray

    @property
    @abstractmethod
    def contenders(self) -> np.ndarray | None:
        """Batch x entries: who may still be first."""

    @abstractmethod
    def false_claim(self, truth: np.ndarray) -> np.ndarray:
        """For each competition, whether a claim contradicts `truth`, the entries' true skills."""

    def beats(self, winner: int, loser: int) -> np.ndarray | None:
        """For each competition, whether `winner` is declared better than `loser`."""
        return None

    def count_groups(self) -> np.ndarray | None:
        """For each competition, the number of maximal sets with no differing pair."""
        return None

    def better(self, competition: int = 0) -> np.ndarray | None:
        """Entries x entries: whether the row is declared better than the column."""
        return None

    def p_values(self, competition: int = 0) -> np.ndarray | None:
        """Entries x entries, adjusted for multiplicity; NaN for a pair not tested."""
        return None

    def groups(self, competition: int = 0) -> list[list[int]] | None:
        """The maximal sets with no differing pair, best first, singletons included."""
        return None

    def sides(self, competition: int = 0) -> np.ndarray | None:
        """Where all are held against one reference: "better", "worse", "control" or "" for each."""
        return None

    def sentence(self, roster: Roster, title: str, measure: str) -> str:
        """The first competition's verdict in words. `measure` is such as "mean log error"."""
        if self.contenders is None:
            return f"{title} puts {listing(roster.names(self.leading))} first."
        return f"{title} leaves {self._counted_contenders(roster)}."

    def to_dict(self, roster: Roster) -> dict[str, Any]:
        """The first competition's verdict, as strict JSON."""
        content: dict[str, Any] = {}
        if self.better() is not None:
            groups = self.groups()
            content["groups"] = groups and [roster.names(group) for group in groups]
        if self.contenders is not None:
            content["contenders"] = roster.names(self.contenders[0])
        if (p_values := self.p_values()) is not None:
            content["p_values"] = roster.by_pair(p_values)
        return content

    @property
    def leading(self) -> np.ndarray:
        """Who has the lowest score in the first competition."""
        return self.scores[0] == self.scores[0].min()

    def _counted_contenders(self, roster: Roster) -> str:
        assert self.contenders is not None
        kept = roster.names(self.contenders[0])
        return f"{counted(len(kept), 'contender')}: {listing(kept)}"


@dataclass(frozen=True, eq=False)
class Survivors(Verdict):
    """It claims only that the entries which it dropped are not the best."""

    def false_claim(self, truth: np.ndarray) -> np.ndarray:
        assert self.contenders is not None
        return np.asarray(~self.contenders[:, truth == truth.min()].all(axis=1))


@dataclass(frozen=True, eq=False)
class DistanceVerdict(Verdict):
    """Two entries differ when their scores are more than `distance` apart."""

    distance: float

    @UnlockedProperty
    def contenders(self) -> np.ndarray:
        return self.scores <= self.scores.min(axis=1, keepdims=True) + self.distance

    def beats(self, winner: int, loser: int) -> np.ndarray:
        return self.scores[:, loser] > self.scores[:, winner] + self.distance

    def false_claim(self, truth: np.ndarray) -> np.ndarray:
        from deadheat.analysis.procedures.distances import any_inversion

        order = np.argsort(truth, kind="stable")
        return any_inversion(
            np.ascontiguousarray(self.scores.T), order, truth[order], self.distance
        )

    def count_groups(self) -> np.ndarray:
        from deadheat.analysis.procedures.distances import count_groups

        return count_groups(np.ascontiguousarray(self.scores.T), self.distance)

    def groups(self, competition: int = 0) -> list[list[int]]:
        order = np.argsort(self.scores[competition], kind="stable")
        scores = self.scores[competition, order]
        ends = np.searchsorted(scores, scores + self.distance, side="right")
        starts = np.flatnonzero(np.diff(ends, prepend=0))
        return [order[start : ends[start]].tolist() for start in starts]

    def better(self, competition: int = 0) -> np.ndarray:
        scores = self.scores[competition]
        return scores > scores[:, None] + self.distance

    def finding(self, roster: Roster) -> str:
        """Who leads the first competition, and how clearly."""
        leaders = roster.names(self.leading)
        rivals = counted(n_rivals := int(self.contenders[0].sum()) - len(leaders), "other")
        if len(leaders) > 1:
            others = f", and {rivals} cannot be told apart from them" * bool(n_rivals)
            return f"{listing(leaders, 3)} share the lead{others}"
        if n_rivals:
            return f"{leaders[0]} leads, but {rivals} cannot be told apart from it"
        return f"{leaders[0]} leads, and is told apart from every other model"

    def sentence(self, roster: Roster, title: str, measure: str) -> str:
        rivals = listing(roster.names(self.contenders[0] & ~self.leading))
        return f"{self.finding(roster)} by {title}'s test{rivals and f': {rivals}'}."

    def to_dict(self, roster: Roster) -> dict[str, Any]:
        return {"critical_distance": self.distance, **super().to_dict(roster)}
