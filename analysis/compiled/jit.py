"""The Numba settings that every kernel shares."""

import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

from deadheat.analysis.compiled.cache import KernelCache
from deadheat.analysis.compiled.pipeline import KernelCompiler, PieceCompiler

Function = TypeVar("Function", bound=Callable[..., Any])
_SHARED: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
# A way in from Python takes long to compile, and counting references to arrays slows every call.
_INNER: dict[str, Any] = {"no_cpython_wrapper": True, "_nrt": False}


@cache
def _stamp(module: str) -> str:
    """Changes with a module's source, and with that of every module whose kernels it imports."""
    names = vars(sys.modules[module])
    compiled = [value for value in names.values() if type(value).__module__.startswith("numba")]
    lenders = {getattr(value, "__module__", "") for value in compiled} - {module}
    lenders |= {value.__name__ for value in names.values() if isinstance(value, ModuleType)}
    borrowed = "".join(_stamp(name) for name in sorted(lenders) if name.startswith("deadheat."))
    return sha256(Path(names["__file__"]).read_bytes() + borrowed.encode()).hexdigest()[:8]


def kernel(
    function: Function, around: Callable[..., Any] | None = None, **options: Any
) -> Function:
    """Compile on first use, keep the machine code on disk, and release the GIL.

    Arithmetic stays IEEE-exact, so infinities in users' tables are safe. A kernel that is made
    anew for each function it calls names that function as `around`.
    """
    parts: list[Any] = [function] if around is None else [function, around]
    if around is not None:  # or the linker could take one such kernel for another
        function.__qualname__ += f"_{around.__name__}"
    compiled: Any = njit(function, nogil=True, pipeline_class=KernelCompiler, **_SHARED, **options)
    # Only this package's own top-level functions are sure to be the same in the next run.
    if around is None or (
        around.__module__.startswith("deadheat.") and around.__qualname__.isidentifier()
    ):
        stamp = [(part.__qualname__, _stamp(part.__module__)) for part in parts]
        with suppress(RuntimeError):  # neither the install nor the home folder can be written to
            compiled._cache = KernelCache(function, stamp)
    return cast(Function, compiled)


def in_place(function: Function) -> Function:
    """A kernel that makes no array: its caller brings them. It compiles in far less time."""
    return kernel(function, None, _nrt=False)


def inner(function: Function) -> Function:
    """A kernel that only other kernels call, and that makes no array."""
    return kernel(function, None, **_INNER)


def inlined(function: Function) -> Function:
    """A small piece of a kernel, compiled into its callers so that their loops vectorise.

    Like an `inner` kernel, it makes no array.
    """
    return cast(
        Function,
        njit(function, forceinline=True, pipeline_class=PieceCompiler, **_SHARED, **_INNER),
    )


def for_python(piece: Function) -> Function:
    """An `inlined` piece as a kernel of its own, which Python can call."""
    return in_place(cast(Any, piece).py_func)


class _CompileNotice(event.Listener):
    """Explains the pause on a first run, once."""

    given = False

    def on_start(self, started: event.Event) -> None:
        if not self.given and started.data["dispatcher"].__module__.startswith("deadheat."):
            self.given = True
            logging.getLogger("deadheat").warning("Compiling kernels; later runs skip this step.")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())
