"""The vectors of `deadheat.analysis.simd`."""

from deadheat.analysis.simd import *  # noqa: F403
