"""`deadheat example`."""

from pathlib import Path
from typing import Annotated

import typer

import deadheat


def command(
    out: Annotated[Path, typer.Option(help="The folder to write to.")] = Path("example"),
) -> None:
    """Write small synthetic files on which to try every command."""
    deadheat.example(out)
    print("Wrote three synthetic files. Try:")
    print(f"  deadheat compare {out / 'errors.csv'}")
    print(f"  deadheat backtest {out / 'series.csv'} --horizon 12")
    print(f"  deadheat combine {out / 'workers.csv'}")
