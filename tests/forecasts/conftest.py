import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def make_series():
    """Monthly series of unequal lengths in Nixtla's layout."""

    def make(lengths=(60, 72, 60, 55), seed=0, frequency="MS"):
        rng = np.random.default_rng(seed)
        parts = [
            pd.DataFrame(
                {
                    "unique_id": f"s{number}",
                    "ds": pd.date_range("2015-01-01", periods=n, freq=frequency),
                    "y": 100 + rng.normal(size=n).cumsum() + 9 * np.sin(np.arange(n) * np.pi / 6),
                }
            )
            for number, n in enumerate(lengths)
        ]
        return pd.concat(parts, ignore_index=True)

    return make


@pytest.fixture
def forecasts():
    """Three series, two windows of three days, and two models, as `cross_validation` gives them."""
    rng = np.random.default_rng(0)
    rows = [
        (name, cutoff + pd.Timedelta(days=step), cutoff)
        for name in ("007", "NA", "north")
        for cutoff in pd.to_datetime(["2024-01-10", "2024-01-12"])
        for step in (1, 2, 3)
    ]
    table = pd.DataFrame(rows, columns=["unique_id", "ds", "cutoff"])
    table["y"] = table["ds"].dt.day + table["unique_id"].str.len() + 0.25
    for model in ("alder", "birch"):
        table[model] = (table["y"] + rng.normal(size=len(table))).round(4)
    return table
