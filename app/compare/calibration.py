"""What a comparison of quantiles shows beside its verdict: coverage, and WIS by part."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from deadheat.analysis.scoring.calibration import COVERAGE, PARTS
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.analysis.tables.participation import pooled_cells, rows_of
from deadheat.analysis.wording import figures
from deadheat.app.compare.judgement import Section

if TYPE_CHECKING:
    from deadheat.analysis.figures.ranks import View

_COVERAGE_KEY = (
    "The percent of actuals inside each central interval, over a model's own forecasts. It should "
    "be near the column's heading. It plays no part in the ranking."
)
_PARTS_KEY = (
    "The score, split into penalties for wide intervals and for forecasts above or below the "
    "actual. A model with gaps is scored on fewer forecasts than its rivals."
)


@dataclass(frozen=True, eq=False)
class Reliability:
    """`coverage` is models x nominal percents and `parts` models x parts. Either may be empty."""

    coverage: pd.DataFrame
    parts: pd.DataFrame

    @classmethod
    def of(cls, means: pd.DataFrame, order: Sequence[str]) -> Self:
        """From each model's mean of the cells that scoring gave."""
        means = means.reindex(order).rename_axis("model").dropna(axis=1, how="all")
        coverage = means[[name for name in means if str(name).startswith(COVERAGE)]]
        coverage = coverage.rename(columns=lambda name: name.removeprefix(COVERAGE))
        parts = means[[name for name in PARTS if name in means]]
        return cls(coverage.dropna(how="all"), parts.dropna(how="all"))

    @classmethod
    def of_table(cls, table: ErrorTable, order: Sequence[str]) -> Self:
        names = [n for n in rows_of(table).cells if n.startswith(COVERAGE) or n in PARTS]
        means = {name: pooled_cells(table, name) for name in names}
        return cls.of(pd.DataFrame(means, list(table.models)), order)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        totals = self.parts.assign(total=self.parts.sum(axis=1))
        found = {"coverage": self.coverage, "parts": totals}
        return {name: table.reset_index() for name, table in found.items() if len(table)}

    def to_dict(self) -> dict[str, Any]:
        keys = {"coverage": "coverage", "parts": "wis_parts"}
        return {
            keys[name]: {m: row.dropna().to_dict() for m, row in t.set_index("model").iterrows()}
            for name, t in self.tables.items()
        }

    @property
    def sections(self) -> list[Section]:
        found, tables = [], self.tables
        if "coverage" in tables:
            shown = self.coverage.map(lambda share: "" if pd.isna(share) else f"{100 * share:.0f}")
            shown = shown.add_suffix("%").rename_axis("Model").reset_index()
            found.append(Section("Coverage", ["coverage"], [_COVERAGE_KEY], shown, "coverage"))
        if "parts" in tables:
            shown = tables["parts"].rename(columns=str.capitalize)
            for name in shown.columns[1:]:
                shown[name] = figures(
                    shown[name], shown["Total"].to_numpy() if name != "Total" else None
                )
            found.append(Section("WIS by part", ["parts"], [_PARTS_KEY], shown, "parts"))
        return found

    @property
    def views(self) -> dict[str, "View"]:
        from deadheat.analysis.figures.calibration import plot_coverage, plot_parts
        from deadheat.analysis.figures.ranks import View

        nominal = self.coverage.rename(columns=float)
        found = {
            "coverage": View(
                partial(plot_coverage, nominal), "Coverage against its nominal level."
            ),
            "parts": View(partial(plot_parts, self.parts), "The three parts of each model's WIS."),
        }
        return {name: found[name] for name in self.tables}
