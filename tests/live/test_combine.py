import json
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import signal

import deadheat
from deadheat import InputError

WORKERS = ["alder", "birch", "cedar", "damson", "elm"]


@pytest.fixture(autouse=True)
def _needs_the_extra(lightgbm):
    pass


@pytest.fixture
def table():
    return deadheat.example()["workers"].head(130).copy()


def weights_of(result):
    return result.weights.drop(columns="ds")


@pytest.mark.parametrize("column", ["cutoff", "horizon"])
def test_forecasts_made_several_epochs_ahead_would_leak_and_are_refused(table, column):
    table["ds"] = np.arange(len(table))
    one_ahead = {"cutoff": table["ds"] - 1, "horizon": 1}[column]
    further = {"cutoff": table["ds"] // 10 * 10 - 1, "horizon": 7}[column]
    assert list(deadheat.combine(table.assign(**{column: one_ahead})).next_weights.index) == WORKERS
    with pytest.raises(InputError, match="would use the future"):
        deadheat.combine(table.assign(**{column: further}))


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t.rename(columns={"y": "actual", "birch": "Y"}),
        lambda t: t.rename(columns={"alder": "Model", "birch": "Forecaster"}),
        lambda t: t.assign(actual=t["y"], alder_error=t["alder"] - t["y"]),
        lambda t: t.drop(columns="ds").assign(year=2000 + t.index // 12, month=t.index % 12 + 1),
    ],
)
def test_columns_are_not_mistaken_for_one_another(table, change, tmp_path):
    change(table).to_csv(tmp_path / "workers.csv", index=False)
    found = deadheat.combine(tmp_path / "workers.csv").next_weights
    np.testing.assert_allclose(found, deadheat.combine(table).next_weights)


def test_tiny_units_make_no_false_claim(table):
    noise = np.random.default_rng(0).normal(size=(len(table), len(WORKERS)))
    result = deadheat.combine(
        table.assign(y=0.0, **dict(zip(WORKERS, 1e-150 * noise.T, strict=True)))
    )
    assert (result.comparisons["p_value"] > 0).all()


def test_a_named_encoding(table, tmp_path):
    table.rename(columns={"elm": "вяз"}).to_csv(tmp_path / "w.csv", index=False, encoding="koi8-r")
    assert (
        "вяз" in deadheat.combine(tmp_path / "w.csv", encoding="koi8-r", spans="3,7").next_weights
    )


def test_specialists_are_found_and_the_numbers_can_be_redone_by_hand():
    table = deadheat.example()["workers"]
    result = deadheat.combine(table)
    forecasts = result.forecasts
    assert list(forecasts) == ["ds", "y", "combined", "average", "naive", "best_worker"]
    np.testing.assert_allclose(
        forecasts["combined"], (weights_of(result) * table[WORKERS]).sum(axis=1)
    )
    np.testing.assert_allclose(forecasts["average"], table[WORKERS].mean(axis=1))
    rmse = np.sqrt(
        (table[WORKERS].join(forecasts.iloc[:, 2:]).sub(table["y"], axis=0) ** 2)[60:].mean()
    )
    comparisons = result.comparisons
    assert comparisons["combined_rmse"].to_numpy() == pytest.approx(rmse["combined"])
    assert comparisons["rmse"].to_numpy() == pytest.approx(
        [rmse["average"], rmse["naive"], rmse["best_worker"], rmse[WORKERS].min()]
    )
    assert comparisons.loc["best_in_hindsight", "verdict"] == "better"
    assert result.next_weights.idxmax() == "alder"  # the specialist of the last 25 epochs


@pytest.mark.parametrize("scope", ["global", "per-worker"])
@pytest.mark.parametrize("epoch", [30, 75, 101])
def test_later_epochs_change_no_weight_or_forecast(table, scope, epoch):
    changed = table.assign(newcomer=np.nan)
    changed.loc[epoch:, "y"] *= 3
    changed.loc[epoch + 1 :, [*WORKERS, "newcomer"]] = table.loc[
        epoch + 1 :, [*WORKERS[::-1], "y"]
    ].to_numpy()
    changed.loc[epoch + 1 :, "elm"] = np.nan
    first, second = (deadheat.combine(t, scope=scope) for t in (table, changed))
    pd.testing.assert_frame_equal(first.weights.loc[:epoch], second.weights.loc[:epoch, :"elm"])
    pd.testing.assert_frame_equal(
        *(r.forecasts.drop(columns="y").loc[:epoch] for r in (first, second))
    )
    assert not np.allclose(
        first.weights.loc[epoch + 1, WORKERS].astype(float),
        second.weights.loc[epoch + 1, WORKERS].astype(float),
    )


