"""Distributions in their makers' formats, with actuals apart, through every command."""

import json
import shutil
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import deadheat
from deadheat import InputError
from deadheat.analysis.io.row_codes import _unlike_texts

HUB = deadheat.example()["hub"].query("location <= 'region08' and reference_date < '2025-12-01'")
WHOLE = HUB.query("model != 'damson'").reset_index(drop=True)
KEYS = ["location", "reference_date", "target_end_date"]
TRUTH = WHOLE[["location", "target_end_date", "observed"]].drop_duplicates()


def losses(table):
    miss = table["observed"] - table["predicted"]
    return table.assign(loss=2 * miss * (table["quantile_level"] - (miss < 0)))


def by_hand(table):
    return losses(table).pivot_table("loss", "location", "model")


def scored(source, metric="wis", **options):
    table = deadheat.score(source, metric, **options).set_index("series").drop(columns="metric")
    return table.sort_index().sort_index(axis=1)


def wide(name, table=WHOLE):
    spread = table.pivot(
        index=[*KEYS, "observed"], columns=["model", "quantile_level"], values="predicted"
    )
    spread.columns = [name(*column) for column in spread]
    names = dict(zip([*KEYS, "observed"], ["unique_id", "cutoff", "ds", "y"], strict=True))
    return spread.reset_index().rename(columns=names)


def nixtla(model, level):
    side = "lo" if level < 0.5 else "hi"
    return f"{model}-median" if level == 0.5 else f"{model}-{side}-{abs(100 - 200 * level):g}"


def file_each(name, **more):
    return {
        model: wide(lambda _, level: name(level), own)
        .rename(columns={"unique_id": "item_id", "ds": "timestamp"})
        .assign(**more)
        for model, own in WHOLE.groupby("model")
    }


