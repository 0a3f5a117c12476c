"""Series that cannot be used. They are refused by name, or left out on request with a note."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.wording import list_some


def leave_out(
    faulty: np.ndarray, describe: Callable[[int], str], fault: str, remedy: str, missing: str | None
) -> tuple[str, ...]:
    """The note on the `faulty` series, if `missing` allows dropping them and others remain."""
    if not faulty.any():
        return ()
    found = f"{fault} in {faulty.sum():,} series: {list_some(np.flatnonzero(faulty), describe)}."
    if faulty.all():
        raise InputError(f"{found} {remedy}.")
    if missing not in ("drop-series", "pairwise"):
        raise InputError(f"{found} {remedy}, or leave them out with --missing drop-series.")
    return (f"{found} They were left out (--missing {missing}).",)


@contextmanager
def in_file(name: str) -> Iterator[None]:
    """Name the file in any complaint that does not."""
    try:
        yield
    except InputError as error:
        if name not in error.args[0]:
            error.args = (f"{name}: {error.args[0]}",)
        raise
