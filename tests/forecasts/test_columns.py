"""Columns that could be taken for what they are not, and histories that could be cut wrongly."""

import numpy as np
import pandas as pd
import pytest

import deadheat
from deadheat import InputError


def backtest(source, **more):
    return deadheat.backtest(source, **{"horizon": 3, "models": "naive,drift"} | more)


def saved(table, folder):
    table.to_csv(folder / "table.csv", index=False)
    return folder / "table.csv"


SPLIT_TIMES = {
    "date and time": ("h", {"Date": "%d/%m/%Y", "Time": "%H:%M"}),
    "date and hour": ("h", {"date": "%Y-%m-%d", "hour": "%H"}),
    "all apart": ("h", {"year": "%Y", "month": "%m", "day": "%d", "hour": "%H"}),
    "year and week": ("W-MON", {"year": "%G", "week": "%V"}),
}


@pytest.mark.parametrize("n_series", [1, 2])
@pytest.mark.parametrize("split", SPLIT_TIMES)
def test_times_in_several_columns_are_joined(make_series, split, n_series, tmp_path):
    frequency, parts = SPLIT_TIMES[split]
    table = make_series([400] * n_series, frequency=frequency)
    apart = table.assign(**{name: table["ds"].dt.strftime(f) for name, f in parts.items()})
    apart = apart.drop(columns=["ds"] if n_series > 1 else ["ds", "unique_id"])
    found, expected = (backtest(t).forecasts for t in (saved(apart, tmp_path), table))
    assert found["ds"].tolist() == expected["ds"].tolist()
    np.testing.assert_allclose(found["drift"], expected["drift"])


def test_the_time_of_a_daily_reading_is_not_joined(make_series):
    table = make_series(frequency="D")
    result = backtest(table.assign(time=[f"08:{n % 60:02}" for n in table.index]))
    pd.testing.assert_frame_equal(result.forecasts, backtest(table).forecasts)


def test_a_series_with_two_index_levels(make_series):
    table = make_series()
    indexed = table.set_index(["unique_id", "ds"])["y"]
    pd.testing.assert_frame_equal(backtest(indexed).forecasts, backtest(table).forecasts)


@pytest.mark.parametrize("name", ["lower", "Hi 95", "lo80", "alder_q0.9", "alder_error", "actual"])
def test_bounds_errors_and_copied_actuals_are_no_models(forecasts, name):
    errors = deadheat.score(forecasts.assign(**{name: forecasts["y"]}))
    assert list(errors.columns[2:]) == ["alder", "birch"]


def test_a_model_may_be_called_model(forecasts, tmp_path):
    errors = deadheat.score(saved(forecasts.rename(columns={"alder": "Model"}), tmp_path))
    np.testing.assert_allclose(errors["Model"], deadheat.score(forecasts)["alder"])


def test_names_guarded_against_formulas_still_match_their_history(make_series, tmp_path):
    table = make_series().replace({"s0": "-5", "s1": "=A1"})
    result = backtest(table, metric="mase")
    result.save(tmp_path / "out", report=False)
    errors = deadheat.score(tmp_path / "out" / "forecasts.csv", "mase", history=table)
    assert errors["series"].tolist() == ["-5", "=A1", "s2", "s3"]
    np.testing.assert_allclose(errors["drift"], result.errors["drift"])


@pytest.mark.parametrize("held_out", [0, 9])
def test_steps_cut_the_history_at_the_origin(make_series, held_out):
    table = make_series()
    third_steps = backtest(table).forecasts[2::3].assign(step=3).drop(columns="cutoff")
    history = table[table.groupby("unique_id").cumcount(ascending=False) >= held_out]
    y, first = table["y"].to_numpy()[: 60 - 9], third_steps.head(3)
    expected = abs(first["naive"] - first["y"]).mean() / abs(y[12:] - y[:-12]).mean()
    errors = deadheat.score(third_steps, "mase", history=history)
    assert errors["naive"][0] == pytest.approx(expected)


def test_a_history_that_cannot_be_cut_may_not_hold_the_actuals(make_series):
    table = make_series()
    undated = backtest(table, windows=1).forecasts.drop(columns=["ds", "cutoff"])
    with pytest.raises(InputError, match="ends with the very actuals"):
        deadheat.score(undated.assign(step=[1, 2, 3] * 4), "mase", history=table)


def test_a_lone_series_is_not_scaled_by_another(make_series):
    table = make_series([60])
    forecasts = backtest(table).forecasts
    unnamed = deadheat.score(forecasts, "mase", history=table.drop(columns="unique_id"))
    pd.testing.assert_frame_equal(unnamed, deadheat.score(forecasts, "mase", history=table))
    with pytest.raises(InputError, match="history is absent"):
        deadheat.score(forecasts, "mase", history=table.assign(unique_id="other"))


def test_a_history_that_is_flat_but_for_round_off_has_no_mase(make_series):
    table = make_series()
    table.loc[:50, "y"] = np.where(np.arange(51) % 5, 0.3, 0.1 + 0.2)
    with pytest.raises(InputError, match=r"repeats exactly, in 1 series: s0"):
        backtest(table, metric="mase").errors.mean()


@pytest.mark.parametrize(
    "settings", [{"windows": None}, {"gap": None}, {"models": {"A": "naive", "a": "drift"}}]
)
def test_impossible_settings_are_named(make_series, settings):
    with pytest.raises(InputError, match=r"whole number|name 'a'"):
        backtest(make_series(), **settings)
