"""A comparison's standings round by round."""

import numpy as np
import pandas as pd

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.procedures.standings import places_of
from deadheat.analysis.rules.so_far import tables_so_far
from deadheat.app.compare.judged import JudgedTable

CAPTION = (
    "Each model's place by the verdict's measure, over all rounds up to that one. It tests nothing."
)


def places_by_round(result: JudgedTable) -> pd.DataFrame | None:
    """Models x rounds, in the verdict's order. None without two rounds in a known order."""
    try:
        rounds = result.data.rounds() if result.data.rounds else None
    except InputError:
        return None
    if rounds is None or rounds.when.min() == rounds.when.max():
        return None
    rules, scores = result.rules.but(scale=result.scaled.name), {}
    for name, table in tables_so_far(result.data, rounds, rules):
        if table.n_series and table.n_models > 1:
            so_far = JudgedTable(table, rules)
            scores[name] = pd.Series(places_of(_measure(so_far)), list(table.models), float)
    places = pd.DataFrame(scores).reindex(result.standing.roster.names()).rename_axis("model")
    return places if places.shape[1] > 1 else None


def _measure(table: JudgedTable) -> np.ndarray:
    if table.is_by_rank:
        return table.means["mean_rank"]
    return table.shared.scores if table.shared else table.data.mean(table.scaled.values)
