"""A table as it stood after each of its rounds, by the same rules."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.rules.rules import Rules
from deadheat.analysis.tables.errors import ROUND, ErrorTable
from deadheat.analysis.tables.participation import rows_of
from deadheat.analysis.tables.rounds import Rounds
from deadheat.analysis.tables.spacing import spell

MOST_ROUNDS = 40


def tables_so_far(
    table: ErrorTable, rounds: Rounds, rules: Rules
) -> Iterator[tuple[str, ErrorTable]]:
    """Each round's name, and the table of the models that had taken part by then.

    Of many rounds, some are taken at even steps. One that the rules refuse is passed over.
    """
    rows = rows_of(table)
    if ROUND not in rows.labels:  # forecasts without gaps are parted into rounds only on demand
        rows = rounds.rows.keep_models([rounds.models.index(model) for model in table.models])
        rows = rows.keep_series(pd.Index(rows.units).isin(table.series))
        rows = replace(rows, models=table.models, baseline=table.baseline)
    rows = replace(rows, cells={})
    order = dict(zip(rounds.rows.labels[ROUND], rounds.when, strict=True))
    when, names = (
        pd.Series(rows.labels[ROUND]).map(order).to_numpy(),
        {v: k for k, v in order.items()},
    )
    times = np.unique(when[~pd.isna(when)])
    for position in np.unique(np.linspace(0, len(times) - 1, MOST_ROUNDS).round().astype(int)):
        part, name = rows.keep_series(when <= times[position]), names[times[position]]
        if rules.missing == "pairwise":
            part = part.keep_models(~np.isnan(part.errors).all(axis=0))
        if rows.clock is not None:
            name = spell(rows.clock[name])
        elif not isinstance(name, str):
            name = position + 1
        with suppress(InputError):
            if part.n_models > 1 and part.baseline in (None, *part.models):
                yield str(name), rules.close(part)
