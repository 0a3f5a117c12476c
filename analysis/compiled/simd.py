"""Fixed-width vectors for Numba kernels, with the usual operators.

LLVM maps them to whatever the processor has (AVX-512, AVX2, NEON), with the same results on all.
A plain number beside a vector takes the vector's type and fills every lane.
"""

import math
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Vector = Any  # as kernels' annotations see it
Typed = tuple[Any, Callable[..., Any]]  # a signature, and the function that emits its code
primitive: Callable[[Callable[..., Typed]], Any] = intrinsic(prefer_literal=True)

# What Numba compiles for. NUMBA_CPU_NAME=generic asks for an empty list: no extensions at all.
_ASKED = vars(config)["CPU_FEATURES"]
_FEATURES = (get_host_cpu_features() if _ASKED is None else _ASKED).split(",")
HAS_AVX512 = "+avx512f" in _FEATURES
_HAS_BIT_COUNTS = "+avx512vbmi2" in _FEATURES
_CACHE_LINE = 64


def aligned_zeros(shape: tuple[int, ...], dtype: Any = np.float32) -> np.ndarray:
    """An array that starts on a cache line's edge, which halves the cost of a load."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    spare = np.zeros(size + _CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, spare, -spare.ctypes.data % _CACHE_LINE)


class VectorType(types.Type):
    def __init__(self, dtype: Any, width: int) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"Vector({dtype} x {width})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, vector.width))


def _positions(lanes: list[int]) -> Any:
    return ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), lanes)


def _pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, _positions(lanes))


def _operands(context: Any, builder: Any, kinds: Any, values: Any) -> tuple[VectorType, list[Any]]:
    """The values as vectors like the first vector among them; a narrower one is repeated."""
    vector = next(kind for kind in kinds if isinstance(kind, VectorType))
    converted = []
    for kind, value in zip(kinds, values, strict=True):
        if not isinstance(kind, VectorType):
            number = context.cast(builder, value, kind, vector.dtype)
            blank = ir.Constant(ir.VectorType(number.type, 1), None)
            value = builder.insert_element(blank, number, ir.IntType(32)(0))
        value = _pick(builder, value, [lane % value.type.count for lane in range(vector.width)])
        converted.append(value)
    return vector, converted


def _define(operation: Any, for_floats: str, for_integers: str, compares: bool = False) -> None:
    @type_callable(operation)
    def _result(context: Any) -> Any:
        def result(left: Any, right: Any) -> VectorType | None:
            vector = next((kind for kind in (left, right) if isinstance(kind, VectorType)), None)
            return VectorType(types.boolean, vector.width) if vector and compares else vector

        return result

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, operands = _operands(context, builder, signature.args, values)
        name = for_floats if isinstance(vector.dtype, types.Float) else for_integers
        if compares:
            return getattr(builder, name)("<" if operation is operator.lt else "==", *operands)
        unsigned_shift = name == "ashr" and not vector.dtype.signed
        return getattr(builder, "lshr" if unsigned_shift else name)(*operands)

    for kinds in [(VectorType, VectorType), (VectorType, types.Number), (types.Number, VectorType)]:
        lower_builtin(operation, *kinds)(emit)


_define(operator.add, "fadd", "add")
_define(operator.iadd, "fadd", "add")
_define(operator.sub, "fsub", "sub")
_define(operator.mul, "fmul", "mul")
_define(operator.truediv, "fdiv", "")
_define(operator.and_, "", "and_")
_define(operator.or_, "", "or_")
_define(operator.xor, "", "xor")
_define(operator.lshift, "", "shl")
_define(operator.rshift, "", "ashr")
_define(operator.lt, "fcmp_ordered", "icmp_signed", compares=True)
_define(operator.eq, "fcmp_ordered", "icmp_signed", compares=True)


def llvm(builder: Any, name: str, *operands: Any) -> Any:
    kind = operands[0].type
    function = cgutils.get_or_insert_function(
        builder.module,
        ir.FunctionType(kind, [kind] * len(operands)),
        f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}",
    )
    return builder.call(function, operands)


def _call(name: str, context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return llvm(builder, name, *_operands(context, builder, signature.args, values)[1])


def pieces(builder: Any, vector: Any, lanes: int) -> list[Any]:
    starts = range(0, vector.type.count, lanes)
    return [_pick(builder, vector, list(range(start, start + lanes))) for start in starts]


@primitive
def fma(typing: Any, vector: Any, factor: Any, addend: Any) -> Typed:
    """vector * factor + addend, rounded once."""
    return vector(vector, factor, addend), lambda *arguments: _call("fma", *arguments)


@primitive
def sqrt(typing: Any, vector: Any) -> Typed:
    return vector(vector), lambda *arguments: _call("sqrt", *arguments)


@primitive
def absolute(typing: Any, vector: Any) -> Typed:
    return vector(vector), lambda *arguments: _call("fabs", *arguments)


@primitive
def count_true(typing: Any, condition: Any) -> Typed:
    """The number of lanes in which a comparison holds, for up to 64 lanes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(values[0], ir.IntType(condition.width))
        return builder.ctpop(builder.zext(bits, ir.IntType(64)))

    return types.int64(condition), emit


@primitive
def floor(typing: Any, vector: Any) -> Typed:
    return vector(vector), lambda *arguments: _call("floor", *arguments)


