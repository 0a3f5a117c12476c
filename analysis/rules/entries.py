"""Which models take part, and which is the baseline."""

from collections.abc import Collection, Sequence

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.spelling import identity, key, words
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.analysis.tables.participation import shares
from deadheat.analysis.wording import counted, listing

_BASELINES = ("baseline", "benchmark", "naive2", "seasonalnaive", "snaive", "naive")


def find_model(models: Sequence[str], typed: str, role: str) -> str:
    """In any case and, if that leaves one, with any punctuation."""
    for spelling in (identity, key):
        if len(found := [model for model in models if spelling(model) == spelling(typed)]) == 1:
            return found[0]
    raise InputError(f"The {role} {typed} is not a model. There are {listing(models, 40)}.")


def usual_baseline(models: Sequence[str]) -> str | None:
    """The model whose name marks it as the one to beat, if there is one."""
    keys = [key(model) for model in models]
    return next((models[keys.index(name)] for name in _BASELINES if name in keys), None)


def likely_baselines(models: Sequence[str]) -> list[str]:
    return [model for model in models if {*words(model).split(), key(model)} & {*_BASELINES}]


def baseline_for(table: ErrorTable, flag: str) -> np.ndarray:
    """The baseline's errors, which `flag` needs in every row."""
    if table.baseline is None:
        complete = list(table.models_at(~np.isnan(table.errors).any(axis=0)))
        offered = likely_baselines(complete) or complete
        raise Ambiguity(
            f"{flag} needs a baseline. Name it with --baseline.",
            *(Choice(f"{model} is the baseline", baseline=model) for model in offered),
        )
    errors = table.errors[:, table.models.index(table.baseline)]
    if (unusable := ~np.isfinite(errors)).any():
        raise InputError(
            f"The baseline {table.baseline} has no result on "
            f"{listing(dict.fromkeys(table.units[unusable]), 6)}, and {flag} needs one "
            "everywhere. Complete it, or choose another --baseline."
        )
    return errors


def choose_models(
    table: ErrorTable, only: Sequence[str], ignore: Sequence[str], columns: Collection[str]
) -> ErrorTable:
    """Apply --only and --ignore. `columns` are the identities of columns already ignored.

    The table's baseline stays, since every score is relative to it.
    """
    models = [identity(model) for model in table.models]
    for flag, given, known in (("only", only, ()), ("ignore", ignore, columns)):
        if unknown := [name for name in given if identity(name) not in (*models, *known)]:
            raise InputError(
                f"--{flag} {unknown[0]} matches nothing. The models are "
                f"{listing(table.models, 40)}."
            )
    wanted, ignored = set(map(identity, only)), set(map(identity, ignore))
    kept = np.array([model in (wanted or models) and model not in ignored for model in models])
    if table.baseline is not None:
        if identity(table.baseline) in ignored:
            raise InputError(f"{table.baseline} is the baseline, so it cannot be ignored.")
        kept[table.models.index(table.baseline)] = True
    if only:
        table = table.noting(f"Kept as asked: {listing(table.models_at(kept), 20)}.")
    elif ignore:
        table = table.noting(f"Left out as asked: {listing(ignore, 20)}.")
    return table if kept.all() else table.keep_models(kept)


def taking_part(table: ErrorTable, least: float) -> ErrorTable:
    """Without the models that have less than this share of the results, but for the baseline."""
    share = shares(table)
    few = (share < least - 1e-12) & (table.models_at(slice(None)) != table.baseline)
    if not few.any():
        return table
    named = [f"{m} ({s:.0%})" for m, s in zip(table.models_at(few), share[few], strict=True)]
    note = f"--min-share {least:g} left out {counted(len(named), 'model')}: {listing(named, 20)}."
    table = table.keep_models(~few).noting(note)
    return table.keep_series(~np.isnan(table.errors).all(axis=1))
