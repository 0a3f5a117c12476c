"""Real processes, interrupted, killed, limited and launched."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

import deadheat

pytestmark = pytest.mark.slow
SWEEP = (sys.executable, "-m", "deadheat", "sweep")


def saved_blocks(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("run/blocks/*/*.npz")}


def wait_for_blocks(folder, number, process):
    while len(saved_blocks(folder)) < number and process.poll() is None:
        time.sleep(0.005)


def test_ctrl_c_keeps_finished_work(tmp_path, start, long_study):
    settings, expected = long_study
    process = start(*settings, "threads=1")
    wait_for_blocks(tmp_path, 2, process)
    process.send_signal(signal.SIGINT)
    messages = process.communicate()[1]
    assert process.returncode == 130
    assert "the same command resumes" in messages and "Traceback" not in messages
    with pytest.raises(deadheat.InputError, match="unfinished"):
        deadheat.report(tmp_path / "run")
    kept = saved_blocks(tmp_path)
    assert start(*settings).wait() == 0
    assert kept.items() <= saved_blocks(tmp_path).items()
    assert (tmp_path / "run/results.csv").read_text() == expected


def test_a_run_killed_at_random_moments_ends_the_same(tmp_path, start, long_study):
    settings, expected = long_study
    moments, kept, results = random.Random(0), {}, tmp_path / "run/results.csv"
    for _ in range(6):
        process = start(*settings, "threads=1")
        wait_for_blocks(tmp_path, len(kept) + moments.randint(1, 12), process)
        time.sleep(moments.uniform(0, 0.05))
        process.kill()
        process.wait()
        assert kept.items() <= saved_blocks(tmp_path).items()
        assert not results.exists() or results.read_text() == expected
        kept = saved_blocks(tmp_path)
    assert start(*settings).wait() == 0
    assert results.read_text() == expected
    assert not list(tmp_path.rglob(".partial-*"))


def test_a_second_process_is_kept_out(tmp_path, start, long_study):
    settings, expected = long_study
    first = start(*settings, "threads=1")
    wait_for_blocks(tmp_path, 1, first)
    first.send_signal(signal.SIGSTOP)
    second = start(*settings)
    assert "Another sweep is running" in second.communicate()[1]
    assert second.returncode == 2
    first.send_signal(signal.SIGCONT)
    assert first.wait() == 0
    assert (tmp_path / "run/results.csv").read_text() == expected


def test_a_write_cut_short_leaves_no_result(cli, tmp_path, long_study):
    import resource

    settings, expected = long_study
    limit = resource.RLIMIT_FSIZE, (5_000, 5_000)
    run = cli("sweep", *settings, "out=run", preexec_fn=lambda: resource.setrlimit(*limit))
    assert run.returncode == 1
    assert "File too large" in run.stderr and "Traceback" not in run.stderr
    assert saved_blocks(tmp_path) and not (tmp_path / "run/results.csv").exists()
    assert cli("sweep", *settings, "out=run").returncode == 0
    assert (tmp_path / "run/results.csv").read_text() == expected


@pytest.mark.parametrize("launcher", ["joblib", "submitit_local"])
def test_launchers_match_the_serial_run(cli, tmp_path, library, long_study, launcher):
    library(launcher.removesuffix("_local"))
    settings, expected = long_study
    run = cli("sweep", "-m", *settings, f"hydra/launcher={launcher}", "jobs=2", "out=run", "--json")
    assert json.loads(run.stdout)["out"] == "run"
    assert (tmp_path / "run/results.csv").read_text() == expected


def test_slurm_matches_the_serial_run(tmp_path, shared, program, library, long_study):
    program("slurmctld"), library("submitit")
    settings, expected = long_study
    launcher = ["hydra/launcher=submitit_slurm", "hydra.launcher.cpus_per_task=1", "jobs=3"]
    command = ["bash", shared / "slurm/local-cluster.sh", *SWEEP, "-m", *settings, *launcher]
    run = subprocess.run([*command, "out=run", "--json"], cwd=tmp_path, capture_output=True)
    assert json.loads(run.stdout)["out"] == "run", run.stderr
    assert (tmp_path / "run/results.csv").read_text() == expected
    logs = [path.read_text() for path in tmp_path.glob("run/logs/*/.submitit/*/*.out")]
    assert sum("blocks on 1 of the node's cores" in log for log in logs) == 3


def test_a_pre_empted_job_goes_on_from_its_saved_blocks(tmp_path, start, library, long_study):
    library("submitit")
    settings, expected = long_study
    process = start(*settings, "hydra/launcher=submitit_local", "jobs=1", "threads=1")
    wait_for_blocks(tmp_path, 5, process)
    for worker in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            words = (worker / "cmdline").read_text()
            if "submitit.core._submit" in words and str(tmp_path) in words:
                kept = saved_blocks(tmp_path)
                os.kill(int(worker.name), signal.SIGUSR2)  # submitit's notice of pre-emption
    assert process.wait() == 0
    assert kept.items() < saved_blocks(tmp_path).items()
    assert (tmp_path / "run/results.csv").read_text() == expected
    [log] = [path.read_text() for path in tmp_path.glob("run/logs/*/.submitit/*/*.out")]
    first, second = map(int, re.findall(r"Simulating (\d+) of", log))
    assert second <= first - len(kept)
    assert "this job is preempted" in log and "Job completed successfully" in log


def test_a_failed_job_keeps_the_work_of_the_others(cli, tmp_path, library, long_study):
    library("submitit")
    settings, expected = long_study
    # The first job to start takes the ticket and fails.
    (tmp_path / "ticket").touch()
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "if 'submitit.core._submit' in sys.orig_argv and os.system('rm ticket') == 0:\n"
        "    from deadheat.app.sweep import blocks\n"
        "    blocks.simulate = lambda *arguments: 1 / 0\n"
    )
    arguments = ["sweep", *settings, "hydra/launcher=submitit_local", "jobs=2", "out=run"]
    run = cli(*arguments, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert run.returncode == 1
    assert "A job failed: division by zero" in run.stderr and "Traceback" not in run.stderr
    kept = saved_blocks(tmp_path)
    assert kept and not (tmp_path / "run/results.csv").exists()
    assert cli(*arguments).returncode == 0
    assert kept.items() < saved_blocks(tmp_path).items()
    assert (tmp_path / "run/results.csv").read_text() == expected


def test_a_read_only_install_and_home_still_run(tmp_path, program, long_study):
    settings, expected = long_study
    locked = tmp_path / "locked"
    no_caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(deadheat.__file__).parent, locked / "deadheat", ignore=no_caches)
    subprocess.run(["chmod", "-R", "a-w", locked], check=True)
    # Root ignores permissions until it gives up the capability.
    humble = [program("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    run = subprocess.run(
        [*humble, *SWEEP, *settings, "out=run"],
        cwd=tmp_path,
        env={"HOME": str(locked), "PYTHONPATH": str(locked)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    assert "Compiling" in run.stderr and not list(locked.rglob("__pycache__"))
    assert (tmp_path / "run/results.csv").read_text() == expected


CAPPED = """
import atexit, pathlib, resource
from deadheat.app.cli import main
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text()))
main()
"""


def peak_megabytes(folder, *settings):
    command = [sys.executable, "-c", CAPPED, "sweep", "n_padding=0", "threads=2", *settings]
    one_pool = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    status = subprocess.check_output(command, cwd=folder, env=one_pool, text=True)
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def test_large_cells_run_in_flat_memory(tmp_path):
    sizes = [(5, 100, 100), (22, 1428, 32_000), (1000, 1000, 100), (10, 1_000_000, 100)]
    deadheat.sweep(n_models=[5, 1000], n_series=2, n_padding=0, replications=2)  # compiles one way
    deadheat.sweep(n_models=5, n_series=2, n_padding=0, replications=2)  # and the other
    small, *large = (
        peak_megabytes(tmp_path, f"n_models={k}", f"n_series={n}", f"replications={r}")
        for k, n, r in sizes
    )
    assert max(large) < small + 60


def test_formats_are_the_same_under_a_launcher(cli, tmp_path, library):
    library("hydra_plugins.hydra_joblib_launcher")
    settings = ["format=stages,public_private", "population=m3_like", "clusters.size=3"]
    settings += ["n_models=4", "n_series=50", "n_padding=0", "replications=40000"]
    assert cli("sweep", "-m", *settings, "threads=1", "out=a").returncode == 0
    assert cli("sweep", "-m", *settings, "hydra/launcher=joblib", "out=b").returncode == 0
    assert (tmp_path / "a/results.csv").read_text() == (tmp_path / "b/results.csv").read_text()
