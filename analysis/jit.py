"""The Numba settings that every kernel shares."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and release the GIL.

    Arithmetic stays IEEE-exact, so infinities in users' tables are safe.
    """
    compiled = njit(function, nogil=True, error_model="numpy")
    with suppress(RuntimeError):  # neither the install nor the home folder can be written to
        compiled.enable_caching()
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A small piece of a kernel, compiled into its callers so that their loops vectorise."""
    return cast(Function, njit(function, forceinline=True, error_model="numpy"))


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
