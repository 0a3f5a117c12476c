"""Metrics of quantiles, samples and probabilities, against independent answers."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import deadheat
from deadheat import InputError

LEVELS = np.array([0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975])
RNG = np.random.default_rng(0)
ACTUAL = RNG.normal(10, 2, 24).round(1)
QUANTILES = np.sort(RNG.normal(10, 2, (24, 7)))
SAMPLES = RNG.normal(10, 2, (24, 9)).round(1)
CHANCES, OUTCOMES = RNG.dirichlet(np.ones(4), 24), RNG.integers(1, 5, 24)


def long(actual, values, column, levels, each=1):
    """Forecast i is of series i // each."""
    rows = np.arange(len(actual)).repeat(values.shape[1])
    keys = {"series": [f"s{row // each:03}" for row in rows], "ds": 100 + rows % each}
    given = {column: np.tile(levels, len(actual)), "predicted": values.ravel()}
    return pd.DataFrame({**keys, "model": "m", "observed": actual[rows], **given})


def scores(table, metric, **options):
    return deadheat.score(table, metric, **options)["m"].to_numpy()


OF_QUANTILES = long(ACTUAL, QUANTILES, "quantile_level", LEVELS)
OF_SAMPLES = long(ACTUAL, SAMPLES, "sample_id", range(9))
OF_CHANCES = long(OUTCOMES, CHANCES, "predicted_label", [1, 2, 3, 4])


def test_wis_and_its_parts_follow_the_definition_by_intervals():
    y, median, alphas = ACTUAL[:, None], QUANTILES[:, 3], 2 * LEVELS[:3]
    lower, upper = QUANTILES[:, :3], QUANTILES[:, :3:-1]
    parts = {
        "dispersion": (alphas / 2 * (upper - lower)).sum(axis=1),
        "overprediction": (lower - y).clip(0).sum(axis=1) + (median - ACTUAL).clip(0) / 2,
        "underprediction": (y - upper).clip(0).sum(axis=1) + (ACTUAL - median).clip(0) / 2,
    }
    for name, total in (parts | {"wis": sum(parts.values()), None: sum(parts.values())}).items():
        np.testing.assert_allclose(scores(OF_QUANTILES, name), total / 3.5, atol=1e-12)
    assert deadheat.score(OF_QUANTILES)["metric"][0] == "wis"


def test_scaled_and_weighted_losses():
    table = long(ACTUAL, QUANTILES, "quantile_level", LEVELS, each=12)
    past = RNG.normal(10, 2, (2, 30))
    history = pd.DataFrame(
        {"series": np.repeat(["s000", "s001"], 30), "ds": [*range(30)] * 2, "y": past.ravel()}
    )
    scale, miss = np.abs(past[:, 2:] - past[:, :-2]).mean(axis=1), ACTUAL[:, None] - QUANTILES
    pinball = (miss * (LEVELS - (miss < 0))).reshape(2, -1).mean(axis=1)

    def interval(i):
        outside = (-miss[:, i]).clip(0) + miss[:, -1 - i].clip(0)
        return (miss[:, i] - miss[:, -1 - i] + outside / LEVELS[i]).reshape(2, -1).mean(axis=1)

    expected = {"pinball": pinball, "spl": pinball / scale, "sql": 2 * pinball / scale}
    expected |= {"wql": 2 * pinball / ACTUAL.reshape(2, -1).mean(axis=1)}
    expected |= {"interval_score": interval(0), "interval_score_80": interval(1)}
    expected |= {"msis": interval(0) / scale, "msis_50": interval(2) / scale}
    for name, values in expected.items():
        np.testing.assert_allclose(scores(table, name, history=history, season=2), values)


def test_crps_is_the_energy_form():
    near = np.abs(SAMPLES - ACTUAL[:, None]).mean(axis=1)
    apart = np.abs(SAMPLES[:, None] - SAMPLES[:, :, None]).sum(axis=(1, 2)) / 2
    np.testing.assert_allclose(scores(OF_SAMPLES, None), near - apart / 81)
    np.testing.assert_allclose(scores(OF_SAMPLES, "fair_crps"), near - apart / 72)
    np.testing.assert_allclose(scores(OF_SAMPLES, "mae"), abs(np.median(SAMPLES, 1) - ACTUAL))


def test_scores_of_probabilities():
    happened = np.eye(4)[OUTCOMES - 1]
    np.testing.assert_allclose(scores(OF_CHANCES, None), ((CHANCES - happened) ** 2).sum(1))
    np.testing.assert_allclose(scores(OF_CHANCES, "log"), -np.log(CHANCES[happened == 1]))
    ranked = ((CHANCES - happened).cumsum(axis=1) ** 2).sum(axis=1)
    np.testing.assert_allclose(scores(OF_CHANCES, "rps"), ranked)
    words = dict(enumerate(["none", "low", "high", "dire"], 1))
    named = OF_CHANCES.assign(
        **{c: OF_CHANCES[c].map(words) for c in ("observed", "predicted_label")}
    )
    with pytest.raises(InputError, match="categories in order"):
        scores(named, "rps")
    shuffled = named.sample(frac=1, random_state=0)
    np.testing.assert_allclose(scores(shuffled, "rps", categories=words.values()), ranked)


