"""Self-contained HTML pages. Templates stand beside their features, and escape all they get."""

import re
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from deadheat.analysis.wording import listing

_HEADING = re.compile("<h2>(.*?)</h2>")
_FEWEST_IN_CONTENTS = 4


def _with_contents(body: str) -> Markup:
    """Links to the sections, above the first. The body has been escaped already."""
    if len(headings := _HEADING.findall(body)) < _FEWEST_IN_CONTENTS:
        return Markup(body)
    numbers = iter(range(len(headings)))
    body = _HEADING.sub(lambda found: f'<h2 id="part{next(numbers)}">{found[1]}</h2>', str(body))
    links = "".join(f'<li><a href="#part{i}">{name}</a></li>' for i, name in enumerate(headings))
    return Markup(body.replace("<h2 ", f'<nav aria-label="Contents"><ul>{links}</ul></nav><h2 ', 1))


def _verdict_beside_name(table: pd.DataFrame) -> pd.DataFrame:
    """So that a narrow screen shows both."""
    columns = range(table.shape[1])
    marks = (i for i in columns[1:] if {*table.iloc[:, i]} in ({"in"}, {"in", ""}))
    if "Place" not in table or (first := next(marks, None)) is None:
        return table
    return table.iloc[:, list(dict.fromkeys([0, first, *columns]))]


_templates = Environment(
    loader=PackageLoader("deadheat", "app"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters["svg_address"] = lambda svg: (
    "data:image/svg+xml;base64," + b64encode(svg).decode()
)
_templates.filters |= {"with_contents": _with_contents, "verdict_beside_name": _verdict_beside_name}


def render(template: str, **content: Any) -> str:
    return _templates.get_template(template).render(**content)


def file_names(inputs: Iterable[Path]) -> str:
    """For a page that may be published, so without the folders above them unless names repeat."""
    paths = list(dict.fromkeys(inputs))
    repeat = len({path.name for path in paths}) < len(paths)
    names = (f"{path.parent.name}/" * repeat + path.name for path in paths)
    return listing(names, 4) or "a table in memory"
