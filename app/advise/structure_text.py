"""Advice on levers, clusters, stages and boards, in words and tables."""

import pandas as pd

from deadheat.analysis.wording import counted
from deadheat.app.advise.phrases import chance, doubt, effect, percent, series, sized
from deadheat.app.advise.structure import Structure
from deadheat.simulate.advice.goals import GOALS
from deadheat.simulate.advice.levers import Lever
from deadheat.simulate.advice.power import Estimate
from deadheat.simulate.design import MAX_WINDOWS


def _lever(advice: Structure, lever: Lever) -> str:
    if lever.name == "rounds":
        return f"average {lever.value} rounds on each series in place of {advice.n_rounds}"
    if lever.name == "entries":
        return f"allow at most {lever.value} entries"
    if lever.name == "effect":
        return f"aim at an effect of {effect(advice, float(lever.value))}"
    return f"ask only that {GOALS[str(lever.value)].event} (--goal {lever.value})"


def _levers(advice: Structure) -> str | None:
    if not advice.falls_short:
        return None
    found, target = advice.found_levers, percent(advice.question.power)
    ways = "; or ".join(f"{_lever(advice, each)} ({chance(each.power)})" for each in found)
    text = f"To reach {target} on these {advice.plan.n_series:,} series, {ways}."
    if not found:
        return f"No single change reaches {target} on these series."
    names = {lever.name for lever in found}
    if "rounds" not in names:
        lasting = percent(advice.plan.windows.persistence)
        text += (
            f" More rounds would not do, up to {MAX_WINDOWS}: they leave the {lasting} of the "
            "noise that lasts through a series."
        )
    return text + " Nor would fewer entries." * ("rounds" not in names and "entries" not in names)


def _more_than_the_pilot(advice: Structure) -> str | None:
    pilot = advice.noise.pilot
    if pilot is None or advice.question.series or advice.plan.n_series <= pilot.n_series:
        return None
    return (
        f"The pilot has {pilot.n_series:,} series. If no more exist, add --series "
        f"{pilot.n_series} to see what else would reach the power."
    )


def _if_related(advice: Structure) -> str | None:
    if (answer := advice.if_related) is None:
        return None
    plan, unknown = answer.plan, advice.question.unknown
    if unknown is None:
        then = f"the chance is {chance(answer.power)}"
    elif answer.status == "never":
        then = "the power is out of reach"
    elif unknown == "n_series":
        then = f"it takes {series(answer)} series, in {plan.n_clusters:,} clusters of three"
    elif answer.status == "always":
        then = "the answer stands"
    elif unknown == "n_models":
        then = f"allow at most {plan.n_models:,} entries ({doubt(answer.error)})"
    else:
        error = advice.noise.effect(plan.gap + answer.error) - advice.noise.effect(plan.gap)
        then = f"the effect must be {effect(advice, plan.gap)} ({doubt(100 * error, least=0)})"
    return (
        "That is for independent series. If they are as related as real benchmarks' are (a design "
        f"effect of {plan.design_effect:g}), {then}."
    )


def _larger_clusters(advice: Structure) -> str | None:
    if not advice.cluster_choices:
        return None
    clusters, size = advice.plan.clusters, advice.plan.clusters.size
    worth = 2 * clusters.design_effect() / clusters.design_effect(2 * size) - 1
    return (
        f"Doubling the series from each source, from {size:,} to {2 * size:,}, is worth "
        f"{worth:.0%} more sources. Taken from new sources, they would be worth 100% more."
    )


def _ignored_clusters(advice: Structure) -> str | None:
    if advice.cluster_claims is None:
        return None
    heeded, ignored = advice.cluster_claims
    return (
        f"Name the clusters when you judge. Testing every series tells equal entries apart "
        f"{chance(ignored)} of the time, against {chance(heeded)} when clusters count once."
    )


def _stages(advice: Structure) -> str | None:
    if (savings := advice.stage_savings) is None or (used := advice.mean_evaluations) is None:
        return None
    n_models, one_look = advice.answer.plan.n_models, savings.one_look
    if one_look and one_look.status == "found":
        full = n_models * one_look.plan.n_series
        against = f"that one look of the same power takes, on {series(one_look)} series"
    else:
        full, against = n_models * advice.plan.n_series, "of a run in which nobody stops"
    return (
        f"The stages take {used.value:,.0f} {doubt(used.mcse)} evaluations (entries times series) "
        f"on average: {used.value / full:.0%} of the {full:,} {against}. Keep to the planned "
        f"levels: equal entries are then told apart {chance(savings.spending)} of the time, "
        f"against {chance(savings.peeking)} if every look takes the whole alpha."
    )


def _public_share(advice: Structure) -> str | None:
    if (board := advice.board) is None or board.public == 1 or not advice.has_design:
        return None
    text = (
        f"Only the {sized(advice.plan.but(n_series=advice.plan.n_deciding))} kept private decide."
    )
    if (largest := advice.largest_public_share) is None:
        return f"{text} A larger public share costs series, and makes its board a better guide."
    if largest < 0.01:
        return f"{text} None can be spared for a public board at the power asked for."
    return f"{text} Up to about {int(100 * largest)}% may be public at the power asked for."


def _submissions(advice: Structure) -> str | None:
    if (board := advice.board) is None or (most := advice.most_submissions) is None:
        return None
    tried = advice.submission_choices
    if board.public == 1:
        count = board.submissions if board.submissions > 1 else max(tried)
        many, one = (tried[n].false_claims_if_it_decided for n in (count, 1))
        return (
            f"Allow one submission, or keep some series private. If one team makes {count:,} to "
            f"the board that decides, equal teams are told apart {chance(many)} of the time, "
            f"against {chance(one)}."
        )
    limit = "the most tried" if most == max(tried) else "the most tried that cost under ten points"
    return (
        "No number of submissions moves the verdict, but they mislead the public board. Allow "
        f"{counted(most, 'submission')}, {limit}: if one rival alone uses them, the true best tops "
        f"that board {chance(tried[most].best_tops_the_board)} of the time."
    )


SENTENCES = (
    _levers,
    _more_than_the_pilot,
    _if_related,
    _larger_clusters,
    _ignored_clusters,
    _stages,
    _public_share,
    _submissions,
)


def _places(moved: Estimate) -> str:
    return f"{moved.value:.2f} ± {max(moved.mcse, 0.01):.2f}"


def tables(advice: Structure) -> list[tuple[str, pd.DataFrame]]:
    by_size = [
        {
            "Series from each": size,
            "Sources": f"{answer.plan.n_clusters:,}" if answer and answer.status != "never" else "",
            "Series": series(answer),
        }
        for size, answer in advice.cluster_choices.items()
    ]
    by_share = [
        {
            "Public share": percent(share),
            "Series": series(answer),
            "Public leader wins": chance(boards.public_leader_wins),
            "Mean change of place": _places(boards.shake_up),
        }
        for share, (answer, boards) in advice.public_choices.items()
    ]
    by_count = [
        {
            "Submissions": count,
            "True best tops the public board": chance(each.best_tops_the_board),
            "False claims, if it decides": chance(each.false_claims_if_it_decided),
        }
        for count, each in advice.submission_choices.items()
    ]
    found = {
        "More sources, or more series from each:": by_size,
        "How large a public share, at the power asked for:": by_share,
        "If one rival submits many times, and the others once:": by_count,
    }
    return [(title, pd.DataFrame(rows)) for title, rows in found.items() if rows]
