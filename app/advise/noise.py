"""The noise that advice rests on: stated, like M3's, or a pilot's with its clusters and rounds."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.rules.clusters import grouped
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.analysis.tables.labels import effective_groups
from deadheat.analysis.tallies.scale import rescale
from deadheat.app import config
from deadheat.app.advise.question import Question
from deadheat.simulate.advice import rounds
from deadheat.simulate.design import WindowSettings
from deadheat.simulate.populations.clusters import Clusters
from deadheat.simulate.populations.noise import Correlated, Normal, Population
from deadheat.simulate.populations.pilot import Pilot
from deadheat.simulate.populations.windows import Windows

FEWEST_PILOT_UNITS = 5


@dataclass(frozen=True, eq=False)
class Noise:
    """`sd` is on the log scale unless a `pilot` rules logs out.

    It is that of one window or, if the question names no windows, of a series' whole result.
    """

    population: Population
    sd: float
    windows: WindowSettings
    clusters: Clusters
    pilot: ErrorTable | None = None
    pilot_rounds: rounds.PilotRounds | None = None
    is_log: bool = True
    notes: tuple[str, ...] = ()

    def gap(self, effect: float) -> float:
        return (math.log1p(effect) if self.is_log else effect) / self.sd

    def effect(self, gap: float) -> float:
        return math.expm1(gap * self.sd) if self.is_log else gap * self.sd

    @property
    def doubt(self) -> float:
        """The relative standard error of a pilot's variance, and so of the series needed."""
        assert isinstance(self.population, Pilot)
        variances = np.square(self.population.sums).mean(axis=1)
        return float(variances.std(ddof=1) / variances.mean() / math.sqrt(len(variances)))


def noise_of(question: Question, pilot: ErrorTable | None) -> Noise:
    if pilot is not None:
        return _from_pilot(pilot, question)
    if question.pilot_windows is not None:
        raise InputError("--pilot-windows applies only with --pilot.")
    population = Correlated(**_presets()["population"]) if question.noise is None else Normal()
    sd = question.noise or population.pooled_sd
    return Noise(population, sd, _windows(question), _clusters(question))


@cache
def _presets() -> dict[str, Any]:
    return config.as_dict(config.compose("sweep", ["population=m3_like"]))


def _windows(question: Question, found: rounds.PilotRounds | None = None) -> WindowSettings:
    names = {"correlation", "persistence"}
    estimated = {name: getattr(found, name) for name in names if found}
    given = question.model_dump(include=names, exclude_none=True)
    return WindowSettings(**_presets()["windows"] | estimated | given)


def _clusters(question: Question, **estimated: float) -> Clusters:
    given = {"size": question.cluster_size, "correlation": question.cluster_correlation}
    settings: dict[str, Any] = estimated | {n: v for n, v in given.items() if v is not None}
    if settings and "size" not in settings:
        raise InputError("--cluster-correlation applies only with --cluster-size.")
    return Clusters(**settings)


def _from_pilot(table: ErrorTable, question: Question) -> Noise:
    if question.noise is not None:
        raise InputError("Give --noise or --pilot, not both: a pilot's noise is its own.")
    if table.n_series < FEWEST_PILOT_UNITS:
        raise _too_few(table.n_series, "series")
    population, scaled = config.checked(Pilot, {"file": table}), rescale(table)
    if len(population.sizes) < FEWEST_PILOT_UNITS:
        raise _too_few(len(population.sizes), "clusters")
    # Centring the columns took one cluster's worth of noise.
    n_effective = effective_groups(population.weights)
    variance = population.pooled_sd**2 / (1 - 1 / n_effective)
    found, notes = rounds.estimate(table, scaled, variance), (*table.notes, *scaled.notes)
    windows = _windows(question, found)
    estimated: dict[str, float] = {}
    is_reshaped = (question.cluster_size, question.cluster_correlation) != (None, None)
    if is_reshaped and population.cluster_size > 1:  # its series are then dealt into new clusters
        correlation = (population.design_effect - 1) / (table.n_series / n_effective - 1)
        estimated["size"] = max(round(population.cluster_size), 2)
        estimated["correlation"] = round(float(np.clip(correlation, 0, 1)), 3)
        population = Pilot(file=grouped(table, None, None))
    if question.windows:
        if not (averaged := question.pilot_windows or (found and found.n_rounds)):
            raise InputError(
                "Add --pilot-windows: the number of windows that each of the pilot's errors "
                "averages."
            )
        variance /= Windows(averaged, **dict(windows)).variance_of_mean
    clusters, is_log = _clusters(question, **estimated), scaled.name == "log"
    return Noise(population, math.sqrt(variance), windows, clusters, table, found, is_log, notes)


def _too_few(count: int, units: str) -> InputError:
    return InputError(
        f"A pilot of {count} {units} says too little about noise. "
        f"Use at least {FEWEST_PILOT_UNITS}, or state --noise."
    )
