"""Random numbers addressed by (seed, replication, stream, series), so any cell can find its own.

Each address is hashed by SplitMix64's mixer (Steele, Lea and Flood 2014). A vector's lanes are
replications; a row of a tile is one stream on `SPAN` series in `LANES` replications.
"""

from collections.abc import Callable

import numpy as np
from numba import float32, int32, uint32, uint64
from numpy.polynomial import Chebyshev, Polynomial

from deadheat.analysis.compiled.jit import in_place, inlined
from deadheat.analysis.compiled.simd import (
    Vector,
    cast,
    floor,
    fma,
    halves,
    load,
    sqrt,
    store,
    view,
    weave,
)

LANES = 16
SPAN = 16
ROW = SPAN * LANES

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_TWO_STEPS = np.repeat(np.arange(2, dtype=np.uint64), LANES) * _GOLDEN
_TWO_ROWS = 2 * LANES


def _fit(function: Callable, low: float, high: float, degree: int) -> tuple[np.float32, ...]:
    """A near-minimax polynomial's coefficients, highest power first."""
    fitted = Chebyshev.interpolate(function, degree, [low, high]).convert(kind=Polynomial)
    return tuple(fitted.coef[::-1].astype(np.float32))


# Box and Muller's transform, to about 1e-5, from polynomials that vectorise.
_RADIUS_UNIT = np.sqrt(2 * np.log(2))
_MINUS_LOG2 = _fit(lambda x: -np.log2(1 + x) / x, 0.5**0.5 - 1, 2**0.5 - 1, 5)
_SINE = _fit(lambda x2: _RADIUS_UNIT * np.sin(x2**0.5 * np.pi / 2) / x2**0.5, 0, 1, 3)
_COSINE = _fit(lambda x2: _RADIUS_UNIT * np.cos(x2**0.5 * np.pi / 2), 0, 1, 3)
_EXP2 = _fit(np.exp2, 0, 1, 4)
_MANTISSA = 2**23 - 1
_ROOT_TWO = int(np.float32(2**0.5).view(np.int32))


@inlined
def _polynomial(x: Vector, coefficients: tuple[np.float32, ...]) -> Vector:
    total = fma(x, coefficients[0], coefficients[1])
    for power in range(2, len(coefficients)):
        total = fma(total, x, coefficients[power])
    return total


@inlined
def _stir(state: Vector) -> Vector:
    state = (state ^ (state >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    return (state ^ (state >> uint64(27))) * uint64(0x94D049BB133111EB)


@inlined
def hashed(key: Vector, counter: int) -> Vector:
    """64 random bits for each key; works on a plain uint64 too."""
    bits = _stir(key + uint64(counter) * _GOLDEN)
    return bits ^ (bits >> uint64(31))


def replication_keys(seed: int, first: int, count: int) -> np.ndarray:
    keys = np.empty(count, np.uint64)
    _fill_keys(seed, first, keys)
    return keys


@in_place
def _fill_keys(seed: int, first: int, keys: np.ndarray) -> None:
    for position in range(len(keys)):
        keys[position] = hashed(hashed(uint64(seed), 1), first + position)


@inlined
def stream_key(replication_key: Vector, stream: int) -> Vector:
    return replication_key + hashed(uint64(stream), 2)


@inlined
def _normal_pair(woven_state: Vector, mean: float) -> tuple[Vector, Vector]:
    low, high = halves(_stir(woven_state))
    low = low ^ high
    # -log2(odd / 2^31) is a whole number of octaves plus the log of a mantissa near 1.
    odd = view(view(high, uint32) >> 1, int32) | 1
    below = (_ROOT_TWO + (31 << 23)) - view(cast(odd, float32), int32)
    rest = view(_ROOT_TWO - (below & _MANTISSA), float32) - 1
    octaves = cast(below >> 23, float32)
    radius = sqrt(fma(_polynomial(rest, _MINUS_LOG2), rest, octaves))
    # The angle covers half the circle, and the lowest bit picks the half.
    radius = view(view(radius, int32) ^ (low << 31), float32)
    angle = cast(low, float32) * 2.0**-31
    square = angle * angle
    sine, cosine = _polynomial(square, _SINE), _polynomial(square, _COSINE)
    return fma(radius * angle, sine, mean), fma(radius, cosine, mean)


@inlined
def fill_normal(tile: np.ndarray, row: int, key: Vector, span: int, mean: float) -> None:
    """Unit normals about `mean` for the series from `span * SPAN` on."""
    state = weave(load(_TWO_STEPS, (0,), _TWO_ROWS) + (key + uint64(span * SPAN // 2) * _GOLDEN))
    for series in range(0, tile.shape[1], 4):  # unrolled, it would outgrow the instruction cache
        first, second = _normal_pair(state + uint64(series // 2) * _GOLDEN, mean)
        store(tile, (row, series, 0), first)
        store(tile, (row, series + 2, 0), second)


@inlined
def normal(key: Vector, counter: int) -> Vector:
    return _normal_pair(weave(key) + uint64(counter) * _GOLDEN, 0.0)[0]


@inlined
def uniform(key: Vector, counter: int) -> Vector:
    return cast(cast(hashed(key, counter) >> 40, int32), float32) * 2.0**-24


@inlined
def exp(x: Vector) -> Vector:
    power = x * (1 / np.log(2))
    octaves = floor(power)
    mantissa = _polynomial(power - octaves, _EXP2)
    return view(view(mantissa, int32) + (cast(octaves, int32) << 23), float32)
