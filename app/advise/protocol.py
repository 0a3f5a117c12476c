"""The terms of a competition, to publish before entries open."""

import json
from typing import Any

from deadheat.analysis.options import SOME_CLUSTERS
from deadheat.analysis.procedures import looks
from deadheat.analysis.wording import counted
from deadheat.app.advise import phrases
from deadheat.app.advise.structure import Structure

_VERDICTS = {
    "sole-winner": "An entry is sole winner if it is the only contender left. Otherwise all the "
    "contenders are published as joint winners.",
    "top-pick": "The leader takes first place. That is no claim that it is significantly better.",
    "podium": "The prizes go by place. That is no claim that the places differ significantly.",
    "beat-baseline": "An entry beats the baseline if the test says so after Holm's correction. "
    "Entries are not tested against each other.",
    "equivalence": "The pair is equivalent if the test puts it within the margin. Failing to find "
    "a difference does not count as equivalence.",
}
_MEASURING = ("metric", "steps", "season", "baseline", "clip", "leaked")
_HEADER = """\
# How this competition is judged: deadheat compare RESULTS --rules rules.yaml
# Each key is a flag of `compare`. A flag that is given overrides it.
"""
_REMARKS = {
    "control": "put the baseline's name here",
    "only": "put the two entries' names here",
    "stages": "say which one a table ends with, such as --stage 1",
}


def blanks(advice: Structure) -> list[str]:
    """What only the organiser can fill in."""
    named = {"beat-baseline": ["Baseline"], "equivalence": ["Entries A and B"]}
    return ["Competition", "Error measure", "Entries close", *named.get(advice.question.goal, [])]


def choices(advice: Structure) -> dict[str, Any]:
    """The rules under which `compare` gives the verdict that was simulated."""
    plan, noise, goal = advice.plan, advice.noise, advice.question.goal
    found = {"procedure": plan.procedure, "alpha": plan.alpha}
    found |= {name: getattr(advice.reading, name) for name in _MEASURING}
    found |= {"scale": "log" if noise.is_log else "raw", "missing": "worst"}
    found["metric"] = None if callable(found["metric"]) else found["metric"]
    if plan.population.is_weighted:
        found["weight_col"] = advice.reading.weight_col or "weight"
    if noise.pilot is not None and not noise.is_log:
        found["higher_is_better"] = noise.pilot.higher_is_better
    # Unless the organiser said otherwise, series that turn out to be related still count so.
    found["cluster"] = advice.reading.cluster
    if plan.scenario.cluster_size > 1 and not (
        noise.pilot and noise.pilot.cluster and found["cluster"]
    ):
        found["cluster"] = SOME_CLUSTERS
    if plan.format.n_looks > 1:
        found["stages"] = plan.format.n_looks
    if goal == "beat-baseline":
        found["control"] = "BASELINE"
    if goal == "equivalence":
        found |= {"only": ["A", "B"], "margin": phrases.effect(advice).replace(",", "")}
    return {name: value for name, value in found.items() if value is not None}


def rules_file(advice: Structure) -> str:
    lines = [_HEADER]
    for name, value in choices(advice).items():
        is_word = isinstance(value, str) and value.isidentifier() and value.isascii()
        remark = f"  # {_REMARKS[name]}" if name in _REMARKS else ""
        lines.append(
            f"{name}: {value if is_word else json.dumps(value, ensure_ascii=False)}{remark}\n"
        )
    return "".join(lines)


def command(advice: Structure) -> str:
    named = {"beat-baseline": " --control BASELINE", "equivalence": " --only A --only B"}
    n_looks = advice.plan.format.n_looks
    more = named.get(advice.question.goal, f" --stage LOOK/{n_looks}" * (n_looks > 1))
    return f"deadheat compare results.csv --rules rules.yaml{more}"


def rules(advice: Structure) -> list[str]:
    plan = advice.answer.plan
    windows = advice.question.windows
    averaged = f", averaged over {counted(windows, 'window')}" if windows else ""
    entries = (
        "The two entries to be compared are named above."
        if advice.question.is_of_a_pair
        else f"At most {plan.n_models:,} entries are accepted, and no near-copies of an entry."
    )
    clusters = " The results name each series' cluster, which counts once in every test."
    return [
        f"{entries} None is added or withdrawn once results are known.",
        f"All entries are scored on the same {phrases.sized(plan)}, fixed in advance."
        + clusters * (plan.scenario.cluster_size > 1),
        f"Each entry gets one result on each series{averaged}. Windows and forecast steps never "
        "count as series. A missing result counts as the worst on its series.",
        *_format(advice),
        f"The smallest difference that matters is {phrases.effect(advice)}. Every difference is "
        "published with its size.",
        f"The verdict is by: {phrases.method(advice)}. {_VERDICTS[advice.question.goal]}",
    ]


def _format(advice: Structure) -> list[str]:
    plan = advice.answer.plan
    units = "clusters" if plan.scenario.cluster_size > 1 else "series"
    if (n_looks := plan.format.n_looks) > 1:
        first, last = (looks.level(n, n_looks, plan.n_models, plan.alpha) for n in (1, n_looks))
        return [
            f"The {units} are dealt at random into {n_looks} equal stages. After each, the entries "
            f"still in are judged on all series so far, at a level that rises from {first:g} to "
            f"about {last:g}. Those that are not contenders stop, and are placed behind those that "
            "go on. A sole winner ends the competition."
        ]
    if (board := advice.board) is None:
        return []
    allowed = f"A team makes at most {counted(board.submissions, 'submission')}, and keeps one."
    if board.public == 1:
        return [f"{allowed} All series are public."]
    return [
        f"{phrases.percent(board.public)} of the {units}, drawn at random, are public. {allowed} "
        "The verdict uses the other series alone, and no result on them is shown before."
    ]
