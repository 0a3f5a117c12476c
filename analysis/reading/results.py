"""Results by series and model, on their way from a frame to a checked table."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from deadheat.analysis.errors import InputError
from deadheat.analysis.reading.names import (
    ERRORS,
    SCORES,
    SIGNED,
    identity,
    listing,
    metric_key,
    printable,
)

MAX_MODELS = 2_000
MAX_RESULTS = 100_000_000


@dataclass(frozen=True, eq=False)
class Results:
    """`values` is series x models, NaN where missing; `clusters` has a label for each series."""

    values: np.ndarray
    series: np.ndarray
    models: np.ndarray
    clusters: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    metric: str | None = None

    def noting(self, note: str) -> Self:
        return replace(self, notes=(*self.notes, note))

    def keep_series(self, kept: np.ndarray) -> Self:
        clusters = None if self.clusters is None else self.clusters[kept]
        return replace(self, values=self.values[kept], series=self.series[kept], clusters=clusters)

    def keep_models(self, kept: np.ndarray) -> Self:
        return replace(self, values=self.values[:, kept], models=self.models[kept])


def check_size(n_series: int, n_models: int) -> None:
    if n_models > MAX_MODELS or n_series * n_models > MAX_RESULTS:
        raise InputError(
            f"The table has {n_series:,} series and {n_models:,} models. The limits are "
            f"{MAX_MODELS:,} models and {MAX_RESULTS:,} results. If its rows are the models, "
            "name their column with --model-col."
        )


def encode(labels: pd.Series | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A code for each label, and each code's first spelling; case and spacing do not count."""
    codes, spellings = pd.factorize(labels)
    spellings = pd.Series(spellings, dtype="string[pyarrow]")
    plain = spellings.str.lower()
    if plain.str.contains(r"[^ -~]|  ").any():  # only then is the slow, thorough way needed
        spellings, plain = spellings.map(printable), spellings.map(identity)
    merged, distinct = pd.factorize(plain)
    if len(distinct) == len(spellings):
        return codes, spellings.to_numpy(object)
    return merged[codes], spellings.to_numpy(object)[np.unique(merged, return_index=True)[1]]


def _check_alike(parts: list[Results], sources: list[str]) -> None:
    metrics = {metric_key(p.metric or ""): source for p, source in zip(parts, sources, strict=True)}
    named = [f"{s} holds {m}" for m, s in metrics.items() if m in (*ERRORS, *SCORES, *SIGNED)]
    if len(named) > 1:
        raise InputError(f"The files hold different metrics: {listing(named)}.")
    unlabelled = {len(part.series) for part in parts if list(part.series[:1]) == ["result 1"]}
    if len(unlabelled) > 1:
        raise InputError(
            "The files differ in length and name no series, so their rows cannot be matched. "
            "Add a column that names the series."
        )


def join(parts: list[Results], sources: list[str]) -> Results:
    """Files that each hold some of the models or some of the series, as one table."""
    if len(parts) == 1:
        return parts[0]
    _check_alike(parts, sources)
    rows, series = encode(np.concatenate([part.series for part in parts]))
    columns, models = encode(np.concatenate([part.models for part in parts]))
    check_size(len(series), len(models))
    values = np.full((len(series), len(models)), np.nan)
    clusters = np.empty(len(series), object)
    for part, source in zip(parts, sources, strict=True):
        own_rows, rows = np.split(rows, [len(part.series)])
        own_columns, columns = np.split(columns, [len(part.models)])
        block = np.ix_(own_rows, own_columns)
        given = ~np.isnan(part.values)
        if (twice := given & ~np.isnan(values[block])).any():
            raise InputError(
                f"{source} repeats results that an earlier file gave, for "
                f"{listing(part.models[twice.any(axis=0)])} on "
                f"{listing(part.series[twice.any(axis=1)], 3)}. Rename the model or drop a file."
            )
        values[block] = np.where(given, part.values, values[block])
        clusters[own_rows] = part.series if part.clusters is None else part.clusters
    notes = dict.fromkeys(note for part in parts for note in part.notes)
    clustered = any(part.clusters is not None for part in parts)
    return Results(
        values, series, models, clusters if clustered else None, tuple(notes), parts[0].metric
    )
