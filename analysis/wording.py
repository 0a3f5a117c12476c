"""Names and counts as they stand in sentences."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(label: str) -> str:
    """On one line, and without the control codes that a terminal would obey."""
    return _CONTROL.sub("\ufffd", " ".join(label.split()))


def listing(names: Iterable[object], most: int = 8) -> str:
    """`a, b and c`, cut short after `most` names."""
    items = [str(name) for name in names]
    if len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return printable(" and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]])))


def counted(count: int, noun: str) -> str:
    if count != 1 and not noun.endswith("series"):
        noun = re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"
    return f"{count:,} {noun}"


def by_remark(remarks: Iterable[tuple[str, str]]) -> list[str]:
    """From names and what is said of each. Names with the same remark share it."""
    names: dict[str, list[str]] = {}
    for name, remark in remarks:
        names.setdefault(remark, []).append(name)
    return [f"{listing(alike)} {remark}" for remark, alike in names.items()]


MODELS_NAMED = 8


def with_other_models(named: list[str], n_models: int, link: str = "and") -> str:
    """What is said of the first `MODELS_NAMED` models, and a count of the rest."""
    rest = n_models - MODELS_NAMED
    return "; ".join(named + [f"{link} {counted(rest, 'other model')}"] * (rest > 0))


_SHOWN = 5


def list_some(positions: Any, describe: Callable[[int], str]) -> str:
    shown = ", ".join(printable(describe(position)) for position in positions[:_SHOWN])
    return shown if len(positions) <= _SHOWN else f"{shown} and {len(positions) - _SHOWN:,} more"


def level(alpha: float) -> str:
    """0.05 gives `95%`."""
    return f"{100 * (1 - alpha):.10g}%"


def under_the_first(sentences: Sequence[str], notes: Sequence[str]) -> list[str]:
    """A verdict whose second line says how its input was read, and whose third what was left out.

    The first of a table's `notes` is how it was read.
    """
    return [sentences[0], *notes[:1], *filter(None, [" ".join(notes[1:])]), *sentences[1:]]


def not_yet_said(notes: Iterable[str], sentences: Sequence[str]) -> list[str]:
    return [note for note in notes if not any(note in sentence for sentence in sentences[:3])]


def spans(firsts: Iterable[int], lasts: Iterable[int]) -> list[str]:
    """Ranges of places, such as `1` and `2-4`."""
    return [str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True)]


def figures(values: Iterable[float], scale_of: Any = None) -> list[str]:
    """Numbers with one count of decimals, which gives the smallest of them four figures."""
    values = list(values)
    sizes = [
        abs(v) for v in (values if scale_of is None else scale_of.flat) if 0 < abs(v) < math.inf
    ]
    decimals = max(3 - math.floor(math.log10(min(sizes))), 0) if sizes else 0
    return [f"{v:.{decimals}f}" if decimals < 8 and abs(v) < 1e9 else f"{v:.3e}" for v in values]
