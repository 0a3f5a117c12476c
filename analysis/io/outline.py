"""Finding the table in a grid of text: its header and rows, without titles and footnotes."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io.cells import Grid
from deadheat.analysis.io.frame import may_hold_blanks
from deadheat.analysis.io.names import LABELS
from deadheat.analysis.io.numerals import is_missing, looks_numeric
from deadheat.analysis.spelling import key
from deadheat.analysis.wording import counted, listing

HEAD = 100
_REMARK = re.compile(r"[#*(`]|(sources?|notes?|generated|exported|created|end of)\b|.*: ", re.I)
_RULE = re.compile(r"(:?[-=]+:?)?")  # as under a Markdown header
_BLANKS = " \t\r\n\xa0\u200b\u202f\ufeff"


@dataclass(frozen=True)
class Outline:
    header: list[str]
    columns: Grid
    row_numbers: np.ndarray
    titles: tuple[str, ...]
    notes: tuple[str, ...]


def outline(grid: Grid) -> Outline:
    """`grid` is emptied on the way, so that a large file is never held twice."""
    first_rows = [column[:HEAD].is_valid().to_pylist() for column in grid]
    lengths = np.sum(first_rows, axis=0)
    filled = _trim(grid)
    used = [column for column, cells in zip(grid, filled, strict=True) if cells.any()]
    grid.clear()
    if not used:
        raise InputError("it is empty.")
    filled = filled[filled.any(axis=1)]
    rows = np.flatnonzero(filled.any(axis=0))
    head = np.array([column[: rows[:HEAD][-1] + 1].to_pylist() for column in used], object).T
    rules = [row for row in rows[1:HEAD] if all(map(_RULE.fullmatch, head[row]))]
    rows, first = (np.setdiff1d(part, rules, True) for part in (rows, rows[:HEAD]))
    top = _header_position(head[first], rows)
    header, above, below = _header(head[first], top)
    if below - above > 1 and below < len(first) and not any(head[first[below], 1:]):
        header[0], below = head[first[below], 0], below + 1  # pandas gives the corner a third row
    titles, body = [" ".join(filter(None, head[row])) for row in rows[:above]], rows[below:]
    if (
        len(body)
        and body[0] < len(lengths)
        and _omits_corner(header, lengths[[rows[top], body[0]]])
    ):
        header = ["", *header[:-1]]
    remarks = _remarks(used[0], filled, body)
    texts = titles + used[0].take(remarks).to_pylist()
    body = np.setdiff1d(body, np.append(remarks, _repeated_headers(used, header, body)), True)
    if not len(body):
        raise InputError("it has no rows under the header.")
    quoted = listing(repr(textwrap.shorten(text, 80)) for text in texts)
    notes = (f"Left out {counted(len(texts), 'line')} of text: {quoted}.",) if texts else ()
    keep = [i for i, name in enumerate(header) if name or filled[i, body].any()]
    contiguous = body[-1] - body[0] + 1 == len(body)
    columns = [used[i][body[0] : body[-1] + 1] if contiguous else used[i].take(body) for i in keep]
    return Outline([header[i] for i in keep], columns, body + 1, tuple(texts), notes)


def _trim(grid: Grid) -> np.ndarray:
    """Strip every cell in place; return columns x rows, true where something is left."""
    filled = np.empty((len(grid), len(grid[0]) if grid else 0), bool)
    for position, column in enumerate(grid):
        text = column.fill_null("")
        grid[position] = pc.utf8_trim(text, _BLANKS) if may_hold_blanks(text) else text
        filled[position] = pc.binary_length(grid[position]).to_numpy()
    return filled


def _header_position(head: np.ndarray, rows: np.ndarray) -> int:
    """The first row that spans the table. Rows above it are titles."""
    filled = head != ""
    wide = filled[filled.sum(axis=1) >= min(2, filled.sum(axis=1).max())]
    core = np.flatnonzero(wide.mean(axis=0) >= 0.5)
    core = core if len(core) else np.flatnonzero(wide[0])
    spanned = filled[:, core[1:] if len(core) > 1 else core]
    top = int(spanned.sum(axis=1).argmax())
    numeric = [i for i in core if any(map(looks_numeric, head[top + 1 :, i]))]
    if not numeric:
        return top

    def is_heading(position: int) -> bool:
        return _is_heading(list(head[position, numeric]), head[position, core[0]])

    for below in range(top + 1, len(head)):
        if not is_heading(below):
            break
        if spanned[below].all() and rows[below] > rows[below - 1] + 1:
            top = below  # what stood above the gap was a block of `key, value` lines
    if is_heading(top):
        return top
    for above in reversed(range(top)):
        if filled[above].sum() > 1 and is_heading(above):
            return above
    raise InputError(
        f"row {rows[top] + 1} holds numbers where a header should be. "
        "Add a row above it that names the columns."
    )


def _header(head: np.ndarray, top: int) -> tuple[list[str], int, int]:
    """The names, with the first row of `head` that gives them and the first row after.

    Two rows are joined where the upper one groups names that repeat, or the lower one adds to each.
    """
    names = list(head[top])
    repeats = len(set(filter(None, names))) < sum(map(bool, names))
    if repeats and top and sum(map(bool, head[top - 1])) > 1:
        groups: Iterable[str] = accumulate(head[top - 1], lambda earlier, cell: cell or earlier)
        return [f"{a} {b}".strip() for a, b in zip(groups, names, strict=True)], top - 1, top + 1
    numeric = [i for i in range(len(names)) if any(map(looks_numeric, head[top + 2 :, i]))]
    cells = list(head[top + 1, numeric]) if numeric else []
    if (
        not numeric
        or list(head[top + 1]) == names
        or any(looks_numeric(c) or is_missing(c) for c in cells)
    ):
        return names, top, top + 1
    labels = np.delete(head[top + 1], numeric)
    if len(labels) and not any(labels):
        return [f"{a} {b}".strip() for a, b in zip(names, head[top + 1], strict=True)], top, top + 2
    if len(numeric) > 1 and not any(re.search(r"\d[.,]\d", cell) for cell in cells):
        raise InputError(
            f"a second header row ({listing(cells, 3)}) stands where results should start. "
            "Keep one row of column names, and leave missing results empty."
        )
    return names, top, top + 1


def _is_reserved(corner: str) -> bool:
    return key(corner) in LABELS


def _is_heading(cells: list[str], corner: str) -> bool:
    """Whether cells that stand over columns of numbers are names."""
    if _is_reserved(corner) or any(not looks_numeric(c) and not is_missing(c) for c in cells):
        return True
    whole = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    counting = len(whole) == len(cells) > 1 and all(b == a + 1 for a, b in pairwise(whole))
    return counting or (not corner and all(cells))


def _omits_corner(header: list[str], lengths: np.ndarray) -> bool:
    """R's write.table gives no cell to the column of row names."""
    return lengths[0] + 1 == lengths[1] and not header[-1] and not _is_reserved(header[0])


def _remarks(first: pa.ChunkedArray, filled: np.ndarray, body: np.ndarray) -> np.ndarray:
    """Comments and footnotes. A bare name among the rows is a series without results."""
    if len(filled) < 2:
        return body[:0]
    alone = filled[0, body] & (filled.sum(axis=0)[body] == 1)
    if alone.all():
        return body[:0]
    last = body[~alone][-1]
    footer = body[body > last]
    after_gap = footer[footer - last > np.arange(1, len(footer) + 1)]
    texts = zip(body[alone], first.take(body[alone]).to_pylist(), strict=True)
    marked = [r for r, text in texts if text.startswith("# ") or (r > last and _REMARK.match(text))]
    return np.union1d(after_gap, np.array(marked, int))


def _repeated_headers(columns: Grid, header: list[str], body: np.ndarray) -> np.ndarray:
    """Files joined end to end repeat their header."""
    rows = body[pc.equal(columns[-1], header[-1]).to_numpy()[body]]
    for column, name in zip(columns, header, strict=True):
        if len(rows):
            rows = rows[pc.equal(column.take(rows), name).to_numpy()]
    return rows
