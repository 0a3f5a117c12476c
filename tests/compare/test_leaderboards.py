"""A leaderboard's own rules: baselines, bounds, leaks, gaps by round, metrics and slices."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from typer.testing import CliRunner

import deadheat
from deadheat.app.cli import build_app


def long_table(n_series=24, rounds=1, seed=0):
    rng = np.random.default_rng(seed)
    rows = pd.MultiIndex.from_product(
        [[f"s{i:02}" for i in range(n_series)], range(rounds), ["naive", "oak", "elm"]],
        names=["series", "cutoff", "model"],
    ).to_frame(index=False)
    skill = rows["model"].map({"naive": 0.5, "oak": 0.0, "elm": 0.2})
    level = rng.normal(size=n_series).repeat(3 * rounds)
    rows["mase"] = np.exp(skill + level + rng.normal(0, 0.1, len(rows)))
    return rows if rounds > 1 else rows.drop(columns="cutoff")


def wide(rows):
    return rows.pivot_table("mase", "series", "model")


def test_fevs_rules_give_its_leaderboard(shared):
    expected = pd.read_csv(shared / "reference/fev_leaderboard_sql.csv", index_col=0)
    found = deadheat.compare(shared / "data/fev-bench/results", rules="fev").to_dict()
    for model, row in expected.iterrows():
        assert found["skill"][model]["estimate"] == pytest.approx(row.skill_score, abs=1e-6)
        assert found["win_rate_all"][model] == pytest.approx(row.win_rate, abs=1e-6)
        assert found["leaked"][model] == round(100 * row.training_corpus_overlap)
        assert found["participation"][model] == pytest.approx(1 - row.num_failures / 100)


def test_gift_evals_rules_take_its_files_and_configs(tmp_path):
    table, rng = (
        wide(long_table()).rename(columns={"naive": "Seasonal_Naive"}),
        np.random.default_rng(1),
    )
    crps = table * rng.uniform(0.5, 1, table.shape)
    for model in table:
        (tmp_path / model).mkdir()
        columns = {"model": model, "eval_metrics/MASE[0.5]": table[model]}
        columns["eval_metrics/mean_weighted_sum_quantile_loss"] = crps[model]
        if model != "elm":  # which takes its labels from the others
            columns["domain"] = ["Energy", "Web"] * 12
        pd.DataFrame(columns).rename_axis("dataset").to_csv(tmp_path / model / "all_results.csv")
        config = {"testdata_leakage": "Yes" if model == "oak" else "No"}
        (tmp_path / model / "config.json").write_text(json.dumps(config))
    with pytest.raises(deadheat.InputError, match="trained on: oak on 24"):
        deadheat.compare(tmp_path, metric="mase")
    result = deadheat.compare(tmp_path, rules="gift-eval", metric=["mase", "crps"], by="domain")
    for metric, values in {"mase": table, "crps": crps}.items():
        found, ratios = (
            result.to_dict()["metrics"][metric],
            values["elm"] / values["Seasonal_Naive"],
        )
        assert found["relative"]["elm"]["estimate"] == pytest.approx(stats.gmean(ratios))
        web = found["slices"]["domain"]["Web"]["relative"]["elm"]["estimate"]
        assert web == pytest.approx(stats.gmean(ratios[1::2]))
    assert "oak is a contender with results flagged as trained on." in result.sentences


@pytest.mark.parametrize(
    ("choice", "stand_in"), [("keep", "oak"), ("Baseline", "naive"), ("elm", "elm")]
)
def test_leaked_results_are_replaced_and_marked_in_every_table(choice, stand_in, tmp_path):
    rows = long_table()
    rows["leaked"] = (rows["model"] == "oak") & (rows["series"] < "s05")
    expected = wide(rows)
    expected.loc[:"s04", "oak"] = expected.loc[:"s04", stand_in]
    options = {"leaked": choice, "only": ["oak", "naive"]}
    result = deadheat.compare(
        rows, **options, control="naive", out=tmp_path if choice == "keep" else None
    )
    assert result.to_dict()["geometric_means"]["oak"] == pytest.approx(stats.gmean(expected["oak"]))
    assert "oak *" in list(result.shown["Model"]) and result.table["leaked"].max() == 5
    assert all(r"oak \*" in path.read_text("utf-8") for path in tmp_path.glob("tables/*.md"))
    assert "oak *" in deadheat.audit(rows, **options)._repr_html_()
    assert deadheat.compare(rows, ignore="oak").headline["leader"] == "elm"


def test_clipping_bounds_the_ratios_and_tames_a_failure():
    table = wide(long_table())
    table.iloc[0, 0], table.iloc[1, 2] = np.inf, 1e-9
    ratios = table.div(table["naive"], axis=0).clip(0.1, 3)
    found = deadheat.compare(table, baseline="NAIVE", clip="0.1,3").to_dict()
    for model in table:
        relative = found["relative"][model]
        assert relative["estimate"] == pytest.approx(stats.gmean(ratios[model]))
        assert relative["lower"] <= relative["estimate"] <= relative["upper"]


@pytest.mark.parametrize("as_forecasts", [False, True])
def test_gaps_are_settled_round_by_round(as_forecasts):
    rows = long_table(rounds=10)
    by_round = rows.pivot_table("mase", ["series", "cutoff"], "model")
    by_round.loc[("s00", 3), "oak"] = np.nan
    given = by_round.reset_index().melt(["series", "cutoff"], value_name="mase").dropna()
    if as_forecasts:
        given = by_round.reset_index().assign(y=0.0, ds=lambda table: table["cutoff"] + 1)

    def on_the_first(missing):
        data = deadheat.compare(given, missing=missing).data
        return dict(zip(data.models, data.errors[list(data.series).index("s00")], strict=True))

    filled = by_round["oak"].fillna(by_round["naive"])["s00"].mean()
    assert on_the_first("baseline")["oak"] == pytest.approx(filled)
    worst = on_the_first("worst")
    assert filled < worst["oak"] < worst["naive"]
    share = deadheat.compare(given, missing="worst").to_dict()["participation"]
    assert share == {"oak": pytest.approx(239 / 240), "elm": 1, "naive": 1}
    assert deadheat.compare(given, min_share="99.9%").data.n_models == 2


def sliced():
    rows = long_table(60)
    rows["region"] = np.where(rows["series"] < "s30", "north", "south")
    rows.loc[(rows["region"] == "south") & (rows["model"] == "elm"), "mase"] /= 2
    return rows


def test_each_slice_is_the_verdict_on_its_rows(tmp_path):
    rows = sliced()
    rows.loc[rows["model"] == "oak", "region"] = None
    result = deadheat.compare(rows, by="region", out=tmp_path)
    found = result.to_dict()
    for region, part in sliced().groupby("region"):
        alone = deadheat.compare(part).to_dict()
        assert found["slices"]["region"][region]["confidence_set"] == alone["confidence_set"]
    assert found["winner_depends_on_choice"]
    assert "The winner depends on the slice" in result.sentences[2]
    marks = pd.read_csv(tmp_path / "tables/choices.csv").query("contender").groupby("value").model
    assert marks.agg(list).to_dict() == {"north": ["oak"], "south": ["elm"]}
    assert (
        deadheat.audit(rows, by="region").to_dict()["slices"]["region"]["north"]["winner"] == "oak"
    )
    advice = deadheat.advise(models=2, series=20, effect="10%", pilot=rows, by="region")
    assert advice.to_dict()["slices"]["region"]["north"]["power"] > advice.power


def test_equal_models_seldom_have_a_winner_that_depends_on_the_slice():
    claims = []
    for seed in range(40):
        table = pd.DataFrame(
            np.random.default_rng(seed).lognormal(size=(160, 2)), columns=["A", "B"]
        )
        table = table.assign(series=range(160), part=[*"pqrstuvw"] * 20)
        result = deadheat.compare(table, by="part", alpha=0.2, procedures="t_holm")
        claims.append("The winner depends" in result.facets.sentences[0])
    assert np.mean(claims) < 0.1


def test_an_absent_model_is_left_out_of_a_slice_and_a_tiny_slice_says_why():
    rows = sliced().query("not (region == 'south' and model == 'oak')").copy()
    rows.loc[rows["series"] == "s00", "region"] = "east"
    result = deadheat.compare(rows, by="region", missing="worst")
    slices = result.to_dict()["slices"]["region"]
    assert set(slices["south"]["means"]) == {"elm", "naive"} and slices["east"]["verdict"] is None
    assert any("region east has no verdict" in sentence for sentence in result.sentences)


def test_forecasts_are_sliced_within_a_series_and_scored_by_each_metric():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"unique_id": np.arange(12).repeat(4), "step": [1, 2, 3, 4] * 12})
    table = table.assign(y=10.0, a=rng.normal(10, 1, 48), b=rng.normal(10, 2, 48))
    table["far"], table["weight"] = table["step"] > 2, table["unique_id"] + 1
    found = deadheat.compare(table, by="far", metric="mae,rmse").to_dict()
    far = table.query("far")
    rmse = ((far["a"] - 10) ** 2).groupby(far["unique_id"]).mean() ** 0.5
    means = found["metrics"]["rmse"]["slices"]["far"]["True"]["means"]
    assert means["a"] == pytest.approx(np.average(rmse, weights=rmse.index + 1))
    scores = deadheat.score(table, "rmse", by="far").query("far == 'True'")
    np.testing.assert_allclose(scores.sort_values("weight")["a"], rmse)


def test_the_table_against_a_control_meets_the_published_figures(shared, tmp_path):
    options = {"higher_is_better": True, "missing": "drop-series", "control": "HC2", "margin": 0.01}
    result = deadheat.compare(shared / "data/tsml", **options, out=tmp_path)
    found = result.to_dict()["against_control"]
    for model, counts, chances in [
        ("ROCKET", (23, 5, 84), (0, 0.27, 0.73)),
        ("RDST", (29, 4, 79), (0, 0.74, 0.26)),
    ]:
        assert tuple(found[model][name] for name in ("wins", "ties", "losses")) == counts
        assert tuple(found[model]["bayes"].values()) == pytest.approx(chances, abs=0.012)
    resamples = pd.read_csv(shared / "data/tsml/HC2_accuracy.csv", index_col=0).loc["Adiac"]
    row = pd.read_csv(tmp_path / "tables/series.csv").query("series == 'Adiac' and model == 'HC2'")
    assert (row["value"].item(), row["sd"].item()) == pytest.approx(
        (resamples.mean(), resamples.std())
    )


def test_the_table_against_a_control_follows_scipy():
    rows = long_table(rounds=3).rename(columns={"cutoff": "seed"})
    result, table = deadheat.compare(rows, control="elm", baseline="naive"), wide(rows)
    oak, logs = result.to_dict()["against_control"]["oak"], np.log(table["oak"] / table["elm"])
    assert (oak["wins"], oak["losses"]) == ((logs < 0).sum(), (logs > 0).sum())
    assert oak["difference"]["estimate"] == pytest.approx(np.expm1(logs.mean()))
    assert oak["difference"]["upper"] == pytest.approx(
        np.expm1(logs.mean() + 1.96 * logs.sem()), abs=0.005
    )
    assert oak["p_value"] == pytest.approx(2 * stats.wilcoxon(logs).pvalue)
    assert "2 of 2 pairs" in result.plot("wilcoxon_holm-pairwise").get_title("left")
    assert len(result.plot("scatter-oak").lines[0].get_xdata()) == oak["wins"]
    spreads = result._exact_tables()["series"].set_index(["series", "model"])["sd"].sort_index()
    np.testing.assert_allclose(spreads, rows.groupby(["series", "model"])["mase"].std())


@pytest.mark.parametrize(("n_series", "spread"), [(12, 1), (40, 1), (1500, 0.04)])
def test_the_bayesian_test_follows_its_definition(n_series, spread):
    from deadheat.analysis.procedures.bayes import chances

    rng = np.random.default_rng(0)
    gains = np.round(rng.normal(0.5, spread, n_series), 1 if n_series < 100 else 5)
    sums = np.add.outer(*[np.append(0, gains)] * 2)
    weights = rng.dirichlet([0.5] + [1] * n_series, 4000)
    above, below = (
        ((weights @ np.heaviside(side * sums - 1, 0.5)) * weights).sum(axis=1) for side in (1, -1)
    )
    expected = np.bincount(np.argmax([above, 1 - above - below, below], 0), minlength=3) / 4000
    assert 0.03 < expected[0] < 0.97
    np.testing.assert_allclose(chances([gains], 0.5, 0)[0], expected, atol=0.03)


def with_a_gap(model):
    return long_table().query(f"not (model == '{model}' and series == 's03')")


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (with_a_gap("naive"), {"missing": "baseline"}, "baseline naive has no result on s03"),
        (with_a_gap("elm"), {"missing": "worst", "baseline": "elm"}, "baseline elm has no result"),
        (with_a_gap("oak"), {"missing": "baseline", "ignore": "naive"}, "needs a baseline"),
        (long_table(), {"baseline": "ash"}, "baseline ash is not a model"),
        (long_table(), {"clip": "2,3"}, "each side of 1"),
        (long_table(), {"min_share": 75}, "from 0 to 1"),
        (long_table(), {"by": "region"}, "no column region"),
        (long_table().assign(region=None), {"by": "region"}, "that column is empty"),
        (long_table().assign(region=[*"abc"] * 24), {"by": "region"}, "differs between the models"),
        (long_table().assign(leaked="perhaps"), {}, "must say yes or no"),
        (long_table().assign(leaked=1), {"leaked": "elm"}, "it is itself flagged"),
        (long_table(), {"rules": "fav"}, "named rules are fev, gift-eval and hub"),
    ],
)
def test_what_cannot_be_done_is_named(table, options, message):
    with pytest.raises(deadheat.InputError, match=message):
        deadheat.compare(table, **options)


def test_help_groups_the_flags():
    usage = CliRunner().invoke(build_app(), ["compare", "-h"]).output
    order = [
        "FILE...",
        "The competition's rules:",
        "--leaked",
        "The verdict:",
        "--alpha",
        "Columns:",
    ]
    assert [usage.index(text) for text in order] == sorted(usage.index(text) for text in order)
