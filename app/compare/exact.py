"""A comparison's exact values, for programs."""

from typing import Any

import numpy as np
import pandas as pd

from deadheat.analysis.procedures.registry import ALWAYS_IN_JSON, RECOMMENDED, within_reach
from deadheat.analysis.procedures.roster import Roster, finite_or_none
from deadheat.app.compare.judged import JudgedTable


def table(result: JudgedTable) -> pd.DataFrame:
    """A procedure's column says whether the model is a contender or, failing that, its side."""
    columns: dict[str, Any] = {"model": result.data.models, **result.means}
    for name, values in (("win_rate", result.effects.win_rate), ("skill", result.effects.skill)):
        columns |= dict(zip((name, f"{name}_lower", f"{name}_upper"), values, strict=True))
    for procedure in result.procedures:
        verdict = result.verdict(procedure)
        columns[procedure] = (
            verdict.sides() if verdict.contenders is None else verdict.contenders[0]
        )
    columns |= {result.decisive: result.standing.contends, "place": result.standing.places}
    if RECOMMENDED in result.procedures:  # they cost as much, so leaving it out spares both
        columns["best_place"], columns["worst_place"] = result.place_intervals
    return pd.DataFrame(columns).iloc[result.standing.roster.order].reset_index(drop=True)


def tables(result: JudgedTable) -> dict[str, pd.DataFrame]:
    whole = table(result)
    effects = whole.filter(regex="^(win_rate|skill)(_lower|_upper)?$").columns
    found = {"ranking": whole.drop(columns=effects), "skill": whole[["model", *effects]]}
    for procedure in result.procedures:
        if (p_values := result.verdict(procedure).p_values()) is not None:
            named = result.ranking.roster.frame(p_values)
            found[f"{procedure}-p-values"] = named.reset_index(names="model", allow_duplicates=True)
    return found


def to_dict(result: JudgedTable) -> dict[str, Any]:
    """Strict JSON: an infinite or undefined number is None."""
    test, roster, effects = result.friedman, result.ranking.roster, result.effects
    procedures = dict.fromkeys([*within_reach(ALWAYS_IN_JSON, result.alpha), *result.procedures])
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
        "friedman": {
            "statistic": test.statistic,
            "p_value": test.p_value,
            "iman_davenport": {
                "statistic": finite_or_none(test.f_statistic),
                "p_value": test.f_p_value,
            },
        },
        **{procedure: result.verdict(procedure).to_dict(roster) for procedure in procedures},
        "baseline": None if effects.baseline is None else result.data.models[effects.baseline],
        "win_rate": _intervals(roster, effects.win_rate),
        "skill": _intervals(roster, effects.skill),
    }
    if look := result.rules.look:
        stopped = result.standing.roster.names(~result.standing.contends)
        planned = {"look": look[0], "looks": look[1], "overall_alpha": result.rules.alpha}
        content["stage"] = planned | {"alpha": result.alpha, "stopped": stopped}
    if result.equivalence:
        content["equivalence"] = result.equivalence.to_dict(roster)
    return content


def _intervals(roster: Roster, values: np.ndarray) -> dict[str, dict[str, float | None]]:
    parts = dict(zip(("estimate", "lower", "upper"), map(roster.by_model, values), strict=True))
    return {name: {part: each[name] for part, each in parts.items()} for name in roster.names()}
