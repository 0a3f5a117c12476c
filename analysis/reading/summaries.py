"""Rows and columns that only sum up the others."""

import re
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from deadheat.analysis.reading.columns import as_labels, with_note
from deadheat.analysis.reading.names import listing
from deadheat.analysis.reading.results import Results

_SUMMARY = (
    r"\W*((grand|overall|sub|weighted|geometric|geo|column|col|row)\W*)?"
    r"(totals?|totale|totaal|mean|average|avg|median|sum|overall|summary|gmean|std\W*dev"
    r"|standard deviation|summe|gesamt|mittelwert|durchschnitt|moyenne|promedio|gemiddelde)"
    r"([\W_]+(ranks?|errors?|values?|scores?|all|of all|series|s?mape|mase|mae|rmse))*"
    r"(\s*\(.*\))?\W*"
)
_NEVER_A_MODEL = r"(?i).*(total|overall|rank|dev)"
# These can be real names, such as a state or a ticker, so they count only beside a sure one.
_STATISTIC = r"(?i)min(imum)?|max(imum)?|sd|std|se|var|variance|count|n|all|ranks?|wins|\d\d%"


def without_summaries(frame: pd.DataFrame, column: str, beside: str | None = None) -> pd.DataFrame:
    """Drop the rows that `column` labels as a total, a mean or the like, and note it.

    Where `column` is empty, the label may stand in the column `beside` it.
    """
    labels = frame[column]
    if beside and (blank := labels.isna() | (labels == "")).any():
        labels = as_labels(labels).mask(blank, frame[beside])
    if labels.dtype.kind in "fiuMmb":
        return frame
    codes, distinct = pd.factorize(labels, use_na_sentinel=False)
    distinct = as_labels(pd.Series(distinct))
    summary = distinct.str.fullmatch(_SUMMARY, case=False).to_numpy(bool)[codes]
    if not summary.any():
        return frame
    start = len(frame)
    while start and (
        summary[start - 1] or re.fullmatch(_STATISTIC, distinct[codes[start - 1]].strip())
    ):
        start -= 1
    summary[start:] = summary[start:].any()
    note = f"Left out as a summary, not a series: {listing(labels[summary].unique())}."
    return with_note(frame[~summary], note)


def sums_up(line: np.ndarray, others: np.ndarray, named: bool = False) -> bool:
    """Whether `line` is the sum or mean of the rows of `others`, as far as its digits show.

    Unless it is `named` like a summary, the match must be too close to be chance.
    """
    shown = np.isfinite(line)
    if len(others) < (2 if named else 4) or not shown.any():
        return False
    shown = np.flatnonzero(shown)[: 1000 if named else 8]  # enough to tell, on a table of any size
    line, others = line[shown], others[:, shown]
    digits = next((d for d in range(9) if np.allclose(line.round(d), line, 1e-12, 0)), 9)
    slack = 0.51 * 10.0**-digits + 1e-6 * np.abs(line)
    ways: list[Callable[..., Any]] = [np.nanmean, np.nansum]
    ways += (
        [np.nanmedian, np.nanmin, np.nanmax, _geometric_mean, _sample_sd, np.nanstd]
        if named
        else []
    )
    with warnings.catch_warnings(action="ignore"):
        for summarise in ways:
            error = np.abs(summarise(others, axis=0) - line)
            if named and (error <= 2 * slack + 1e-3 * np.abs(line)).all():
                return True
            if not named and (error <= slack).all():
                chance = np.minimum(slack / np.nanstd(others, axis=0), 1)
                return bool(np.prod(np.sort(chance)[:4]) < 1e-5)
    return False


def _geometric_mean(values: np.ndarray, axis: int) -> np.ndarray:
    return np.exp(np.nanmean(np.log(values), axis))


_sample_sd = partial(np.nanstd, ddof=1)


def is_summary_name(column: str) -> bool:
    return bool(re.fullmatch(f"{_SUMMARY}|min|max|best|worst|all|sd|std", column, re.I))


def without_summary_models(results: Results) -> Results:
    """A column called Mean is a model unless its numbers show it to be the others' mean."""
    named = np.array([is_summary_name(model) for model in results.models])
    kept = np.array([not re.match(_NEVER_A_MODEL, model) for model in results.models]) | ~named
    head = results.values[:1000].T
    for position in np.flatnonzero(named & kept)[::-1]:
        kept[position] = False
        kept[position] = not any(
            sums_up(head[position], head[others], named=True) for others in (kept, ~named)
        )
    kept[-1] &= not sums_up(head[-1], head[:-1][kept[:-1]])
    if kept.all():
        return results
    note = f"Left out as a summary, not a model: {listing(results.models[~kept])}."
    return results.keep_models(kept).noting(note)
