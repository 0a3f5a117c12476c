"""Wilcoxon's signed-rank test (1945) with Holm's correction.

P-values follow SciPy's defaults. Zero differences are left out. The test is exact up to 50 series
without ties or zeros, and up to 13 with them; otherwise it is normal, corrected for ties.
"""

import math
from functools import cache

import numpy as np

from deadheat.analysis.compiled.jit import in_place, inlined
from deadheat.analysis.exceptions import InputError
from deadheat.analysis.procedures import holm
from deadheat.analysis.tallies.differences import TableTally, batch_last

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
    row = np.empty(n_series, values.dtype)
    doubled, tails = np.empty(EXACT_WITH_TIES_UP_TO, np.int64), np.empty(EXACT_WITH_TIES_UP_TO**2)
    for start in range(0, len(odds), len(buffer)):
        keys = buffer[: len(odds) - start]
        _write_keys(values, pairs.first, pairs.second, start, row, row.view(keys.dtype), keys)
        keys.sort()  # NumPy's vectorised sort is several times faster than Numba's
        _test(keys, exact, doubled, tails, odds[start:])
    scores = np.einsum("bkn->bk", values) / n_series
    return holm.from_odds(scores, pairs, batch_last(odds.reshape(n_tables, -1)), alpha)


@cache
def _exact_tails(n_series: int) -> np.ndarray:
    tails = np.empty(n_series * (n_series + 1) // 4 + 1)
    _fill_tails(np.arange(1, n_series + 1), tails)
    return tails


@in_place
def _fill_tails(ranks: np.ndarray, tails: np.ndarray) -> None:
    """The p-value for each value that the smaller of the two rank sums can take."""
    for total in range(len(tails)):
        tails[total] = 2.0 * (total == 0)
    for rank in ranks:
        for total in range(len(tails) - 1, -1, -1):
            tails[total] = (tails[total] + (tails[total - rank] if total >= rank else 0)) / 2
    so_far = 0.0
    for total in range(len(tails)):
        so_far += tails[total]
        tails[total] = min(so_far, 1.0)


@in_place
def _write_keys(
    values: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    start: int,
    differences: np.ndarray,
    bits: np.ndarray,
    keys: np.ndarray,
) -> None:
    """A difference's bits, turned so that keys sort by size and the sign rides in the last bit.

    `bits` is a view of `differences`, which is room for one pair's.
    """
    rest = np.uint8(8 * keys.itemsize - 1)
    for row in range(len(keys)):
        table, pair = divmod(start + row, len(first))
        own, other = values[table, first[pair]], values[table, second[pair]]
        for i in range(len(bits)):
            differences[i] = own[i] - other[i]
        for i in range(len(bits)):
            keys[row, i] = bits[i] << np.uint8(1) | bits[i] >> rest


@in_place
def _test(
    keys: np.ndarray, exact: np.ndarray, doubled: np.ndarray, tails: np.ndarray, odds: np.ndarray
) -> None:
    """Each row of `keys` is one pair's, sorted. `doubled` and `tails` are working space."""
    n_series = keys.shape[1]
    for row in range(len(keys)):
        places, n_equal = 0, 0
        for i in range(n_series):
            places += (i + 1) * (keys[row, i] & np.uint8(1) != 0)
        for i in range(n_series - 1):
            n_equal += (keys[row, i] ^ keys[row, i + 1]) < np.uint8(2)
        n, won, ties = n_series, float(places), 0.0
        if n_equal or keys[row, 0] < 2:
            n, won, ties = _allow_for_ties(keys[row], doubled)
        lead = won - n * (n + 1) / 4
        smaller = n * (n + 1) / 4 - abs(lead)
        if lead == 0:
            p_value = 1.0
        elif n == n_series <= EXACT_UP_TO and not ties:
            p_value = exact[int(smaller)]
        elif n_series <= EXACT_WITH_TIES_UP_TO:
            _fill_tails(doubled[:n], tails[: int(2 * smaller) + 1])
            p_value = tails[int(2 * smaller)]
        else:
            variance = (n * (n + 1.0) * (2 * n + 1) - ties / 2) / 24
            p_value = math.erfc(abs(lead) / math.sqrt(2 * variance))
        odds[row] = math.copysign(1 / p_value, lead)


@inlined
def _allow_for_ties(keys: np.ndarray, doubled: np.ndarray) -> tuple[int, float, float]:
    """The count of nonzero differences, the wins' sum of midranks, and t^3 - t over t ties.

    Where there are few enough for an exact test, their `doubled` midranks are filled in.
    """
    zeros = 0
    while zeros < len(keys) and keys[zeros] < 2:
        zeros += 1
    start, won, ties = zeros, 0, 0.0
    while start < len(keys):
        stop, wins = start + 1, int(keys[start] & np.uint8(1) != 0)
        while stop < len(keys) and (keys[stop] ^ keys[start]) < np.uint8(2):
            wins += keys[stop] & np.uint8(1) != 0
            stop += 1
        won += wins * (start + stop + 1 - 2 * zeros)
        for place in range(start, stop if len(keys) <= len(doubled) else 0):
            doubled[place - zeros] = start + stop + 1 - 2 * zeros
        if stop > start + 1:
            ties += float(stop - start) ** 3 - (stop - start)
        start = stop
    return len(keys) - zeros, won / 2, ties
