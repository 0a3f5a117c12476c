"""What `deadheat.compare` returns for one series: a verdict across its windows."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from deadheat.analysis.procedures import confidence_set, diebold_mariano, holm
from deadheat.analysis.procedures.registry import PROCEDURES, RECOMMENDED
from deadheat.analysis.procedures.roster import Roster
from deadheat.analysis.procedures.scope import Scope, across_rounds
from deadheat.analysis.procedures.standings import Standing
from deadheat.analysis.rules.rules import Rules
from deadheat.analysis.scoring.one_series import WindowLosses
from deadheat.analysis.tallies.counting import merge_roundoff, win_rates, win_tally
from deadheat.analysis.tallies.differences import FlipTally
from deadheat.analysis.tallies.persistence import span
from deadheat.analysis.tallies.real import flips_over_time
from deadheat.analysis.wording import counted, figures, listing, spans, under_the_first
from deadheat.app.compare import headline
from deadheat.app.compare.calibration import Reliability
from deadheat.app.compare.facets import NO_FACETS, Facets
from deadheat.app.compare.judgement import Judgement, Section

if TYPE_CHECKING:
    from deadheat.analysis.figures.ranks import View

TITLE = "Diebold-Mariano"


@dataclass(frozen=True, eq=False, repr=False)
class WindowComparison(Judgement):
    """The verdict of `compare` on one series: a confidence set over time, then Diebold-Mariano.

    Attributes
    ----------
    sentences, notes : list of str
        The verdict in words, and everything that was left out.
    headline : dict
        The verdict: its procedure, leader and contenders, and what it is about.
    errors : Series
        Each model's error over all the windows, best first.
    table : DataFrame
        A row for each model: its error, its place, and the result of each procedure.
    is_tested : bool
        False where the windows are too few for the Diebold-Mariano test.

    Examples
    --------
    >>> series = deadheat.example()["series"].query("unique_id == 'shop01'")
    >>> result = deadheat.backtest(series, horizon=1, windows=48).verdict
    >>> result.is_tested, len(result.errors)
    (True, 5)
    """

    data: WindowLosses
    alpha: float
    control: str | None
    seed: int = 0
    facets: Facets = NO_FACETS
    rules: Rules | None = None

    @property
    def headline(self) -> dict[str, Any]:
        """The verdict: its procedure, leader and contenders, and what it is about."""
        return headline.to_dict(RECOMMENDED, self.standing, self._claim, None)

    @cached_property
    def errors(self) -> pd.Series:
        """Each model's error over all the windows, best first."""
        return self.data.errors.sort_index().sort_values(kind="stable")

    @property
    def is_tested(self) -> bool:
        """With too few windows the test would not hold its level, so no claim is made."""
        return len(self._used) >= diebold_mariano.FEWEST_WINDOWS

    def p_values(self) -> pd.DataFrame:
        """Each pair's p-value, after Holm's correction.

        Returns
        -------
        DataFrame
            Models x models, best first; NaN for a pair that was not tested.
        """
        return pd.DataFrame(self._p_values, self.errors.index, self.errors.index)

    def contenders(self) -> list[str]:
        """The models that no other is shown to beat by the Diebold-Mariano test.

        Returns
        -------
        list of str
            Best first.
        """
        return list(self.errors.index[~self._better.any(axis=0)])

    @property
    def table(self) -> pd.DataFrame:
        """The p-value is against the control or, without one, the leader."""
        table = self.errors.rename_axis("model").reset_index(name="error")
        table["p_value"] = self.p_values()[self._reference].to_numpy()
        table["diebold_mariano"] = table["model"].isin(self.contenders())
        table[RECOMMENDED], table["place"] = self.standing.contends, self.standing.places
        table["best_place"], table["worst_place"] = self._intervals
        return table

    @property
    def shown(self) -> pd.DataFrame:
        exact = self.table
        shown = {"Model": exact["model"], "Place": exact["place"]}
        shown["Interval"] = spans(*self._intervals)
        shown[self.data.metric] = figures(exact["error"].to_numpy())
        shown[PROCEDURES[RECOMMENDED].title] = np.where(exact[RECOMMENDED], "in", "")
        if self.is_tested:
            p_values = exact["p_value"].map("{:.2g}".format)
            shown[f"p against {self._reference}"] = p_values.mask(
                shown["Model"] == self._reference, ""
            )
            shown[TITLE] = np.where(exact["diebold_mariano"], "in", "")
        return pd.DataFrame(shown)

    @property
    def _subject(self) -> str:
        windows = counted(len(self.data.losses), "window")
        return f"{len(self.errors):,} models on {windows} of one series"

    @property
    def sentences(self) -> list[str]:
        how = headline.method(RECOMMENDED, self.alpha)
        windows = f"{self._claim.n_units:,} of the one series"
        first = headline.sentence(self.standing, self._claim, self.data.metric, how, windows)
        return under_the_first([first, *self.facets.sentences, self._conventional], self.data.notes)

    @property
    def _conventional(self) -> str:
        if not self.is_tested:
            return (
                f"The {TITLE} test needs {diebold_mariano.FEWEST_WINDOWS} windows that do not "
                f"overlap, and there are {len(self._used):,}."
            )
        models = self.errors.index
        if self.control is not None:
            at = models.get_loc(self.control)
            better, worse = (
                listing(models[m]) or "none" for m in (self._better.T[at], self._better[at])
            )
            return f"Against {self.control}, {TITLE} finds {better} better and {worse} worse."
        view = f"The conventional view: the {TITLE} test tells {models[0]} apart from"
        if rivals := list(models[1:][~self._better[0, 1:]]):
            view = f"The conventional view: the {TITLE} test cannot tell {models[0]} from"
        agrees = {models[0], *rivals} == set(self.standing.contenders)
        differs = "" if agrees else " That view disagrees; go by the first sentence."
        return f"{view} {listing(rivals) or 'every other model'}.{differs}"

    @property
    def notes(self) -> list[str]:
        notes = [
            f"There is one series, so models are compared across its windows. Alpha is "
            f"{self.alpha:g}. {TITLE} has the Harvey-Leybourne-Newbold and Holm corrections."
        ]
        if len(self._used) < len(self.data.losses):
            notes.append(
                f"The {len(self.data.losses):,} windows are few for their overlap, so that test "
                f"takes only the {len(self._used):,} that do not overlap."
            )
        return [*notes, *self.data.notes]

    @property
    def _page_content(self) -> dict[str, Any]:
        from deadheat.app.compare.about import about

        rules = self.rules or Rules(alpha=self.alpha, control=self.control, seed=self.seed)
        return {"about": about(self.inputs, self.data.metric, rules), "pairs": None}

    def _sections(self) -> list[Section]:
        key = ["'in' marks who may be the best. Each place has its interval beside it."]
        return [
            Section("Ranking", ["verdict"], key, self.shown, "ranking"),
            *self.facets.sections,
            *self._reliability.sections,
            Section("Pair by pair", ["pairwise"]),
        ]

    def views(self) -> dict[str, "View"]:
        from deadheat.analysis.figures.pairs import pairwise_caption, plot_pairwise
        from deadheat.analysis.figures.places import CAPTION, plot_verdict
        from deadheat.analysis.figures.ranks import View

        models, rates = list(self.errors.index), win_rates(win_tally(self._losses))
        n_tested = len(models) - 1 if self.control else None
        errors, label = self.errors.to_numpy(), f"{self.data.metric} (lower is better)"
        draw = partial(plot_verdict, self.standing, errors, label, self._intervals, self._claim)
        return (
            self.facets.views
            | self._reliability.views
            | {
                **dict.fromkeys(("verdict", "ranking"), View(draw, CAPTION)),
                "pairwise": View(
                    partial(plot_pairwise, models, rates, self._better, TITLE, n_tested),
                    pairwise_caption(TITLE),
                ),
            }
        )

    def _exact_tables(self) -> dict[str, pd.DataFrame]:
        p_values = self.p_values().reset_index(names="model", allow_duplicates=True)
        return (
            {"ranking": self.table, "diebold_mariano-p-values": p_values}
            | self.facets.tables
            | self._reliability.tables
        )

    def to_dict(self) -> dict[str, Any]:
        roster = Roster(list(self.errors.index), np.arange(len(self.errors)))
        return {
            "verdict": self.headline,
            "places": self.standing.by_model(self._intervals),
            "n_series": 1,
            "n_models": len(self.errors),
            "n_windows": len(self.data.losses),
            "alpha": self.alpha,
            "control": self.control,
            "sentences": self.sentences,
            "notes": self.notes,
            "metric": self.data.metric,
            "errors": self.errors.to_dict(),
            "diebold_mariano": {
                "tested": self.is_tested,
                "windows_used": len(self._used),
                "contenders": self.contenders(),
                "p_values": roster.by_pair(self._p_values),
            },
            **self._reliability.to_dict(),
            **self.facets.to_dict(),
        }

    @cached_property
    def _reliability(self) -> Reliability:
        return Reliability.of(self.data.calibration, list(self.errors.index))

    @cached_property
    def _claim(self) -> Scope:
        order = self.data.errors.index.get_indexer(self.errors.index)
        overlap = span(self.data.origins, self.data.ends)
        return across_rounds(self.data.losses[:, order], overlap, self.alpha)

    @cached_property
    def _flips(self) -> FlipTally:
        assert self._claim.by_round is not None
        return flips_over_time(self._claim.by_round, self.alpha, self.seed)

    @cached_property
    def standing(self) -> Standing:
        """The verdict's order, contenders and places."""
        contends = np.ones(len(self.errors), bool)
        if self._claim.is_possible:
            contends = confidence_set.judge(self._flips, self.alpha).contenders[0]
        # Windows of unequal length can put the error's leader behind by the windows' mean.
        contends[0] = True
        return Standing(tuple(self.errors.index), self.errors.to_numpy(), contends)

    @cached_property
    def _intervals(self) -> np.ndarray:
        return self.standing.intervals(lambda: self._flips, self.alpha, self._claim.is_possible)

    @property
    def _reference(self) -> str:
        return self.control or self.errors.index[0]

    @cached_property
    def _used(self) -> np.ndarray:
        return diebold_mariano.usable_windows(self.data.origins, self.data.ends)

    @cached_property
    def _losses(self) -> np.ndarray:
        """The windows in use x models, best first."""
        order = self.data.errors.index.get_indexer(self.errors.index)
        return merge_roundoff(self.data.losses[np.ix_(self._used, order)])

    @cached_property
    def _verdict(self) -> holm.PairwiseVerdict:
        models, losses = list(self.errors.index), self._losses.T
        pairs = holm.family(len(models), models.index(self.control) if self.control else None)
        differences = (
            losses[a] - losses[b] for a, b in zip(pairs.first, pairs.second, strict=True)
        )
        overlap = span(self.data.origins[self._used], self.data.ends[self._used])
        return diebold_mariano.judge(losses.mean(axis=1), pairs, differences, self.alpha, overlap)

    @property
    def _p_values(self) -> np.ndarray:
        untested = np.full((len(self.errors), len(self.errors)), np.nan)
        return self._verdict.p_values() if self.is_tested else untested

    @cached_property
    def _better(self) -> np.ndarray:
        """Models x models: whether the row is shown to be better than the column."""
        return self._verdict.better() if self.is_tested else np.zeros(self._p_values.shape, bool)
