"""Each model against the control: the table that a paper needs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from deadheat.analysis.procedures import bayes
from deadheat.analysis.procedures.effects import effects
from deadheat.analysis.procedures.registry import PROCEDURES
from deadheat.analysis.procedures.roster import finite_or_none
from deadheat.analysis.tables.participation import marked
from deadheat.analysis.wording import figures, level
from deadheat.app.compare.judged import JudgedTable, title

COUNTS, REGIONS = ("wins", "ties", "losses"), ("better", "equivalent", "worse")
ENDS = ("estimate", "lower", "upper")


@dataclass(frozen=True, eq=False)
class AgainstControl:
    """Wins are the model's. A difference is the model's result less the control's."""

    judged: JudgedTable
    control: int

    @cached_property
    def procedure(self) -> str:
        return next(name for name in self.judged.procedures if PROCEDURES[name].pairwise)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each other model, in the verdict's order."""
        judged, data = self.judged, self.judged.data
        p_values = judged.verdict(self.procedure).p_values()
        assert p_values is not None
        columns: dict[str, Any] = {
            "model": data.models,
            **dict(zip(COUNTS, self._counts, strict=True)),
        }
        names = ("difference", "difference_lower", "difference_upper")
        columns |= dict(zip(names, self._difference, strict=True))
        columns["p_value"] = p_values[self.control]
        if self._chances is not None:
            columns |= dict(zip(REGIONS, self._chances.T, strict=True))
        order = [model for model in judged.standing.roster.order if model != self.control]
        return pd.DataFrame(columns).iloc[order].reset_index(drop=True)

    @property
    def _counts(self) -> list[np.ndarray]:
        if shared := self.judged.shared:
            excess, meet = shared.differences(self.control)
            return [(meet & found).sum(axis=0) for found in (excess > 0, excess == 0, excess < 0)]
        errors = self.judged.data.errors
        own = errors[:, [self.control]]
        return [found.sum(axis=0) for found in (errors < own, errors == own, errors > own)]

    @property
    def _difference(self) -> np.ndarray:
        """On the log scale, as a share of the control's geometric mean."""
        judged, found = self.judged, self.judged.effects
        if found.baseline != self.control:
            found = effects(
                judged.tallies, self.control, judged.alpha, judged.rules.seed, judged.shared
            )
        if found.relative:
            return found.ratio - 1
        return found.gain + 0.0 if found.higher_is_better else 0.0 - found.gain[[0, 2, 1]]

    @cached_property
    def _chances(self) -> np.ndarray | None:
        judged = self.judged
        if judged.margin is None or judged.data.weights is not None:
            return None
        if shared := judged.shared:
            pairs = (shared.pair(self.control, model) for model in range(judged.data.n_models))
            gains = [pair.units.table.errors[:, 0] for pair in pairs]
        else:
            values = judged.tallies.units.scaled.values
            gains = list(values[:, self.control] - values.T)
        return bayes.chances(gains, judged.margin, judged.rules.seed)

    def to_dict(self) -> dict[str, Any]:
        found = {}
        for row in self.table.to_dict("records"):
            ends = (row["difference"], row["difference_lower"], row["difference_upper"])
            own = {name: row[name] for name in (*COUNTS, "p_value")}
            own["difference"] = dict(zip(ENDS, map(finite_or_none, ends), strict=True))
            if "better" in row:
                own["bayes"] = {name: row[name] for name in REGIONS}
                likeliest = max(own["bayes"].values())
                own["bayes_mcse"] = (likeliest * (1 - likeliest) / bayes.DRAWS) ** 0.5
            found[row["model"]] = own
        return found

    @property
    def shown(self) -> pd.DataFrame:
        table, is_log = self.table, self.judged.effects.relative
        ends = table.filter(like="difference").to_numpy().T
        if is_log:
            mean, lower, upper = ([f"{100 * value:+.1f}" for value in row] for row in ends)
        else:
            mean, lower, upper = (figures(row, np.abs(ends).max(keepdims=True)) for row in ends)
        shown = {
            "Model": marked(self.judged.data, table["model"]),
            "Wins/ties/losses": table[list(COUNTS)].astype(str).agg("/".join, axis=1),
            "Difference %" if is_log else "Difference": mean,
            "Interval": [f"{low} to {high}" for low, high in zip(lower, upper, strict=True)],
            "p": [f"{p:.2g}" if p >= 1e-300 else "< 1e-300" for p in table["p_value"]],
        }
        chances = {
            name.title(): table[name].map("{:.2f}".format) for name in REGIONS if name in table
        }
        return pd.DataFrame(shown | chances)

    @property
    def key(self) -> str:
        judged = self.judged
        mean = "geometric mean" if judged.effects.relative else "mean"
        text = (
            f"Against the control {judged.rules.control}: each model's wins, ties and losses by "
            f"series; its {mean} less the control's, with a {level(judged.effects.alpha)} "
            "interval; "
            f"and the p-value of {title(self.procedure)}, corrected for {len(self.table):,} tests."
        )
        if self._chances is not None:
            return (
                f"{text} The chances that it is better, equivalent or worse are from the Bayesian "
                f"signed-rank test ({bayes.DRAWS:,} draws; ± {0.5 / bayes.DRAWS**0.5:.3f} at most)."
            )
        return text + " The Bayesian signed-rank test cannot take weights." * bool(judged.margin)
