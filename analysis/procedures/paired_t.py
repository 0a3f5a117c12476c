"""The paired t test with Holm's correction."""

from functools import lru_cache

import numpy as np
from scipy import special

from deadheat.analysis.differences import MomentTally
from deadheat.analysis.jit import kernel
from deadheat.analysis.procedures import holm


def judge(tally: MomentTally, alpha: float, control: int | None = None) -> holm.PairwiseVerdict:
    pairs, freedom = holm.family(tally.n_entries, control), tally.n_series - 1
    leads, errors = mean_leads(tally, pairs)
    evidence = _t_sizes(leads, errors)
    claims = holm.claims(leads, evidence, _hurdles(len(pairs), freedom, alpha))
    return holm.PairwiseVerdict(
        tally.means, pairs, claims, evidence, lambda t: 2 * special.stdtr(freedom, -t)
    )


def mean_leads(tally: MomentTally, pairs: holm.Pairs) -> tuple[np.ndarray, np.ndarray]:
    """Batch x pairs: how far the first entry's mean is below the second's, and its error."""
    return _mean_leads(tally.sums, tally.squares, tally.n_series, pairs.first, pairs.second)


@lru_cache(maxsize=256)
def _hurdles(n_tests: int, freedom: int, alpha: float) -> np.ndarray:
    return -special.stdtrit(freedom, holm.levels(n_tests, alpha) / 2)


@kernel
def _mean_leads(
    sums: np.ndarray, squares: np.ndarray, n: int, first: np.ndarray, second: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    shape = (len(sums), len(first))
    leads, errors = np.empty(shape), np.empty(shape)
    for b in range(len(sums)):
        for pair in range(len(first)):
            i, j = first[pair], second[pair]
            leads[b, pair], errors[b, pair] = sums[b, j] - sums[b, i], squares[b, i, j]
    flat_leads, flat_errors = leads.reshape(-1), errors.reshape(-1)
    for i in range(leads.size):  # apart from the gathering above, so that it vectorises
        flat_leads[i] /= n
        flat_errors[i] = np.sqrt(max(flat_errors[i] / n - flat_leads[i] ** 2, 0.0) / (n - 1))
    return leads, errors


def _t_sizes(leads: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """|t|, which is 0 for identical entries and infinite for a constant difference."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.fmax(np.abs(leads) / errors, 0)
