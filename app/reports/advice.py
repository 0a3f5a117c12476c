"""Advice in the terminal, and as a folder with a report, power curves and a protocol."""

from pathlib import Path
from typing import TYPE_CHECKING

from deadheat.reports import advice_text as text
from deadheat.reports.terminal import print_lines, print_table

if TYPE_CHECKING:
    from deadheat.api.advice import Advice


def print_advice(advice: "Advice") -> None:
    for sentence in advice.sentences:
        print_lines(sentence, "")
    for title, frame in text.tables(advice):
        print_lines(title)
        print_table(frame)
    print_lines("Assumed:", *(f"- {assumption}" for assumption in advice.assumptions))


def write_advice(advice: "Advice", folder: Path) -> None:
    """Fill a folder that the caller is publishing. A goal out of reach gets no protocol."""
    from deadheat.analysis.figures.style import save
    from deadheat.reports import protocol
    from deadheat.reports.advice_figures import CAPTION
    from deadheat.reports.page import render
    from deadheat.reports.tables import write_csv, write_json

    write_csv(advice.curves, folder / "power_curves.csv")
    svg = save(advice.plot(), folder, "power_curves")
    content = {"result": advice, "text": text, "svg": svg, "caption": CAPTION}
    write_json(advice.to_dict(), folder / "advice.json")
    files = {"report.html": render("advice.html", title="Sizing the competition", **content)}
    if advice.has_design:
        files["protocol.html"] = render(
            "protocol.html", title="Competition protocol", protocol=protocol, **content
        )
    for name, written in files.items():
        (folder / name).write_text(written, encoding="utf-8")
