"""What an organiser may want from a competition, and which procedure's verdict decides it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from deadheat.analysis.procedures import equivalence
from deadheat.analysis.procedures.registry import PROCEDURES, Procedure
from deadheat.simulate.measures import MEASURES, Outcome

BEST, RUNNER_UP = 0, 1

# From a procedure, its tally, alpha, the true skills and the gap: who succeeded, in a batch.
Test = Callable[[Procedure, Any, float, np.ndarray, float], Any]


@dataclass(frozen=True)
class Goal:
    """`event` completes "the chance that ...".

    `run_as` has a key for each procedure that may be asked for, and gives the one that decides.
    """

    event: str
    met: Test
    run_as: dict[str, str]
    equal_entries: bool = False


def _measure(name: str) -> Test:
    return lambda procedure, tally, alpha, truth, gap: MEASURES[name].value(
        Outcome(procedure.judge(tally, alpha), tally, alpha, truth)
    )


def _beats_control(procedure: Procedure, tally: Any, alpha: float, *_: Any) -> Any:
    return procedure.judge(tally, alpha, control=RUNNER_UP).beats(BEST, RUNNER_UP)


def _within_gap(_: Procedure, tally: Any, alpha: float, truth: np.ndarray, gap: float) -> Any:
    return equivalence.judge(tally, alpha, margin=gap).shown[0]


_NAMING_CONTENDERS = {name: name for name in ("confidence_set", *PROCEDURES) if name != "anom"}
_PAIRWISE = {name: name for name, procedure in PROCEDURES.items() if procedure.pairwise}
# The confidence set makes no claim about one pair. The t test compares the same means, and does.
_BY_MEANS = {"confidence_set": "t_holm", "t_holm": "t_holm"}
_BY_RANKS = {"nemenyi": "nemenyi", "sign_holm": "nemenyi"}
# Who leads depends on no test, so the quickest procedure with the same leader stands in.
_LEADERS = {name: _BY_RANKS.get(name, "t_holm") for name in _NAMING_CONTENDERS}

GOALS = {
    "sole-winner": Goal(
        "the true best is declared sole winner", _measure("sole_winner"), _NAMING_CONTENDERS
    ),
    "top-pick": Goal("the true best comes first", _measure("best_leads"), _LEADERS),
    "beat-baseline": Goal(
        "the true best is declared better than the baseline", _beats_control, _BY_MEANS | _PAIRWISE
    ),
    "equivalence": Goal(
        "two equal entries are declared equivalent", _within_gap, _BY_MEANS, equal_entries=True
    ),
}

# Nobody's goal, but it is measured in the same way.
FALSE_CLAIM = Goal(
    "equal entries are told apart", _measure("false_claim"), _NAMING_CONTENDERS, equal_entries=True
)
