"""A sweep's figures: curves along each size, a map of two sizes, and settings side by side."""

from collections.abc import Iterator
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullLocator

from deadheat.analysis.figures.style import COLOURS, MARKERS, images, new_figure, plain, tidy
from deadheat.app.sweep.slices import LABELS, SIZES, Slices, amount
from deadheat.app.sweep.summary import change, spread

_BAND = 2  # standard errors either side
_MOST_LINES = 6
_MOST_ON_A_MAP = 12
_MOST_SETTINGS = 24


def _panels(slices: Slices, rows: pd.DataFrame) -> list[str]:
    present = set(rows["measure"])
    ranks_only = rows["procedure"].nunique() == 1 and "n_groups" in present
    last = ["n_groups", "critical_distance"] if ranks_only else ["best_kept", "false_claim"]
    if "n_windows" in slices.axes:
        last = ["false_claim", "best_kept"]
    if slices.of_formats:
        last = [*slices.of_formats, "false_claim"]
    wanted = dict.fromkeys([slices.headline, "n_contenders", *last])
    return [measure for measure in wanted if measure in present]


def _titled(title: str, width: float, height: float) -> Figure:
    figure = new_figure(width, height)
    figure.suptitle(plain(fill(title, int(width * 10))), fontsize=11, x=0.01, ha="left")
    return figure


def _set_margins(figure: Figure, legend_lines: int) -> None:
    """By counting lines of text. Solving for the layout would take an eighth of the time."""
    height, title_lines = figure.get_figheight(), figure.get_suptitle().count("\n") + 1
    top, bottom = 0.42 + 0.19 * title_lines, 0.62 + 0.21 * legend_lines  # in inches
    figure.set_layout_engine(None)
    figure.subplots_adjust(0.07, bottom / height, 0.965, 1 - top / height, 0.22, 0.42)


def _size_axis(ax: Axes, axis: str, values: list) -> None:
    if values[0] > 0 and values[-1] / values[0] >= 8:
        ax.set_xscale("log")
        ax.xaxis.set_minor_locator(NullLocator())
    ticks = spread(values, 6)
    ax.set_xticks(ticks, [f"{tick:,.10g}" for tick in ticks])
    ax.set_xlabel(SIZES[axis].capitalize().replace("sds", "SDs"))


def _chance_limits(points: pd.DataFrame) -> tuple[float, float]:
    """From zero, so that a flat line or a little noise does not fill the panel."""
    top = min(max((points["estimate"] + _BAND * points["mcse"]).max(), 0.06), 1)
    return -0.04 * top, 1.04 * top


