"""Advice in words. Every ± is one Monte Carlo standard error."""

import pandas as pd

from deadheat.app.advise import structure_text
from deadheat.app.advise.phrases import (
    chance,
    doubt,
    effect,
    lead,
    method,
    percent,
    points,
    series,
    sized,
)
from deadheat.app.advise.sizing import Sizing
from deadheat.app.advise.structure import Structure
from deadheat.simulate.advice.tradeoffs import MORE_ENTRIES


def promise(advice: Sizing) -> str:
    plan = advice.answer.plan
    return (
        f"With {plan.n_models:,} entries, {sized(plan)} and {lead(advice)}, the chance "
        f"that {plan.goal.event} is {chance(advice.answer.power)}."
    )


def headline(advice: Sizing) -> str:
    answer, unknown, target = advice.answer, advice.question.unknown, percent(advice.question.power)
    plan = answer.plan
    if unknown is None:
        return f"This design {'reaches' if advice.reachable else 'misses'} a power of {target}."
    if answer.status == "never":
        limit = {
            "n_series": f"within the limit of {plan.n_series:,} series. Aim at a larger effect",
            "n_models": "with any number of entries. Add series, or aim at a larger effect",
            "gap": "for any effect. Add series",
        }
        return f"A power of {target} cannot be reached {limit[unknown]}."
    if answer.status == "always":
        return {
            "n_series": f"The fewest possible are enough: {sized(plan)}.",
            "n_models": f"Nothing limits the entries, up to the {plan.n_models:,} that were tried.",
            "gap": f"A power of {target} is reached by luck alone, however small the effect.",
        }[unknown]
    if unknown == "n_series":
        clusters = f" from {plan.n_clusters:,} sources" * (plan.scenario.cluster_size > 1)
        at_most = "up to " * (plan.format.n_looks > 1)
        return f"Use {at_most}{plan.n_series:,} series ({doubt(answer.error)}){clusters}."
    if unknown == "n_models":
        return f"Allow at most {plan.n_models:,} entries ({doubt(answer.error)})."
    error = (advice.size_mcse or 0) * (100 if advice.noise.is_log else 1)
    return f"This design can show an effect of {effect(advice)} ({doubt(error, least=0)}) or more."


def in_short(advice: Sizing) -> str:
    return (
        headline(advice) if advice.question.unknown else f"A power of {chance(advice.answer.power)}"
    )


def _procedures(advice: Sizing) -> str | None:
    answers = {name: answer for name, answer in advice.series_by_procedure.items() if answer}
    if len(answers) < 2:
        return None
    fewest, *_, most = sorted(
        answers.values(), key=lambda a: (a.status == "never", a.plan.n_series)
    )
    caution = ""
    if advice.noise.pilot is None and not fewest.plan.tests_means:
        caution = " Check a test on ranks against a pilot: skewed errors can undo its lead."
    elif advice.noise.pilot is not None and most.status == "never" and not most.plan.tests_means:
        caution = " On skewed errors, ranks may never favour the lowest mean."
    ends = (f"{series(end)} ({method(advice, end.plan.procedure)})" for end in (fewest, most))
    return f"The series needed run from {' to '.join(ends)}.{caution}"


def _ten_more(advice: Sizing) -> str | None:
    if (more := advice.ten_more) is None:
        return None
    target = percent(advice.question.power)
    remedy = f", and a power of {target} would take {series(more.series)} series"
    return (
        f"{MORE_ENTRIES} more entries would cost {points(more.loss)} of that chance"
        f"{remedy if more.series else ''}. If they were hopeless, they would cost "
        f"{points(more.loss_if_hopeless)}."
    )


def _most_entries(advice: Sizing) -> str | None:
    if advice.question.is_of_a_pair:
        return "Other entries cost nothing, provided that the pair is named in advance."
    if (most := advice.most_entries) is None:
        return None
    lowest, count = percent(advice.lowest_power), most.plan.n_models
    return {
        "found": f"If a chance of {lowest} will do, allow up to {count:,} entries "
        f"({doubt(most.error)}).",
        "always": f"The chance stays above {lowest} with {count:,} entries, the most tried.",
        "never": f"Even with {count} entries the chance is below {lowest}.",
    }[most.status]


def _too_many_series(advice: Sizing) -> str | None:
    if (past := advice.too_many_series) is None or past.status != "found":
        return None
    trivial = advice.noise.effect(advice.plan.gap) / 2
    return (
        f"Past {series(past)} series, a lead of {effect(advice, advice.noise.gap(trivial))}, too "
        f"small to matter, turns significant more often than not among {past.plan.n_models:,} "
        "entries. From there on, judge a win by its size too."
    )


def _more_windows(advice: Sizing) -> str | None:
    if not advice.window_choices:
        return None
    asked = advice.plan.n_windows
    worth = advice.plan.variance(asked) / advice.plan.variance(2 * asked) - 1
    verdict = "Either will do." if worth > 0.9 else "If both cost alike, add series."
    return (
        f"Doubling the windows from {asked} to {2 * asked} is worth {worth:.0%} more series. Spent "
        f"on new series, the same forecasts would be worth 100% more. {verdict}"
    )


def _counted_windows(advice: Sizing) -> str | None:
    if not advice.window_choices:
        return None
    count = max(advice.plan.n_windows, 2)
    choice = advice.window_choices[count]
    return (
        f"Never count windows as series. With {count} windows, that tells equal entries apart "
        f"{chance(choice.counted_as_series)} of the time, against {chance(choice.averaged)} when "
        "they are averaged within each series."
    )


def sentences(advice: Structure) -> list[str]:
    more = (
        *structure_text.SENTENCES,
        _procedures,
        _ten_more,
        _most_entries,
        _too_many_series,
        _more_windows,
        _counted_windows,
    )
    return [f"{headline(advice)} {promise(advice)}", *filter(None, (say(advice) for say in more))]


def tables(advice: Structure) -> list[tuple[str, pd.DataFrame]]:
    """Each table's title, and its rows formatted for reading."""
    plan, found = advice.plan, structure_text.tables(advice)
    title = (
        f"Series for a power of {percent(advice.question.power)}, with {plan.n_models:,} entries "
        f"and {lead(advice)}"
    )
    if answers := advice.series_by_procedure:
        rows = [(method(advice, name), series(answer)) for name, answer in answers.items()]
        hint = "" if all(answers.values()) else " (for one not simulated, ask with --procedure)"
        found.append((f"{title}{hint}:", pd.DataFrame(rows, columns=["Procedure", "Series"])))
    if choices := advice.window_choices:
        columns = ["Windows", "Series", "False claims, averaged", "Counted as series"]
        by_windows = [
            (count, series(each.series), chance(each.averaged), chance(each.counted_as_series))
            for count, each in choices.items()
        ]
        found.append(("More series or more windows:", pd.DataFrame(by_windows, columns=columns)))
    return found
