"""Questions that numbers raise about a row or column. Only the user's answer settles them."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from deadheat.analysis.io import names
from deadheat.analysis.io.frame import is_whole
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.spelling import identity, words
from deadheat.analysis.wording import listing

# A name that may be a real one, and what it would have been computed by.
_STATISTICS: dict[str, list[Callable[..., Any]]] = {
    "mean|average|avg|all": [np.nanmean, np.nansum],
    "median": [np.nanmedian],
    "sd|std|stdev|std dev": [partial(np.nanstd, ddof=1), np.nanstd],
    "min|minimum": [np.nanmin],
    "max|maximum": [np.nanmax],
    "best|worst|oracle": [np.nanmin, np.nanmax],
    "range": [np.ptp],
}
_STATISTIC = re.compile(rf"({'|'.join(_STATISTICS)})\b.*")
_DERIVED_MODEL = re.compile(
    r"^(totals?|sum|overall|std( ?(dev|err))?|stdev|variance)$"
    r"|\b(diff|ratio|gain|improvement|vs|wins)\b"
)
_DERIVED_SERIES = re.compile(r".+ (sub)?total|wins?( .+)?|(.+ )?rank|(1st|best) count|g(eo)?mean")
_HINTS = (
    *("me", "min", "max", "av", "all", "sd", "std", "best", "worst", "oracle", "ran", "total"),
    *("win", "count"),
)
_FOOT = 4
_HEAD = 64  # lines are first tried on so many cells, which settles nearly every one


def ask_about(
    doubts: dict[str, str], source: str, noun: str, options: ReadOptions, *first: Choice
) -> None:
    """`doubts` give the reason for each name that may not be a `noun`."""
    answered = set(map(identity, (*options.ignore, *options.keep, *options.only)))
    if names_ := tuple(name for name in sorted(doubts) if identity(name) not in answered):
        reasons = "; ".join(f"{name} {doubts[name]}" for name in names_[:8])
        some, verb = listing(names_), "is" if len(names_) == 1 else "are"
        raise Ambiguity(
            f"{source}: {reasons}. Such a {noun} would distort the verdict.",
            *first,
            Choice(f"{some} {verb} to be left out", ignore=names_),
            Choice(f"{some} {verb} real", keep=names_),
        )


def settings(labels: Sequence[str], lines: np.ndarray) -> dict[str, str]:
    """Among columns of numbers, one to a line, those that look like no results."""
    head, n = lines[:, :_HEAD], lines.shape[1]
    if all(len(np.unique(part.sum(axis=0))) == 1 for part in (head, lines)):
        return {}  # a table of ranks, or of ties
    whole = [
        is_whole(line) if seems else False
        for line, seems in zip(
            lines, (head == np.floor(head)).all(axis=1) | np.isnan(head).any(axis=1), strict=True
        )
    ]
    negative = np.fmin.reduce(lines, axis=1) < 0
    variety = (np.diff(np.sort(head), axis=1) != 0).sum(axis=1) + 1
    found = _twins(labels)
    for i, (label, line) in enumerate(zip(labels, lines, strict=True)):
        if variety[i] <= 8 and n > 3 and (reason := _repetitive(i, lines)):
            found[label] = reason
        elif (
            whole[i]
            and not all(whole)
            and n > 3
            and not names.FAMILIAR_MODEL.search(label)
            and len(np.unique(line[np.isfinite(line)])) > 1
            and 2 * sum(whole) <= len(whole)
        ):
            found[label] = "holds whole numbers among fractions, like an id or a setting"
        elif (
            whole[i]
            and n > max(len(lines), 7)
            and np.ptp(line) == n - 1 == len(np.unique(line)) - 1
        ):
            found[label] = "counts the rows"
        elif negative[i] and 2 * negative.sum() < len(lines):
            found[label] = "has negative values where the rest have none"
        elif names.is_metric(label) or names.is_score(label):
            found[label] = "is named like a metric"
    is_shared = 2 * sum(reason.endswith("metric") for reason in found.values()) > len(labels)
    return {
        label: why for label, why in found.items() if not (is_shared and why.endswith("metric"))
    }


def _twins(labels: Sequence[str]) -> dict[str, str]:
    """Half the names are the other half's with one ending, as `ETS_ecart` beside `ETS`."""
    first, known = min(labels, key=lambda label: (len(label), label)), set(labels)
    for ending in {label.removeprefix(first) for label in labels if label.startswith(first)}:
        twins = {label + ending: label for label in labels if label + ending in known}
        if len(ending) > 1 and len(twins) > 1 and 2 * len(twins) == len(labels):
            return {twin: f"may only describe {label}" for twin, label in twins.items()}
    return {}


def _repetitive(position: int, lines: np.ndarray) -> str | None:
    values, counts = np.unique(lines[position][~np.isnan(lines[position])], return_counts=True)
    others = np.delete(lines, position, axis=0)
    variety = max(len(np.unique(line)) for line in others[:8])
    if not len(values) or variety < 2 * len(values):
        return None
    if len(values) == 1:
        if values[0] == 0:
            return "is exact everywhere"
        # A baseline's relative error, the sMAPE of a forecast of zero, or a failure throughout.
        is_baseline = values[0] in (1, 100) and np.nanmin(others) <= values[0] <= np.nanmax(others)
        return (
            None if is_baseline or values[0] in (200, np.inf) else "never changes, like a setting"
        )
    is_grid = counts.min() == counts.max() > 2
    is_coarse = _rounding(values).min() > 50 * np.nanmin(_rounding(others[:8, :_HEAD].ravel()))
    is_setting = is_grid or (len(values) <= 5 and (is_coarse or variety >= 5 * len(values)))
    return "takes few values, like a setting" if is_setting else None


