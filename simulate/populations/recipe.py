"""What the kernels need to draw a table, and the tiles that they draw into."""

from typing import NamedTuple

import numpy as np

from deadheat.analysis.compiled.jit import inlined
from deadheat.analysis.compiled.simd import Vector, aligned_zeros, load
from deadheat.simulate.populations.generator import LANES, ROW, SPAN

# `shared` is the correlation of an entry's noise with its family's, or with the entry it `copies`.
# `varied` is the share of its noise variance in which its submissions differ.
ENTRY = np.dtype(
    [("stream", "i8"), ("family", "i4"), ("copies", "i4"), ("skill", "f4"), ("sd", "f4"),
     ("shared", "f4"), ("varied", "f4")],
    align=True,
)  # fmt: skip
NOBODY = -1

# A real entry's stream is its position; every other use has a range of its own.
PADDING, FAMILY, SCALE, ROUNDING, ROWS, LEVEL, COLUMNS = (n << 32 for n in range(1, 8))
# These are added to another stream.
PERSISTENT, CLUSTER, SUBMISSION, PUBLIC, LOTS = (n << 48 for n in range(1, 6))


class Shape(NamedTuple):
    """How noise departs from the independent unit normal. Counts are ints, and the rest floats."""

    cubic: float = 0.0  # z + cubic z^3 has heavy tails
    scale_sd: float = 0.0  # SD of the log of a series' noise scale
    step: float = 0.0  # values are rounded to this, which makes ties
    level_sd: float = 0.0  # the share of a pilot's noise that centring its rows took out
    shrink: float = 1.0  # SD of a mean over windows, or over a cluster
    n_windows: int = 1  # consecutive draws that are windows of one series
    correlation: float = 0.0
    persistence: float = 0.0
    cluster_size: int = 1  # consecutive draws that are series of one cluster
    clustering: float = 0.0  # their correlation, before `cubic` lowers it


class Pooling(NamedTuple):
    """How draws become rows, where a row stands for a cluster."""

    averaged: int = 1  # consecutive draws in a row
    n_draws: int = 0
    short_row: int = NOBODY  # the last cluster, if it is not whole
    short_share: float = 1.0  # of a whole cluster's series
    short_shrink: float = 1.0  # its SD over a whole one's, where it is drawn in one piece


class Rows(NamedTuple):
    """A pilot's rows. Those from `starts[i]` to `starts[i + 1]` are resampled together."""

    values: np.ndarray = np.empty((0, 0), np.float32)  # rows x columns
    starts: np.ndarray = np.empty(0, np.int64)
    weights: np.ndarray = np.empty(0, np.float32)  # only where a row stands for a cluster


class Recipe(NamedTuple):
    """All that `draw` needs. Hopeless entries come last, from `first_hopeless` on."""

    entries: np.ndarray
    first_hopeless: int
    shape: Shape
    pooling: Pooling
    pilot: Rows
    columns: np.ndarray  # replications x pilot columns: who plays which
    keys: np.ndarray  # one for each replication, in whole groups of LANES
    kept: np.ndarray  # entries x replications: the submission that counts, if there are several
    cursors: np.ndarray  # working space: where resampling a pilot has got to
    series: np.ndarray  # working space: a tile of draws that are yet to be averaged
    steps: np.ndarray = np.empty(0, np.int64)  # the kernels that fill a tile; none for plain noise
    series_steps: np.ndarray = np.empty(0, np.int64)  # those that fill `series`


def new_tile(n_entries: int) -> np.ndarray:
    """A tile for `draw`, with two rows of working space after the entries."""
    return aligned_zeros((n_entries + 2, SPAN, LANES))


@inlined
def row_of(tile: np.ndarray, row: int) -> Vector:
    return load(tile, (row, 0, 0), ROW)


@inlined
def keys_of(recipe: Recipe, group: int) -> Vector:
    return load(recipe.keys, (group * LANES,), LANES)
