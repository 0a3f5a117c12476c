"""The options of `audit`."""

from numbers import Real
from typing import Annotated, Any

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.keywords import Option, topic
from deadheat.analysis.options import Claiming, Level, ReadingSeveral, Ruled, Seeded, Staged

MOST_EFFORT = 10**6


def _effort(effort: Any) -> float:
    if not isinstance(effort, Real) or not 0 <= float(effort) <= MOST_EFFORT:
        raise InputError(f"--effort must be from 0 to {MOST_EFFORT:,}, not {effort}.")
    return float(effort)


def _share(within: Any) -> float:
    if not isinstance(within, Real) or not 0 <= float(within) < 1:
        raise InputError(f"--duplicates-within is a share below 1, such as 0.03, not {within}.")
    return float(within)


@topic("The searches")
class Examining(Level, Seeded, total=False):
    effort: Annotated[
        float,
        Option("Scales how long the searches may run.", "FACTOR", 1.0, clean=_effort),
    ]
    duplicates_within: Annotated[
        float,
        Option(
            "Errors this close, as a share of their size, count as the same.",
            "SHARE",
            0.03,
            clean=_share,
        ),
    ]


class AuditKeywords(ReadingSeveral, Examining, Claiming, Ruled, Staged, total=False):
    pass
