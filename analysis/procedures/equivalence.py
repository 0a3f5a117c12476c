"""Equivalence within a margin: Schuirmann's two one-sided t tests (1987), with Holm's steps."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from deadheat.analysis.procedures import holm, paired_t
from deadheat.analysis.procedures.roster import Roster
from deadheat.analysis.procedures.verdicts import Verdict
from deadheat.analysis.tallies.differences import MomentTally


@dataclass(frozen=True, eq=False)
class EquivalenceVerdict(Verdict):
    """`shown` and `tails` are pairs x batch: who is within `margin`, and the plain p-values."""

    pairs: holm.Family
    margin: float
    shown: np.ndarray
    tails: np.ndarray

    @property
    def contenders(self) -> None:
        return None

    def false_claim(self, truth: np.ndarray) -> np.ndarray:
        apart = np.abs(truth[self.pairs.first] - truth[self.pairs.second]) >= self.margin
        return np.asarray(self.shown[apart].any(axis=0))

    def equivalent(self, competition: int = 0) -> np.ndarray:
        """Entries x entries: whether the pair's means are shown to lie within the margin."""
        return self.pairs.matrix(self.shown[:, competition], True, False)

    def p_values(self, competition: int = 0) -> np.ndarray:
        """Entries x entries, after Holm's correction; NaN for a pair not tested."""
        return self.pairs.matrix(holm.adjust(self.tails[:, competition]), 0, np.nan)

    def named_pairs(self, roster: Roster) -> list[list[str]]:
        """The pairs that are shown to be equivalent."""
        shown = roster.frame(self.equivalent())
        return [list(shown.index[pair]) for pair in np.argwhere(np.triu(shown, 1))]

    def to_dict(self, roster: Roster) -> dict[str, Any]:
        return {"margin": self.margin, "pairs": self.named_pairs(roster), **super().to_dict(roster)}


def judge(
    tally: MomentTally, alpha: float, margin: float, control: int | None = None
) -> EquivalenceVerdict:
    """`margin` is a difference on the tally's scale: log(1.05) for 5% on log errors."""
    pairs = holm.family(tally.n_entries, control)
    above, below = (paired_t.statistics(tally, pairs, lead) for lead in (-margin, margin))
    tails = special.stdtr(tally.n_series - 1, np.maximum(-above, below))
    return from_tails(tally.means, pairs, margin, tails, alpha)


def from_tails(
    scores: np.ndarray, pairs: holm.Family, margin: float, tails: np.ndarray, alpha: float
) -> EquivalenceVerdict:
    with np.errstate(divide="ignore", over="ignore"):
        shown = holm.from_odds(scores, pairs, 1 / tails, alpha).claims > 0
    return EquivalenceVerdict(scores, pairs, margin, shown, tails)
