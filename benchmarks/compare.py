"""`deadheat.compare` against SciPy with scikit-posthocs, and how it grows with the file.

python benchmarks/compare.py [api] [command] [growth]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from timing import best_seconds, fresh_process

import deadheat

PEER_SCRIPT = """
import sys, pandas, scipy.stats, scikit_posthocs
table = pandas.read_csv(sys.argv[1], index_col=0)
print(scipy.stats.friedmanchisquare(*table.to_numpy().T))
print(scikit_posthocs.posthoc_nemenyi_friedman(table))
"""


def errors(n_series, n_models):
    """Rounded, so that some values tie as they do in real tables."""
    rng = np.random.default_rng(0)
    logs = rng.normal(np.linspace(0, 0.2, n_models), 0.4, (n_series, n_models))
    series = pd.Index([f"s{row}" for row in range(n_series)], name="series")
    return pd.DataFrame(np.exp(logs).round(4), series, [f"m{i}" for i in range(n_models)])


def saved(table, folder):
    path = Path(folder, f"{len(table)}.csv")
    pyarrow.csv.write_csv(pa.Table.from_pandas(table.reset_index()), path)
    return path


def rank_tests(table):
    result = deadheat.compare(table, procedures="nemenyi")
    return result.friedman.statistic, result.p_values()


def peer(table):
    import scikit_posthocs
    from scipy import stats

    statistic = stats.friedmanchisquare(*table.to_numpy().T).statistic
    return statistic, scikit_posthocs.posthoc_nemenyi_friedman(table)


def api():
    print("Friedman and Nemenyi's p-values from a DataFrame, in seconds")
    print(f"{'table':>20} {'deadheat':>9} {'peer':>9} {'ratio':>7} {'whole default verdict':>22}")
    whole_numbers = (errors(1428, 22) * 1000).astype(int).rename(columns={"m1": "Mean", "m2": 2})
    tables = {
        "30 x 5": errors(30, 5),
        "1,428 x 22": errors(1428, 22),
        "1,428 x 22, integers": whole_numbers,
        "100,000 x 61": errors(100_000, 61),
    }
    for size, table in tables.items():
        found, rounds = {}, 20 if len(table) < 10_000 else 3
        ours, theirs, whole = best_seconds(
            lambda t=table, f=found: f.update(ours=rank_tests(t)),
            lambda t=table, f=found: f.update(theirs=peer(t)),
            lambda t=table: deadheat.compare(t).to_dict(),
            rounds=rounds,
        )
        (statistic, p_values), (expected, expected_p) = found["ours"], found["theirs"]
        assert np.isclose(statistic, expected)
        names = table.columns.astype(str)
        assert np.allclose(p_values.loc[names, names], expected_p, atol=1e-6)
        print(f"{size:>20} {ours:9.4f} {theirs:9.4f} {theirs / ours:6.1f}x {whole:22.4f}")


def command():
    print("From a 1,428 x 22 CSV file in a fresh process, in seconds")
    with TemporaryDirectory() as folder:
        path = saved(errors(1428, 22), folder)
        compare = ("-m", "deadheat", "compare", path)
        cases = {
            "pandas, SciPy and scikit-posthocs": ("-c", PEER_SCRIPT, path),
            "deadheat compare --procedure nemenyi": (*compare, "--procedure", "nemenyi"),
            "deadheat compare": compare,
            "deadheat compare --out": (*compare, "--out", Path(folder, "out")),
        }
        seconds = best_seconds(
            *(lambda case=case: fresh_process(*case) for case in cases.values()), rounds=2
        )
    for name, taken in zip(cases, seconds, strict=True):
        print(f"{name:>38} {taken:6.2f}")


def growth():
    print("`deadheat compare FILE.csv` in a fresh process")
    print(f"{'table':>16} {'file MB':>8} {'seconds':>8} {'peak MB':>8}")
    with TemporaryDirectory() as folder:
        for n_series in (1428, 100_000, 1_000_000):
            # Written by a child, because a process inherits its parent's peak memory.
            fresh_process(__file__, "write", n_series, folder)
            path = Path(folder, f"{n_series}.csv")
            seconds, peak = fresh_process("-m", "deadheat", "compare", path)
            size = f"{n_series:,} x 61"
            print(f"{size:>16} {path.stat().st_size / 1e6:8.1f} {seconds:8.2f} {peak:8.0f}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["write"]:
        saved(errors(int(sys.argv[2]), 61), sys.argv[3])
    else:
        for case in (growth, command, api):
            if case.__name__ in sys.argv[1:] or not sys.argv[1:]:
                case()
