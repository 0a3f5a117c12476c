"""`deadheat example`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from deadheat.analysis.paths import user_path


def command(
    out: Annotated[Path, typer.Option(help="The folder to write to.")] = Path("example"),
) -> None:
    """Write small synthetic files on which to try every command."""
    from deadheat.app.example.function import example

    def file(name: str, suffix: str = ".csv") -> str:
        return shlex.quote(f"{user_path(out).as_posix()}/{name}{suffix}")

    example(out)
    print("Wrote synthetic files. Try:")
    print(f"  deadheat compare {file('errors')}")
    rules = "--metric mase --leaked baseline --missing baseline"
    print(f"  deadheat compare {file('leaderboard')} {rules}")
    print(f"  deadheat compare {file('hub', '')} --rules hub")
    print(f"  deadheat backtest {file('series')} --horizon 12")
    print(f"  deadheat combine {file('workers')}")