@primitive
def where(typing: Any, condition: Any, vector: Any, otherwise: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        _, options = _operands(context, builder, signature.args[1:], values[1:])
        return builder.select(values[0], *options)

    return vector(condition, vector, otherwise), emit


@primitive
def cast(typing: Any, vector: Any, dtype: Any) -> Typed:
    """Each lane's value as another type, like `astype`."""
    old, new = vector.dtype, dtype.dtype

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if isinstance(old, types.Float):
            name = "fpext" if isinstance(new, types.Float) else "fptosi"
        elif isinstance(new, types.Float):
            name = "sitofp" if getattr(old, "signed", False) else "uitofp"
        else:
            name = "trunc" if getattr(old, "bitwidth", 1) > new.bitwidth else "zext"
        return getattr(builder, name)(values[0], context.get_value_type(signature.return_type))

    return VectorType(new, vector.width)(vector, dtype), emit


@primitive
def view(typing: Any, vector: Any, dtype: Any) -> Typed:
    """The same bits as another type of the same size."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(signature.return_type))

    return VectorType(dtype.dtype, vector.width)(vector, dtype), emit


@primitive
def fold(typing: Any, vector: Any, width: Any) -> Typed:
    """The sum of a wide vector's consecutive pieces of `width` lanes, taken in order."""
    lanes = width.literal_value

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        add = builder.fadd if isinstance(vector.dtype, types.Float) else builder.add
        return reduce(add, pieces(builder, values[0], lanes))

    return VectorType(vector.dtype, lanes)(vector, width), emit


def _masks(builder: Any, relation: str, left: Any, right: Any) -> Any:
    """-1 in the float32 lanes where `relation` holds, and 0 in the others."""
    lanes = left.type.count
    if HAS_AVX512 or "+avx2" not in _FEATURES:
        holds = builder.fcmp_ordered(relation, left, right)
        return builder.sext(holds, ir.VectorType(ir.IntType(32), lanes))
    # Left to itself, LLVM packs AVX2's masks into bytes and back, which takes four times as long.
    floats, code = ir.VectorType(ir.FloatType(), 8), ir.IntType(8)(["==", "<"].index(relation))
    compare = cgutils.get_or_insert_function(
        builder.module,
        ir.FunctionType(floats, [floats, floats, code.type]),
        "llvm.x86.avx.cmp.ps.256",
    )
    pairs = zip(pieces(builder, left, 8), pieces(builder, right, 8), strict=True)
    parts = [builder.call(compare, [*pair, code]) for pair in pairs]
    while len(parts) > 1:
        both = _positions(list(range(2 * parts[0].type.count)))
        parts = [
            builder.shuffle_vector(*parts[at : at + 2], both) for at in range(0, len(parts), 2)
        ]
    return builder.bitcast(parts[0], ir.VectorType(ir.IntType(32), lanes))


@primitive
def ones_where_equal(typing: Any, left: Any, right: Any) -> Typed:
    """`cast(left == right, int32)` for float32."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.neg(_masks(builder, "==", *values))

    return VectorType(types.int32, left.width)(left, right), emit


@primitive
def count_less(typing: Any, left: Any, right: Any, width: Any) -> Typed:
    """`fold(cast(left < right, int32), width)` for float32, up to 32 pieces, in fewer steps."""
    lanes = width.literal_value
    counts = ir.VectorType(ir.IntType(32), lanes)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = list(zip(*(pieces(builder, value, lanes) for value in values[:2]), strict=True))
        if not _HAS_BIT_COUNTS:
            return builder.neg(reduce(builder.add, [_masks(builder, "<", *pair) for pair in pairs]))
        # Here one instruction shifts a difference's sign bit into a word, and one counts the bits.
        signs, one = ir.Constant(counts, None), ir.Constant(counts, [1] * lanes)
        for pair in pairs:
            signs = llvm(builder, "fshl", signs, builder.bitcast(builder.fsub(*pair), counts), one)
        return llvm(builder, "ctpop", signs)

    return VectorType(types.int32, lanes)(left, right, width), emit


def _woven(width: int) -> list[int]:
    return [lane - lane % 8 + (0, 1, 4, 5, 2, 3, 6, 7)[lane % 8] for lane in range(width)]


@primitive
def weave(typing: Any, vector: Any) -> Typed:
    """64-bit lanes in the order that `halves` expects, from which AVX2 splits them in one step."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _pick(builder, values[0], _woven(vector.width))

    return vector(vector), emit


@primitive
def halves(typing: Any, vector: Any) -> Typed:
    """The low and the high 32 bits of woven 64-bit lanes, back in their first order."""
    result = types.UniTuple(VectorType(types.int32, vector.width), 2)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = builder.bitcast(values[0], ir.VectorType(ir.IntType(32), 2 * vector.width))
        order = _woven(vector.width)
        parts = [_pick(builder, words, [2 * lane + half for lane in order]) for half in (0, 1)]
        return context.make_tuple(builder, result, parts)

    return result(vector), emit


def _address(context: Any, builder: Any, signature: Any, values: Any, kind: Any) -> Any:
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, values[0])
    given = cgutils.unpack_tuple(builder, values[1])
    index = [
        context.cast(builder, value, old, types.intp)
        for value, old in zip(given, index_type, strict=True)
    ]
    pointer = cgutils.get_item_pointer(context, builder, array_type, array, index)
    return builder.bitcast(pointer, kind.as_pointer())


@primitive
def load(typing: Any, array: Any, index: Any, width: Any) -> Typed:
    """`width` consecutive elements of a C-ordered array, from the tuple `index` on."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = context.get_value_type(signature.return_type)
        return builder.load(_address(context, builder, signature, values, kind), align=1)

    return VectorType(array.dtype, width.literal_value)(array, index, width), emit


@primitive
def store(typing: Any, array: Any, index: Any, vector: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values, values[2].type)
        builder.store(values[2], address, align=1)

    return types.void(array, index, vector), emit
