"""`deadheat.score`: the errors of a table of forecasts, without a verdict."""

from collections.abc import Callable, Sequence
from typing import Any, Unpack

import pandas as pd

from deadheat.analysis.io.sources import Source
from deadheat.analysis.keywords import settled
from deadheat.analysis.loading import load_scores
from deadheat.analysis.options import ForecastReading, ReadingSeveral, ReadOptions
from deadheat.analysis.tables.participation import own_results
from deadheat.app.signatures import taking


@taking(ForecastReading)
def score(
    source: Source | Sequence[Source],
    metric: str | Callable[..., Any] | Sequence[Any] | None = None,
    **options: Unpack[ForecastReading],
) -> pd.DataFrame:
    """Score forecasts against their actuals.

    Parameters
    ----------
    source : path, open file, DataFrame, or a list of them
        Forecasts beside their actuals.
    metric : str, function, or a list of them, optional
        By default MAE for points, WIS for quantiles, CRPS for samples and the Brier score for
        probabilities. A function takes (actual, forecast), or (actual, values, levels).
    **options
        How to read the table, as for `compare`.

    Returns
    -------
    DataFrame
        A row for each metric and series, and a column for each model. Slices and weights add
        their columns. `attrs["notes"]` tells what was left out.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"unique_id": "a", "ds": [1, 2], "y": [10, 20], "mine": [13, 16]})
    >>> deadheat.score(table, ["mae", "mape"])
      series metric  mine
    0      a    mae   3.5
    1      a   mape  25.0
    """
    metrics = (
        settled(ReadingSeveral, {"metric": metric})["metric"] if metric is not None else [None]
    )
    tables = []
    notes: list[str] = []
    found = load_scores(source, ReadOptions(**options), metrics)
    for name, pieces in zip(metrics, found, strict=True):
        for labels, errors in pieces:
            values = own_results(errors)[0] if errors.is_pairwise else errors.errors
            table = pd.DataFrame(values, columns=list(errors.models), copy=False)
            constant = {
                "metric": getattr(name, "__name__", None) or str(name or errors.metric).lower(),
                **labels,
            }
            table.insert(0, "series", errors.series, True)
            for position, (column, label) in enumerate(constant.items(), 1):
                table.insert(position, column, pd.Index([label]).repeat(len(table)), True)
            if errors.weights is not None:
                table.insert(len(constant) + 1, "weight", errors.weights, True)
            tables.append(table)
            notes += errors.notes
    joined = pd.concat(tables, ignore_index=True)
    joined.attrs["notes"] = list(dict.fromkeys(notes))
    return joined
