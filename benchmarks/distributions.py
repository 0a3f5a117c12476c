"""Scores of distributions against scoringrules and utilsforecast, and a hub of many files.

    python benchmarks/distributions.py scores
    python benchmarks/distributions.py hub FOLDER --files 1500

Each side starts from the same DataFrame, ends with a mean for each series and model, and must
agree before it is timed. scoringrules is timed with checks for repeated, missing and crossing
quantiles, which deadheat always makes, and `unchecked`, as utilsforecast is.
`hub` writes 33,000 rows to each file, and judges growing parts of them.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.csv
import scoringrules
from scipy import stats
from timing import best_seconds, fresh_process
from utilsforecast import losses

import deadheat

DECILES = np.arange(1, 10) / 10
HUB_LEVELS = np.array([0.01, 0.025, *np.arange(1, 20) / 20, 0.975, 0.99])
MODELS = ["alder", "birch", "cedar", "damson", "elm"]
SIZES = ((100, 12), (1428, 18), (30_000, 28))


def keys(n_series, horizon, rng):
    names = pd.Index([f"series{number:06}" for number in range(n_series)]).repeat(horizon)
    dates = np.tile(pd.date_range("2024-01-01", periods=horizon), n_series)
    return pd.DataFrame({"unique_id": names, "ds": dates, "y": rng.normal(50, 5, len(names))})


def wide(rows, levels, rng):
    columns = {m: [f"{m}-ql{level:g}" for level in levels] for m in MODELS}
    values = {}
    for names in columns.values():
        centre = rng.normal(50, 2, len(rows))
        values |= {n: centre + 5 * z for n, z in zip(names, stats.norm.ppf(levels), strict=True)}
    table = pd.concat([rows, pd.DataFrame(values)], axis=1)

    def rules():
        y = table["y"].to_numpy()
        each = {
            m: scoringrules.crps_quantile(y, table[c].to_numpy(), levels)
            for m, c in columns.items()
        }
        return pd.DataFrame(each).groupby(table["unique_id"]).mean()

    def checked():
        assert not table.duplicated(["unique_id", "ds"]).any()
        assert all((np.diff(table[names].to_numpy()) >= 0).all() for names in columns.values())
        return rules()

    def utils():
        return 2 * losses.mqloss(table, columns, levels)[MODELS]

    return table, "wis", {"scoringrules": checked, "unchecked": rules, "utilsforecast": utils}


def long(rows, levels, rng, column="quantile_level"):
    each = rows.iloc[np.arange(len(rows)).repeat(len(levels))].reset_index(drop=True)
    each[column] = np.tile(levels, len(rows))
    values = rng.normal(50, 5, (len(MODELS), len(rows), len(levels)))
    values = values if column == "sample_id" else np.sort(values)
    parts = (each.assign(model=m, predicted=v.ravel()) for m, v in zip(MODELS, values, strict=True))
    table = pd.concat(parts, ignore_index=True)

    def rules():
        grid = table.pivot(
            index=["unique_id", "ds", "model", "y"], columns=column, values="predicted"
        )
        given = grid.index.get_level_values("y").to_numpy(), grid.to_numpy()
        if column == "sample_id":
            scores = scoringrules.crps_ensemble(*given, estimator="qd")
        else:
            assert (np.diff(given[1]) >= 0).all()
            scores = scoringrules.crps_quantile(*given, levels)
        return pd.Series(scores, grid.index).groupby(["unique_id", "model"]).mean().unstack()

    def rules_by_row():
        given = (table[name].to_numpy() for name in ("y", "predicted", column))
        scores = pd.Series(2 * scoringrules.quantile_score(*given))
        return scores.groupby([table["unique_id"], table["model"]]).mean().unstack()

    if column == "sample_id":
        return table, "crps", {"scoringrules": rules}
    return table, "wis", {"scoringrules": rules, "unchecked": rules_by_row}


def scores(rounds):
    pyarrow.set_cpu_count(1)
    rng = np.random.default_rng(0)
    cases = {
        "9 quantiles in columns": (wide, DECILES),
        "23 quantiles in columns": (wide, HUB_LEVELS),
        "23 quantiles in rows": (long, HUB_LEVELS),
        "20 samples in rows": (partial(long, column="sample_id"), np.arange(20)),
    }
    for name, (make, levels) in cases.items():
        for n_series, horizon in SIZES:
            n_series = n_series if make is wide else min(n_series, 3000)
            table, metric, peers = make(keys(n_series, horizon, rng), levels, rng)
            ours = partial(deadheat.score, table, metric)
            for peer in peers.values():
                np.testing.assert_allclose(ours()[MODELS], peer()[MODELS], 1e-6)
            own, *theirs = best_seconds(ours, *peers.values(), rounds=rounds)
            ratios = (f"{p} {t / own:.1f}x" for p, t in zip(peers, theirs, strict=True))
            print(f"{name:24}{n_series:7,} x {horizon}{1000 * own:9.1f} ms  ", *ratios, sep="  ")


def write_hub(folder, n_files, n_models=30, n_places=363, n_steps=4):
    rng, n_rounds = np.random.default_rng(0), n_files // n_models
    dates = pd.date_range("2024-01-06", periods=n_rounds + n_steps, freq="7D").strftime("%F")
    places = np.array([f"{number:05}" for number in range(n_places)])
    truth = rng.lognormal(6, 1, (n_places, 1)) * rng.lognormal(0, 0.2, (n_places, len(dates)))
    (folder / "target-data").mkdir(parents=True, exist_ok=True)
    index = pd.MultiIndex.from_product([places, dates], names=["location", "target_end_date"])
    pd.Series(truth.ravel().round(), index, name="observation").to_csv(
        folder / "target-data/time-series.csv"
    )
    place, step, level = np.indices((n_places, n_steps, len(HUB_LEVELS))).reshape(3, -1)
    for model, week in np.ndindex(n_models, n_rounds):
        spread = 0.2 + 0.005 * model
        miss = rng.normal(0, spread, (n_places, n_steps))[place, step]
        values = truth[place, week + step] * np.exp(
            miss + spread * stats.norm.ppf(HUB_LEVELS)[level]
        )
        columns = {"reference_date": dates[week], "target": "wk inc hosp", "horizon": step}
        columns |= {"target_end_date": dates[week + step], "location": places[place]}
        columns |= {"output_type": "quantile", "output_type_id": HUB_LEVELS[level].round(3)}
        path = folder / f"model-output/team{model}/{dates[week]}-team{model}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        table = pyarrow.Table.from_pandas(pd.DataFrame(columns | {"value": values.round(2)}))
        pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_style="none"))


def hub(folder, n_files):
    if not folder.exists():
        write_hub(folder, n_files)
    files = sorted(folder.glob("model-output/*/*"), key=lambda path: path.name)
    for part in (10, 3, 1):
        given = files[: len(files) // part // 30 * 30] if part > 1 else [folder]
        seconds, megabytes = fresh_process("-m", "deadheat", "compare", *given, "--rules", "hub")
        print(
            f"{len(given) if part > 1 else len(files):6,} files{seconds:7.1f} s{megabytes:7,.0f} MB"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=["scores", "hub"])
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--files", type=int, default=1500)
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    scores(given.rounds) if given.case == "scores" else hub(given.folder, given.files)
