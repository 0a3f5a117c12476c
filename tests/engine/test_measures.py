from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import deadheat
from deadheat.analysis.procedures.verdicts import DistanceVerdict
from deadheat.simulate.populations.scenario import Cell

ONE_CELL = {"n_models": 5, "n_series": 100, "n_padding": 0}


def maximal_groups(ranks, distance):
    entries = range(len(ranks))
    alike = [
        set(group)
        for size in entries
        for group in combinations(entries, size + 1)
        if np.ptp(ranks[list(group)]) <= distance
    ]
    return [group for group in alike if not any(group < other for other in alike)]


def by_definition(errors, truth):
    n, k = errors.shape
    ranks = stats.rankdata(errors, axis=1).mean(axis=0)
    distance = stats.studentized_range.ppf(0.8, k, np.inf) * (k * (k + 1) / 12 / n) ** 0.5
    better = ranks[None, :] - ranks[:, None] > distance
    contenders = set(np.flatnonzero(~better[ranks.argmin()]))
    return {
        "critical_distance": distance,
        "friedman_rejects": stats.friedmanchisquare(*errors.T).pvalue < 0.2,
        "best_leads": (ranks[0] < ranks[1:]).all(),
        "runner_up_beaten": better[0, 1],
        "sole_winner": contenders == {0},
        "best_kept": 0 in contenders,
        "n_contenders": len(contenders),
        "n_groups": len(maximal_groups(ranks, distance)),
        "false_claim": (better & (truth[:, None] >= truth)).any(),
        "evaluations": n * k,
        "podium_right": (ranks[0] < ranks[1:]).all(),
    }


@pytest.mark.parametrize("padding", ["weak", "clones"])
def test_every_measure_and_its_error_follow_the_definitions(design, padding):
    settings = {"population": "m3_like", "padding": padding, "gap": 0.15, "alpha": 0.2}
    settings |= {"n_models": 4, "n_series": 40, "n_padding": 2, "replications": 100}
    tables = design(**settings).scenarios[0].errors(Cell(40, 4, 2), 0, range(100))
    truth = np.array([0, 0.15, 0.3, 0.45, *[0.45 if padding == "weak" else 0.2] * 2])
    values = pd.DataFrame([by_definition(table.astype(float), truth) for table in tables])
    results = deadheat.sweep(**settings).set_index("measure")
    assert list(results.index) == list(values.columns)
    np.testing.assert_allclose(results.estimate, values.mean())
    np.testing.assert_allclose(results.mcse, values.astype(float).sem(), atol=1e-12)


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 3)), min_size=2, max_size=8))
def test_groups_and_false_claims_match_brute_force(entries):
    ranks, truth = np.array(entries, float).T
    verdict = DistanceVerdict(ranks[None], 2.0)
    expected = maximal_groups(ranks, 2.0)
    assert sorted(map(sorted, verdict.groups())) == sorted(map(sorted, expected))
    assert verdict.count_groups()[0] == len(expected)
    wrong = (ranks[None, :] - ranks[:, None] > 2) & (truth[:, None] >= truth)
    assert verdict.false_claim(truth.astype(np.float32))[0] == wrong.any()


@pytest.mark.parametrize("n_entries", [2, 17, 64, 201])
def test_groups_are_counted_alike_in_a_batch(n_entries):
    verdict = DistanceVerdict(np.random.default_rng(0).integers(0, 99, (70, n_entries)) / 2, 4.0)
    assert verdict.count_groups().tolist() == [len(verdict.groups(each)) for each in range(70)]


def test_two_models_follow_the_binomial():
    results = deadheat.sweep(n_models=2, n_series=101, n_padding=0, gap=0.2, replications=100_000)
    leads = results.set_index("measure").loc["best_leads"]
    exact = stats.binom.sf(50, 101, stats.norm.cdf(0.2 / 2**0.5))
    assert abs(leads.estimate - exact) < 4 * leads.mcse


@pytest.mark.parametrize(
    "settings",
    [{"gap": 0}, {"n_padding": 1, "padding": {"name": "clones", "of": 1, "handicap": 0}}],
)
def test_measures_that_need_a_true_best_are_left_out_without_one(settings):
    results = deadheat.sweep(**(ONE_CELL | settings), replications=10)
    assert not {"best_leads", "runner_up_beaten", "sole_winner", "best_kept"} & {*results.measure}
    assert "false_claim" in {*results.measure}


def test_counting_windows_as_series_makes_false_claims():
    def false_claims(count_as_series):
        windows = {"count_as_series": count_as_series}
        results = deadheat.sweep(**ONE_CELL, gap=0, n_windows=8, windows=windows, replications=2000)
        return results.set_index("measure").estimate["false_claim"]

    assert false_claims(False) < 0.07
    assert false_claims(True) > 0.4


def test_every_reference_row_is_met(shared):
    reference = pd.read_csv(shared / "reference" / "ladder_nemenyi.csv")
    keys = ["gap", "n_models", "n_series", "padding", "n_padding", "replications"]
    for values, rows in reference.replace("none", "hopeless").groupby(keys):
        ours = deadheat.sweep(**dict(zip(keys, values, strict=True))).set_index("measure")
        assert set(ours.index) - {"evaluations", "podium_right"} == {
            *rows.measure,
            "critical_distance",
        }
        for row in rows.itertuples():
            mine = ours.loc[row.measure]
            allowed = 4 * np.hypot(mine.mcse, row.mcse) + 0.0003
            assert abs(mine.estimate - row.estimate) <= allowed, row
