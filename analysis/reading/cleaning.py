"""Choosing models, settling missing results, and averaging clusters. Each step leaves a note."""

from dataclasses import replace

import numpy as np

from deadheat.analysis.errors import InputError
from deadheat.analysis.reading.names import counted, identity, listing
from deadheat.analysis.reading.options import ReadOptions
from deadheat.analysis.reading.results import Results, encode


def choose_models(results: Results, options: ReadOptions, columns: set[str]) -> Results:
    """Apply --only and --ignore. `columns` are the identities of columns already ignored."""
    models = [identity(model) for model in results.models]
    for flag, given, known in (("only", options.only, ()), ("ignore", options.ignore, columns)):
        if unknown := [name for name in given if identity(name) not in (*models, *known)]:
            raise InputError(
                f"--{flag} {unknown[0]} matches no model. There are {listing(results.models, 40)}."
            )
    only, ignored = set(map(identity, options.only)), set(map(identity, options.ignore))
    kept = np.array([model in (only or models) and model not in ignored for model in models])
    if options.only:
        results = results.noting(f"Kept as asked: {listing(results.models[kept], 20)}.")
    elif options.ignore:
        results = results.noting(f"Left out as asked: {listing(options.ignore, 20)}.")
    return results if kept.all() else results.keep_models(kept)


def settle_missing(results: Results, choice: str | None) -> Results:
    """`results` must be such that lower is better."""
    missing = np.isnan(results.values)
    if not missing.any():
        return results
    series, models = missing.any(axis=1), missing.any(axis=0)
    if choice == "drop-series":
        note = f"{counted(series.sum(), 'series')}: {listing(results.series[series], 20)}"
        return results.keep_series(~series).noting(f"--missing drop-series left out {note}.")
    if choice == "drop-models":
        note = f"{counted(models.sum(), 'model')}: {listing(results.models[models], 20)}"
        return results.keep_models(~models).noting(f"--missing drop-models left out {note}.")
    count, cells = counted(missing.sum(), "missing result"), name_cells(results, missing)
    if choice == "worst":
        results = replace(results, values=np.where(missing, np.inf, results.values))
        return results.noting(f"--missing worst ranked {count} last: {cells}.")
    raise InputError(
        f"The table has {count}: {cells}. Choose --missing drop-series (keeps "
        f"{(~series).sum():,} of {len(series):,} series), --missing drop-models (keeps "
        f"{(~models).sum():,} of {len(models):,} models) or --missing worst (ranks them last)."
    )


def name_cells(results: Results, marked: np.ndarray) -> str:
    columns = np.flatnonzero(marked.any(axis=0))
    named = [
        f"{results.models[c]} on {listing(results.series[marked[:, c]], 4)}" for c in columns[:8]
    ]
    rest = [f"and more for {counted(len(columns) - 8, 'other model')}"] * (len(columns) > 8)
    return "; ".join(named + rest)


def average_clusters(results: Results, column: str | None) -> Results:
    if results.clusters is None:
        return results
    codes, clusters = encode(results.clusters)
    sums = [np.bincount(codes, values, len(clusters)) for values in results.values.T]
    means = (np.array(sums).reshape(len(sums), len(clusters)) / np.bincount(codes)).T
    units = f"{counted(len(clusters), 'cluster')} by {column}" if column else "each series"
    note = f"Before any test, {len(codes):,} rows were averaged within {units}."
    return replace(results, values=means, series=clusters, clusters=None).noting(note)
