"""The files that present a sweep."""

import pandas as pd

from deadheat.app.rendering.page import render
from deadheat.app.sweep import summary
from deadheat.app.sweep.figures import drawn
from deadheat.app.sweep.slices import LABELS, Slices
from deadheat.simulate.results import results_table

_MOST_ROWS = 5_000
_TERMS = {
    "Gap": (
        "gap",
        "How far the best model is ahead of the runner-up, in standard deviations of one model's "
        "noise on one series.",
    ),
    "Field": (
        "field",
        "How the other models stand: level with the runner-up in a flat field, or each a gap "
        "further behind on a ladder.",
    ),
    "Padding": (
        "n_padding",
        "Entries added to the models, such as hopeless ones or copies. They cannot be the best, "
        "but they can change the verdict.",
    ),
    "Contenders": (
        "measure",
        "The entries that the test cannot rule out as the best. A sole winner is the only one.",
    ),
}


def report_files(rows: pd.DataFrame) -> dict[str, bytes]:
    """`results.csv`, `report.html` and the figures, by their paths within a run's folder."""
    results = results_table(rows)
    slices = Slices(results)
    figures = drawn(slices)
    repeats = {"evaluations", "podium_right"} - {slices.headline, *slices.of_formats}
    rows = slices.table[~slices.table["measure"].isin(repeats)]
    cells = summary.wide(rows.head(_MOST_ROWS), slices.axes, list(LABELS))
    page = render(
        "sweep/page.html",
        title="How the verdict shifts with the design",
        findings=summary.findings(slices),
        footnote=summary.footnote(results),
        held=summary.held(slices),
        terms={term: text for term, (key, text) in _TERMS.items() if _is_used(results, key)},
        start=[str(slices.reference[axis]) for axis in slices.axes],
        short_table=summary.short_table(slices),
        figures=[(images["svg"], caption) for images, caption in figures.values()],
        cells=cells,
        is_cut=len(rows) > _MOST_ROWS,
        columns={summary.COLUMNS.get(name, name): label for name, label in LABELS.items()},
    )
    files = {
        f"figures/{name}.{suffix}": content
        for name, (images, _) in figures.items()
        for suffix, content in images.items()
    }
    table = results.to_csv(index=False, lineterminator="\n")
    return files | {"report.html": page.encode(), "results.csv": table.encode()}


def _is_used(results: pd.DataFrame, column: str) -> bool:
    return column in results and (column != "n_padding" or bool(results[column].any()))
