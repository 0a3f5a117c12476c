"""A comparison in words, and in tables formatted for reading."""

import numpy as np
import pandas as pd

from deadheat.analysis.procedures import standings
from deadheat.analysis.procedures.ranking import MOST_ROWS
from deadheat.analysis.procedures.registry import (
    CONVENTIONAL,
    PROCEDURES,
    RECOMMENDED,
    within_reach,
)
from deadheat.analysis.procedures.scope import smallest_p_value
from deadheat.analysis.wording import counted, level, listing, spans, under_the_first
from deadheat.app.compare import exact, headline
from deadheat.app.compare.judged import JudgedTable, pairwise, title
from deadheat.app.compare.judgement import Section

MOST_GROUPS_IN_WORDS = 12
_COLUMNS = {"mean_rank": "Mean rank", "mean": "Mean", "geometric_mean": "Geo. mean"}
_MEANS = {"mean_rank": "mean rank", "mean": "mean", "geometric_mean": "geometric mean"}


def sentences(result: JudgedTable) -> list[str]:
    roster = result.ranking.roster
    mean = headline.mean_on_the_scale(result)
    others = [name for name in result.procedures[1:] if name != result.decisive]
    words = [headline.of_table(result), *_look(result)]
    words += [result.verdict(p).sentence(roster, title(p), mean) for p in others]
    if result.equivalence:
        words.append(_equivalence(result))
    copies = standings.identical(result.data, result.means["mean_rank"])
    same = [f"{listing(roster.names(models))} are identical on every series." for models in copies]
    words += [_leaders(result), *same, *_conventional(result), _friedman(result)]
    return under_the_first(words, result.data.notes)


def _look(result: JudgedTable) -> list[str]:
    if result.rules.look is None:
        return []
    (look, n_looks), standing = result.rules.look, result.standing
    stopped = standing.roster.names(~standing.contends)
    if len(standing.contenders) == 1 or look == n_looks:
        then = "The competition ends here."
    elif stopped:
        then = f"Leave {listing(stopped, 20)} out of the next look."
    else:
        then = "Every model goes on to the next look."
    return [
        f"This is look {look} of {n_looks}, which tests at {result.alpha:g} so that all of them "
        f"together keep to an alpha of {result.rules.alpha:g}. {then}"
    ]


def _can_claim(result: JudgedTable, procedure: str) -> bool:
    """Across the series. On very few, an approximation may claim what no exact test could."""
    sizes = result.data.n_models, result.ranking.n_series
    return smallest_p_value(PROCEDURES[procedure], *sizes) <= result.alpha


def _conventional(result: JudgedTable) -> list[str]:
    """Nemenyi's verdict, and whether it disagrees."""
    ranking, standing = result.ranking, result.standing
    if result.decisive == CONVENTIONAL or not _can_claim(result, CONVENTIONAL):
        return []
    view = f"The conventional view: {ranking.nemenyi.sentence(ranking.roster, 'Nemenyi', '')}"
    if not (ranking.nemenyi.leading & (standing.places == 1)).any():
        differs = "another leader"
    elif (ranking.nemenyi.contenders[0] != standing.contends).any():
        differs = "other contenders"
    else:
        return [view]
    return [
        view,
        f"That view disagrees, and names {differs}. It judges mean ranks, which depend on who else "
        "entered, so go by the first sentence.",
    ]


def _equivalence(result: JudgedTable) -> str:
    assert result.equivalence
    margin = result.equivalence.margin
    size = f"{100 * np.expm1(margin):.4g}%" if result.scaled.name == "log" else f"{margin:.4g}"
    pairs = [" with ".join(pair) for pair in result.equivalence.named_pairs(result.ranking.roster)]
    if not pairs:
        return f"No pair is shown to be equivalent within {size}."
    more = f"; and {counted(len(pairs) - 8, 'more pair')}" if len(pairs) > 8 else ""
    return f"Shown to be equivalent within {size}: {'; '.join(pairs[:8])}{more}."