def summaries(labels: Sequence[str], lines: np.ndarray, are_models: bool) -> dict[str, str]:
    """The lines that look computed from the others, by their names or their numbers."""
    text = "\n".join(labels).lower()
    # One look at all the labels spares a search of each of very many.
    hinted = any(hint in text for hint in _HINTS)
    spelt = [words(label) for label in labels] if hinted or are_models else []
    named = [i for i, name in enumerate(spelt) if _STATISTIC.fullmatch(name)][:20]
    found = {}
    for i, name in enumerate(spelt):
        if _DERIVED_MODEL.search(name) if are_models else _DERIVED_SERIES.fullmatch(name):
            found[labels[i]] = "is named like a summary of the others"
    with warnings.catch_warnings(action="ignore"):
        for i in named:
            ways = next(
                w for pattern, w in _STATISTICS.items() if re.match(rf"({pattern})\b", spelt[i])
            )
            if any(computed(lines[i], np.delete(lines, gone, axis=0), ways) for gone in (named, i)):
                found[labels[i]] = "equals that statistic of the others"
        for i, label in enumerate(labels if are_models else ()):
            if len(pair := re.split(r" ?[-−/] ?", label)) == 2 and set(pair) <= set(labels):
                first, second = (lines[labels.index(name)] for name in pair)
                if any(_agree(lines[i], made) for made in (first - second, first / second)):
                    found[label] = "equals the difference or ratio of two others"
        for i, end in _like_the_mean_or_sum(lines):
            found |= dict.fromkeys(labels[end:], "follows a mean or sum")
            found[labels[i]] = "equals the mean or sum of the others"
        for i in () if are_models else _like_mean_ranks(lines):
            found[labels[i]] = "equals the models' mean ranks"
    return found


def computed(
    line: np.ndarray,
    others: np.ndarray,
    ways: Sequence[Callable[..., Any]] = (np.nanmean, np.nansum, np.nanmedian),
) -> bool:
    """Whether `line` is such a statistic of `others`, as far as its digits show."""
    with warnings.catch_warnings(action="ignore"):
        return len(others) > 1 and any(_agree(line, way(others, axis=0)) for way in ways)


def _agree(line: np.ndarray, exact: np.ndarray) -> bool:
    shown = np.isfinite(line)
    return bool(shown.any() and (abs(exact - line) <= _rounding(line))[shown].all())


def _like_the_mean_or_sum(lines: np.ndarray) -> Iterator[tuple[int, int]]:
    """Whatever their names, and too closely for chance: each with the end of those it sums up."""
    if (n := len(lines)) < 3:
        return
    head = np.array(lines[:, :8].T, order="C")
    head[np.isnan(head)] = 0
    foot, room = np.arange(max(n - _FOOT, 3), n - 1), 0.1 * head[:, :1000].std(axis=1)

    def is_near(chosen: Any, end: int) -> np.ndarray:
        """The mean of the others is that of all, and their sum is half that of all."""
        totals = head[:, :end].sum(axis=1)
        near = [
            [
                abs(cells[chosen] - total / parts) < most
                for cells, total, most in zip(head, totals, room, strict=True)
            ]
            for parts in (end, 2)
        ]
        return np.asarray(np.all(near, axis=1).any(axis=0))

    candidates = [(i, n) for i in np.flatnonzero(is_near(slice(None), n))[:20]]
    for i, end in candidates + [(i, i + 1) for i in foot.tolist() if is_near(i, i + 1)]:
        others = np.delete(lines[:end], i, axis=0)
        if computed(lines[i], others, (np.nanmean, np.nansum)):
            chance = np.minimum(2 * _rounding(lines[i]) / np.nanstd(others, axis=0), 1)
            # A table made by steady steps or factors has a line midway between two others.
            steps = (others - lines[i], others / lines[i])
            is_steady = any(np.allclose(step, step[:, :1], 1e-3) for step in steps)
            if n * np.nanprod(chance) < 1e-3 and not is_steady:
                yield i, end


def _like_mean_ranks(lines: np.ndarray) -> list[int]:
    """For the short tables of papers, unless every line holds ranks."""
    n, k = lines.shape
    adding_up = np.flatnonzero(abs(lines.mean(axis=1) - (k + 1) / 2) < 0.05) if 5 < n < 500 else ()
    if not 0 < len(adding_up) < 4:
        return []
    ranks = pd.DataFrame(lines).rank(axis=1).to_numpy()
    means = {int(i): np.delete(ranks, i, axis=0).mean(axis=0) for i in adding_up}
    off = {
        i: min(abs(lines[i] - m).max(), abs(lines[i] + m - k - 1).max()) for i, m in means.items()
    }
    # Ranks that are printed in full must agree in full, or some series would match by chance.
    return [i for i in off if off[i] < (0.051 if _rounding(lines[i]).max() > 1e-4 else 1e-3)]


def _rounding(line: np.ndarray) -> np.ndarray:
    """How far these numbers may lie from those that were rounded to give them."""
    finite = line[:1000][np.isfinite(line[:1000])]
    digits = next((d for d in range(9) if np.allclose(finite.round(d), finite, 1e-12, 0)), 9)
    return 0.51 * 10.0**-digits + 1e-6 * np.abs(line)
