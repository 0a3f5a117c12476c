"""Every figure that can be drawn of a comparison, by name."""

from functools import partial
from typing import TYPE_CHECKING

from matplotlib.axes import Axes

from deadheat.analysis.figures.effects import plot_effects
from deadheat.analysis.figures.pairs import plot_pairwise, plot_sets
from deadheat.analysis.figures.ranks import VIEWS, View
from deadheat.reports.comparison_text import against, effects_key

if TYPE_CHECKING:
    from deadheat.api.comparison import Comparison

MOST_GROUPS_DRAWN = 40


def views(result: "Comparison") -> dict[str, View]:
    """Each `draw` takes only `ax`."""
    ranks = {name: View(partial(v.draw, result.ranking), v.caption) for name, v in VIEWS.items()}
    found = {"ranking": ranks.pop("ranking")}
    found["skill"] = View(partial(_skill, result), effects_key(result))
    for procedure in ("nemenyi", *result.pairwise):
        name = "pairwise" if procedure == "nemenyi" else f"{procedure}-pairwise"
        caption = (
            "How often the row's model beats the column's, with a tie as half. Triangles mark "
            f"the pairs that {result.title(procedure)} tells apart."
        )
        found[name] = View(partial(_pairwise, result, procedure), caption)
    for procedure in result.pairwise:
        groups = result.groups(procedure)
        if groups and len(groups) <= MOST_GROUPS_DRAWN:
            title = result.title(procedure)
            draw = partial(plot_sets, list(result.mean_ranks.index), groups, title)
            caption = f"{title} groups, by mean rank. A group is its dots, and may skip a model."
            found[f"{procedure}-groups"] = View(draw, caption)
    return found | ranks


def _skill(result: "Comparison", ax: Axes | None = None) -> Axes:
    return plot_effects(result.data.models, result.effects, against(result), ax)


def _pairwise(result: "Comparison", procedure: str, ax: Axes | None = None) -> Axes:
    ranking, wins = result.ranking, result.wins.wins[0]
    if procedure == "nemenyi":
        better = ranking.differs & (ranking.mean_ranks[:, None] < ranking.mean_ranks)
    else:
        better = result.verdict(procedure).better()
    rates = result.labelled(0.5 + (wins - wins.T) / (2 * ranking.n_series))
    marks = result.labelled(better).to_numpy()
    return plot_pairwise(list(rates.index), rates.to_numpy(), marks, result.title(procedure), ax)
