"""Sparing the cost of fresh memory."""

from functools import cache

_LARGEST_KEPT = 2**25 - 2**16  # just under glibc's limit


@cache
def keep_freed_memory() -> None:
    """Let each batch reuse the memory of the one before, which can halve its time.

    glibc hands large freed blocks back to the system, and every page then faults again. Once it has
    freed one block of some size, it keeps smaller ones. This block is never touched.
    """
    bytes(_LARGEST_KEPT)
