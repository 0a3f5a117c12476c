"""Holm's step-down correction (1979) of a test on pairs, and the verdict that results."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from deadheat.analysis.jit import kernel
from deadheat.analysis.procedures.groups import MOST_GROUPS, maximal_groups
from deadheat.analysis.verdicts import Verdict


@dataclass(frozen=True, eq=False)
class Pairs:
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
def family(n_entries: int, control: int | None = None) -> Pairs:
    first, second = np.triu_indices(n_entries, 1)
    if control is not None:
        wanted = (first == control) | (second == control)
        first, second = first[wanted], second[wanted]
    return Pairs(n_entries, control, np.ascontiguousarray(first), np.ascontiguousarray(second))


def levels(n_tests: int, alpha: float) -> np.ndarray:
    """What the smallest p-value must meet, then the second smallest, and so on."""
    return alpha / np.arange(n_tests, 0, -1)


def adjust(p_values: np.ndarray) -> np.ndarray:
    """For each test of one family, the smallest alpha at which Holm's steps reach it."""
    order = np.argsort(p_values)
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


@kernel
def claims(leads: np.ndarray, evidence: np.ndarray, hurdles: np.ndarray) -> np.ndarray:
    """Batch x pairs: the sign of each lead whose evidence survives Holm's steps, else 0.

    `hurdles` are the `levels` in the unit of `evidence`, which grows as p falls. Whatever clears
    one hurdle clears all later ones, so counting takes the place of sorting.
    """
    n_tests = len(hurdles)
    signs = np.empty(leads.shape, np.int8)
    for b in range(len(leads)):
        before, cleared, hurdle = -1, 0, hurdles[0]
        while before < cleared < n_tests:
            before, cleared, hurdle = cleared, 0, hurdles[cleared]
            for pair in range(n_tests):
                cleared += evidence[b, pair] >= hurdle
        for pair in range(n_tests):
            sign = (leads[b, pair] > 0) - (leads[b, pair] < 0)
            signs[b, pair] = sign * (evidence[b, pair] >= hurdle)
    return signs


@dataclass(frozen=True, eq=False)
class PairwiseVerdict(Verdict):
    """`claims` is batch x pairs: 1 where the first is declared better, -1 the second, else 0.

    `tail` turns `evidence` into p-values, which a simulation need not pay for.
    """

    pairs: Pairs
    claims: np.ndarray
    evidence: np.ndarray
    tail: Callable[[np.ndarray], np.ndarray]

    @cached_property
    def contenders(self) -> np.ndarray:
        """Those that the leader does not beat; against a control, those that nobody beats."""
        pairs = self.pairs
        return _unbeaten(self.scores, self.claims, pairs.first, pairs.second, pairs.control is None)

    def beats(self, winner: int, loser: int) -> np.ndarray | None:
        first, second = sorted((winner, loser))
        found = np.flatnonzero((self.pairs.first == first) & (self.pairs.second == second))
        return self.claims[:, found[0]] == (1 if winner == first else -1) if found.size else None

    def false_claim(self, truth: np.ndarray) -> np.ndarray:
        true_leads = np.sign(truth[self.pairs.second] - truth[self.pairs.first]).astype(np.int8)
        return _contradicts(self.claims, true_leads)

    def better(self, competition: int = 0) -> np.ndarray:
        """Entries x entries: whether the row is declared better than the column."""
        signs = self.pairs.matrix(self.claims[competition], 0, 0)
        return np.triu(signs) - np.tril(signs) > 0

    def raw_p_values(self, competition: int = 0) -> np.ndarray:
        """Entries x entries, two-sided, before Holm's correction; NaN for a pair not tested."""
        return self.pairs.matrix(self.tail(self.evidence[competition]), 1, np.nan)

    def p_values(self, competition: int = 0) -> np.ndarray:
        """The same after Holm's correction."""
        return self.pairs.matrix(adjust(self.tail(self.evidence[competition])), 1, np.nan)

    def groups(self, competition: int = 0, limit: int = MOST_GROUPS) -> list[list[int]] | None:
        """The maximal sets with no differing pair, best first; they need not be contiguous.

        None when there are more than `limit`, or when rivals of a control were not compared.
        """
        if self.pairs.control is not None:
            return None
        order = np.argsort(self.scores[competition], kind="stable")
        differs = self.pairs.matrix(self.claims[competition] != 0, False, False)
        groups = maximal_groups(differs[np.ix_(order, order)], limit)
        return None if groups is None else [order[group].tolist() for group in groups]


def from_p_values(
    scores: np.ndarray, pairs: Pairs, leads: np.ndarray, p_values: np.ndarray, alpha: float
) -> PairwiseVerdict:
    """`leads` and `p_values` are batch x pairs; a lead is positive where the first does better."""
    evidence = -p_values
    signs = claims(leads, evidence, -levels(len(pairs), alpha))
    return PairwiseVerdict(scores, pairs, signs, evidence, np.negative)


@kernel
def _unbeaten(
    scores: np.ndarray, signs: np.ndarray, first: np.ndarray, second: np.ndarray, by_leader: bool
) -> np.ndarray:
    """Entries that tie for the lead all stay, and so does whoever one of them cannot beat."""
    unbeaten = np.empty(scores.shape, np.bool_)
    defeats = np.empty(scores.shape[1], np.int64)
    for b in range(len(scores)):
        lead, n_leaders = np.inf, 0
        for score in scores[b]:
            n_leaders = 1 if score < lead else n_leaders + (score == lead)
            lead = min(lead, score)
        defeats[:] = 0
        for pair in range(len(first)):
            i, j = first[pair], second[pair]
            defeats[j] += (signs[b, pair] > 0) & ((scores[b, i] == lead) | (not by_leader))
            defeats[i] += (signs[b, pair] < 0) & ((scores[b, j] == lead) | (not by_leader))
        for i in range(len(defeats)):
            unbeaten[b, i] = defeats[i] < (n_leaders if by_leader else 1)
    return unbeaten


@kernel
def _contradicts(signs: np.ndarray, true_leads: np.ndarray) -> np.ndarray:
    found = np.empty(len(signs), np.bool_)
    for b in range(len(signs)):
        wrong = False
        for pair in range(len(true_leads)):
            wrong |= (signs[b, pair] != 0) & (signs[b, pair] != true_leads[pair])
        found[b] = wrong
    return found
