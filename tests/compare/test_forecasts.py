import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import deadheat
from deadheat import InputError


def forecasts(n_series, n_windows, horizon=1):
    rng = np.random.default_rng(0)
    levels = [[f"s{i}" for i in range(n_series)], range(n_windows), range(1, horizon + 1)]
    table = pd.MultiIndex.from_product(levels, names=["unique_id", "cutoff", "ds"]).to_frame(False)
    table["ds"] += table["cutoff"]
    table["y"] = np.sin(table["ds"])
    for model, spread in {"near": 1.05, "good": 1, "poor": 3}.items():
        table[model] = table["y"] + rng.normal(0, spread, len(table))
    return table


def absolute_errors(table):
    return table[["near", "good", "poor"]].sub(table["y"], axis=0).abs()


def test_errors_are_averaged_within_series_and_not_within_clusters():
    table = forecasts(6, 4, 3)
    by_series = absolute_errors(table).groupby(table["unique_id"]).mean()
    np.testing.assert_allclose(deadheat.compare(table).data.errors, by_series)
    table["region"] = np.where(table["unique_id"] < "s2", "north", "south")
    clustered = deadheat.compare(table, cluster="region")
    assert clustered.headline["n_units"] == 2
    np.testing.assert_allclose(clustered.data.errors, by_series)


def test_audit_reads_forecasts_too():
    table = forecasts(12, 2)
    winner = deadheat.compare(table).mean_ranks.index[0]
    assert deadheat.audit(table, progress=False).to_dict()["winner"] == winner
    with pytest.raises(InputError, match="deadheat compare"):
        deadheat.audit(forecasts(1, 50))


def test_one_step_windows_give_the_paired_t_test():
    table = forecasts(1, 80)
    errors, result = absolute_errors(table), deadheat.compare(table)
    pairs = [("good", "poor"), ("near", "poor"), ("good", "near")]
    raw = np.sort([stats.ttest_rel(errors[a], errors[b]).pvalue for a, b in pairs])
    holm = np.maximum.accumulate(raw * [3, 2, 1])
    np.testing.assert_allclose(sorted(result.p_values().loc[pair] for pair in pairs), holm)
    assert set(result.contenders()) == {"good", "near"}
    assert result.sentences[0].startswith("good and near share the lead")
    pd.testing.assert_series_equal(result.errors, errors.mean().sort_values(), check_names=False)


def test_one_series_against_a_control():
    result = deadheat.compare(forecasts(1, 80), control="POOR", ignore="near")
    assert "finds good better and none worse" in result.sentences[3]


def test_few_overlapping_windows_make_no_claim():
    result = deadheat.compare(forecasts(1, 50, 12))
    assert "too few windows" in result.sentences[0]
    assert len(result.contenders()) == 3
    assert result.to_dict()["diebold_mariano"]["windows_used"] == 5


def test_one_series_with_missing_forecasts():
    table = forecasts(1, 40)
    table.loc[3, "near"] = np.nan
    with pytest.raises(InputError, match="near"):
        deadheat.compare(table)
    assert list(deadheat.compare(table, missing="worst").errors.index) == ["good", "near", "poor"]
    assert deadheat.compare(table, missing="pairwise").headline["across"] == "rounds"
    result = deadheat.compare(table, missing="drop-models")
    assert list(result.errors.index) == ["good", "poor"]
    assert any("left out 1 model: near" in note for note in result.notes)


def test_one_series_has_a_report(tmp_path):
    result = deadheat.compare(forecasts(1, 40), out=tmp_path)
    assert json.loads((tmp_path / "verdict.json").read_text()) == result.to_dict()
    assert (tmp_path / "report.html").read_text("utf-8").count("<figure>") == 2
    with pytest.raises(InputError, match="--procedure"):
        deadheat.compare(forecasts(1, 40), procedures="sign")
