"""`deadheat sweep`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.paths import user_path
from deadheat.app.flags import Json


class Part(StrEnum):
    job = "job"
    hydra = "hydra"
    all = "all"


def command(
    overrides: Annotated[
        list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", show_default=False)
    ] = None,
    multirun: Annotated[
        bool, typer.Option("--multirun", "-m", help="Run every combination of key=a,b values.")
    ] = False,
    cfg: Annotated[Part | None, typer.Option("--cfg", "-c", help="Print the config only.")] = None,
    config_dir: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder with your own config groups.")
    ] = None,
    json: Json = False,
) -> None:
    """Simulate how models, series and padding shift the verdict.

    \b
    experiment    a named sweep (an unknown name lists them)
    population    normal, correlated, m3_like, unequal_noise, heavy_tails,
                  many_ties, or pilot with population.file=FILE
    field         ladder or flat
    padding       hopeless, weak or clones
    format        single, stages (format.count, format.spend) or
                  public_private (format.public, format.submissions,
                  format.closeness, format.who)
    clusters.size, clusters.correlation, clusters.ignored
                  related series, and the mistake of testing each
    prizes        the places on the podium
    gap, n_models, n_series, n_padding, n_windows
                  a number, or a list such as 'n_models=[3,5,10]'
    procedures    a list of nemenyi, anom, confidence_set, wilcoxon_holm,
                  t_holm, sign_holm
    alpha, replications, seed, threads, out
    hydra/launcher=joblib or submitit_slurm, with jobs=N

    Running the same command again resumes it; more replications extend it.
    """
    from deadheat.app import config
    from deadheat.app.rendering import console

    arguments = list(overrides or [])
    if config_dir:
        if not (config_dir := user_path(config_dir)).is_dir():
            raise InputError(f"--config-dir {config_dir} is not a folder.")
        arguments.append(f"hydra.searchpath=[{config.quoted(f'file://{config_dir.resolve()}')}]")
    if cfg:
        print(config.as_yaml(config.multirun("sweep", arguments), cfg), end="")
        return

    from deadheat.app.sweep.execute import into_folder
    from deadheat.app.sweep.folder import RunFolder
    from deadheat.app.sweep.request import compose_sweep
    from deadheat.app.sweep.summary import show

    sweep = compose_sweep(tuple(arguments), {})
    folder = RunFolder.of(sweep)
    try:
        results = into_folder(sweep, folder, progress=True)
    except (KeyboardInterrupt, OSError):
        if folder.path.is_dir():
            console.note(f"Stopped. {folder.path} keeps finished work; the same command resumes.")
        raise
    if json:
        records = results.astype(object).where(results.notna(), None).to_dict("records")
        console.print_json({"out": str(folder.path), "results": records})
    else:
        show(results, folder.path)
