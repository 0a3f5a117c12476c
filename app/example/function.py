"""Small synthetic tables on which to try every command."""

from pathlib import Path
from statistics import NormalDist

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


def _hub(rng: np.random.Generator) -> pd.DataFrame:
    """Birch is well calibrated, alder too sure, and cedar too high. Damson joins late."""
    n_regions, n_rounds, n_steps = 20, 10, 4
    levels = np.array([0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975])
    scores = np.array([*map(NormalDist().inv_cdf, levels)])
    logs = rng.normal(6, 0.7, (n_regions, 1)) + rng.normal(0, 0.1, (n_regions, 20)).cumsum(axis=1)
    region, week, step, level = np.indices((n_regions, n_rounds, n_steps, len(levels))).reshape(
        4, -1
    )
    step, dates = step + 1, pd.date_range("2025-11-01", periods=20, freq="7D").strftime("%F")
    keys: dict[str, object] = {"location": [f"region{n + 1:02}" for n in region], "horizon": step}
    keys |= {"reference_date": dates[week], "target_end_date": dates[week + step]}
    keys |= {"observed": np.exp(logs[region, week + step]).round()}
    # Each model's spread of error, the spread that it claims, and its bias.
    models = {"baseline": (0.1, 0.1, 0.0), "alder": (0.06, 0.025, 0), "birch": (0.06, 0.06, 0)}
    models |= {"cedar": (0.06, 0.06, 0.08), "damson": (0.063, 0.063, 0)}
    tables = []
    for name, (spread, claimed, bias) in models.items():
        miss = rng.normal(0, spread, (n_regions, n_rounds, n_steps)).cumsum(axis=2)
        centre = logs[region, week + step] + miss[region, week, step - 1] + bias
        values = np.exp(centre + claimed * np.sqrt(step) * scores[level]).round(1)
        table = pd.DataFrame(
            {"model": name, **keys, "quantile_level": levels[level], "predicted": values}
        )
        tables.append(table[week >= 2 * (name == "damson")])
    return pd.concat(tables, ignore_index=True)


def _write_hub(table: pd.DataFrame, folder: Path) -> None:
    """In the hubverse's layout: a file for each model and round, and the actuals apart."""
    (folder / "target-data").mkdir(parents=True)
    truth = table[["location", "target_end_date", "observed"]].drop_duplicates()
    truth = truth.rename(columns={"observed": "observation"})
    truth.to_csv(folder / "target-data" / "time-series.csv", index=False)
    rows = table.rename(columns={"quantile_level": "output_type_id", "predicted": "value"})
    rows.insert(rows.shape[1] - 2, "output_type", "quantile")
    for (model, date), own in rows.groupby(["model", "reference_date"]):
        path = folder / "model-output" / str(model) / f"{date}-{model}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        own.drop(columns=["model", "observed"]).to_csv(path, index=False)


def example(out: str | Path | None = None) -> dict[str, pd.DataFrame]:
    """Make small synthetic tables on which to try every command.

    Parameters
    ----------
    out : str or Path, optional
        A folder to write them to, as CSV files. The hub is a folder of them.

    Returns
    -------
    dict of DataFrame
        `errors`, `leaderboard` and `hub` for `compare`, `series` for `backtest`, and `workers` for
        `combine`.

    Examples
    --------
    >>> deadheat.example()["errors"].shape
    (120, 9)
    """
    makers = {
        "errors": _errors,
        "leaderboard": _leaderboard,
        "hub": _hub,
        "series": _series,
        "workers": _workers,
    }
    tables = {name: make(np.random.default_rng(0)) for name, make in makers.items()}
    if out is not None:
        with OutputFolder(out, "example").publishing() as folder:
            for name, table in tables.items():
                if name == "hub":
                    _write_hub(table, folder / name)
                else:
                    table.to_csv(folder / f"{name}.csv", index=False)
    return tables
