"""`deadheat.audit` against a plain audit in NumPy and SciPy's `milp`, on one thread.

    python benchmarks/audit.py [SERIESxMODELS ...]

The peer does less: it leaves out significance and padding.
Both must find the same withdrawals, reversible pairs and series.
"""

import os
import sys

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from scipy import optimize, stats
from timing import best_seconds

import deadheat

CASES = ("1428x22", "91x30", "100x120", "100000x61")


def fewest_withdrawals(margins, entry):
    """Keep as many entries as possible, with every kept rival behind `entry`."""
    if margins[entry].max() <= 0:
        return None
    k, rivals = len(margins), np.arange(len(margins)) != entry
    leads = margins[entry] - margins
    slack = 1 - np.minimum(leads, 0).sum(axis=1)
    behind = optimize.LinearConstraint((leads - np.diag(slack))[rivals], 1 - slack[rivals])
    bounds = optimize.Bounds(~rivals, 1)
    return k + round(
        optimize.milp(-np.ones(k), integrality=1, bounds=bounds, constraints=behind).fun
    )


def reversible_pairs(margins):
    amounts = margins[:, None] - margins
    k = np.arange(len(margins))
    gaps = amounts.sum(axis=2)
    amounts[k, :, k] = amounts[:, k, k] = 0
    return int(((gaps > 0) & (2 * margins + np.minimum(amounts, 0).sum(axis=2) < 0)).sum())


def series_to_overturn(ranks):
    deficits = ranks - ranks[:, [ranks.sum(axis=0).argmin()]]
    ahead = np.sort(deficits, axis=0)[::-1].cumsum(axis=0) > deficits.sum(axis=0)
    return int(ahead.any(axis=1).argmax()) + 1


def place_intervals(ranks, resamples=2000, block=40):
    n, generator, totals = len(ranks), np.random.default_rng(0), []
    for _ in range(resamples // block):
        counts = [np.bincount(generator.integers(n, size=n), minlength=n) for _ in range(block)]
        totals.append(np.array(counts, float) @ ranks)
    return np.quantile(stats.rankdata(np.vstack(totals), axis=1), [0.035, 0.975], axis=0)


def mismatches(errors, within=0.03):
    columns, ceiling = np.ascontiguousarray(errors.T), 0.1 * np.ptp(errors, axis=1)
    sizes = within / 2 * np.abs(columns)
    return [
        (np.abs(own - columns[i + 1 :]) > np.minimum(sizes[i] + sizes[i + 1 :], ceiling)).sum(1)
        for i, own in enumerate(columns)
    ]


def peer(errors):
    ranks = stats.rankdata(errors, axis=1)
    wins = np.array([(own[:, None] < errors).sum(axis=0) for own in errors.T])
    margins = wins - wins.T
    place_intervals(ranks)
    mismatches(errors)
    withdrawals = [fewest_withdrawals(margins, entry) for entry in range(len(margins))]
    return sorted(filter(None, withdrawals)), reversible_pairs(margins), series_to_overturn(ranks)


def ours(errors):
    audit = deadheat.audit(errors, progress=False)
    withdrawals = sorted(w["count"] for w in audit.withdrawals.values() if w and w["count"])
    return withdrawals, audit.pairs_reversible, audit.series_to_overturn


def main():
    print(f"{'series x models':>16} {'peer s':>8} {'deadheat s':>11} {'ratio':>6}")
    for case in sys.argv[1:] or CASES:
        n, k = map(int, case.split("x"))
        noise = np.random.default_rng(1).normal(size=(n, k))
        errors, answers = np.exp(noise + np.linspace(0, 1.5, k)), {}
        slow, fast = best_seconds(
            *(lambda run=run, e=errors, a=answers: a.update({run: run(e)}) for run in (peer, ours)),
            rounds=3 if errors.size < 10**6 and k < 100 else 1,
        )
        assert answers[peer] == answers[ours], answers
        print(f"{case:>16} {slow:8.2f} {fast:11.3f} {slow / fast:6.1f}", flush=True)


if __name__ == "__main__":
    main()
