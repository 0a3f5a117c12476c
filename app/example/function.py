"""Small synthetic tables on which to try every command."""

from pathlib import Path

import numpy as np
import pandas as pd

from deadheat.app.output import OutputFolder

MODELS = ("alder", "birch", "cedar", "damson", "elm", "fir", "ginkgo", "hazel")


def _errors(rng: np.random.Generator) -> pd.DataFrame:
    n_series = 120
    skills = np.array([0.10, 0.0, 0.04, 0.22, 0.12, 0.45, 0.30, 0.7])
    noise = rng.normal(0, 0.3, (n_series, len(MODELS)))
    noise[:, 4] = noise[:, 0] + rng.normal(0, 0.03, n_series)  # elm is a near-copy of alder
    difficulty = rng.normal(2, 0.6, (n_series, 1))
    table = pd.DataFrame(np.exp(difficulty + skills + noise).round(3), columns=MODELS)
    table.insert(0, "series", [f"s{number + 1:03}" for number in range(n_series)])
    return table


def _leaderboard(rng: np.random.Generator) -> pd.DataFrame:
    """Birch is best on sales and cedar elsewhere. Elm saw some tasks, and fir failed on some."""
    domains, models = ("energy", "sales", "traffic"), ("naive", *MODELS[:6])
    tasks = [(f"{d}{number:02}", d) for d in domains for number in range(1, 31)]
    rows = pd.DataFrame(
        [(*task, m) for task in tasks for m in models], columns=["task", "domain", "model"]
    )
    skills = dict(zip(models, (0.5, 0.2, 0.1, 0.0, 0.25, 0.15, 0.3), strict=True))
    leaked = (rows["model"] == "elm") & (rng.random(len(rows)) < 0.5)
    at_home = (rows["model"] == "birch") & (rows["domain"] == "sales")
    logs = rows["model"].map(skills) - 0.6 * leaked - 0.25 * at_home
    logs += rng.normal(0, 0.5, len(tasks)).repeat(len(models)) + rng.normal(0, 0.12, len(rows))
    rows["weight"] = rng.integers(1, 4, len(tasks)).repeat(len(models))
    rows["mase"] = np.exp(logs).round(4)
    rows["wql"] = np.exp(logs + rng.normal(-2, 0.05, len(rows))).round(4)
    is_lost = (rows["model"] == "fir") & (rng.random(len(rows)) < 0.1)
    return rows.assign(leaked=leaked)[~is_lost].reset_index(drop=True)


def _series(rng: np.random.Generator) -> pd.DataFrame:
    n_series, length = 30, 96
    months = np.arange(length)
    phase, swing = rng.uniform(0, 1, (2, n_series, 1))
    season = 0.2 * swing * np.sin(2 * np.pi * (months / 12 + phase))
    level = rng.normal(0.002, 0.02, (n_series, length)).cumsum(axis=1)
    values = 100 * np.exp(level + season + rng.normal(0, 0.03, (n_series, length)))
    return pd.DataFrame(
        {
            "unique_id": np.repeat([f"shop{number + 1:02}" for number in range(n_series)], length),
            "ds": np.tile(pd.date_range("2016-01-01", periods=length, freq="MS"), n_series),
            "y": values.ravel().round(2),
        }
    )


def _workers(rng: np.random.Generator) -> pd.DataFrame:
    n_epochs, n_specialists = 400, 3
    actual = 100 + rng.normal(0, 1, n_epochs).cumsum()
    spread = np.full((n_epochs, 5), 2.0)
    spread[np.arange(n_epochs), np.arange(n_epochs) // 25 % n_specialists] = 0.3
    table = pd.DataFrame(rng.normal(actual[:, None], spread).round(3), columns=MODELS[:5])
    table.insert(0, "y", actual.round(3))
    table.insert(0, "ds", pd.date_range("2024-01-01", periods=n_epochs))
    return table


def example(out: str | Path | None = None) -> dict[str, pd.DataFrame]:
    """Make small synthetic tables on which to try every command.

    Parameters
    ----------
    out : str or Path, optional
        A folder to write them to, as CSV files.

    Returns
    -------
    dict of DataFrame
        `errors` and `leaderboard` for `compare`, `series` for `backtest` and `workers` for `combine`.

    Examples
    --------
    >>> deadheat.example()["errors"].shape
    (120, 9)
    """
    makers = {
        "errors": _errors,
        "leaderboard": _leaderboard,
        "series": _series,
        "workers": _workers,
    }
    tables = {name: make(np.random.default_rng(0)) for name, make in makers.items()}
    if out is not None:
        with OutputFolder(out, "example").publishing() as folder:
            for name, table in tables.items():
                table.to_csv(folder / f"{name}.csv", index=False)
    return tables
