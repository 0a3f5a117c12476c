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

_WORDS = (
    *("total", "mean", "average", "avg", "median", "sum", "overall", "gmean", "std dev", "stdev"),
    *("stddev", "std. dev", "standard deviation", "totals", "summary", "totale", "totaal", "summe"),
    *("rank", "wins", "gesamt", "mittelwert", "durchschnitt", "moyenne", "promedio", "gemiddelde"),
)
_SUMMARY = (
    r"\W*((grand|overall|sub|weighted|geometric|geo|column|col|row)\W*)?"
    f"({'|'.join(map(re.escape, _WORDS))})"
    r"([\W_]+(ranks?|errors?|values?|scores?|all|of all|series|s?mape|mase|mae|rmse))*"
    r"(\s*\(.*\))?\W*"
)
_SUBTOTAL = re.compile(r"\b(total|subtotal|mean|average|avg|sum|median)\b", re.I)
_NEVER_A_MODEL = r"(?i).*(total|overall|rank|dev)"
# These can be real names, such as a state or a ticker, so they count only beside a sure one.
_STATISTIC = r"(?i)min(imum)?|max(imum)?|sd|std|se|var|variance|count|n|all|ranks|\d\d%"


def may_name_summary(lower_case_labels: str) -> bool:
    """A quick look at all the labels at once."""
    return any(word in lower_case_labels for word in _WORDS)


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
    texts = [str(label).strip() for label in distinct.tolist()]
    if not may_name_summary("\n".join(texts).lower()):
        return frame
    summary = np.array([bool(re.fullmatch(_SUMMARY, text, re.I)) for text in texts])[codes]
    if not summary.any():
        return frame
    start = len(frame)
    while start and (summary[start - 1] or re.fullmatch(_STATISTIC, texts[codes[start - 1]])):
        start -= 1
    summary[start:] = summary[start:].any()
    note = f"Left out as a summary, not a series: {listing(labels[summary].unique())}."
    return with_note(frame[~summary], note)


def subtotals(series: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Rows such as `North Total` whose numbers sum up the rows since the last, or all the rows."""
    found = np.zeros(len(series), bool)
    if not may_name_summary("\n".join(series).lower()):
        return found
    start = 0
    for row in (row for row, name in enumerate(series) if _SUBTOTAL.search(name)):
        recent = values[start:row]
        is_late = row >= len(series) - 5  # where grand totals stand
        blocks = [recent, values[:row][~found[:row]]] if is_late else [recent]
        found[row] = any(sums_up(values[row], block, named=True) for block in blocks)
        start = row + 1
    return found


def sums_up(line: np.ndarray, others: np.ndarray, named: bool = False) -> bool:
    """Whether `line` is the sum or mean of the rows of `others`, as far as its digits show.

    Unless it is `named` like a summary, the match must be too close to be chance.
    """
    shown = np.isfinite(line)
    if len(others) < (2 if named else 4) or not shown.any():
        return False
    ways: list[Callable[..., Any]] = [np.nanmean, np.nansum]
    if named:
        ways += [np.nanmedian, np.nanmin, np.nanmax, _geometric_mean, _sample_sd, np.nanstd]
    columns = np.flatnonzero(shown)
    line = line[columns]
    rounded = (d for d in range(9) if (abs(line.round(d) - line) <= 1e-12 * abs(line)).all())
    slack = 0.51 * 10.0 ** -next(rounded, 9) + 1e-6 * np.abs(line)
    allowed = 2 * slack + 1e-3 * np.abs(line) if named else slack

    def matches(way: Callable[..., Any], part: slice) -> bool:
        return (abs(way(others[:, columns[part]], axis=0) - line[part]) <= allowed[part]).all()

    with warnings.catch_warnings(action="ignore"):
        # One column settles most cases, and spares a pass over a large table.
        if not any(matches(way, slice(1)) and matches(way, slice(None)) for way in ways):
            return False
        chance = np.minimum(slack / np.nanstd(others[:, columns], axis=0), 1)
    return named or bool(np.prod(np.sort(chance)[:4]) < 1e-5)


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
