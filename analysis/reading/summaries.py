"""Rows and columns that only sum up the others."""

import re
import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd

from deadheat.analysis.reading.columns import with_note
from deadheat.analysis.reading.names import key, listing

_SUMMARY = (
    r"\W*((grand|overall|sub|weighted|geometric|geo|column|col|row)\W*)?"
    r"(totals?|totale|totaal|mean|average|avg|median|sum|overall|summary|gmean|std\W*dev"
    r"|standard deviation|summe|gesamt|mittelwert|durchschnitt|moyenne|promedio|gemiddelde)"
    r"([\W_]+(ranks?|errors?|values?|scores?|all|of all|series|s?mape|mase|mae|rmse))*"
    r"(\s*\(.*\))?\W*"
)
# These can be real names, such as a state or a ticker, so they count only beside a sure one.
_STATISTIC = r"(?i)min(imum)?|max(imum)?|sd|std|se|var|variance|count|n|all|ranks?|wins|\d\d%"


def without_summaries(frame: pd.DataFrame, column: str) -> pd.DataFrame:
    """Drop the rows that `column` labels as a total, a mean or the like, and note it."""
    if frame[column].dtype.kind in "fMmb":
        return frame
    labels = frame[column]
    summary = labels.str.fullmatch(_SUMMARY, case=False).to_numpy(bool, copy=True)
    if not summary.any():
        return frame
    start = len(frame)
    while start and (summary[start - 1] or re.fullmatch(_STATISTIC, labels.iloc[start - 1])):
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
    line, others = line[shown], others[:, shown]
    digits = next((d for d in range(9) if np.allclose(line.round(d), line, 1e-12, 0)), 9)
    slack = 0.51 * 10.0**-digits + 1e-6 * np.abs(line)
    ways: list[Callable[..., np.ndarray]] = [np.nanmean, np.nansum]
    ways += [np.nanmedian, np.nanmin, np.nanmax] if named else []
    with warnings.catch_warnings(action="ignore"):
        for summarise in ways:
            error = np.abs(summarise(others, axis=0) - line)
            if named and (error <= 2 * slack + 1e-3 * np.abs(line)).all():
                return True
            if not named and (error <= slack).all():
                chance = np.minimum(slack / np.nanstd(others, axis=0), 1)
                return bool(np.prod(np.sort(chance)[:4]) < 1e-5)
    return False


def is_summary_name(column: str) -> bool:
    return bool(re.fullmatch(_SUMMARY, column, re.I)) or key(column) in ("min", "max", "best")
