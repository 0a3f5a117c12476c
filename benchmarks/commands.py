"""Every command, on a small and a large input that nothing was tuned on.

The command line is timed from start-up to the last figure, with kernels cached; the API is timed
in a warm process and writes no files. Run `python benchmarks/commands.py [COMMAND ...]`.
"""

import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.special import ndtri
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


def board(n_series, n_models, n_rounds=1, gaps=0.0):
    """A long leaderboard with two metrics, weights and domains. Sources hold five series each."""
    shape = n_series, n_rounds, n_models
    series, round_, model = np.indices(shape).reshape(3, -1)
    related = rng.normal(0, 0.2, (n_series // 5 + 1, n_models))[series // 5, model]
    mase = np.exp(0.01 * model + related + rng.normal(0, 0.3, len(model)))
    table = {
        "series": np.char.add("s", series.astype(str)),
        "cluster": np.char.add("source ", (series // 5).astype(str)),
        "domain": np.array([*"ABCDEFG"])[series // 5 % 7],
        "weight": 1 + series % 3,
        "cutoff": pd.date_range("2021-01-03", periods=n_rounds, freq="W")[round_],
        "model": np.char.add("model ", model.astype(str)),
        "mase": mase.round(4),
        "wql": (mase * rng.lognormal(-2, 0.1, len(model))).round(5),
    }
    kept = (rng.random(len(model)) >= gaps) | (model == 0)
    table = pd.DataFrame(table)[kept].drop(columns=["cutoff"] * (n_rounds == 1))
    table.to_csv("input.csv", index=False)
    return "input.csv"


def hub(n_locations, n_models, n_rounds):
    """A file of 23 quantiles and four horizons for each model and round. Odd models join late."""
    levels = np.r_[0.01, 0.025, np.arange(1, 20) / 20, 0.975, 0.99]
    dates = pd.date_range("2023-10-07", periods=n_rounds + 4, freq="7D").strftime("%Y-%m-%d")
    places, actual = np.arange(n_locations), rng.gamma(30, 3, (n_locations, len(dates))).round()
    Path("hub/target-data").mkdir(parents=True)
    index = pd.MultiIndex.from_product([places, dates], names=["location", "target_end_date"])
    pd.DataFrame({"observation": actual.ravel()}, index).to_csv("hub/target-data/time-series.csv")
    place, horizon, level = np.indices((n_locations, 4, len(levels))).reshape(3, -1)
    for model in range(n_models):
        (folder := Path(f"hub/model-output/team{model}")).mkdir(parents=True)
        for start in range(model % 2 * n_rounds // 4, n_rounds):
            centre = rng.normal(90, 5 + model / 4, (n_locations, 4))[place, horizon]
            file = {
                "reference_date": dates[start],
                "location": place,
                "horizon": horizon,
                "target_end_date": dates[start + horizon],
                "output_type": "quantile",
                "output_type_id": levels[level],
                "value": (centre + 16 * ndtri(levels[level])).round(2),
            }
            pd.DataFrame(file).to_csv(folder / f"{dates[start]}-team{model}.csv", index=False)
    return "hub"


def stored_run():
    deadheat.sweep(experiment="padding", replications=500, out="stored")
    return "stored"


GRID = {"population": "m3_like", "n_models": [4, 9, 17, 41], "n_series": [70, 900, 5000]}
ONE = {"metric": "mase"}
RULED = {"metric": ["mase", "wql"], "by": "domain", "baseline": "model 0", "missing": "baseline"}
PAIRWISE, CONTROL = ONE | {"missing": "pairwise"}, {"control": "model 3", "margin": "5%"}
ASKED, QUANTILES = {"models": 13, "effect": "7%"}, {"horizon": 6, "quantiles": [0.1, 0.5, 0.9]}
FORMATS = {"n_padding": 0, "clusters.size": 4, "procedures": "confidence_set"}
# Each case: the command, its input in words, what makes its argument, and its settings.
CASES = [
    ("sweep", "the default: 60 cells, 10,000 replications", None, {}),
    ("sweep", "`m3_like`, 36 cells up to 61 x 5,000", None, GRID),
    ("sweep", "The set in stages, with clusters: 20 cells", None, FORMATS | {"format": "stages"}),
    (
        "sweep",
        "The same, with 20 submissions to a public board",
        None,
        FORMATS | {"format": "public_private", "format.submissions": 20},
    ),
    ("report", "54 cells", stored_run, {}),
    ("compare", "73 series x 7 models", lambda: errors(73, 7), {}),
    ("compare", "230,000 x 37", lambda: errors(230_000, 37), {}),
    (
        "compare",
        "Weights, clusters, gaps, 2 metrics, 7 slices: 190 x 9",
        lambda: board(190, 9, 1, 0.1),
        RULED,
    ),
    ("compare", "The same: 21,000 x 43", lambda: board(21_000, 43, 1, 0.1), RULED),
    (
        "compare",
        "Rounds with gaps, pairwise: 65 x 6 x 11 rounds",
        lambda: board(65, 6, 11, 0.2),
        PAIRWISE,
    ),
    ("compare", "The same: 1,900 x 33 x 26", lambda: board(1_900, 33, 26, 0.2), PAIRWISE),
    (
        "compare",
        "Across rounds: 15 x 17 x 730",
        lambda: board(15, 17, 730),
        ONE | {"across": "rounds"},
    ),
    ("compare", "A control and a margin: 47 x 8", lambda: errors(47, 8), CONTROL),
    ("compare", "The same: 7,300 x 29", lambda: errors(7_300, 29), CONTROL),
    ("compare", "A hub: 11 places x 4 models x 9 rounds", lambda: hub(11, 4, 9), {"rules": "hub"}),
    ("compare", "The same: 57 x 31 x 29", lambda: hub(57, 31, 29), {"rules": "hub"}),
    ("audit", "73 x 7", lambda: errors(73, 7), {}),
    ("audit", "3,100 x 83", lambda: errors(3_100, 83), {}),
    ("audit", "Weights and clusters: 2,300 x 37", lambda: board(2_300, 37), ONE),
    ("advise", "7 models, 8%", None, {"models": 7, "effect": "8%"}),
    ("advise", "70 models, 2%", None, {"models": 70, "effect": "2%"}),
    ("advise", "13 models, 7%: clusters of 8", None, ASKED | {"cluster_size": 8}),
    ("advise", "The same: 4 stages", None, ASKED | {"stages": 4}),
    ("advise", "The same: a public board", None, ASKED | {"public": "25%", "submissions": 30}),
    ("advise", "The same: a pilot of 430 x 9 x 6 rounds", lambda: board(430, 9, 6), ASKED | ONE),
    ("backtest", "43 series of 70 months", lambda: series(43, 70), {"horizon": 6}),
    ("backtest", "37,000 series of 90 months", lambda: series(37_000, 90), {"horizon": 6}),
    ("backtest", "Quantiles: 11,000 series of 90 months", lambda: series(11_000, 90), QUANTILES),
    ("combine", "310 epochs x 6 workers", lambda: workers(310, 6), {}),
    ("combine", "4,300 x 23", lambda: workers(4_300, 23), {}),
    ("reproduce", "`sensitivity`", lambda: "sensitivity", {}),
    ("reproduce", "`formats`", lambda: "formats", {}),
    ("reproduce", "`nn3`", lambda: "nn3", {}),
]


def typed_as(name, given, settings):
    if name == "sweep":
        return [f"{key}={value}" for key, value in settings.items()]
    flags = [
        f"--{key.replace('_', '-')}={','.join(map(str, np.atleast_1d(value)))}"
        for key, value in settings.items()
    ]
    return [*["--pilot"] * (name == "advise" and len(given)), *given, *flags]


def call(name, given, settings):
    if name == "sweep":
        return deadheat.sweep(*typed_as(name, given, settings))
    if name == "advise":
        return deadheat.advise(pilot=given or None, **settings)
    quiet = {"progress": False} if name in ("audit", "reproduce") else {}
    result = getattr(deadheat, name)(*given, **settings, **quiet)
    return result.headline if name == "compare" else result


def measure(name, label, make, settings):
    given = [make()] if make else []
    [api] = best_seconds(lambda: call(name, given, settings), rounds=2)
    dashes = "" if name == "sweep" else "--"
    typed = ["-m", "deadheat", name, *typed_as(name, given, settings)]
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
