"""The exact sign test with Holm's correction. A series on which a pair ties is left out."""

import math

import numpy as np

from deadheat.analysis.compiled.jit import in_place, inlined
from deadheat.analysis.procedures import holm
from deadheat.analysis.tallies.differences import batch_last
from deadheat.analysis.tallies.ranks import WinTally

REMEMBERED = 2**13  # simulated competitions repeat the same few scores


def judge(tally: WinTally, alpha: float, control: int | None = None) -> holm.PairwiseVerdict:
    pairs = holm.family(tally.wins.shape[1], control)
    odds, known = (
        np.empty((len(pairs), len(tally.wins))),
        (np.full(REMEMBERED, -1), np.empty(REMEMBERED)),
    )
    _fill_odds(batch_last(tally.wins), pairs.first, pairs.second, *known, odds)
    return holm.from_odds(tally.rank_sums / tally.n_series, pairs, odds, alpha)


@in_place
def _fill_odds(
    wins: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    known_scores: np.ndarray,
    known_odds: np.ndarray,
    odds: np.ndarray,
) -> None:
    for pair in range(len(first)):
        i, j = first[pair], second[pair]
        for b in range(wins.shape[2]):
            won, lost = int(wins[i, j, b]), int(wins[j, i, b])
            score, place = np.int64(won) << 32 | lost, (158 * won + 157 * lost) & (REMEMBERED - 1)
            if known_scores[place] != score:
                p_value = _two_tails(min(won, lost), won + lost)
                known_scores[place] = score
                known_odds[place] = math.copysign(1 / p_value, won - lost)
            odds[pair, b] = known_odds[place]


@inlined
def _two_tails(fewer: int, total: int) -> float:
    """The chance that `total` fair coins split at least this unevenly."""
    if 2 * fewer + 1 >= total:
        return 1.0
    ways = math.lgamma(total + 1) - math.lgamma(fewer + 1) - math.lgamma(total - fewer + 1)
    term = tail = 1.0
    for count in range(fewer, 0, -1):
        term *= count / (total - count + 1)
        tail += term
        if term < 1e-16:
            break
    return tail * math.exp(ways - (total - 1) * math.log(2))