@pytest.mark.parametrize("known", [94, 100])  # the models are refitted at 94
def test_next_weights_are_those_that_the_next_epoch_then_gets(table, known):
    later = deadheat.combine(table)
    before = deadheat.combine(table.head(known))
    pending = deadheat.combine(table.head(known + 2).assign(y=table["y"].head(known)))
    for result in (before, pending):
        np.testing.assert_array_equal(result.next_weights, weights_of(later).loc[known])
    assert before.next_forecast is None
    assert pending.next_forecast == later.forecasts.loc[known, "combined"]


@pytest.mark.parametrize("scope", ["global", "per-worker"])
@pytest.mark.parametrize("target", ["loss", "regret", "z-score"])
def test_workers_who_join_leave_skip_or_are_exact(table, scope, target):
    table.loc[:99, "alder"] = table.loc[90:, "birch"] = table.loc[::3, "cedar"] = np.nan
    table.loc[70, WORKERS] = table.loc[80, "y"] = np.nan
    table.loc[85, WORKERS] = table.loc[85, "y"]
    table.loc[::7, "elm"] = table["y"].where(table["elm"].notna())
    result = deadheat.combine(table, scope=scope, target=target)
    weights, present = weights_of(result).to_numpy(), table[WORKERS].notna().to_numpy()
    assert not weights[~present].any() and (weights[present] > 0).all()
    assert weights.sum(axis=1) == pytest.approx(present.any(axis=1).astype(float))
    assert list(np.flatnonzero(result.forecasts["combined"].isna())) == [70]
    assert result.comparisons.loc["average", "epochs"] == 68
    assert result.next_weights["birch"] == 0
    assert f"no weight: {(~present).sum()}." in repr(result)
    json.dumps(result.to_dict(), allow_nan=False)


@pytest.mark.parametrize("scope", ["global", "per-worker"])
def test_a_newcomer_starts_as_an_average_worker(table, scope):
    table = table[["ds", "y", "alder", "birch"]].assign(new=table["y"].loc[100:] + 50)
    weights = weights_of(deadheat.combine(table, scope=scope))
    assert weights.loc[100].rank()["new"] == 2
    assert weights.loc[105:, "new"].mean() < 0.1


def test_a_worker_who_is_always_exact_gets_the_most_weight(table):
    result = deadheat.combine(table.assign(elm=table["y"]), keep="elm")
    assert weights_of(result).mean().idxmax() == "elm"
    assert result.comparisons.loc["best_worker", "rmse"] == 0
    assert "better" not in set(result.comparisons["verdict"].iloc[2:])


@pytest.mark.parametrize("copied", ["y", "alder"])
def test_identical_workers_tie_with_every_baseline(table, copied):
    result = deadheat.combine(table.assign(**dict.fromkeys(WORKERS, table[copied])), keep=WORKERS)
    assert weights_of(result).to_numpy() == pytest.approx(0.2)
    assert (result.comparisons["p_value"] == 1).all()


@pytest.mark.slow
def test_equal_workers_with_lasting_errors_are_seldom_said_to_beat_the_average():
    claims = 0
    for seed in range(100):
        rng = np.random.default_rng(seed)
        shared, turbulence = signal.lfilter([0.4], [1, -0.9], rng.normal(size=(2, 150, 1)), axis=1)
        offers = shared + np.exp(turbulence / 2) * rng.normal(size=(150, 5))
        table = pd.DataFrame(offers, columns=WORKERS).assign(ds=range(150), y=0.0)
        claims += deadheat.combine(table).comparisons.loc["average", "verdict"] == "better"
    assert claims <= 5


