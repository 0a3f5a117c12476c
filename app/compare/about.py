"""What a page judged, and by which rules."""

import shlex
from collections.abc import Iterable
from pathlib import Path

from deadheat.analysis.keywords import declared
from deadheat.analysis.questions import Choice
from deadheat.analysis.rules.rules import Rules
from deadheat.app.rendering.page import file_names


def about(inputs: Iterable[Path], metric: str | None, rules: Rules) -> dict[str, str]:
    options = {name: option for name, (_, option) in declared(rules.group).items()}
    chosen = {n: v for n, v in rules.given.items() if v != options[n].default or n == "alpha"}
    if rules.clip:
        chosen["clip"] = ",".join(f"{bound:g}" for bound in rules.clip)
    return {
        "Input": file_names(inputs),
        "Metric": metric or "the table's own values",
        "Rules": shlex.join(Choice("", **chosen).flags_of(rules.group)),
    }