def _leaders(result: JudgedTable) -> str:
    measures: dict[tuple[str, ...], list[str]] = {}
    for name, leaders in result.leaders.items():
        if leaders:
            measures.setdefault(tuple(leaders), []).append(_MEANS[name])
    claims = [
        f"{listing(leaders, 3)} {'leads' if len(leaders) == 1 else 'lead'} by {listing(names)}"
        for leaders, names in measures.items()
    ]
    if len(claims) == 1:
        return f"{claims[0]}."
    return f"The leader depends on the measure: {'; '.join(claims)}."


def _friedman(result: JudgedTable) -> str:
    test, data = result.friedman, result.data
    found = "finds" if test.p_value < result.alpha else "does not find"
    units = counted(result.ranking.n_series, "cluster" if data.cluster else "series")
    figures = f"{_p(test.p_value)}; Iman-Davenport F {test.f_statistic:.2f}, {_p(test.f_p_value)}"
    if test.p_value == test.f_p_value > 0:
        figures = f"exact {_p(test.p_value, 3)}"
    return (
        f"Friedman's test {found} differences among the {data.n_models:,} models on {units} "
        f"(chi-square {test.statistic:.2f}, {figures})."
    )


def _p(value: float, digits: int = 2) -> str:
    return f"p = {value:.{digits}g}" if value > 1e-300 else "p < 1e-300"


def notes(result: JudgedTable) -> list[str]:
    direction = "Higher" if result.data.higher_is_better else "Lower"
    settings = (
        f"{direction} is better. Alpha is {result.alpha:g} and the critical distance "
        f"{result.critical_distance:.4g}. Differences are on the {result.scaled.name} scale."
    )
    skipped = [f"Alpha is too small for the {title(RECOMMENDED).lower()}."]
    skipped *= not within_reach([RECOMMENDED], result.alpha)
    scope = []
    if result.data.cluster:
        scope.append(
            "Clusters change the uncertainty and no score. Tests other than the confidence set, "
            "and the figures of ranks, take each cluster's mean. --cluster none ignores them."
        )
    if result.claim.across == "rounds":
        scope.append("Only the confidence set and the places are across rounds.")
    return [settings, *skipped, *scope, *result.data.notes, *result.scaled.notes]


def figures(values: np.ndarray, scale_of: np.ndarray | None = None) -> list[str]:
    """Numbers with one count of decimals, which gives the smallest of them four figures."""
    sizes = np.abs(values if scale_of is None else scale_of)
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    decimals = max(3 - int(np.floor(np.log10(sizes.min()))), 0) if len(sizes) else 0
    return [f"{v:.{decimals}f}" if decimals < 8 and abs(v) < 1e9 else f"{v:.3e}" for v in values]


def verdict_key(result: JudgedTable) -> str:
    places = f", with their {level(result.alpha)} intervals" * (RECOMMENDED in result.procedures)
    groups = " Groups are Nemenyi's: none holds two that differ." * _can_claim(result, CONVENTIONAL)
    return (
        f"Places are by {headline.measure(result)}{places}. 'in' marks who may be the best.{groups}"
    )


def verdict_table(result: JudgedTable) -> pd.DataFrame:
    """The verdict's own measure and result come first."""
    values, order = exact.table(result), result.standing.roster.order
    shown = {"Model": values["model"], "Place": values["place"]}
    if "best_place" in values:
        shown["Interval"] = spans(values["best_place"], values["worst_place"])
    means = {"Mean rank": values["mean_rank"].map("{:.2f}".format)}
    for name in [*result.means][1:]:
        means[_COLUMNS[name]] = figures(values[name].to_numpy())
    marks = {}
    for procedure in dict.fromkeys([result.decisive, *reversed(result.procedures)]):
        sides = result.verdict(procedure).sides()
        contends = np.where(values[procedure], "in", "")
        marks[title(procedure)] = contends if sides is None else sides[order]
    own, decisive = _COLUMNS[own_mean(result)], title(result.decisive)
    shown |= {own: means[own], decisive: marks[decisive]} | means | marks
    if not _can_claim(result, CONVENTIONAL):
        return pd.DataFrame(shown).drop(columns=title(CONVENTIONAL))
    first, last = np.array(result.ranking.spans).T
    places = np.argsort(result.ranking.order)[order]
    shown["Groups"] = spans(last.searchsorted(places) + 1, first.searchsorted(places, "right"))
    return pd.DataFrame(shown)


