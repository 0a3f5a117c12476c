"""Holm's step-down correction (1979) of a test on pairs, and the verdict that results."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from deadheat.analysis.compiled.jit import in_place
from deadheat.analysis.procedures.groups import MOST_GROUPS, maximal_groups
from deadheat.analysis.procedures.roster import Roster
from deadheat.analysis.procedures.verdicts import Verdict
from deadheat.analysis.tallies.differences import batch_last
from deadheat.analysis.threads import UnlockedProperty
from deadheat.analysis.wording import counted


@dataclass(frozen=True, eq=False)
class Family:
    """The family of comparisons: every pair, or each entry against `control`."""

    n_entries: int
    control: int | None
    first: np.ndarray
    second: np.ndarray

    def __len__(self) -> int:
        return len(self.first)

    def matrix(self, values: np.ndarray, diagonal: float, untested: float) -> np.ndarray:
        """One value for each pair, spread over a symmetric entries x entries matrix."""
        matrix = np.full((self.n_entries, self.n_entries), untested, values.dtype)
        matrix[self.first, self.second] = matrix[self.second, self.first] = values
        np.fill_diagonal(matrix, diagonal)
        return matrix


@lru_cache(maxsize=64)
def family(n_entries: int, control: int | None = None) -> Family:
    first, second = np.triu_indices(n_entries, 1)
    if control is not None:
        wanted = (first == control) | (second == control)
        first, second = first[wanted], second[wanted]
    return Family(n_entries, control, np.ascontiguousarray(first), np.ascontiguousarray(second))


def levels(n_tests: int, alpha: float) -> np.ndarray:
    """What the smallest p-value must meet, then the second smallest, and so on."""
    return alpha / np.arange(n_tests, 0, -1)


def adjust(p_values: np.ndarray) -> np.ndarray:
    """For each test of one family, the smallest alpha at which Holm's steps reach it."""
    order = np.argsort(p_values)
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def claims(evidence: np.ndarray, hurdles: np.ndarray) -> np.ndarray:
    """Pairs x batch: the sign of the `evidence` where its size survives Holm's steps, else 0.

    `hurdles` are the `levels` in the unit of that size, which grows as p falls. Whatever clears
    one hurdle clears all later ones, so counting takes the place of sorting.
    """
    signs, hurdle = np.empty(evidence.shape, np.int8), np.full(evidence.shape[1], hurdles[0])
    _step_down(evidence, hurdles, hurdle, np.empty(len(hurdle), np.int64), signs)
    return signs


@in_place
def _step_down(
    evidence: np.ndarray,
    hurdles: np.ndarray,
    hurdle: np.ndarray,
    cleared: np.ndarray,
    signs: np.ndarray,
) -> None:
    (n_tests, n_tables), moved = evidence.shape, True
    while moved:
        cleared[:] = 0
        for pair in range(n_tests):
            for b in range(n_tables):
                cleared[b] += abs(evidence[pair, b]) >= hurdle[b]
        moved = False
        for b in range(n_tables):
            lower = hurdles[min(cleared[b], n_tests - 1)]
            moved |= lower < hurdle[b]
            hurdle[b] = lower
    for pair in range(n_tests):
        for b in range(n_tables):
            signs[pair, b] = (evidence[pair, b] >= hurdle[b]) - (evidence[pair, b] <= -hurdle[b])


@dataclass(frozen=True, eq=False)
class PairwiseVerdict(Verdict):
    """`claims` is pairs x batch: 1 where the first is declared better, -1 the second, else 0.

    `tail` turns the size of the `evidence` into p-values, which a simulation need not pay for.
    """

    pairs: Family
    claims: np.ndarray
    evidence: np.ndarray
    tail: Callable[[np.ndarray], np.ndarray]

    @UnlockedProperty
    def contenders(self) -> np.ndarray:
        """Those that a leader does not beat; against a control, those that nobody beats."""
        pairs, scores = self.pairs, batch_last(self.scores)
        if pairs.control is None:
            judges = scores == scores.min(axis=0)
            needed = judges.sum(axis=0, dtype=np.int16)
        else:
            judges, needed = np.ones(scores.shape, bool), 1
        defeats = np.zeros(judges.shape, np.int16)
        _count_defeats(self.claims, pairs.first, pairs.second, judges, defeats)
        return np.asarray(defeats < needed).T

    def beats(self, winner: int, loser: int) -> np.ndarray | None:
        first, second = sorted((winner, loser))
        found = np.flatnonzero((self.pairs.first == first) & (self.pairs.second == second))
        return self.claims[found[0]] == (1 if winner == first else -1) if found.size else None

    def false_claim(self, truth: np.ndarray) -> np.ndarray:
        first, second = truth[self.pairs.first], truth[self.pairs.second]  # may both be infinite
        true_leads = (first < second).astype(np.int8) - (first > second)
        return np.asarray(((self.claims != 0) & (self.claims != true_leads[:, None])).any(axis=0))

    def better(self, competition: int = 0) -> np.ndarray:
        signs = self.pairs.matrix(self.claims[:, competition], 0, 0)
        return np.triu(signs) - np.tril(signs) > 0

    def p_values(self, competition: int = 0) -> np.ndarray:
        return self.pairs.matrix(
            adjust(self.tail(np.abs(self.evidence[:, competition]))), 1, np.nan
        )

    def sides(self, competition: int = 0) -> np.ndarray | None:
        if (control := self.pairs.control) is None:
            return None
        better, is_control = self.better(competition), np.arange(self.pairs.n_entries) == control
        flags = [better[:, control], better[control], is_control]
        return np.select(flags, ["better", "worse", "control"], "")

    def sentence(self, roster: Roster, title: str, measure: str) -> str:
        if (sides := self.sides()) is None:
            apart = f"{self.better().sum():,} of {counted(len(self.pairs), 'pair')}"
            return f"{title} tells apart {apart}, and leaves {self._counted_contenders(roster)}."
        better, worse = roster.some(sides == "better"), roster.some(sides == "worse")
        [control] = roster.names(sides == "control")
        return f"Against {control}, {title} finds {better} better and {worse} worse."

    def groups(self, competition: int = 0, limit: int = MOST_GROUPS) -> list[list[int]] | None:
        """The maximal sets with no differing pair, best first; they need not be contiguous.

        None when there are more than `limit`, or when rivals of a control were not compared.
        """
        if self.pairs.control is not None:
            return None
        order = np.argsort(self.scores[competition], kind="stable")
        differs = self.pairs.matrix(self.claims[:, competition] != 0, False, False)
        groups = maximal_groups(differs[np.ix_(order, order)], limit)
        return None if groups is None else [order[group].tolist() for group in groups]


def from_odds(scores: np.ndarray, pairs: Family, odds: np.ndarray, alpha: float) -> PairwiseVerdict:
    """`odds` is pairs x batch: 1 / p, negated where the second entry does better."""
    signs = claims(odds, 1 / levels(len(pairs), alpha))
    return PairwiseVerdict(scores, pairs, signs, odds, np.reciprocal)


@in_place
def _count_defeats(
    signs: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    judges: np.ndarray,
    defeats: np.ndarray,
) -> None:
    """Entries x batch: how many of the entries marked in `judges` beat each one."""
    for pair in range(len(first)):
        i, j = first[pair], second[pair]
        for b in range(signs.shape[1]):
            defeats[j, b] += (signs[pair, b] > 0) & judges[i, b]
        for b in range(signs.shape[1]):
            defeats[i, b] += (signs[pair, b] < 0) & judges[j, b]
