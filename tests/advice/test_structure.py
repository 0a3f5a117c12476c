"""Advice on clusters, stages, boards and podiums, its levers, and the rules that it writes."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy import signal

import deadheat

QUESTION = {"models": 5, "effect": "12%", "noise": 0.3}


def fresh_power(advice, measure="sole_winner"):
    plan = advice.plan
    rows = deadheat.sweep(
        field="flat",
        gap=math.log1p(advice.effect) / 0.3,
        n_models=advice.n_models,
        n_series=advice.n_series,
        n_padding=0,
        procedures="confidence_set",
        clusters=dict(plan.clusters),
        format=dict(plan.format),
        prizes=plan.prizes,
        replications=8000,
        seed=7,
    )
    return rows.set_index("measure")["estimate"][measure]


@pytest.mark.parametrize(
    "options",
    [
        {"cluster_size": 12, "cluster_correlation": "20%"},
        {"stages": 4},
        {"public": "40%", "submissions": 5},
        {"public": 1, "submissions": 5},
        {"goal": "podium", "prizes": 2},
    ],
)
def test_each_option_is_calibrated_and_shown(options):
    advice = deadheat.advise(**QUESTION, **options)
    measure = "podium_right" if "goal" in options else "sole_winner"
    assert fresh_power(advice, measure) == pytest.approx(advice.power, abs=0.02)
    assert advice.power == pytest.approx(0.8, abs=0.02)
    assert advice.n_series == advice.n_clusters * options.get("cluster_size", 1)
    assert advice.evaluations == pytest.approx(fresh_power(advice, "evaluations"), rel=0.02)
    content = json.loads(json.dumps(advice.to_dict(), allow_nan=False))
    assert content["levers"] == [] and len(advice.curves) > 15


def test_related_series_cost_their_design_effect():
    advice = deadheat.advise(**QUESTION | {"effect": "5%"})
    related = advice.to_dict()["if_related"]
    assert related["n_series"] / advice.n_series == pytest.approx(2, rel=0.08)
    assert f"{related['n_series']:,}" in advice.sentences[1]
    assert deadheat.advise(**QUESTION, cluster_size=1).if_related is None


def test_the_largest_public_share_leaves_the_series_that_one_board_needs():
    needed = deadheat.advise(**QUESTION).n_series
    advice = deadheat.advise(**QUESTION, series=4 * needed, public=0.2)
    assert advice.largest_public_share == pytest.approx(0.75, abs=0.02)
    claims = [each.false_claims_if_it_decided.value for each in advice.submission_choices.values()]
    assert claims[0] < 0.06 and claims[-1] > 0.12


def test_every_lever_reaches_the_power_when_it_is_pulled():
    question = QUESTION | {"series": 125}
    advice = deadheat.advise(**question)
    assert not advice.reachable
    assert [each["lever"] for each in advice.levers][:4] == ["rounds", "entries", "effect", "goal"]
    for lever in advice.levers:
        again = deadheat.advise(**question | lever["options"], seed=3)
        assert again.power == pytest.approx(lever["power"], abs=0.02) and again.power > 0.78
    hopeless = deadheat.advise(**QUESTION | {"effect": "1%"}, series=50)
    assert [each["lever"] for each in hopeless.levers] == ["effect"]
    assert "More rounds would not do" in hopeless.sentences[1]


def rounds_pilot(correlation, persistence, n_series=150, n_rounds=30):
    rng = np.random.default_rng(0)
    shocks = rng.normal(size=(n_series, n_rounds + 50, 4))
    passing = signal.lfilter([(1 - correlation**2) ** 0.5], [1, -correlation], shocks, 1)[:, 50:]
    noise = (1 - persistence) ** 0.5 * passing + persistence**0.5 * rng.normal(
        size=(n_series, 1, 4)
    )
    logs = 0.2 * noise + rng.normal(size=(n_series, 1, 1)) + rng.normal(0, 0.1, (n_rounds, 4))
    dates = pd.date_range("2024-01-07", periods=n_rounds, freq="W")
    rows = pd.MultiIndex.from_product(
        [[f"s{i}" for i in range(n_series)], dates, list("abcd")], names=["series", "date", "model"]
    )
    return (
        pd.Series(np.exp(logs).ravel(), rows, name="mae")
        .reset_index()
        .sample(frac=1, random_state=0)
    )


@pytest.mark.parametrize(("correlation", "persistence"), [(0, 0), (0.6, 0.2), (0.3, 0.6)])
def test_a_pilots_rounds_tell_its_persistence_and_correlation(correlation, persistence):
    pilot = rounds_pilot(correlation, persistence)
    advice = deadheat.advise(models=4, series=50, effect="5%", pilot=pilot, windows=10)
    found = advice.noise.pilot_rounds
    assert found.n_rounds == 30 and advice.noise.sd == pytest.approx(0.2, rel=0.08)
    assert found[1:] == pytest.approx((correlation, persistence), abs=0.06)
    assert "estimated from the pilot's 30 rounds" in " ".join(advice.assumptions)


def clustered_pilot(n_clusters, seed):
    rng = np.random.default_rng(seed)
    sources = np.repeat(np.arange(n_clusters), rng.integers(1, 8, n_clusters))
    logs = rng.normal(0, 0.2, (n_clusters, 5))[sources] + rng.normal(0, 0.2, (len(sources), 5))
    table = pd.DataFrame(np.exp(logs)).add_prefix("m").add_prefix("s", axis=0)
    return table.assign(source=[f"source {each}" for each in sources])


def test_a_clustered_pilot_holds_on_new_clusters_that_compare_judges():
    advice = deadheat.advise(models=5, effect="20%", pilot=clustered_pilot(3000, 0))
    assert advice.n_series / advice.n_clusters == pytest.approx(4, rel=0.05)
    wins = []
    for seed in range(1, 301):
        table = clustered_pilot(advice.n_clusters, seed)
        table["m0"] /= 1.2
        wins.append(deadheat.compare(table).headline["contenders"] == ["m0"])
    assert np.mean(wins) == pytest.approx(advice.power, abs=0.07)


def test_a_clustered_pilot_lends_its_correlation_to_other_sizes():
    advice = deadheat.advise(models=5, effect="20%", pilot=clustered_pilot(800, 0), cluster_size=10)
    assert advice.plan.clusters.correlation == pytest.approx(0.5, abs=0.04)
    assert advice.n_series == 10 * advice.n_clusters


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"series": 20, "cluster_size": 5, "stages": 5}, "needs 5 clusters or more"),
        ({"public": 0}, "public=0"),
        ({"public": 30}, "public=30"),
        ({"stages": 3, "public": 0.3}, "not both"),
        ({"stages": 3, "goal": "equivalence"}, "cannot serve"),
        ({"prizes": 2}, "only with --goal podium"),
        ({"goal": "podium", "prizes": 5}, "5 prizes need more"),
        ({"cluster_correlation": 0.2}, "only with --cluster-size"),
    ],
)
def test_impossible_questions_are_refused(options, message):
    with pytest.raises(deadheat.InputError, match=message):
        deadheat.advise(**QUESTION, **options)


def test_compare_judges_by_the_rules_that_advise_writes(tmp_path):
    plan = {"procedure": "t_holm", "alpha": 0.1, "stages": 4, "cluster_size": 4}
    deadheat.advise(**QUESTION | {"models": 3}, **plan, out=tmp_path)
    table, rules = clustered_pilot(40, 1), tmp_path / "rules.yaml"
    table.iloc[0, 1] = None
    ruled = deadheat.compare(table, rules=rules, stage=2).to_dict()
    typed = {"procedures": "t_holm", "alpha": 0.1, "missing": "worst", "stage": "2/4"}
    assert ruled == deadheat.compare(table, **typed).to_dict()
    assert ruled["verdict"]["cluster"] == "source"
    assert 0.1 * 3 / 16 < ruled["alpha"] == ruled["stage"]["alpha"] < 0.1 * 4 / 16
    assert deadheat.audit(table, rules=rules, stage=2).verdict["procedure"]
    with pytest.raises(deadheat.InputError, match="plans 4 stages"):
        deadheat.compare(table, rules=rules)
    with pytest.raises(deadheat.InputError, match="should come in clusters"):
        deadheat.compare(table.drop(columns="source"), rules=rules, stage=2)
