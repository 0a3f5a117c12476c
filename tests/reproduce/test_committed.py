"""A small part of each committed study, run again. Reading its CSV alone would catch nothing."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import deadheat
from deadheat.app.studies import formats, m3_field, nn3, sensitivity
from deadheat.app.studies.live.settings import read_settings
from deadheat.app.sweep.request import compose_sweep
from deadheat.simulate.network.trial import run_trial

RESULTS = Path(__file__).parents[2] / "results"


def assert_same_estimates(fresh, committed):
    """Another processor may round a few draws the other way."""
    fresh, committed = (rows.set_index("measure")["estimate"] for rows in (fresh, committed))
    assert len(committed) >= 4
    np.testing.assert_allclose(fresh[committed.index], committed, atol=1e-3, rtol=1e-5)


@pytest.mark.parametrize("factor", sensitivity.FACTORS)
def test_a_point_of_each_sensitivity_curve(factor):
    size, settings = sensitivity.FACTORS[factor]
    fresh = deadheat.sweep(**sensitivity.BASE | settings | {size: (value := settings[size][2])})
    committed = pd.read_csv(RESULTS / "sensitivity/shifts.csv")
    assert_same_estimates(fresh, committed.query(f"factor == @factor and size == {value}"))


@pytest.mark.parametrize("name", formats.MISTAKES)
def test_a_point_of_each_format(name):
    mistake = formats.MISTAKES[name]
    settings = formats.settings(mistake, size := mistake.values[2], False) | {"gap": 0}
    fresh = deadheat.sweep(**settings).set_index("measure")["estimate"]["false_claim"]
    rows = pd.read_csv(RESULTS / f"formats/{name}.csv")
    committed = rows.query(f"not remedied and size == {size} and measure == 'false_claim'")
    assert committed["estimate"].item() == pytest.approx(fresh, abs=1e-3)


def test_a_point_of_the_nn3_power_curve():
    (design,) = compose_sweep((), nn3.SETTINGS).designs.values()
    gap = np.log1p(0.1) / design.population.pooled_sd
    fresh = deadheat.sweep(gap=gap, n_models=30, n_series=111, **nn3.SETTINGS)
    rows = pd.read_csv(RESULTS / "nn3/power.csv")
    assert_same_estimates(fresh, rows.query("n_models==30 & n_series==111 & effect_percent==10"))


def test_one_field_of_the_comparison_of_procedures():
    settings = {"population": "m3_like", "padding": "hopeless", "n_padding": 0, "gap": 0.3}
    fresh = deadheat.sweep(experiment="procedures", **settings).query("measure == 'sole_winner'")
    rows = pd.read_csv(RESULTS / "procedures/comparison.csv").dropna()
    committed = rows.query("population == 'm3_like' and n_padding == 0")
    assert list(fresh["procedure"]) == list(committed["procedure"])
    np.testing.assert_allclose(fresh["estimate"], committed["power"], atol=1e-3)


def test_the_m3_padding_follows_from_its_ranks():
    """The entries themselves are not in the repository; the full tests start from those."""
    ranks = pd.read_csv(RESULTS / "m3/ranks.csv")
    ranking = m3_field.with_ranks(tuple(ranks["model"]), ranks["mean_rank"].to_numpy())
    assert m3_field.contenders(ranking) == list(ranks.query("contender")["model"])
    for row in pd.read_csv(RESULTS / "m3/padding.csv").itertuples():
        field = m3_field.padded(ranking, row.hopeless)
        assert field.nemenyi.distance == pytest.approx(row.critical_distance, rel=1e-5)
        assert (len(m3_field.contenders(field)), len(field.groups)) == (row.contenders, row.groups)


@pytest.mark.parametrize("n_forecasters", [0, 2])
def test_one_seed_of_the_live_study(n_forecasters, library):
    if n_forecasters:
        library("lightgbm")
    settings = read_settings([])
    trial = run_trial(settings.network, settings.configurations[-1::-30][:n_forecasters], seed=1)
    fresh = np.log(pd.DataFrame(trial.losses)).mean()
    committed = pd.read_csv(RESULTS / "live/seeds.csv", index_col="seed").loc[1]
    assert len(fresh) == 3 + n_forecasters
    np.testing.assert_allclose(fresh, committed[fresh.index], atol=1e-3)