def test_one_probability_of_an_event():
    table = pd.DataFrame({"unique_id": [*"abc"], "ds": 1, "y": [1, 0, 1], "m": [0.8, 0.4, 0.0]})
    np.testing.assert_allclose(scores(table, "brier"), [0.04, 0.16, 1])
    np.testing.assert_allclose(scores(table, "log_score"), [-np.log(0.8), -np.log(0.6), np.inf])
    with pytest.raises(InputError, match="negative or do not sum to 1: m for a"):
        scores(table.assign(m=[80, 0.4, 0]), "brier")
    with pytest.raises(InputError, match="actuals of 0 or 1"):
        scores(table.assign(y=2), "brier")


@pytest.mark.slow
def test_against_scoringrules(library):
    rules = library("scoringrules")
    expected = [
        (OF_QUANTILES, "wis", rules.crps_quantile(ACTUAL, QUANTILES, LEVELS)),
        (OF_QUANTILES, "pinball", rules.quantile_score(ACTUAL[:, None], QUANTILES, LEVELS).mean(1)),
        (OF_QUANTILES, "interval_score", rules.interval_score(ACTUAL, *QUANTILES.T[[0, 6]], 0.05)),
        (OF_SAMPLES, "crps", rules.crps_ensemble(ACTUAL, SAMPLES, estimator="nrg")),
        (OF_SAMPLES, "fair_crps", rules.crps_ensemble(ACTUAL, SAMPLES, estimator="fair")),
        (OF_CHANCES, "rps", rules.rps_score(OUTCOMES, CHANCES)),
    ]
    for table, metric, values in expected:
        np.testing.assert_allclose(scores(table, metric), values, err_msg=metric)


@given(st.floats(-1, 1), st.floats(0.4, 2.5))
def test_the_true_distribution_has_the_best_expected_score(shift, spread):
    """The expectation is over 400 evenly spaced quantiles of the truth, so it has no noise."""
    actual = stats.norm.ppf((np.arange(400) + 0.5) / 400)
    edges, grid = (
        np.array([-np.inf, *stats.norm.ppf([0.2, 0.5, 0.9]), np.inf]),
        np.arange(0.5, 20) / 20,
    )

    def expected(forecast):
        cases = [
            (actual, forecast.ppf(LEVELS), "quantile_level", LEVELS, ["wis", "interval_score"]),
            (actual, forecast.ppf(grid), "sample_id", range(20), ["crps"]),
            (
                edges.searchsorted(actual),
                np.diff(forecast.cdf(edges)),
                "predicted_label",
                [1, 2, 3, 4],
                ["brier", "log_score", "rps"],
            ),
        ]
        return np.concatenate(
            [
                scores(long(y, np.tile(v, (400, 1)), c, at, 400), names)
                for y, v, c, at, names in cases
            ]
        )

    assert (expected(stats.norm()) <= expected(stats.norm(shift, spread)) + 1e-12).all()


def test_a_function_of_the_users():
    def widest(actual, values, levels):
        return values[levels.argmax()] - values[levels.argmin()]

    np.testing.assert_allclose(scores(OF_QUANTILES, widest), np.ptp(QUANTILES, axis=1))
    table = pd.DataFrame({"unique_id": "a", "ds": [1, 2], "y": [10, 20], "m": [13, 16]})
    functions = [
        lambda y, f: np.abs(y - f),
        lambda y, f: max(f - y, 0),
        lambda y, f: np.sqrt(np.mean((y - f) ** 2)),
    ]
    np.testing.assert_allclose(scores(table, functions), [3.5, 1.5, 12.5**0.5])
    with pytest.raises(InputError, match="ZeroDivisionError"):
        scores(table, lambda y, f: 1 / 0)


@pytest.mark.parametrize(
    ("table", "metric", "message"),
    [
        (OF_QUANTILES, "coverage", "cannot rank"),
        (OF_QUANTILES, "crps", "cannot be taken of quantiles"),
        (OF_QUANTILES, "interval_score_60", "No forecast has a quantile at 0.2"),
        (OF_QUANTILES.query("quantile_level != 0.5"), "mae", "no median"),
        (OF_QUANTILES.query("quantile_level > 0.1"), "dispersion", "pair up"),
        (OF_QUANTILES.eval("quantile_level = 100 * quantile_level"), "wis", "between 0 and 1"),
        (OF_CHANCES, "mae", "cannot be taken of probabilities"),
        (OF_CHANCES.assign(observed=7), "brier", "none of the categories"),
        (OF_CHANCES.eval("predicted = 0.9 * predicted"), "brier", "do not sum to 1: m for s000"),
        (pd.concat([OF_SAMPLES, OF_SAMPLES[:1]]), "crps", "more than once: m for s000"),
        (pd.DataFrame({"ds": [1, 2], "y": [1, 2], "m": [2, 2]}), "wis", "point forecasts"),
    ],
)
def test_refusals(table, metric, message):
    with pytest.raises(InputError, match=message):
        deadheat.score(table, metric)
