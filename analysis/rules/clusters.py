"""Which series are related, and so count together in every test and interval."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.options import NO_CLUSTERS, SOME_CLUSTERS
from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.spelling import key
from deadheat.analysis.tables.errors import CLUSTER, SLICE, ErrorTable
from deadheat.analysis.tables.labels import effective_groups, encode, sums_by
from deadheat.analysis.tallies.scale import rescale
from deadheat.analysis.wording import listing

FEWEST_GROUPS = 10  # effective ones: (sum of sizes)^2 / sum of squared sizes
SHARE_JOINED = 0.2  # names that share a word with fewer series than this do so by chance
MOST_WORDS, MOST_MODELS = 4, 60
_SAMPLE = 64


def with_clusters(table: ErrorTable, column: str | None) -> ErrorTable:
    """As `column` says or, by default, by the grouping that matters most."""
    if column == NO_CLUSTERS:
        return grouped(table, None, None)
    if column == SOME_CLUSTERS:
        named = next((name for name in table.labels if key(name) == "cluster"), None)
        if (table := with_clusters(table, named and (table.cluster or named))).cluster:
            return table
        raise Ambiguity(
            "The series should come in clusters, but no grouping stands out. Name the column that "
            "holds them, or add one called cluster.",
            *(Choice(f"{name} marks related series", cluster=name) for name in _candidates(table)),
            Choice("the series are in fact unrelated", cluster=NO_CLUSTERS),
        )
    if column or CLUSTER in table.labels:
        labels = table.labels.get(CLUSTER, table.labels.get(column or ""))
        if labels is None or len(encode(labels)[1]) < 2:
            raise InputError(f"--cluster {column} must part the series into two or more clusters.")
        if (blank := labels == "").any():
            raise InputError(f"No cluster is named for {listing(table.series_at(blank))}.")
        return grouped(table, column or table.cluster or "cluster", labels)
    if not (found := groupings(table)):
        return table
    name = next(iter(found))
    if len(found) > 1:
        values = rescale(table).values
        name = max(found, key=lambda each: round(design_effect(values, encode(found[each])[0]), 9))
    return grouped(table, name, found[name])


def grouped(table: ErrorTable, name: str | None, clusters: np.ndarray | None) -> ErrorTable:
    labels = {column: each for column, each in table.labels.items() if column != CLUSTER}
    own = {} if clusters is None else {CLUSTER: clusters}
    return replace(table, cluster=name, labels=labels | own)


def with_the_same(table: ErrorTable, other: ErrorTable) -> ErrorTable:
    """With the clusters that `other` gives its series. One that it lacks stands alone."""
    if not other.cluster:
        return grouped(table, None, None)
    clusters = pd.Series(other.labels[CLUSTER], other.series).reindex(table.series)
    return grouped(
        table, other.cluster, clusters.fillna(clusters.index.to_series()).to_numpy(object)
    )


def groupings(table: ErrorTable) -> dict[str, np.ndarray]:
    """Each series' group by each label, and by the fewest leading words of its name."""
    if table.n_series <= FEWEST_GROUPS:
        return {}
    found = {c: each for c, each in sorted(_candidates(table).items()) if _suits(each)}
    sample = table.series[:: table.n_series // _SAMPLE + 1]
    for count in range(1, MOST_WORDS + 1):
        if (starts := _first_words(sample, count)) == list(sample):
            break  # the names have no more words
        if len(set(starts)) < FEWEST_GROUPS / 2:
            continue
        words = np.array(_first_words(table.series, count), object)
        if _suits(words, SHARE_JOINED):
            first = "word" if count == 1 else f"{count} words"
            return found | {f"the first {first} of their names": words}
    return found


def _candidates(table: ErrorTable) -> dict[str, np.ndarray]:
    own = {c: each for c, each in table.labels.items() if c != CLUSTER and not c.startswith(SLICE)}
    return {column: labels for column, labels in own.items() if "" not in labels}


def runs(table: ErrorTable) -> dict[str, np.ndarray]:
    """Neighbours in the order of their names, which often come from one source."""
    length = min(round(table.n_series**0.5), table.n_series // FEWEST_GROUPS)
    if length < 2:
        return {}
    padded = pd.Series(table.series).str.replace(r"\d+", lambda m: m[0].zfill(12), regex=True)
    places = np.argsort(np.argsort(padded.to_numpy(object), kind="stable"))
    return {f"runs of {length} neighbouring names": (places // length).astype(str).astype(object)}


def design_effect(values: np.ndarray, groups: np.ndarray) -> float:
    """The variance of a pair's mean difference over that under independence, for a median pair."""
    best = np.argsort(values.mean(axis=0), kind="stable")[:MOST_MODELS]
    centred = values[:, best] - values.mean(axis=1, keepdims=True)
    centred -= centred.mean(axis=0)
    first, second = np.triu_indices(len(best), 1)
    together, apart = (
        gram[first, first] + gram[second, second] - 2 * gram[first, second]
        for gram in (rows.T @ rows for rows in (sums_by(groups, centred), centred))
    )
    differs = apart > 1e-12 * apart.max()
    return float(np.median(together[differs] / apart[differs])) if differs.any() else 1.0


def _first_words(names: Iterable[str], count: int) -> list[str]:
    start = re.compile(rf"(?>[\W_]*[^\W_]+){{{count}}}").match
    return [found[0] if (found := start(name)) else name for name in names]


def _suits(labels: np.ndarray, share_joined: float = 0) -> bool:
    sizes = np.bincount(encode(labels)[0])
    return (
        sizes[sizes > 1].sum() > share_joined * len(labels)
        and effective_groups(sizes) >= FEWEST_GROUPS
    )
