"""Options that are declared once, for the keyword, the flag, `help()` and the editor.

A group of options is a TypedDict whose every field is annotated with an `Option`. This module and
those that declare options import no numerical library, so that `--help` stays quick.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from types import SimpleNamespace
from typing import Any, ClassVar, Self, TypeAlias, TypeVar

from deadheat.analysis.exceptions import InputError

Names: TypeAlias = str | Sequence[str] | Mapping[str, Any] | None  # a mapping gives KEY=VALUE
Group = TypeVar("Group", bound=type)


@dataclass
class Option:
    """`flag` is its spelling on the command line, where that is not the keyword's own.

    `clean` checks a value that was given, and returns it in the form that the code uses.
    `topic` is the heading that it stands under in `--help`.
    """

    help: str
    metavar: str = "NAME"
    default: Any = None
    flag: str = ""
    clean: Callable[[Any], Any] | None = None
    topic: str = ""


# Kept apart from the options, which Python 3.14 and later make anew for each group that has them.
_headings: dict[tuple[str, str], str] = {}


def heading_of(name: str, option: Option) -> str | None:
    return option.topic or _headings.get((name, option.help))


def topic(heading: str) -> Callable[[Group], Group]:
    """Give the heading to those of a group's options that have none yet."""

    def head(group: Group) -> Group:
        for name, (_, option) in declared(group).items():
            _headings.setdefault((name, option.help), heading)
        return group

    return head


@cache
def declared(group: type) -> dict[str, tuple[Any, Option]]:
    """Each keyword's type and option."""
    hints = group.__annotations__.items()
    return {name: (hint.__origin__, hint.__metadata__[0]) for name, hint in hints}


def settled(group: type, given: Mapping[str, Any]) -> dict[str, Any]:
    """A value for every keyword of the group. An unknown keyword or a bad value is refused."""
    known = declared(group)
    if unknown := [name for name in given if name not in known]:
        close = get_close_matches(unknown[0], known, n=1)
        advice = f"Did you mean {close[0]!r}?" if close else f"There are {', '.join(known)}."
        raise InputError(f"Unknown option {unknown[0]!r}. {advice}")
    values = {}
    for name, (kind, option) in known.items():
        value = _as_declared(name, kind, given.get(name, option.default))
        is_unset = value is None and option.default is None
        values[name] = value if is_unset or not option.clean else option.clean(value)
    return values


def picked(group: type, values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `values` that belong to the group."""
    return {name: values[name] for name in declared(group) if name in values}


def _as_declared(name: str, kind: Any, value: Any) -> Any:
    if kind == Names:
        if isinstance(value, Mapping):
            value = [f"{left}={right}" for left, right in value.items()]
        is_several = isinstance(value, Iterable) and not isinstance(value, str)
        given = value if is_several else [] if value is None else [value]
        return tuple(each if callable(each) else str(each) for each in given)
    if kind in (bool, bool | None) and value not in (None, True, False):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    # A DataFrame's column may be called 0.
    return str(value) if kind == str | None and value is not None else value


class Options(SimpleNamespace):
    """The settled values of one `group` of keywords, as attributes."""

    group: ClassVar[type]

    def __init__(self, **given: Any) -> None:
        super().__init__(**settled(self.group, given))

    @classmethod
    def among(cls, values: Mapping[str, Any]) -> Self:
        return cls(**picked(cls.group, values))

    def but(self, **changes: Any) -> Self:
        return type(self)(**vars(self) | changes)

    @property
    def given(self) -> dict[str, Any]:
        """The options that hold anything."""
        return {n: v for n, v in vars(self).items() if v is not None and not _is_empty(v)}


def _is_empty(value: Any) -> bool:
    return isinstance(value, tuple) and not value
