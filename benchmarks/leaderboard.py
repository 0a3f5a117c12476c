"""A leaderboard and the Bayesian test beside their peers, and the verdict's level.

python benchmarks/leaderboard.py fev [FOLDER]  against fev.leaderboard; FOLDER holds real summaries
python benchmarks/leaderboard.py bayes         against baycomp
python benchmarks/leaderboard.py level         how often the best is lost, with weights and gaps

The first two need `pip install fev baycomp`. Both sides get one thread and as many draws.
"""

import sys
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits
from timing import best_seconds

import deadheat
from deadheat.analysis.procedures.bayes import DRAWS
from deadheat.analysis.procedures.bootstrap import RESAMPLES
from deadheat.analysis.tables.errors import ErrorTable


def summaries(n_tasks, n_models):
    """In fev's layout, with some gaps and leaks."""
    rng = np.random.default_rng(0)
    models = ["Seasonal Naive", "Chronos-Bolt", *(f"model {i}" for i in range(n_models - 2))]
    rows = pd.MultiIndex.from_product(
        [[f"task{i}" for i in range(n_tasks)], models], names=["task_name", "model_name"]
    ).to_frame(index=False)
    is_rival = rows["model_name"].str.startswith("model")
    rows = rows.assign(dataset_path="sets", dataset_config=rows["task_name"], horizon=12)
    rows = rows.assign(test_error=rng.lognormal(0, 0.5, len(rows)), fev_version="0.10.0")
    rows = rows.assign(training_time_s=1.0, inference_time_s=1.0, quantile_levels="[0.5]")
    rows["trained_on_this_dataset"] = is_rival & (rng.random(len(rows)) < 0.05)
    return rows[~is_rival | (rng.random(len(rows)) > 0.01)]


def leaderboards(folder=None):
    import fev

    tables = {f"{n} x {k}": summaries(n, k) for n, k in [(27, 8), (100, 30), (1000, 60)]}
    if folder:
        tables["real"] = pd.concat(map(pd.read_csv, Path(folder).glob("*.csv")), ignore_index=True)
    rules = {"missing_strategy": "impute", "leakage_imputation_model": "Chronos-Bolt"}
    for name, table in tables.items():
        found = {}

        def ours(table=table, found=found):
            found["ours"] = deadheat.compare(table, rules="fev").table.set_index("model")["skill"]

        def theirs(table=table, found=found):
            board = fev.leaderboard(
                table, baseline_model="Seasonal Naive", n_resamples=RESAMPLES, **rules
            )
            found["theirs"] = board["skill_score"]

        own, peer = best_seconds(ours, theirs, rounds=2)
        apart = (found["ours"] - found["theirs"]).abs().max()
        yield {"tasks x models": name, "seconds": own, "ratio": peer / own, "skills apart": apart}


def bayes():
    """On the large table baycomp makes a hundredth of the draws, and its time is scaled up."""
    import baycomp

    for n_series, n_models, share in [(14, 2, 1), (112, 5, 1), (2000, 5, 100)]:
        noise = np.random.default_rng(0).normal(0, 0.02, (n_series, n_models))
        table, found = (
            pd.DataFrame(0.8 + noise + 0.01 * (np.arange(n_models) > 0)).add_prefix("m"),
            {},
        )

        def ours(table=table, found=found):
            result = deadheat.compare(table, higher_is_better=True, control="m0", margin=0.01)
            found["ours"] = result.against_control.set_index("model")["better"]["m1"]

        def theirs(table=table, found=found, share=share):
            test = partial(baycomp.SignedRankTest.probs, rope=0.01, nsamples=DRAWS // share)
            control, *rivals = table.to_numpy().T
            chances = [test(rival, control) for rival in rivals]
            found["theirs"] = chances[0][0]

        own, peer = best_seconds(ours, theirs, rounds=1)
        ratio = peer * share / own
        yield {
            "series x models": f"{n_series} x {n_models}",
            "seconds": own,
            "ratio": ratio,
            **found,
        }


def level(count=4000):
    """Equal models with heavy-tailed noise. Weights are log-normal, and gaps fall at random."""
    rng = np.random.default_rng(0)
    for case, n_series, n_models in product(["weights", "gaps", "both"], [20, 100], [2, 8]):
        names, lost = (tuple(map(str, range(n))) for n in (n_series, n_models)), 0
        table = partial(ErrorTable, series=next(names), models=next(names))
        for _ in range(count):
            errors = np.exp(0.3 * rng.standard_t(4, (n_series, n_models)))
            errors[rng.random(errors.shape) < 0.2 * (case != "weights")] = np.nan
            weights = None if case == "gaps" else rng.lognormal(0, 1.5, n_series)
            result = deadheat.compare(table(errors, weights=weights), missing="pairwise")
            lost += "0" not in result.headline["contenders"]
        rate = lost / count
        sizes = {"case": case, "series": n_series, "models": n_models}
        yield sizes | {"best lost": rate, "mcse": (rate * (1 - rate) / count) ** 0.5}


if __name__ == "__main__":
    cases = {"fev": leaderboards, "bayes": bayes, "level": level}
    if len(sys.argv) < 2 or sys.argv[1] not in cases:
        sys.exit(__doc__)
    with threadpool_limits(1):
        rows = pd.DataFrame(cases[sys.argv[1]](*sys.argv[2:]))
    print(rows.to_string(index=False, float_format="{:.3g}".format))
