"""Tests of pairs on a table with gaps: each on the series that it shares, then Holm's steps."""

from collections.abc import Iterator

import numpy as np

from deadheat.analysis.procedures import equivalence, holm
from deadheat.analysis.procedures.registry import Procedure
from deadheat.analysis.tallies.real import Tallies
from deadheat.analysis.tallies.shared import Shared


def judge(
    procedure: Procedure, shared: Shared, alpha: float, control: int | None
) -> holm.PairwiseVerdict:
    pairs = holm.family(len(shared.scores), control)
    odds = np.ones((len(pairs), 1))
    for position, pair in _testable(shared, pairs):
        alone = procedure.judge(pair.of(procedure.tally), alpha)
        assert isinstance(alone, holm.PairwiseVerdict)
        with np.errstate(divide="ignore"):
            odds[position] = np.copysign(1 / alone.p_values()[0, 1], alone.evidence[0, 0])
    scores = shared.mean_ranks if procedure.leads_by == "rank" else shared.scores
    return holm.from_odds(scores[None], pairs, odds, alpha)


def judge_equivalence(
    shared: Shared, alpha: float, margin: float, control: int | None
) -> equivalence.EquivalenceVerdict:
    pairs = holm.family(len(shared.scores), control)
    tails = np.ones((len(pairs), 1))
    for position, pair in _testable(shared, pairs):
        tails[position] = equivalence.judge(pair.of("moments"), alpha, margin).tails[0]
    return equivalence.from_tails(shared.scores[None], pairs, margin, tails, alpha)


def _testable(shared: Shared, pairs: holm.Family) -> Iterator[tuple[int, Tallies]]:
    for position, (first, second) in enumerate(zip(pairs.first, pairs.second, strict=True)):
        pair = shared.pair(int(first), int(second))
        if pair.units.table.n_series > 1:
            yield position, pair