def own_mean(result: JudgedTable) -> str:
    """Which of the `means` the verdict goes by."""
    if result.is_by_rank:
        return "mean_rank"
    return "geometric_mean" if result.scaled.name == "log" else "mean"


def against(result: JudgedTable) -> str:
    baseline = result.effects.baseline
    return "the field" if baseline is None else result.data.models[baseline]


def effects_key(result: JudgedTable) -> str:
    skill = f"how much better its {'geometric ' * result.effects.relative}mean is"
    return (
        f"Against {against(result)}: how often a model wins, and {skill}, "
        f"with {level(result.effects.alpha)} intervals from resampling the "
        f"{'clusters' if result.data.cluster else 'series'}."
    )


def effects_table(result: JudgedTable) -> pd.DataFrame:
    order, effects = result.standing.roster.order, result.effects
    win_rate = [[f"{100 * v:.1f}" for v in row[order]] for row in effects.win_rate]
    if effects.relative:
        skill = [[f"{100 * v:.1f}" for v in row[order]] for row in effects.skill]
    else:
        largest = np.abs(effects.skill).max(keepdims=True)
        skill = [figures(row[order], largest) for row in effects.skill]
    rows = [
        (model, win[0], f"{win[1]} to {win[2]}", gain[0], f"{gain[1]} to {gain[2]}")
        for model, win, gain in zip(
            result.standing.roster.names(), np.transpose(win_rate), np.transpose(skill), strict=True
        )
    ]
    unit = "Skill %" if effects.relative else "Mean gain"
    return pd.DataFrame(rows, columns=["Model", "Win rate %", "Interval", unit, "Interval"])


def sections(result: JudgedTable) -> list[Section]:
    among_all = [name for name in pairwise(result)[1:] if result.verdict(name).sides() is None]
    found = [
        Section("Ranking", ["verdict"], [verdict_key(result)], verdict_table(result), "ranking"),
        *(_groups(result, procedure) for procedure in among_all),
        Section(
            "How large the differences are",
            ["skill"],
            [effects_key(result)],
            effects_table(result),
            "skill",
        ),
    ]
    if not _can_claim(result, RECOMMENDED):  # resampling so few series gives no valid interval
        points = effects_table(result).drop(columns="Interval")
        key = [f"{effects_key(result).rpartition(', with')[0]}."]
        found[-1] = found[-1]._replace(views=(), lines=key, table=points)
    if result.data.n_models > MOST_ROWS:
        both = found[0]._replace(views=["verdict", "ranking"])
        return [both, *(section._replace(views=()) for section in found[1:])]
    others = ["ranking", "demsar", "groups", "mcb*", "nemenyi-*", "anom"]
    return [
        *found,
        Section("Pair by pair", ["*pairwise"]),
        Section("The conventional view: mean ranks", others),
    ]


def _groups(result: JudgedTable, procedure: str) -> Section:
    """The table cannot show a pairwise procedure's groups, which may skip ranks."""
    groups = result.groups(procedure)
    lines = ["Too many to list: see the heat map in the report."]
    if groups is not None and len(groups) <= MOST_GROUPS_IN_WORDS:
        lines = [f"{i + 1}. {listing(group, len(group))}" for i, group in enumerate(groups)]
    return Section(f"{title(procedure)} groups", [f"{procedure}-groups"], lines)