def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_result(table, tmp_path):
    messy = table.assign(ds=table["ds"].dt.strftime("%d.%m.%Y"), year=2024, note="ok")
    messy = messy.rename(columns={"ds": "Datum", "y": "Actual"}).sample(frac=1, random_state=0)
    text = messy.to_csv(sep=";", decimal=",")
    (tmp_path / "w.csv").write_text(f"Prognosen\n\n{text};Total;1;2;3;4;5;6;;\n", "utf-8-sig")
    result = deadheat.combine(tmp_path / "w.csv")
    np.testing.assert_array_equal(weights_of(result), weights_of(deadheat.combine(table)))
    assert "note and year" in repr(result)


def test_letters_are_workers_but_counters_and_intervals_are_not(table):
    table = table.rename(columns={"alder": "H", "birch": "T"}).round({"H": 0, "T": 0})
    table = table.assign(unique_id="7", n=range(130), **{"elm-lo-90": table["elm"] - 3})
    result = deadheat.combine(table, ignore="Damson")
    assert list(result.next_weights.index) == ["H", "T", "cedar", "elm"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t.drop(columns="y"), "--actual-col"),
        (lambda t: t.drop(columns="ds"), "--time-col"),
        (lambda t: t[["ds", "y", "elm"]], "1 worker"),
        (lambda t: t.head(80), "20 epochs .* needs 30"),
        (lambda t: t.assign(y=np.nan), "0 epochs"),
        (lambda t: t.assign(ds=t["ds"].shift().bfill()), "2024-01-01 stands in rows 0 and 1"),
        (lambda t: t.assign(unique_id=["a", "b"] * 65), "2 series"),
        (lambda t: t.assign(elm=t["elm"].mask(t.index == 4, np.inf)), "Row 4, column elm"),
        (lambda t: t.assign(elm=t["elm"].astype(object).mask(t.index == 4, "late")), "'late'"),
        (lambda t: t.assign(elm=t["y"]), "elm equals the actuals"),
        (lambda t: t.join(pd.DataFrame(np.ones((130, 500)))), "limits are 500 workers"),
    ],
)
def test_bad_tables_are_named(table, spoil, message):
    with pytest.raises(InputError, match=message):
        deadheat.combine(spoil(table))


@pytest.mark.parametrize(
    "option", [{"scope": "all"}, {"spans": []}, {"spans": [0]}, {"warmup": 2}, {"alpha": np.nan}]
)
def test_bad_options_are_named(table, option):
    with pytest.raises(InputError, match=next(iter(option))):
        deadheat.combine(table, **option)


def test_without_the_extra_both_commands_say_how_to_get_it(table, monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    for call in (lambda: deadheat.combine(table), lambda: deadheat.reproduce("live")):
        with pytest.raises(InputError, match=r'pip install "\.\[live\]"'):
            call()


def test_command_prints_json_and_writes_files_in_which_names_stay_text(table, cli, tmp_path):
    names = {"alder": "<script>alert(1)</script>", "birch": "=1+1", "cedar": r"$\bad{$"}
    table.rename(columns=names).to_csv(tmp_path / "w.csv", index=False)
    run = cli(
        "combine", "w.csv", "--json", "--out", "out", "--spans", "7,3", "--scope", "Per-Worker"
    )
    expected = deadheat.combine(table, scope="per-worker", spans=[3, 7])
    assert list(json.loads(run.stdout)["next_weights"].values()) == list(expected.next_weights)
    forecasts, weights = (pd.read_csv(tmp_path / f"out/{n}.csv") for n in ("forecasts", "weights"))
    np.testing.assert_allclose(forecasts["combined"], expected.forecasts["combined"])
    assert "'=1+1" in weights and weights["ds"][0] == "2024-01-01"
    assert (tmp_path / "out/report.html").read_text().count("<script>") == 1  # the page's own


def test_report_fits_a_phone(table, tmp_path, open_page):
    deadheat.combine(table, out=tmp_path)
    page = open_page(tmp_path / "report.html", width=380)
    assert "70 epochs out of sample" in page.inner_text(".lead")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert page.evaluate("[...document.images].filter(i => i.naturalWidth).length") == 2
