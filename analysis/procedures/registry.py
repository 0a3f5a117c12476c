"""The procedures by the names that users type."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from deadheat.analysis.procedures import nemenyi
from deadheat.analysis.verdicts import Verdict


@dataclass(frozen=True)
class Procedure:
    """`judge` takes a tally of the kind named by `tally`, and alpha."""

    title: str
    tally: str
    judge: Callable[[Any, float], Verdict]


PROCEDURES = {
    "nemenyi": Procedure("Nemenyi", "ranks", nemenyi.judge),
}
