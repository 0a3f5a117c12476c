"""Tables as CSV, Markdown and LaTeX, in which users' text stays text."""

import re
import unicodedata
from collections.abc import Callable
from pathlib import Path

import pandas as pd

_FORMULA = r"^(\s*[=+\-@]|[\t\r])"
_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"},
    **{"[": "{[}", "]": "{]}", "*": "{*}", '"': "''", "−": "-", "–": "--", "—": "---"},
}
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
# The letters beyond ASCII that pdflatex sets with its default fonts.
_ACCENTED = (
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ"
    "ĂăĆćČčĎďĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž±×°µ²³€£‘’“”"
)


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = frame.rename(columns=inert)
    for position, dtype in enumerate(safe.dtypes):
        if dtype.kind == "O":
            cells = safe.iloc[:, position]
            risky = [c for c in cells.unique() if isinstance(c, str) and inert(c) != c]
            if risky:
                safe.isetitem(position, cells.astype(object).replace({c: inert(c) for c in risky}))
    safe.to_csv(path, index=False, lineterminator="\n")


def inert(cell: object) -> object:
    is_formula = isinstance(cell, str) and re.match(_FORMULA, cell)
    return f"'{cell}" if is_formula else cell


def markdown_text(text: str) -> str:
    text = " ".join(text.split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"([\\`*_\[\]|$~])", r"\\\1", text)


def latex_text(text: str) -> str:
    letters = unicodedata.normalize("NFC", " ".join(text.split()))
    return "".join(map(_latex_letter, re.sub(r"-(?=-)", "-\0", letters)))


def _latex_letter(letter: str) -> str:
    if letter == "\0":  # parts two hyphens, which would become a dash
        return "{}"
    if letter in _GREEK:
        name = unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
        return f"$\\{name.title() if letter.isupper() else name.lower()}$"
    if letter in _LATEX or " " <= letter <= "~" or letter in _ACCENTED:
        return _LATEX.get(letter, letter)
    return rf"\unicodeletter{{{ord(letter):04X}}}"


def _cells(frame: pd.DataFrame, escape: Callable[[str], str]) -> list[list[str]]:
    rows = [frame.columns, *frame.itertuples(index=False, name=None)]
    return [[escape(str(cell)) for cell in row] for row in rows]


def to_markdown(frame: pd.DataFrame, text_columns: int = 1) -> str:
    """`frame` is already formatted for reading; its first `text_columns` align left."""
    header, *rows = _cells(frame, markdown_text)
    rule = [":--" if position < text_columns else "--:" for position in range(len(header))]
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])


def to_latex(frame: pd.DataFrame, text_columns: int = 1) -> str:
    """A `tabular` that needs no package. Long text wraps."""
    header, *rows = _cells(frame, latex_text)
    columns = "".join(
        "r" if i >= text_columns else "p{5cm}" if any(len(row[i]) > 32 for row in rows) else "l"
        for i in range(len(header))
    )
    top, *body = [" & ".join(row) + r" \\" for row in [header, *rows]]
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", top, r"\hline", *body, r"\hline"]
    if any(r"\unicodeletter" in line for line in lines):
        # XeTeX and LuaTeX set any letter; pdflatex shows its code point rather than stop.
        letter = r'\ifdefined\Umathcode\char"#1\relax\else{[U+#1]}\fi'
        lines.insert(0, rf"\providecommand{{\unicodeletter}}[1]{{{letter}}}%")
    return "\n".join([*lines, r"\end{tabular}", ""])


def write_tables(
    exact: pd.DataFrame, shown: pd.DataFrame, folder: Path, name: str, text_columns: int = 1
) -> None:
    """`name`.csv from the exact values; `name`.md and `name`.tex from those formatted to read."""
    folder.mkdir(parents=True, exist_ok=True)
    write_csv(exact, folder / f"{name}.csv")
    (folder / f"{name}.md").write_text(to_markdown(shown, text_columns), encoding="utf-8")
    (folder / f"{name}.tex").write_text(to_latex(shown, text_columns), encoding="utf-8")
