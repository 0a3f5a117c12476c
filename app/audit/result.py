"""An audit's findings under the user's own names."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from deadheat.analysis.audit.findings import Findings
from deadheat.analysis.audit.pairs import NEVER, reversing_withdrawals
from deadheat.analysis.procedures.bootstrap import RESAMPLES
from deadheat.analysis.tables.participation import marked
from deadheat.analysis.wording import under_the_first
from deadheat.app.audit import tables, text
from deadheat.app.audit.verdict import VerdictAudit
from deadheat.app.compare.facets import NO_FACETS, Facets
from deadheat.app.rendering.console import stdout
from deadheat.app.rendering.report import Report
from deadheat.app.rendering.tables import write_csv, write_json, write_tables
from deadheat.app.rendering.terminal import print_lines, terminal_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_HOPELESS = 100
MOST_PRINTED = 30  # more rows would push the opening sentences off the screen


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Report):
    """How fragile a leaderboard is.

    Attributes
    ----------
    verdict : dict
        The verdict of `compare`, whether it is safe, and what would overturn it. The attributes
        below belong to the audit of ranks.
    winner : str or None
        The entry with the best mean rank; None if several share it.
    safe : bool
        Whether its win depends on neither the other entries nor the choice of series.
    summary, details, notes : list of str
        The findings in words, and everything that reading left out.
    withdrawals : dict
        For each entry, the fewest rivals whose withdrawal crowns it.
    series_to_overturn : int or None
        The fewest series whose removal changes the leader.
    duplicates : list of list of str
        Groups of near-duplicates.
    entries, pairs : DataFrame
        A row for each entry, and for each pair.

    Examples
    --------
    >>> audit = deadheat.audit(deadheat.example()["errors"])
    >>> audit.safe, [sorted(group) for group in audit.duplicates]
    (False, [['alder', 'elm']])
    """

    command = "audit"
    findings: Findings
    of_verdict: VerdictAudit
    facets: Facets = NO_FACETS

    @property
    def verdict(self) -> dict[str, Any]:
        """The verdict of `compare`, whether it is safe, and what would overturn it."""
        return self.of_verdict.to_dict()

    @property
    def winner(self) -> str | None:
        """The entry with the best mean rank; None if several share it."""
        leaders = self._names(self.findings.field.leaders)
        return leaders[0] if len(leaders) == 1 else None

    @property
    def safe(self) -> bool:
        """Whether the win depends on neither the other entries nor the choice of series."""
        return self.findings.safe

    @property
    def summary(self) -> list[str]:
        """Whether the verdict is safe and what would overturn it, then the same for mean ranks."""
        first, *others = text.summary(self.findings)
        ranks = [f"By mean rank, the conventional view: {first}", *others]
        return under_the_first(
            [*self.of_verdict.sentences, *self.facets.sentences, *ranks], self.notes
        )

    @property
    def details(self) -> list[str]:
        """What holds for the rest of the table."""
        return text.details(self.findings)

    @property
    def notes(self) -> list[str]:
        """Everything that reading changed or left out."""
        table = self.findings.table
        estimated = (
            "The verdict is on what each pair shares. The searches need a whole table, so for them "
            "each gap holds an estimate: its row's level plus its model's usual distance from that."
        )
        return [*table.notes, *[estimated] * table.is_pairwise]

    @property
    def withdrawals(self) -> dict[str, dict[str, Any] | None]:
        """Withdrawing `models` crowns the entry. Unless `exact`, as few as `at_least` might."""
        found = self.findings
        return {
            name: {
                "count": len(withdrawal.rivals),
                "models": self._names(withdrawal.rivals),
                "exact": withdrawal.exact,
                "at_least": withdrawal.at_least,
            }
            if withdrawal
            else None
            for name, withdrawal in zip(found.table.models, found.withdrawals, strict=True)
        }

    @property
    def overturning_series(self) -> list[str]:
        """A smallest set of series whose removal changes the leader; empty if none does."""
        overturn = self.findings.overturn
        return [self.findings.table.series[row] for row in overturn.series] if overturn else []

    @property
    def series_to_overturn(self) -> int | None:
        """How many `overturning_series` there are; None if no removal changes the leader."""
        return len(self.overturning_series) or None

    @property
    def pairs_reversible(self) -> int:
        """The number of pairs whose order some withdrawals by others reverse."""
        return int(np.sum(self.findings.pairs.to_reverse != NEVER))

    @property
    def duplicates(self) -> list[list[str]]:
        """Groups of near-duplicates, each with its best entry first."""
        return [self._names(group) for group in self.findings.duplicates]

    @cached_property
    def entries(self) -> pd.DataFrame:
        """A row for each entry, best first."""
        return tables.entries(self.findings)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """A row for each pair."""
        return tables.pairs(self.findings)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each entry's place in the verdict, with its interval.

        Parameters
        ----------
        ax : Axes, optional
            Where to draw. By default, a new figure of the right size.

        Returns
        -------
        Axes
        """
        from deadheat.analysis.figures.places import plot_places

        judged = self.of_verdict.judged
        return plot_places(judged.standing, judged.place_intervals, judged.claim, judged.alpha, ax)

    def to_dict(self) -> dict[str, Any]:
        found, models = self.findings, self.findings.table.models
        leaders, contenders = found.distinct_verdict
        places = self.entries.set_index("model").loc[:, "place":"chance_first_mcse"]
        return {
            "verdict": self.verdict,
            "n_series": found.table.n_series,
            "n_models": found.table.n_models,
            "alpha": found.field.alpha,
            "winner": self.winner,
            "leaders": self._names(found.field.leaders),
            "contenders": self._names(found.field.contenders()),
            "safe": self.safe,
            "summary": self.summary + self.details,
            "withdrawals": self.withdrawals,
            "series_to_overturn": self.series_to_overturn,
            "overturn": found.overturn
            and {"leader": models[found.overturn.leader], "series": self.overturning_series},
            "n_pairs": len(found.pairs.ahead),
            "pairs_reversible": self.pairs_reversible,
            "pairs_significance_changes": int(np.sum(found.pairs.to_change_test != NEVER)),
            "hopeless_to_add_contender": found.fewest_hopeless,
            "copies_to_overturn": {
                name: way and {"count": way.count, "leader": models[way.leader]}
                for name, way in zip(models, found.copies_to_overturn, strict=True)
            },
            "duplicates": {
                "groups": self.duplicates,
                "leaders": self._names(leaders),
                "contenders": self._names(contenders),
            },
            "resamples": RESAMPLES,
            "places": places.to_dict("index"),
            "notes": self.notes,
            **self.facets.to_dict(),
        }

    def print(self) -> None:
        for paragraph in filter(None, (self.summary, self.details)):
            print_lines(*paragraph, "")
        self.facets.print()
        found = self.findings
        who = [tables.who_withdraws(found, entry) for entry in range(found.field.size)]
        table = terminal_table(self._shown.assign(Who=pd.Series(who)).head(MOST_PRINTED))
        table.columns[-1].justify = "left"
        stdout.print(table)
        if found.field.size > MOST_PRINTED:
            print_lines(
                f"The best {MOST_PRINTED} of {found.field.size}; --out and --json give all."
            )

    def _write(self, folder: Path) -> None:
        from deadheat.analysis.figures.style import save

        write_tables(self.entries, self._shown.reset_index(drop=True), folder, "entries")
        write_csv(self.pairs, folder / "pairs.csv")
        write_json(self.to_dict(), folder / "audit.json")
        places = save(self.plot().figure.figure, folder, "places")
        (folder / "report.html").write_text(self._page(places), encoding="utf-8")

    def _page(self, places: bytes) -> str:
        from deadheat.app.compare.about import about
        from deadheat.app.rendering.page import render

        found, field = self.findings, self.findings.field
        sizes = range(2, field.size + MOST_HOPELESS + 1)
        names, upset = marked(found.table, found.table.models), None
        if found.upset:
            gone = reversing_withdrawals(field, 0, *found.upset)
            upset = {"name": names[found.upset[0]], "rivals": [int(entry) for entry in gone]}
        return render(
            "audit/page.html",
            title=f"Audit of {field.size} entries on {found.table.n_series:,} series",
            audit=self,
            about=about(self.inputs, found.table.metric, self.of_verdict.judged.rules),
            upset=upset,
            dropped={
                "of the verdict": self.of_verdict.overturning_series,
                "by mean rank": self.overturning_series,
            },
            fewest_hopeless=found.fewest_hopeless,
            alpha=field.alpha,
            most_hopeless=MOST_HOPELESS,
            field={
                "models": names,
                "wins": field.wins.tolist(),
                "n_series": field.n_series,
                "distances": {size: field.distance(size) for size in sizes},
            },
            withdrawals=[
                (name, tables.withdrawal_count(w), w.rivals if w else ())
                for name, w in zip(names, found.withdrawals, strict=True)
            ],
            places=places,
            shown=self._shown,
            padding=tables.shown_padding(found),
            pairs=tables.shown_pairs(found, self.pairs),
        )

    @property
    def _shown(self) -> pd.DataFrame:
        return tables.shown(self.findings, self.of_verdict)

    def _names(self, entries: Iterable[int]) -> list[str]:
        return [self.findings.table.models[entry] for entry in entries]

    def __repr__(self) -> str:
        return "\n".join(self.summary + self.details)

    def _repr_html_(self) -> str:
        from deadheat.app.rendering.page import render

        return render("audit/summary.html", audit=self, entries=self._shown)
