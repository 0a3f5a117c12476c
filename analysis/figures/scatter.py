"""One model's results against the control's, series by series."""

from textwrap import fill

import numpy as np
from matplotlib.axes import Axes

from deadheat.analysis.figures.style import COLOURS, MUTED, new_figure, plain, tidy

_MOST_VECTOR_DOTS = 3_000


def plot_scatter(
    pairs: np.ndarray,
    control: str,
    model: str,
    higher_is_better: bool,
    is_log: bool,
    ax: Axes | None = None,
) -> Axes:
    """`pairs` is series x (control, model). Failures and gaps are counted, but have no dot."""
    ax = ax or new_figure(5.2, 5.4).add_subplot()
    pairs = pairs[~np.isnan(pairs).any(axis=1)]
    is_higher, is_lower = pairs[:, 1] > pairs[:, 0], pairs[:, 1] < pairs[:, 0]
    wins, losses = (is_higher, is_lower) if higher_is_better else (is_lower, is_higher)
    kinds = {"Wins": (wins, COLOURS[0], "o"), "Ties": (~wins & ~losses, MUTED, "s")}
    kinds["Losses"] = losses, COLOURS[1], "^"
    for name, (chosen, colour, marker) in kinds.items():
        ax.plot(
            *pairs[chosen].T,
            marker,
            color=colour,
            markersize=4 if len(pairs) < 500 else 2,
            alpha=0.7,
            label=f"{name}: {chosen.sum():,}",
            rasterized=len(pairs) > _MOST_VECTOR_DOTS,
        )
    if is_log and (pairs > 0).all():
        ax.set(xscale="log", yscale="log")
    ends = min(ax.get_xlim()[0], ax.get_ylim()[0]), max(ax.get_xlim()[1], ax.get_ylim()[1])
    ax.plot(ends, ends, color=MUTED, linewidth=0.8, zorder=0)
    ax.set(xlim=ends, ylim=ends, xlabel=plain(fill(control, 55)), ylabel=plain(fill(model, 55)))
    side = "above" if higher_is_better else "below"
    ax.set_title(plain(fill(f"{model} wins {side} the line", 55)), loc="left", fontsize=10.5)
    ax.legend(frameon=False, loc="upper left")
    tidy(ax)
    return ax
