import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import deadheat

EXPECTED = json.loads((Path(__file__).parent / "cases" / "expected.json").read_text("utf-8"))
OPTIONS = {
    "higher-is-better.csv": {"higher_is_better": True},
    "long-layout.csv": {"model_col": "method", "series_col": "shop", "value_col": "mase"},
}


def as_sets(groups):
    return sorted(map(sorted, groups))


def check(result, expected):
    found = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert (found["n_series"], found["n_models"]) == (expected["n_series"], expected["n_models"])
    assert found["mean_ranks"] == pytest.approx(expected["mean_ranks"])
    for name in ("statistic", "p_value"):
        assert found["friedman"][name] == pytest.approx(expected[name], rel=1e-9, abs=0)
    assert found["nemenyi"]["critical_distance"] == pytest.approx(expected["critical_distance"])
    assert found["nemenyi"]["groups"] == expected["groups"]
    assert "nan" not in repr(result).lower().split()


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "groups" in case])
def test_verdict(cases, name):
    check(deadheat.compare(cases / name, **OPTIONS.get(name, {})), EXPECTED[name])


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "groups" not in case])
def test_refusal(cases, name):
    with pytest.raises(deadheat.InputError) as refusal:
        deadheat.compare(cases / name)
    assert all(word in str(refusal.value) for word in EXPECTED[name]["refused_naming"])


@pytest.mark.parametrize(
    ("choice", "key"), [("drop-series", "if_drop_series"), ("worst", "if_rank_last")]
)
def test_missing_choices_are_applied_and_stated(cases, choice, key):
    result = deadheat.compare(cases / "missing-cells.csv", missing=choice)
    check(result, EXPECTED["missing-cells.csv"][key])
    assert any(f"--missing {choice}" in note and "s011" in note for note in result.notes)


def test_dropping_models_names_them(cases):
    result = deadheat.compare(cases / "missing-cells.csv", missing="drop-models")
    assert result.data.models == ("alder", "cedar")
    assert any("birch and damson" in note for note in result.notes)


def test_padding_changes_the_verdict(cases):
    result = deadheat.compare(cases / "padded-with-bad.csv", only=["alder", "birch", "cedar"])
    check(result, EXPECTED["padded-with-bad.csv"]["first_three_only"])


def test_wilcoxon_groups_may_skip_a_rank(cases):
    expected = EXPECTED["noncontiguous-wilcoxon.csv"]
    result = deadheat.compare(cases / "noncontiguous-wilcoxon.csv", procedures="wilcoxon_holm")
    found = result.to_dict()["wilcoxon_holm"]
    assert as_sets(found["groups"]) == as_sets(expected["wilcoxon_holm_groups"])
    for pair, p_value in expected["wilcoxon_holm_p"].items():
        first, second = pair.split("|")
        assert found["p_values"][first][second] == pytest.approx(p_value)


def test_identical_models_are_named(cases):
    result = deadheat.compare(cases / "identical-models.csv", procedures="wilcoxon,t,sign")
    assert "alder and alder_copy are identical on every series." in result.sentences
    for procedure in result.procedures:
        assert result.p_values(procedure).loc["alder", "alder_copy"] == 1


def test_m3(shared):
    folder = shared / "data" / "m3"
    result = deadheat.compare(folder / "m3_monthly_h12_abs_error.csv")
    printed = pd.read_csv(folder / "m3_h12_expected_ranks.csv", index_col="method")[
        "slide"
    ].dropna()
    assert len(printed) == 19
    np.testing.assert_allclose(result.mean_ranks[printed.index], printed, atol=0.0501)
    assert result.critical_distance == pytest.approx(0.8731, abs=5e-5)
    assert result.friedman.statistic == pytest.approx(286.07, abs=5e-3)
    assert len(result.contenders()) == 7
    assert len(result.contenders("confidence_set")) == 9
    assert result.leaders == {
        "mean_rank": ["THETA"],
        "mean": ["THETA"],
        "geometric_mean": ["ForecastPro"],
    }
    assert any("depends on the measure" in sentence for sentence in result.sentences)


def test_m3_top_three_reverse(shared):
    path = shared / "data" / "m3" / "m3_monthly_h12_abs_error.csv"
    result = deadheat.compare(path, only=["theta", "ForecastPro", "RBF"])
    expected = {"RBF": 1.9853, "ForecastPro": 2.0063, "THETA": 2.0084}
    assert result.mean_ranks.to_dict() == pytest.approx(expected, abs=5e-5)
    assert result.friedman.p_value == pytest.approx(0.79, abs=5e-3)


def test_demsar(shared):
    result = deadheat.compare(shared / "data" / "papers" / "demsar_2006_table6_ranks.csv")
    n, k, ranks = 14, 4, result.mean_ranks
    uncorrected = 12 * n / (k * (k + 1)) * ((ranks**2).sum() - k * (k + 1) ** 2 / 4)
    assert uncorrected == pytest.approx(9.279, abs=5e-4)
    assert (n - 1) * uncorrected / (n * (k - 1) - uncorrected) == pytest.approx(3.686, abs=5e-4)
    assert result.critical_distance == pytest.approx(1.254, abs=5e-4)


def test_fev_files_give_what_their_wide_table_does(shared):
    folder = shared / "data" / "fev-bench"
    options = {"metric": "mase", "missing": "drop-series", "leaked": "keep"}
    result = deadheat.compare(folder / "results", **options)
    wide = deadheat.compare(folder / "fev_bench_mase.csv", missing="drop-series")
    assert (result.data.n_series, result.data.n_models) == (91, 30)
    pd.testing.assert_series_equal(result.mean_ranks, wide.mean_ranks)
    assert result.headline["n_units"] == 31 and len(result.headline["contenders"]) <= 10
    plain = deadheat.compare(folder / "fev_bench_mase.csv", missing="drop-series", cluster="none")
    assert len(plain.contenders()) == 9
    assert set(plain.headline["contenders"]) == {"Chronos-2", "TiRex-2", "TimesFM-2.5"}


def test_nixtla_forecasts_need_only_the_metric(shared):
    path = shared / "data" / "nixtla" / "cv_df.csv"
    expected = {"AutoNHITS": 1.1, "AutoTFT": 2.3, "AutoDeepAR": 2.6}
    assert deadheat.compare(path, metric="mae").mean_ranks.to_dict() == pytest.approx(expected)
    assert deadheat.compare(path, ignore="autotft").data.models == ("AutoNHITS", "AutoDeepAR")
