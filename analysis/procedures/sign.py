"""The exact sign test with Holm's correction. A series on which a pair ties is left out."""

import math

import numpy as np

from deadheat.analysis.jit import kernel
from deadheat.analysis.procedures import holm
from deadheat.analysis.tallies import WinTally

REMEMBERED = 2**13  # simulated competitions repeat the same few scores


def judge(tally: WinTally, alpha: float, control: int | None = None) -> holm.PairwiseVerdict:
    pairs = holm.family(tally.wins.shape[1], control)
    leads, p_values = _test(tally.wins, pairs.first, pairs.second)
    return holm.from_p_values(tally.rank_sums / tally.n_series, pairs, leads, p_values, alpha)


@kernel
def _test(wins: np.ndarray, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    shape = (len(wins), len(first))
    leads, p_values = np.empty(shape), np.empty(shape)
    known_scores, known_tails = np.full(REMEMBERED, -1), np.empty(REMEMBERED)
    for b in range(len(wins)):
        for pair in range(len(first)):
            won = int(wins[b, first[pair], second[pair]])
            lost = int(wins[b, second[pair], first[pair]])
            fewer, total = min(won, lost), won + lost
            score, place = np.int64(total) << 32 | fewer, (fewer + 157 * total) & (REMEMBERED - 1)
            if known_scores[place] != score:
                known_scores[place], known_tails[place] = score, _two_tails(fewer, total)
            leads[b, pair], p_values[b, pair] = won - lost, known_tails[place]
    return leads, p_values


@kernel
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
