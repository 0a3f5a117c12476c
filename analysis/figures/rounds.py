"""The standings after each round."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from deadheat.analysis.figures.rows import headline, model_rows
from deadheat.analysis.figures.style import COLOURS, MARKERS, plain

_MOST_TICKS = 8


def plot_rounds(places: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """`places` is models x rounds, in the final order. A line ends at its model's name."""
    is_new = ax is None
    ax, rounds = model_rows(ax, list(places.index)), np.arange(places.shape[1])
    if is_new:  # room for the slanted dates
        figure = ax.figure.figure
        figure.set_figheight(figure.get_figheight() + 0.8)
    ax.yaxis.tick_right()
    ax.tick_params(axis="y", length=0)
    for position, line in enumerate(places.to_numpy() - 1):
        if position < len(COLOURS):
            ax.plot(rounds, line, color=COLOURS[position], marker=MARKERS[position], markersize=4)
        else:
            ax.plot(rounds, line, color="#BBBBBB", linewidth=0.8, zorder=1)
    left = ax.secondary_yaxis("left", functions=(partial(np.add, 1), partial(np.add, -1)))
    left.yaxis.set_major_locator(MaxNLocator(integer=True))
    left.set_ylabel("Place")
    ticks = rounds[:: -(-len(rounds) // _MOST_TICKS)]
    labels = [plain(places.columns[tick][:24]) for tick in ticks]
    ax.set_xticks(ticks, labels, rotation=30, ha="right", fontsize=8.5)
    ax.set_xlim(-0.02 * len(rounds), 1.02 * len(rounds) - 1)
    ax.set_xlabel("Round")
    headline(ax, "Places by all the rounds so far")
    return ax
