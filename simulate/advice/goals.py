"""What an organiser may want from a competition, and which procedure's verdict decides it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from deadheat.analysis.procedures import equivalence
from deadheat.analysis.procedures.registry import PROCEDURES, RECOMMENDED, Procedure
from deadheat.simulate.measures import MEASURES, Outcome, podium_right

BEST, RUNNER_UP = 0, 1


@dataclass(frozen=True)
class Goal:
    """`event` completes "the chance that ...", and `met` says where it happened in a batch.

    `decider` takes a procedure's name, and gives the one that then decides, or None if none can.
    A goal about one pair has a `pair_test`, made from that procedure and the gap.
    """

    event: str
    met: Callable[[Outcome], Any]
    decider: Callable[[str], str | None]
    equal_entries: bool = False
    pair_test: Callable[[Procedure, float], Procedure] | None = None

    @property
    def takes_no_test(self) -> bool:
        return self.decider is _with_the_same_leader

    @property
    def run_as(self) -> dict[str, str]:
        """For each procedure that may be asked for, the one that decides."""
        deciders = {name: self.decider(name) for name in (RECOMMENDED, *PROCEDURES)}
        return {name: decider for name, decider in deciders.items() if decider}


def _with_a_control(procedure: Procedure, gap: float) -> Procedure:
    return replace(procedure, function=partial(procedure.judge, control=RUNNER_UP), pairwise=False)


def _with_a_margin(procedure: Procedure, gap: float) -> Procedure:
    return replace(procedure, function=partial(equivalence.judge, margin=gap), pairwise=False)


def _shown_equivalent(outcome: Outcome) -> Any:
    assert isinstance(outcome.verdict, equivalence.EquivalenceVerdict)
    return outcome.verdict.shown[0]


def _itself(name: str) -> str | None:
    return name if PROCEDURES[name].names_contenders else None


def _with_the_same_leader(name: str) -> str | None:
    """Who leads depends on no test, so the quickest procedure with the same leader stands in."""
    quickest = {"rank": "nemenyi", "mean": "t_holm", None: name}
    return _itself(name) and quickest[PROCEDURES[name].leads_by]


def _against_a_control(name: str) -> str | None:
    return name if PROCEDURES[name].pairwise else PROCEDURES[name].pair_test


def _by_t_tests(name: str) -> str | None:
    return "t_holm" if _against_a_control(name) == "t_holm" else None


GOALS = {
    "sole-winner": Goal(
        "the true best is declared sole winner", MEASURES["sole_winner"].value, _itself
    ),
    "top-pick": Goal(
        "the true best comes first", MEASURES["best_leads"].value, _with_the_same_leader
    ),
    "podium": Goal("the prizes go to the truly best entries", podium_right, _with_the_same_leader),
    "beat-baseline": Goal(
        "the true best is declared better than the baseline",
        MEASURES["runner_up_beaten"].value,
        _against_a_control,
        pair_test=_with_a_control,
    ),
    "equivalence": Goal(
        "two equal entries are declared equivalent",
        _shown_equivalent,
        _by_t_tests,
        equal_entries=True,
        pair_test=_with_a_margin,
    ),
}

# Nobody's goal, but it is measured in the same way.
FALSE_CLAIM = Goal(
    "equal entries are told apart", MEASURES["false_claim"].value, _itself, equal_entries=True
)
