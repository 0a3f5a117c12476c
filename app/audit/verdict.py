"""The audit of the verdict itself: what would overturn it, and whether any grouping would."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from deadheat.analysis.audit.series import Overturn, series_to_overturn
from deadheat.analysis.audit.subsets import MOST_MIXES, Subset, largest_subset
from deadheat.analysis.rules.clusters import grouped, groupings, runs
from deadheat.analysis.tables.errors import CLUSTER
from deadheat.analysis.tables.labels import sums_by
from deadheat.analysis.wording import counted, listing
from deadheat.app.compare import headline
from deadheat.app.compare.judged import JudgedTable

CELLS_SEARCHED = 10**8  # shared among the rivals at an effort of 1
INDEPENDENT = "none"


@dataclass(frozen=True, eq=False)
class VerdictAudit:
    judged: JudgedTable
    effort: float

    @property
    def safe(self) -> bool:
        """There is a sole winner, however the series are grouped."""
        return len(self.judged.standing.contenders) == 1 and not self._undone_by

    @cached_property
    def by_series(self) -> Overturn | None:
        return series_to_overturn(self._values)

    @property
    def overturning_series(self) -> list[str]:
        return [*self.judged.data.series_at([*self.by_series.series])] if self.by_series else []

    @cached_property
    def by_clusters(self) -> Overturn | None:
        clusters = self.judged.tallies.clusters
        return None if clusters is None else series_to_overturn(sums_by(clusters, self._values))

    @cached_property
    def subsets(self) -> dict[int, Subset]:
        """For each rival, best first. On a very large table, the effort reaches only the best."""
        values, order = self._values, self.judged.standing.roster.order
        passes = int(self.effort * CELLS_SEARCHED / values.size)
        rivals = order[1 : 1 + max(passes // 3, 1)]
        mixes = int(np.clip(passes // len(rivals), 1, MOST_MIXES))
        return {int(rival): largest_subset(values, rival, mixes) for rival in rivals}

    @cached_property
    def contenders_by_grouping(self) -> dict[str, list[str]]:
        """Groupings concern a claim about other series, so one across rounds has none."""
        data, judged = self.judged.data, self.judged
        if judged.claim.across == "rounds":
            return {}
        own = {data.cluster: data.labels[CLUSTER]} if data.cluster else {}
        found: dict[str, Any] = {INDEPENDENT: None} | groupings(data) | runs(data) | own
        rules, contenders = judged.rules.but(across="series"), {}
        for name, labels in found.items():
            table = grouped(data, None if labels is None else name, labels)
            regrouped = judged if table.cluster == data.cluster else JudgedTable(table, rules)
            contenders[name] = regrouped.standing.contenders
        return contenders

    @property
    def sentences(self) -> list[str]:
        """The first is the verdict, with whether it is safe."""
        judged, first = self.judged, headline.of_table(self.judged)
        if len(judged.standing.contenders) > 1:
            first = f"{first[:-1]}, so no win is safe."
        elif self.safe:
            first = f"{first[:-1]}, and its win is safe."
        else:
            first = f"{first[:-1]}, but its win is not safe: it rests on how series are grouped."
        return [first, *filter(None, [self._overturn(), self._groupings()]), self._subsets()]

    def to_dict(self) -> dict[str, Any]:
        judged, data = self.judged, self.judged.data
        verdict = headline.to_dict(judged.decisive, judged.standing, judged.claim, data.cluster)
        series = self.by_series
        return verdict | {
            "safe": self.safe,
            "series_to_overturn": series and len(series.series),
            "clusters_to_overturn": self.by_clusters and len(self.by_clusters.series),
            "overturn": series
            and {"leader": data.models[series.leader], "series": self.overturning_series},
            "groupings": self.contenders_by_grouping,
            "subsets": {
                data.models[rival]: {"count": len(s.series), "at_most": s.at_most, "exact": s.exact}
                for rival, s in self.subsets.items()
            },
            "places": judged.standing.by_model(judged.place_intervals),
        }

    def subset_size(self, entry: int) -> str:
        if (subset := self.subsets.get(entry)) is None:
            return ""
        count = f"{len(subset.series):,}"
        return count if subset.exact else f"{count} to {subset.at_most:,}"

    @cached_property
    def _values(self) -> np.ndarray:
        judged = self.judged
        values = judged.tallies.of_ranks.table.errors if judged.is_by_rank else judged.scaled.values
        return judged.data.weighted(values)

    @property
    def _undone_by(self) -> list[str]:
        """The groupings under which a model that the verdict rules out may be the best."""
        kept = set(self.judged.standing.contenders)
        return [name for name, found in self.contenders_by_grouping.items() if set(found) - kept]

    def _overturn(self) -> str:
        data = self.judged.data
        if not self.by_series:
            return "No choice of series puts a rival ahead."
        ways = [(self.by_series, data.n_series, "series")]
        if self.by_clusters:
            ways.append((self.by_clusters, self.judged.tallies.units.table.n_series, "clusters"))
        parts = [
            f"{len(way.series):,} of the {total:,} {noun} puts {data.models[way.leader]} ahead"
            for way, total, noun in ways
        ]
        return f"Dropping {'; dropping '.join(parts)}."

    def _groupings(self) -> str:
        found, undone = self.contenders_by_grouping, self._undone_by
        kept = [n for n in found if n not in (*undone, INDEPENDENT, self.judged.data.cluster)]
        words = [f"The verdict survives grouping the series by {listing(kept)}."] * bool(kept)
        for name in undone:
            how = "Without clusters" if name == INDEPENDENT else f"Grouped by {name}"
            words.append(
                f"{how}, there are {counted(len(found[name]), 'contender')}: "
                f"{listing(found[name], 6)}."
            )
        return " ".join(words)

    def _subsets(self) -> str:
        models, n_series = self.judged.data.models, self.judged.data.n_series
        able = [rival for rival, subset in self.subsets.items() if subset.series]
        if not able:
            return "No rival is found to come first on any subset of the series."
        nearest = max(able, key=lambda rival: len(self.subsets[rival].series))
        return (
            f"{counted(len(able), 'rival')} can be first on a chosen subset of the series: "
            f"{models[nearest]} on the most, {self.subset_size(nearest)} of {n_series:,}."
        )
