import numpy as np
import pytest
from scipy import special, stats

from deadheat.analysis.procedures import nemenyi


@pytest.mark.parametrize("k", [2, 3, 22, 200, 2000])
@pytest.mark.parametrize("alpha", [0.9, 0.05, 1e-4])
def test_quantile_matches_scipy(k, alpha):
    expected = stats.studentized_range.ppf(1 - alpha, k, np.inf)
    assert nemenyi.range_quantile(k, alpha) == pytest.approx(expected, rel=1e-7)


def test_far_tail_matches_the_closed_form_for_two():
    q = np.array([0, 0.01, 1, 5, 20, 50])
    np.testing.assert_allclose(nemenyi.range_tail(q, 2), 2 * special.ndtr(-q / 2**0.5), rtol=1e-9)
