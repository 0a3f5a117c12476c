"""What `deadheat.compare` returns for several series."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from deadheat.app.compare import exact, headline, shown, text
from deadheat.app.compare.calibration import Reliability
from deadheat.app.compare.control import AgainstControl
from deadheat.app.compare.facets import NO_FACETS, Facets
from deadheat.app.compare.judged import JudgedTable
from deadheat.app.compare.judgement import Judgement, Section
from deadheat.app.compare.rounds import places_by_round

if TYPE_CHECKING:
    from deadheat.analysis.figures.ranks import View


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(JudgedTable, Judgement):
    """The verdict of `compare`. Each result is computed when it is first asked for.

    Attributes
    ----------
    sentences, notes : list of str
        The verdict in words, and everything that was left out or replaced.
    headline : dict
        The verdict: its procedure, leader and contenders, and what it is about.
    table : DataFrame
        A row for each model, in the verdict's order: means, effects, each procedure's result, and
        the place with its interval.
    against_control : DataFrame or None
        Each other model against the control.
    coverage : DataFrame
        For quantiles: each model's share of actuals inside each central interval.
    by_round : DataFrame or None
        Each model's place after each round.
    facets : Facets
        Its `metrics` and `slices` hold a result like this one for each that was asked for.
    mean_ranks : Series
        By model, best first.
    critical_distance : float
        Nemenyi's.
    friedman : Friedman
        The test of whether any models differ.

    Examples
    --------
    >>> result = deadheat.compare(deadheat.example()["errors"])
    >>> result.headline["leader"], result.headline["contenders"]
    ('birch', ['birch', 'cedar'])
    """

    facets: Facets = NO_FACETS

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each model, best first, with exact values."""
        return exact.table(self)

    @property
    def headline(self) -> dict[str, Any]:
        """The verdict: its procedure, leader and contenders, and what it is about."""
        return headline.to_dict(self.decisive, self.standing, self.claim, self.data.cluster)

    @property
    def sentences(self) -> list[str]:
        return text.sentences(self, self.facets.sentences)

    @property
    def notes(self) -> list[str]:
        return text.notes(self)

    @property
    def shown(self) -> pd.DataFrame:
        return shown.verdict_table(self)

    def views(self) -> dict[str, "View"]:
        from deadheat.app.compare.views import views

        return (
            views(self, self._control, self.by_round) | self._reliability.views | self.facets.views
        )

    def to_dict(self) -> dict[str, Any]:
        words = {"sentences": self.sentences, "notes": self.notes}
        more = {"against_control": self._control.to_dict()} if self._control else {}
        more |= self._reliability.to_dict()
        return (
            {"verdict": self.headline} | exact.to_dict(self) | more | self.facets.to_dict() | words
        )

    @property
    def against_control(self) -> pd.DataFrame | None:
        """A row for each other model: its wins, ties, losses, difference, p-value and chances."""
        return self._control and self._control.table

    @property
    def coverage(self) -> pd.DataFrame:
        """Models x central intervals, in percent. Empty unless the forecasts are quantiles."""
        return self._reliability.coverage

    @cached_property
    def by_round(self) -> pd.DataFrame | None:
        """Models x rounds: the place by all rounds so far. None if the table has no rounds."""
        return places_by_round(self)

    @cached_property
    def _reliability(self) -> Reliability:
        return Reliability.of_table(self.data, self.standing.roster.names())

    @cached_property
    def _control(self) -> AgainstControl | None:
        return None if self.control is None else AgainstControl(self, self.control)

    @property
    def _subject(self) -> str:
        return f"{self.data.n_models:,} models on {self.data.n_series:,} series"

    @property
    def _page_content(self) -> dict[str, Any]:
        from deadheat.app.compare.about import about

        return {
            "about": about(self.inputs, self.data.metric, self.rules),
            "pairs": exact.pairs(self),
        }

    def _sections(self) -> list[Section]:
        rounds = Section("Round by round", ["rounds"], is_printed=False)
        return shown.sections(
            self, self._control, [*self.facets.sections, *self._reliability.sections, rounds]
        )

    def _exact_tables(self) -> dict[str, pd.DataFrame]:
        found = exact.tables(self) | self.facets.tables | self._reliability.tables
        if self.by_round is not None:
            found["rounds"] = self.by_round.reset_index(allow_duplicates=True)
        if self._control:
            found |= {"control": self._control.table, "series": exact.by_series(self)}
        return found
