"""Who can be told apart from whom, as lines and as matrices."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.image import AxesImage

from deadheat.analysis.figures.rows import headline, model_grid, model_rows
from deadheat.analysis.figures.style import COLOURS, FAINT, INK, MUTED
from deadheat.analysis.ranking import Ranking


def _in_order(ranking: Ranking, sort: bool) -> tuple[list[str], np.ndarray]:
    order = ranking.order if sort else np.arange(len(ranking.models))
    return [ranking.models[i] for i in order], ranking.differs[np.ix_(order, order)]


def _pairs_found(differs: np.ndarray) -> str:
    pairs = len(differs) * (len(differs) - 1) // 2
    return f"{differs.sum() // 2:,} of {pairs:,} {'pair' if pairs == 1 else 'pairs'}"


def plot_lines(ranking: Ranking, ax: Axes | None = None, sort: bool = True) -> Axes:
    """A column for each model, with a line past every model that Nemenyi cannot tell from it."""
    names, differs = _in_order(ranking, sort)
    ax = model_grid(ax, names)
    edges = np.diff(np.pad(~differs, ((0, 0), (1, 1))).astype(int))
    (columns, starts), (_, ends) = np.nonzero(edges > 0), np.nonzero(edges < 0)
    ax.hlines(range(len(names)), -0.6, len(names) - 0.4, FAINT, linewidth=0.6, zorder=0)
    ax.vlines(columns, starts - 0.35, ends - 0.65, COLOURS[0], linewidth=1.6)
    ax.plot(range(len(names)), range(len(names)), "o", color=INK, markersize=4.5)
    ax.set_xlabel("The model measured from")
    headline(ax, f"Nemenyi tells apart {_pairs_found(differs)}")
    return ax


def plot_matrix(ranking: Ranking, ax: Axes | None = None, sort: bool = True) -> Axes:
    names, differs = _in_order(ranking, sort)
    ax = model_grid(ax, names)
    kinds = np.where(np.eye(len(names)), 2, ~differs)
    _cells(ax, kinds, ListedColormap(["#F4F4F4", COLOURS[5], INK]), 0, 2)
    ax.set_xlabel("Rival (filled: cannot be told apart)")
    headline(ax, f"Nemenyi tells apart {_pairs_found(differs)}")
    return ax


def _cells(
    ax: Axes, values: np.ndarray, colours: ListedColormap | str, low: float, high: float
) -> AxesImage:
    limits = ax.get_xlim(), ax.get_ylim()
    image = ax.imshow(values, colours, aspect="auto", interpolation="none", vmin=low, vmax=high)
    borders = np.arange(len(values) + 1) - 0.5
    for draw in (ax.hlines, ax.vlines):
        draw(borders, borders[0], borders[-1], "white", linewidth=0.6)
    ax.set(xlim=limits[0], ylim=limits[1])
    return image


def plot_groups(ranking: Ranking, ax: Axes | None = None) -> Axes:
    """One line for each largest set of models with no differing pair."""
    first, last = np.array(ranking.spans).T
    names = [f"{ranking.models[i]}  {ranking.mean_ranks[i]:.2f}" for i in ranking.order]
    ax = model_rows(ax, names, max(4.6, 0.11 * len(first)))
    numbers = np.arange(1, len(first) + 1)
    ax.hlines(range(len(names)), 0.4, len(first) + 0.6, FAINT, linewidth=0.6, zorder=0)
    ax.vlines(numbers, first, last, COLOURS[0], linewidth=2, gid="groups")
    members = [(n, row) for n, (a, b) in enumerate(ranking.spans, 1) for row in range(a, b + 1)]
    size = 4.5 if len(names) <= 40 else 3
    ax.plot(*np.array(members).T, "o", color=COLOURS[0], markersize=size)
    ax.set_xticks(numbers if len(first) <= 20 else numbers[4::5])
    ax.set(xlim=(0.4, len(first) + 0.6), xlabel="Group (mean ranks follow the names)")
    headline(ax, f"Nemenyi leaves {ranking.group_count}")
    return ax


def plot_pairwise(
    models: Sequence[str],
    win_rates: np.ndarray,
    better: np.ndarray,
    procedure: str,
    ax: Axes | None = None,
) -> Axes:
    """How often each row beats each column, marked where `procedure` declares one `better`."""
    ax = model_grid(ax, models, legend_inches=0.9)
    shares = np.where(np.eye(len(models)), np.nan, 100 * win_rates)
    reach = max(float(np.nanmax(shares)) - 50, 10)
    # The scale stops short of its darkest ends, so that the marks show on every cell.
    image = _cells(ax, shares, "RdBu", 50 - 1.5 * reach, 50 + 1.5 * reach)
    size = 5 if len(models) <= 40 else 3
    for marked, marker, face in ((better, "^", INK), (better.T, "v", "white")):
        rows, columns = np.nonzero(marked)
        ax.plot(columns, rows, marker, color=INK, mfc=face, mew=0.5, markersize=size)
    bar = ax.figure.colorbar(image, ax=ax, shrink=min(1, 22 / len(models)), anchor=(0, 1), pad=0.02)
    bar.ax.set_ylim(50 - reach, 50 + reach)
    bar.ax.tick_params(labelsize=8, color=MUTED)
    bar.set_label("Row wins (%)", fontsize=9)
    ax.set_xlabel("Rival (▲ the row is better, ▽ the row is worse)")
    headline(ax, f"{procedure} tells apart {_pairs_found(better | better.T)}")
    return ax
