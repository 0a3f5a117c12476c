"""Several files' results as one table, with each model under one name."""

from dataclasses import replace

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io import names
from deadheat.analysis.io.errors import UNLABELLED
from deadheat.analysis.io.labelling import agreed, agreed_numbers
from deadheat.analysis.io.schema import merged_notes, model_names
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.spelling import key
from deadheat.analysis.tables.errors import ROUND, UNIT, ErrorTable, check_size
from deadheat.analysis.tables.labels import encode
from deadheat.analysis.wording import listing


def join(parts: list[ErrorTable], sources: list[str], options: ReadOptions) -> ErrorTable:
    """Each part holds some of the models or some of the series."""
    given = [model for part in parts for model in part.models]
    renamed = model_names(given, options)
    if len(parts) == 1 and renamed == given:
        return parts[0]
    _check_alike(parts, sources)
    rows, series = encode(np.concatenate([part.series for part in parts]))
    columns, models = encode(np.array(renamed, object))
    check_size(len(series), len(models))
    values = np.full((len(models), len(series)), np.nan)
    labels, weights = _labels(parts, rows), None
    if any(part.weights is not None for part in parts):
        stacked = [np.full(p.n_series, np.nan) if p.weights is None else p.weights for p in parts]
        weights = agreed_numbers(rows, np.concatenate(stacked), "weight", series.item)
    cells = {name: np.full_like(values, np.nan) for part in parts for name in part.cells}
    places = iter(columns)
    for part, source in zip(parts, sources, strict=True):
        own, rows = np.split(rows, [part.n_series])
        for position, (line, column) in enumerate(zip(part.errors.T, places, strict=False)):
            is_given = ~np.isnan(line)
            if (twice := is_given & ~np.isnan(values[column, own])).any():
                are_alike = (
                    len(parts) > 1
                    and all(other.models == part.models for other in parts)
                    and part.metric is None
                )
                raise Ambiguity(
                    f"{source} repeats results for {models[column]} on "
                    f"{listing(part.series_at(twice), 3)}. "
                    "Rename the model or drop a file.",
                    *(
                        Choice(f"each file is a model, and {m} the metric", metric=m)
                        for m in part.models
                        if are_alike
                    ),
                )
            values[column, own[is_given]] = line[is_given]
            for name, marks in part.cells.items():
                cells[name][column, own[is_given]] = marks[is_given, position]
    notes = merged_notes(note for part in parts for note in part.notes)
    table = ErrorTable(values.T, series, tuple(models), False, notes, labels, weights)
    return replace(table, metric=parts[0].metric, cells={n: each.T for n, each in cells.items()})


def _labels(parts: list[ErrorTable], rows: np.ndarray) -> dict[str, np.ndarray]:
    """Those on which the files that have them agree. Without rounds, each row is a series."""
    found = {}
    for name in dict.fromkeys(name for part in parts for name in part.labels):
        given = [part.labels.get(name, part.series if name == UNIT else None) for part in parts]
        if name == ROUND and any(each is None for each in given):
            continue
        known = [
            np.full(p.n_series, "", object) if g is None else g
            for p, g in zip(parts, given, strict=True)
        ]
        if (labels := agreed(name, rows, np.concatenate(known))) is not None:
            found[name] = labels
    return found


def _check_alike(parts: list[ErrorTable], sources: list[str]) -> None:
    metrics = {
        key(part.metric.rpartition("/")[2].partition("[")[0]).removeprefix(
            "test"
        ): f"{source} holds {part.metric}"
        for part, source in zip(parts, sources, strict=True)
        if part.metric
        and not names.is_neutral(part.metric)
        and key(part.metric) not in ("error", "loss")
    }
    if len(metrics) > 1:
        raise InputError(f"The files hold different metrics: {listing(metrics.values())}.")
    if len({part.n_series for part in parts if part.series[0] == f"{UNLABELLED}1"}) > 1:
        raise InputError(
            "The files differ in length and name no series, so their rows cannot be matched. "
            "Add a column that names the series."
        )
