"""A table under its rules: every number of a comparison, and none of its words."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from deadheat.analysis.checks import as_share
from deadheat.analysis.exceptions import InputError
from deadheat.analysis.procedures import friedman, standings
from deadheat.analysis.procedures.effects import Effects, effects
from deadheat.analysis.procedures.ranking import Ranking
from deadheat.analysis.procedures.registry import (
    AGAINST_A_CONTROL,
    AGAINST_A_CONTROL_WITH_WEIGHTS,
    CONVENTIONAL,
    PROCEDURES,
    RECOMMENDED,
    Procedure,
    find_procedure,
    within_reach,
)
from deadheat.analysis.procedures.scope import Scope, scope_of
from deadheat.analysis.procedures.standings import Standing
from deadheat.analysis.procedures.verdicts import Verdict
from deadheat.analysis.rules.rules import Rules
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.analysis.tallies.counting import midranks, win_rates
from deadheat.analysis.tallies.differences import FlipTally, SharedFlips
from deadheat.analysis.tallies.ranks import RankTally
from deadheat.analysis.tallies.real import Tallies, flips_over_time
from deadheat.analysis.tallies.scale import Scaled
from deadheat.analysis.tallies.shared import Shared

if TYPE_CHECKING:
    from deadheat.analysis.procedures.equivalence import EquivalenceVerdict


class Friedman(NamedTuple):
    """Friedman's test of whether any models differ.

    Attributes
    ----------
    statistic, p_value : float
        The chi-square, corrected for ties. On very few series both p-values are exact.
    f_statistic, f_p_value : float
        Iman and Davenport's F.

    Examples
    --------
    >>> deadheat.compare(deadheat.example()["errors"]).friedman.p_value < 0.05
    True
    """

    statistic: float
    p_value: float
    f_statistic: float
    f_p_value: float


@dataclass(frozen=True, eq=False, repr=False)
class JudgedTable:
    """Each result is computed when it is first asked for."""

    data: ErrorTable
    rules: Rules

    @cached_property
    def alpha(self) -> float:
        """The level of every test. At a planned look it is that look's."""
        return self.rules.level(self.data.n_models)

    @cached_property
    def control(self) -> int | None:
        """The position of the model that all others are tested against, if there is one."""
        return None if self.rules.control is None else self.data.models.index(self.rules.control)

    @cached_property
    def shared(self) -> Shared | None:
        """Set where each pair is compared on the results that both have."""
        return Shared(self.tallies) if self.data.is_pairwise else None

    @cached_property
    def procedures(self) -> tuple[str, ...]:
        """The conventional one if it applies, the decisive one, and then any others."""
        conventional = [CONVENTIONAL] * self.can_run(CONVENTIONAL)
        found = [*conventional, self.decisive, *self.rules.procedures]
        if self.control is not None and not any(PROCEDURES[name].pairwise for name in found):
            usual = (AGAINST_A_CONTROL, AGAINST_A_CONTROL_WITH_WEIGHTS)
            found.append(next(filter(self.can_run, usual)))
        return tuple(dict.fromkeys(found))

    def can_run(self, procedure: str) -> bool:
        """Whether a procedure can take this table's weights and gaps.

        Parameters
        ----------
        procedure : str
            Its name.

        Returns
        -------
        bool
        """
        return self._obstacle(find_procedure(procedure)) is None

    def _obstacle(self, name: str) -> str | None:
        procedure = PROCEDURES[name]
        if self.data.weights is not None and not procedure.takes_weights:
            return "cannot take weights. Choose confidence_set or t_holm, or --ignore their column"
        if self.shared and not (procedure.pairwise or name == RECOMMENDED):
            return "needs every model on every series, so it cannot go with --missing pairwise"
        return None

    @cached_property
    def ranking(self) -> Ranking:
        """The ranks that Nemenyi's test and its figures take: those of the clusters, if any."""
        ranks = self._ranks if self.shared else self.tallies.units.ranks
        return Ranking(self.data.models, ranks, self.alpha)

    @cached_property
    def _ranks(self) -> RankTally:
        if self.shared is None:
            return self.tallies.ranks
        return RankTally(1, self.shared.mean_ranks[None], np.zeros(1))

    @property
    def win_rates(self) -> np.ndarray:
        """Models x models: how often the row beats the column, with a tie as half."""
        return self.shared.win_rates if self.shared else win_rates(self.tallies.wins)

    @cached_property
    def decisive(self) -> str:
        """The procedure that gives the verdict: the first one that names contenders."""
        chosen = self.rules.procedures or within_reach([RECOMMENDED], self.alpha)
        return next((name for name in chosen if PROCEDURES[name].names_contenders), CONVENTIONAL)

    @property
    def is_by_rank(self) -> bool:
        """Whether the verdict goes by mean rank, and not by the mean on the scale."""
        return PROCEDURES[self.decisive].leads_by == "rank"

    @cached_property
    def claim(self) -> Scope:
        """What the verdict is about, and whether the data are enough for one."""
        return scope_of(self.tallies, PROCEDURES[self.decisive], self.alpha, self.rules.across)

    @cached_property
    def standing(self) -> Standing:
        """The verdict's order, contenders and places."""
        verdict = self.verdict(self.decisive)
        assert verdict.contenders is not None
        contends = verdict.contenders[0] | (not self.claim.is_possible)
        return Standing(self.data.models, verdict.scores[0], contends)

    @cached_property
    def place_intervals(self) -> np.ndarray:
        """Each model's best and worst place by the verdict's measure."""

        def flips() -> FlipTally | SharedFlips:
            if not self.is_by_rank:
                return self._flips
            return self.tallies.units.of_ranks.flips(self.alpha, self.rules.seed)

        is_tested = self.claim.is_possible and not (self.shared and self.is_by_rank)
        return self.standing.intervals(flips, self.alpha, is_tested)

    @property
    def mean_ranks(self) -> pd.Series:
        """By model, best first."""
        ranking = Ranking(self.data.models, self._ranks)
        return pd.Series(
            ranking.mean_ranks[ranking.order], ranking.roster.names(), name="mean_rank"
        )

    @property
    def critical_distance(self) -> float:
        """How far apart two mean ranks must be for Nemenyi's test to tell them apart."""
        self.verdict(CONVENTIONAL)
        return self.ranking.nemenyi.distance

    @cached_property
    def friedman(self) -> Friedman:
        """The test of whether any models differ."""
        self.verdict(CONVENTIONAL)  # it needs as much
        tally, errors = self.tallies.units.ranks, self.tallies.units.table.errors
        found = friedman.statistic(tally), friedman.p_value(tally), *friedman.iman_davenport(tally)
        test, is_few = Friedman(*(float(v[0]) for v in found)), len(errors) <= friedman.FEW_SERIES
        if self.data.weights is not None or not (is_few or np.isinf(test.f_statistic)):
            return test
        if (exact := friedman.exact_p_value(midranks(errors))) is None:
            return test
        return test._replace(p_value=exact if is_few else test.p_value, f_p_value=exact)

    @cached_property
    def means(self) -> dict[str, np.ndarray]:
        """Each model's mean rank, mean and, unless a value is negative, geometric mean."""
        found = {"mean_rank": self._ranks.mean_ranks[0], "mean": standings.means(self.data)}
        geometric = standings.geometric_means(self.data, vars(self.tallies).get("scaled"))
        return found if geometric is None else {**found, "geometric_mean": geometric}

    @property
    def leaders(self) -> dict[str, list[str]]:
        """Who leads by each of `means`, and by any relative skill; several where they tie."""
        sign, names = standings.sign(self.data), self.ranking.roster.names
        skill = {} if self.relative_skill is None else {"relative_skill": self.relative_skill}
        return {
            name: names(standings.leaders(v if name == "mean_rank" else v * sign))
            for name, v in (self.means | skill).items()
        }

    @cached_property
    def effects(self) -> Effects:
        """Win rates and skill against the baseline, with their intervals."""
        return effects(self.tallies, self.baseline, self.alpha, self.rules.seed, self.shared)

    @cached_property
    def baseline(self) -> int | None:
        """Its position: the one that was named, or the control, or one with such a name."""
        if self.control is not None and not self.rules.baseline:
            return self.control
        return None if self.data.baseline is None else self.data.models.index(self.data.baseline)

    @cached_property
    def relative(self) -> np.ndarray | None:
        """The geometric mean of each model's ratios to the baseline, with its interval."""
        if self.baseline is None or "geometric_mean" not in self.means:
            return None
        if self.effects.relative:
            return self.effects.ratio
        logs = Tallies(self.data, "log")
        shared = self.shared and Shared(logs)
        return effects(logs, self.baseline, self.alpha, self.rules.seed, shared).ratio

    @cached_property
    def relative_skill(self) -> np.ndarray | None:
        """As forecast hubs take it, over the baseline's if there is one. For --missing pairwise."""
        if self.rules.missing != "pairwise":
            return None
        if (skill := (self.shared or Shared(self.tallies)).relative_skill) is None:
            return None
        return (
            skill
            if self.data.baseline is None
            else skill / skill[self.data.models.index(self.data.baseline)]
        )

    @cached_property
    def margin(self) -> float | None:
        """On the scale."""
        given = self.rules.margin
        return None if given is None else self.scaled.difference(_margin(given, self.scaled.name))

    @property
    def scaled(self) -> Scaled:
        """The errors on the scale on which differences are taken."""
        return self.tallies.scaled

    @cached_property
    def equivalence(self) -> "EquivalenceVerdict | None":
        """Which pairs lie within the margin; None if none was given."""
        if self.margin is None:
            return None
        from deadheat.analysis.procedures import equivalence, shared_pairs

        settings = self.alpha, self.margin, self.control
        if self.shared:
            return shared_pairs.judge_equivalence(self.shared, *settings)
        return equivalence.judge(self.tallies.units.moments, *settings)

    def verdict(self, procedure: str = CONVENTIONAL) -> Verdict:
        """Run a procedure, whether or not it was asked for.

        Parameters
        ----------
        procedure : str
            Its name.

        Returns
        -------
        Verdict
            Arrays for a batch of one, with the models in the table's own order.
        """
        if (name := find_procedure(procedure)) not in self._verdicts:
            if obstacle := self._obstacle(name):
                raise InputError(f"{title(name)} {obstacle}.")
            self._verdicts[name] = self._judge(PROCEDURES[name])
        return self._verdicts[name]

    def _judge(self, procedure: Procedure) -> Verdict:
        if self.shared and procedure.pairwise:
            from deadheat.analysis.procedures import shared_pairs

            return shared_pairs.judge(procedure, self.shared, self.alpha, self.control)
        tally = self._flips if procedure.tally == "flips" else self.tallies.of(procedure.tally)
        return procedure.judge(tally, self.alpha, self.control)

    def contenders(self, procedure: str = CONVENTIONAL) -> list[str]:
        """Who may still be the best.

        Parameters
        ----------
        procedure : str
            Any that names contenders, as all but ANOM do.

        Returns
        -------
        list of str
            In order of mean rank.
        """
        if (kept := self.verdict(procedure).contenders) is None:
            raise InputError(f"{title(procedure)} names no contenders.")
        return self.ranking.roster.names(kept[0])

    def groups(self, procedure: str = CONVENTIONAL) -> list[list[str]] | None:
        """The largest sets of models in which no pair differs.

        Parameters
        ----------
        procedure : str
            Any that makes claims about pairs.

        Returns
        -------
        list of list of str, or None
            None against a control, or past a thousand groups.
        """
        if (verdict := self.verdict(procedure)).better() is None:
            raise InputError(f"{title(procedure)} makes no claims about pairs of models.")
        groups = verdict.groups()
        return None if groups is None else [self.ranking.roster.names(group) for group in groups]

    def p_values(self, procedure: str = CONVENTIONAL) -> pd.DataFrame:
        """Each pair's p-value, adjusted for multiplicity.

        Parameters
        ----------
        procedure : str
            Any that tests pairs.

        Returns
        -------
        DataFrame
            Models x models, best first; NaN for a pair that was not tested.
        """
        if (p_values := self.verdict(procedure).p_values()) is None:
            raise InputError(f"{title(procedure)} gives no p-values for pairs of models.")
        return self.ranking.roster.frame(p_values)

    @cached_property
    def tallies(self) -> Tallies:
        """What the procedures need of the errors."""
        return Tallies(self.data, self.rules.scale)

    @cached_property
    def _flips(self) -> FlipTally | SharedFlips:
        values, settings = self.claim.by_round, (self.alpha, self.rules.seed)
        if values is not None and not self.claim.is_possible:
            values = values.sum(axis=0, keepdims=True)  # too few count as one, which shows nothing
        if self.shared:
            return self.shared.flips(*settings, values)
        return (
            self.tallies.flips(*settings) if values is None else flips_over_time(values, *settings)
        )

    @cached_property
    def _verdicts(self) -> dict[str, Verdict]:
        return {}


def title(procedure: str) -> str:
    return PROCEDURES[find_procedure(procedure)].title


def pairwise(judged: JudgedTable) -> list[str]:
    """The chosen procedures that make claims about pairs, the conventional one first."""
    return [name for name in judged.procedures if judged.verdict(name).better() is not None]


def _margin(given: float | str, scale: str) -> float:
    """A share on the log scale, or an amount on the raw one."""
    text = str(given).strip()
    if not isinstance(value := as_share(text), float):
        raise InputError(f"The margin must be a number, such as 5%, not {given!r}.")
    if text.endswith("%") and scale == "raw":
        raise InputError("On the raw scale the margin is in the table's own unit: leave out the %.")
    if not text.endswith("%") and scale == "log" and value >= 1:
        raise InputError(
            f"On the log scale the margin is a share. Write {text}%, or use --scale raw."
        )
    return value
