"""No command loses a file: not an input, not an edited output, not a stranger's."""

import json
import os
import shutil
from importlib.metadata import version
from itertools import count
from pathlib import Path

import pytest

import deadheat
from deadheat import InputError
from deadheat.app.output import MANIFEST, OutputFolder

SWEEP = {"n_models": 3, "n_series": 20, "n_padding": 0, "replications": 40}
STORED_RUN = Path(__file__).parent / "runs/format_1"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def blank_figures(monkeypatch):
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)
    monkeypatch.setattr("matplotlib.figure.Figure.get_layout_engine", lambda _: None)


@pytest.fixture(scope="module")
def tables():
    return deadheat.example()


@pytest.fixture
def commands(tables, library):
    def combine(out):
        library("lightgbm")
        return deadheat.combine(tables["workers"].head(100), out=out)

    return {
        "example": deadheat.example,
        "compare": lambda out: deadheat.compare(tables["errors"].iloc[:20, :4], out=out),
        "audit": lambda out: deadheat.audit(tables["errors"].iloc[:20, :4], out=out),
        "backtest": lambda out: deadheat.backtest(tables["series"], models="naive,mean", out=out),
        "combine": combine,
        "sweep": lambda out: deadheat.sweep(**SWEEP, out=out),
        "report": lambda out: deadheat.report(STORED_RUN, out=out),
    }


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("example", "errors.csv"),
        ("compare", "tables/ranking.tex"),
        ("audit", "report.html"),
        ("backtest", "forecasts.csv"),
        ("combine", "weights.csv"),
        ("sweep", "results.csv"),
        ("sweep", "config.yaml"),
        ("report", "results.csv"),
    ],
)
def test_an_edited_output_is_named_and_kept(commands, tmp_path, monkeypatch, command, file):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    commands[command]("~/out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    written = (tmp_path / "out" / file).read_bytes()
    (tmp_path / "out" / file).write_bytes(written + b"\n% checked")
    (tmp_path / "out/notes.txt").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"{file}, changed since"):
        commands[command]("~/out")
    assert contents(tmp_path) == before

    (tmp_path / "out" / file).unlink()
    commands[command]("~/out")
    assert (tmp_path / "out" / file).read_bytes() == written
    assert (tmp_path / "out/notes.txt").read_text() == "mine"


def test_an_input_is_never_replaced_however_it_is_named(tables, tmp_path, cli):
    out = tmp_path / "bt"
    deadheat.backtest(tables["series"], horizon=12, windows=5, models="naive").save(out, False)
    (tmp_path / "link.csv").symlink_to(out / "forecasts.csv")
    before, small = contents(tmp_path), {"horizon": 2, "models": "naive", "value_col": "y"}
    with (out / "forecasts.csv").open("rb") as stream:
        for source in (out / "forecasts.csv", out / "../bt/forecasts.csv", tmp_path / "link.csv"):
            with pytest.raises(InputError, match=r"forecasts\.csv, which this command reads"):
                deadheat.backtest(source, **small, out=out)
        with pytest.raises(InputError, match="which this command reads"):
            deadheat.backtest(stream, **small).save(out)
        stream.seek(0)
        assert "this command reads" in cli("backtest", "-", "--out", "bt", stdin=stream).stderr
    assert contents(tmp_path) == before


def test_files_of_a_folder_a_glob_or_a_history_are_inputs_too(tables, tmp_path):
    out, forecasts = tmp_path / "out", deadheat.backtest(tables["series"]).forecasts
    deadheat.compare(tables["errors"].iloc[:20, :4], out=out)
    for source, reading in [
        (out / "tables", {}),
        (out.glob("tables/*.csv"), {}),
        (forecasts, {"history": out / "tables/skill.csv"}),
    ]:
        with pytest.raises(InputError, match="which this command reads"):
            deadheat.compare(source, **reading, out=out)


def test_forecasts_are_kept_when_the_report_is_refused(tables, tmp_path):
    (tmp_path / "figures").write_text("mine")
    with pytest.raises(InputError, match=r"holds figures, .* The forecasts are in"):
        deadheat.backtest(tables["series"], models="naive", out=tmp_path)
    assert (tmp_path / "forecasts.csv").exists() and (tmp_path / "figures").read_text() == "mine"


