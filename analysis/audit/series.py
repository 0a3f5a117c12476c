"""How much the order owes to the choice of series. `ranks` is series x entries, of any measure."""

from dataclasses import dataclass

import numpy as np

from deadheat.analysis.compiled.jit import kernel
from deadheat.analysis.procedures.bootstrap import RESAMPLES, resampled_totals


@dataclass(frozen=True)
class Overturn:
    """Without `series`, entry `leader` is first, and strictly ahead of a present leader."""

    series: tuple[int, ...]
    leader: int


@dataclass(frozen=True, eq=False)
class Places:
    """Each entry's interval of places by mean rank, and its share of first places."""

    best: np.ndarray
    worst: np.ndarray
    chance_first: np.ndarray

    @property
    def chance_first_mcse(self) -> np.ndarray:
        return np.sqrt(self.chance_first * (1 - self.chance_first) / RESAMPLES)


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


def chance_first(ranks: np.ndarray, seed: int) -> np.ndarray:
    """Each entry's share of first places when the rows are resampled. Ties split one."""
    source, n_words = np.random.SFC64(seed), (len(ranks) + 1) // 2
    # Single precision is twice as fast, and holds every half-integer below 2^23 exactly.
    is_exact = ranks.max() * len(ranks) < 2**23 and not (ranks[:100] % 0.5).any()
    totals = resampled_totals(
        ranks.astype(np.float32 if is_exact else np.float64),
        lambda counts: _count_draws(source.random_raw(n_words).view(np.uint32), counts),
    )
    is_first = totals == totals.min(axis=1, keepdims=True)
    return (is_first / is_first.sum(axis=1, keepdims=True)).mean(axis=0)


@kernel
def _count_draws(random_bits: np.ndarray, counts: np.ndarray) -> None:
    """How often each series comes up in one resample. 32 random bits pick a series."""
    n = np.uint64(len(counts))
    counts[:] = 0
    for draw in range(n):
        counts[random_bits[draw] * n >> np.uint64(32)] += np.float32(1)
