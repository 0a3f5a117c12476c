"""The Bayesian signed-rank test (Benavoli, Corani, Mangili, Zaffalon and Ruggeri 2014).

Series get Dirichlet weights, beside a prior series with no difference. A draw says how likely two
series are to average above the margin, within it or below it, and the chance of each region is
the share of draws in which it is the likeliest.
"""

from collections.abc import Sequence

import numpy as np

PRIOR = 0.5
DRAWS = 50_000
MOST_GROUPS = 512  # past that, neighbouring differences share a weight
_AT_ONCE = 2**17  # weights, which then stay in cache


def chances(gains: Sequence[np.ndarray], margin: float, seed: int) -> np.ndarray:
    """Models x (better, equivalent, worse), from each model's gains over the control."""
    found = np.empty((len(gains), 3))
    for count in {len(each) for each in gains}:
        alike = [model for model, each in enumerate(gains) if len(each) == count]
        found[alike] = _of_as_many(np.sort([gains[model] for model in alike]), margin, seed)
    return found


def _of_as_many(gains: np.ndarray, margin: float, seed: int) -> np.ndarray:
    """The gains ascend. Weights are alike in any order, so one set of draws serves all models."""
    rng, n_groups = np.random.default_rng(seed), min(gains.shape[1], MOST_GROUPS)
    edges = np.arange(n_groups + 1) * gains.shape[1] // n_groups
    sizes = np.diff(edges)[:, None].astype(np.float32)
    gains = gains[:, (edges[:-1] + edges[1:]) // 2]
    bounds = [[_bounds(each, side * 2 * margin) for side in (1, -1)] for each in gains]
    counts = np.zeros((len(gains), 3))
    for n_draws in np.diff([*range(0, DRAWS, _AT_ONCE // n_groups), DRAWS]):
        shape = n_groups, n_draws
        if sizes.max() > 1:
            weights = rng.standard_gamma(sizes, shape, np.float32)
        else:
            weights = rng.standard_exponential(shape, np.float32)
        prior = rng.standard_gamma(PRIOR, int(n_draws))
        below = np.zeros((n_groups + 1, n_draws), np.float32)
        np.cumsum(weights, axis=0, out=below[1:])
        whole = (below[-1] + prior) ** 2
        for tally, (upper, lower) in zip(counts, bounds, strict=True):
            not_above = _pairs_below(weights, below, prior, *upper) + prior**2
            under = _pairs_below(weights, below, prior, *lower)
            tally += np.bincount(
                np.argmax([whole - not_above, not_above - under, under], 0), None, 3
            )
    return counts / DRAWS


def _bounds(gains: np.ndarray, total: float) -> tuple[np.ndarray, np.ndarray]:
    """For each series and then the prior one: how many sum with it to less, and to no more."""
    rest = total - np.append(gains, 0)
    return gains.searchsorted(rest), gains.searchsorted(rest, "right")


def _pairs_below(
    weights: np.ndarray, below: np.ndarray, prior: np.ndarray, less: np.ndarray, no_more: np.ndarray
) -> np.ndarray:
    """The weight of pairs below a total, with those at it as half, but for the prior's own."""
    partners = below[less] if (less == no_more).all() else (below[less] + below[no_more]) / 2
    return np.asarray(np.einsum("sd,sd->d", weights, partners[:-1]) + 2 * prior * partners[-1])
