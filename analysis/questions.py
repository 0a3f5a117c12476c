"""Refusing input that could mean several things, with the flags for each."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.keywords import declared
from deadheat.analysis.options import Reading, ReadOptions

MOST_CHOICES, MOST_ATTEMPTS = 12, 60
Found = TypeVar("Found")


class Choice:
    """If `when` is so, these reading `options` read the input rightly."""

    def __init__(self, when: str, **options: Any) -> None:
        self.when, self.options = when, options

    def then(self, other: "Choice") -> "Choice":
        when = f"{self.when}, and {other.when}" if self.when else other.when
        return Choice(when, **_added(self.options, other.options))

    @property
    def flags(self) -> list[str]:
        return self.flags_of(Reading)

    def flags_of(self, group: type) -> list[str]:
        words = []
        for name, given in self.options.items():
            flag = declared(group)[name][1].flag or f"--{name.replace('_', '-')}"
            if isinstance(given, bool):
                words.append(flag.split("/")[not given])
                continue
            for value in given if isinstance(given, tuple) else [str(given)]:
                words += [f"{flag}={value}"] if value.startswith("-") else [flag, value]
        return words


class Ambiguity(InputError):
    """A question: what is unclear, and a choice for each way to read it."""

    def __init__(self, cause: str, *choices: Choice) -> None:
        super().__init__(cause)
        self.choices = choices

    def __str__(self) -> str:
        lines = [self.args[0]]
        for choice in self.choices:
            keywords = ", ".join(f"{name}={value!r}" for name, value in choice.options.items())
            lines.append(f"If {choice.when}: {keywords} ({shlex.join(choice.flags)})")
        return "\n".join(lines)

    def with_commands(self, command: Sequence[str]) -> str:
        """The question, with the `command` that raised it completed for each choice."""
        end = command.index("--") if "--" in command else len(command)
        lines = [self.args[0]]
        for choice in self.choices:
            completed = shlex.join([*command[:end], *choice.flags, *command[end:]])
            lines.append(f"If {choice.when}:\n  {completed}")
        return "\n".join(lines)


def asking(read: Callable[[ReadOptions], Found], options: ReadOptions) -> Found:
    """`read(options)`. A question keeps only choices that were tried, and followed to their end."""
    try:
        return read(options)
    except Ambiguity as question:
        raise _tried(question, read, options) from None


def _tried(
    question: Ambiguity, read: Callable[[ReadOptions], Any], options: ReadOptions
) -> Ambiguity:
    attempts, dead_ends = iter(range(MOST_ATTEMPTS)), []

    def followed(question: Ambiguity, so_far: Choice) -> Iterator[Choice]:
        for step, _ in zip(question.choices, attempts, strict=False):
            choice = so_far.then(step)
            if choice.options == so_far.options:
                continue
            try:
                read(options.but(**_added(vars(options), choice.options)))
            except InputError as refusal:
                if isinstance(refusal, Ambiguity) and refusal.choices:
                    yield from followed(refusal, choice)
                else:
                    dead_ends.append(f"Even with {shlex.join(choice.flags)}: {refusal}")
            else:
                yield choice

    choices = list(islice(followed(question, Choice("")), MOST_CHOICES))
    return Ambiguity(" ".join([question.args[0], *dead_ends[: not choices]]), *choices)


def _added(options: dict[str, Any], more: dict[str, Any]) -> dict[str, Any]:
    """As on a command line: a repeatable flag adds to the earlier ones, and another replaces."""
    return options | {
        name: options.get(name, ()) + value if isinstance(value, tuple) else value
        for name, value in more.items()
    }
