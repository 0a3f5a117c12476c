"""Two vector operations that only the engine needs."""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types

from deadheat.analysis.compiled.simd import Typed, VectorType, llvm, pieces, primitive


@primitive
def add_squares(typing: Any, total: Any, vector: Any) -> Typed:
    """`total` plus the squares of a wide vector's pieces, added one by one in order."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        parts = pieces(builder, values[1], total.width)
        return reduce(lambda so_far, x: llvm(builder, "fma", x, x, so_far), parts, values[0])

    return total(total, vector), emit


@primitive
def transpose(typing: Any, vector: Any) -> Typed:
    """The columns of a vector that holds a square matrix, whose side is a power of two."""
    side = int(vector.width**0.5)
    result = types.UniTuple(VectorType(vector.dtype, side), side)
    woven = [lane // 2 + lane % 2 * side for lane in range(2 * side)]
    ends = [ir.Constant(ir.VectorType(ir.IntType(32), side), woven[at:][:side]) for at in (0, side)]

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows = pieces(builder, values[0], side)
        for _ in range(side.bit_length() - 1):
            pairs = zip(rows, rows[side // 2 :], strict=False)
            rows = [builder.shuffle_vector(*pair, end) for pair in pairs for end in ends]
        return context.make_tuple(builder, result, rows)

    return result(vector), emit
