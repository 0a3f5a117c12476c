"""The `deadheat` command: a subcommand for each feature."""

import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated

import typer

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.memory import keep_freed_memory
from deadheat.analysis.questions import Ambiguity
from deadheat.app.flags import Grouped

COMMANDS = (
    "sweep",
    "compare",
    "audit",
    "advise",
    "backtest",
    "combine",
    "reproduce",
    "report",
    "example",
)
_INTERRUPTED = 130


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"deadheat {version('deadheat')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Simulate, judge, audit and design forecasting competitions."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in COMMANDS:
        folder = "studies" if name == "reproduce" else name
        app.command(name, cls=Grouped)(import_module(f"deadheat.app.{folder}.command").command)
    return app


def main() -> None:
    # Imports make most of a command's objects; searching them for garbage costs a quarter of it.
    gc.set_threshold(600_000)
    keep_freed_memory()
    if isinstance(sys.stdout, TextIOWrapper):  # a redirected one may have a narrow code page
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        build_app()(prog_name="deadheat")
    except (InputError, OSError) as error:
        command = ["deadheat", *sys.argv[1:]]
        message = error.with_commands(command) if isinstance(error, Ambiguity) else error
        print(f"deadheat: {message}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except SystemExit as leaving:
        if leaving.code == _INTERRUPTED:
            sys.stdout.flush()
            os._exit(_INTERRUPTED)  # a normal exit would wait for kernels that are still running
        raise
    finally:
        gc.freeze()
