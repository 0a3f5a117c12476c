"""`deadheat.sweep`."""

from typing import Any

import pandas as pd

from deadheat.app.sweep import execute
from deadheat.app.sweep.folder import RunFolder
from deadheat.app.sweep.request import compose_sweep


def sweep(*overrides: str, progress: bool = False, **settings: Any) -> pd.DataFrame:
    """Simulate competitions over a grid of sizes.

    Parameters
    ----------
    *overrides : str
        Hydra's, as typed on the command line.
    progress : bool
        Show a progress bar on standard error.
    **settings
        The keys of `deadheat sweep`, with the same defaults: `n_models`, `n_series`, `n_padding`,
        `gap` and `n_windows`, each a number or a list; `procedures`, `alpha`, `replications`,
        `seed`, `prizes`, `threads` and `out`; `clusters` and `windows`, each a dict; and the config
        groups `experiment`, `population`, `field`, `padding` and `format`, each a name, a list of
        names, or a dict of a name and its settings.
        Files are written only with `out`.

    Returns
    -------
    DataFrame
        The table of results.csv: an estimate and its Monte Carlo error for each cell, procedure
        and measure.

    Examples
    --------
    >>> clones = {"name": "clones", "handicap": 0.1}
    >>> results = deadheat.sweep(n_models=5, n_series=100, n_padding=[0, 5], padding=clones)
    >>> results.query("measure == 'sole_winner'")["n_padding"].tolist()
    [0, 5]
    """
    request = compose_sweep(overrides, settings)
    if request.execution.out is None:
        return execute.in_memory(request, progress)
    return execute.into_folder(request, RunFolder.of(request), progress)
