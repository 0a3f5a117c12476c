"""A comparison's tables, formatted for reading, and the sections of its report."""

import re

import numpy as np
import pandas as pd

from deadheat.analysis.procedures import standings
from deadheat.analysis.procedures.ranking import MOST_ROWS
from deadheat.analysis.procedures.registry import CONVENTIONAL, RECOMMENDED
from deadheat.analysis.tables.participation import MARK, leaks, marked, own_results
from deadheat.analysis.wording import figures, level, listing, spans
from deadheat.app.compare import exact, headline
from deadheat.app.compare.control import AgainstControl
from deadheat.app.compare.judged import JudgedTable, pairwise, title
from deadheat.app.compare.judgement import Section
from deadheat.app.compare.text import can_claim

MOST_GROUPS_IN_WORDS, MOST_SCATTERS, MOST_RESULTS_SHOWN = 12, 6, 20_000
MOST_IN_EVERY_VIEW = (
    60  # models; past it, eight more views of the same ranks only lengthen the page
)
_COLUMNS = {"mean_rank": "Mean rank", "mean": "Mean", "geometric_mean": "Geo. mean"}


def verdict_key(result: JudgedTable) -> str:
    places = f", with their {level(result.alpha)} intervals" * (RECOMMENDED in result.procedures)
    groups = " Groups are Nemenyi's: none holds two that differ." * can_claim(result, CONVENTIONAL)
    leaked = f" {MARK} marks a model with results flagged as trained on." * bool(
        leaks(result.data).any()
    )
    return (
        f"Places are by {headline.measure(result)}{places}. 'in' marks who may be the best."
        f"{groups}{leaked}"
    )


def verdict_table(result: JudgedTable) -> pd.DataFrame:
    """The verdict's own measure and result come first."""
    values, order = exact.table(result), result.standing.roster.order
    shown = {"Model": marked(result.data, values["model"]), "Place": values["place"]}
    if "best_place" in values:
        shown["Interval"] = spans(values["best_place"], values["worst_place"])
    means = {"Mean rank": values["mean_rank"].map("{:.2f}".format)}
    for name in [*result.means][1:]:
        means[_COLUMNS[name]] = figures(values[name].to_numpy())
    marks = {}
    for procedure in dict.fromkeys([result.decisive, *reversed(result.procedures)]):
        sides = result.verdict(procedure).sides()
        contends = np.where(values[procedure], "in", "")
        marks[title(procedure)] = contends if sides is None else sides[order]
    own, decisive = _COLUMNS[own_mean(result)], title(result.decisive)
    if "relative_skill" in values:
        shown["Relative skill"] = values["relative_skill"].map("{:.3f}".format)
    shown |= {own: means[own], decisive: marks[decisive]} | means | marks
    if "participation" in values:  # rounded down, so that 100 means every result
        shown["Took part %"] = (np.floor(1000 * values["participation"] + 1e-9) / 10).map(
            "{:g}".format
        )
    if not can_claim(result, CONVENTIONAL):
        return pd.DataFrame(shown).drop(columns=title(CONVENTIONAL), errors="ignore")
    first, last = np.array(result.ranking.spans).T
    places = np.argsort(result.ranking.order)[order]
    shown["Groups"] = spans(last.searchsorted(places) + 1, first.searchsorted(places, "right"))
    return pd.DataFrame(shown)


def own_mean(result: JudgedTable) -> str:
    """Which of the `means` the verdict goes by."""
    if result.is_by_rank:
        return "mean_rank"
    return "geometric_mean" if result.scaled.name == "log" else "mean"


def against(result: JudgedTable) -> str:
    baseline = result.effects.baseline
    return "the field" if baseline is None else result.data.models[baseline]


def effects_key(result: JudgedTable) -> str:
    skill = f"how much better its {'geometric ' * result.effects.relative}mean is"
    overall = "" if result.baseline is None else " Last, how often it beats any other model."
    return (
        f"Against {against(result)}: how often a model wins, and {skill}, "
        f"with {level(result.effects.alpha)} intervals from resampling the "
        f"{'clusters' if result.data.cluster else 'series'}.{overall}"
    )


