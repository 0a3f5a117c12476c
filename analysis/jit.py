"""The Numba settings that every kernel shares."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and release the GIL.

    Arithmetic stays IEEE-exact, so infinities in users' tables are safe.
    """
    return cast(Function, njit(function, cache=True, nogil=True, error_model="numpy"))


def inlined(function: Function) -> Function:
    """A small piece of a kernel, compiled into its callers so that their loops vectorise."""
    return cast(Function, njit(function, forceinline=True, error_model="numpy"))
