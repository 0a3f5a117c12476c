"""`deadheat reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from deadheat.app.flags import Json, Out

RANK_STUDIES = ("sensitivity", "m3", "nn3")


def command(
    study: Annotated[
        str | None,
        typer.Argument(help="sensitivity, m3, nn3, formats or live. Without it, the first three."),
    ] = None,
    overrides: Annotated[
        list[str] | None, typer.Argument(help="Hydra's key=value settings, for live.")
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="For m3: the folder of M3.rda and M3Forecast.rda."),
    ] = None,
    offline: Annotated[
        bool,
        typer.Option("--offline", help="Download nothing: m3 works from published mean ranks."),
    ] = False,
    as_json: Json = False,
    out: Out = None,
) -> None:
    """Repeat a published study and check its claims."""
    from deadheat.app.rendering.console import print_json
    from deadheat.app.rendering.report import name_files
    from deadheat.app.studies.function import reproduce

    results = {}
    for name in [study] if study else RANK_STUDIES:
        folder = out / name if out and not study else out
        result = reproduce(name, overrides or (), data=data, offline=offline, out=folder)
        results[result.name] = result.to_dict()
        if not as_json:
            result.print()
        name_files(result, folder)
    if as_json:
        print_json(results)
