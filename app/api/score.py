"""`deadheat.score`: the errors of a table of forecasts, without a verdict."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from deadheat.analysis.forecasts.scoring import score_each
from deadheat.analysis.reading import cleaning
from deadheat.analysis.reading.load import read_frames
from deadheat.analysis.reading.options import ReadOptions, Source
from deadheat.analysis.reading.results import Results


def score(
    source: Source | Sequence[Source], metric: str | Sequence[str] = "mae", **reading: Any
) -> pd.DataFrame:
    """A row for each metric and series, and a column for each model.

    `metric` is one name or several. `reading` takes the reading flags of `compare`, such as
    `steps="1-6"` or `history=table`. `attrs["notes"]` tells what was left out.
    """
    names = metric.split(",") if isinstance(metric, str) else list(metric)
    options = ReadOptions.of(**reading)
    frames, dropped = read_frames(source, options)
    tables = []
    notes: list[str] = []
    for name, scored in zip(names, score_each(frames, options, names), strict=True):
        # Names stay in pandas' own form: making Python strings of many takes as long as the losses.
        series, models = scored.errors.index.array, scored.errors.columns.to_numpy(object)
        results = Results(scored.errors.to_numpy(), series, models, scored.clusters, scored.notes)
        results = cleaning.choose_models(results, options, dropped)
        results = cleaning.settle_missing(results, options.missing)
        results = cleaning.average_clusters(results, options.cluster)
        table = pd.DataFrame(results.values, columns=results.models, copy=False)
        table.insert(0, "series", results.series, True)
        table.insert(1, "metric", pd.Index([name.strip().lower()]).repeat(len(table)), True)
        tables.append(table)
        notes += results.notes
    errors = pd.concat(tables, ignore_index=True)
    errors.attrs["notes"] = list(dict.fromkeys(notes))
    return errors
