"""The procedures beside their fastest peers, through the public API and on one thread.

    python benchmarks/procedures.py [set] [wilcoxon] [sweep]

`set` and `wilcoxon` judge one table, against arch and SciPy. `sweep` simulates competitions,
against vectorised NumPy, and prints one measure from each side to show that both do the same job.
"""

import sys
from functools import partial

import numpy as np
import pandas as pd
from arch.bootstrap import MCS
from numpy_procedures import FORMS, simulate
from scipy import stats
from threadpoolctl import threadpool_limits
from timing import best_seconds

import deadheat
from deadheat.analysis.flips import ON_A_TABLE

GAP = 0.1
SWEEP_SIZES = [(5, 100, 16_000), (22, 100, 1600), (10, 500, 1600), (22, 1428, 160)]


def table(n_series, n_models):
    noise = np.random.default_rng(0).normal(size=(n_series, n_models))
    return pd.DataFrame(np.exp(noise + np.arange(n_models) / n_series**0.5))


def row(case, ours, theirs, note=""):
    print(f"{case:<28}{ours:9.4f} s{theirs:9.3f} s{theirs / ours:8.1f}x  {note}", flush=True)


def confidence_set():
    """On the large table arch would keep 13 GB of row numbers, so there it gets fewer draws."""

    def ours(errors):
        return deadheat.compare(errors).contenders("confidence_set")

    def theirs(errors, draws):
        MCS(np.log(errors), 0.05, reps=draws, block_size=1, method="R", seed=0).compute()

    for n_series, n_models, draws in [(1428, 22, ON_A_TABLE), (100_000, 61, ON_A_TABLE // 128)]:
        errors = table(n_series, n_models)
        seconds = best_seconds(partial(ours, errors), partial(theirs, errors, draws), rounds=1)
        row(f"set {n_series} x {n_models}", *seconds, f"{ON_A_TABLE} draws, arch {draws}")


def wilcoxon():
    """On the large table SciPy tests one pair in 30, and its time is scaled up."""

    def ours(errors):
        return deadheat.compare(errors, procedures="wilcoxon_holm").p_values("wilcoxon_holm")

    def theirs(errors, stride, at_once):
        logs = np.log(errors.to_numpy().T, order="C")
        first, second = (side[::stride] for side in np.triu_indices(len(logs), 1))
        for start in range(0, len(first), at_once):
            pairs = slice(start, start + at_once)
            stats.wilcoxon(logs[first[pairs]] - logs[second[pairs]], axis=1)

    for n_series, n_models, stride, at_once in [(1428, 22, 1, 77), (100_000, 61, 30, 1)]:
        errors = table(n_series, n_models)
        contestants = partial(ours, errors), partial(theirs, errors, stride, at_once)
        own, peer = best_seconds(*contestants, rounds=5 if stride == 1 else 1)
        row(f"wilcoxon {n_series} x {n_models}", own, peer * stride)


def sweep():
    for name in FORMS:
        for size in SWEEP_SIZES:
            _sweep_case(name, *size)


def _sweep_case(name, n_models, n_series, replications):
    found = {}

    def ours():
        sizes = {"n_models": n_models, "n_series": n_series, "n_padding": 0}
        results = deadheat.sweep(
            **sizes, gap=GAP, procedures=name, replications=replications, threads=1
        )
        measure = "best_leads" if name == "anom" else "n_contenders"
        found["ours"] = results.set_index("measure").estimate[measure]

    def theirs():
        found["theirs"] = simulate(name, n_models, n_series, GAP, replications)

    seconds = best_seconds(ours, theirs, rounds=2)
    row(f"{name} {n_models} x {n_series}", *seconds, "{ours:.2f} and {theirs:.2f}".format(**found))


if __name__ == "__main__":
    cases = {"set": confidence_set, "wilcoxon": wilcoxon, "sweep": sweep}
    print(f"{'':<28}{'deadheat':>11}{'peer':>11}{'ratio':>9}")
    with threadpool_limits(1):
        for case in sys.argv[1:] or cases:
            cases[case]()
