"""The speed and the calibration of `advise`.

python benchmarks/advise.py search       the search, against one in NumPy, on one core
python benchmarks/advise.py calibration  a fresh sweep at each advised size
python benchmarks/advise.py pilots FILE  advice from 100 series of FILE, checked on the others
python benchmarks/advise.py clusters FILE  the same from half of its runs of 30 series, and from
                                           synthetic clusters
"""

import math
import os
import sys
from functools import partial

if sys.argv[1:] == ["search"]:  # before NumPy counts its threads
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

import numpy as np
import pandas as pd
from scipy import stats
from timing import best_seconds

import deadheat
from deadheat.simulate.populations.pilot import Pilot

ALPHA, POWER, NOISE = 0.05, 0.8, 0.3


def nemenyi_wins(errors, rng):
    count, n_series, n_models = errors.shape
    order = errors.argsort(axis=2) + (np.arange(count) * n_models)[:, None, None]
    places = np.tile(np.arange(n_models, dtype=float), count * n_series)
    ranks = np.bincount(order.ravel(), places).reshape(count, n_models) / n_series
    distance = QUANTILES[n_models] * math.sqrt(n_models * (n_models + 1) / (12 * n_series))
    return ranks[:, 1:].min(axis=1) - ranks[:, 0] > distance


def confidence_set_wins(errors, rng):
    """Sign flips by one matrix product, and all competitions of a batch in step."""
    count, n_series, n_models = errors.shape
    signs = rng.choice(np.float32([-1, 1]), (499, n_series))
    by_model = errors.transpose(0, 2, 1)
    gram, sums, flipped = by_model @ errors, errors.sum(axis=1), by_model @ signs.T
    own = np.einsum("bii->bi", gram)
    weights = 1 / np.sqrt(own[:, :, None] + own[:, None] - 2 * gram + np.eye(n_models, dtype="f"))
    deficits = (sums[:, :, None] - sums[:, None]) * weights
    each, left = np.arange(count), np.ones((count, n_models), bool)
    exits = []
    for _ in range(n_models - 1):
        worst = np.where(left[:, :, None] & left[:, None], deficits, 0).max(axis=2)
        loser = worst.argmax(axis=1)
        left[each, loser] = False
        exits.append((loser, worst.max(axis=1), weights[each, loser] * left))
    won, peaks = left[:, 0], np.zeros((count, len(signs)), "f")
    for loser, height, weight in reversed(exits):
        against = np.abs(flipped - flipped[each, loser][:, None]) * weight[:, :, None]
        peaks = np.maximum(peaks, against.max(axis=1))
        won &= 1 + (peaks >= height[:, None]).sum(axis=1) <= ALPHA * (len(signs) + 1)
    return won


PEERS = {"nemenyi": nemenyi_wins, "confidence_set": confidence_set_wins}
QUANTILES = {k: stats.studentized_range.ppf(1 - ALPHA, k, np.inf) for k in (5, 12, 22)}


