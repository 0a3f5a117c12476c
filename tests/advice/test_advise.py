"""`advise` as its users meet it: arguments, words, JSON and files."""

import json
import re
import shlex

import pandas as pd
import pytest

import deadheat
from deadheat.app.advise import protocol

SMALL = {"models": 3, "effect": "30%", "noise": 0.3}
GOALS = ["sole-winner", "top-pick", "podium", "beat-baseline", "equivalence"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"effect": None}, "Give two of"),
        ({"models": 1}, "models=1"),
        ({"models": 2.5}, "models=2.5"),
        ({"models": 10**6}, "500"),
        ({"series": 10**9}, "1000000"),
        ({"effect": 5}, "write 5%"),
        ({"effect": "-5%"}, "greater than 0"),
        ({"effect": "1,500"}, "valid number"),
        ({"effect": "much"}, "effect=much"),
        ({"effect": float("nan")}, "finite"),
        ({"noise": 0}, "noise=0"),
        ({"noise": 1e-4}, "times the noise"),
        ({"power": 1}, "power=1"),
        ({"alpha": 2}, "alpha=2"),
        ({"seed": -1}, "seed must be"),
        ({"field": "steep"}, "ladder"),
        ({"goal": "win"}, "sole-winner"),
        ({"procedure": "anom"}, "confidence_set"),
        ({"goal": "beat-baseline", "procedure": "nemenyi"}, "t_holm"),
        ({"models": 100, "series": 10**5, "procedure": "wilcoxon_holm"}, "past the limit"),
        ({"correlation": 0.2}, "only with --windows"),
        ({"windows": 2, "pilot_windows": 2}, "only with --pilot"),
        ({"metric": "mae"}, "only with --pilot"),
        ({"modles": 3}, "modles"),
        ({"pilot": [[1.0, 2.0], [2.0, 1.0]]}, "not both"),
        ({"pilot": [[1.0, 2.0], [2.0, 1.0]], "noise": None}, "too little"),
        ({"pilot": [[1.0, 2.0]] * 6, "noise": None}, "no noise"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(changes, message):
    with pytest.raises(deadheat.InputError, match=message):
        deadheat.advise(**SMALL | changes)


def test_usual_spellings_give_one_answer():
    plain = deadheat.advise(models=3, effect=0.305, noise=0.3, power=0.9, goal="top-pick")
    typed = deadheat.advise(models=3, effect=" 30,5 %", noise="0,3", power="90%", goal="Top_Pick")
    assert typed.answer == plain.answer


def test_json_is_one_object_that_states_what_was_assumed(cli):
    done = cli("advise", "--models", 3, "--effect", "30%", "--json")
    assert done.returncode == 0, done.stderr
    content = json.loads(done.stdout)
    assert content == deadheat.advise(models=3, effect=0.3).to_dict()
    assert (content["n_models"], content["effect"], content["population"]) == (3, 0.3, "m3_like")
    assert len(content["series_by_procedure"]) == 5
    assert content["too_many_series"]["n_series"] > content["n_series"]
    assert content["most_entries"]["n_models"] >= 3
    assert re.search("flat.*m3_like.*alpha 0.05", " ".join(content["assumptions"]))


def test_the_terminal_leads_with_the_answer_from_a_pilot_file(cli, tmp_path):
    deadheat.example()["errors"].to_csv(tmp_path / "pilot.csv", sep=";", decimal=",", index=False)
    done = cli(
        "advise", "--models", 3, "--effect", "30%", "--pilot", "pilot.csv", "--ignore", "elm"
    )
    assert re.match(r"Use \d+ series \(± [\d.]+\)", done.stdout), done.stderr
    assert "120 series and 7 models" in done.stdout


def test_bad_input_exits_with_two(cli):
    done = cli("advise", "--models", 3, "--effect", "5%", "--pilot", "absent.csv")
    assert (done.returncode, done.stdout) == (2, "")
    assert "absent.csv" in done.stderr
    assert "Traceback" not in done.stderr


def test_out_holds_curves_and_a_protocol_only_for_a_goal_within_reach(tmp_path):
    advice = deadheat.advise(**SMALL, out=tmp_path)
    curves = pd.read_csv(tmp_path / "power_curves.csv")
    assert set(curves["varies"]) == {"n_series", "n_models", "effect"}
    assert (curves["mcse"] > 0).all()
    own = curves.query("varies == 'n_series' and procedure == 'confidence_set'")
    assert own.set_index("n_series")["power"][advice.n_series] == pytest.approx(0.8, abs=0.05)
    assert f"same {advice.n_series} series" in (tmp_path / "protocol.html").read_text("utf-8")
    deadheat.advise(models=3, series=3, out=tmp_path)
    assert not (tmp_path / "protocol.html").exists()
    assert "cannot be reached" in (tmp_path / "report.html").read_text("utf-8")


def test_the_curve_of_a_design_that_falls_short_runs_on_to_a_size_that_does_not():
    curves = deadheat.advise(models=3, series=10, effect="10%", goal="beat-baseline").curves
    assert curves.query("varies == 'n_series' and procedure == 't_holm'")["power"].max() > 0.8


@pytest.mark.slow
@pytest.mark.parametrize("goal", GOALS)
def test_the_protocol_prints_on_one_page_and_its_command_runs(goal, tmp_path, open_page, cli):
    table = deadheat.example()["errors"].rename(
        columns={"alder": "A", "elm": "B", "fir": "BASELINE"}
    )
    table.to_csv(tmp_path / "results.csv", index=False)
    wordiest = {"pilot": table, "windows": 4, "pilot_windows": 2, "field": "ladder"}
    wordiest |= {"stages": 3} if goal == "sole-winner" else {"submissions": 3}
    advice = deadheat.advise(models=4, effect="2%", goal=goal, out=tmp_path / "plan", **wordiest)
    page = open_page(tmp_path / "plan/protocol.html")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1
    narrow = open_page(tmp_path / "plan/report.html", width=380)
    assert narrow.evaluate("document.documentElement.scrollWidth") <= 380
    (tmp_path / "plan/rules.yaml").rename(tmp_path / "rules.yaml")
    done = cli(*shlex.split(protocol.command(advice).replace("LOOK", "1"))[1:])
    assert done.returncode == 0, done.stderr


def test_a_pilots_names_stay_text_and_out_of_the_protocol(tmp_path):
    table = deadheat.example()["errors"].rename(columns={"elm": "<b>elm"})
    table.loc[3, "<b>elm"] = None
    advice = deadheat.advise(
        models=2, effect="30%", pilot=table, missing="drop-models", goal="top-pick", out=tmp_path
    )
    assert "&lt;b&gt;elm" in advice._repr_html_()
    assert "<b>elm" in repr(advice)
    assert "elm" not in re.sub(r"base64,\S+", "", (tmp_path / "protocol.html").read_text("utf-8"))


def test_procedures_are_spelt_as_in_compare():
    advice = deadheat.advise(models=2, series=20, effect="5%", noise=0.3, procedure="Wilcoxon")
    assert advice.plan.procedure == "wilcoxon_holm"
