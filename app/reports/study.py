"""A study in the terminal and on disk."""

from pathlib import Path

from deadheat.console import stdout
from deadheat.output import publishing
from deadheat.reports.page import render
from deadheat.reports.terminal import terminal_table
from deadheat.studies.study import Study


def print_study(study: Study) -> None:
    stdout.print(study.title, style="bold")
    stdout.print("\n".join(study.summary))
    stdout.print(terminal_table(study.claims_table, text_columns=4))


def write_study(study: Study, out: str | Path, command: str) -> None:
    from deadheat.analysis.figures.style import save

    with publishing(out, command) as folder:
        for name, table in {"claims": study.claims_table, **study.tables}.items():
            # Six digits hide the last bits, in which processors may differ.
            table.to_csv(
                folder / f"{name}.csv", index=False, float_format="%.6g", lineterminator="\n"
            )
        figures = [
            (save(plate.draw(), folder, name), plate.caption)
            for name, plate in study.figures.items()
        ]
        page = render("study.html", title=study.title, study=study, figures=figures)
        for name, text in {**study.files, "report.html": page}.items():
            (folder / name).write_text(text, encoding="utf-8")
