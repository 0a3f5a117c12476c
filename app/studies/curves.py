"""Reading and drawing a sweep's rows, for the simulated studies."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from deadheat.analysis.figures.style import new_figure

BANDS = "Bands span 2 Monte Carlo standard errors each way."


def curve(rows: pd.DataFrame, along: str, **fixed: Any) -> pd.DataFrame:
    """The estimates and their errors in the rows that match `fixed`, indexed by `along`."""
    chosen = (rows[list(fixed)] == pd.Series(fixed)).all(axis=1)
    return rows[chosen].set_index(along)[["estimate", "mcse"]].sort_index()


def quoted(points: pd.DataFrame, at: float) -> str:
    estimate, mcse = points.loc[[at]].iloc[0]
    return f"{estimate:.3f} ± {mcse:.1g}"


def ends(points: pd.DataFrame, unit: str) -> str:
    first, last = points.index[[0, -1]]
    return f"{quoted(points, first)} with {first:,} {unit}, {quoted(points, last)} with {last:,}"


def trend(points: pd.DataFrame) -> int:
    """1 or -1 if the last point is over four standard errors above or below the first, else 0."""
    first, last = points.iloc[0], points.iloc[-1]
    change = last["estimate"] - first["estimate"]
    return int(np.sign(change)) if abs(change) > 4 * np.hypot(first["mcse"], last["mcse"]) else 0


def titled(title: str, width: float, height: float) -> Figure:
    figure = new_figure(width, height)
    figure.suptitle(title, x=0.01, ha="left")
    return figure
