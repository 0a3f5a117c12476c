"""Every procedure, by the name that users type, and what it can do.

Importing this loads no procedure, so a command that needs no compiler starts without one.
"""

import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.spelling import key
from deadheat.analysis.tallies import SMALLEST_FLIP_ALPHA
from deadheat.analysis.wording import listing

if TYPE_CHECKING:
    from deadheat.analysis.procedures.verdicts import Verdict


@dataclass(frozen=True)
class Procedure:
    """A way to judge a batch of competitions.

    Attributes
    ----------
    title : str
        Its name in reports.
    tally : str
        What it needs of the errors: "ranks", "wins", "moments", "flips" or "table".
    function : str or callable
        Takes that tally and alpha, and returns a `Verdict`. A string is the name of a module of
        this package, whose `judge` it is.
    pairwise : bool
        It also takes `control`, the index of the one entry to test the others against.
    names_contenders : bool
        It says who may be first, which `advise` needs.
    leads_by : {"rank", "mean"}, optional
        Its leader is the entry with the best mean rank, or the lowest mean.
    tests_means : bool
        On many series, its power depends only on the gap times the root of their number.
    eliminates : bool
        It drops entries in turn, so that its last test is of two entries.
    pair_test : str, optional
        The procedure that stands in for it where a claim about one pair is needed.
    smallest_alpha : float
        The lowest level that it can reach.
    """

    title: str
    tally: str
    function: str | Callable[..., "Verdict"]
    pairwise: bool = False
    names_contenders: bool = True
    leads_by: Literal["rank", "mean"] | None = None
    tests_means: bool = False
    eliminates: bool = False
    pair_test: str | None = None
    smallest_alpha: float = 0.0

    @property
    def takes_weights(self) -> bool:
        """Counts of wins and signed ranks have no weighted form."""
        return self.tally not in ("wins", "table")

    def judge(self, tally: Any, alpha: float, control: int | None = None) -> "Verdict":
        """Only a `pairwise` procedure heeds the `control`."""
        against = {"control": control} if self.pairwise else {}
        return self._loaded(tally, alpha, **against)

    @cached_property
    def _loaded(self) -> Callable[..., "Verdict"]:
        if callable(self.function):
            return self.function
        return pkgutil.resolve_name(f"{__package__}.{self.function}:judge")


PROCEDURES = {
    "nemenyi": Procedure("Nemenyi", "ranks", "nemenyi", leads_by="rank"),
    "anom": Procedure("ANOM", "ranks", "anom", names_contenders=False, leads_by="rank"),
    "confidence_set": Procedure(
        "Confidence set",
        "flips",
        "confidence_set",
        leads_by="mean",
        tests_means=True,
        eliminates=True,
        pair_test="t_holm",
        smallest_alpha=SMALLEST_FLIP_ALPHA,
    ),
    "wilcoxon_holm": Procedure("Wilcoxon-Holm", "table", "wilcoxon", True, leads_by="mean"),
    "t_holm": Procedure(
        "Paired t-Holm", "moments", "paired_t", True, leads_by="mean", tests_means=True
    ),
    "sign_holm": Procedure("Sign test-Holm", "wins", "sign", True, leads_by="rank"),
}

# The parts that procedures play when none is asked for.
CONVENTIONAL, RECOMMENDED, AGAINST_A_CONTROL = "nemenyi", "confidence_set", "wilcoxon_holm"
AGAINST_A_CONTROL_WITH_WEIGHTS = "t_holm"
ALWAYS_IN_JSON = (CONVENTIONAL, "anom", RECOMMENDED)


def as_procedure(typed: object) -> str:
    """`Wilcoxon` is `wilcoxon_holm` and `MCB` is `nemenyi`. An unknown name stays as typed."""
    spellings = {key(name).removesuffix("holm"): name for name in PROCEDURES} | {"mcb": "nemenyi"}
    spellings |= {key(name): name for name in PROCEDURES}
    spelt = key(str(typed))
    return spellings.get(spelt) or spellings.get(spelt.removesuffix("holm"), str(typed))


def find_procedure(typed: object) -> str:
    """The registered name for `typed`; an unknown one is refused."""
    if (name := as_procedure(typed)) not in PROCEDURES:
        raise InputError(f"There is no procedure {name!r}. There are {listing(PROCEDURES, 40)}.")
    return name


def within_reach(names: Iterable[str], alpha: float) -> list[str]:
    """Those that can test at so small a level."""
    return [name for name in names if alpha >= PROCEDURES[name].smallest_alpha]
