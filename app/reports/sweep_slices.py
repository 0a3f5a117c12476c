"""A sweep's results, cut along one setting at a time through a reference cell."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from deadheat.analysis.procedures.registry import PROCEDURES
from deadheat.simulate.measures import MEASURES
from deadheat.simulate.results import VALUES

SIZES = {
    "n_models": "models",
    "n_series": "series",
    "n_padding": "padding entries",
    "n_windows": "windows",
    "gap": "gap in noise SDs",
}
LABELS = {"critical_distance": "Critical distance (mean ranks)"} | {
    name: measure.label for name, measure in MEASURES.items()
}
_TELLING_CHANCE = 0.6  # a chance near this has room to move either way


@dataclass(frozen=True, eq=False)
class Slices:
    """Settings other than sizes and the procedure are joined into one axis, `setting`."""

    results: pd.DataFrame

    @cached_property
    def table(self) -> pd.DataFrame:
        table = self.results.copy()
        others = [name for name in table if name not in [*SIZES, *VALUES, "procedure"]]
        varying = [name for name in others if table[name].nunique() > 1]
        table["setting"] = [
            ", ".join(
                _name(*pair) for pair in zip(varying, row[1:], strict=True) if pd.notna(pair[1])
            )
            for row in table[varying].itertuples(name=None)
        ]
        titles = {name: procedure.title for name, procedure in PROCEDURES.items()}
        table["procedure"] = table["procedure"].replace(titles)
        return table

    @cached_property
    def axes(self) -> list[str]:
        """The settings that vary."""
        known = [axis for axis in [*SIZES, "procedure", "setting"] if axis in self.table]
        return [axis for axis in known if self.table[axis].nunique() > 1]

    @cached_property
    def headline(self) -> str:
        present = set(self.table["measure"])
        return next(
            name for name in ("sole_winner", "best_leads", "false_claim") if name in present
        )

    @cached_property
    def reference(self) -> dict[str, Any]:
        """The least padded cell of the first setting whose headline chance can move most."""
        rows = self.table[self.table["measure"] == self.headline]
        for axis in ("setting", "procedure"):
            rows = rows[rows[axis] == rows[axis].iloc[0]]
        for axis in {"n_padding", "n_windows"} & set(rows):
            rows = rows[rows[axis] == rows[axis].min()]
        return rows.loc[(rows["estimate"] - _TELLING_CHANCE).abs().idxmin()].to_dict()

    def held(self, *free: str) -> dict[str, Any]:
        """The reference cell's values on all other axes."""
        held = {axis: self.reference[axis] for axis in self.axes if axis not in free}
        if "setting" in free and "n_padding" in held and self.table["padding"].nunique() > 1:
            held["n_padding"] = self.table["n_padding"].max()  # kinds of padding differ only then
        return held

    def along(self, *free: str) -> pd.DataFrame:
        rows = self.table
        for axis, value in self.held(*free).items():
            rows = rows[rows[axis] == value]
        return rows

    def describe(self, *free: str) -> str:
        """The cell in words, leaving out the `free` axes."""
        cell = self.reference | self.held(*free)
        shown = [axis for axis in [*SIZES, "procedure", "setting"] if axis in cell]
        return ", ".join(
            amount(axis, cell[axis]) for axis in shown if axis not in free and cell[axis] != ""
        )


def _name(key: str, value: Any) -> str:
    return str(value) if key in ("population", "field", "padding") else f"{key}={value}"


def amount(axis: str, value: Any) -> str:
    """A value on an axis, in words."""
    if axis == "gap":
        return f"a gap of {value:g}"
    if axis == "n_padding" and value == 0:
        return "no padding"
    if axis not in SIZES:
        return str(value)
    singular = {"n_padding": "padding entry", "n_windows": "window"}
    return f"{value:,} {singular[axis] if value == 1 else SIZES[axis]}"
