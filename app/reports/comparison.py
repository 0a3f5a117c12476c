"""A comparison in the terminal, and as a folder with a report, figures and tables."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from deadheat.console import stdout
from deadheat.reports import comparison_text as text
from deadheat.reports.terminal import terminal_table

if TYPE_CHECKING:
    from deadheat.api.comparison import Comparison


def print_comparison(result: "Comparison") -> None:
    _print_lines(*result.sentences)
    _print_table(result.shown)
    _print_lines(text.VERDICT_KEY, "")
    for title, groups in text.group_lists(result).items():
        _print_lines(f"{title}:", *(f"  {group}" for group in groups), "")
    _print_lines(text.effects_key(result))
    _print_table(text.effects_table(result))
    _print_lines(*result.notes)


def _print_lines(*lines: str) -> None:
    for line in lines:
        stdout.print(line, soft_wrap=not stdout.is_terminal)


def _print_table(frame: pd.DataFrame) -> None:
    """Only a terminal has a width to fit; a pipe gets each row on one line."""
    table = terminal_table(frame)
    if not stdout.is_terminal:
        table.width = stdout.measure(table, options=stdout.options.update_width(10**6)).maximum
    stdout.print(table, crop=False)


def write_comparison(result: "Comparison", folder: Path) -> None:
    """Fill a folder that the caller is publishing."""
    from deadheat.analysis.figures.ranks import MOST_ROWS
    from deadheat.analysis.figures.style import save
    from deadheat.reports.comparison_views import views
    from deadheat.reports.page import render

    drawn = views(result)
    if result.data.n_models > MOST_ROWS:
        drawn = {"ranking": drawn["ranking"]}
    figures = {
        name: (save(view.draw().figure.figure, folder / "figures", name), view.caption)
        for name, view in drawn.items()
    }
    _write_tables(result, folder / "tables")
    verdict = json.dumps(result.to_dict(), indent=2, allow_nan=False)
    (folder / "verdict.json").write_text(verdict + "\n", encoding="utf-8")
    title = f"{result.data.n_models:,} models on {result.data.n_series:,} series"
    page = render("comparison.html", title=title, result=result, text=text, figures=figures)
    (folder / "report.html").write_text(page, encoding="utf-8")


def _write_tables(result: "Comparison", folder: Path) -> None:
    from deadheat.reports.tables import write_csv, write_tables

    exact = result.table
    effects = exact.filter(regex="^(win_rate|skill)").columns
    write_tables(exact.drop(columns=effects), result.shown, folder, "ranking")
    write_tables(exact[["model", *effects]], text.effects_table(result), folder, "skill")
    for procedure in ("nemenyi", *result.pairwise):
        p_values = result.p_values(procedure).reset_index(names="model", allow_duplicates=True)
        write_csv(p_values, folder / f"{procedure}-p-values.csv")
