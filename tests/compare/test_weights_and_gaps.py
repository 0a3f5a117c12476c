"""Weighted series, and pairs that are compared on what they share."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import deadheat
from deadheat.analysis.procedures import confidence_set, flip_tests
from deadheat.analysis.tables.errors import ErrorTable


def errors(n_series=30, n_models=4, seed=0, gap=0.1):
    logs = np.random.default_rng(seed).normal(0, 0.3, (n_series, n_models)) + gap * np.arange(
        n_models
    )
    return pd.DataFrame(np.exp(logs), [f"s{i:02}" for i in range(n_series)]).add_prefix("m")


def test_the_weighted_case_is_met(shared):
    found = deadheat.compare(shared / "cases/weights.csv").to_dict()["geometric_means"]
    assert found == pytest.approx({"teamA": 1.0694, "teamB": 0.9572}, abs=5e-5)


@given(
    st.lists(st.integers(0, 4), min_size=12, max_size=12).filter(lambda w: np.count_nonzero(w) > 2)
)
def test_whole_weights_score_as_repeated_series_do(weights):
    table = errors(12).round(1)
    repeated = table.iloc[np.repeat(range(12), weights)].reset_index(drop=True)
    options = {"baseline": "m1", "cluster": "none"}
    ours, plain = (
        deadheat.compare(t, **options).table.set_index("model")
        for t in (table.assign(Weight=weights), repeated)
    )
    scores = [
        "mean_rank",
        "mean",
        "geometric_mean",
        "win_rate",
        "skill",
        "win_rate_all",
        "relative",
    ]
    pd.testing.assert_frame_equal(ours[scores].sort_index(), plain[scores].sort_index())


def test_the_audit_of_weights_is_that_of_repeated_series():
    table, weights = errors(14, 5, gap=0.02), np.arange(14) % 4 + 1
    repeated = table.iloc[np.repeat(range(14), weights)].reset_index(drop=True)
    ours, plain = deadheat.audit(table.assign(weight=weights / 10)), deadheat.audit(repeated)
    assert ours.withdrawals == plain.withdrawals and ours.pairs_reversible == plain.pairs_reversible
    rest = table.assign(weight=weights).drop(ours.verdict["overturn"]["series"])
    assert deadheat.compare(rest).headline["leader"] != ours.verdict["leader"]


def test_weighted_tests_follow_their_definitions():
    table, weights = errors(11, 2, gap=0.3), np.arange(1.0, 12)
    result = deadheat.compare(table.assign(dollars=weights), weight_col="dollars")
    weighted = weights * np.log(table["m0"] / table["m1"])
    assert result.p_values("t_holm").iloc[0, 1] == pytest.approx(
        stats.ttest_1samp(weighted, 0).pvalue
    )
    flipped = np.array([*product([-1, 1], repeat=11)]) @ weighted
    exits = confidence_set.judge(result.tallies.flips(), 0.05, flip_tests.NO_GUARD).exits[0]
    assert exits[1] == pytest.approx(np.mean(abs(flipped) >= abs(weighted.sum()) - 1e-9))
    signs = np.sign(weighted)
    assert result.friedman.statistic == pytest.approx((weights @ signs) ** 2 / (weights @ weights))


def test_a_weighted_pilot_needs_the_series_that_its_weights_waste():
    table = errors(3000)
    weights = np.random.default_rng(1).choice([1, 4], len(table))
    plain, weighted = (
        deadheat.advise(models=3, effect="5%", pilot=t)
        for t in (table, table.assign(weight=weights))
    )
    assert weighted.n_series / plain.n_series == pytest.approx(8.5 / 2.5**2, rel=0.06)
    assert set(weighted.series_by_procedure) == {"confidence_set", "t_holm"}


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"weight": [-1] + [1] * 29}, {}, "negative on s00"),
        ({"weight": 0}, {}, "All weights are zero"),
        ({"weight": [None] + [2, 1] * 14 + [1]}, {}, "No weight is given on s00"),
        ({"salesWeight": np.linspace(1, 2, 30)}, {}, "may hold the series' weights"),
        ({"weight": range(1, 31)}, {"procedures": "wilcoxon"}, "cannot take weights"),
    ],
)
def test_unusable_weights_are_named(columns, options, message):
    with pytest.raises(deadheat.InputError, match=message):
        deadheat.compare(errors().assign(**columns), **options)


def test_weights_are_found_in_any_layout():
    table = errors().assign(weight=np.linspace(1, 9, 30)).rename_axis("series")
    expected, rows = deadheat.compare(table).to_dict()["means"], table.reset_index()
    long = rows.melt(["series", "weight"], var_name="model", value_name="mae")
    layouts = [
        long,
        table.T.rename_axis("model"),
        [rows[["series", "m0", "m1"]], rows.drop(columns=["m0", "m1"])],
    ]
    for layout in layouts:
        assert deadheat.compare(layout).to_dict()["means"] == pytest.approx(expected)
    long.loc[0, "weight"] = 5
    with pytest.raises(deadheat.InputError, match="weight for s00 is given as both 1 and 5"):
        deadheat.compare(long)


def with_gaps(table, share=0.2, seed=1):
    return table.mask(np.random.default_rng(seed).random(table.shape) < share)


@pytest.mark.parametrize("procedure", ["t_holm", "wilcoxon_holm", "sign_holm"])
def test_each_pair_is_tested_on_the_series_that_it_shares(procedure):
    logs = np.log(table := with_gaps(errors(40)))
    tests = {
        "t_holm": lambda d: stats.ttest_1samp(d, 0),
        "wilcoxon_holm": stats.wilcoxon,
        "sign_holm": lambda d: stats.binomtest((d > 0).sum(), len(d)),
    }
    plain = {
        (a, b): tests[procedure]((logs[a] - logs[b]).dropna()).pvalue
        for a, b in combinations(table, 2)
    }
    found = deadheat.compare(table, missing="pairwise", procedures=procedure).p_values(procedure)
    reached = 0
    for step, pair in enumerate(sorted(plain, key=plain.get)):
        reached = min(max(reached, (6 - step) * plain[pair]), 1)
        assert found.loc[pair] == pytest.approx(reached)


def test_relative_skill_is_the_hubs_and_the_report_is_written(tmp_path):
    table = with_gaps(errors(40))
    ratios = [
        [table[a][table[b].notna()].mean() / table[b][table[a].notna()].mean() for b in table]
        for a in table
    ]
    skill = dict(zip(table, stats.gmean(ratios, axis=1), strict=True))
    found = deadheat.compare(table, rules="hub").to_dict()
    assert found["relative_skill"] == pytest.approx(skill)
    assert found["means"] == pytest.approx(table.mean().to_dict()) and "nemenyi" not in found
    result = deadheat.compare(
        table, rules="hub", baseline="m3", control="m1", margin="9%", out=tmp_path
    )
    assert result.to_dict()["relative_skill"]["m0"] == pytest.approx(skill["m0"] / skill["m3"])
    assert (
        result.against_control.set_index("model").loc["m0", "wins"] == (table.m0 < table.m1).sum()
    )
    assert (
        deadheat.audit(table, rules="hub").verdict["contenders"] == found["verdict"]["contenders"]
    )
    with pytest.raises(deadheat.InputError, match="needs every model on every series"):
        result.contenders("nemenyi")


@pytest.mark.parametrize("across", ["series", "rounds"])
def test_without_a_shared_gap_the_pairwise_set_is_the_usual_one(across):
    table = errors(7 * 40, gap=0.04).reset_index(drop=True)
    table = table.assign(series=np.arange(7).repeat(40), cutoff=[*range(40)] * 7)
    lone = pd.DataFrame({"series": [0], "cutoff": [0], "step": [2], "m0": [1.0]})
    table["step"] = 1
    options = {"across": across, "round_col": "cutoff,step"}
    usual = deadheat.compare(table, **options).to_dict()
    pairwise = deadheat.compare(pd.concat([table, lone]), missing="pairwise", **options).to_dict()
    assert pairwise["friedman"] is None and pairwise["places"] == usual["places"]
    found, expected = (each["confidence_set"]["p_values"] for each in (pairwise, usual))
    assert found == pytest.approx(expected, abs=0.01)


def test_skipping_hard_series_shows_when_the_gaps_are_filled():
    table = errors(60, 3, gap=0).set_axis(["naive", "honest", "picky"], axis=1) * [3, 1, 1]
    table.loc[table["picky"] > table["picky"].median(), "picky"] = np.nan
    result = deadheat.compare(table, missing="pairwise")
    assert result.headline["leader"] == "picky"
    assert any("held naive's results, the lead would pass to honest" in s for s in result.sentences)


def test_models_with_the_same_gaps_are_named_together():
    table = errors()
    table.iloc[:2, :2] = np.nan
    first, second = table.index[:2]
    notes = deadheat.compare(table, missing="worst").notes
    assert (
        f"--missing worst ranked 4 missing results last: m0 and m1 on {first} and {second}."
        in notes
    )


def test_the_column_that_gives_the_clusters_is_not_called_left_out():
    table = errors(60).assign(shop=[f"shop {i // 3}" for i in range(60)], kind="a")
    result = deadheat.compare(table)
    assert "20 clusters by shop" in result.sentences[0]
    assert "Columns left out: kind." in result.notes


def test_two_models_with_nothing_in_common_are_named():
    table = errors()
    table.iloc[:15, 0] = table.iloc[15:, 1] = np.nan
    with pytest.raises(deadheat.InputError, match="m0 and m1 have no result in common"):
        deadheat.compare(table, missing="pairwise")


@pytest.mark.slow
@pytest.mark.parametrize("case", ["weights", "gaps"])
def test_the_true_best_is_seldom_lost(case):
    rng, lost = np.random.default_rng(0), []
    for seed in range(1000):
        table = errors(40, 2 + 3 * (seed % 2), seed, gap=0)
        values = (with_gaps(table, seed=seed + 10**6) if case == "gaps" else table).to_numpy()
        weights = rng.lognormal(0, 1, 40) if case == "weights" else None
        data = ErrorTable(values, tuple(table.index), tuple(table), weights=weights)
        lost.append("m0" not in deadheat.compare(data, missing="pairwise").headline["contenders"])
    assert 0 < np.mean(lost) < 0.05
