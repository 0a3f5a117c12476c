"""The commands that users wait for, against an earlier install, in one run.

    python benchmarks/released.py OLD_PYTHON [JOB ...]

OLD_PYTHON is the interpreter of an environment that holds the earlier deadheat. The two take turns
in fresh processes, and the fastest round counts. The first round fills their caches.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
from timing import fresh_process

SET = """
import sys, time, deadheat
models, series, replications = map(int, sys.argv[1:])
settings = dict(n_models=models, n_series=series, n_padding=0, threads=1)
settings["procedures"] = "confidence_set"
deadheat.sweep(**settings, replications=32)
start = time.perf_counter()
deadheat.sweep(**settings, replications=replications)
print((time.perf_counter() - start) / (models * series * replications) * 1e9)
"""
SETS = ((120, 97, 12_000), (100, 500, 6000), (300, 200, 1500), (500, 100, 600))
JOBS = {
    "advise": "advise --models 300 --effect 5%",
    "first": "advise --models 10 --effect 5%",
    "sweep": "sweep out=out",
    "large": "compare 100000x61.csv",
    "huge": "compare 1000000x61.csv",
    "report": "compare 100x120.csv --out out",
}


def write_table(name):
    n_series, n_models = map(int, name.removesuffix(".csv").split("x"))
    rng = np.random.default_rng(0)
    columns = {"series": [f"s{number}" for number in range(n_series)]}
    for model in range(n_models):
        columns[f"model{model}"] = rng.lognormal(0.01 * model, 0.5, n_series).round(6)
    pyarrow.csv.write_csv(pa.table(columns), name, pyarrow.csv.WriteOptions(quoting_style="none"))


def run(python, job):
    shutil.rmtree("out", ignore_errors=True)
    with tempfile.TemporaryDirectory() as empty:
        cache = {"NUMBA_CACHE_DIR": empty} if job == "first" else {}
        return fresh_process("-m", "deadheat", *JOBS[job].split(), python=python, env=cache)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path)
    parser.add_argument("jobs", nargs="*", default=["set", *JOBS])
    parser.add_argument("--rounds", type=int, default=2)
    given = parser.parse_args()
    pythons = given.old.absolute(), sys.executable
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for job in given.jobs:
            for sizes in SETS if job == "set" else ():
                command = ("-c", SET, *map(str, sizes))
                rounds = [
                    [float(subprocess.check_output([p, *command])) for p in pythons]
                    for _ in range(given.rounds)
                ]
                old, new = np.min(rounds, axis=0)
                print(
                    f"set at {sizes[0]} x {sizes[1]}: {old:.1f} to {new:.1f} ns, {old / new:.1f}x"
                )
            if job in JOBS:
                if JOBS[job].startswith("compare"):
                    write_table(JOBS[job].split()[1])
                rounds = [[run(p, job) for p in pythons] for _ in range(given.rounds)]
                (old, before), (new, after) = np.min(rounds, axis=0)
                memory = f"{before:,.0f} to {after:,.0f} MB"
                print(
                    f"{JOBS[job]}: {old:.1f} to {new:.1f} s, {old / new:.1f}x; {memory}", flush=True
                )


if __name__ == "__main__":
    main()
