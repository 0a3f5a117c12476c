import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import linalg

from deadheat.analysis import flips
from deadheat.analysis.errors import InputError
from deadheat.analysis.procedures import confidence_set

M3_STEP_12 = "HOLT,WINTER,COMB S-H-D,AutoBox1,AutoBox2,ARARMA,ForecastPro,THETA,RBF"


def p_values(table):
    return confidence_set.judge(table.flips(), 0.05).p_values[0]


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
    assert set(frame.columns[p_values(paired(frame)) > 0.05]) == set(expected.split(","))


@pytest.mark.parametrize(("n_bundles", "n_vectors"), [(3, 32), (100, 512), (1024, 1024)])
def test_sign_vectors_are_rows_of_hadamards_matrix(n_bundles, n_vectors):
    bundles, sums = np.random.default_rng(0).normal(size=n_bundles), np.empty(n_vectors)
    slots = flips.slots(n_vectors, 0)
    flips.flip(bundles, slots, sums)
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
