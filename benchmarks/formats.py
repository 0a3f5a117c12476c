"""Clusters and formats: their speed, and what stages save.

python benchmarks/formats.py speed    sweeps on one thread, against vectorised NumPy
python benchmarks/formats.py more     the same at other sizes
python benchmarks/formats.py stages   false claims in stages, and evaluations at equal power

The NumPy forms take the engine's short cuts: a heeded normal cluster is one draw, and submissions
are drawn on the public series alone. They also draw nothing for an entry that has stopped.
"""

import sys
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from numpy_procedures import ALPHA, DRAWS, VALUES_PER_BATCH, free_signs, mean_ranks, set_members
from threadpoolctl import threadpool_limits
from timing import best_seconds

import deadheat
from deadheat.analysis.procedures import looks
from deadheat.analysis.procedures.nemenyi import critical_distance
from deadheat.analysis.tallies.flips import FEWEST_IN_TAIL

GAP, SIZE, CORRELATION, STAGES, PUBLIC, SUBMISSIONS, CLOSENESS = 0.2, 5, 0.3, 5, 0.3, 20, 0.5
ERRORS_FOR_NUMPY = 4e6
rng = np.random.Generator(np.random.SFC64(0))


def normal(*shape):
    return rng.standard_normal(shape, np.float32)


def nemenyi(errors, alpha=ALPHA):
    ranks = mean_ranks(errors)
    return ranks <= ranks.min(axis=1, keepdims=True) + critical_distance(*errors.shape[1:], alpha)


def confidence_set(errors, alpha=ALPHA):
    draws = max(DRAWS, int(FEWEST_IN_TAIL / alpha))
    return set_members(errors, free_signs(errors.shape[2], draws), alpha)


