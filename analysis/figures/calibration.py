"""The coverage of intervals, and WIS by part."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from deadheat.analysis.figures.rows import headline, model_rows, wrapped
from deadheat.analysis.figures.style import COLOURS, FAINT, MARKERS, MUTED, new_figure, tidy


def plot_coverage(coverage: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """`coverage` is models x nominal percents, best model first. The first few are named."""
    ax = ax or new_figure(7.5, 4.8).add_subplot()
    ax.plot([0, 100], [0, 100], color=MUTED, linestyle="--", linewidth=1)
    lines = []
    for position, (_, shares) in enumerate(coverage.iterrows()):
        points = shares.dropna().index, 100 * shares.dropna()
        if position < len(COLOURS):
            style: Any = {"color": COLOURS[position], "marker": MARKERS[position]}
            lines += ax.plot(*points, markersize=4, clip_on=False, **style)
        else:
            ax.plot(*points, ".-", color="#BBBBBB", linewidth=0.7, markersize=2, zorder=1)
    ax.set(xlim=(0, 100), ylim=(0, 100), xlabel="Central interval (%)", ylabel="Actuals inside (%)")
    ax.set_title("Below the dashed line, intervals are too narrow", loc="left", fontsize=10.5)
    names = wrapped(list(coverage.index[: len(lines)]))
    ax.legend(lines, names, loc="upper left", bbox_to_anchor=(1.02, 1), frameon=False, fontsize=9)
    tidy(ax)
    return ax


def plot_parts(parts: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """`parts` is models x parts, best model first."""
    ax, left = model_rows(ax, list(parts.index)), np.zeros(len(parts))
    for (name, values), colour, hatch in zip(
        parts.items(), COLOURS, ("", "///", "..."), strict=False
    ):
        style: Any = {"color": colour, "hatch": hatch, "edgecolor": "white", "linewidth": 0}
        ax.barh(range(len(parts)), values, 0.7, left, label=str(name).capitalize(), **style)
        left = left + values.to_numpy()
    ax.set_xlabel("Mean over a model's forecasts (lower is better)")
    ax.grid(axis="x", color=FAINT, linewidth=0.6)
    ax.set_axisbelow(True)
    ax.figure.legend(
        *ax.get_legend_handles_labels(),
        loc="outside lower center",
        ncols=3,
        frameon=False,
        fontsize=9,
    )
    headline(ax, "What each model's score is made of")
    return ax
