"""Files of rules, and planned looks."""

import json

import pytest
from typer.testing import CliRunner

import deadheat
from deadheat.app.cli import build_app

TABLE = deadheat.example()["errors"]


@pytest.fixture
def rules(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "rules.yaml").write_text(text, encoding)
        return tmp_path / "rules.yaml"

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_rules_are_read_as_people_type_them(rules, encoding):
    text = "Alpha: 1e-2\nProcedure: Wilcoxon\nhigher-is-better: No\nignore: [no, 1.10]\nscale:\n"
    table = TABLE.rename(columns={"elm": "no", "fir": "1.10"})
    typed = deadheat.compare(table, alpha=0.01, procedures="wilcoxon_holm", ignore=["no", "1.10"])
    assert deadheat.compare(table, rules=rules(text, encoding)).table.equals(typed.table)


def test_a_flag_overrides_the_rules_even_at_its_default(rules, tmp_path):
    TABLE.to_csv(tmp_path / "t.csv", index=False)
    command = ["compare", str(tmp_path / "t.csv"), "--json", "--rules", str(rules("alpha: 20%"))]
    for flags, alpha in [([], 0.2), (["--alpha", "0.05"], 0.05)]:
        assert json.loads(CliRunner().invoke(build_app(), command + flags).stdout)["alpha"] == alpha


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("alhpa: 0.1", "unknown key alhpa. Did you mean alpha"),
        ("history: secrets.csv", "unknown key history"),
        ("alpha: 5", "alpha must lie between 0 and 1"),
        ("alpha: [0.1, 0.2]", "alpha takes one value"),
        ("alpha: 0.1\nALPHA: 0.2", "ALPHA is given twice"),
        ("missing: ignore", "missing must be"),
        ("procedure: magic", "procedure: There is no procedure"),
        ("stages: 0", "stages must be a whole number"),
        ("seed: 1.5", "seed must be a whole number"),
        ("higher_is_better: maybe", "higher_is_better must be True or False"),
        ("only: {a: 1}", "line 1 must hold a value"),
        ("alpha: [", "not YAML"),
        ("", "has none"),
        ("[" * 50_000, "not YAML"),
        ("#" * 200_000, "at most 100,000 bytes"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_refused_by_name(rules, text, message):
    with pytest.raises(deadheat.InputError, match=f"rules.yaml: .*{message}"):
        deadheat.compare(TABLE, rules=rules(text))


@pytest.mark.parametrize("stage", ["0/5", "6/5", "2", "2/500", "second"])
def test_an_impossible_stage_is_refused(stage):
    with pytest.raises(deadheat.InputError, match="such as 2/5"):
        deadheat.compare(TABLE, stage=stage)


def test_a_look_is_stricter_and_says_who_stops():
    first = deadheat.compare(TABLE[:30], stage="1/5")
    assert first.alpha == pytest.approx(0.05 / 25)
    assert first.headline == deadheat.compare(TABLE[:30], alpha=0.002).headline
    stopped = first.to_dict()["stage"]["stopped"]
    assert {*stopped, *first.headline["contenders"]} == set(TABLE.columns[1:])
    assert any(f"Leave {stopped[0]}" in sentence for sentence in first.sentences)
    assert deadheat.compare(TABLE, stage="1/1").alpha == 0.05