def heeded(judge, skills, batch, n):
    sd = np.float32(np.sqrt(CORRELATION + (1 - CORRELATION) / SIZE))
    return judge(normal(batch, len(skills), n // SIZE) + skills / sd).sum(axis=1)


def ignored(judge, skills, batch, n):
    errors = normal(batch, len(skills), n // SIZE, SIZE)
    errors *= np.float32(np.sqrt(1 - CORRELATION))
    common = normal(batch, len(skills), n // SIZE) * np.float32(np.sqrt(CORRELATION)) + skills
    errors += common[..., None]
    return judge(errors.reshape(batch, len(skills), n)).sum(axis=1)


def stages(judge, skills, batch, n):
    errors, is_in = (
        np.empty((batch, len(skills), n), np.float32),
        np.ones((batch, len(skills)), bool),
    )
    evaluations = np.zeros(batch)
    for look in range(1, STAGES + 1):
        start, end, n_left = n * (look - 1) // STAGES, n * look // STAGES, is_in.sum(axis=1)
        for size in np.unique(n_left[n_left > 1]).tolist():
            tables = np.flatnonzero(n_left == size)
            left = tables[:, None], is_in[tables].nonzero()[1].reshape(-1, size)
            errors[*left, start:end] = normal(len(tables), size, end - start) + skills[left[1]]
            is_in[left] = judge(errors[*left, :end], looks.level(look, STAGES, size, ALPHA))
            evaluations[tables] += size * (end - start)
    return evaluations


def boards(judge, skills, batch, n, submissions=1):
    k, n_public = len(skills), round(PUBLIC * n)
    public = normal(batch, k, n_public)
    if submissions > 1:
        own = normal(batch, k, submissions, n_public)
        best = (own @ np.ones(n_public, np.float32)).argmin(axis=2)
        public *= np.float32(np.sqrt(CLOSENESS))
        public += own[*np.indices(best.shape), best] * np.float32(np.sqrt(1 - CLOSENESS))
    public += skills
    private = normal(batch, k, n - n_public) + skills
    if judge is nemenyi:
        scores = mean_ranks(public), mean_ranks(private)
    else:
        scores = public.sum(axis=2), private.sum(axis=2)
        judge(private)
    before, after = (each.argsort(axis=1).argsort(axis=1) for each in scores)
    return np.abs(before - after).mean(axis=1)


MANY = {"name": "public_private", "submissions": SUBMISSIONS}
CASES = {
    "clusters, heeded": (heeded, {"clusters": {"size": SIZE}}, "n_contenders"),
    "clusters, ignored": (ignored, {"clusters": {"size": SIZE, "ignored": True}}, "n_contenders"),
    "stages": (stages, {"format": "stages"}, "evaluations"),
    "public and private": (boards, {"format": "public_private"}, "shake_up"),
    "20 submissions": (partial(boards, submissions=SUBMISSIONS), {"format": MANY}, "shake_up"),
}


def race(case, judge, n_models, n_series, field):
    """Time per replication. One measure from each side shows that both do the same job."""
    (form, settings, measure), found = CASES[case], {}
    theirs = max(2, int(ERRORS_FOR_NUMPY / (n_models * n_series)))
    places = np.arange(n_models)[:, None]
    skills = np.float32(GAP * (places if field == "ladder" else places > 0))
    sizes = {"n_models": n_models, "n_series": n_series, "n_padding": 0, "field": field}

    def in_deadheat():
        more = {"gap": GAP, "procedures": judge.__name__, "replications": 10 * theirs, "threads": 1}
        found["ours"] = deadheat.sweep(**sizes, **settings, **more).set_index("measure").estimate

    def in_numpy():
        batch = max(1, VALUES_PER_BATCH // (n_models * max(n_series, DRAWS * (judge != nemenyi))))
        batches = np.diff([*range(0, theirs, batch), theirs]).tolist()
        found["NumPy's"] = np.hstack([form(judge, skills, size, n_series) for size in batches])

    own, peer = best_seconds(in_deadheat, in_numpy, rounds=3)
    return {
        "case": case,
        "procedure": judge.__name__,
        "size": f"{field} {n_models} x {n_series}",
        "microseconds": 1e5 * own / theirs,
        "ratio": 10 * peer / own,
        "measure": measure,
        "ours": found["ours"][measure],
        "NumPy's": found["NumPy's"].mean(),
    }


def speed(sizes=((10, 500, "flat"), (22, 1430, "ladder"))):
    with threadpool_limits(1):
        for case, judge, size in product(CASES, (nemenyi, confidence_set), sizes):
            yield race(case, judge, *size)


def more():
    return speed([(5, 100, "ladder"), (10, 500, "ladder"), (22, 1430, "flat"), (61, 300, "flat")])


def savings():
    """Stages get the fewest series, in steps of five, that match the power of one look at 400."""
    shared = {"n_padding": 0, "procedures": "confidence_set", "replications": 20_000}
    for field, gap in [("ladder", 0.2), ("flat", 0.28)]:
        run = partial(deadheat.sweep, field=field, gap=gap, n_models=10, **shared)
        one = run(n_series=400).set_index("measure").loc["sole_winner"]
        staged = run(n_series=range(400, 505, 5), format="stages").set_index(
            ["measure", "n_series"]
        )
        n_series = (staged.loc["sole_winner"].estimate >= one.estimate).idxmax()
        used = staged.loc["evaluations", n_series]
        case = f"{field}: power {one.estimate:.3f} on up to {n_series} series, share of evaluations"
        yield {"case": case, "estimate": used.estimate / 4000, "mcse": used.mcse / 4000}
    for population, n_models, count in product(["normal", "m3_like"], [2, 10, 50], [2, 5, 10]):
        sizes = {"n_models": n_models, "n_series": 500, "gap": 0, "population": population}
        rows = deadheat.sweep(**sizes, format={"name": "stages", "count": count}, **shared)
        claims = rows.set_index("measure").loc["false_claim"]
        case = f"{population}, {n_models} entries, {count} stages: false claims"
        yield {"case": case, "estimate": claims.estimate, "mcse": claims.mcse}


if __name__ == "__main__":
    cases = {"speed": speed, "more": more, "stages": savings}
    if len(sys.argv) != 2 or sys.argv[1] not in cases:
        sys.exit(__doc__)
    print(pd.DataFrame(cases[sys.argv[1]]()).to_string(index=False, float_format="{:.4g}".format))
