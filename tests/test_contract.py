"""Whatever is registered works everywhere: procedures, metrics, measures and options."""

import inspect
import json
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import deadheat
from deadheat.analysis.keywords import declared
from deadheat.analysis.options import Reading
from deadheat.analysis.procedures.registry import PROCEDURES, Procedure
from deadheat.analysis.procedures.verdicts import DistanceVerdict, Verdict
from deadheat.analysis.scoring.metrics import METRICS, Metric
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.app.cli import build_app
from deadheat.simulate.measures import MEASURES, Measure

TABLE = deadheat.example()["errors"].set_index("series").iloc[:60, :4]
SMALL = {"n_models": 4, "n_series": 30, "n_padding": 0, "gap": 0.5, "replications": 300}


@dataclass(frozen=True, eq=False)
class LeaderTakesAll(Verdict):
    """The least that a verdict must offer."""

    @property
    def contenders(self):
        return self.scores == self.scores.min(axis=1, keepdims=True)

    def false_claim(self, truth):
        return ~self.contenders[:, truth == truth.min()].all(axis=1)


OWN = {
    "lowest_mean": Procedure("Lowest mean", "moments", lambda t, alpha: LeaderTakesAll(t.means)),
    "worst_mean": Procedure("Worst mean", "moments", lambda t, alpha: LeaderTakesAll(-t.means)),
    "half_a_rank": Procedure("Half", "ranks", lambda t, alpha: DistanceVerdict(t.mean_ranks, 0.5)),
}


@pytest.fixture
def register(monkeypatch):
    return lambda name: monkeypatch.setitem(PROCEDURES, name, (PROCEDURES | OWN)[name])


@pytest.fixture(params=[*PROCEDURES, "lowest_mean", "half_a_rank"])
def name(request, register):
    register(request.param)
    return request.param


@pytest.mark.parametrize("control", [None, "alder"])
def test_compare_runs_and_reports_it(name, control, capsys):
    procedure = PROCEDURES[name]
    result = deadheat.compare(TABLE, procedures=name, control=control)
    verdict, content = result.verdict(name), result.to_dict()
    assert (verdict.contenders is not None) == procedure.names_contenders
    if control and procedure.pairwise:
        assert list(verdict.sides() == "control") == [model == control for model in TABLE]
    if procedure.leads_by:
        means = TABLE.rank(axis=1) if procedure.leads_by == "rank" else np.log(TABLE)
        assert verdict.scores.argmin() == means.mean().argmin()
    if procedure.names_contenders:
        assert content[name]["contenders"] == result.contenders(name) != []
    json.dumps(content, allow_nan=False)
    assert name in result.table and procedure.title in result.shown
    result.print()
    assert procedure.title.lower() in capsys.readouterr().out.split("Friedman")[0].lower()


@pytest.mark.parametrize("own", ["lowest_mean", "half_a_rank"])
def test_a_new_procedure_is_saved_with_the_report(own, register, tmp_path, monkeypatch):
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)
    register(own)
    deadheat.compare(TABLE, procedures=own, out=tmp_path)
    assert own in pd.read_csv(tmp_path / "tables/ranking.csv")
    assert (tmp_path / f"figures/{own}-pairwise.svg").exists() == (own == "half_a_rank")


def test_sweep_measures_it(name):
    results = deadheat.sweep(**SMALL, procedures=name).set_index("measure")["estimate"]
    assert results["best_leads"] > 0.9
    assert ("sole_winner" in results) == PROCEDURES[name].names_contenders


def test_advise_gives_the_power_that_sweep_finds(name):
    question = {"models": 4, "series": 30, "effect": np.expm1(0.5), "noise": 1, "procedure": name}
    if not PROCEDURES[name].names_contenders:
        with pytest.raises(deadheat.InputError, match="choose from confidence_set"):
            deadheat.advise(**question)
        return
    for goal, measure in [("sole-winner", "sole_winner"), ("top-pick", "best_leads")]:
        advice = deadheat.advise(**question, goal=goal)
        same_draws = SMALL | {"replications": advice.answer.power.replications}
        results = deadheat.sweep(**same_draws, field="flat", procedures=name).set_index("measure")
        assert advice.power == pytest.approx(results.loc[measure, "estimate"], abs=1e-3)


