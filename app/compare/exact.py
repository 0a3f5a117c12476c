"""A comparison's exact values, for programs."""

from typing import Any

import numpy as np
import pandas as pd

from deadheat.analysis.procedures import standings
from deadheat.analysis.procedures.registry import ALWAYS_IN_JSON, RECOMMENDED, within_reach
from deadheat.analysis.procedures.roster import Roster, finite_or_none
from deadheat.analysis.tables.participation import leaks, own_results, rows_of, shares
from deadheat.app.compare.judged import Friedman, JudgedTable, pairwise, title

MOST_IN_PICKER = 500


def table(result: JudgedTable) -> pd.DataFrame:
    """A procedure's column says whether the model is a contender or, failing that, its side."""
    columns: dict[str, Any] = {"model": result.data.models, **result.means}
    for name, values in _effects(result).items():
        columns |= dict(zip((name, f"{name}_lower", f"{name}_upper"), values, strict=True))
    for procedure in result.procedures:
        verdict = result.verdict(procedure)
        columns[procedure] = (
            verdict.sides() if verdict.contenders is None else verdict.contenders[0]
        )
    columns |= {result.decisive: result.standing.contends, "place": result.standing.places}
    if RECOMMENDED in result.procedures:  # they cost as much, so leaving it out spares both
        columns["best_place"], columns["worst_place"] = result.place_intervals
    columns |= {name: values for name, values in _about(result).items() if _tells(name, values)}
    return pd.DataFrame(columns).iloc[result.standing.roster.order].reset_index(drop=True)


def _effects(result: JudgedTable) -> dict[str, np.ndarray]:
    found = {"win_rate": result.effects.win_rate, "skill": result.effects.skill}
    found["win_rate_all"] = result.effects.win_rate_all
    return found if result.relative is None else found | {"relative": result.relative}


def _about(result: JudgedTable) -> dict[str, np.ndarray]:
    found = {"participation": shares(rows_of(result.data)), "leaked": leaks(result.data)}
    skill = result.relative_skill
    return found if skill is None else found | {"relative_skill": skill}


def _tells(name: str, values: np.ndarray) -> bool:
    return bool((values != {"participation": 1, "leaked": 0}.get(name, np.nan)).any())


def by_series(result: JudgedTable) -> pd.DataFrame:
    """A row for each series and model."""
    data, (means, spreads) = result.data, own_results(result.data)
    rows = pd.MultiIndex.from_product([data.series, data.models], names=["series", "model"])
    values = {"value": means.ravel() * standings.sign(data), "sd": spreads.ravel()}
    return pd.DataFrame(values, rows).reset_index()


def tables(result: JudgedTable) -> dict[str, pd.DataFrame]:
    whole = table(result)
    effects = whole.filter(regex="^(win_rate(_all)?|skill|relative)(_lower|_upper)?$").columns
    leaked = whole.columns.intersection(["leaked"])
    found = {"ranking": whole.drop(columns=effects), "skill": whole[["model", *effects, *leaked]]}
    for procedure in result.procedures:
        if (p_values := result.verdict(procedure).p_values()) is not None:
            named = result.ranking.roster.frame(p_values)
            found[f"{procedure}-p-values"] = named.reset_index(names="model", allow_duplicates=True)
    return found


def to_dict(result: JudgedTable) -> dict[str, Any]:
    """Strict JSON: an infinite or undefined number is None."""
    roster, effects = result.ranking.roster, result.effects
    usual = filter(result.can_run, within_reach(ALWAYS_IN_JSON, result.alpha))
    procedures, about = dict.fromkeys([*usual, *result.procedures]), _about(result)
    content = {
        "n_series": result.data.n_series,
        "n_models": result.data.n_models,
        "alpha": result.alpha,
        "higher_is_better": result.data.higher_is_better,
        "scale": result.scaled.name,
        "seed": result.rules.seed,
        "control": result.rules.control,
        "places": result.standing.by_model(result.place_intervals),
        "leaders": result.leaders,
        **{f"{name}s": roster.by_model(values) for name, values in result.means.items()},
        "friedman": None if result.shared else _friedman(result.friedman),
        **{procedure: result.verdict(procedure).to_dict(roster) for procedure in procedures},
        "baseline": None if effects.baseline is None else result.data.models[effects.baseline],
        "win_rate": _intervals(roster, effects.win_rate),
        "skill": _intervals(roster, effects.skill),
        "relative": None if result.relative is None else _intervals(roster, result.relative),
        "win_rate_all": roster.by_model(effects.win_rate_all[0]),
        "win_rate_all_intervals": _intervals(roster, effects.win_rate_all),
        **{name: roster.by_model(values) for name, values in about.items()},
        "leaked": {result.data.models[i]: int(about["leaked"][i]) for i in roster.order},
        "is_weighted": result.data.weights is not None,
    }
    if look := result.rules.look:
        stopped = result.standing.roster.names(~result.standing.contends)
        planned = {"look": look[0], "looks": look[1], "overall_alpha": result.rules.alpha}
        content["stage"] = planned | {"alpha": result.alpha, "stopped": stopped}
    if result.equivalence:
        content["equivalence"] = result.equivalence.to_dict(roster)
    return content


def pairs(result: JudgedTable) -> dict[str, Any] | None:
    """For the page's choice of two models. Matrices are in the verdict's order, and rounded."""
    if result.data.n_models > MOST_IN_PICKER:
        return None
    order = result.standing.roster.order
    grid = np.ix_(order, order)

    def rounded(values: np.ndarray) -> list[list[float | None]]:
        return [
            [float(f"{v:.3g}") if v == v else None for v in row] for row in values[grid].tolist()
        ]

    tests = []
    for name in pairwise(result):
        better, p_values = result.verdict(name).better(), result.verdict(name).p_values()
        assert better is not None
        own = {
            "better": better[grid].astype(int).tolist(),
            "p": None if p_values is None else rounded(p_values),
        }
        tests.append({"title": title(name), **own})
    is_alike = not result.shared and result.scaled.name == "log"
    means = result.means.get("geometric_mean") if is_alike else None
    return {
        "models": result.standing.roster.names(),
        "places": result.standing.places[order].tolist(),
        "contends": result.standing.contends[order].tolist(),
        "wins": rounded(result.win_rates),
        "means": None if means is None else [*map(finite_or_none, means[order].tolist())],
        "tests": tests,
    }


def _friedman(test: Friedman) -> dict[str, Any]:
    f = {"statistic": finite_or_none(test.f_statistic), "p_value": test.f_p_value}
    return {"statistic": test.statistic, "p_value": test.p_value, "iman_davenport": f}


def _intervals(roster: Roster, values: np.ndarray) -> dict[str, dict[str, float | None]]:
    parts = dict(zip(("estimate", "lower", "upper"), map(roster.by_model, values), strict=True))
    return {name: {part: each[name] for part, each in parts.items()} for name in roster.names()}
