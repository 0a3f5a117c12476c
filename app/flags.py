"""Flags that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from deadheat.analysis.keywords import Names, Option, declared, heading_of
from deadheat.analysis.options import TOPICS
from deadheat.analysis.paths import user_path

Files = Annotated[
    list[str],
    typer.Argument(
        metavar="FILE...",
        help="CSV, TSV, Excel or Parquet files, a folder of them, or - for standard input.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Out = Annotated[
    Path | None,
    typer.Option(parser=user_path, metavar="DIR", help="Write a report, figures and tables here."),
]


class Grouped(TyperCommand):
    """Lists flags by topic. Typer's own panels would import Rich, which slows `--help`."""

    def format_options(self, context: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(context):
            if record := parameter.get_help_record(context):
                usual = "Arguments" if parameter.param_type_name == "argument" else "Options"
                heading = getattr(parameter, "rich_help_panel", None) or usual
                sections.setdefault(heading, []).append(record)
        for heading in [*(own for own in sections if own not in TOPICS), *TOPICS]:
            if heading in sections:
                with formatter.section(heading):
                    formatter.write_dl(sections[heading])


def flags(group: type) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Turn a command's `**options` into a flag for each keyword of `group`.

    Only the flags that were typed are passed on, so that they alone override a file of rules.
    """

    def with_flags(command: Callable[..., None]) -> Callable[..., None]:
        own = inspect.signature(command).parameters.values()
        parameters = [p for p in own if p.kind != p.VAR_KEYWORD]
        parameters += [_flag(name, *each) for name, each in declared(group).items()]

        @wraps(command)
        def with_those_given(**values: Any) -> None:
            unset = {name for name in declared(group) if values[name] in (None, [])}
            command(**{name: value for name, value in values.items() if name not in unset})

        with_those_given.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_those_given.__annotations__ = {p.name: p.annotation for p in parameters}
        return with_those_given

    return with_flags


def _flag(name: str, kind: Any, option: Option) -> inspect.Parameter:
    simple = [plain for plain in (bool, int, float) if kind in (plain, plain | None)]
    typed: Any = list[str] if kind == Names else simple[0] if simple else str
    default = f"  [default: {option.default}]" * (option.default is not None and typed is not bool)
    flag = typer.Option(
        *filter(None, [option.flag]),
        metavar=None if typed is bool else option.metavar,
        help=option.help + " Repeatable." * (kind == Names) + default,
        rich_help_panel=heading_of(name, option),
    )
    hint = Annotated[typed | None, flag]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=hint)
