"""A simulated curve with its Monte Carlo band."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from deadheat.analysis.figures.style import COLOURS, MARKERS, tidy


def plot_curve(ax: Axes, points: pd.DataFrame, style: int, label: str = "") -> None:
    """`points` has an `estimate` and an `mcse` for each position in its index."""
    x, y, band = points.index, points["estimate"], 2 * points["mcse"]
    ax.plot(x, y, color=COLOURS[style], marker=MARKERS[style], markersize=4, label=label)
    ax.fill_between(x, y - band, y + band, color=COLOURS[style], alpha=0.25, linewidth=0)
    tidy(ax)


def log_axis(ax: Axes, ticks: Sequence[int]) -> None:
    ax.set_xscale("log")
    ax.xaxis.set_minor_locator(NullLocator())
    ax.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
