"""Who can be told apart from whom, as lines and as matrices."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import ListedColormap

from deadheat.analysis.figures.rows import headline, model_grid, model_rows
from deadheat.analysis.figures.style import COLOURS, FAINT, INK, MUTED
from deadheat.analysis.procedures.ranking import Ranking
from deadheat.analysis.wording import counted

_DENSE = 40  # models; the marks of more go into an SVG as one picture


def _in_order(ranking: Ranking, sort: bool) -> tuple[list[str], np.ndarray]:
    order = ranking.order if sort else np.arange(len(ranking.models))
    return [ranking.models[i] for i in order], ranking.differs[np.ix_(order, order)]


def _pairs_found(differs: np.ndarray, n_tested: int | None = None) -> str:
    k = len(differs)
    return f"{differs.sum() // 2:,} of {counted(n_tested or k * (k - 1) // 2, 'pair')}"


def plot_lines(ranking: Ranking, ax: Axes | None = None, sort: bool = True) -> Axes:
    """A column for each model, with a line past every model that Nemenyi cannot tell from it."""
    names, differs = _in_order(ranking, sort)
    ax = model_grid(ax, names)
    columns, first, last = _runs(~differs)
    ax.hlines(range(len(names)), -0.6, len(names) - 0.4, FAINT, linewidth=0.6, zorder=0)
    ax.vlines(columns, first - 0.35, last + 0.35, COLOURS[0], linewidth=1.6)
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
) -> QuadMesh:
    limits = ax.get_xlim(), ax.get_ylim()
    borders = np.arange(len(values) + 1) - 0.5
    # As an image, the cells would take ten times as long to scale up.
    mesh = ax.pcolormesh(
        borders, borders, values, cmap=colours, vmin=low, vmax=high, rasterized=True, zorder=2
    )
    for draw in (ax.hlines, ax.vlines):
        draw(
            borders,
            borders[0],
            borders[-1],
            "white",
            linewidth=0.6,
            rasterized=len(values) > _DENSE,
        )
    ax.set(xlim=limits[0], ylim=limits[1])
    return mesh


def plot_groups(ranking: Ranking, ax: Axes | None = None) -> Axes:
    """One line for each of Nemenyi's largest sets of models with no differing pair."""
    names = [
        f"{model}  {r:.2f}" for model, r in zip(ranking.models, ranking.mean_ranks, strict=True)
    ]
    groups = [[names[i] for i in group] for group in ranking.groups]
    ax = plot_sets([names[i] for i in ranking.order], groups, "Nemenyi", ax)
    ax.set_xlabel("Group (mean ranks follow the names)")
    return ax


def plot_sets(
    models: Sequence[str], groups: Sequence[Sequence[str]], procedure: str, ax: Axes | None = None
) -> Axes:
    """A column of dots for each group. Lines join neighbours only, so none crosses an outsider."""
    ax = model_rows(ax, models, max(4.6, 0.11 * len(groups)))
    members = np.array([np.isin(models, group) for group in groups])
    columns, first, last = _runs(members)
    numbers = np.arange(1, len(groups) + 1)
    ax.hlines(range(len(models)), 0.4, len(groups) + 0.6, FAINT, linewidth=0.6, zorder=0)
    ax.vlines(columns + 1, first, last, COLOURS[0], linewidth=2, gid="groups")
    columns, rows = np.nonzero(members)
    ax.plot(columns + 1, rows, "o", color=COLOURS[0], markersize=4.5 if len(models) <= 40 else 3)
    ax.set_xticks(numbers if len(groups) <= 20 else numbers[4::5])
    ax.set(xlim=(0.4, len(groups) + 0.6), xlabel="Group")
    headline(ax, f"{procedure} leaves {counted(len(groups), 'group')}")
    return ax


def _runs(marked: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The row, first place and last place of each unbroken run of marks."""
    edges = np.diff(np.pad(marked, ((0, 0), (1, 1))).astype(int))
    rows, starts = np.nonzero(edges > 0)
    return rows, starts, np.nonzero(edges < 0)[1] - 1


def pairwise_caption(procedure: str) -> str:
    return (
        "How often the row's model beats the column's, with a tie as half. Triangles mark the "
        f"pairs that {procedure} tells apart."
    )


def plot_pairwise(
    models: Sequence[str],
    win_rates: np.ndarray,
    better: np.ndarray,
    procedure: str | None,
    n_tested: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """How often each row beats each column, marked where `procedure` declares one `better`.

    It tested every pair, unless `n_tested` says how many.
    """
    ax = model_grid(ax, models, legend_inches=0.9)
    shares = np.where(np.eye(len(models)), np.nan, 100 * win_rates)
    reach = max(float(np.nanmax(shares)) - 50, 10)
    # The scale stops short of its darkest ends, so that the marks show on every cell.
    mesh = _cells(ax, shares, "RdBu", 50 - 1.5 * reach, 50 + 1.5 * reach)
    is_dense = len(models) > _DENSE
    style: dict[str, Any] = {
        "color": INK,
        "mew": 0.5,
        "markersize": 3 if is_dense else 5,
        "rasterized": is_dense,
    }
    for marked, marker, face in ((better, "^", INK), (better.T, "v", "white")):
        rows, columns = np.nonzero(marked)
        ax.plot(columns, rows, marker, mfc=face, **style)
    bar = ax.figure.colorbar(mesh, ax=ax, shrink=min(1, 22 / len(models)), anchor=(0, 1), pad=0.02)
    bar.ax.set_ylim(50 - reach, 50 + reach)
    bar.ax.tick_params(labelsize=8, color=MUTED)
    bar.set_label("Row wins (%)", fontsize=9)
    ax.set_xlabel("Rival" + " (▲ the row is better, ▽ the row is worse)" * bool(procedure))
    found = f"{procedure} tells apart {_pairs_found(better | better.T, n_tested)}"
    headline(ax, found if procedure else "Who beats whom")
    return ax
