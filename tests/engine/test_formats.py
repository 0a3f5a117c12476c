"""Formats against a plain loop over `compare` on the same draws, and against closed forms."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import deadheat
from deadheat.analysis.procedures import looks
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.simulate import batches
from deadheat.simulate.populations.draws import draw_tables
from deadheat.simulate.populations.scenario import Cell
from deadheat.simulate.populations.submissions import Submissions

NAMING = ["nemenyi", "confidence_set", "wilcoxon_holm", "t_holm", "sign_holm"]
SMALL = {"n_models": 4, "n_padding": 0, "gap": 0.5, "replications": 24, "population": "heavy_tails"}
FORMATS = [
    {"clusters": {"size": 4}},
    {"clusters": {"size": 4, "ignored": True}},
    {"format": "stages", "clusters": {"size": 3}},
    {"format": {"name": "public_private", "submissions": 3}, "clusters": {"size": 2}},
    {"format": {"name": "public_private", "submissions": 3, "public": 1, "who": 2}},
]


def measures(**settings):
    return deadheat.sweep(**settings).set_index("measure")[["estimate", "mcse"]]


def is_near(found, expected):
    return abs(found["estimate"] - expected) < 4 * found["mcse"]


def judged(logs, procedure, models=None, **options):
    """Up to ten rows, a real table and a simulated one meet the same sign vectors."""
    names = tuple(map(str, range(logs.shape[1]) if models is None else models))
    table = ErrorTable(np.exp(logs.astype(float)), tuple(map(str, range(len(logs)))), names)
    return deadheat.compare(table, procedures=procedure, **options)


@pytest.mark.parametrize("procedure", NAMING)
@pytest.mark.parametrize("spend", [True, False])
def test_stages_are_compare_at_each_look(design, procedure, spend):
    n_series, gap = (9, 1.5) if procedure == "confidence_set" else (45, 0.5)
    settings = SMALL | {"n_series": n_series, "gap": gap, "procedures": procedure, "alpha": 0.2}
    settings["format"] = {"name": "stages", "count": 3, "spend": spend}
    rows = []
    for logs in design(**settings).scenarios[0].errors(Cell(n_series, 4), 0, range(24)):
        left, evaluations = [0, 1, 2, 3], 0
        for look in (1, 2, 3):
            if len(left) > 1:
                evaluations += len(left) * n_series // 3
                seen, stage = logs[: look * n_series // 3, left], f"{look}/3" if spend else None
                verdict = judged(seen, procedure, left, alpha=0.2, stage=stage).headline
                left = sorted(map(int, verdict["contenders"]))
        outcome = {"sole_winner": left == [0], "false_claim": 0 not in left}
        rows.append(outcome | {"n_contenders": len(left), "evaluations": evaluations})
    expected = pd.DataFrame(rows).mean()
    assert 0 < expected["evaluations"] < 4 * n_series
    np.testing.assert_allclose(measures(**settings)["estimate"][expected.index], expected)


@pytest.mark.parametrize("procedure", [*NAMING, "anom"])
@pytest.mark.parametrize("n_series", [36, 38])
def test_heeded_clusters_are_compare_on_their_series(design, procedure, n_series):
    settings = SMALL | {"n_series": n_series, "procedures": procedure, "alpha": 0.2}
    as_series = design(**settings, clusters={"size": 4, "ignored": True}).scenarios[0]
    scores, kept = [], []
    for logs in as_series.errors(Cell(n_series, 4), 0, range(24)):
        table = pd.DataFrame(np.exp(logs.astype(float))).add_prefix("m").add_prefix("s", axis=0)
        table["cluster"] = [f"c{series // 4}" for series in range(n_series)]
        verdict = deadheat.compare(table, alpha=0.2, cluster="required").verdict(procedure)
        scores.append(verdict.scores[0])
        kept.append(
            verdict.false_claim(0.5 * np.arange(4))[0]
            if procedure == "anom"
            else verdict.contenders.sum()
        )
    found, scores = measures(**settings, clusters={"size": 4})["estimate"], np.array(scores)
    assert found["best_leads"] == pytest.approx((scores[:, 0] < scores[:, 1:].min(axis=1)).mean())
    assert found["false_claim" if procedure == "anom" else "n_contenders"] == pytest.approx(
        np.mean(kept)
    )


def best_submissions(scenario, n_series, count, who):
    """Every submission is drawn in full, and each team keeps its lowest mean."""
    scenario = replace(scenario, submissions=Submissions(count, 0.5, who), n_series=n_series)
    recipe, tables = scenario.lineup(4, 0, 0, range(24)).recipe, []
    for submission in range(count):
        recipe.kept[:] = submission
        tables.append(draw_tables(recipe, n_series)[:24])
    best = np.mean(tables, axis=2, dtype=float).argmin(axis=0)
    return np.take_along_axis(np.array(tables), best[None, :, None], axis=0)[0]


@pytest.mark.parametrize("procedure", ["confidence_set", "t_holm"])
@pytest.mark.parametrize("who", ["all", 2])
def test_two_boards_are_compare_on_each(design, procedure, who):
    settings = SMALL | {"n_series": 30, "procedures": procedure, "alpha": 0.2, "prizes": 2}
    settings["format"] = {"name": "public_private", "public": 0.7, "submissions": 5, "who": who}
    scenario, rows = design(**settings).scenarios[0], []
    public = best_submissions(replace(scenario, public=True), 21, 5, None if who == "all" else who)
    for boards in zip(public, scenario.errors(Cell(9, 4), 0, range(24)), strict=True):
        before, after = (judged(logs, procedure, alpha=0.2).standing for logs in boards)
        rows.append(
            {
                "shake_up": np.abs(before.places - after.places).mean(),
                "public_leader_wins": before.leaders == after.leaders,
                "podium_right": set(after.places[:2]) == {1, 2},
                "n_contenders": len(after.contenders),
                "evaluations": 120,
            }
        )
    expected = pd.DataFrame(rows).mean()
    np.testing.assert_allclose(measures(**settings)["estimate"][expected.index], expected)


@pytest.mark.parametrize("procedure", ["nemenyi", "sign_holm", "wilcoxon_holm"])
def test_an_open_board_is_compare_on_the_kept_submissions(design, procedure):
    settings = SMALL | {"n_series": 40, "procedures": procedure, "gap": 0.3}
    settings["population"] = {"name": "m3_like", "tie_rate": 0}
    settings["format"] = {"name": "public_private", "public": 1, "submissions": 8}
    tables = best_submissions(design(**settings).scenarios[0], 40, 8, None)
    found = measures(**settings)["estimate"]
    kept = [len(judged(logs, procedure).headline["contenders"]) for logs in tables]
    assert found["n_contenders"] == pytest.approx(np.mean(kept)) and "shake_up" not in found


@pytest.mark.parametrize("procedure", ["nemenyi", "t_holm"])
@pytest.mark.parametrize("k", [2, 7])
def test_equal_entries_shake_up_as_random_orders_do(procedure, k):
    sizes = {"n_models": k, "n_series": 14, "n_padding": 0, "gap": 0, "replications": 20_000}
    board = {"name": "public_private", "submissions": 4}
    found = measures(**sizes, procedures=procedure, format=board)
    assert is_near(found.loc["shake_up"], (k**2 - 1) / (3 * k))
    assert is_near(found.loc["public_leader_wins"], 1 / k)


def test_the_best_of_many_submissions_gains_as_the_lowest_of_related_normals():
    board = {"name": "public_private", "public": 1, "submissions": 10, "who": 2, "closeness": 0.3}
    sizes = {"n_models": 2, "n_series": 50, "n_padding": 0, "gap": 0.2, "replications": 40_000}
    # The true best must be ahead of all ten. Its ten leads share its noise and the rival team's.
    lead = stats.multivariate_normal(np.zeros(10), 1.3 + 0.7 * np.eye(10), seed=0)
    expected = lead.cdf(np.full(10, 0.2 * 50**0.5))
    assert is_near(measures(**sizes, procedures="t_holm", format=board).loc["best_leads"], expected)


PILOT = pd.DataFrame(np.exp(np.random.default_rng(0).normal(size=(900, 4)))).add_prefix("m")
PILOT.index = [f"s{row:03}" for row in PILOT.index]


@pytest.mark.parametrize(
    "population", ["normal", "heavy_tails", "m3_like", {"name": "pilot", "file": PILOT}]
)
@pytest.mark.parametrize("ignored", [False, True])
def test_the_design_effect_is_one_plus_m_minus_one_times_r(design, population, ignored):
    def variance(**clusters):
        scenario = design(population=population, clusters=clusters, gap=0).scenarios[0]
        means = scenario.errors(Cell(63, 3), 0, range(6000), sums=True).sum(axis=1, dtype=float)
        return np.var(means[:, 0] - means[:, 1]) * (1 if ignored else clusters["size"] ** 2)

    # Ten clusters of six series, and one of three.
    expected = (60 * (1 + 5 * 0.4) + 3 * (1 + 2 * 0.4)) / 63
    ratio = variance(size=6, correlation=0.4, ignored=ignored) / variance(size=1)
    assert ratio == pytest.approx(expected, rel=0.08)


def test_a_pilots_clusters_are_resampled_whole(design):
    sources = np.repeat(np.arange(12), [1, 2, 6] * 4)
    table = PILOT[: len(sources)].assign(cluster=[f"c{each:02}" for each in sources])
    settings = {
        "population": {
            "name": "pilot",
            "file": table,
            "best": "m0",
            "reading": {"cluster": "cluster"},
        },
        "n_models": 4,
    }
    residuals = np.log(table.iloc[:, :4]).pipe(lambda logs: logs.sub(logs.mean(axis=1), axis=0))
    sd = design(**settings).population.pooled_sd
    own = ((residuals - residuals.mean())["m0"] / sd).to_numpy()

    def drawn(gap, **clusters):
        scenario = design(**settings, field="flat", gap=gap, clusters=clusters).scenarios[0]
        errors = scenario.errors(Cell(300, 4), 0, range(5), sums=True)
        return errors[..., 0] - errors.mean(axis=2)

    for values in drawn(0, ignored=True):
        rows = np.abs(values[:, None] - own).argmin(axis=1)
        ends = np.flatnonzero(np.diff(sources, append=12))
        for row, following in pairwise(rows):
            assert following == row + 1 or (row in ends and (following - 1) % len(own) in ends)
    # A cluster's sum holds the gap once for each of its series; the mean size is three.
    sums = np.bincount(sources, own - 0.75 * 0.4) / 3
    assert drawn(0.4).shape == (5, 100)
    assert np.abs(drawn(0.4)[..., None] - sums).min(axis=2).max() < 1e-5


@given(st.integers(2, 5), st.sampled_from([0.01, 0.05, 0.2]))
def test_two_entries_levels_spend_exactly_what_is_planned(n_looks, alpha):
    times = np.arange(1, n_looks + 1)
    bounds = stats.norm.isf([looks.level(look, n_looks, 2, alpha) / 2 for look in times])
    correlations = np.sqrt(np.minimum.outer(times, times) / np.maximum.outer(times, times))
    walk = stats.multivariate_normal(cov=correlations, seed=0)
    assert 1 - walk.cdf(bounds, lower_limit=-bounds) == pytest.approx(alpha, rel=0.01)
    assert looks.level(1, n_looks, 2, alpha) == pytest.approx(alpha / n_looks**2, rel=0.01)
    spent_last = alpha * (1 - (1 - 1 / n_looks) ** 2)
    assert spent_last < looks.level(n_looks, n_looks, 30, alpha) < 2 * stats.norm.sf(bounds[-1])


@pytest.mark.parametrize("procedure", ["confidence_set", "nemenyi"])
@pytest.mark.parametrize("k", [2, 8])
def test_spending_keeps_false_claims_at_alpha_and_peeking_does_not(procedure, k):
    def claims(spend):
        sizes = {"n_models": k, "n_series": 400, "n_padding": 0, "gap": 0, "replications": 4000}
        stages = {"name": "stages", "count": 10, "spend": spend}
        return measures(**sizes, procedures=procedure, format=stages).loc["false_claim"]

    spending = claims(True)
    assert 0.03 < spending["estimate"] < 0.05 + 3 * spending["mcse"]
    assert 0.16 < claims(False)["estimate"] < 0.25


@pytest.mark.parametrize(("field", "gap", "most"), [("ladder", 0.2, 0.4), ("flat", 0.28, 0.85)])
def test_stages_save_evaluations_at_equal_power(field, gap, most):
    shared = {"n_models": 10, "n_padding": 0, "procedures": "confidence_set", "replications": 4000}
    one, staged = (
        measures(**shared, field=field, gap=gap, n_series=n_series, format=name)["estimate"]
        for n_series, name in [(400, "single"), (460, "stages")]
    )
    assert staged["sole_winner"] >= one["sole_winner"]
    assert staged["evaluations"] < most * one["evaluations"] == most * 4000


def test_a_flat_podium_follows_its_integral():
    sizes = {"n_models": 8, "n_series": 60, "n_padding": 0, "gap": 0.4, "replications": 20_000}
    found = measures(**sizes, field="flat", prizes=3, procedures="t_holm")
    normal, lead = stats.norm(), 0.4 * 60**0.5
    expected = normal.expect(lambda z: 3 * normal.cdf(z) ** 2 * normal.sf(z - lead) ** 5)
    assert is_near(found.loc["podium_right"], expected) and "sole_winner" not in found.index


@pytest.mark.parametrize("settings", FORMATS)
@pytest.mark.parametrize("population", ["normal", "m3_like"])
def test_a_cell_is_the_same_in_any_grid_batch_or_thread(settings, population, monkeypatch):
    settings = settings | {"population": population, "replications": 100, "gap": 0.6}
    settings["procedures"] = ["nemenyi", "confidence_set"]
    alone = deadheat.sweep(n_models=5, n_series=[36, 50], n_padding=2, threads=1, **settings)
    monkeypatch.setattr(batches, "_MOST_REPLICATIONS", 16)
    grid = deadheat.sweep(n_models=[2, 5], n_series=[18, 36, 50, 72], n_padding=[0, 2], **settings)
    inside = grid.query("n_models == 5 and n_series in [36, 50] and n_padding == 2")
    pd.testing.assert_frame_equal(alone, inside.reset_index(drop=True), check_exact=True)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"format": "stages", "clusters.size": 30}, "5 stages needs 5 clusters or more; 100 .* 4"),
        ({"format": "stages", "format.count": 0}, "format.count=0"),
        ({"format": "stages", "procedures": "anom"}, "names no contenders"),
        ({"format": "stages", "procedures": "confidence_set", "alpha": 1e-4}, "at the first look"),
        ({"format": "public_private", "format.public": 0}, "format.public=0"),
        ({"format": "public_private", "format.public": 0.999}, "share of 0.999 needs"),
        ({"format": "public_private", "format.who": 6}, "only 5 models"),
        ({"format": "public_private", "format.who": "some"}, "format.who=some"),
        ({"format.count": 3}, "format.count"),
        ({"clusters.size": 100}, "needs 2 clusters"),
        ({"clusters.correlation": 1.5}, "clusters.correlation=1.5"),
        ({"prizes": 5}, "5 prizes need more than 5 models"),
    ],
)
def test_impossible_settings_are_refused(settings, message):
    with pytest.raises(deadheat.InputError, match=message):
        deadheat.sweep(n_models=5, n_series=100, **settings)
