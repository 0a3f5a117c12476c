"""Each procedure as a careful user would simulate it in NumPy: the yardstick for the sweep.

Draws are single precision, batches stay in cache, sums go through BLAS, and critical values are
found once. A form returns one number for each competition: its contenders, or for ANOM whether it
makes a false claim. None allows for ties.
"""

from functools import cache, lru_cache

import numpy as np
from scipy import stats

from deadheat.analysis.procedures.anom import critical_value

ALPHA, DRAWS, VALUES_PER_BATCH = 0.05, 499, 250_000


def simulate(name, n_models, n_series, gap, replications):
    """The mean of a form's numbers on a normal ladder."""
    rng = np.random.Generator(np.random.SFC64(0))
    skills = gap * np.arange(n_models, dtype=np.float32)[:, None]
    values = {
        "wilcoxon_holm": n_series * n_models * (n_models - 1) // 2,
        "confidence_set": n_models * max(n_series, DRAWS),
    }.get(name, n_models * n_series)
    batch, total = max(1, VALUES_PER_BATCH // values), 0
    for start in range(0, replications, batch):
        shape = (min(batch, replications - start), n_models, n_series)
        total += FORMS[name](rng.standard_normal(shape, np.float32) + skills).sum()
    return total / replications


def mean_ranks(errors):
    size, k, n = errors.shape
    order = np.ascontiguousarray(errors.swapaxes(1, 2)).argsort(axis=2)
    order += (np.arange(size) * k)[:, None, None]
    return np.bincount(order.ravel(), _places(k, size * n)).reshape(size, k) / n


def anom(errors):
    (_, k, n), ranks = errors.shape, mean_ranks(errors)
    excess, true_excess = ranks - (k + 1) / 2, np.arange(k) - (k - 1) / 2
    flagged = np.abs(excess) > critical_value(k, ALPHA) * np.sqrt((k**2 - 1) / (12 * n))
    return (flagged & (excess * true_excess <= 0)).any(axis=1)


def t_holm(errors):
    _, k, n = errors.shape
    first, second = _pairs(k)
    sums, squares = errors.sum(axis=2), _pair_squares(errors)[:, first, second]
    lead = sums[:, second] - sums[:, first]
    t = lead * np.sqrt((n - 1) / (n * squares - lead**2))
    return _holm_contenders(t, _hurdles("t", k, n), sums)


def sign_holm(errors):
    _, k, n = errors.shape
    beats = [errors[:, i, None] < errors[:, i + 1 :] for i in range(k - 1)]
    wins = [np.bitwise_count(np.packbits(each, axis=2)).sum(axis=2) for each in beats]
    lead = np.hstack(wins).astype(np.float32) - n / 2
    return _holm_contenders(lead, _hurdles("sign", k, n), lead @ _sides(k))


def wilcoxon_holm(errors):
    _, k, n = errors.shape
    first, second = _pairs(k)
    differences = errors[:, second] - errors[:, first]
    won = np.take_along_axis(differences > 0, np.abs(differences).argsort(axis=2), axis=2)
    lead = won @ np.arange(1, n + 1, dtype=np.float32) - n * (n + 1) / 4
    z = lead / np.sqrt(n * (n + 1) * (2 * n + 1) / 24)
    return _holm_contenders(z, _hurdles("normal", k, n), errors.sum(axis=2))


def confidence_set(errors, signs=None):
    return set_members(errors, signs).sum(axis=1)


def set_members(errors, signs=None, alpha=ALPHA):
    """Freely drawn signs and plain T. Each pair's flipped statistics are formed only once."""
    size, k, n = errors.shape
    signs = free_signs(n) if signs is None else signs
    tables, sums = np.arange(size)[:, None], errors.sum(axis=2)
    weights = (_pair_squares(errors) + np.eye(k, dtype=np.float32)) ** -0.5
    t = (sums[:, :, None] - sums[:, None]) * weights
    order, heights = np.empty((size, k), int), np.empty((size, k), np.float32)
    for step in range(k):
        worst = t.max(axis=2)
        order[:, step], heights[:, step] = worst.argmax(axis=1), worst.max(axis=1)
        t[tables, order[:, [step]]] = t[tables, :, order[:, [step]]] = -np.inf
    flipped = (errors[tables, order].reshape(-1, n) @ signs).reshape(size, k, -1)
    weights = weights[tables[..., None], order[:, :, None], order[:, None]]
    peaks, higher = np.zeros_like(flipped[:, 0]), np.empty((size, k - 1))
    for step in range(k - 2, -1, -1):
        pairs = flipped[:, step + 1 :] - flipped[:, step, None]
        pairs *= weights[:, step, step + 1 :, None]
        np.maximum(peaks, np.abs(pairs, out=pairs).max(axis=1), out=peaks)
        higher[:, step] = np.count_nonzero(peaks >= heights[:, step, None], axis=1)
    significant = (1 + higher) / (1 + signs.shape[1]) <= alpha
    kept = np.ones((size, k), bool)
    kept[tables, order[:, :-1]] = ~np.logical_and.accumulate(significant, axis=1)
    return kept


def _pair_squares(errors):
    gram = errors @ errors.swapaxes(1, 2)
    own = gram.diagonal(axis1=1, axis2=2)
    return own[:, :, None] + own[:, None] - 2 * gram


def _holm_contenders(evidence, hurdles, scores):
    falling = -np.sort(-np.abs(evidence), axis=1)
    passed = np.logical_and.accumulate(falling >= hurdles, axis=1).sum(axis=1)
    claims = np.sign(evidence) * (np.abs(evidence) >= hurdles[np.maximum(passed - 1, 0), None])
    leaders_side = _sides(scores.shape[1]).T[scores.argmin(axis=1)]
    return scores.shape[1] - (claims * leaders_side < 0).sum(axis=1)


@cache
def _hurdles(test, k, n):
    tails = ALPHA / 2 / np.arange(k * (k - 1) // 2, 0, -1)
    if test == "sign":
        return stats.binom.isf(tails, n, 0.5) + 1 - n / 2
    return stats.t.isf(tails, n - 1) if test == "t" else stats.norm.isf(tails)


@cache
def _pairs(k):
    return np.triu_indices(k, 1)


@cache
def _sides(k):
    """Pairs x entries: -1 for the pair's first entry and 1 for its second."""
    first, second = _pairs(k)
    return np.eye(k, dtype=np.float32)[second] - np.eye(k, dtype=np.float32)[first]


@lru_cache(maxsize=256)
def _places(k, n_rows):
    return np.tile(np.arange(1.0, k + 1), n_rows)


@cache
def free_signs(n, draws=DRAWS):
    return np.random.default_rng(1).choice(np.float32([-1, 1]), (n, draws))


FORMS = {form.__name__: form for form in (anom, t_holm, sign_holm, wilcoxon_holm, confidence_set)}
