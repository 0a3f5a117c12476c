"""Every figure that can be drawn of a comparison, by name."""

from functools import partial

import pandas as pd
from matplotlib.axes import Axes

from deadheat.analysis.figures.effects import plot_effects
from deadheat.analysis.figures.pairs import pairwise_caption, plot_pairwise, plot_sets
from deadheat.analysis.figures.places import CAPTION, plot_verdict
from deadheat.analysis.figures.ranks import VIEWS, View
from deadheat.analysis.figures.rounds import plot_rounds
from deadheat.analysis.figures.scatter import plot_scatter
from deadheat.analysis.procedures.registry import CONVENTIONAL, RECOMMENDED
from deadheat.analysis.procedures.standings import sign
from deadheat.analysis.tables.participation import own_results
from deadheat.app.compare import rounds
from deadheat.app.compare.control import AgainstControl
from deadheat.app.compare.judged import JudgedTable, pairwise, title
from deadheat.app.compare.shown import against, own_mean, scatter_names

MOST_GROUPS_DRAWN = 40
_ON_SHARED_RESULTS = "How often the row's model beats the column's where both have a result."


def views(
    result: JudgedTable, control: AgainstControl | None, by_round: pd.DataFrame | None
) -> dict[str, View]:
    """Each `draw` takes only `ax`."""
    found = {"verdict": View(partial(plot_verdict_of, result), CAPTION)}
    if result.can_run(CONVENTIONAL):
        found |= {n: View(partial(v.draw, result.ranking), v.caption) for n, v in VIEWS.items()}
    else:
        found["pairwise"] = View(partial(_pairwise, result, None), _ON_SHARED_RESULTS)
    for name, model in scatter_names(control).items() if control else ():
        caption = f"A dot for each series: {model} against the control."
        found[f"scatter-{name}"] = View(partial(_scatter, result, model), caption)
        found.setdefault("scatter", found[f"scatter-{name}"])
    if by_round is not None:
        found["rounds"] = View(partial(plot_rounds, by_round), rounds.CAPTION)
    found["skill"] = View(partial(_skill, result), f"Each model against {against(result)}.")
    for procedure in pairwise(result):
        name = "pairwise" if procedure == CONVENTIONAL else f"{procedure}-pairwise"
        found[name] = View(
            partial(_pairwise, result, procedure), pairwise_caption(title(procedure))
        )
    for procedure in (name for name in pairwise(result) if name != CONVENTIONAL):
        groups, named = result.groups(procedure), title(procedure)
        if groups and len(groups) <= MOST_GROUPS_DRAWN:
            draw = partial(plot_sets, result.ranking.roster.names(), groups, named)
            caption = f"{named} groups, by mean rank. A group holds only the models with a dot."
            found[f"{procedure}-groups"] = View(draw, caption)
    return found


def plot_verdict_of(result: JudgedTable, ax: Axes | None = None) -> Axes:
    mean = own_mean(result)
    intervals = result.place_intervals if RECOMMENDED in result.procedures else None
    better = "higher" if result.data.higher_is_better and mean != "mean_rank" else "lower"
    label = f"{mean.replace('_', ' ').capitalize()} ({better} is better)"
    if result.shared and not result.is_by_rank:
        label = "Mean excess over the field, on shared results (lower is better)"
        return plot_verdict(
            result.standing, result.shared.scores, label, intervals, result.claim, ax
        )
    return plot_verdict(result.standing, result.means[mean], label, intervals, result.claim, ax)


def _skill(result: JudgedTable, ax: Axes | None = None) -> Axes:
    return plot_effects(result.data.models, result.effects, against(result), ax)


def _pairwise(result: JudgedTable, procedure: str | None, ax: Axes | None = None) -> Axes:
    roster = result.ranking.roster
    better = result.verdict(procedure).better() if procedure else result.win_rates > 1
    assert better is not None
    rates, marks = (roster.frame(m).to_numpy() for m in (result.win_rates, better))
    has_control = procedure and result.verdict(procedure).sides() is not None
    n_tested = len(rates) - 1 if has_control else None
    return plot_pairwise(roster.names(), rates, marks, procedure and title(procedure), n_tested, ax)


def _scatter(result: JudgedTable, model: str, ax: Axes | None = None) -> Axes:
    data, control = result.data, str(result.rules.control)
    errors = own_results(data)[0] if result.shared else data.errors
    pair = errors[:, [data.models.index(name) for name in (control, model)]] * sign(data)
    return plot_scatter(
        pair, control, model, data.higher_is_better, result.scaled.name == "log", ax
    )
