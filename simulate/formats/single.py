"""One look at all the series."""

from collections.abc import Mapping
from typing import Literal

from deadheat.analysis.procedures.registry import Procedure
from deadheat.simulate.formats.base import Batch, Format, Played


class Single(Format):
    name: Literal["single"] = "single"

    def play(self, batch: Batch, kind: str, procedures: Mapping[str, Procedure]) -> Played:
        for cell, tally in batch.tallies(kind):
            for name, procedure in procedures.items():
                yield cell, name, batch.outcome(cell, procedure.judge(tally, batch.alpha), tally)
