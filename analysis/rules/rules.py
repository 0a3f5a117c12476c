"""A competition's own choices as one value, and their effect on a table."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.keywords import Options
from deadheat.analysis.options import Judging, Settling, Staged
from deadheat.analysis.rules.clusters import with_clusters
from deadheat.analysis.rules.entries import choose_models
from deadheat.analysis.rules.gaps import name_cells, settle_missing
from deadheat.analysis.rules.rounds import average_rounds
from deadheat.analysis.scoring.one_series import WindowLosses
from deadheat.analysis.tables.errors import ErrorTable, check_size
from deadheat.analysis.tallies import SMALLEST_FLIP_ALPHA
from deadheat.analysis.tallies.counting import merge_roundoff
from deadheat.analysis.wording import counted, listing, printable


class Choices(Settling, Judging, Staged, total=False):
    pass


class Rules(Options):
    """Who takes part, what becomes of gaps and clusters, and how the verdict is reached.

    In each method, `ignored` holds the identities of columns that reading left out as asked.
    """

    group = Choices

    @property
    def look(self) -> tuple[int, int] | None:
        """Which of how many planned looks this is."""
        look, _, n_looks = (self.stage or "").partition("/")
        return (int(look), int(n_looks)) if self.stage else None

    def level(self, n_models: int) -> float:
        """Alpha or, at a planned look, its part of alpha."""
        if self.look is None:
            return self.alpha
        from deadheat.analysis.procedures import looks

        if (level := looks.level(*self.look, n_models, self.alpha)) < SMALLEST_FLIP_ALPHA:
            raise InputError(
                f"Look {self.stage} would test at {level:g}, below the least level of "
                f"{SMALLEST_FLIP_ALPHA:g}. Plan fewer looks, or a larger alpha."
            )
        return level

    def settle(self, table: ErrorTable, ignored: Collection[str] = ()) -> ErrorTable:
        """The table with lower better, the chosen models, no gap, and a row for each series."""
        table = choose_models(table, self.only, self.ignore, ignored)
        if self.higher_is_better and not table.higher_is_better:
            table = replace(table, errors=-table.errors, higher_is_better=True)
        if (unbeatable := table.errors == -np.inf).any():
            raise InputError(
                f"An infinitely good result cannot be compared: {name_cells(table, unbeatable)}. "
                "Correct it, or leave it empty."
            )
        return average_rounds(settle_missing(table, self.missing))

    def apply(self, table: ErrorTable, ignored: Collection[str] = ()) -> ErrorTable:
        """The settled table, fit for a verdict: with its clusters, and round-off ties merged.

        It has one series only if that has rounds to be judged across.
        """
        table = self.settle(table, ignored)
        check_size(table.n_series, table.n_models)
        _need_two(table.n_models, "model", table)
        if not (table.rounds and table.n_series):
            _need_two(table.n_series, "series", table)
        models = tuple(map(printable, table.models))
        errors, series = merge_roundoff(table.errors), tuple(table.series)
        return with_clusters(
            replace(table, errors=errors, series=series, models=models), self.cluster
        )

    def apply_to_windows(
        self, windows: WindowLosses, ignored: Collection[str] = ()
    ) -> WindowLosses:
        """One series has nothing to rank a failure against, and cannot itself be left out."""
        errors = windows.errors.replace(np.inf, np.nan).to_numpy()[None]
        table = ErrorTable(errors, (windows.series,), tuple(windows.errors.index))
        table = choose_models(table.noting(*windows.notes), self.only, self.ignore, ignored)
        if (failed := np.isnan(table.errors[0])).any() and self.missing != "drop-models":
            raise InputError(
                f"Forecasts are missing or infinite for {listing(table.models_at(failed))}. "
                "With one series, complete them or choose --missing drop-models."
            )
        table = settle_missing(table, self.missing)
        _need_two(table.n_models, "model", table)
        kept = windows.errors.index.get_indexer(list(table.models))
        losses = windows.losses[:, kept]
        return replace(windows, errors=windows.errors.iloc[kept], losses=losses, notes=table.notes)


def _need_two(count: int, noun: str, table: ErrorTable) -> None:
    if count < 2:
        problem = f"{counted(count, noun)} cannot be tested: a comparison needs at least two."
        raise InputError(" ".join([f"A table of {problem}", *table.notes]))
