"""Series that come from common sources."""

import math

import numpy as np
from pydantic import Field

from deadheat.simulate.populations.recipe import Pooling, Shape
from deadheat.simulate.settings import Settings, Share

MAX_CLUSTER_SIZE = 10_000


class Clusters(Settings):
    """A share `correlation` of an entry's noise variance is common to `size` series in a row.

    Procedures see a row for each cluster, unless `ignored` commits the error of testing every
    series. The last cluster holds the series that are left over.
    """

    size: int = Field(default=1, ge=1, le=MAX_CLUSTER_SIZE)
    correlation: Share = 0.3
    ignored: bool = False

    def design_effect(self, size: float | None = None) -> float:
        """The variance of a cluster's mean, over that of as many independent series."""
        return 1 + ((size or self.size) - 1) * self.correlation

    def arrange(self, shape: Shape, n_series: int, is_normal: bool) -> tuple[Shape, Pooling]:
        """How to draw `n_series`. The mean of a normal cluster is normal, so it takes one draw."""
        if self.size == 1:
            return shape, Pooling(n_draws=n_series)
        related = shape._replace(cluster_size=self.size, clustering=self._before_tails(shape.cubic))
        if self.ignored:
            return related, Pooling(n_draws=n_series)
        pooling, (whole, rest) = Pooling(self.size, n_series), divmod(n_series, self.size)
        if rest:
            pooling = pooling._replace(short_row=whole, short_share=rest / self.size)
        if not is_normal:
            return related, pooling
        sd, last = (math.sqrt(self.design_effect(n) / n) for n in (self.size, rest or self.size))
        pooling = pooling._replace(averaged=1, n_draws=whole + bool(rest), short_shrink=last / sd)
        return shape._replace(shrink=shape.shrink * sd), pooling

    def _before_tails(self, cubic: float) -> float:
        """The correlation of normals z that leaves `correlation` between z + cubic z^3."""
        before = np.linspace(0, 1, 1001)
        after = (1 + 3 * cubic) ** 2 * before + 6 * cubic**2 * before**3
        return float(np.interp(self.correlation, after / after[-1], before))
