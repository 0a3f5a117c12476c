"""What becomes of missing results. They are settled row by row, before rounds are averaged."""

from dataclasses import replace

import numpy as np

from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.rules.entries import baseline_for
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.analysis.tables.labels import encode, sums_by
from deadheat.analysis.tallies.scale import filled
from deadheat.analysis.wording import MODELS_NAMED, by_remark, counted, listing, with_other_models


def settle_missing(table: ErrorTable, choice: str | None, scale: str | None = None) -> ErrorTable:
    """`table` must be such that lower is better."""
    missing = np.isnan(table.errors)
    if not missing.any():
        return table
    series, models = encode(table.units)[0], missing.any(axis=0)
    # Forecasts are dropped by whole series, and errors by the rows that they were given in.
    rows = missing.any(axis=1)
    rows = rows if table.counts is None else np.bincount(series, rows)[series] > 0
    is_by_round = bool((np.bincount(series, ~rows)[series[rows]] > 0).any())
    noun, names = ("round", table.series_at(rows)) if is_by_round else ("series", table.units[rows])
    gone, n_units = dict.fromkeys(names), table.n_series if is_by_round else series.max() + 1
    if choice == "drop-series":
        note = f"{counted(len(gone), noun)}: {listing(gone, 20)}"
        return table.keep_series(~rows).noting(f"--missing drop-series left out {note}.")
    if choice == "drop-models":
        if table.baseline in table.models_at(models):
            table = replace(table, baseline=None)
        note = f"{counted(models.sum(), 'model')}: {listing(table.models_at(models), 20)}"
        return table.keep_models(~models).noting(f"--missing drop-models left out {note}.")
    n_missing = missing.sum() if table.counts is None else int(table.counts @ missing.sum(axis=1))
    count = counted(n_missing, "missing result" if table.counts is None else "missing forecast")
    cells = name_cells(table, missing)
    if choice == "worst":
        is_absent = (sums_by(series, ~missing) == 0)[series]
        behind = filled(table, scale, "behind") if (missing & ~is_absent).any() else table.errors
        table = replace(table, errors=np.where(is_absent, np.inf, behind))
        return table.noting(f"--missing worst ranked {count} last: {cells}.")
    if choice == "baseline":
        errors = np.where(missing, baseline_for(table, "--missing baseline")[:, None], table.errors)
        note = f"--missing baseline put {table.baseline}'s in place of {count}: {cells}."
        return replace(table, errors=errors).noting(note)
    if choice == "pairwise":
        return _for_pairs(table, scale).noting(
            f"--missing pairwise compares each pair on what both have, and passes over {count}: "
            f"{cells}."
        )
    raise Ambiguity(
        f"The table has {count}: {cells}. Say what becomes of such a gap with --missing.",
        *_renamings(table, missing),
        Choice(
            f"only complete {counted(2, noun)[2:]} should count "
            f"({n_units - len(gone):,} of {n_units:,})",
            missing="drop-series",
        ),
        Choice(
            f"only complete models should count ({(~models).sum():,} of {len(models):,})",
            missing="drop-models",
        ),
        Choice("a missing result is a failure, to be ranked last", missing="worst"),
        *[Choice(f"{table.baseline} is to stand in", missing="baseline")] * bool(table.baseline),
        Choice("each pair is to be compared on what both have", missing="pairwise"),
    )


def _for_pairs(table: ErrorTable, scale: str | None) -> ErrorTable:
    """Without the rows that are empty, and with estimates in the gaps."""
    table = table.keep_series(~np.isnan(table.errors).all(axis=1))
    is_given = (~np.isnan(table.errors)).astype(np.float32)
    if len(apart := np.argwhere(np.triu(is_given.T @ is_given == 0, 1))):
        first, second = table.models_at(apart[0])
        more = f", nor have {counted(len(apart) - 1, 'other pair')}" * (len(apart) > 1)
        raise Ambiguity(
            f"{first} and {second} have no result in common{more}, so --missing pairwise cannot "
            "compare them. Leave one out, or judge the parts of the table apart with --where.",
            Choice("only models with most of the results should count", min_share="0.51"),
            *(Choice(f"{m} is to be left out", ignore=(m,)) for m in (first, second) if not more),
        )
    return replace(table, errors=filled(table, scale, "usual"), is_pairwise=True)


def _renamings(table: ErrorTable, missing: np.ndarray) -> list[Choice]:
    """Two models that fill each other's gaps exactly may be one, under two names."""
    partial = np.flatnonzero(missing.any(axis=0) & ~missing.all(axis=0))
    if len(partial) != 2 or not (missing[:, partial].sum(axis=1) == 1).all():
        return []
    new, old = sorted(table.models_at(partial), key=lambda name: (len(name), name))
    return [Choice(f"{old} and {new} are one model", rename=(f"{old}={new}",))]


def name_cells(table: ErrorTable, marked: np.ndarray) -> str:
    columns = np.flatnonzero(marked.any(axis=0))
    named = by_remark(
        (table.models[c], f"on {listing(dict.fromkeys(table.units[marked[:, c]]), 4)}")
        for c in columns[:MODELS_NAMED]
    )
    return with_other_models(named, len(columns), "and more for")
