import json

import numpy as np
import pandas as pd
import pytest
import yaml

import deadheat

SMALL = ("n_models=[3,4]", "n_series=20", "n_padding=0", "replications=100")
COLUMNS = (
    "population field gap padding n_models n_series n_padding procedure measure estimate mcse "
    "replications"
)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("n_modles=5", "Unknown key 'n_modles'. Did you mean 'n_models'"),
        ("+n_modles=5", "Unknown key 'n_modles'. Did you mean 'n_models'"),
        ("+population.typo=1", "Unknown key 'population.typo'"),
        ("population.tie_rate=0.1", "Unknown key 'tie_rate'"),
        ("n_models=1", "n_models=1: it must be greater than or equal to 2"),
        ("n_models=2.5", "n_models=2.5"),
        ("n_models=true", "n_models=True"),
        ("n_models=[]", "n_models"),
        ("n_models=[3,", "Cannot read"),
        ("n_padding=-1", "n_padding=-1"),
        ("alpha=2", "alpha=2: it must be less than 1"),
        ("alpha=nan", "alpha=nan"),
        ("gap=[0.1,inf]", "gap=inf"),
        ("threads=0", "threads=0"),
        ("hydra.run.dir=here", "out=DIR"),
        ("population=gaussian", "Choose from: correlated, .*m3_like, .*normal, pilot"),
        ("population=pilot", "population.file"),
        ("experiment=unknown", "Choose from: padding"),
        ("procedures=[tukey]", "procedures=tukey: choose from nemenyi"),
        ("n_models=2001", "2000"),
        ("n_series=1e9", "10000000"),
        ("n_models=1990", "the limit is 2,000"),
        ("replications=1e12", "1000000000"),
        ("seed=range(1000000000)", "at most 2,000 combinations"),
        ("replications=10,20", "one value for a whole sweep"),
    ],
)
def test_a_bad_setting_is_named(typed, message):
    with pytest.raises(deadheat.InputError, match=message) as raised:
        deadheat.sweep(typed)
    assert "\n" not in str(raised.value)


def test_every_fault_is_named_at_once():
    with pytest.raises(deadheat.InputError, match=r"n_models=1.*alpha=2.*'sead'"):
        deadheat.sweep(n_models=1, alpha=2, sead=3)


def test_bad_input_exits_with_2_and_writes_nothing(cli, tmp_path):
    run = cli("sweep", "alpha=2")
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr == "deadheat: alpha=2: it must be less than 1.\n"
    assert not list(tmp_path.iterdir())


def test_typed_and_keyword_settings_agree():
    typed = deadheat.sweep("n_models=[4,3]", "n_series=20", "n_padding=0", "replications=1e2")
    keywords = deadheat.sweep(
        n_models=range(3, 5), n_series=np.int64(20), n_padding=[0], replications=100
    )
    pd.testing.assert_frame_equal(typed, keywords)
    assert list(typed) == COLUMNS.split()


def test_a_setting_that_varies_gets_a_column():
    both = deadheat.sweep(*SMALL, "alpha=0.05,0.1", "population=normal,m3_like")
    assert list(both) == [*COLUMNS.split(), "alpha"]
    one = both.query("alpha == 0.1 and population == 'm3_like'").drop(columns="alpha")
    alone = deadheat.sweep(*SMALL, alpha=0.1, population="m3_like")
    pd.testing.assert_frame_equal(one.reset_index(drop=True), alone)


@pytest.mark.parametrize("name", ["padding", "sizes", "windows"])
def test_named_experiments_run(name):
    results = deadheat.sweep(experiment=name, replications=16)
    assert results["estimate"].notna().all()
    assert results["n_series"].nunique() > 1


def test_a_user_adds_a_population_with_one_file(cli, tmp_path):
    (tmp_path / "mine/population").mkdir(parents=True)
    (tmp_path / "mine/population/wild.yaml").write_text(
        "defaults: [correlated, _self_]\nname: wild\nexcess_kurtosis: 20\n"
    )
    run = cli("sweep", "--config-dir", "mine", "population=wild", "--cfg", "job")
    population = yaml.safe_load(run.stdout)["population"]
    assert (population["name"], population["excess_kurtosis"]) == ("wild", 20)


def test_the_command_states_the_finding_and_writes_a_run(cli, tmp_path):
    run = cli("sweep", "-m", *SMALL, "padding=hopeless,weak")
    assert run.stdout.startswith("The chance that the true best is sole winner is 0.")
    [folder] = (tmp_path / "runs").iterdir()
    assert {"results.csv", "config.yaml", "report.html"} <= {p.name for p in folder.iterdir()}
    again = json.loads(cli("sweep", "-m", *SMALL, "padding=hopeless,weak", "--json").stdout)
    assert again["out"] == f"runs/{folder.name}"
    pd.testing.assert_frame_equal(
        pd.DataFrame(again["results"]), pd.read_csv(folder / "results.csv")
    )


def test_help_loads_no_numerical_library(cli, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    run = cli("--help")
    assert "sweep" in run.stdout
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "pandas", "numba", "matplotlib", "hydra", "scipy"}
