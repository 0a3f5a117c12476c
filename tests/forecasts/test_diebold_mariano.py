import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, stats

from deadheat.analysis.procedures import diebold_mariano as dm


def overlapping(rng, shape, horizon):
    path = rng.normal(size=(*shape[:-1], shape[-1] + horizon)).cumsum(axis=-1)
    return path[..., horizon:] - path[..., :-horizon]


def test_without_overlap_it_is_the_t_test():
    differences = np.random.default_rng(0).normal(0.2, 1, (5, 40))
    expected = stats.ttest_1samp(differences, 0, axis=1).pvalue
    np.testing.assert_allclose(dm.textbook_p_value(differences, 1), expected)


@pytest.mark.parametrize("horizon", [1, 3, 12])
def test_it_matches_a_regression_with_a_truncated_kernel(library, horizon):
    sm, kernels = library("statsmodels.api"), library("statsmodels.stats.sandwich_covariance")
    n = 300
    differences = overlapping(np.random.default_rng(horizon), (n,), horizon) + 0.3
    options = {"maxlags": horizon - 1, "kernel": kernels.weights_uniform, "use_correction": False}
    plain = sm.OLS(differences, np.ones(n)).fit(cov_type="HAC", cov_kwds=options).tvalues[0]
    correction = np.sqrt((n + 1 - 2 * horizon + horizon * (horizon - 1) / n) / n)
    assert dm.statistic(differences, horizon) == pytest.approx(plain * correction)


def test_windows_that_are_not_alike_get_the_textbook_value():
    differences = np.random.default_rng(0).normal(0.2, 1, (500, 40))
    textbook, ours = dm.textbook_p_value(differences, 1), dm.p_value(differences, 1)
    assert (ours >= textbook).all() and (ours == textbook).mean() > 0.85


@pytest.mark.parametrize("n_windows", [30, 100])
@pytest.mark.parametrize("rho", [0.5, 0.7, 0.9])
def test_the_level_holds_when_errors_persist_between_windows(n_windows, rho):
    shocks = np.random.default_rng(0).normal(size=(2, 4000, 100 + n_windows))
    first, second = abs(signal.lfilter([1], [1, -rho], shocks)[..., 100:])
    assert (dm.textbook_p_value(first - second, 1) < 0.05).mean() > 0.1
    assert (dm.p_value(first - second, 1) < 0.05).mean() < 0.07


def test_identical_models_do_not_differ():
    assert dm.p_value(np.zeros(40), 1) == 1


@given(st.integers(1, 400), st.integers(1, 12), st.integers(1, 14))
def test_few_windows_are_thinned_until_none_overlap(n_windows, horizon, step):
    origins = step * np.arange(n_windows)
    kept = origins[dm.usable_windows(origins, origins + horizon)]
    span = min(-(-horizon // step), n_windows)
    assert dm.span(origins, origins + horizon) == span
    assert kept[-1] == origins[-1]
    assert (np.diff(kept) == (step if n_windows >= 100 * span else span * step)).all()


@pytest.mark.parametrize(("n_windows", "horizon"), [(30, 1), (90, 3), (300, 3), (360, 12)])
def test_the_level_stays_below_seven_percent(n_windows, horizon):
    first, second = overlapping(np.random.default_rng(0), (2, 4000, n_windows), horizon)
    origins = np.arange(n_windows)
    kept = dm.usable_windows(origins, origins + horizon)
    assert len(kept) >= dm.FEWEST_WINDOWS
    p_values = dm.p_value((abs(first) - abs(second))[:, kept], dm.span(kept, kept + horizon))
    assert 0.03 < (p_values < 0.05).mean() < 0.07
