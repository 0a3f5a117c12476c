"""Wilcoxon's signed-rank test (1945) with Holm's correction.

P-values follow SciPy's defaults. Zero differences are left out. The test is exact up to 50 series
without ties or zeros, and up to 13 with them; otherwise it is normal, corrected for ties.
"""

import math
from functools import cache

import numpy as np

from deadheat.analysis.differences import TableTally, batch_last
from deadheat.analysis.errors import InputError
from deadheat.analysis.jit import kernel
from deadheat.analysis.procedures import holm

EXACT_UP_TO, EXACT_WITH_TIES_UP_TO = 50, 13
MOST_DIFFERENCES = 10**10
KEYS_AT_ONCE = 2**16  # they stay in cache from writing through sorting to reading


def judge(tally: TableTally, alpha: float, control: int | None = None) -> holm.PairwiseVerdict:
    values = np.ascontiguousarray(tally.values)
    n_tables, n_entries, n_series = values.shape
    pairs = holm.family(n_entries, control)
    if len(pairs) * n_series > MOST_DIFFERENCES:
        raise InputError(
            f"Wilcoxon's test would rank {len(pairs) * n_series:,} differences; the limit is "
            f"{MOST_DIFFERENCES:,}. Name a control, or use t_holm or confidence_set."
        )
    odds = np.empty(n_tables * len(pairs))
    exact = _exact_tails(n_series if n_series <= EXACT_UP_TO else 0)
    buffer = np.empty((max(KEYS_AT_ONCE // n_series, 1), n_series), f"u{values.itemsize}")
    for start in range(0, len(odds), len(buffer)):
        keys = buffer[: len(odds) - start]
        _write_keys(values, pairs.first, pairs.second, start, keys)
        keys.sort()  # NumPy's vectorised sort is several times faster than Numba's
        _test(keys, exact, odds[start:])
    scores = np.einsum("bkn->bk", values) / n_series
    return holm.from_odds(scores, pairs, batch_last(odds.reshape(n_tables, -1)), alpha)


@cache
def _exact_tails(n_series: int) -> np.ndarray:
    return _two_tails(np.arange(1, n_series + 1))


@kernel
def _two_tails(ranks: np.ndarray) -> np.ndarray:
    """The p-value for each value that the smaller of the two rank sums can take."""
    ways = np.zeros(ranks.sum() // 2 + 1)
    ways[0] = 1
    for rank in ranks:
        for total in range(len(ways) - 1, rank - 1, -1):
            ways[total] += ways[total - rank]
    return np.minimum(np.cumsum(ways) * 2.0 ** (1 - len(ranks)), 1)


@kernel
def _write_keys(
    values: np.ndarray, first: np.ndarray, second: np.ndarray, start: int, keys: np.ndarray
) -> None:
    """A difference's bits, turned so that keys sort by size and the sign rides in the last bit."""
    differences = np.empty(keys.shape[1], values.dtype)
    bits, rest = differences.view(keys.dtype), np.uint8(8 * keys.itemsize - 1)
    for row in range(len(keys)):
        table, pair = divmod(start + row, len(first))
        own, other = values[table, first[pair]], values[table, second[pair]]
        for i in range(len(bits)):
            differences[i] = own[i] - other[i]
        for i in range(len(bits)):
            keys[row, i] = bits[i] << np.uint8(1) | bits[i] >> rest


@kernel
def _test(keys: np.ndarray, exact: np.ndarray, odds: np.ndarray) -> None:
    n_series = keys.shape[1]
    for row in range(len(keys)):
        zeros = 0
        while zeros < n_series and keys[row, zeros] < 2:
            zeros += 1
        nonzero, n = keys[row, zeros:], n_series - zeros
        won, ties = _rank_sum(nonzero)
        lead = won - n * (n + 1) / 4
        smaller = n * (n + 1) / 4 - abs(lead)
        if lead == 0:
            p_value = 1.0
        elif n_series <= EXACT_UP_TO and not zeros and not ties:
            p_value = exact[int(smaller)]
        elif n_series <= EXACT_WITH_TIES_UP_TO:
            p_value = _two_tails(_doubled_ranks(nonzero))[int(2 * smaller)]
        else:
            variance = (n * (n + 1.0) * (2 * n + 1) - ties / 2) / 24
            p_value = math.erfc(abs(lead) / math.sqrt(2 * variance))
        odds[row] = math.copysign(1 / p_value, lead)


@kernel
def _rank_sum(keys: np.ndarray) -> tuple[float, float]:
    """The first entry's sum of midranks, and t^3 - t summed over groups of t ties."""
    places, n_tied = 0, 0
    for i in range(len(keys)):
        places += (i + 1) * (keys[i] & np.uint8(1) != 0)
    later = keys[1:]
    for i in range(len(later)):
        n_tied += (later[i] ^ keys[i]) < np.uint8(2)
    won, ties, start = float(places), 0.0, 0
    while n_tied:
        while (later[start] ^ keys[start]) >= np.uint8(2):
            start += 1
        size, wins = 0, 0
        while start + size < len(keys) and (keys[start + size] ^ keys[start]) < np.uint8(2):
            wins += keys[start + size] & np.uint8(1) != 0
            size += 1
        won -= wins * (size - wins) / 2  # sorting put a group's wins last, above its midrank
        ties += float(size) ** 3 - size
        start, n_tied = start + size, n_tied - (size - 1)
    return won, ties


@kernel
def _doubled_ranks(keys: np.ndarray) -> np.ndarray:
    sizes = keys >> np.uint8(1)
    return np.searchsorted(sizes, sizes) + np.searchsorted(sizes, sizes, side="right") + 1
