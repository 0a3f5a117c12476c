"""The paired t test with Holm's correction."""

from functools import lru_cache

import numpy as np
from scipy import special

from deadheat.analysis.compiled.jit import in_place
from deadheat.analysis.procedures import holm
from deadheat.analysis.tallies.differences import MomentTally, batch_last


def judge(tally: MomentTally, alpha: float, control: int | None = None) -> holm.PairwiseVerdict:
    pairs, freedom = holm.family(tally.n_entries, control), tally.n_series - 1
    t = statistics(tally, pairs)
    claims = holm.claims(t, _hurdles(len(pairs), freedom, alpha))
    return holm.PairwiseVerdict(
        tally.means, pairs, claims, t, lambda size: 2 * special.stdtr(freedom, -size)
    )


def statistics(tally: MomentTally, pairs: holm.Family, lead: float = 0.0) -> np.ndarray:
    """Pairs x batch: t for the first entry's mean lying more than `lead` below the second's."""
    sums, squares = batch_last(tally.sums), batch_last(tally.squares)
    t = np.empty((len(pairs), sums.shape[1]))
    _fill_statistics(sums, squares, tally.n_series, pairs.first, pairs.second, lead, t)
    return t


@lru_cache(maxsize=256)
def _hurdles(n_tests: int, freedom: int, alpha: float) -> np.ndarray:
    return -special.stdtrit(freedom, holm.levels(n_tests, alpha) / 2)


@in_place
def _fill_statistics(
    sums: np.ndarray,
    squares: np.ndarray,
    n_series: int,
    first: np.ndarray,
    second: np.ndarray,
    lead: float,
    t: np.ndarray,
) -> None:
    """Identical entries get 0, and a constant difference is infinitely significant."""
    share, unit = 1 / n_series, np.sqrt(n_series - 1)
    for pair in range(len(first)):
        i, j = first[pair], second[pair]
        for b in range(sums.shape[1]):
            mean = (sums[j, b] - sums[i, b]) * share
            variance = max(squares[i, j, b] * share - mean**2, 0.0)
            t[pair, b] = (mean - lead) * unit / np.sqrt(variance) if mean != lead else 0.0
