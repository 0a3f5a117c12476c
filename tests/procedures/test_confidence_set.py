import itertools
import statistics

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numba import njit
from scipy import linalg, stats

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.procedures import confidence_set
from deadheat.analysis.tallies import flips

M3_STEP_12 = "HOLT,WINTER,COMB S-H-D,AutoBox1,AutoBox2,ARARMA,ForecastPro,THETA,RBF"


def p_values(table):
    return confidence_set.judge(table.flips(), 0.05).exits[0]


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("m3/m3_monthly_h12_abs_error.csv", M3_STEP_12),
        ("m3/m3_monthly_smape.csv", "ForecastPro"),
        ("fev-bench/fev_bench_mase.csv", "Chronos-2,TiRex-2,TimesFM-2.5"),
    ],
)
def test_reference_sets(shared, paired, file, expected):
    frame = pd.read_csv(shared / "data" / file, index_col=0).dropna()
    for seed in range(5):
        kept = confidence_set.judge(paired(frame).flips(seed=seed), 0.05).contenders[0]
        assert set(frame.columns[kept]) == set(expected.split(","))


def by_definition(values, signs):
    """Each entry's p-value, one exit at a time. `signs` is vectors x series."""
    n_series, n_entries = values.shape
    differences = values[:, :, None] - values[:, None]
    squares = np.square(differences).sum(axis=0)
    near = np.flatnonzero((differences.sum(axis=0) <= 4 * np.sqrt(squares)).all(axis=1))
    typical = [squares[pair] for pair in itertools.combinations(near, 2) if squares[pair]]
    phantoms = np.minimum(5 / n_series * statistics.median_low(typical or [0]), 8 * squares)
    scales = np.where(squares > 0, np.sqrt(squares + phantoms), 1)
    discount = 0.3 * min(20 / n_series, 1) ** 1.75 * np.sqrt(squares)
    t = (differences.sum(axis=0) - discount) / scales
    flipped = np.abs(np.tensordot(signs, differences / scales, 1))
    left, p, highest = list(range(n_entries)), np.empty(n_entries), 0
    while left:
        worst = t[left][:, left].max(axis=1)
        peaks = flipped[:, left][:, :, left].max(axis=(1, 2))
        highest = max(highest, np.mean(peaks >= worst.max() * (1 - 1e-5)))
        p[left.pop(worst.argmax())] = highest
    leader = values.sum(axis=0).argmin()
    rivals = np.arange(n_entries) != leader
    alone = (flipped[:, rivals, leader] >= t[rivals, leader] * (1 - 1e-5)).mean(axis=0)
    return np.where(rivals, np.minimum(p, alone.max()), 1)


@given(
    arrays(float, st.tuples(st.integers(2, 9), st.integers(2, 6)), elements=st.integers(-3, 3)),
    st.floats(0, 2),
)
def test_a_few_series_meet_every_pattern_of_signs(paired, values, gap):
    values = values + round(gap * 8) / 8 * np.arange(values.shape[1])
    signs = np.array(list(itertools.product([1, -1], repeat=len(values))))
    np.testing.assert_allclose(p_values(paired(values, "raw")), by_definition(values, signs))


@pytest.mark.parametrize("n_series", [40, 300])
def test_the_group_gives_the_p_values_of_free_signs(paired, n_series):
    rng = np.random.default_rng(n_series)
    skills = np.array([0, 1, 2, 3, 4, 100]) / n_series**0.5
    values = rng.standard_t(4, (n_series, 6)) * [1, 0.3, 0.3, 2, 1, 1] + skills
    expected = by_definition(values, rng.choice([1, -1], (40_000, n_series)))
    error = np.sqrt(expected * (1 - expected) * (1 / 40_000 + 1 / flips.ON_A_TABLE))
    assert (np.abs(p_values(paired(values, "raw")) - expected) <= 4 * error + 1e-4).all()


@given(st.integers(0, 99), st.integers(1, 4))
def test_units_and_hopeless_entries_change_no_p_value(paired, seed, n_hopeless):
    rng = np.random.default_rng(seed)
    errors = rng.lognormal([0, 0.1, 0.3, 0.6], size=(50, 4))
    hopeless = errors.max(axis=1, keepdims=True) * rng.uniform(50, 100, (50, n_hopeless))
    padded = p_values(paired(1000 * np.hstack([errors, hopeless])))
    np.testing.assert_allclose(padded[:4], p_values(paired(errors)), atol=1e-4)
    assert (padded[4:] < 0.001).all()


def test_series_past_the_number_of_vectors_flip_in_bundles(paired):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(40_000, 2))
    values -= values.mean(axis=0) - [0, 0.02]
    expected = stats.ttest_rel(*values.T).pvalue
    assert p_values(paired(values, "raw"))[1] == pytest.approx(expected, abs=0.006)


FLIP_ALL = njit(lambda bundles, slots, flipped: flips.flip_all(bundles, slots, flipped))


@pytest.mark.parametrize(("n_bundles", "n_vectors"), [(3, 32), (100, 512), (1024, 1024)])
def test_sign_vectors_are_rows_of_hadamards_matrix(n_bundles, n_vectors):
    bundles, sums = np.random.default_rng(0).normal(size=n_bundles), np.empty(n_vectors)
    slots = flips.slots(n_vectors, 0)
    FLIP_ALL(bundles[None], slots, sums[None])
    expected = bundles @ linalg.hadamard(n_vectors)[slots[:n_bundles]]
    np.testing.assert_allclose(sums, expected, atol=1e-11)


@given(arrays(float, (12, 4), elements=st.sampled_from([0, 1, 2, 3, 9, np.inf])), st.randoms())
def test_order_does_not_matter_and_copies_share_their_fate(paired, errors, random):
    frame = pd.DataFrame(errors[:, [0, 1, 2, 3, 3]])
    rows, columns = random.sample(range(12), 12), random.sample(range(5), 5)
    p = p_values(paired(frame))
    np.testing.assert_array_equal(p_values(paired(frame.iloc[rows, columns])), p[columns])
    assert p[3] == p[4] and p.max() == 1


@pytest.mark.parametrize("kind", ["errors", "ranks", "hits", "counts"])
@pytest.mark.parametrize("seed", range(5))
def test_a_bare_array_may_be_shuffled_too(paired, kind, seed):
    rng = np.random.default_rng(seed)
    errors = rng.lognormal(np.arange(6) / 10, size=(60, 6))
    ranks = 1 + errors.argsort().argsort()
    errors = {"errors": errors, "ranks": ranks, "hits": errors > 1, "counts": errors // 1}[kind]
    rows, columns = rng.permutation(60), rng.permutation(6)
    shuffled = p_values(paired(errors[rows][:, columns]))
    np.testing.assert_array_equal(shuffled, p_values(paired(errors))[columns])


def test_a_small_alpha_gets_enough_sign_vectors(paired):
    table = paired(np.random.default_rng(0).lognormal([0, 3], size=(200, 2)))
    assert confidence_set.judge(table.flips(1e-5), 1e-5).contenders.tolist() == [[True, False]]
    with pytest.raises(InputError, match="alpha"):
        table.flips(1e-9)
