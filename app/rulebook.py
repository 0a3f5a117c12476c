"""Rules in a YAML file: the flags of `compare`, and the number of `stages` that are planned."""

from collections.abc import Mapping
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import Any

from deadheat.analysis.checks import MOST_LOOKS, as_share, require_count
from deadheat.analysis.exceptions import InputError
from deadheat.analysis.keywords import Names, declared, settled
from deadheat.analysis.options import Judging, ReadingSeveral
from deadheat.analysis.paths import user_path
from deadheat.analysis.spelling import words
from deadheat.analysis.wording import listing, printable

MOST_BYTES = 100_000
PACKAGED = Path(str(files("deadheat.conf"))) / "rules"
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


class _Keys(ReadingSeveral, Judging, total=False):
    pass


def with_rules(group: type, given: Mapping[str, Any]) -> tuple[dict[str, Any], tuple[Path, ...]]:
    """The group's settled values, taken from `rules` where they are not given, and its file."""
    if given.get("rules") is None:
        return settled(group, given), ()
    if not isinstance(given["rules"], str | Path):
        raise InputError("rules must be the path of a YAML file.")
    named = PACKAGED / f"{words(str(given['rules'])).replace(' ', '-')}.yaml"
    is_named = isinstance(given["rules"], str) and named.is_file() and "/" not in given["rules"]
    path = named if is_named else user_path(given["rules"])
    try:
        ruled = _read(path)
    except InputError as error:
        raise InputError(printable(f"{path}: {error}")) from None
    if ruled.get("procedures"):
        ruled["procedure"] = ruled["procedures"][0]
    values = {name: value for name, value in ruled.items() if name in declared(group)}
    values |= {name: value for name, value in given.items() if value is not None}
    if "stage" in declared(group) and (n_looks := ruled.get("stages", 1)) > 1:
        if "stage" not in values:
            raise InputError(
                f"{path} plans {n_looks} stages. Say which one this table ends with, from "
                f"--stage 1/{n_looks} to --stage {n_looks}/{n_looks}."
            )
        if str(values["stage"]).isdecimal():
            values["stage"] = f"{values['stage']}/{n_looks}"
    return settled(group, values), (path,)


def _read(path: Path) -> dict[str, Any]:
    """Values are taken as text and then as their flag takes them, so a model may be called no."""
    import yaml

    if not path.is_file():
        names = sorted(each.stem for each in PACKAGED.glob("*.yaml"))
        raise InputError(f"there is no such file. The named rules are {listing(names)}.")
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"a file of rules takes at most {MOST_BYTES:,} bytes.")
    try:
        document = yaml.compose(path.read_bytes(), yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"this is not YAML: {error}") from None
    if not isinstance(document, yaml.MappingNode):
        raise InputError("rules are lines such as `alpha: 0.05`, and this file has none.")
    found: dict[str, Any] = {}
    for key, node in document.value:
        items = node.value if isinstance(node, yaml.SequenceNode) else [node]
        if not all(isinstance(each, yaml.ScalarNode) for each in (key, *items)):
            raise InputError(f"line {key.start_mark.line + 1} must hold a value or a list of them.")
        if (name := _name(key.value)) in found:
            raise InputError(f"{key.value} is given twice.")
        if not node.tag.endswith(":null"):
            found[name] = _value(name, key.value, [item.value for item in items])
    return found


def _name(typed: str) -> str:
    name = words(typed).replace(" ", "_")
    known = {name: name for name in declared(_Keys) if name not in ("history", "actuals")}
    known |= {"procedure": "procedures", "stages": "stages"}
    if name not in known:
        close = get_close_matches(name, known, n=1)
        advice = f"Did you mean {close[0]}?" if close else f"The keys are {', '.join(known)}."
        raise InputError(f"unknown key {typed}. {advice}")
    return known[name]


def _value(name: str, typed: str, texts: list[str]) -> Any:
    kind = int if name == "stages" else declared(_Keys)[name][0]
    texts = [",".join(texts)] if name == "clip" else texts
    if kind != Names and len(texts) != 1:
        raise InputError(f"{typed} takes one value, not a list.")
    value: Any = texts if kind == Names else texts[0]
    if kind == bool | None:
        value = _TRUTHS.get(value.lower(), value)
    elif kind is float:
        value = as_share(value)
    elif kind in (int, int | None):
        if not value.isdecimal() or len(value) > 30:
            raise InputError(f"{typed} must be a whole number, not {value!r}.")
        value = int(value)
    try:
        if name == "stages":
            require_count(name, value, most=MOST_LOOKS)
            return value
        return settled(_Keys, {name: value})[name]
    except InputError as error:
        raise InputError(f"{typed}: {error}") from None
