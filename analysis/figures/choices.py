"""Who may be best under each metric and in each slice."""

from collections.abc import Sequence
from textwrap import shorten

import numpy as np
from matplotlib.axes import Axes

from deadheat.analysis.figures.rows import NAME_SIZE, headline, model_rows, name_inches
from deadheat.analysis.figures.style import COLOURS, FAINT, MUTED, plain
from deadheat.analysis.procedures.standings import ABSENT, CONTENDS, LEADS

CAPTION = "A star leads, and a dot may be the best. A cross has no result there."


def plot_choices(
    models: Sequence[str],
    choices: Sequence[str],
    marks: np.ndarray,
    title: str,
    ax: Axes | None = None,
) -> Axes:
    """`marks` is models x choices."""
    labels = [plain(shorten(choice, 40, placeholder="…")) for choice in choices]
    is_new, ax = ax is None, model_rows(ax, models, max(4.6, 0.3 * len(choices)))
    if is_new:
        figure = ax.figure.figure
        figure.set_figheight(figure.get_figheight() + 0.7 * name_inches(labels))
    ax.set_xticks(range(len(choices)), labels, fontsize=NAME_SIZE, rotation=45, ha="right")
    ax.set_xlim(-0.6, len(choices) - 0.4)
    ax.grid(color=FAINT, linewidth=0.6)
    ax.set_axisbelow(True)
    looks = {LEADS: ("*", 12, COLOURS[1]), CONTENDS: ("o", 6, COLOURS[0]), ABSENT: ("x", 5, MUTED)}
    for mark, (marker, size, colour) in looks.items():
        rows, columns = np.nonzero(marks == mark)
        ax.plot(columns, rows, marker, markersize=size, color=colour)
    headline(ax, title)
    return ax
