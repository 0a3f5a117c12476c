"""`deadheat.sweep`, with every measure on, against the fastest NumPy that finds one of them.

Run `python benchmarks/engine.py`; add `--more` for other sizes.
"""

import subprocess
import sys
from functools import partial
from itertools import product

import numpy as np
from scipy import stats
from timing import best_seconds

import deadheat
from deadheat.analysis.procedures.nemenyi import critical_distance
from deadheat.app.sweep.request import compose_sweep

GAP = 0.2
GRID = {"n_models": [3, 5, 10, 22, 30], "n_series": [50, 111, 500, 1428], "n_padding": [0, 5, 20]}
ERRORS_IN_CACHE = 200_000


def batches(replications, errors_each):
    size = max(1, ERRORS_IN_CACHE // errors_each)
    return [min(size, replications - done) for done in range(0, replications, size)]


def numpy_normal(n_models, n_series, n_padding, replications):
    """How often the best beats the runner-up: float32 draws, one argsort and one bincount."""
    rng = np.random.Generator(np.random.SFC64(0))
    k = n_models + n_padding
    skills = np.float32(np.r_[GAP * np.arange(n_models), np.full(n_padding, 1000)])
    sizes = batches(replications, k * n_series)
    ranks = np.tile(np.arange(k, dtype=float), sizes[0] * n_series)
    needed, beaten = critical_distance(k, n_series) * n_series, 0
    for size in sizes:
        errors = rng.standard_normal((size, n_series, k), np.float32)
        errors += skills
        places = np.argsort(errors)
        if size > 1:
            places += k * np.arange(size).reshape(-1, 1, 1)
        sums = np.bincount(places.ravel(), ranks[: places.size]).reshape(size, k)
        beaten += np.count_nonzero(sums[:, 1] - sums[:, 0] > needed)
    return beaten / replications


def numpy_m3_like(n_models, n_series, n_padding, replications):
    """The same for `m3_like`, whose ties need midranks."""
    [design] = compose_sweep((), {"population": "m3_like", "gap": GAP}).designs.values()
    entries, shape = design.scenarios[0].entries(n_models, 0), design.population.shape
    kin = np.flatnonzero(entries["shared"])
    families, family = np.unique(entries["family"][kin], return_inverse=True)
    own, shared = np.sqrt(1 - entries["shared"] ** 2), entries["shared"][kin]
    sd = entries["sd"] / np.float32(np.sqrt(1 + 6 * shape.cubic + 15 * shape.cubic**2))
    rng = np.random.Generator(np.random.SFC64(0))
    needed, beaten = critical_distance(n_models, n_series) * n_series, 0
    for size in batches(replications, n_models * n_series):
        z = rng.standard_normal((size, n_series, n_models + len(families) + 1), np.float32)
        scale = np.exp(z[..., -1:] * shape.scale_sd - shape.scale_sd**2)
        z += shape.cubic * z * z * z
        noise = z[..., :n_models] * own
        noise[..., kin] += z[..., n_models + family] * shared
        steps = (noise * sd + entries["skill"] / scale) / shape.step
        rounded = np.floor(steps + rng.random((size, n_series, 1), np.float32))
        sums = stats.rankdata(rounded, axis=2).sum(axis=1)
        beaten += np.count_nonzero(sums[:, 1] - sums[:, 0] > needed)
    return beaten / replications


def race(label, population="normal", n_padding=0, **sizes):
    """Each side gets enough replications for about a third of a second."""
    cells = list(product(*map(np.atleast_1d, (sizes["n_models"], sizes["n_series"], n_padding))))
    errors = sum((k + padding) * n for k, n, padding in cells)
    theirs = max(2, 15_000_000 // errors)
    ours = max(32, 300_000_000 // max(k * n for k, n, _ in cells) // (1 + cells[-1][0] // 50))
    ours = min(ours, 10_000) if len(cells) > 1 else ours
    baseline = numpy_normal if population == "normal" else numpy_m3_like
    settings = {"population": population, "gap": GAP, "n_padding": n_padding, **sizes}
    seconds = best_seconds(
        lambda: [baseline(*map(int, cell), theirs) for cell in cells],
        lambda: deadheat.sweep(**settings, replications=ours, threads=1),
    )
    slow, fast = 1e9 * seconds[0] / theirs / errors, 1e9 * seconds[1] / ours / errors
    print(f"{label:<22} NumPy {slow:6.2f} ns  deadheat {fast:6.3f} ns  {slow / fast:6.1f}x")


def threads():
    sweep = partial(deadheat.sweep, n_models=22, n_series=1428, n_padding=0, replications=40_000)
    for label, run in [("22 x 1428", sweep), ("the grid", partial(deadheat.sweep, **GRID))]:
        one, two = best_seconds(partial(run, threads=1), partial(run, threads=2))
        print(f"two threads over one, {label}: {one / two:.2f}x")


def start_up():
    imports = "import numpy, scipy.stats, pandas, numba, matplotlib.pyplot, hydra"
    commands = [sys.executable, "-m", "deadheat", "--help"], [sys.executable, "-c", imports]
    ours, base = best_seconds(*(partial(subprocess.check_output, each) for each in commands))
    print(f"--help {ours:.2f} s, importing the base libraries {base:.2f} s: {ours / base:.2f}")


if __name__ == "__main__":
    print("Time per simulated error, on one thread")
    if "--more" in sys.argv:
        for k, n in [(2, 20), (10, 333), (30, 111), (61, 10_000), (500, 200), (1000, 100)]:
            race(f"{k} x {n}", n_models=k, n_series=n)
        for k, n in [(5, 100), (61, 1000), (300, 100)]:
            race(f"m3_like {k} x {n}", "m3_like", n_models=k, n_series=n)
    else:
        for k, n in [(22, 1428), (5, 100), (200, 1024)]:
            race(f"{k} x {n}", n_models=k, n_series=n)
        race("the grid of 60 cells", **GRID)
        race("m3_like 22 x 1428", "m3_like", n_models=22, n_series=1428)
        threads()
        start_up()
