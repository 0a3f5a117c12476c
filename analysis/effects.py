"""How large the differences are: win rates and skill, with bootstrap intervals over series."""

from dataclasses import dataclass

import numpy as np

from deadheat.analysis.ranking import midranks
from deadheat.analysis.reading.names import key
from deadheat.analysis.scale import Scaled
from deadheat.analysis.table import ErrorTable

RESAMPLES = 2000
# Longer tables are dealt at random into this many batches, which are resampled in their place.
MOST_UNITS = 2048
_BASELINES = ("baseline", "benchmark", "naive2", "seasonalnaive", "snaive", "naive")


@dataclass(frozen=True, eq=False)
class Effects:
    """Each array is 3 x models: the estimate, then the ends of its 95% percentile interval.

    They are measured against the model `baseline` or, if that is None, the whole field. A tie is
    half a win. `relative` skill is one minus the ratio of geometric mean errors; otherwise it is
    the mean gain in the table's own unit. Higher is better in every case.
    """

    baseline: int | None
    win_rate: np.ndarray
    skill: np.ndarray
    relative: bool


def usual_baseline(models: tuple[str, ...]) -> int | None:
    """The model whose name marks it as the one to beat, if there is one."""
    keys = [key(model) for model in models]
    return next((keys.index(name) for name in _BASELINES if name in keys), None)


def effects(table: ErrorTable, scaled: Scaled, baseline: int | None, seed: int) -> Effects:
    errors, values = table.errors, scaled.values
    if baseline is None:
        wins = (table.n_models - midranks(errors)) / (table.n_models - 1)
        gains = values.mean(axis=1, keepdims=True) - values
    else:
        wins = (errors < errors[:, [baseline]]) + 0.5 * (errors == errors[:, [baseline]])
        gains = values[:, [baseline]] - values
    rng = np.random.default_rng(seed)
    # Series are put in order by their values, so that the file's order cannot change the draws.
    mix = rng.random(table.n_models)[np.argsort(np.argsort(table.models))]
    order = np.argsort(values @ mix)
    win_rate, skill = _bootstrap([wins, gains], order, rng)
    if scaled.name == "log":
        with np.errstate(over="ignore"):
            skill = np.expm1(skill) if table.higher_is_better else -np.expm1(-skill)
    return Effects(baseline, win_rate, skill + 0.0, scaled.name == "log")


def _bootstrap(
    tables: list[np.ndarray], order: np.ndarray, rng: np.random.Generator
) -> list[np.ndarray]:
    """Each table's column means with their intervals, from the same resamples of its rows."""
    batches = np.array_split(rng.permutation(order), min(len(order), MOST_UNITS))
    sizes = np.array([len(batch) for batch in batches])
    draws = rng.integers(len(sizes), size=(RESAMPLES, len(sizes)), dtype=np.int32)
    weights = np.array([np.bincount(draw, minlength=len(sizes)) for draw in draws], float)
    weights /= (weights @ sizes)[:, None]
    found = []
    for table in tables:
        sums = np.array([table[batch].sum(axis=0) for batch in batches])
        ends = np.quantile(weights @ sums, [0.025, 0.975], axis=0)
        found.append(np.vstack([sums.sum(axis=0) / len(order), ends]))
    return found
