"""Which entries leave the confidence set so surely that their pairs need not be flipped.

Write an entry's flipped sum as its mean times S, the sum of the signs, plus a rest. Let R be the
range of those rests, and r the least of any pair's squares about its mean. Cauchy's inequality then
gives every pair T^2 <= S^2 / n + R^2 / r. This bounds the largest T of a sign vector in one pass
over the entries, where the largest itself takes one over the pairs.
"""

import numpy as np

from deadheat.analysis.compiled.jit import inlined

FEWEST_ENTRIES = 24  # below this the bound costs more than it saves
_MARGIN = 1.001  # far above the round-off of single precision
_LOWEST_BAR, _RISE, _MOST_RISES = 2.0, 1.03, 200


@inlined
def sure_height(
    sums: np.ndarray,
    squares: np.ndarray,
    flipped: np.ndarray,
    signs: np.ndarray,
    n_series: float,
    enough: int,
    room: np.ndarray,
) -> float:
    """A T that fewer than `enough` sign vectors can reach, or infinity. `signs` holds each S."""
    least, low, high = room[0], room[1], room[2]
    least[:], low[:], high[:] = np.inf, np.inf, -np.inf
    for i in range(len(sums)):
        for j in range(i):
            least[j] = min(least[j], squares[i, j] - (sums[i] - sums[j]) ** 2 / n_series)
        mean = sums[i] / n_series
        for vector in range(len(signs)):
            rest = flipped[i, vector] - mean * signs[vector]
            low[vector], high[vector] = min(low[vector], rest), max(high[vector], rest)
    smallest = np.inf
    for i in range(len(sums)):
        smallest = min(smallest, least[i])
    if not smallest > 0:
        return np.inf
    for vector in range(len(signs)):
        high[vector] = signs[vector] ** 2 / n_series + (high[vector] - low[vector]) ** 2 / smallest
    bar = _LOWEST_BAR
    for _ in range(_MOST_RISES):
        reaching = 1  # the table as it stands
        for vector in range(1, len(signs)):
            reaching += not high[vector] < bar * bar
        if reaching < enough:
            return bar * _MARGIN
        bar *= _RISE
    return np.inf


@inlined
def choose(
    behind: np.ndarray, leads: np.ndarray, squares: np.ndarray, bar: float, kept: np.ndarray
) -> int:
    """Fill `kept` with the entries whose T `behind` the leader is within the bar, and count them.

    If one of those is as far behind an entry that goes, the order of exits matters, and all stay.
    """
    count, conflicts = 0, 0
    for i in range(len(leads)):
        kept[count] = i
        if not behind[i] > bar:
            count += 1
            for j in range(len(leads)):
                is_far = (leads[i, j] > 0) & (
                    leads[i, j] ** 2 * _MARGIN > bar * bar * squares[i, j]
                )
                conflicts += is_far & (behind[j] > bar)
    for i in range(len(leads) if conflicts else 0):
        kept[i] = i
    return len(leads) if conflicts else count
