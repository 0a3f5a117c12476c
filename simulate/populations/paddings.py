"""Entries that join a field without being a better answer to it."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from deadheat.simulate.populations.recipe import PADDING
from deadheat.simulate.settings import Settings, Share


class Hopeless(Settings):
    """Worse than every real entry on every series, in random order among themselves."""

    name: Literal["hopeless"] = "hopeless"

    def turn(self, extra: np.ndarray, real: np.ndarray) -> None:
        """Turn `extra`, the population's next entries, into padding for `real`."""
        extra["stream"] = PADDING + np.arange(len(extra))
        extra["skill"] = np.inf


class Weak(Settings):
    """More entries of the population, with the skill of the worst real one."""

    name: Literal["weak"] = "weak"

    def turn(self, extra: np.ndarray, real: np.ndarray) -> None:
        extra["skill"] = real["skill"].max()


class Clones(Settings):
    """Near-copies of the entry in place `of`. `closeness` is their noise's correlation with it."""

    name: Literal["clones"] = "clones"
    of: int = Field(ge=1)
    closeness: Share
    handicap: float = Field(ge=0, le=10)

    def turn(self, extra: np.ndarray, real: np.ndarray) -> None:
        original = real[self.of - 1]
        extra["stream"] = PADDING + np.arange(len(extra))
        extra["copies"], extra["shared"] = self.of - 1, self.closeness
        extra["skill"], extra["sd"] = original["skill"] + self.handicap, original["sd"]


Padding = Annotated[Hopeless | Weak | Clones, Field(discriminator="name")]