def test_advise_never_puts_another_test_in_a_new_procedures_place(register):
    register("worst_mean")
    question = {"models": 3, "series": 30, "effect": 0.5, "noise": 1, "procedure": "worst_mean"}
    advice = deadheat.advise(**question, goal="top-pick")
    assert advice.power < 0.05 and "worst mean" in " ".join(advice.assumptions)
    for goal in ("beat-baseline", "equivalence"):
        with pytest.raises(deadheat.InputError, match="procedure=worst_mean"):
            deadheat.advise(**question, goal=goal)


def test_a_new_metric_is_a_plain_function(monkeypatch):
    monkeypatch.setitem(METRICS, "over", Metric("Excess", lambda y, f: max(f - y, 0)))
    monkeypatch.setitem(METRICS, "under", Metric("Shortfall", lambda y, f: max(y - f, 0)))
    table = pd.DataFrame({"unique_id": "a", "ds": [1, 2], "y": [10, 20], "mine": [13, 12]})
    assert deadheat.score(table, ["over", "under", "mae"])["mine"].tolist() == [1.5, 4, 5.5]


def test_a_measure_keeps_its_fractions(monkeypatch):
    def share(outcome):
        return outcome.verdict.contenders.mean(axis=1)

    monkeypatch.setitem(
        MEASURES, "share", Measure("Share", share, unit=lambda entries, series: 1e-4)
    )
    results = deadheat.sweep(**SMALL).set_index("measure")[["estimate", "mcse"]]
    np.testing.assert_allclose(4 * results.loc["share"], results.loc["n_contenders"])
    for unit, message in [(None, "takes fractions"), (lambda *sizes: 1e-9, "too large")]:
        monkeypatch.setitem(MEASURES, "share", Measure("Share", share, unit=unit))
        with pytest.raises(ValueError, match=message):
            deadheat.sweep(**SMALL)


@pytest.mark.parametrize("command", ["compare", "audit", "advise"])
def test_every_reading_option_is_a_flag_and_a_keyword_with_help(command):
    function, usage = getattr(deadheat, command), CliRunner().invoke(build_app(), [command, "-h"])
    for option in declared(Reading):
        assert option in inspect.signature(function).parameters
        assert f"\n{option} : " in function.__doc__
        assert f"--{option.replace('_', '-')}" in usage.output


def test_a_misspelt_keyword_is_named():
    with pytest.raises(deadheat.InputError, match="Did you mean 'horizon'"):
        deadheat.backtest("unread.csv", horizn=3)


def test_gaps_labels_and_weights_stay_in_a_table_until_its_rules_settle_them():
    errors = np.array([[1, 2], [np.nan, 1], [3, 4], [2, 5]])
    labels = {"region": np.array(["north", "north", "south", "east"])}
    table = ErrorTable(errors, tuple("abcd"), ("x", "y"), labels=labels)
    judged = deadheat.compare(table, missing="drop-series").data
    assert judged.series == tuple("acd")
    assert list(judged.labels["region"]) == ["north", "south", "east"]
    weighted = ErrorTable(errors, tuple("abcd"), ("x", "y"), weights=np.arange(4.0))
    assert list(weighted.keep_series([0, 3]).weights) == [0, 3]
    assert list(deadheat.compare(weighted, missing="drop-series").data.weights) == [2, 3]


def test_effect_intervals_follow_alpha():
    widths = []
    for alpha, level in [(0.2, "80%"), (0.05, "95%"), (1e-4, "99.5%")]:
        result = deadheat.compare(TABLE, alpha=alpha, procedures="nemenyi", control="alder")
        assert f"with {level} intervals" in result.plot("skill").get_xlabel()
        skill = result.to_dict()["skill"]["birch"]
        widths.append(np.log((1 - skill["lower"]) / (1 - skill["upper"])))
    error = np.log(TABLE["birch"] / TABLE["alder"]).sem()
    assert widths == pytest.approx(2 * error * np.array([1.282, 1.960, 2.807]), rel=0.1)
