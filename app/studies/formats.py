"""What ignoring clusters, peeking and an open board do to false claims, and the remedies' cost."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from deadheat.analysis.figures.curves import log_axis, plot_curve
from deadheat.analysis.figures.style import MUTED
from deadheat.app.rendering import console
from deadheat.app.studies.curves import BANDS, curve, quoted, titled
from deadheat.app.studies.study import Claim, Plate, Study
from deadheat.app.sweep.function import sweep

ALPHA, GAP = 0.05, 0.28
BASE: dict[str, Any] = {
    **{"population": "normal", "field": "flat", "gap": [0, GAP], "procedures": "confidence_set"},
    **{"n_models": 10, "n_series": 400, "n_padding": 0, "replications": 10_000, "seed": 0},
}


class Mistake(NamedTuple):
    """`key` is the setting that takes the `values`. The remedy's settings add to the mistake's."""

    title: str
    axis: str
    key: str
    values: tuple[int, ...]
    settings: dict[str, Any]
    remedy: dict[str, Any]
    labels: tuple[str, str]


MISTAKES = {
    "clusters": Mistake(
        "Related series pass for independent evidence",
        "Series in each cluster",
        "clusters.size",
        (1, 2, 4, 8, 20),
        {"clusters.ignored": True},
        {"clusters.ignored": False},
        ("Every series is tested", "Each cluster counts once"),
    ),
    "peeking": Mistake(
        "Every look at the whole alpha is another chance of a false claim",
        "Looks",
        "format.count",
        (1, 2, 3, 5, 10, 20),
        {"format": "stages", "format.spend": False},
        {"format.spend": True},
        ("Each look takes the whole alpha", "Alpha is spent over the looks"),
    ),
    "submissions": Mistake(
        "On an open board, submitting often passes for being better",
        "Submissions by the runner-up",
        "format.submissions",
        (1, 3, 10, 30, 100, 1000),
        {"format": "public_private", "format.who": 2, "format.public": 1},
        {"format.public": 0.3},
        ("The public board decides", "70% of the series are private"),
    ),
}
_PANELS = {
    "false_claim": "Chance of a false claim, among equals",
    "sole_winner": "Chance that the true best is sole winner",
    "evaluations": "Evaluations, with a true best",
}


def run(*, progress: bool = True) -> Study:
    total = 2 * sum(len(each.values) for each in MISTAKES.values())
    with console.progress("Simulating", total, progress) as advance:
        tables = {}
        for name, mistake in MISTAKES.items():
            tables[name] = pd.concat(_simulate(mistake), ignore_index=True)
            advance(2 * len(mistake.values))
    design = (
        f"{BASE['n_models']} entries with normal noise on {BASE['n_series']} series, judged by the "
        f"confidence set at {ALPHA:.0%}. They are equal, or one is {GAP} noise SDs ahead"
    )
    return Study(
        name="formats",
        title="Three ways to a false claim, and what avoiding each costs",
        summary=(
            f"The simulation has {design}. ± is one Monte Carlo standard error.",
            *(_finding(MISTAKES[name], rows) for name, rows in tables.items()),
        ),
        claims=tuple(c for name, rows in tables.items() for c in _claims(MISTAKES[name], rows)),
        tables=tables,
        figures={
            name: Plate(f"{design}. {BANDS}", partial(_draw, MISTAKES[name], rows))
            for name, rows in tables.items()
        },
        credit="The claims are those of statistical theory. The spending of alpha follows Lan and "
        "DeMets (1983).",
    )


def settings(mistake: Mistake, value: int, is_remedied: bool) -> dict[str, Any]:
    return BASE | mistake.settings | (mistake.remedy if is_remedied else {}) | {mistake.key: value}


def _simulate(mistake: Mistake) -> Iterator[pd.DataFrame]:
    for is_remedied in (False, True):
        for value in mistake.values:
            rows = sweep(**settings(mistake, value, is_remedied))
            wanted = rows["measure"].isin(_PANELS) & (
                (rows["gap"] == 0) == (rows["measure"] == "false_claim")
            )
            rows = rows[wanted].assign(remedied=is_remedied, size=value)
            yield rows[["remedied", "size", "gap", "measure", "estimate", "mcse", "replications"]]


def _line(rows: pd.DataFrame, measure: str, is_remedied: bool) -> pd.DataFrame:
    return curve(rows, "size", measure=measure, remedied=is_remedied)


def _finding(mistake: Mistake, rows: pd.DataFrame) -> str:
    last = mistake.values[-1]
    wrong, right = (quoted(_line(rows, "false_claim", each), last) for each in (False, True))
    power = quoted(_line(rows, "sole_winner", True), last)
    return (
        f"With {last:,} {mistake.axis.lower()}, false claims reach {wrong} if "
        f"{mistake.labels[0].lower()}, and "
        f"{right} if {mistake.labels[1].lower()}. The true best is then sole winner {power} of the "
        f"time, against {quoted(_line(rows, 'sole_winner', False), 1)} in the ideal competition."
    )


def _claims(mistake: Mistake, rows: pd.DataFrame) -> Iterator[Claim]:
    for is_remedied, label in zip((False, True), mistake.labels, strict=True):
        claims = _line(rows, "false_claim", is_remedied)
        worst = claims["estimate"].idxmax()
        is_above = bool((claims["estimate"] - 4 * claims["mcse"] > ALPHA).any())
        yield Claim(
            f"{label}: false claims {'stay at' if is_remedied else 'pass'} alpha",
            "yes",
            f"at most {quoted(claims, float(worst))}",
            is_above != is_remedied,
        )


def _draw(mistake: Mistake, rows: pd.DataFrame) -> Figure:
    saves = rows.query("measure == 'evaluations'")["estimate"].nunique() > 1
    measures = [*_PANELS][: 2 + saves]
    figure = titled(mistake.title, 3.4 * len(measures) + 1.2, 3.8)
    panels = figure.subplots(1, len(measures))
    for ax, measure in zip(panels, measures, strict=True):
        for style, is_remedied in ((1, False), (0, True)):
            plot_curve(ax, _line(rows, measure, is_remedied), style, mistake.labels[is_remedied])
        ax.set_title(_PANELS[measure], fontsize=10, loc="left")
        ax.set(xlabel=mistake.axis, ylim=(0, 1.02 if measure == "sole_winner" else None))
        log_axis(ax, mistake.values)
    panels[0].axhline(ALPHA, color=MUTED, linestyle="--", linewidth=1, label="Alpha")
    legend = panels[0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside lower center", ncols=3, frameon=False)
    return figure
