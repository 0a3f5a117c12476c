"""The parts of a table that --by asks for, each under the same rules as the whole."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.options import NO_CLUSTERS
from deadheat.analysis.rules.clusters import grouped, with_clusters, with_the_same
from deadheat.analysis.rules.rules import Rules
from deadheat.analysis.spelling import identity
from deadheat.analysis.tables.errors import CLUSTER, SLICE, ErrorTable
from deadheat.analysis.tables.labels import encode
from deadheat.analysis.wording import counted, listing

MOST_SLICES = 200


def parts(table: ErrorTable, column: str) -> Iterator[tuple[str, ErrorTable]]:
    """Each value of the column with its rows, in the order of numbers or else of names."""
    if SLICE + column not in table.labels:
        raise InputError(f"--by {column}: no table has such a column of labels.")
    codes, labels = encode(table.labels[SLICE + column])
    if not (values := [code for code, label in enumerate(labels) if label]):
        raise InputError(f"--by {column}: that column is empty, so there is no slice to judge.")
    if len(values) > MOST_SLICES:
        raise InputError(f"--by {column} makes {len(values):,} slices; the limit is {MOST_SLICES}.")
    numbers = pd.to_numeric(pd.Series(labels), errors="coerce").fillna(np.inf)
    for code in sorted(values, key=lambda code: (numbers[code], identity(labels[code]))):
        yield labels[code], table.keep_series(codes == code)


def unlabelled(table: ErrorTable, column: str) -> list[str]:
    """The note on rows that lie in no slice."""
    labels = table.labels.get(SLICE + column)
    if labels is None or not (blank := labels == "").any():
        return []
    series = dict.fromkeys(table.units[blank])
    return [
        f"No {column} is given for {counted(len(series), 'series')}, which no slice holds: "
        f"{listing(series)}."
    ]


def settle_slice(part: ErrorTable, rules: Rules, ignored: Collection[str]) -> ErrorTable:
    """A model with no result in it is left out."""
    is_absent = np.isnan(part.errors).all(axis=0)
    if (absent := list(part.models_at(is_absent))) and len(absent) == part.n_models:
        raise InputError("It holds no result.")
    gone = set(map(identity, absent))
    part = part.keep_models(~is_absent).noting(
        *[f"Left out, with no result here: {listing(absent, 20)}."] * bool(absent)
    )
    only = [name for name in rules.only if identity(name) not in gone]
    if rules.only and not only:
        raise InputError("It holds no result of the chosen models.")
    return rules.but(only=only).settle(part, {*ignored, *gone})


def apply_to_slice(
    part: ErrorTable, rules: Rules, whole: ErrorTable, ignored: Collection[str]
) -> ErrorTable:
    """It keeps the clusters of the settled `whole`."""
    table = rules.tidied(settle_slice(part, rules, ignored))
    if whole.cluster and len(set((table := with_the_same(table, whole)).labels[CLUSTER])) > 1:
        return table
    # Within one cluster, the claim is about other series of that cluster.
    table = grouped(table, None, None)
    return table if rules.cluster == NO_CLUSTERS else with_clusters(table, None)