LAYOUTS = {
    "scoringutils": lambda: WHOLE,
    "shuffled": lambda: WHOLE.sample(frac=1, random_state=0).iloc[:, ::-1],
    "one actual a forecast": lambda: WHOLE.assign(observed=WHOLE["observed"][::7]),
    "one name in capitals": lambda: WHOLE.assign(model=[*WHOLE["model"][:-1], "CEDAR"]),
    "row numbers": lambda: WHOLE.reset_index(),
    "single precision": lambda: WHOLE.astype({"quantile_level": "float32"}),
    "other names": lambda: WHOLE.rename(
        columns={"quantile_level": "quantile", "predicted": "value", "observed": "y"}
    ),
    "long, a file each": lambda: {m: t.drop(columns="model") for m, t in WHOLE.groupby("model")},
    "long, a column each": lambda: WHOLE.pivot(
        index=[*KEYS, "observed", "quantile_level"], columns="model", values="predicted"
    ).reset_index(),
    "nixtla intervals": lambda: wide(nixtla),
    "nixtla quantiles": lambda: wide(lambda model, level: f"{model}-ql{level}"),
    "nixtla percents": lambda: wide(lambda model, level: f"{model}-q-{100 * level:g}"),
    "autogluon": lambda: file_each(str, mean=1.5),
    "gluonts": lambda: file_each(lambda level: f"p{100 * level:g}"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("style", [{}, {"sep": ";", "decimal": ","}], ids=["csv", "european"])
def test_every_layout_gives_the_same_scores(layout, style, tmp_path):
    tables = LAYOUTS[layout]()
    for name, table in (tables if isinstance(tables, dict) else {"all": tables}).items():
        table.to_csv(tmp_path / f"{name}.csv", index=False, **style)
    found = scored(tmp_path)
    assert list(found) == list(by_hand(WHOLE))
    np.testing.assert_allclose(found, by_hand(WHOLE))


def test_points_keep_mae_and_quantiles_alone_take_wis():
    table = wide(nixtla)
    assert "WIS" in deadheat.compare(table).sentences[1]
    medians = WHOLE.query("quantile_level == 0.5")
    np.testing.assert_allclose(scored(table, "mae"), by_hand(medians))
    assert "takes the medians" in " ".join(deadheat.compare(table, metric="mae").sentences)
    points = table.assign(**{model: table["y"] + 1 + i for i, model in enumerate(by_hand(WHOLE))})
    result = deadheat.compare(points)
    assert result.table["mean"].tolist() == [1, 2, 3, 4] and result.coverage.shape == (4, 3)
    np.testing.assert_allclose(scored(points), by_hand(WHOLE))


def test_models_with_numbers_in_their_names_are_no_quantiles():
    table = pd.DataFrame({"unique_id": "a", "ds": [1, 2], "y": [1.0, 2]})
    models = ["AR_p1", "AR_p12", "MA_q1", "MA_q2", "SES_0.1", "SES_0.9", "ensemble_median"]
    assert list(scored(table.assign(**dict.fromkeys(models, 3.5)), None)) == models


TRUTHS = {
    "long": lambda: TRUTH,
    "other names": lambda: TRUTH.set_axis(["Location", "date", "cases"], axis=1),
    "other dates": lambda: TRUTH.assign(
        target_end_date=pd.to_datetime(TRUTH["target_end_date"]).dt.strftime("%d.%m.%Y")
    ),
    "wide": lambda: (
        TRUTH.pivot(index="target_end_date", columns="location", values="observed")
        .rename_axis("date")
        .reset_index()
    ),
    "revised": lambda: pd.concat(
        [TRUTH.assign(as_of="2026-01-01", observed=0), TRUTH.assign(as_of="2026-03-01")]
    ),
    "oracle": lambda: pd.concat(
        [
            TRUTH.assign(output_type="pmf", output_type_id="low", observed=1),
            TRUTH.assign(output_type="quantile", output_type_id=None),
        ]
    ).rename(columns={"observed": "oracle_value"}),
}


@pytest.mark.parametrize("truth", TRUTHS)
def test_actuals_kept_apart(truth, tmp_path):
    TRUTHS[truth]().to_csv(tmp_path / "truth.csv", index=False)
    found = scored(WHOLE.drop(columns="observed"), actuals=tmp_path / "truth.csv")
    np.testing.assert_allclose(found, by_hand(WHOLE))


def test_actuals_serve_point_forecasts_and_codes_without_their_zeros():
    forecasts = pd.DataFrame({"item_id": ["01", "02"], "timestamp": "2024-01-31", "m": [3.0, 9]})
    truth = pd.DataFrame(
        {"unique_id": [2, 1], "ds": pd.Timestamp("2024-01-31"), "target": [5.0, 4]}
    )
    assert scored(forecasts, "mae", actuals=truth)["m"].tolist() == [1, 4]


@pytest.mark.parametrize(
    ("truth", "message"),
    [
        (TRUTH.rename(columns={"location": "place"}), "no column location"),
        (TRUTH.query("location == 'region01'").drop(columns="location"), "no column location"),
        (TRUTH.drop(columns="target_end_date"), "cannot be matched"),
        (pd.concat([TRUTH, TRUTH[:1].assign(observed=1)]), "different actuals for location"),
        (TRUTH.assign(location="elsewhere"), "no row matches a forecast"),
        (TRUTH.query("location != 'region03'"), "no actual to score in 1 series: region03"),
        (None, "--actuals"),
    ],
)
def test_actuals_that_do_not_fit(truth, message):
    with pytest.raises(InputError, match=message):
        deadheat.score(WHOLE.drop(columns="observed"), actuals=truth)


ONE = "model == 'birch' and location == 'region02' and reference_date == '2025-11-08'"
AT = WHOLE.query(f"{ONE} and horizon == 1").index
FAULTS = {
    "Quantiles cross": lambda: WHOLE.assign(
        predicted=WHOLE["predicted"].mask(WHOLE.index == AT[3], 0)
    ),
    "Levels differ between models .birch lacks 0.5": lambda: WHOLE.drop(AT[3]),
    "Forecasts are given more than once": lambda: pd.concat([WHOLE, WHOLE.loc[AT[:1]]]),
    "Forecasts are infinite": lambda: WHOLE.assign(
        predicted=WHOLE["predicted"].mask(WHOLE.index == AT[6], np.inf)
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_refused_by_model_and_place_or_counts_as_missing(fault):
    table = FAULTS[fault]()
    with pytest.raises(InputError, match=f"{fault}.*: birch for region02 at 2025-11-15") as refusal:
        deadheat.compare(table)
    assert len(refusal.value.choices) >= 4
    for missing in ("pairwise", "baseline", "drop-series"):
        expected = scored(WHOLE.drop(AT), missing=missing)
        np.testing.assert_allclose(scored(table, missing=missing), expected)
    assert "birch" not in scored(table, ignore="birch")


def test_models_are_never_compared_on_unlike_levels():
    table = WHOLE.query("model != 'alder' or 0.05 < quantile_level < 0.95")
    with pytest.raises(InputError, match=r"alder lacks 0\.025 and 0\.975") as refusal:
        deadheat.compare(table)
    common = WHOLE.query("0.05 < quantile_level < 0.95")
    np.testing.assert_allclose(scored(table, **refusal.value.choices[0].options), by_hand(common))
    assert "alder" not in scored(table, missing="drop-models")
    by_place = WHOLE.query("location != 'region01' or 0.05 < quantile_level < 0.95")
    np.testing.assert_allclose(scored(by_place), by_hand(by_place))


def test_coverage_parts_weights_and_slices():
    table = HUB.assign(weight=1 + (HUB["location"] == "region01"))
    found = deadheat.compare(table, missing="pairwise", by="horizon").to_dict()
    for result, rows in (
        (found, table),
        (found["slices"]["horizon"]["2"], table.query("horizon == 2")),
    ):
        for model, own in losses(rows).groupby("model"):
            low, high = (own[own["quantile_level"] == level] for level in (0.1, 0.9))
            inside = (low["predicted"] <= low["observed"]).to_numpy() & (
                high["observed"] <= high["predicted"]
            ).to_numpy()
            assert result["coverage"][model]["80"] == pytest.approx(
                np.average(inside, weights=low["weight"])
            )
            assert result["wis_parts"][model]["total"] == pytest.approx(
                np.average(own["loss"], weights=own["weight"])
            )


@pytest.mark.parametrize(
    ("table", "missing"), [(WHOLE, None), (HUB, "pairwise"), (HUB, "baseline")]
)
def test_standings_by_round_are_those_of_the_rounds_so_far(table, missing):
    places = deadheat.compare(table, missing=missing).by_round
    assert list(places) == sorted(table["reference_date"].unique())
    for date in places.columns[2:]:
        then = deadheat.compare(table[table["reference_date"] <= date], missing=missing).table
        assert places[date].to_dict() == then.set_index("model")["place"].to_dict()


def test_a_hubs_target_data_serve_as_its_history():
    dates = pd.date_range("2025-10-04", periods=8, freq="7D")
    keys = pd.MultiIndex.from_product([["a", "b"], WHOLE["location"].unique(), dates])
    history = keys.to_frame(False, ["target", "location", "date"])
    history["observation"] = np.where(history["target"] == "a", 2.5, 9) * np.arange(len(keys))
    found = scored(WHOLE.assign(target="a"), "sql", history=history, season=1, where="target=a")
    np.testing.assert_allclose(found, by_hand(WHOLE) / 2.5)


def test_levels_are_never_series_or_rounds():
    with pytest.raises(InputError, match="scored together"):
        deadheat.compare(WHOLE, round_col="quantile_level")


def test_one_series_has_coverage_too():
    result = deadheat.compare(WHOLE.query("location == 'region01'")).to_dict()
    assert result["n_windows"] == 5 and set(result["coverage"]["birch"]) == {"50", "80", "95"}


def test_the_example_hub_through_every_command(cli, tmp_path):
    table = deadheat.example(tmp_path / "example")["hub"]
    hub = tmp_path / "example" / "hub"
    np.testing.assert_allclose(scored(hub, missing="pairwise"), by_hand(table))
    run = cli("compare", hub, "--rules", "hub", "--json", "--out", "out")
    assert json.loads(run.stdout)["verdict"]["leader"] == "birch"
    for name in ("coverage", "parts", "rounds"):
        assert (tmp_path / "out/figures" / f"{name}.svg").exists()
        assert len(pd.read_csv(tmp_path / "out/tables" / f"{name}.csv")) == 5
    assert deadheat.audit(hub, missing="baseline").to_dict()["verdict"]["leader"] == "birch"
    assert deadheat.advise(pilot=hub, missing="baseline", effect="20%", series=30).power > 0.2
    first = next((hub / "model-output" / "birch").iterdir())
    shutil.copy(first, first.with_name(f"{first.stem}-again.csv"))
    with pytest.raises(InputError, match="birch has more than one forecast for region01"):
        deadheat.compare(hub)
    notes = deadheat.compare(hub, missing="pairwise").notes
    assert any("more than once: birch" in note for note in notes)


def test_the_european_hub(shared):
    file = shared / "data/hubs/european_quantiles.csv"
    found = deadheat.compare(file, rules="hub", by="target_type", baseline="EuroCOVIDhub-baseline")
    plain = deadheat.compare(file, rules="hub", by="target_type")
    for row in pd.read_csv(shared / "reference/european_hub.csv").itertuples():
        own, free = (r.to_dict()["slices"]["target_type"][row.target_type] for r in (found, plain))
        ours = [
            own["wis_parts"][row.model]["total"],
            *map(own["coverage"][row.model].get, ("50", "90")),
        ]
        ours += [free["relative_skill"][row.model], own["relative_skill"][row.model]]
        np.testing.assert_allclose(ours, row[4:], atol=1e-6)


def test_the_flu_hub_gives_the_kind_that_the_metric_needs(shared):
    hub = shared / "data/hubs/flu"
    metrics = ["wis", "crps", "mae", "rmse"]
    found = (
        deadheat.score(hub, metrics, missing="drop-models")
        .groupby("metric")
        .mean(numeric_only=True)
    )
    np.testing.assert_allclose(found.loc["wis"], [918.390, 483.601], atol=1e-3)
    rows = pd.concat(pd.read_csv(f, dtype={"location": str}) for f in hub.glob("*/PSI-DICE/*"))
    rows = rows.merge(pd.read_csv(hub / "target-data/time-series.csv", dtype={"location": str}))
    miss = (rows["value"] - rows["observation"]).groupby([rows["output_type"], rows["location"]])
    assert found.loc["mae", "PSI-DICE"] == pytest.approx(
        miss.agg(lambda e: e.abs().mean())["median"].mean()
    )
    assert found.loc["rmse", "PSI-DICE"] == pytest.approx(
        miss.agg(lambda e: (e**2).mean() ** 0.5)["mean"].mean()
    )
    with pytest.raises(InputError, match="which category came true"):
        deadheat.score(hub, "brier")


def walks(n_series, length):
    values = 100 + np.random.default_rng(0).normal(size=(n_series, length)).cumsum(axis=1)
    return pd.DataFrame(values.T).add_prefix("s").rename_axis("ds").reset_index()


def test_backtest_quantiles_cover_and_use_nothing_past_the_first_origin(tmp_path):
    series, settings = walks(400, 120), {"horizon": 4, "windows": 3, "quantiles": "0.1,0.5,0.9"}
    result = deadheat.backtest(series, models="naive,drift", **settings)
    assert result.verdict.coverage.loc["naive", "80"] == pytest.approx(0.8, abs=0.025)
    changed = series.copy()
    changed.iloc[-12:, 1:] *= 3
    first = deadheat.backtest(changed, models="naive,drift", **settings).forecasts.query(
        "cutoff == 107"
    )
    pd.testing.assert_frame_equal(
        first.drop(columns="y"), result.forecasts.loc[first.index].drop(columns="y")
    )
    result.save(tmp_path, report=False)
    np.testing.assert_allclose(
        scored(tmp_path / "forecasts.csv")[["naive", "drift"]], result.errors
    )
    assert result.errors_by_step["naive"].is_monotonic_increasing


def test_backtest_asks_a_model_for_its_own_quantiles():
    def exact(context, horizon, quantiles):
        return context[-1] + np.outer(np.sqrt(np.arange(1, horizon + 1)), stats.norm.ppf(quantiles))

    def crossed(context, horizon, quantiles):
        return -exact(context, horizon, quantiles)

    def last(context, horizon):
        return np.full(horizon, context[-1])

    settings = {"horizon": 2, "quantiles": [0.1, 0.9]}
    table = deadheat.backtest(walks(5, 40), models=[exact, last, "naive"], **settings).forecasts
    np.testing.assert_allclose(
        table["exact-ql0.9"] - table["naive"], np.tile([1.28155, 1.81239], 15), 1e-5
    )
    np.testing.assert_allclose(table["last-ql0.1"], table["naive-ql0.1"])
    with pytest.raises(InputError, match=r"Quantiles cross.*crossed for s0"):
        _ = deadheat.backtest(walks(5, 40), models=[crossed, "naive"], **settings).verdict
    with pytest.raises(InputError, match="too short"):
        deadheat.backtest(walks(5, 10), models="naive", **settings)
    with pytest.raises(InputError, match="Give --quantiles"):
        deadheat.backtest(walks(5, 40), metric="wis")


@given(
    st.lists(st.tuples(st.text("ab é", max_size=30), st.integers(1, 4)), min_size=1),
    st.integers(0, 3),
)
def test_the_kernel_never_takes_two_names_for_one(runs, skipped):
    names = [name for name, count in runs for _ in range(count)]
    texts = pa.chunked_array(
        [pa.array(["x"] * skipped + names)[skipped:], pa.array([*names, "z" * 9])]
    )
    truly = np.array([a != b for a, b in pairwise(texts.to_pylist())])
    found = _unlike_texts(texts)
    assert found[truly].all() and (found == truly)[len(names) :].all()
