"""Losses of quantiles, samples and probabilities: one for each forecast of a block."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from deadheat.analysis.tables.outputs import EVENT, SAMPLE, OutputBlock, bounds, pieces


def pinball(actual: float, quantile: float, level: float) -> float:
    miss = actual - quantile
    return max(level * miss, (level - 1) * miss)


def squared_chance(actual: float, chance: float, category: float) -> float:
    return (chance - (actual == category)) ** 2


def _total(
    loss: Callable[[float, float, float], float],
    actual: np.ndarray,
    columns: Sequence[np.ndarray],
    levels: Iterable[float],
    weight: float = 1,
) -> np.ndarray:
    """The weighted sum of `loss` over the levels."""
    from deadheat.analysis.scoring.kernels import add_loss_kernel

    add, totals = add_loss_kernel(loss), np.zeros(len(actual))
    pairs = [(column, float(level)) for column, level in zip(columns, levels, strict=True)]
    for rows in pieces(len(actual)):
        own, sums = actual[rows], totals[rows]
        for column, level in pairs:
            add(own, column[rows], level, float(weight), sums)
    return totals


def mean_pinball(actual: np.ndarray, block: OutputBlock) -> np.ndarray:
    return _total(pinball, actual, block.columns, block.levels, 1 / len(block.levels))


def wis(actual: np.ndarray, block: OutputBlock) -> np.ndarray:
    """The weighted interval score: twice the mean pinball loss."""
    return _total(pinball, actual, block.columns, block.levels, 2 / len(block.levels))


def is_symmetric(block: OutputBlock) -> bool:
    pairs = zip(block.levels, reversed(block.levels), strict=True)
    return bool(block.levels) and all(abs(low + high - 1) < 1e-9 for low, high in pairs)


def _middle(block: OutputBlock) -> np.ndarray:
    count = len(block.levels)
    return (block.columns[(count - 1) // 2] + block.columns[count // 2]) / 2


def _centre(block: OutputBlock) -> np.ndarray:
    """The median or, without one, the middle of the narrowest interval."""
    return _middle(block) if is_symmetric(block) else np.full(block.size, np.nan)


def dispersion(actual: np.ndarray, block: OutputBlock) -> np.ndarray:
    """The WIS that is left when the actual falls in the very middle."""
    return wis(_centre(block), block)


def overprediction(actual: np.ndarray, block: OutputBlock) -> np.ndarray:
    return np.maximum(wis(np.minimum(actual, _centre(block)), block) - dispersion(actual, block), 0)


def underprediction(actual: np.ndarray, block: OutputBlock) -> np.ndarray:
    return np.maximum(wis(np.maximum(actual, _centre(block)), block) - dispersion(actual, block), 0)


def interval_score(actual: np.ndarray, block: OutputBlock) -> np.ndarray:
    """Of a block that holds one central interval: its width, plus 2 / alpha times any miss."""
    return _total(pinball, actual, block.columns, block.levels, 1 / block.levels[0])


def covered(actual: np.ndarray, block: OutputBlock, percent: float) -> np.ndarray:
    """1 where the interval holds the actual, ends included. NaN if there is no such interval."""
    if percent not in block.intervals:
        return np.full(block.size, np.nan)
    lower, upper = map(block.at, bounds(percent))
    return ((lower <= actual) & (actual <= upper)).astype(float)


def _of_sorted_samples(actual: np.ndarray, block: OutputBlock, levels: np.ndarray) -> np.ndarray:
    """The energy form of the CRPS equals a pinball loss of the sorted samples, in m log m time."""
    return _total(pinball, actual, block.columns, levels, 2 / len(levels))


def crps(actual: np.ndarray, block: OutputBlock) -> np.ndarray:
    count = len(block.levels)
    return _of_sorted_samples(actual, block, (np.arange(count) + 0.5) / count)


def fair_crps(actual: np.ndarray, block: OutputBlock) -> np.ndarray:
    """Unbiased for the distribution that was sampled, however few the samples."""
    if (count := len(block.levels)) == 1:
        return crps(actual, block)
    return _of_sorted_samples(actual, block, np.arange(count) / (count - 1))


def brier(actual: np.ndarray, block: OutputBlock) -> np.ndarray:
    """Summed over the categories. That of one event counts its probability alone."""
    weight = 0.5 if block.kind == EVENT else 1
    return _total(squared_chance, actual, block.columns, block.levels, weight)


def log_score(actual: np.ndarray, block: OutputBlock) -> np.ndarray:
    """Infinite for an outcome that was given no chance."""
    pairs = zip(block.levels, block.columns, strict=True)
    chance = sum(column * (actual == category) for category, column in pairs)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.abs(np.log(np.minimum(chance, 1)))


def ranked_probability(actual: np.ndarray, block: OutputBlock) -> np.ndarray:
    so_far, totals = np.zeros((2, block.size))
    ends = [*block.levels, int(np.fmax.reduce(actual, initial=0))]
    for category in range(max(ends) + 1):
        if category in block.levels:
            so_far += block.at(category)
        totals += (so_far - (actual <= category)) ** 2
    return totals


def point(block: OutputBlock) -> np.ndarray:
    """The point forecast that was given or else the median; NaN without either."""
    if block.point is not None:
        return block.point
    if block.kind == SAMPLE:
        return _middle(block)
    return block.at(0.5) if 0.5 in block.levels else np.full(block.size, np.nan)
