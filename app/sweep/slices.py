"""A sweep's results, cut along one setting at a time through a reference cell."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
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
# Settings in these groups show nothing until there is padding, or more than one window.
_SIZE_OF_GROUP = {"n_padding": "padding", "n_windows": "windows"}
_TELLING_CHANCE = 0.6  # a chance near this has room to move either way


@dataclass(frozen=True, eq=False)
class Slices:
    """Settings other than sizes and the procedure are joined into one axis, `setting`."""

    results: pd.DataFrame

    @cached_property
    def _varying(self) -> list[str]:
        others = [name for name in self.results if name not in [*SIZES, *VALUES, "procedure"]]
        return [name for name in others if self.results[name].nunique() > 1]

    @cached_property
    def table(self) -> pd.DataFrame:
        table, varying = self.results.copy(), self._varying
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
        if "prizes" in self.table and "podium_right" in present:
            return "podium_right"
        return next(
            name for name in ("sole_winner", "best_leads", "false_claim") if name in present
        )

    @cached_property
    def of_formats(self) -> list[str]:
        """The measures that only stages or two boards make worth showing."""
        formats, present = set(self.results.get("format", ())), set(self.table["measure"])
        boards = [name for name in ("public_leader_wins", "shake_up") if name in present]
        return ["evaluations"] * ("stages" in formats) + boards

    @cached_property
    def reference(self) -> dict[str, Any]:
        """The least padded cell of the first setting whose headline chance can move most."""
        rows = self.table[self.table["measure"] == self.headline]
        for axis in ("setting", "procedure"):
            rows = rows[rows[axis] == rows[axis].iloc[0]]
        for axis in _SIZE_OF_GROUP.keys() & set(rows):
            rows = rows[rows[axis] == rows[axis].min()]
        return rows.loc[(rows["estimate"] - _TELLING_CHANCE).abs().idxmin()].to_dict()

    def held(self, *free: str) -> dict[str, Any]:
        """The reference cell's values on all other axes."""
        cell = {axis: self.reference[axis] for axis in self.axes}
        for axis, group in _SIZE_OF_GROUP.items():
            differs = any(name.startswith(group) for name in self._varying)
            if "setting" in free and axis in cell and axis not in free and differs:
                del cell[axis]
                cell[axis] = self._at(cell | {"measure": self.headline})[axis].max()
        return {axis: value for axis, value in cell.items() if axis not in free}

    def _at(self, values: dict[str, Any]) -> pd.DataFrame:
        chosen = np.ones(len(self.table), bool)
        for column, value in values.items():
            chosen &= (self.table[column] == value).to_numpy(bool, na_value=False)
        return self.table[chosen]

    def moved(self, free: str) -> list[str]:
        """In words, where the cells along an axis stand apart from the reference cell."""
        held = self.held(free).items()
        return [amount(axis, value) for axis, value in held if value != self.reference[axis]]

    def along(self, *free: str) -> pd.DataFrame:
        return self._at(self.held(*free))

    def has_curve(self, axis: str) -> bool:
        """Merged runs may vary an axis only away from the reference cell."""
        return len(self.panel(self.headline, axis)[0]) > 1

    def panel(self, measure: str, *free: str) -> tuple[pd.DataFrame, str]:
        """One measure's rows and label. False claims show best at the smallest gap."""
        rows, label = self.along(*free), LABELS[measure]
        if measure == "false_claim" and "gap" in self.held(*free):
            rows = self.along(*free, "gap")
            gap = rows["gap"].min()
            rows, label = rows[rows["gap"] == gap], f"{label}, at {amount('gap', gap)}"
        return rows[rows["measure"] == measure], label

    def describe(self, *free: str) -> str:
        """The held cell in words, leaving out the `free` axes."""
        cell = self.reference | self.held(*free)
        return in_words({axis: value for axis, value in cell.items() if axis not in free})


def in_words(cell: dict[str, Any]) -> str:
    shown = [axis for axis in [*SIZES, "procedure", "setting"] if cell.get(axis, "") != ""]
    return ", ".join(amount(axis, cell[axis]) for axis in shown)


def _name(key: str, value: Any) -> str:
    is_group = key in ("population", "field", "padding", "format")
    shown = key if key.startswith("clusters.") else key.rpartition(".")[2]
    is_whole = isinstance(value, float) and value.is_integer() and key.startswith("format.")
    return str(value) if is_group else f"{shown}={int(value) if is_whole else value}"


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
