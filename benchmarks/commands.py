"""Every command, on a small and a large input that nothing was tuned on.

The command line is timed from start-up to the last figure, with kernels cached; the API is timed
in a warm process and writes no files. Run `python benchmarks/commands.py [COMMAND ...]`.
"""

import sys
from contextlib import chdir
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from timing import best_seconds, fresh_process

import deadheat

rng = np.random.default_rng(20_270_102)


def errors(n_series, n_models):
    logs = rng.normal(0, 0.4, (n_series, n_models)) + rng.normal(0, 0.08, n_models)
    table = pd.DataFrame(np.exp(logs + rng.normal(2, 1, (n_series, 1))).round(4))
    table.add_prefix("model ").rename(index="s{}".format).to_csv("input.csv", index_label="series")
    return "input.csv"


def series(n_series, length):
    values = 200 + rng.normal(0, 3, (n_series, length)).cumsum(axis=1)
    dates = pd.date_range("2011-01-01", periods=length, freq="MS").strftime("%Y-%m-%d")
    index = pd.MultiIndex.from_product([range(n_series), dates], names=["unique_id", "ds"])
    pd.DataFrame({"y": values.ravel().round(2)}, index).to_csv("input.csv")
    return "input.csv"


def workers(n_epochs, n_workers):
    actual = rng.normal(0, 1, n_epochs).cumsum()
    spread = rng.uniform(0.3, 2, (n_epochs // 30 + 1, n_workers)).repeat(30, axis=0)[:n_epochs]
    table = pd.DataFrame(rng.normal(actual[:, None], spread)).add_prefix("worker ")
    table.assign(y=actual).round(4).to_csv("input.csv", index_label="ds")
    return "input.csv"


def stored_run():
    deadheat.sweep(experiment="padding", replications=500, out="stored")
    return "stored"


GRID = {"population": "m3_like", "n_models": [4, 9, 17, 41], "n_series": [70, 900, 5000]}
# Each case: the command, its input in words, what makes its argument, and its settings.
CASES = [
    ("sweep", "the default: 60 cells, 10,000 replications", None, {}),
    ("sweep", "`m3_like`, 36 cells up to 61 x 5,000", None, GRID),
    ("report", "54 cells", stored_run, {}),
    ("compare", "73 series x 7 models", lambda: errors(73, 7), {}),
    ("compare", "230,000 x 37", lambda: errors(230_000, 37), {}),
    ("audit", "73 x 7", lambda: errors(73, 7), {}),
    ("audit", "3,100 x 83", lambda: errors(3_100, 83), {}),
    ("advise", "7 models, 8%", None, {"models": 7, "effect": "8%"}),
    ("advise", "70 models, 2%", None, {"models": 70, "effect": "2%"}),
    ("backtest", "43 series of 70 months", lambda: series(43, 70), {"horizon": 6}),
    ("backtest", "37,000 series of 90 months", lambda: series(37_000, 90), {"horizon": 6}),
    ("combine", "310 epochs x 6 workers", lambda: workers(310, 6), {}),
    ("combine", "4,300 x 23", lambda: workers(4_300, 23), {}),
    ("reproduce", "`sensitivity`", lambda: "sensitivity", {}),
    ("reproduce", "`nn3`", lambda: "nn3", {}),
]


def measure(name, label, make, settings):
    given = [make()] if make else []
    quiet = {"progress": False} if name in ("audit", "reproduce") else {}
    [api] = best_seconds(lambda: getattr(deadheat, name)(*given, **settings, **quiet), rounds=2)
    dashes = "" if name == "sweep" else "--"
    typed = ["-m", "deadheat", name, *given]
    typed += [f"{dashes}{key}={value}" for key, value in settings.items()]
    always_writes = name in ("sweep", "report")
    plain = "" if always_writes else f"{min(fresh_process(*typed) for _ in range(2))[0]:.1f}"
    whole, memory = min(fresh_process(*typed, f"{dashes}out=out{attempt}") for attempt in range(2))
    print(f"| `{name}` | {label} | {api:.2g} | {plain} | {whole:.1f} | {memory:,.0f} |", flush=True)


if __name__ == "__main__":
    print("| Command | Input | API (s) | Command (s) | With figures (s) | Peak MB |")
    print("|---|---|--:|--:|--:|--:|")
    for case in CASES:
        if case[0] in (sys.argv[1:] or [case[0]]):
            with TemporaryDirectory() as folder, chdir(folder):
                measure(*case)
