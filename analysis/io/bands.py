"""Quantiles and intervals that stand in columns, as Nixtla, AutoGluon and GluonTS write them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from deadheat.analysis.tables.outputs import DIGITS, bounds

_NUMBER = r"\d+(?:[.,]\d+)?"
_LEVEL = (
    rf"(?P<side>lo|hi|lower|upper)[-_. ]?(?P<width>\d\d?(?:\.\d+)?)%?|(?P<median>median)"
    rf"|(?P<mark>ql?|p|quantile)[-_. ]?(?P<number>{_NUMBER})"
)
_NAMED = re.compile(rf"(?P<owner>.+?)[-_. ](?:{_LEVEL})", re.IGNORECASE)
_BARE = re.compile(rf"{_LEVEL}|(?-i:X)?(?P<fraction>0[.,]\d+)", re.IGNORECASE)

Band = dict[float, str]


def named_bands(columns: Iterable[str], holds_numbers: Callable[[str], bool]) -> dict[str, Band]:
    """Each model's columns by level. The key "" holds those that name no model."""
    found = defaultdict(list)
    for column in sorted(columns):
        if (match := _BARE.fullmatch(column) or _NAMED.fullmatch(column)) and holds_numbers(column):
            found[match.groupdict().get("owner", "")].append(match)
    bands = {owner: _band(matches) for owner, matches in found.items()}
    return {owner: band for owner, band in bands.items() if band.keys() - {0.5}}


def _band(matches: list[re.Match]) -> Band:
    numbers = {m[0]: float(m["number"].replace(",", ".")) for m in matches if m["number"]}
    are_percents = any(number >= 1 for number in numbers.values())
    # ARIMA_q1 and ARIMA_q2 are models: whole numbers are levels only if they lie about the median.
    if are_percents and not min(numbers.values()) < 50 < max(numbers.values()) < 100:
        numbers = {}
    band: Band = {}
    for match in matches:
        if match["side"]:
            level = bounds(float(match["width"]))[match["side"].lower() in ("hi", "upper")]
        elif match["median"]:
            level = 0.5
        elif match[0] in numbers:
            level = numbers[match[0]] / (100 if are_percents else 1)
        elif match["number"]:
            continue
        else:
            level = float(match["fraction"].replace(",", "."))
        band.setdefault(round(level, DIGITS), match[0])
    return dict(sorted(band.items()))
