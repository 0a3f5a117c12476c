"""How much the order owes to the choice of series. `ranks` is series x entries."""

from dataclasses import dataclass

import numpy as np

RESAMPLES = 2000
_BLOCK_CELLS = 2**22


@dataclass(frozen=True)
class Overturn:
    """Without `series`, entry `leader` is first, and strictly ahead of a present leader."""

    series: tuple[int, ...]
    leader: int


@dataclass(frozen=True, eq=False)
class Places:
    """Each entry's bootstrap interval of places, and its share of first places."""

    best: np.ndarray
    worst: np.ndarray
    chance_first: np.ndarray


def series_to_overturn(ranks: np.ndarray) -> Overturn | None:
    """The fewest series whose removal puts some entry strictly ahead of a present leader."""
    totals = ranks.sum(axis=0)
    options = [
        (count, leader, rival)
        for leader in np.flatnonzero(totals == totals.min())
        for rival in range(len(totals))
        if (count := _series_to_pass(ranks[:, rival] - ranks[:, leader]))
    ]
    if not options:
        return None
    count, leader, rival = min(options)
    removed = np.sort(np.argsort(ranks[:, leader] - ranks[:, rival], kind="stable")[:count])
    return Overturn(tuple(removed.tolist()), int((totals - ranks[removed].sum(axis=0)).argmin()))


def _series_to_pass(deficits: np.ndarray) -> int | None:
    """Remove the rival's worst series first."""
    ahead = np.sort(deficits)[::-1].cumsum() > deficits.sum()
    return int(ahead.argmax()) + 1 if ahead.any() else None


def bootstrap_places(ranks: np.ndarray, alpha: float, seed: int) -> Places:
    """Percentile intervals at level 1 - alpha, from resampling the series.

    Tied entries span all the places that they share, and split a first place.
    """
    totals = _resampled_totals(ranks, np.random.default_rng(seed))
    ordered = np.sort(totals, axis=1)
    ahead, not_behind = (
        np.array([row.searchsorted(own, side) for row, own in zip(ordered, totals, strict=True)])
        for side in ("left", "right")
    )
    return Places(
        best=np.quantile(ahead + 1, alpha / 2, axis=0, method="lower"),
        worst=np.quantile(not_behind, 1 - alpha / 2, axis=0, method="higher"),
        chance_first=((ahead == 0) / not_behind).mean(axis=0),
    )


def _resampled_totals(ranks: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    n = len(ranks)
    totals = np.empty((RESAMPLES, ranks.shape[1]))
    counts = np.empty((min(max(_BLOCK_CELLS // n, 16), RESAMPLES), n))
    for start in range(0, RESAMPLES, len(counts)):
        block = counts[: RESAMPLES - start]
        for row in block:
            row[:] = np.bincount(generator.integers(n, size=n), minlength=n)
        totals[start : start + len(block)] = block @ ranks
    return totals
