"""Numbers as people type them: decimal commas, grouped thousands, units and words for `missing`."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from deadheat.analysis.questions import Ambiguity, Choice

MISSING = (
    *("", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "<na>", "null", "none", "missing", "\\n"),
    *("-", "--", "–", "—", ".", "?", "#n/a", "#na", "#nv", "#div/0!", "#value!", "#num!", "#ref!"),
)
# Bold type, a significance star or a spread, as papers print them.
_MARKUP, _SPREAD = (
    r"\\text[a-z]+|\\(mathbf|bf|underline)|[{}*†]|^_+|_+$",
    r"(\d%?\$?) ?(±|\+/?-|\\pm|\().*",
)
_RESPELLINGS = (
    (_MARKUP, ""),
    (_SPREAD, r"\1"),
    (r"^'|[$€£¥%]|^\+", ""),
    (r"^\s+|\s+$|[\x{a0}\x{202f}\x{2009}'’]", ""),
    (r"^[−–]", "-"),
    (r"^\((.*)\)$", r"-\1"),
    (r"^(.*\d)-$", r"-\1"),
    (r"(\d) (\d{3})", r"\1\2"),
    (r"(\d) (\d{3})", r"\1\2"),
    ("∞", "inf"),
)
_WHOLE = r"(\d+|[1-9]\d{{0,2}}({1}\d{{2,3}})*{1}\d{{3}})"
_FORM = r"^-?((" + _WHOLE + r"({0}\d*)?|{0}\d+)(e[-+]?\d+)?|inf(inity)?)$"
_WITH_POINT, _WITH_COMMA = _FORM.format(r"\.", ","), _FORM.format(",", r"\.")
_EITHER = r"^-?[1-9]\d{0,2}[.,]\d{3}$"
_NUMBER_LIKE = re.compile(
    r"['(]?[-+−–]?[$€£¥]?\s?-?([.,]?\d[\d.,'’\s]*(e[-+]?\d+)?|inf(inity)?|∞)\s?[%$€£¥]?[-)]?", re.I
)
_CODE = re.compile(r"0\d+|0\d\.\d{4}|\d\d?\.\d\d?\.(\d\d|\d{4})|\d{4}\.\d\d?\.\d\d?")
SAMPLE = 200


@lru_cache(maxsize=4096)
def looks_numeric(cell: str) -> bool:
    """A quick test of one cell. `007` is a code and `01.02.2024` a date."""
    if _NUMBER_LIKE.fullmatch(cell):
        return not _CODE.fullmatch(cell)
    bare = re.sub(_SPREAD, r"\1", re.sub(_MARKUP, "", cell))
    return bare != cell and looks_numeric(bare)


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING


def unmistakable(number: float) -> str:
    """A workbook's true number as text that cannot pass for grouped thousands."""
    text = repr(number).removesuffix(".0")
    return text + "0" if re.match(_EITHER, text) else text


@dataclass(frozen=True)
class Numerals:
    """A column whose every cell is a number with a decimal point, a decimal comma, or either."""

    cells: pa.ChunkedArray
    marks: str
    percent: bool = False
    had_spread: bool = False

    def values(self, mark: str) -> np.ndarray:
        cells = self.cells
        if cells.type != pa.float64():
            cells = pc.replace_substring(cells, "," if mark == "." else ".", "")
            cells = pc.replace_substring(cells, ",", ".").cast(pa.float64())
        return cells.to_numpy() / 100 if self.percent else cells.to_numpy()


def numerals(column: pa.ChunkedArray) -> Numerals | None:
    """None if any cell is neither a number nor a word for `missing`."""
    head = [cell for cell in column[:SAMPLE].unique().to_pylist() if not is_missing(cell)]
    if not all(map(looks_numeric, head)):
        return None
    if not any("," in cell for cell in head) and (plain := _plain(column)):
        settled = any("." in cell and not re.match(_EITHER, cell) for cell in head)
        if not (settled or pc.any(pc.match_substring(column, ".")).as_py()):
            return Numerals(plain, ".,")
        if settled or not _any(column, _EITHER):
            return Numerals(plain, ".")
    cells = _without_missing(column)
    percent, had_spread = pc.match_substring(cells, "%"), False
    if _any(cells, r"[^-\d.,e]|\d-"):
        had_spread = _any(cells, _SPREAD)
        for pattern, replacement in _RESPELLINGS:
            cells = pc.replace_substring_regex(cells, pattern, replacement)
    marks = "." * _all(cells, _WITH_POINT) + "," * _all(cells, _WITH_COMMA)
    in_percent = bool(pc.any(percent).as_py())
    if in_percent and pc.any(pc.and_not(pc.match_substring_regex(cells, "[1-9]"), percent)).as_py():
        return None
    return Numerals(cells, marks, in_percent, had_spread) if marks else None


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """The fast way, for numbers as programs write them."""
    for prepare in (lambda cells: cells, _without_missing):
        try:
            return prepare(column).cast(pa.float64())
        except pa.ArrowInvalid:
            continue
    return None


def _without_missing(column: pa.ChunkedArray) -> pa.ChunkedArray:
    lower = pc.ascii_lower(column)
    return pc.if_else(pc.is_in(lower, pa.array(MISSING)), None, lower)


def _any(cells: pa.ChunkedArray, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())


def _all(cells: pa.ChunkedArray, pattern: str) -> bool:
    return pc.all(pc.match_substring_regex(cells, pattern), min_count=0).as_py()


def decimal_mark(columns: dict[str, Numerals], delimiter: str) -> str:
    """The mark for columns that could take either, as the rest of the table shows it."""
    doubtful = {
        name: column.cells
        for name, column in columns.items()
        if len(column.marks) == 2 and column.cells.type != pa.float64()
        if _any(column.cells, _EITHER)
    }
    shown = {column.marks for column in columns.values()} - {".,"}
    if len(shown) == 1 or not doubtful:
        return min(shown, default=".")
    used = {mark for mark in ".," if any(_any(c, re.escape(mark)) for c in doubtful.values())}
    # Three decimals on every value is a format; beside whole numbers it may be thousands.
    uniform = all(_all(cells, _EITHER) for cells in doubtful.values())
    if not shown and used == {"."} and (uniform or delimiter != ";"):
        return "."
    if not shown and used == {","} and uniform and delimiter == ";":
        return ","
    name, cells = next(iter(doubtful.items()))
    cell = cells.filter(pc.match_substring_regex(cells, _EITHER))[0].as_py()
    raise Ambiguity(
        f"{cell} in column {name} could have a decimal mark or a thousands separator.",
        Choice("decimals follow a point", decimal="point"),
        Choice("decimals follow a comma", decimal="comma"),
    )


def odd_cell(cells: pd.Series) -> tuple[object, str]:
    """Why a column of text is not one of numbers: a row, and what is wrong in it."""
    cells = cells[~cells.map(is_missing)]
    for row, cell in cells.items():
        if not looks_numeric(cell):
            remedy = "Correct it, leave it empty if it is missing, or --ignore the column"
            return row, f"{cell!r} is not a number. {remedy}."
    shapes = cells.str.replace(r"[-\d]", "", regex=True)
    if not shapes.str.contains("%").any() and (shapes != "").any():
        shapes = shapes[shapes != ""]  # a whole number fits with any mark
    row = shapes.index[(shapes == shapes.value_counts().index[-1]).argmax()]
    fault = "is written unlike the other numbers, or unlike --decimal says. Write them all one way."
    return row, f"{cells[row]!r} {fault}"
