"""Ranking a real table. Plain NumPy, so that a command need not load a compiler to start."""

from collections.abc import Iterator

import numpy as np

from deadheat.analysis.tables.labels import effective_groups
from deadheat.analysis.tallies.ranks import RankTally, WinTally

ROUNDOFF = 1e-9


def blocks(errors: np.ndarray, cells: int = 1 << 16) -> Iterator[np.ndarray]:
    """Views of a few rows at a time, so that the work stays in the processor's cache."""
    rows = max(cells // errors.shape[1], 1)
    return (errors[start : start + rows] for start in range(0, len(errors), rows))


def merge_roundoff(errors: np.ndarray, within: float = ROUNDOFF) -> np.ndarray:
    """A series' sorted neighbours that agree `within` that share become equal, in a copy."""
    merged, start = np.ascontiguousarray(errors, float), 0
    for block in blocks(merged):
        ordered = np.sort(block, axis=1)
        with np.errstate(invalid="ignore", over="ignore"):
            gaps = np.diff(ordered, axis=1)
        close = gaps <= within * np.abs(ordered[:, :-1])
        if len(rows := np.flatnonzero((close & (gaps > 0)).any(axis=1))):
            merged = merged.copy() if np.may_share_memory(merged, errors) else merged
            lowest = np.take_along_axis(ordered[rows], _run_starts(close[rows]), axis=1)
            merged[start + rows[:, None], np.argsort(block[rows], axis=1)] = lowest
        start += len(block)
    return merged


def _run_starts(joined: np.ndarray) -> np.ndarray:
    """Where each position's run begins; `joined` says which neighbours share a run."""
    starts = np.zeros((len(joined), joined.shape[1] + 1), np.intp)
    starts[:, 1:] = np.where(joined, 0, np.arange(1, starts.shape[1]))
    return np.maximum.accumulate(starts, axis=1)


def _sorted_ranks(block: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """Each row's order, the midranks in that order, and the sum of t^3 - t over ties."""
    k = block.shape[1]
    ordered = np.sort(block, axis=1)
    tied = ordered[:, 1:] == ordered[:, :-1]
    rows = np.flatnonzero(tied.any(axis=1))
    first, last = _run_starts(tied[rows]), k - 1 - _run_starts(tied[rows, ::-1])[:, ::-1]
    ranks = np.tile(np.arange(1.0, k + 1), (len(block), 1))
    ranks[rows] = (first + last) / 2 + 1
    return np.argsort(block, axis=1), ranks, int(((last - first + 1) ** 2 - 1).sum())


def midranks(errors: np.ndarray) -> np.ndarray:
    """Series x models: 1 for the lowest error, with ties sharing the mean of their places."""
    ranks = np.empty(errors.shape)
    for block, out in zip(blocks(errors), blocks(ranks), strict=True):
        order, ordered, _ = _sorted_ranks(block)
        np.put_along_axis(out, order, ordered, axis=1)
    return ranks


def rank_tally(errors: np.ndarray, weights: np.ndarray | None = None) -> RankTally:
    """Weighted mean ranks vary as plain ones do on the effective number of series."""
    if weights is not None:
        ranks, k, shares = midranks(errors), errors.shape[1], weights / weights.sum()
        worth, ties = (
            effective_groups(weights),
            2 * k * (k + 1) * (2 * k + 1) - 12 * (ranks**2).sum(1),
        )
        return RankTally(worth, worth * (shares @ ranks)[None], worth**2 * (shares**2 @ ties)[None])
    sums, ties = np.zeros(errors.shape[1]), 0
    for block in blocks(errors):
        order, ranks, block_ties = _sorted_ranks(block)
        sums += np.bincount(order.ravel(), ranks.ravel())
        ties += block_ties
    return RankTally(len(errors), sums[None], np.array([ties]))


def win_tally(errors: np.ndarray, weights: np.ndarray | None = None) -> WinTally:
    """With weights, a series counts as a whole number of wins, so that equal sums stay equal."""
    k = errors.shape[1]
    if weights is not None:
        counts = _whole(weights)
        won = [counts @ (errors[:, [model]] < errors) for model in range(k)]
        return WinTally(int(counts.sum()), np.array(won, np.int64)[None])
    wins = np.zeros((k, k), np.int64)
    for block in blocks(errors, 1 << 17):
        columns = np.ascontiguousarray(block.T)
        for model, own in enumerate(columns):
            wins[model] += np.bitwise_count(np.packbits(own < columns, axis=1)).sum(1, np.int64)
    return WinTally(len(errors), wins[None])


def _whole(weights: np.ndarray) -> np.ndarray:
    """In the smallest decimal unit that keeps their total below 2^40."""
    return np.rint(weights * 10.0 ** np.floor(np.log10(2**40 / weights.sum())))


def win_rates(tally: WinTally) -> np.ndarray:
    """Models x models: how often the row beats the column, with a tie as half."""
    return 0.5 + (tally.wins[0] - tally.wins[0].T) / (2 * tally.n_series)
