"""Maximal groups of entries that no test tells apart, where they need not be contiguous."""

from collections.abc import Iterator

import numpy as np

MOST_GROUPS = 1000
STEPS_PER_MEMBER = 4  # bounds the search where dead ends far outnumber the groups


def maximal_groups(differs: np.ndarray, limit: int = MOST_GROUPS) -> list[list[int]] | None:
    """The maximal cliques of "does not differ", in order, or None past `limit` of them.

    This is Bron and Kerbosch's search with a pivot, on integers used as sets.
    """
    n_entries = len(differs)
    alike = ~(differs | np.eye(n_entries, dtype=bool))
    rows = np.packbits(alike, axis=1, bitorder="little")
    neighbours = [int.from_bytes(row.tobytes(), "little") for row in rows]
    groups: list[list[int]] = []
    stack = [(0, 2**n_entries - 1, 0)]
    for _ in range(STEPS_PER_MEMBER * n_entries * (limit + 1)):
        chosen, open_, closed = stack.pop()
        if open_:
            stack.extend(_branches(chosen, open_, closed, neighbours))
        elif not closed:
            groups.append(list(_members(chosen)))
        if len(groups) > limit:
            break
        if not stack:
            return sorted(groups)
    return None


def _branches(
    chosen: int, open_: int, closed: int, neighbours: list[int]
) -> Iterator[tuple[int, int, int]]:
    degrees = {i: (open_ & neighbours[i]).bit_count() for i in _members(open_ | closed)}
    # Entries that fit with every other open one join at once, which keeps the search shallow.
    certain = [i for i in _members(open_) if degrees[i] == open_.bit_count() - 1]
    if certain:
        for i in certain:
            chosen, open_, closed = chosen | 1 << i, open_ & neighbours[i], closed & neighbours[i]
        yield chosen, open_, closed
        return
    pivot = max(degrees, key=degrees.__getitem__)
    for i in _members(open_ & ~neighbours[pivot]):
        yield chosen | 1 << i, open_ & neighbours[i], closed & neighbours[i]
        open_, closed = open_ & ~(1 << i), closed | 1 << i


def _members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
