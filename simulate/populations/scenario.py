"""One kind of competition, at any size."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from deadheat.simulate.populations.clusters import Clusters
from deadheat.simulate.populations.draws import draw_tables, with_steps
from deadheat.simulate.populations.fields import FIELDS
from deadheat.simulate.populations.generator import LANES, replication_keys
from deadheat.simulate.populations.noise import Population, RowKind
from deadheat.simulate.populations.paddings import Clones, Hopeless, Padding
from deadheat.simulate.populations.recipe import PUBLIC, Recipe, new_tile
from deadheat.simulate.populations.submissions import Submissions, choose
from deadheat.simulate.populations.windows import Windows


class Cell(NamedTuple):
    """One size of competition. Cells sort by series first, the order in which they are counted."""

    n_series: int
    n_models: int
    n_padding: int = 0

    @property
    def n_entries(self) -> int:
        return self.n_models + self.n_padding


class Lineup(NamedTuple):
    """Entries ready to draw. The recipe has spare lanes past `replications`, to be ignored.

    Unless it `can_tie`, two equal draws (about one pair in 10^7) go to the earlier entry.
    """

    recipe: Recipe
    can_tie: bool
    replications: int


@dataclass(frozen=True)
class Scenario:
    """The series of a `public` board are drawn apart from all others.

    `in_play` says, whenever more series are counted, how many leading entries still matter.
    `fitted` sets the last two fields, on which the draws of clusters and submissions depend.
    """

    population: Population
    field: str
    gap: float
    padding: Padding = Hopeless()  # noqa: RUF009 (frozen)
    windows: Windows = Windows()  # noqa: RUF009
    clusters: Clusters = Clusters()  # noqa: RUF009
    prizes: int = 1
    submissions: Submissions = Submissions()  # noqa: RUF009
    public: bool = False
    in_play: Callable[[], int] | None = None
    n_series: int = 0
    sums: bool = False

    @property
    def cluster_size(self) -> float:
        return self.clusters.size * self.population.cluster_size

    def n_clusters(self, n_series: int) -> int:
        return math.ceil(n_series / self.cluster_size - 1e-9)

    def series_in(self, n_clusters: int) -> int:
        """In so many whole clusters; on average, where they are a pilot's."""
        return math.floor(n_clusters * self.cluster_size + 1e-9)

    def rows(self, n_series: int) -> int:
        """The rows of the table that the procedures see."""
        return self.windows.rows(n_series if self.clusters.ignored else self.n_clusters(n_series))

    def fitted(self, cells: list[Cell], sums: bool) -> list[tuple["Scenario", list[Cell]]]:
        """The cells that can share their draws, each lot with its scenario.

        A cell is no corner of a larger one if its last cluster is short, or if its series decide
        which submissions are kept. Such cells come last.
        """
        lots: dict[int, list[Cell]] = {}
        for cell in cells:
            is_short = cell.n_series % self.clusters.size and not self.clusters.ignored
            lots.setdefault(cell.n_series * bool(is_short or self.submissions.differ), []).append(
                cell
            )
        return [
            (replace(self, n_series=max(lot).n_series, sums=sums), lot)
            for _, lot in sorted(lots.items())
        ]

    def entries(self, n_models: int, n_padding: int) -> np.ndarray:
        """The real entries, best first, then the padding. Their `skill` is the truth."""
        entries = self.population.entries(n_models + n_padding)
        entries["skill"][:n_models] = FIELDS[self.field](n_models, self.gap, self.prizes)
        if n_padding:
            self.padding.turn(entries[n_models:], entries[:n_models])
        self.submissions.mark(entries)
        return entries

    def lineup(self, n_models: int, n_padding: int, seed: int, replications: range) -> Lineup:
        entries, population = self.entries(n_models, n_padding), self.population
        lanes = -(-len(replications) // LANES) * LANES
        keys = replication_keys(seed, replications.start, lanes)
        clones = self.padding if isinstance(self.padding, Clones) else None
        sums = self.sums or population.is_weighted
        each: RowKind = "series" if self.clusters.ignored else "sum" if sums else "mean"
        pilot, shrink = population.rows(each)
        shape, pooling = self.clusters.arrange(
            self.windows.reshape(population.shape), self.n_series, population.is_plain
        )
        if self.clusters.size == 1:
            pooling = pooling._replace(n_draws=self.rows(self.n_series))
        is_uneven = pooling.short_row >= 0 or len(pilot.weights) > 0
        is_shaped = not population.is_plain or self.windows.n_windows > 1 or clones
        turns = -(-len(entries) // pilot.values.shape[1]) if len(pilot.starts) else 0
        recipe = Recipe(
            entries,
            int(np.isfinite(entries["skill"]).sum()),
            shape._replace(shrink=shape.shrink * shrink),
            pooling,
            pilot,
            population.columns(keys),
            keys + np.uint64(PUBLIC * self.public),
            np.zeros((len(entries) * self.submissions.differ, lanes), np.uint64),
            np.zeros((lanes, turns, 2), np.int64),
            new_tile(len(entries) * (pooling.averaged > 1)),
        )
        if self.clusters.size > 1 or (n_models and (is_shaped or self.submissions.differ)):
            recipe = with_steps(recipe, weighs=each == "sum" and is_uneven)
        if self.submissions.differ:
            choose(recipe, self.submissions.count)
        can_tie = population.can_tie or bool(clones and clones.closeness > 0.9999)
        return Lineup(recipe, can_tie and n_models > 0, len(replications))

    def still_needed(self, recipe: Recipe) -> Recipe:
        if self.in_play is None:
            return recipe
        entries = recipe.entries[: self.in_play()]
        return recipe._replace(
            entries=entries, first_hopeless=min(recipe.first_hopeless, len(entries))
        )

    def errors(self, cell: Cell, seed: int, replications: range, sums: bool = False) -> np.ndarray:
        """The log errors behind a cell's tallies, as replications x rows x entries."""
        [(scenario, _)] = self.fitted([cell], sums)
        recipe = scenario.lineup(cell.n_models, cell.n_padding, seed, replications).recipe
        return draw_tables(recipe, self.rows(cell.n_series))[: len(replications)]


def lineups(
    scenario: Scenario, cells: list[Cell], seed: int, replications: range
) -> Iterator[tuple[Lineup, list[Cell]]]:
    """Few lineups, each with the sorted cells whose entries are its first `n_entries`."""
    most_models = max(cell.n_models for cell in cells)
    nested: dict[int, list[Cell]] = {}
    for cell in sorted(cells):
        nested.setdefault(cell.n_models if cell.n_padding else most_models, []).append(cell)
    for n_models, group in nested.items():
        n_padding = max(cell.n_padding for cell in group)
        yield scenario.lineup(n_models, n_padding, seed, replications), group
