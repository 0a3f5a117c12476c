"""Calling a kernel by its address, so that it is compiled only if it is needed, and only once.

A kernel that is called by name is compiled into each of its callers, whether or not they reach it.
"""

from typing import Any

from numba import types

from deadheat.analysis.compiled.simd import Typed, primitive


def address_of(kernel: Any, signature: tuple[Any, ...]) -> int:
    """The kernel must return nothing, and be called with exactly these types."""
    if signature not in kernel.overloads:
        kernel.compile(signature)
    compiled = kernel.overloads[signature]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


@primitive
def call(typing: Any, address: Any, arguments: Any) -> Typed:
    """Run the kernel at `address` on a tuple of arguments."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        kinds, convention = tuple(arguments), context.call_conv
        kernel = convention.get_function_type(types.none, kinds).as_pointer()
        given = [builder.extract_value(values[1], i) for i in range(len(kinds))]
        convention.call_function(
            builder, builder.inttoptr(values[0], kernel), types.none, kinds, given
        )

    return types.void(address, arguments), emit
