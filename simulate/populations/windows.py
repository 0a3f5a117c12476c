"""Several forecast windows on each series."""

from dataclasses import dataclass

import numpy as np

from deadheat.simulate.populations.recipe import Shape


@dataclass(frozen=True)
class Windows:
    """A share `persistence` of an entry's noise variance lasts through a series.

    The rest is an AR(1) over the windows with this `correlation`. Log errors are averaged within
    each series unless `count_as_series` commits the error of testing every window.
    """

    n_windows: int = 1
    correlation: float = 0.0
    persistence: float = 0.0
    count_as_series: bool = False

    def rows(self, n_series: int) -> int:
        """The rows of the table that the procedures see."""
        return n_series * self.n_windows if self.count_as_series else n_series

    @property
    def variance_of_mean(self) -> float:
        lags = np.arange(1, self.n_windows)
        passing = 1 + 2 * ((1 - lags / self.n_windows) * self.correlation**lags).sum()
        return float(1 - (1 - self.persistence) * (1 - passing / self.n_windows))

    def reshape(self, shape: Shape) -> Shape:
        if self.count_as_series and self.n_windows > 1:
            return shape._replace(
                n_windows=self.n_windows, correlation=self.correlation, persistence=self.persistence
            )
        return shape._replace(shrink=self.variance_of_mean**0.5)
