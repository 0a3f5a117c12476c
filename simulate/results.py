"""From a design's sums to the rows of `results.csv`."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from deadheat.analysis.procedures.nemenyi import critical_distance
from deadheat.simulate.design import Design
from deadheat.simulate.measures import MEASURES, estimates

KEYS = ["population", "field", "gap", "padding", "n_models", "n_series", "n_padding", "procedure"]
VALUES = ["measure", "estimate", "mcse", "replications"]


# The idealised competition. Runs of format 1 knew no other, and have no columns for these.
IDEAL = {
    "format": "single",
    "prizes": 1,
    "clusters.size": 1,
    "clusters.correlation": 0.3,
    "clusters.ignored": False,
}


def other_settings(design: Design) -> dict[str, Any]:
    """The settings that have a column only when it tells something, by their keys in the config."""
    settings: dict[str, Any] = {"alpha": design.alpha, "seed": design.seed}
    settings |= {"format": design.format.name, "prizes": design.prizes}
    for group in ("population", "padding", "windows", "clusters", "format"):
        for key, value in getattr(design, group).model_dump(exclude={"name", "kind"}).items():
            is_plain = not isinstance(value, tuple) and key != "who"  # `who` mixes two types
            text = str(list(value) if isinstance(value, tuple) else value)
            settings[f"{group}.{key}"] = value if is_plain else text
    return settings


def _measured(design: Design, sums: np.ndarray) -> dict[str, np.ndarray]:
    """By measure, 2 x scenarios x cells x procedures: estimates and their errors, or NaN."""
    n_series, n_models, n_padding = np.array(design.cells).T[..., None]
    n_entries = n_models + n_padding
    simulated = np.moveaxis(np.array(estimates(sums, n_entries, n_series)), -1, 0)
    found = {"critical_distance": np.full_like(simulated[0], np.nan)}
    found |= dict(zip(MEASURES, simulated, strict=True))
    if "nemenyi" in design.procedures:
        distances = found["critical_distance"][..., design.procedures.index("nemenyi")]
        for (s, scenario), (c, cell) in product(
            enumerate(design.scenarios), enumerate(design.cells)
        ):
            if deciding := design.format.deciding(scenario, cell.n_series):
                n_rows = scenario.rows(deciding)
                distances[:, s, c] = critical_distance(cell.n_entries, n_rows, design.alpha), 0
    in_full = np.array([n_entries * n_series, 0 * n_series])[:, None]
    found["evaluations"] = np.where(np.isnan(found["evaluations"]), in_full, found["evaluations"])
    if design.prizes == 1:
        found["podium_right"] = found["best_leads"]
    return found


def design_rows(design: Design, sums: np.ndarray) -> pd.DataFrame:
    """One row for each measure that applies, with a column for every setting."""
    found = _measured(design, sums)
    estimate, mcse = np.stack(list(found.values()), axis=-1)
    scenario, cell, procedure, measure = applies = np.nonzero(~np.isnan(estimate))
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
        "measure": np.array(list(found), object)[measure],
        "estimate": estimate[applies],
        "mcse": mcse[applies],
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
    """`rows` with only those extra columns that tell rows apart, or from the `IDEAL`."""
    extra = [name for name in rows.columns if name not in KEYS + VALUES]
    return rows[KEYS + VALUES + [name for name in extra if _tells(rows, name)]]


def _tells(table: pd.DataFrame, name: str) -> bool:
    if name in IDEAL:
        return bool((table[name].to_numpy() != IDEAL[name]).any())
    if name.startswith("format."):
        return True
    if table[name].nunique() < 2:
        return False
    group = name.partition(".")[0]
    if group in ("population", "padding"):  # a preset's name already tells its settings
        return bool(table.groupby(group)[name].nunique(dropna=False).max() > 1)
    return True
