"""One setting of a sweep: a population, a field, a padding and a format, over a grid of sizes."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from deadheat.analysis.procedures.registry import PROCEDURES
from deadheat.simulate.engine.counters import COUNTERS
from deadheat.simulate.formats.public_private import PublicPrivate
from deadheat.simulate.formats.single import Single
from deadheat.simulate.formats.stages import Stages
from deadheat.simulate.populations.clusters import Clusters
from deadheat.simulate.populations.fields import FIELDS
from deadheat.simulate.populations.noise import Correlated, Normal
from deadheat.simulate.populations.paddings import Clones, Padding
from deadheat.simulate.populations.pilot import Pilot
from deadheat.simulate.populations.scenario import Cell, Scenario
from deadheat.simulate.populations.windows import Windows
from deadheat.simulate.settings import Settings, Share

MAX_ENTRIES = 2_000
MAX_SERIES = 10_000_000
MAX_WINDOWS = 200
MAX_CELLS = 20_000
MAX_REPLICATIONS = 10**9
MAX_ERRORS = 10**14

AnyFormat = Annotated[Single | Stages | PublicPrivate, Field(discriminator="name")]
Item = TypeVar("Item")
OneOrMore = Annotated[
    tuple[Item, ...],
    BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value]),
    AfterValidator(lambda values: tuple(dict.fromkeys(values))),
    Field(min_length=1),
]


def _one_of(key: str, value: str, choices: Any) -> str:
    if value not in choices:
        raise ValueError(f"{key}={value}: choose from {', '.join(choices)}.")
    return value


class FieldName(Settings):
    name: Annotated[str, AfterValidator(lambda name: _one_of("field", name, FIELDS))]


class WindowSettings(Settings):
    correlation: Share
    persistence: Share
    count_as_series: bool


class Design(Settings):
    population: Annotated[Normal | Correlated | Pilot, Field(discriminator="kind")]
    field: FieldName
    padding: Padding
    gap: OneOrMore[Annotated[float, Field(ge=0, le=10)]]
    n_models: OneOrMore[Annotated[int, Field(ge=2, le=MAX_ENTRIES)]]
    n_series: OneOrMore[Annotated[int, Field(ge=2, le=MAX_SERIES)]]
    n_padding: OneOrMore[Annotated[int, Field(ge=0, le=MAX_ENTRIES)]]
    n_windows: OneOrMore[Annotated[int, Field(ge=1, le=MAX_WINDOWS)]]
    windows: WindowSettings
    clusters: Clusters = Clusters()
    format: AnyFormat = Single()
    prizes: int = Field(default=1, ge=1)
    procedures: OneOrMore[str]
    alpha: float = Field(ge=1e-12, lt=1)
    replications: int = Field(ge=2, le=MAX_REPLICATIONS)
    seed: int = Field(ge=0, lt=2**63)

    @field_validator("gap", "n_models", "n_series", "n_padding", "n_windows")
    @classmethod
    def _in_order(cls, values: tuple) -> tuple:
        return tuple(sorted(values))

    @field_validator("procedures")
    @classmethod
    def _known(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(_one_of("procedures", name, PROCEDURES) for name in names)

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        axes = (self.gap, self.n_models, self.n_series, self.n_padding, self.n_windows)
        entries = self.n_models[-1] + self.n_padding[-1]
        rows = self.n_series[-1] * (self.n_windows[-1] if self.windows.count_as_series else 1)
        errors = (entries + self.format.extra_draws(entries)) * rows * self.replications
        for size, limit, what in [
            (math.prod(len(axis) for axis in axes), MAX_CELLS, "cells in the grid"),
            (entries, MAX_ENTRIES, "entries (n_models plus n_padding)"),
            (rows, MAX_SERIES, "rows (n_series times n_windows)"),
            (errors, MAX_ERRORS, "simulated errors in one cell"),
        ]:
            if size > limit:
                raise ValueError(f"This asks for {size:,.0f} {what}; the limit is {limit:,}.")
        rows = self.scenarios[-1].rows(self.n_series[-1])
        for kind in self.tallies:
            if reason := COUNTERS[self.format.counted(kind)].limit(entries, rows):
                raise ValueError(reason)
        return self

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if reason := next(filter(None, self._refusals()), None):
            raise ValueError(reason)
        return self

    def _refusals(self) -> Iterator[str | None]:
        scenario, n_models, n_series = self.scenarios[0], self.n_models[0], self.n_series[0]
        if self.windows.count_as_series and isinstance(self.population, Pilot):
            yield "A pilot table has no windows to count as series."
        if self.windows.count_as_series and self.clusters.size > 1:
            yield "windows.count_as_series needs clusters.size=1: make one mistake at a time."
        if self.population.cluster_size > 1 and self.clusters.size > 1:
            yield (
                "The pilot has clusters of its own. Leave out clusters.size, or add "
                "+population.reading.cluster=none."
            )
        if self.population.is_weighted and (self.clusters.size > 1 or self.clusters.ignored):
            yield "A weighted pilot takes only its own clusters. For others, ignore its weights."
        if isinstance(self.padding, Clones) and self.padding.of > n_models:
            yield f"padding.of={self.padding.of}: there are only {n_models} models to copy."
        if self.prizes >= n_models:
            yield f"{self.prizes} prizes need more than {n_models} models."
        if (n_clusters := scenario.n_clusters(n_series)) < (fewest := self.format.fewest_clusters):
            size = scenario.cluster_size
            has = f"{n_series:,} series in clusters of {size:.3g} make" if size > 1 else "there are"
            unit = "clusters" if size > 1 else "series"
            yield f"{self.format.described} needs {fewest:,} {unit} or more; {has} {n_clusters:,}."
        level = self.format.smallest_alpha(self.alpha)
        for procedure in map(PROCEDURES.__getitem__, self.procedures):
            yield self.format.refusal(procedure, n_models)
            if self.population.is_weighted and not procedure.tests_means:
                yield (
                    f"{procedure.title} cannot take the pilot's weights in a simulation. Choose "
                    "confidence_set or t_holm, or ignore their column."
                )
            if level < procedure.smallest_alpha:
                first = " at the first look" * (level < self.alpha)
                yield (
                    f"The {procedure.title.lower()} needs an alpha of at least "
                    f"{procedure.smallest_alpha:g}, not {level:g}{first}."
                )

    @cached_property
    def scenarios(self) -> list[Scenario]:
        population, field = self.population, self.field.name
        return [
            Scenario(population, field, gap, self.padding, windows, self.clusters, self.prizes)
            for gap in self.gap
            for windows in (Windows(count, **dict(self.windows)) for count in self.n_windows)
        ]

    @cached_property
    def cells(self) -> list[Cell]:
        sizes = product(self.n_models, self.n_series, self.n_padding)
        return [Cell(n_series, n_models, n_padding) for n_models, n_series, n_padding in sizes]

    @property
    def tallies(self) -> list[str]:
        return list(dict.fromkeys(PROCEDURES[name].tally for name in self.procedures))