def effects_table(result: JudgedTable) -> pd.DataFrame:
    order, effects = result.standing.roster.order, result.effects
    win_rate, overall = (
        [[f"{100 * v:.1f}" for v in row[order]] for row in rates]
        for rates in (effects.win_rate, effects.win_rate_all)
    )
    if effects.relative:
        skill = [[f"{100 * v:.1f}" for v in row[order]] for row in effects.skill]
    else:
        largest = np.abs(effects.skill).max(keepdims=True)
        skill = [figures(row[order], largest) for row in effects.skill]
    rows = [
        (model, win[0], f"{win[1]} to {win[2]}", gain[0], f"{gain[1]} to {gain[2]}")
        for model, win, gain in zip(
            marked(result.data, result.standing.roster.names()),
            np.transpose(win_rate),
            np.transpose(skill),
            strict=True,
        )
    ]
    unit = "Skill %" if effects.relative else "Mean gain"
    table = pd.DataFrame(rows, columns=["Model", "Win rate %", "Interval", unit, "Interval"])
    if result.baseline is not None:
        table.insert(5, "Against all %", overall[0])
        table.insert(6, "Interval", [*map(" to ".join, zip(*overall[1:], strict=True))], True)
    return table


def series_table(result: JudgedTable) -> pd.DataFrame:
    """Each result, with its SD over rounds or repeats where there are any."""
    order = result.standing.roster.order
    means, spreads = (values[:, order] for values in own_results(result.data))
    rows = []
    for name, own, spread in zip(
        result.data.series, means * standings.sign(result.data), spreads, strict=True
    ):
        cells = zip(figures(own), figures(spread, own), own, spread, strict=True)
        texts = ["" if np.isnan(v) else a if np.isnan(s) else f"{a} ± {b}" for a, b, v, s in cells]
        rows.append([name, *texts])
    return pd.DataFrame(
        rows, columns=["Series", *marked(result.data, result.data.models_at(order))]
    )


def _of_control(result: JudgedTable, control: AgainstControl | None) -> list[Section]:
    if control is None:
        return []
    scatters = [f"scatter-{name}" for name in list(scatter_names(control))[:MOST_SCATTERS]]
    found = [Section("Against the control", scatters, [control.key], control.shown, "control")]
    if result.data.errors.size > MOST_RESULTS_SHOWN:
        return found
    key = ["Each model's result, ± its SD over rounds or repeats where there are any."]
    return [*found, Section("Series by series", (), key, series_table(result), "series", False)]


def scatter_names(control: AgainstControl) -> dict[str, str]:
    """Each other model, best first, by a name that is safe for a file."""
    found: dict[str, str] = {}
    for position, model in enumerate(control.table["model"], 1):
        name = re.sub(r"[^A-Za-z0-9]+", "-", model).strip("-")[:60]
        is_free = name and name.lower() not in map(str.lower, found)
        found[name if is_free else f"{name}_{position}"] = model
    return found


def sections(
    result: JudgedTable, control: AgainstControl | None, more: list[Section]
) -> list[Section]:
    among_all = [
        n for n in pairwise(result) if n != CONVENTIONAL and result.verdict(n).sides() is None
    ]
    found = [
        Section("Ranking", ["verdict"], [verdict_key(result)], verdict_table(result), "ranking"),
        *more,
        *(_groups(result, procedure) for procedure in among_all),
        Section(
            "How large the differences are",
            ["skill"],
            [effects_key(result)],
            effects_table(result),
            "skill",
        ),
    ]
    if not can_claim(result, RECOMMENDED):  # resampling so few series gives no valid interval
        points = effects_table(result).drop(columns="Interval")
        key = [f"{effects_key(result).rpartition(', with')[0]}."]
        found[-1] = found[-1]._replace(views=(), lines=key, table=points)
    found += _of_control(result, control)
    pairs = Section("Pair by pair", ["*pairwise"], name="pairs")
    if result.data.n_models > MOST_ROWS:
        both = found[0]._replace(views=["verdict", "ranking"])
        return [
            both,
            *(section._replace(views=()) for section in found[1:]),
            pairs._replace(views=()),
        ]
    others = ["ranking", "demsar", "groups", "mcb*", "nemenyi-*", "anom"]
    others = others[:1] if result.data.n_models > MOST_IN_EVERY_VIEW else others
    return [
        *found,
        pairs,
        *[Section("The conventional view: mean ranks", others)] * result.can_run(CONVENTIONAL),
    ]


def _groups(result: JudgedTable, procedure: str) -> Section:
    """The table cannot show a pairwise procedure's groups, which may skip ranks."""
    groups = result.groups(procedure)
    lines = ["Too many to list: see the heat map in the report."]
    if groups is not None and len(groups) <= MOST_GROUPS_IN_WORDS:
        lines = [f"{i + 1}. {listing(group, len(group))}" for i, group in enumerate(groups)]
    return Section(f"{title(procedure)} groups", [f"{procedure}-groups"], lines)
