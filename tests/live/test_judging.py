import numpy as np
import pytest
from scipy import signal, stats

from deadheat.analysis.procedures.diebold_mariano import persistent_p_value as p_value

RUNS = 2_000


def autoregressive(rng, epochs, rho):
    shocks = rng.normal(size=(RUNS, epochs + 200))
    return signal.lfilter([1], [1, -rho], shocks)[:, 200:]


def overlapping(rng, epochs, horizon=12):
    path = rng.normal(size=(RUNS, epochs + horizon)).cumsum(axis=1)
    return path[:, horizon:] - path[:, :epochs]


def taking_turns(rng, epochs, length=25):
    """Two forecasts, each with half the other's error for spells of this mean length."""
    turn = (
        rng.integers(2, size=(RUNS, 1)) + (rng.random((RUNS, epochs)) < 1 / length).cumsum(1)
    ) % 2
    first, second = rng.normal(size=(2, RUNS, epochs))
    return (first * (1 + turn)) ** 2 - (second * (2 - turn)) ** 2


EQUALLY_GOOD = {
    "independent": lambda rng, n: autoregressive(rng, n, 0) ** 2 - autoregressive(rng, n, 0) ** 2,
    "errors AR 0.9": lambda rng, n: (
        autoregressive(rng, n, 0.9) ** 2 - autoregressive(rng, n, 0.9) ** 2
    ),
    "savings AR 0.9": lambda rng, n: autoregressive(rng, n, 0.9),
    "overlapping": lambda rng, n: overlapping(rng, n) ** 2 - overlapping(rng, n) ** 2,
    "skewed": lambda rng, n: autoregressive(rng, n, 0) ** 2 - 1,
    "heavy tails": lambda rng, n: np.subtract(*rng.standard_t(3, (2, RUNS, n)) ** 2),
}
CEILING = 0.05 + 3 * np.sqrt(0.05 * 0.95 / RUNS)


@pytest.mark.parametrize("epochs", [30, 100, 400])
@pytest.mark.parametrize("kind", EQUALLY_GOOD)
def test_level_holds_on_serially_dependent_losses(kind, epochs):
    savings = EQUALLY_GOOD[kind](np.random.default_rng(1), epochs)
    assert (p_value(savings) <= 0.05).mean() <= CEILING


def test_level_holds_over_a_dozen_regimes_where_a_t_test_fails():
    savings = taking_turns(np.random.default_rng(1), 300)
    assert (stats.ttest_1samp(savings, 0, axis=1).pvalue <= 0.05).mean() > 0.4
    assert (p_value(savings) <= 0.05).mean() <= CEILING


def test_a_handful_of_regimes_is_too_few_as_the_manual_says():
    assert 0.08 < (p_value(taking_turns(np.random.default_rng(1), 100)) <= 0.05).mean() < 0.14


def test_a_real_saving_is_found():
    savings = np.random.default_rng(1).normal(0.25, 1, (RUNS, 400))
    assert (p_value(savings) <= 0.05).mean() > 0.85


def test_without_persistence_it_is_a_t_test_on_cosine_waves():
    # Most of the variation is in a fast wave, so the estimated persistence is nil.
    epochs = np.arange(125) + 0.5
    waves = np.sqrt(2 / 125) * np.cos(np.pi * np.arange(1, 15)[:, None] * epochs / 125)
    sizes = np.array([1, -2, 0.5, 1, 3, *[0] * 8, 50])
    statistic = 0.4 * np.sqrt(125) / np.sqrt(np.mean(sizes[:5] ** 2))
    assert p_value(0.4 + sizes @ waves) == pytest.approx(2 * stats.t.sf(statistic, 5))


def test_identical_losses_are_no_evidence():
    assert p_value(np.zeros(50)) == 1
