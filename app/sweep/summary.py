"""A sweep's findings in words, and as a short table."""

import math
from pathlib import Path

import pandas as pd

from deadheat.app.rendering import console
from deadheat.app.rendering.terminal import print_table
from deadheat.app.sweep.slices import LABELS, SIZES, Slices, amount, in_words

COLUMNS = {
    "critical_distance": "Critical distance",
    "friedman_rejects": "Friedman rejects",
    "best_leads": "Best leads",
    "runner_up_beaten": "Runner-up beaten",
    "sole_winner": "Sole winner",
    "best_kept": "Best kept",
    "n_contenders": "Contenders",
    "n_groups": "Groups",
    "false_claim": "False claim",
    "evaluations": "Evaluations",
    "public_leader_wins": "Public leader wins",
    "shake_up": "Shake-up",
    "podium_right": "Podium right",
}
_AXIS_COLUMNS = {"n_padding": "Padding", "gap": "Gap"}
_CHANGE = "with"
_ROWS_PER_AXIS = 6


def with_error(estimate: float, mcse: float) -> str:
    """The error is rounded up, so that it shows as zero only when it is."""
    digits = 3 if estimate <= 1 else 2 if estimate < 200 else 0
    return f"{estimate:.{digits}f}±{math.ceil(mcse * 10**digits) / 10**digits:.{digits}f}"


def change(slices: Slices, axis: str) -> str | None:
    """What happens to the headline measure from one end of an axis to the other."""
    if not slices.has_curve(axis):
        return None
    rows = slices.panel(slices.headline, axis)[0].sort_values(axis if axis in SIZES else "estimate")
    first, last = rows.iloc[0], rows.iloc[-1]
    rise = last["estimate"] - first["estimate"]
    if axis not in SIZES:
        verb = "runs"
    elif abs(rise) <= 2 * math.hypot(first["mcse"], last["mcse"]):
        verb = "barely moves,"
    else:
        verb = "rises" if rise > 0 else "falls"
    start, end = (
        f"{with_error(row['estimate'], row['mcse'])} with {amount(axis, row[axis])}"
        for row in (first, last)
    )
    return f"{verb} from {start} to {end}"


def findings(slices: Slices) -> list[str]:
    cell = slices.reference
    measure = LABELS[slices.headline].lower()
    sentences = [
        f"The {measure} is {with_error(cell['estimate'], cell['mcse'])} ({slices.describe()})."
    ]
    for axis in slices.axes:
        if words := change(slices, axis):
            moved = " and ".join(slices.moved(axis))
            sentences.append(f"With {moved} it {words}." if moved else f"It {words}.")
    claims = slices.table[slices.table["measure"] == "false_claim"]
    if len(claims) > 1 and claims["estimate"].any():
        worst = claims.loc[claims["estimate"].idxmax()].to_dict()
        chance = with_error(worst["estimate"], worst["mcse"])
        sentences.append(f"A false claim is most likely, at {chance}, with {in_words(worst)}.")
    return sentences


def wide(rows: pd.DataFrame, axes: list[str], measures: list[str]) -> pd.DataFrame:
    """One row for each combination of `axes`, ready to read."""
    axes = axes or ["n_models", "n_series"]
    cells: dict[tuple, dict[str, str]] = {}
    for *cell, measure, estimate, mcse in rows[[*axes, *("measure", "estimate", "mcse")]].values:
        if measure in measures:
            exact = measure == "critical_distance"
            text = f"{estimate:.3f}" if exact else with_error(estimate, mcse)
            cells.setdefault(tuple(cell), {})[COLUMNS.get(measure, measure)] = text
    names = [_AXIS_COLUMNS.get(axis, SIZES.get(axis, axis).capitalize()) for axis in axes]
    values = pd.DataFrame(list(cells.values())).fillna("")
    ordered = [name for name in (COLUMNS.get(each, each) for each in measures) if name in values]
    return pd.concat([pd.DataFrame(list(cells), columns=names), values[ordered]], axis=1)


def short_table(slices: Slices) -> pd.DataFrame:
    """The reference cell, changed along one axis at a time."""
    pieces = []
    for axis in slices.axes:
        rows = slices.along(axis)
        rows = rows[rows[axis].isin(spread(list(rows[axis].unique()), _ROWS_PER_AXIS))]
        moved = slices.moved(axis)
        changes = [", ".join([amount(axis, value), *moved]) for value in rows[axis]]
        pieces.append(rows.assign(**{_CHANGE: changes}))
    has_words = {"procedure", "setting"} & set(slices.axes)
    beside = ["false_claim"] if has_words else ["n_groups", "critical_distance"]
    beside = [*slices.of_formats, "false_claim"] if slices.of_formats else beside
    measures = list(dict.fromkeys([slices.headline, "n_contenders", *beside]))
    return wide(pd.concat(pieces or [slices.table]), [_CHANGE] if pieces else [], measures)


def held(slices: Slices) -> str:
    """The key to `short_table`."""
    opening = "Each row changes one thing in this design" if slices.axes else "The design"
    return f"{opening}: {slices.describe()}."


def spread(values: list, most: int) -> list:
    """At most `most` of the values, evenly spaced from the first to the last."""
    if len(values) <= most:
        return values
    return [values[round(step * (len(values) - 1) / (most - 1))] for step in range(most)]


def footnote(results: pd.DataFrame) -> str:
    counts = " to ".join(
        dict.fromkeys(f"{n:,}" for n in results["replications"].agg(["min", "max"]))
    )
    fixed = [
        f"{key} {results[key].iloc[0]}"
        for key in results
        if key.startswith(("population", "field", "padding", "format", "clusters", "prizes"))
        and results[key].nunique(dropna=False) == 1
    ]
    return f"± is one Monte Carlo standard error. {'; '.join([f'{counts} replications', *fixed])}."


def show(results: pd.DataFrame, folder: Path) -> None:
    slices = Slices(results)
    for sentence in findings(slices):
        console.stdout.print(sentence, soft_wrap=True)
    console.stdout.print(held(slices), soft_wrap=True)
    print_table(short_table(slices))
    console.stdout.print(footnote(results), soft_wrap=True)
    console.stdout.print(f"All cells and figures: {folder / 'report.html'}", soft_wrap=True)
