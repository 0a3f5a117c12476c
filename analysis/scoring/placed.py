"""A table's distributions, evaluated block by block and put back on its rows."""

from collections.abc import Callable

import numpy as np

from deadheat.analysis.tables.forecasts import Forecasts
from deadheat.analysis.tables.outputs import OutputBlock, Outputs


class Placed:
    """Knows each forecast's actual, and its row in the table."""

    def __init__(self, table: Forecasts) -> None:
        self.outputs, self._actual = table.outputs, table.actual
        self._places = {m: _index(handles, table.outputs) for m, handles in table.handles.items()}
        # A model that has one block to itself, in the table's order, needs no copy of anything.
        own = [at for _, at in self.outputs.spans()]
        self._is_plain = all(isinstance(at, slice) for at in self._places.values()) and (
            own == list(self._places.values())
        )
        if not self._is_plain:
            self._actual = np.full(self.outputs.size + 1, np.nan)
            for places in self._places.values():
                self._actual[places] = table.actual

    def evaluate(
        self, of_block: Callable[[np.ndarray, OutputBlock], np.ndarray], absent: float = np.nan
    ) -> dict[str, np.ndarray]:
        """For each model, the value on each row, or `absent` where it has no forecast."""
        if self._is_plain:
            values = (of_block(self._actual, block) for block in self.outputs.blocks)
            return dict(zip(self._places, values, strict=True))
        found = np.full(self.outputs.size + 1, absent)
        for block, at in self.outputs.spans():
            found[at] = of_block(self._actual[at], block)
        return {model: found[places] for model, places in self._places.items()}


def _index(handles: np.ndarray, outputs: Outputs) -> np.ndarray | slice:
    """A missing forecast points just past the last one."""
    if handles[-1] - handles[0] == len(handles) - 1 and (handles[1:] > handles[:-1]).all():
        return slice(int(handles[0]), int(handles[-1]) + 1)
    return np.fmin(handles, outputs.size).astype(np.intp)
