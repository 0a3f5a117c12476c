"""From a design's sums to the rows of `results.csv`."""

from typing import Any

import numpy as np
import pandas as pd

from deadheat.analysis.procedures.nemenyi import critical_distance
from deadheat.simulate.design import Design
from deadheat.simulate.measures import MEASURES, estimates

KEYS = ["population", "field", "gap", "padding", "n_models", "n_series", "n_padding", "procedure"]
VALUES = ["measure", "estimate", "mcse", "replications"]


def other_settings(design: Design) -> dict[str, Any]:
    """The settings that have a column only when they vary, by their keys in the config."""
    settings: dict[str, Any] = {"alpha": design.alpha, "seed": design.seed}
    for group in ("population", "padding", "windows"):
        for key, value in getattr(design, group).model_dump(exclude={"name", "kind"}).items():
            settings[f"{group}.{key}"] = str(list(value)) if isinstance(value, tuple) else value
    return settings


def design_rows(design: Design, sums: np.ndarray) -> pd.DataFrame:
    """One row for each measure that applies, with a column for every setting."""
    distances = np.zeros((*sums.shape[:3], 1))
    applies = np.concatenate([distances > 0, sums[..., 0] > 0], axis=-1)
    if "nemenyi" in design.procedures:
        nemenyi = design.procedures.index("nemenyi")
        applies[:, :, nemenyi, 0] = True
        distances[:, :, nemenyi, 0] = [
            [
                critical_distance(cell.n_entries, each.windows.rows(cell.n_series), design.alpha)
                for cell in design.cells
            ]
            for each in design.scenarios
        ]
    estimate, mcse = estimates(sums)
    scenario, cell, procedure, measure = np.nonzero(applies)
    n_series, n_models, n_padding = np.array(design.cells)[cell].T
    columns = {
        "population": design.population.name,
        "field": design.field.name,
        "gap": np.array([each.gap for each in design.scenarios])[scenario],
        "padding": design.padding.name,
        "n_models": n_models,
        "n_series": n_series,
        "n_padding": n_padding,
        "procedure": np.array(design.procedures, object)[procedure],
        "measure": np.array(["critical_distance", *MEASURES], object)[measure],
        "estimate": np.concatenate([distances, estimate], axis=-1)[applies],
        "mcse": np.concatenate([0 * distances, mcse], axis=-1)[applies],
        "replications": design.replications,
        "n_windows": np.array([each.windows.n_windows for each in design.scenarios])[scenario],
    }
    return pd.DataFrame(columns | other_settings(design))


def combined(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """Several designs' rows as one table, each cell once."""
    if len(frames) == 1:
        return frames[0]
    table = pd.concat(frames, ignore_index=True)
    settings = [name for name in table.columns if name not in VALUES[1:]]
    # Equal cells share their draws, so the one with most replications holds the others.
    most_first = table.sort_values("replications", ascending=False, kind="stable")
    return most_first.drop_duplicates(settings).sort_index().reset_index(drop=True)


def results_table(rows: pd.DataFrame) -> pd.DataFrame:
    """`rows` with only those extra columns that tell rows apart."""
    extra = [name for name in rows.columns if name not in KEYS + VALUES]
    return rows[KEYS + VALUES + [name for name in extra if _varies(rows, name)]]


def _varies(table: pd.DataFrame, name: str) -> bool:
    if table[name].nunique() < 2:
        return False
    group = name.partition(".")[0]
    if group in ("population", "padding"):  # a preset's name already tells its settings
        return bool(table.groupby(group)[name].nunique(dropna=False).max() > 1)
    return True
