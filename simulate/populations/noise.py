"""The noise in entries' log errors. An entry's noise depends on its place, never on the field."""

from functools import cached_property
from itertools import cycle
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy import special

from deadheat.simulate.populations.recipe import ENTRY, NOBODY, Rows, Shape
from deadheat.simulate.settings import Settings, Share

# What a row of a table holds: a series, or a cluster's mean or sum.
RowKind = Literal["series", "mean", "sum"]


class Population(Settings):
    """Independent unit normal noise, unless a subclass says otherwise."""

    name: str

    @property
    def pooled_sd(self) -> float:
        """The noise SD on the log scale; skills and gaps are in this unit."""
        return 1.0

    @property
    def shape(self) -> Shape:
        return Shape()

    @property
    def is_plain(self) -> bool:
        """Whether the engine may skip all shaping of the noise."""
        return False

    @property
    def can_tie(self) -> bool:
        return False

    def entries(self, count: int) -> np.ndarray:
        entries = np.zeros(count, ENTRY)
        entries["stream"], entries["copies"], entries["sd"] = np.arange(count), NOBODY, 1
        return entries

    @property
    def cluster_size(self) -> float:
        """The mean size of the clusters that it brings of its own."""
        return 1.0

    @property
    def is_weighted(self) -> bool:
        return False

    @property
    def design_effect(self) -> float:
        """What its clusters and weights multiply the variance of a mean by."""
        return 1.0

    def rows(self, each: RowKind) -> tuple[Rows, float]:
        """The rows to resample, with a pooled SD of one, and their SD over that of a series."""
        return Rows(), 1.0

    def columns(self, keys: np.ndarray) -> np.ndarray:
        """Each replication's order of the columns of `rows`."""
        return np.empty((0, 0), np.int32)


class Normal(Population):
    kind: Literal["normal"] = "normal"
    name: str = "normal"

    @property
    def is_plain(self) -> bool:
        return True


class Correlated(Population):
    """Unequal noise, families, heavy tails, a scale that varies by series, and ties.

    Entries take their SDs from `noise_sd` and fill families of `family_sizes`, both in a cycle.
    """

    kind: Literal["correlated"] = "correlated"
    noise_sd: tuple[Annotated[float, Field(ge=1e-6, le=1e6)], ...] = Field(min_length=1)
    family_sizes: tuple[Annotated[int, Field(ge=1)], ...] = Field(min_length=1)
    family_correlation: float = Field(ge=0, lt=1)
    excess_kurtosis: float = Field(ge=0, le=40)
    scale_ratio: float = Field(ge=1, le=100)
    tie_rate: Annotated[Share, Field(le=0.5)]

    @property
    def pooled_sd(self) -> float:
        return float(np.sqrt(np.mean(np.square(self.noise_sd))))

    @property
    def can_tie(self) -> bool:
        return self.tie_rate > 0

    @cached_property
    def shape(self) -> Shape:
        cubic = _cubic_for(self.excess_kurtosis)
        scale_sd = float(np.log(self.scale_ratio) / (2 * special.ndtri(0.9)))
        sds = np.array(self.noise_sd) / self.pooled_sd
        return Shape(cubic, scale_sd, _step_for(self.tie_rate, sds, cubic))

    def entries(self, count: int) -> np.ndarray:
        entries = super().entries(count)
        entries["sd"] = np.resize(self.noise_sd, count) / self.pooled_sd
        first, sizes = 0, cycle(self.family_sizes)
        while first < count:
            size = next(sizes)
            members = entries[first : first + size]
            members["family"], members["shared"] = first, (size > 1) * self.family_correlation**0.5
            first += size
        return entries


def _cubic_for(excess_kurtosis: float) -> float:
    """The c for which z + c z^3 has this excess kurtosis, from the normal's moments."""
    c = np.linspace(0, 40**0.5, 4001) ** 2
    fourth = np.polyval([10395, 3780, 630, 60, 3], c)
    return float(np.interp(excess_kurtosis, fourth / np.polyval([15, 6, 1], c) ** 2 - 3, c))


def _step_for(tie_rate: float, sds: np.ndarray, cubic: float) -> float:
    """The rounding step at which two unrelated, equally good entries tie at this rate."""
    if tie_rate == 0:
        return 0.0
    z = np.linspace(-8, 8, 2001)
    values = (z + cubic * z**3) / np.sqrt(np.polyval([15, 6, 1], cubic))
    grid = np.sinh(np.linspace(-10, 10, 4001)) / 500  # finest where the density is highest
    below = np.mean([special.ndtr(np.interp(grid, sd * values, z)) for sd in sds], axis=0)
    steps = np.geomspace(1e-7, 10, 200)
    rates = [
        np.trapezoid((np.interp(grid + step, grid, below) - below) ** 2, grid) / step
        for step in steps
    ]
    return float(np.exp(np.interp(np.log(tie_rate), np.log(rates), np.log(steps))))
