"""Figures with a row for each model, sized so that every name stays whole and legible."""

import textwrap
import warnings
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator

from deadheat.analysis.figures.style import COLOURS, FAINT, MUTED, new_figure, plain

NAME_SIZE = 9
LINE_INCHES = 0.15


def wrapped(names: Sequence[str]) -> list[str]:
    """One wrapped name makes every row taller, so names wrap only if some name is very long."""
    width = 38 if max(map(len, names)) > 50 else 50
    return [plain(textwrap.fill(name, width, break_on_hyphens=False)) for name in names]


def name_inches(labels: Sequence[str]) -> float:
    """The width of the widest label."""
    font = FontProperties(size=NAME_SIZE)
    lines = sorted((line for label in labels for line in label.split("\n")), key=len)[-8:]
    with warnings.catch_warnings(action="ignore"):  # letters that the font lacks
        sizes = [text_to_path.get_text_width_height_descent(x, font, False) for x in lines]
    return max(width for width, _, _ in sizes) / 70


def row_inches(labels: Sequence[str]) -> float:
    lines = max(label.count("\n") for label in labels) + 1
    return lines * LINE_INCHES + (0.09 if len(labels) <= 40 else 0.02)


def model_rows(ax: Axes | None, names: Sequence[str], width: float = 5.6) -> Axes:
    """Rows 0, 1, ... from the top. A new figure gets `width` inches beside the names."""
    labels = wrapped(names)
    if ax is None:
        height = 1.3 + max(len(labels) * row_inches(labels), 0.9)
        ax = new_figure(width + name_inches(labels) + 0.3, height).add_subplot()
    ax.set_yticks(range(len(labels)), labels, fontsize=NAME_SIZE)
    ax.set_ylim(len(labels) - 0.4, -0.6)
    ax.tick_params(axis="y", left=False, length=0)
    ax.spines[["top", "right", "left"]].set_visible(False)
    return ax


def model_grid(ax: Axes | None, names: Sequence[str], legend_inches: float = 0) -> Axes:
    """A row and a column for each model. Columns are numbered as the rows are."""
    cell = 0.3 if len(names) <= 12 else 0.22 if len(names) <= 40 else 0.11
    width = max(cell * len(names), 4.6) + legend_inches
    ax = model_rows(ax, [f"{name}  ({i + 1})" for i, name in enumerate(names)], width)
    numbers = range(len(names)) if len(names) <= 40 else [0, *range(4, len(names), 5)]
    ax.set_xticks(numbers, [str(number + 1) for number in numbers], fontsize=8)
    ax.set_xlim(-0.6, len(names) - 0.4)
    ax.tick_params(length=0, labeltop=len(names) > 40)
    ax.spines["bottom"].set_visible(False)
    return ax


def mark_rows(
    ax: Axes,
    values: np.ndarray,
    stands_out: np.ndarray,
    ends: tuple[np.ndarray, np.ndarray] | None = None,
) -> None:
    """A dot on each row, filled and coloured where it `stands_out`, on a line between `ends`."""
    kinds = ((stands_out, COLOURS[0], COLOURS[0]), (~stands_out, MUTED, "white"))
    for chosen, colour, face in kinds:
        rows = np.flatnonzero(chosen)
        if ends:
            ax.hlines(rows, ends[0][rows], ends[1][rows], colour, linewidth=1.4)
        ax.plot(values[rows], rows, "o", color=colour, markerfacecolor=face, markersize=5)


def rank_axis(ax: Axes, low: float, high: float, n_rows: int) -> None:
    """A true axis of mean ranks from `low` to `high`, with a guide along each row."""
    margin = 0.04 * (high - low)
    ticks = np.asarray(MaxNLocator(8, steps=[1, 2, 5, 10]).tick_values(low, high))
    ax.set_xticks(ticks[(ticks >= low - margin) & (ticks <= high + margin)])
    ax.set_xlim(low - margin, high + margin)
    ax.spines["bottom"].set_bounds(low - margin, high + margin)
    ax.hlines(range(n_rows), low - margin, high + margin, color=FAINT, linewidth=0.6, zorder=0)
    ax.tick_params(axis="x", labeltop=n_rows > 40)
    ax.set_xlabel("Mean rank (lower is better)")


def headline(ax: Axes, text: str) -> None:
    """A title that wraps to the width of the axes."""
    beside = name_inches([label.get_text() for label in ax.get_yticklabels()] or [""])
    inches = min(ax.bbox.width / 0.775, ax.figure.bbox.width) / ax.figure.dpi - beside - 0.5
    title = plain(textwrap.fill(text, max(int(inches * 12), 24)))
    has_top_ticks = ax.xaxis.get_tick_params().get("labeltop")
    # An explicit height spares measuring every name again, each time the figure is drawn.
    ax.set_title(title, loc="left", fontsize=10.5, y=1, pad=22 if has_top_ticks else 6)


def lanes(spans: Sequence[tuple[float, float]], gap: float = 0) -> list[int]:
    """A lane for each span, in order of start, such that spans in one lane stay `gap` apart."""
    ends: list[float] = []
    chosen = []
    for start, end in spans:
        lane = next((i for i, last in enumerate(ends) if last + gap < start), len(ends))
        ends[lane : lane + 1] = [end]
        chosen.append(lane)
    return chosen
