"""Noise from a pilot, and windows as a design choice."""

import math

import numpy as np
import pandas as pd
import pytest

import deadheat
from deadheat.simulate.populations.pilot import Pilot

QUESTION = {"models": 4, "effect": "15%"}


def pilot(n_series=400, n_models=6, sd=0.3, seed=0):
    rng = np.random.default_rng(seed)
    logs = rng.normal(0, sd, (n_series, n_models)) + rng.normal(2, 1, (n_series, 1))
    return pd.DataFrame(np.exp(logs), columns=[f"m{i}" for i in range(n_models)])


def test_a_normal_pilot_gives_the_advice_of_its_noise():
    from_pilot = deadheat.advise(pilot=pilot(2000), **QUESTION)
    assert from_pilot.noise.sd == pytest.approx(0.3, rel=0.02)
    stated = deadheat.advise(noise=0.3, **QUESTION)
    assert from_pilot.n_series == pytest.approx(stated.n_series, rel=0.06)


def test_a_pilots_own_gaps_and_column_order_play_no_part():
    table = pilot()
    shifted = (table * [1, 2, 3, 4, 5, 6]).iloc[:, ::-1]
    one, other = (deadheat.advise(pilot=each, **QUESTION) for each in (table, shifted))
    assert one.n_series == other.n_series


def test_small_pilots_do_not_understate_the_noise_and_know_their_doubt():
    from deadheat.analysis.loading import load_table
    from deadheat.app.advise.noise import noise_of

    question = deadheat.advise(noise=0.3, **QUESTION).question.model_copy(update={"noise": None})
    tables = (load_table(pilot(8, seed=seed)) for seed in range(60))
    noises = [noise_of(question, table) for table in tables]
    variances = np.array([noise.sd**2 for noise in noises]) / 0.3**2
    assert variances.mean() == pytest.approx(1, abs=0.07)
    assert np.mean([noise.doubt for noise in noises]) == pytest.approx(variances.std(), rel=0.3)


def test_scores_take_an_effect_in_their_own_unit():
    scores = np.log(pilot())
    raw = deadheat.advise(models=4, effect=math.log(1.15), pilot=-scores, higher_is_better=True)
    assert raw.n_series == pytest.approx(deadheat.advise(pilot=pilot(), **QUESTION).n_series, abs=1)
    with pytest.raises(deadheat.InputError, match="own unit"):
        deadheat.advise(pilot=scores, higher_is_better=True, **QUESTION)


def test_forecasts_are_scored_and_averaged_within_each_series():
    rng = np.random.default_rng(0)
    rows = pd.MultiIndex.from_product(
        [[f"s{i:02}" for i in range(30)], [10, 12, 14], [1, 2]], names=["unique_id", "cutoff", "ds"]
    ).to_frame(index=False)
    rows["ds"] += rows["cutoff"]
    rows["y"] = rng.normal(100, 5, len(rows))
    models = ["a", "b", "c"]
    rows[models] = rows[["y"]].to_numpy() + rng.normal(0, 2, (len(rows), 3))
    errors = rows[models].sub(rows["y"], axis=0).abs().groupby(rows["unique_id"]).mean()
    from_forecasts = deadheat.advise(pilot=rows, metric="mae", **QUESTION)
    assert from_forecasts.n_series == deadheat.advise(pilot=errors, **QUESTION).n_series


def test_a_pilots_windows_are_not_averaged_twice():
    as_it_is = deadheat.advise(pilot=pilot(), **QUESTION)
    same = deadheat.advise(pilot=pilot(), windows=3, pilot_windows=3, **QUESTION)
    assert same.n_series == pytest.approx(as_it_is.n_series, abs=1)
    assert same.window_choices[1].series.plan.n_series > 1.2 * same.n_series
    with pytest.raises(deadheat.InputError, match="--pilot-windows"):
        deadheat.advise(pilot=pilot(), windows=3, **QUESTION)


@pytest.mark.parametrize(("correlation", "persistence"), [(0, 0), (0.5, 0.3), (0.9, 0), (0, 1)])
def test_windows_save_series_as_their_covariance_says(correlation, persistence):
    question = {"models": 3, "effect": "5%", "noise": 0.3, "procedure": "t_holm"}
    one = deadheat.advise(**question)
    four = deadheat.advise(windows=4, correlation=correlation, persistence=persistence, **question)
    lags = np.abs(np.subtract.outer(range(4), range(4)))
    variance = (persistence + (1 - persistence) * correlation**lags).mean()
    assert four.n_series / one.n_series == pytest.approx(variance, rel=0.04)


def test_counting_windows_as_series_makes_false_claims():
    advice = deadheat.advise(noise=0.3, windows=8, procedure="nemenyi", **QUESTION)
    choice = advice.window_choices[8]
    assert choice.averaged.value == pytest.approx(0.05, abs=0.02)
    assert 0.25 < choice.counted_as_series.value < 0.87
    assert any("Never count windows as series" in sentence for sentence in advice.sentences)


@pytest.mark.slow
def test_m3_pilots_of_100_series_hold_on_the_other_series(shared):
    table = pd.read_csv(shared / "data/m3/m3_monthly_smape.csv", index_col=0)
    rng, powers = np.random.default_rng(1), []
    for _ in range(25):
        shuffled = table.iloc[rng.permutation(len(table))]
        advice = deadheat.advise(models=5, effect="10%", pilot=shuffled[:100])
        fresh = deadheat.sweep(
            population={"name": "pilot", "file": shuffled[100:]},
            field="flat",
            procedures="confidence_set",
            gap=math.log(1.1) / Pilot(file=shuffled[100:]).pooled_sd,
            n_models=5,
            n_series=advice.n_series,
            n_padding=0,
            replications=2000,
            seed=5,
        )
        powers.append(fresh.set_index("measure").loc["sole_winner", "estimate"])
    assert np.mean(powers) == pytest.approx(0.8, abs=0.05)
