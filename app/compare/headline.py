"""The one verdict: who wins or shares the lead, and what that claim is about."""

from typing import Any

from deadheat.analysis.procedures.registry import PROCEDURES, RECOMMENDED
from deadheat.analysis.procedures.scope import Scope
from deadheat.analysis.procedures.standings import Standing
from deadheat.analysis.wording import level, listing
from deadheat.app.compare.judged import JudgedTable


def of_table(result: JudgedTable) -> str:
    verdict, procedure = result.verdict(result.decisive), PROCEDURES[result.decisive]
    if verdict.sides() is not None and result.claim.is_possible:  # each is held against a control
        return verdict.sentence(result.standing.roster, procedure.title, measure(result))
    how = method(result.decisive, result.alpha)
    return sentence(result.standing, result.claim, measure(result), how, units(result))


def sentence(standing: Standing, claim: Scope, measure: str, method: str, units: str) -> str:
    """`units` are the series or rounds at hand, in words."""
    leaders, contenders = standing.leaders, standing.contenders
    ahead = f"{listing(leaders, 3)} {'is ahead' if len(leaders) == 1 else 'are level'}"
    if not claim.is_possible:
        return f"{ahead} by {measure}, but no claim is made: {_too_few(claim, units)}."
    about = (
        f"on series like these {units}"
        if claim.across == "series"
        else f"in rounds like these {units}"
    )
    if len(contenders) == 1:
        return (
            f"{contenders[0]} is the sole winner: by {method}, it has the best {measure} {about}."
        )
    who = (
        f"All {len(contenders):,} models"
        if standing.contends.all() and len(contenders) > 3
        else listing(contenders)
    )
    which = "either" if len(contenders) == 2 else "any of them"
    doubt = f"by {method} {which} may have the best {measure} {about}"
    return f"{who} share the lead: {ahead}, but {doubt}."


def measure(result: JudgedTable) -> str:
    return "mean rank" if result.is_by_rank else mean_on_the_scale(result)


def mean_on_the_scale(result: JudgedTable) -> str:
    noun = "score" if result.data.higher_is_better else "error"
    return f"mean log {noun}" if result.scaled.name == "log" else f"mean {noun}"


def method(procedure: str, alpha: float) -> str:
    if procedure == RECOMMENDED:
        return f"the {level(alpha)} confidence set"
    return f"{PROCEDURES[procedure].title} at {level(alpha)}"


def units(result: JudgedTable) -> str:
    claim, data = result.claim, result.data
    if claim.across == "rounds":
        return f"{claim.n_units:,} of the same {data.n_series:,} series"
    by = f" by {data.cluster}" * (data.cluster != "cluster")
    clusters = f", in {claim.n_units:,} clusters{by}" if data.cluster else ""
    return f"{data.n_series:,}{clusters}"


def to_dict(
    procedure: str, standing: Standing, claim: Scope, cluster: str | None
) -> dict[str, Any]:
    """Where several tie for the lead, `leader` is the first by name."""
    return {
        "procedure": procedure,
        "leader": standing.leaders[0],
        "contenders": standing.contenders,
        "across": claim.across,
        "cluster": cluster if claim.across == "series" else None,
        "n_units": claim.n_units,
        "is_tested": claim.is_possible,
    }


def _too_few(claim: Scope, units: str) -> str:
    needed = f", of {claim.rounds_needed:,} needed" * ((claim.n_rounds or 0) < claim.rounds_needed)
    rounds = f"too few windows or rounds ({claim.n_rounds or 0:,}{needed})"
    if claim.across == "rounds":
        return f"there are {rounds}"
    return f"there are too few series ({units})" + f", and {rounds}" * bool(claim.n_rounds)
