from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def cases():
    """Small synthetic tables of kinds that break other tools, with `expected.json`."""
    return Path(__file__).parent / "cases"


@pytest.fixture(scope="session")
def field():
    """`field(5)` makes the errors of five models of falling skill, or of those named."""

    def make(models, n_series=40, gap=0.15, seed=0):
        names = [f"m{i}" for i in range(models)] if isinstance(models, int) else list(models)
        rng = np.random.default_rng(seed)
        logs = rng.normal(gap * rng.permutation(len(names)), 0.4, (n_series, len(names)))
        series = pd.Index([f"s{row}" for row in range(n_series)], name="series")
        return pd.DataFrame(np.exp(logs + 2).round(4), series, names)

    return make