def test_links_are_written_through(tmp_path):
    out, elsewhere = OutputFolder(tmp_path / "out", "test"), tmp_path / "paper"
    out.path.mkdir(), elsewhere.mkdir()
    (out.path / "figures").symlink_to(elsewhere)
    out.write({"figures/a.svg": b"1", "figures/b.svg": b"1", "page": b"1"})
    (out.path / "page").rename(tmp_path / "page")
    (out.path / "page").symlink_to(tmp_path / "page")
    out.write({"figures/a.svg": b"2", "page": b"2"})
    assert contents(elsewhere) == {elsewhere / "a.svg": b"2"}
    assert (tmp_path / "page").read_bytes() == b"2"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("errors.csv", "{", "did not write"),
        (MANIFEST, "{", "is damaged"),
        (MANIFEST, '{"command": "example", "files": ["../errors.csv"]}', "is damaged"),
        (MANIFEST, '{"command": "example", "files": [7]}', "is damaged"),
        (MANIFEST, '{"command": "audit", "files": []}', "deadheat audit"),
    ],
)
def test_a_folder_that_is_not_plainly_ours_is_left_alone(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        deadheat.example(tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, text)]


def test_a_write_interrupted_at_any_point_can_be_repeated(tmp_path, monkeypatch):
    for failing in count():
        out, syncs = OutputFolder(tmp_path / str(failing), "test"), count()
        out.write({"a": b"1", "b": b"1", "c": b"1"})
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", lambda _, s=syncs, f=failing: 1 / (next(s) < f))
            try:
                out.write({"a": b"2", "b": b"2", "d": b"2"})
                break
            except ZeroDivisionError:
                pass
        out.write({"a": b"3"})
        assert sorted(path.name for path in out.path.iterdir()) == [MANIFEST, "a"]
    assert failing == 5


def test_output_without_checksums_is_set_aside_before_it_is_replaced(tmp_path):
    deadheat.example(tmp_path)
    files = ["errors.csv", "series.csv", "workers.csv"]
    shutil.rmtree(tmp_path / "hub")
    (tmp_path / "leaderboard.csv").unlink()
    (tmp_path / MANIFEST).write_text(json.dumps({"command": "example", "files": files}))
    (tmp_path / "errors.csv").write_text("edited")
    deadheat.example(tmp_path)
    assert [(p.name, p.read_text()) for p in tmp_path.glob("earlier-*/*")] == [
        ("errors.csv", "edited")
    ]
    assert (tmp_path / "errors.csv").read_text().startswith("series,")


def test_a_stored_run_keeps_its_edited_report_when_redrawn(tmp_path):
    run = shutil.copytree(STORED_RUN, tmp_path / "run")
    (run / "report.html").write_text("edited")
    deadheat.report(run, out=run)
    assert [path.read_text() for path in run.glob("earlier-*/*")] == ["edited"]
    (run / "report.html").write_text("edited again")
    with pytest.raises(InputError, match=r"report\.html, changed since"):
        deadheat.report(run, out=run)


@pytest.mark.parametrize(
    "text",
    [
        '{"format": 1}',
        '{"format": "mlflow"}',
        '{"format": 0.5, "designs": 3}',
        '{"format": 1, "engine": 1, "designs": [[]], "replications": "all"}',
        '{"format": 7}',
        "[1]",
    ],
)
def test_another_programs_run_json_is_refused(tmp_path, text):
    (tmp_path / "run.json").write_text(text)
    (tmp_path / "results.csv").touch()
    for call in (lambda: deadheat.sweep(**SWEEP, out=tmp_path), lambda: deadheat.report(tmp_path)):
        with pytest.raises(InputError, match="another program"):
            call()
    assert len(contents(tmp_path)) == 2


def test_a_tilde_that_the_shell_left_alone_is_the_home_folder(cli, tmp_path):
    home = tmp_path / "home"
    (home / "mine").mkdir(parents=True)
    env = os.environ | {"HOME": str(home), "MPLCONFIGDIR": str(tmp_path / "home/fonts")}
    assert cli("example", "--out=~/e", env=env).returncode == 0
    settings = [f"{key}={value}" for key, value in SWEEP.items()]
    settings += ["population=pilot", "population.file=~/e/errors.csv", "--config-dir=~/mine"]
    assert cli("sweep", *settings, "out=~/run", env=env).returncode == 0
    assert (home / "run/results.csv").exists() and list(tmp_path.iterdir()) == [home]


def test_the_version_is_printed(cli):
    assert cli("--version").stdout == f"deadheat {version('deadheat')}\n"