def numpy_power(wins, n_models, n_series, gap, replications, rng):
    batch, total = max(8, 500_000 // (n_models * n_series)), 0
    for start in range(0, replications, batch):
        shape = min(batch, replications - start), n_series, n_models
        errors = rng.standard_normal(shape, np.float32)
        errors[:, :, 0] -= gap
        total += wins(errors, rng).sum()
    return total / replications


def numpy_search(wins, n_models, gap, replications):
    """Bisect roughly from the closed form, then share the replications between two near sizes."""
    power = partial(numpy_power, wins, n_models, gap=gap, rng=np.random.default_rng(0))
    guess = 2 * ((QUANTILES[n_models] / math.sqrt(2) + stats.norm.ppf(POWER)) / gap) ** 2
    low, high = guess / 2, guess * 2
    for _ in range(4):
        middle = math.sqrt(low * high)
        is_enough = power(round(middle), replications=200) >= POWER
        low, high = (low, middle) if is_enough else (middle, high)
    sizes = [round(low / 1.05), round(high * 1.05)]
    probits = stats.norm.ppf([power(size, replications=replications // 2) for size in sizes])
    return math.ceil(np.polyval(np.polyfit(probits, np.sqrt(sizes), 1), stats.norm.ppf(POWER)) ** 2)


def search():
    for procedure, wins in PEERS.items():
        for models, effect in [(5, 0.06), (12, 0.15), (22, 0.1)]:
            ask = partial(
                deadheat.advise, models=models, effect=effect, noise=NOISE, procedure=procedure
            )
            advice, found = ask(), []
            count, gap = advice.answer.power.replications, math.log1p(effect) / NOISE
            peer = partial(numpy_search, wins, models, gap, count)
            ours, theirs = best_seconds(ask, lambda: found.append(peer()), rounds=1)  # noqa: B023
            yield {
                "procedure": procedure,
                "models": models,
                "effect": effect,
                "series": advice.n_series,
                "NumPy's": found[0],
                "seconds": ours,
                "NumPy seconds": theirs,
                "ratio": theirs / ours,
            }


def fresh_power(advice, population, noise, replications):
    """A sweep with draws of its own, on every one of the advised series."""
    question, plan = advice.question, advice.plan
    table = deadheat.sweep(
        population=population,
        field=question.field,
        gap=math.log1p(advice.effect) / noise,
        n_models=advice.n_models,
        n_series=advice.n_series,
        n_padding=0,
        n_windows=question.windows or 1,
        procedures=question.procedure,
        replications=replications,
        seed=2024,
        clusters=dict(plan.clusters),
        format=dict(plan.format),
        prizes=plan.prizes,
    )
    measure = {"top-pick": "best_leads", "podium": "podium_right"}.get(question.goal, "sole_winner")
    return table.set_index("measure").loc[measure, ["estimate", "mcse"]]


def calibration():
    for question in [
        {"models": 2, "effect": 0.3, "noise": 0.3},
        {"models": 5, "effect": 0.05},
        {"models": 22, "effect": 0.05},
        {"models": 6, "effect": 0.01},
        {"models": 10, "effect": 0.1, "power": 0.95, "field": "ladder"},
        {"models": 30, "series": 111, "power": 0.5},
        {"series": 600, "effect": 0.08, "noise": 0.4},
        {"models": 12, "effect": 0.03, "goal": "top-pick", "power": 0.9},
        {"models": 6, "effect": 0.05, "windows": 4},
        {"models": 8, "effect": 0.1, "procedure": "nemenyi", "field": "ladder"},
        {"models": 4, "effect": 0.2, "procedure": "sign_holm"},
        {"models": 5, "series": 40, "procedure": "wilcoxon_holm"},
        {"models": 10, "effect": 0.02, "procedure": "t_holm", "noise": 0.3},
        {"models": 20, "effect": 0.05, "cluster_size": 5},
        {"models": 6, "effect": 0.15, "cluster_size": 40, "cluster_correlation": 0.1},
        {"models": 8, "series": 333, "cluster_size": 10, "procedure": "nemenyi"},
        {"models": 20, "effect": 0.05, "stages": 5},
        {"models": 10, "effect": 0.02, "stages": 3, "field": "ladder", "cluster_size": 2},
        {"models": 6, "series": 200, "stages": 10, "procedure": "t_holm"},
        {"models": 20, "effect": 0.05, "public": 0.3, "submissions": 20},
        {"models": 8, "effect": 0.04, "public": 1, "submissions": 30},
        {"series": 900, "effect": 0.08, "noise": 0.4, "public": 0.5},
        {"models": 20, "effect": 0.05, "goal": "podium"},
        {"models": 12, "effect": 0.03, "goal": "podium", "prizes": 5, "field": "ladder"},
    ]:
        advice = deadheat.advise(**question)
        power, mcse = fresh_power(advice, advice.noise.population.name, advice.noise.sd, 20_000)
        yield {
            "question": " ".join(f"{key}={value}" for key, value in question.items()),
            "answer": f"{advice.n_models} x {advice.n_series}, {advice.effect:.2%}",
            "stated power": advice.power,
            "fresh power": power,
            "mcse": mcse,
            "miss": power - advice.question.power,
        }


def held_out(table, is_pilot, models, count=100):
    """`is_pilot(rng)` marks the rows that advice is taken from."""
    rng, powers = np.random.default_rng(0), []
    for _ in range(count):
        chosen = is_pilot(rng)
        advice = deadheat.advise(models=models, effect=0.1, pilot=table[chosen])
        rest = {"name": "pilot", "file": table[~chosen]}
        others = Pilot(file=rest["file"])  # centring took one cluster's worth of its noise
        noise = others.pooled_sd / math.sqrt(1 - 1 / len(others.sizes))
        powers.append(fresh_power(advice, rest, noise, 2000)["estimate"])
    return {
        "models": models,
        "mean power": np.mean(powers),
        "standard error": stats.sem(powers),
        "mean absolute miss": np.mean(np.abs(np.array(powers) - POWER)),
        "lowest": min(powers),
        "highest": max(powers),
    }


def pilots(file):
    table = pd.read_csv(file, index_col=0)
    for models in (5, 22):
        yield held_out(table, lambda rng: rng.permutation(len(table)) < 100, models)


def clusters(file):
    real, rng = pd.read_csv(file, index_col=0), np.random.default_rng(1)
    sources = np.repeat(np.arange(1000), rng.integers(1, 10, 1000))
    logs = rng.normal(0, 0.15, (1000, 10))[sources] + rng.normal(0, 0.25, (len(sources), 10))
    synthetic = pd.DataFrame(np.exp(logs)).add_prefix("model ").add_prefix("s", axis=0)
    for name, table, of_series in [
        ("the file's runs", real, np.arange(len(real)) // 30),
        ("1,000 synthetic", synthetic, sources),
    ]:
        table = table.assign(cluster=[f"source {each}" for each in of_series])
        half = partial(_half_of_the_clusters, of_series)
        for models in (5, 22):
            yield {"clusters": name} | held_out(table, half, models)


def _half_of_the_clusters(of_series, rng):
    return rng.permutation(of_series.max() + 1)[of_series] % 2 == 0


if __name__ == "__main__":
    cases = {case.__name__: case for case in (search, calibration, pilots, clusters)}
    if len(sys.argv) < 2 or sys.argv[1] not in cases:
        sys.exit(__doc__)
    rows = pd.DataFrame(cases[sys.argv[1]](*sys.argv[2:]))
    print(rows.to_string(index=False, float_format="{:.3f}".format))
