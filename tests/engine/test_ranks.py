import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from deadheat.analysis.procedures import friedman
from deadheat.simulate.engine import ranks, sorted_ranks

PILOT = pd.DataFrame(np.random.default_rng(0).integers(1, 4, (12, 2)) / 3, columns=["a", "b"])
POPULATIONS = [
    "normal",
    "m3_like",
    {"name": "correlated", "tie_rate": 0.4},
    {"name": "pilot", "file": PILOT.assign(twin=PILOT.a)},
]
PADDINGS = ["hopeless", "weak", "clones", {"name": "clones", "closeness": 1, "handicap": 0}]


def sizes(low, high):
    return st.lists(st.integers(low, high), min_size=1, max_size=3)


def check_against_scipy(design, replications):
    scenario = design.scenarios[0]
    seen = []
    for cell, tally in ranks.count(scenario, design.cells, design.seed, replications):
        errors = scenario.errors(cell, design.seed, replications).astype(float)
        can_tie = scenario.lineup(cell.n_models, cell.n_padding, 0, replications).can_tie
        expected = stats.rankdata(errors, "average" if can_tie else "ordinal", axis=2)
        np.testing.assert_array_equal(tally.rank_sums, expected.sum(axis=1))
        tied = stats.rankdata(errors, "max", axis=2) - stats.rankdata(errors, "min", axis=2) + 1.0
        np.testing.assert_array_equal(tally.ties, can_tie * (tied**2 - 1).sum(axis=(1, 2)))
        seen.append(cell)
    assert sorted(seen) == sorted(design.cells)


@pytest.mark.parametrize("population", POPULATIONS, ids=["normal", "m3_like", "tied", "pilot"])
@given(
    padding=st.sampled_from(PADDINGS),
    field=st.sampled_from(["ladder", "flat"]),
    n_models=sizes(2, 30),
    n_series=sizes(2, 40),
    n_padding=sizes(0, 6),
    first=st.integers(0, 10**8),
    count=st.integers(1, 20),
)
def test_rank_sums_and_ties_match_scipy(design, population, first, count, **settings):
    check_against_scipy(design(population=population, **settings), range(first, first + count))


def test_wide_fields_and_windows_match_scipy(design):
    windows = {"count_as_series": True}
    wide = design(
        population="m3_like", n_models=[49, 130], n_series=9, n_windows=3, windows=windows
    )
    check_against_scipy(wide, range(3))


@pytest.mark.parametrize("population", POPULATIONS, ids=["normal", "m3_like", "tied", "pilot"])
def test_fields_wide_enough_to_sort_match_scipy(design, population):
    wide = design(
        population=population, gap=0.01, n_models=[5, 640], n_series=[3, 20], n_padding=0, seed=4
    )
    check_against_scipy(wide, range(17))


def test_series_counted_in_several_calls_match_scipy(design, monkeypatch):
    monkeypatch.setattr(ranks, "_SERIES_PER_CALL", 7)
    check_against_scipy(design(n_models=4, n_series=50, n_padding=0), range(5))


def test_friedman_matches_scipy_with_ties(design):
    tied = design(population=POPULATIONS[2], n_models=6, n_series=40, n_padding=0)
    scenario = tied.scenarios[0]
    [(cell, tally)] = ranks.count(scenario, tied.cells, 0, range(8))
    tables = scenario.errors(cell, 0, range(8)).astype(float)
    expected = stats.friedmanchisquare(*tables.transpose(2, 0, 1), axis=1)
    assert tally.ties.all()
    np.testing.assert_allclose(friedman.statistic(tally), expected.statistic)
    np.testing.assert_allclose(friedman.p_value(tally), expected.pvalue)


@pytest.mark.parametrize("n_entries", [2, 15, 16, 17, 255, 256, 700])
def test_errors_that_share_a_step_are_still_ranked_exactly(design, monkeypatch, n_entries):
    """One vast error squeezes all the others into a few steps of the sorting keys."""
    errors = np.random.default_rng(n_entries).normal(size=(n_entries, 16, 16)).round(2)
    errors[1, ::2], errors[:, 3] = 1e6, 0.5
    errors = errors.astype(np.float32)
    monkeypatch.setattr(sorted_ranks, "draw_tile", lambda tile, *_: np.copyto(tile[:-2], errors))
    recipe = design().scenarios[0].lineup(2, 0, 0, range(16)).recipe
    sums, ties = np.zeros((n_entries, 16)), np.zeros((1, 16))
    sorted_ranks.add_sorted_series(recipe, True, np.array([n_entries]), 0, 16, sums, ties)
    np.testing.assert_array_equal(sums, stats.rankdata(errors, axis=0).sum(axis=1))
