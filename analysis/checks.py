"""Checks of the settings that several commands share."""

import re
from collections.abc import Callable, Iterable
from numbers import Integral, Real
from typing import Any

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.spelling import words

MOST_LOOKS = 50
MOST_LEVELS = 1_000


def checked_alpha(alpha: Any) -> float:
    if not isinstance(alpha, Real) or not 0 < float(alpha) < 1:
        raise InputError(f"alpha must lie between 0 and 1, such as 0.05, not {alpha!r}.")
    return float(alpha)


def one_of(subject: str, *choices: str) -> Callable[[Any], str]:
    """A check that takes any case and punctuation, and gives the choice as it is spelt here."""

    def check(typed: Any) -> str:
        if (choice := words(str(typed)).replace(" ", "-")) not in choices:
            known = f"{', '.join(choices[:-1])} or {choices[-1]}"
            raise InputError(f"{subject} must be {known}, not {typed!r}.")
        return choice

    return check


def pairs_of(flag: str, form: str) -> Callable[[tuple[str, ...]], tuple[str, ...]]:
    def check(given: tuple[str, ...]) -> tuple[str, ...]:
        for text in given:
            if "=" not in text[1:]:
                raise InputError(f"{flag} takes {form}, not {text!r}.")
        return given

    return check


def as_share(given: Any) -> Any:
    """5% as 0.05. Whatever is no number is returned as it is, to be refused by name."""
    if not isinstance(given, str):
        return given
    text = re.sub(r",(?!\d{3}\b)", ".", given.strip())  # 1,500 could be read either way
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return given


def checked_share(given: Any) -> float:
    if not isinstance(share := as_share(given), Real) or not 0 <= float(share) <= 1:
        raise InputError(f"--min-share is from 0 to 1, such as 0.75 or 75%, not {given!r}.")
    return float(share)


def checked_tolerance(given: Any) -> float:
    if not isinstance(share := as_share(given), Real) or not 0 <= float(share) <= 1e-3:
        raise InputError(f"--ties-within is for round-off, from 0 to 0.001, not {given!r}.")
    return float(share)


def checked_bounds(given: Any) -> tuple[float, float]:
    try:
        low, high = map(float, re.split("[,;]", given) if isinstance(given, str) else given)
    except (TypeError, ValueError):
        low = high = -1.0
    if not (0 <= low <= 1 <= high and low < high):
        raise InputError(f"--clip takes a bound each side of 1, such as 0.01,100, not {given!r}.")
    return low, high


def checked_levels(given: Any) -> str:
    """Ascending, as `0.1,0.5,0.9`."""
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    typed = given if is_several else re.split(r"[,; ]+", str(given).strip(", "))
    levels = [as_share(level) for level in typed]
    if not 0 < len(levels) <= MOST_LEVELS or not all(
        isinstance(level, Real) and 1e-6 <= float(level) <= 1 - 1e-6 for level in levels
    ):
        raise InputError(
            f"--quantiles takes up to {MOST_LEVELS:,} levels between 0 and 1, such as 0.1,0.5,0.9, "
            f"not {given!r}."
        )
    return ",".join(f"{level:g}" for level in sorted({round(float(v), 6) for v in levels}))


def checked_stage(typed: str) -> str:
    """As `2/5`."""
    found = re.fullmatch(r"\s*(\d{1,9})\s*(?:/|of)\s*(\d{1,9})\s*", typed)
    if not found or not 1 <= int(found[1]) <= int(found[2]) <= MOST_LOOKS:
        raise InputError(
            f"--stage is this look and the number planned, such as 2/5, not {typed!r}. "
            f"There may be up to {MOST_LOOKS}."
        )
    return f"{int(found[1])}/{int(found[2])}"


def checked_seed(seed: Any) -> int:
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise InputError(f"The seed must be a whole number from 0, not {seed!r}.")
    return int(seed)


def require_count(name: str, value: object, least: int = 1, most: int = 10**8) -> None:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")
