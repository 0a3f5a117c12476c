import errno
import json
import os
from itertools import count

import pandas as pd
import pytest
import yaml

import deadheat
from deadheat.app.sweep import blocks

pytestmark = pytest.mark.usefixtures("quick_runs")
SMALL = {"n_models": [3, 4], "n_series": 20, "n_padding": 0, "replications": 40}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def simulated(monkeypatch):
    """The replications simulated so far."""
    seen, simulate = [], blocks.simulate
    monkeypatch.setattr(
        blocks, "simulate", lambda design, span: seen.extend(span) or simulate(design, span)
    )
    return seen


def test_a_folder_holds_the_results_and_how_they_were_made(tmp_path):
    results = deadheat.sweep(**SMALL, seed=7, out=tmp_path)
    pd.testing.assert_frame_equal(results, deadheat.sweep(**SMALL, seed=7))
    pd.testing.assert_frame_equal(results, pd.read_csv(tmp_path / "results.csv"))
    config = yaml.safe_load((tmp_path / "config.yaml").read_text())
    assert (config["seed"], config["population"]["name"]) == (7, "normal")
    manifest = json.loads((tmp_path / "run.json").read_text())
    assert (manifest["format"], manifest["versions"]["pandas"]) == (2, pd.__version__)


def test_more_replications_extend_a_run(tmp_path, simulated):
    deadheat.sweep(**SMALL, out=tmp_path)
    simulated.clear()
    deadheat.sweep(**SMALL, out=tmp_path, threads=1)
    assert not simulated
    longer = deadheat.sweep(**SMALL | {"replications": 100}, out=tmp_path)
    assert sorted(simulated) == list(range(32, 100))
    pd.testing.assert_frame_equal(longer, deadheat.sweep(**SMALL | {"replications": 100}))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 1}, "a different study"),
        ({"n_series": [20, 30]}, "a different study"),
        ({"population": ["normal", "m3_like"]}, "a different study"),
        ({"replications": 20}, "with 40 replications"),
    ],
)
def test_another_run_is_never_overwritten(tmp_path, change, message):
    deadheat.sweep(**SMALL, out=tmp_path)
    before = contents(tmp_path)
    with pytest.raises(deadheat.InputError, match=message):
        deadheat.sweep(**SMALL | change, out=tmp_path)
    assert contents(tmp_path) == before


def test_a_changed_pilot_is_a_different_study(tmp_path):
    table, file = deadheat.example()["errors"], tmp_path / "pilot.csv"
    settings = SMALL | {"population": {"name": "pilot", "file": file}, "out": tmp_path / "run"}
    table.to_csv(file, index=False)
    deadheat.sweep(**settings)
    table.head(50).to_csv(file, index=False)
    with pytest.raises(deadheat.InputError, match="a different study"):
        deadheat.sweep(**settings)


def test_users_own_files_are_never_overwritten(tmp_path):
    (tmp_path / "results.csv").write_text("mine")
    for out, message in [(tmp_path, "other files"), (tmp_path / "results.csv", "is a file")]:
        with pytest.raises(deadheat.InputError, match=message):
            deadheat.sweep(**SMALL, out=out)
    assert contents(tmp_path) == {tmp_path / "results.csv": b"mine"}


def test_a_damaged_block_is_named(tmp_path):
    deadheat.sweep(**SMALL, out=tmp_path)
    [block] = tmp_path.glob("blocks/*/0-16.npz")
    block.write_bytes(block.read_bytes()[:50])
    with pytest.raises(deadheat.InputError, match=r"0-16\.npz is damaged"):
        deadheat.sweep(**SMALL, out=tmp_path)


def test_a_disk_that_fills_at_any_write_loses_nothing(tmp_path, monkeypatch, simulated):
    expected = deadheat.sweep(**SMALL)
    for failing in count():
        out, writes = tmp_path / str(failing), count()

        def fsync(file, writes=writes, failing=failing):
            if next(writes) >= failing:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            try:
                deadheat.sweep(**SMALL, out=out)
                break
            except OSError:
                pass
        if (out / "results.csv").exists():  # only the last touch to the manifest was left
            pd.testing.assert_frame_equal(deadheat.report(out), expected)
        assert not list(out.rglob(".partial-*"))
        saved = len(list(out.glob("blocks/*/*.npz")))
        simulated.clear()
        pd.testing.assert_frame_equal(deadheat.sweep(**SMALL, out=out), expected)
        assert sorted(simulated) == list(range(16 * saved, 40))
    assert failing > 8