def _curves(slices: Slices, axis: str) -> tuple[Figure, str]:
    others = [other for other in ("procedure", "setting", *SIZES) if other != axis]
    hue = next((other for other in others if other in slices.axes), "procedure")
    rows = slices.along(axis, hue)
    measures = _panels(slices, rows)
    title = f"{LABELS[slices.headline]} {change(slices, axis) or 'by ' + SIZES[axis]}"
    if hue in slices.axes:
        title += f" ({amount(hue, slices.reference[hue])})"
    figure = _titled(title, 8.4, 1.2 + 2.7 * ((len(measures) + 1) // 2))
    values = list(rows[hue].unique())
    shown = [*spread(values, _MOST_LINES), slices.reference[hue]]  # the title speaks of the last
    lines = [value for value in values if value in shown]
    handles = {}
    for position, measure in enumerate(measures):
        ax = figure.add_subplot((len(measures) + 1) // 2, 2, position + 1)
        points, label = slices.panel(measure, axis, hue)
        ordered = points.sort_values(axis)
        numbers = ordered[[axis, "estimate", "mcse"]].to_numpy(float)
        for value, colour, marker in zip(lines, COLOURS, MARKERS, strict=False):
            x, y, band = numbers[ordered[hue].isin([value])].T * [[1], [1], [_BAND]]
            (handles[value],) = ax.plot(x, y, color=colour, marker=marker, markersize=4)
            ax.fill_between(x, y - band, y + band, color=colour, alpha=0.25, linewidth=0)
        _size_axis(ax, axis, sorted(rows[axis].unique()))
        ax.set_title(label, fontsize=10, loc="left", y=1)  # set heights spare measuring the ticks
        ax.xaxis.set_label_coords(0.5, -0.14)
        if label.startswith("Chance"):
            ax.set_ylim(_chance_limits(points))
        if measure == "evaluations":  # too many digits for the margin
            ax.yaxis.set_major_formatter(EngFormatter(sep=""))
        tidy(ax)
    names = [plain(fill(amount(hue, value), 38)) for value in handles]
    columns = 4 if max(map(len, names)) < 16 else 2
    figure.legend(handles.values(), names, loc="lower center", ncols=columns, frameon=False)
    _set_margins(figure, -(-len(names) // columns) * max(name.count("\n") + 1 for name in names))
    held = slices.describe(axis, hue)
    return figure, f"Held fixed: {held}. Bands span {_BAND} Monte Carlo standard errors each way."


def _map(slices: Slices) -> tuple[Figure, str]:
    rows = slices.along("n_models", "n_series")
    rows = rows[rows["measure"] == slices.headline]
    grid = rows.pivot_table("estimate", "n_models", "n_series").iloc[::-1]
    grid = grid.loc[spread(list(grid.index), _MOST_ON_A_MAP), spread(list(grid), _MOST_ON_A_MAP)]
    low, high = rows["estimate"].agg(["min", "max"])
    title = f"{LABELS[slices.headline]} runs from {low:.2f} to {high:.2f} by size alone"
    figure = _titled(title, 7.5, 1.6 + 0.4 * len(grid))
    ax = figure.add_subplot()
    ax.pcolormesh(grid.to_numpy(), cmap="cividis", vmin=0, vmax=high or 1)
    for (row, column), value in np.ndenumerate(grid.to_numpy()):
        if not np.isnan(value):
            colour = "black" if value > 0.55 * high else "white"
            ax.text(column + 0.5, row + 0.5, f"{value:.2f}", color=colour, ha="center", va="center")
    ax.set_xticks(np.arange(grid.shape[1]) + 0.5, grid.columns)
    ax.set_yticks(np.arange(len(grid)) + 0.5, grid.index)
    ax.invert_yaxis()
    ax.spines[:].set_visible(False)
    ax.set(xlabel="Series", ylabel="Models")
    held, error = slices.describe("n_models", "n_series"), rows["mcse"].max()
    return figure, f"Held fixed: {held}. Monte Carlo standard errors are at most {error:.2g}."


def _settings(slices: Slices) -> tuple[Figure, str]:
    rows = slices.along("setting", "procedure")
    axis = "setting" if "setting" in slices.axes else "procedure"
    names = spread(list(rows[axis].unique()), _MOST_SETTINGS)
    procedures = list(rows["procedure"].unique())
    shown = [
        m for m in dict.fromkeys([slices.headline, "false_claim"]) if m in set(rows["measure"])
    ]
    title = f"{LABELS[slices.headline]} {change(slices, axis) or 'by ' + axis}"
    if axis == "setting" and len(procedures) > 1:
        title += f" ({slices.reference['procedure']})"
    figure = _titled(title, 8.4, 2.0 + 0.45 * len(names))
    handles = {}
    panels = figure.subplots(1, len(shown), sharey=True, squeeze=False)[0]
    for ax, measure in zip(panels, shown, strict=True):
        points, label = slices.panel(measure, "setting", "procedure")
        for place, procedure in enumerate(procedures):
            dots = points[(points["procedure"] == procedure) & points[axis].isin(names)]
            nudge = 0.12 * (place - (len(procedures) - 1) / 2) * (axis == "setting")
            handles[procedure] = ax.errorbar(
                dots["estimate"],
                [names.index(name) + nudge for name in dots[axis]],
                xerr=_BAND * dots["mcse"],
                fmt=MARKERS[place % len(MARKERS)],
                color=COLOURS[place % len(COLOURS)],
            )
        ax.set_yticks(range(len(names)), [plain(fill(name, 32)) for name in names])
        ax.set(xlabel=fill(label, 28), xlim=_chance_limits(points), ylim=(len(names) - 0.5, -0.5))
        tidy(ax)
    if axis == "setting":
        figure.legend(handles.values(), handles, loc="outside lower center", ncols=3, frameon=False)
    held = slices.describe("setting", "procedure")
    return figure, f"Held fixed: {held}. Bars span {_BAND} Monte Carlo standard errors each way."


def _figures(slices: Slices) -> Iterator[tuple[str, tuple[Figure, str]]]:
    sizes = [axis for axis in slices.axes if axis in SIZES and slices.has_curve(axis)]
    for axis in sizes:
        yield f"by_{axis}", _curves(slices, axis)
    if {"n_models", "n_series"} <= set(sizes):
        yield "models_by_series", _map(slices)
    if {"setting", "procedure"} & set(slices.axes) or not sizes:
        yield "by_setting", _settings(slices)


def drawn(slices: Slices) -> dict[str, tuple[dict[str, bytes], str]]:
    """Each figure's images and caption, by file name."""
    return {name: (images(figure), caption) for name, (figure, caption) in _figures(slices)}
