"""A competition's own choices as one value, and their effect on a table."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.keywords import Options
from deadheat.analysis.options import Judging, Settling, Staged
from deadheat.analysis.rules.clipping import clipped
from deadheat.analysis.rules.clusters import with_clusters
from deadheat.analysis.rules.entries import (
    baseline_for,
    choose_models,
    find_model,
    taking_part,
    usual_baseline,
)
from deadheat.analysis.rules.gaps import name_cells, settle_missing
from deadheat.analysis.rules.leaks import settle_leaks
from deadheat.analysis.rules.weights import settle_weights
from deadheat.analysis.scoring.one_series import WindowLosses
from deadheat.analysis.scoring.scored import Scored
from deadheat.analysis.tables.errors import UNIT, ErrorTable, check_size
from deadheat.analysis.tables.labels import effective_groups
from deadheat.analysis.tables.pooling import pooled
from deadheat.analysis.tallies import SMALLEST_FLIP_ALPHA
from deadheat.analysis.tallies.counting import ROUNDOFF, merge_roundoff
from deadheat.analysis.wording import counted, listing, printable


class Choices(Settling, Judging, Staged, total=False):
    pass


class Rules(Options):
    """Who takes part, what becomes of gaps, leaks and clusters, and how the verdict is reached.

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
        if self.higher_is_better and not table.higher_is_better:
            table = replace(table, errors=-table.errors, higher_is_better=True)
        named = self.baseline and find_model(table.models, self.baseline, "baseline")
        whole = replace(table, baseline=named)
        table = choose_models(whole, self.only, self.ignore, ignored)
        table = replace(table, baseline=named or usual_baseline(table.models))
        if (unbeatable := table.errors == -np.inf).any():
            raise InputError(
                f"An infinitely good result cannot be compared: {name_cells(table, unbeatable)}. "
                "Correct it, or leave it empty."
            )
        table = settle_weights(settle_leaks(table, self.leaked, whole))
        return self.close(taking_part(table, self.min_share) if self.min_share else table)

    def close(self, given: ErrorTable) -> ErrorTable:
        """The last steps of `settle`: gaps, rounds and bounds."""
        table = settle_missing(given, self.missing, self.scale)
        if self.baseline and (table.baseline is None or self.missing == "worst"):
            baseline_for(given, "--baseline")
        if self.missing == "drop-series" and table.n_series < given.n_series:
            given = table
        if UNIT in table.labels and table.counts is None and table.n_series:
            note = f"Before any test, {table.n_series:,} rows were averaged within each series."
            table = table.noting(note)
        table = replace(pooled(table), given=given)
        if table.weights is not None:
            table = table.noting(
                "Series count by their weights, so they hold as much evidence as "
                f"{effective_groups(table.weights):,.1f} equally weighted ones."
            )
        return clipped(table, *self.clip) if self.clip and table.n_series else table

    def apply(self, table: ErrorTable, ignored: Collection[str] = ()) -> ErrorTable:
        """The settled table, fit for a verdict: with its clusters, and round-off ties merged.

        It has one series only if that has rounds to be judged across.
        """
        return with_clusters(self.tidied(self.settle(table, ignored)), self.cluster)

    def tidied(self, table: ErrorTable) -> ErrorTable:
        """A settled table of a size that can be judged, with names fit to print."""
        check_size(table.n_series, table.n_models)
        _need_two(table.n_models, "model", table)
        if not (table.rounds and table.n_series):
            _need_two(table.n_series, "series", table)

        def named(each: ErrorTable) -> ErrorTable:
            baseline = each.baseline and printable(each.baseline)
            return replace(each, models=tuple(map(printable, each.models)), baseline=baseline)

        within = ROUNDOFF if self.ties_within is None else self.ties_within
        errors, given = merge_roundoff(table.errors, within), table.given and named(table.given)
        if (
            given
            and given.errors is table.errors
            and (errors is given.errors or np.array_equal(errors, given.errors))
        ):
            given = replace(given, errors=errors)  # so that a large table is held once
        return replace(named(table), errors=errors, series=tuple(table.series), given=given)

    def need_rows(self, scored: Scored) -> bool:
        """Whether they work round by round, which `apply_to_windows` cannot."""
        settles_gaps = self.min_share or self.missing in ("worst", "baseline", "pairwise")
        rows = scored.rows
        return bool(self.clip or rows.marks or rows.leaked or (scored.is_parted and settles_gaps))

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
                "Complete them, or choose --missing drop-models, worst, baseline or pairwise."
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
