"""A comparison in words."""

from dataclasses import replace

import numpy as np

from deadheat.analysis.procedures import standings
from deadheat.analysis.procedures.registry import (
    CONVENTIONAL,
    PROCEDURES,
    RECOMMENDED,
    within_reach,
)
from deadheat.analysis.procedures.scope import smallest_p_value
from deadheat.analysis.rules.clusters import with_the_same
from deadheat.analysis.rules.entries import likely_baselines
from deadheat.analysis.rules.leaks import keeps
from deadheat.analysis.tables.participation import leaks, rows_of
from deadheat.analysis.wording import counted, listing, under_the_first
from deadheat.app.compare import headline
from deadheat.app.compare.judged import JudgedTable, title

_MEANS = {"mean_rank": "mean rank", "mean": "mean", "geometric_mean": "geometric mean"}
_MEANS["relative_skill"] = "relative skill"


def sentences(result: JudgedTable, of_facets: list[str]) -> list[str]:
    roster = result.ranking.roster
    mean = headline.mean_on_the_scale(result)
    others = [name for name in result.procedures if name not in (CONVENTIONAL, result.decisive)]
    words = [headline.of_table(result), *_look(result), *_leaking(result)]
    words += [*_if_filled(result), *of_facets]
    words += [result.verdict(p).sentence(roster, title(p), mean) for p in others]
    if result.equivalence:
        words.append(_equivalence(result))
    copies = [] if result.shared else standings.identical(result.data, result.means["mean_rank"])
    same = [f"{listing(roster.names(models))} are identical on every series." for models in copies]
    words += [_leaders(result), *same, *_conventional(result)]
    words += [] if result.shared else [_friedman(result)]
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


def _leaking(result: JudgedTable) -> list[str]:
    """A contender whose leaked results count."""
    if not keeps(result.rules.leaked):
        return []
    names = result.standing.roster.names(result.standing.contends & (leaks(result.data) > 0))
    they = "is a contender" if len(names) == 1 else "are contenders"
    return [f"{listing(names)} {they} with results flagged as trained on."] * bool(names)


def _if_filled(result: JudgedTable) -> list[str]:
    """Skipping the series on which it would do badly helps a model, where pairs are compared."""
    if not result.shared:
        return []
    given, data = rows_of(result.data), result.data
    complete = given.models_at(np.isfinite(given.errors).all(axis=0))
    named = [data.baseline] if data.baseline else likely_baselines(data.models)
    baseline = named[0] if len(named) == 1 and named[0] in complete else None
    rules = result.rules.but(missing="baseline" if baseline else "worst", baseline=None)
    table = rules.tidied(rules.close(replace(given, baseline=baseline)))
    filled = JudgedTable(with_the_same(table, data), rules.but(across=result.claim.across)).standing
    how = f"held {baseline}'s results" if baseline else "were ranked last"
    leaders, kept = listing(filled.leaders, 3), filled.contenders
    lead = (
        f"{leaders} would still lead"
        if filled.leaders == result.standing.leaders
        else f"the lead would pass to {leaders}"
    )
    if set(kept) == set(result.standing.contenders):
        among = "with the same contenders"
    else:
        among = (
            "as sole winner"
            if len(kept) == 1
            else f"with {counted(len(kept), 'contender')}: {listing(kept)}"
        )
    return [f"A model could gain by skipping hard series. If the gaps {how}, {lead}, {among}."]


def can_claim(result: JudgedTable, procedure: str) -> bool:
    """Across the series. On very few, an approximation may claim what no exact test could."""
    sizes = result.data.n_models, result.tallies.units.table.n_series
    return (
        result.can_run(procedure)
        and smallest_p_value(PROCEDURES[procedure], *sizes) <= result.alpha
    )


def _conventional(result: JudgedTable) -> list[str]:
    """Nemenyi's verdict, and whether it disagrees."""
    ranking, standing = result.ranking, result.standing
    if result.decisive == CONVENTIONAL or not can_claim(result, CONVENTIONAL):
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
    units = counted(result.tallies.units.table.n_series, "cluster" if data.cluster else "series")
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
    distance = "" if result.shared else f" and the critical distance {result.critical_distance:.4g}"
    settings = (
        f"{direction} is better. Alpha is {result.alpha:g}{distance}. Differences are on the "
        f"{result.scaled.name} scale."
    )
    skipped = [f"Alpha is too small for the {title(RECOMMENDED).lower()}."]
    skipped *= not within_reach([RECOMMENDED], result.alpha)
    scope = []
    if result.data.cluster:
        scope.append(
            "Clusters change the uncertainty, not the scores. The figures of ranks, and every test "
            "but the confidence set, take each cluster's mean. --cluster none ignores them."
        )
    if result.shared:
        scope.append(
            "Each mean covers only the results that its model has, so gaps make means hard to "
            "compare. A mean rank is one plus each rival's rate of winning. Friedman's and "
            "Nemenyi's tests need a whole table, and are left out."
        )
    if result.claim.across == "rounds":
        scope.append("Only the confidence set and the places are across rounds.")
    return [settings, *skipped, *scope, *result.data.notes, *result.scaled.notes]
