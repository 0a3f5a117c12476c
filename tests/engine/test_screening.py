"""The screened sets of a simulation are those that every p-value gives."""

import numpy as np
import pytest

from deadheat.analysis.procedures import confidence_set
from deadheat.analysis.tallies.differences import FlipTally
from deadheat.analysis.tallies.flips import IN_SIMULATION, bundled


@pytest.mark.parametrize("alpha", [0.01, 0.05, 0.3])
@pytest.mark.parametrize("n_series", [8, 40, 97, 700])
@pytest.mark.parametrize("noise", ["equal", "unequal", "copies", "rounded"])
def test_screening_changes_no_set(noise, n_series, alpha):
    rng, n_tables, n_entries = np.random.default_rng(n_series), 40, 36
    values = rng.standard_t(6, (n_tables, n_series, n_entries))
    values *= rng.uniform(0.5, 1.6, n_entries) if noise == "unequal" else 1
    if noise == "copies":
        values[..., 1::2] = values[..., ::2] + 0.05 * values[..., 1::2]
    gaps = np.geomspace(0.05, 5, n_tables)[:, None, None] / n_series**0.5
    values += gaps * rng.permutation(n_entries)
    values = (values.round() if noise == "rounded" else values).astype(np.float32)
    squares = np.array([((t[:, :, None] - t[:, None]) ** 2).sum(axis=0) for t in values])
    bundles = np.array([bundled(np.split(table, [IN_SIMULATION])) for table in values])
    tally = FlipTally(n_series, values.sum(axis=1, dtype=float), squares, bundles, IN_SIMULATION, 0)
    verdict = confidence_set.judge(tally, alpha)
    np.testing.assert_array_equal(verdict.contenders, verdict.exits > alpha)
    assert len(set(verdict.contenders.sum(axis=1))) > 1 or n_series == 8
