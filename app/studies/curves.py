"""Reading and drawing a sweep's rows, for the simulated studies."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from deadheat.analysis.figures.style import COLOURS, MARKERS, new_figure, tidy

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


def plot_curve(ax: Axes, points: pd.DataFrame, style: int, label: str = "") -> None:
    x, y, band = points.index, points["estimate"], 2 * points["mcse"]
    ax.plot(x, y, color=COLOURS[style], marker=MARKERS[style], markersize=4, label=label)
    ax.fill_between(x, y - band, y + band, color=COLOURS[style], alpha=0.25, linewidth=0)
    tidy(ax)


def log_axis(ax: Axes, ticks: list[int]) -> None:
    ax.set_xscale("log")
    ax.xaxis.set_minor_locator(NullLocator())
    ax.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
