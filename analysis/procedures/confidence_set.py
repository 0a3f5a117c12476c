"""The model confidence set of Hansen, Lunde and Nason (2011), with sign flips for the bootstrap.

While the largest T among the entries still in is too large for flipped signs to explain, the entry
on its losing side drops out. All drop out at once if the leader beats each of them in a two-sided
test of that pair alone, which needs no correction for their number (Gutmann and Maymin 1987).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from deadheat.analysis.compiled.jit import inlined, kernel
from deadheat.analysis.procedures import flip_tests, screening
from deadheat.analysis.procedures.roster import Roster
from deadheat.analysis.procedures.verdicts import Survivors
from deadheat.analysis.tallies import flips
from deadheat.analysis.tallies.differences import FlipTally, SharedFlips
from deadheat.analysis.wording import level, listing


@dataclass(frozen=True, eq=False)
class SetVerdict(Survivors):
    """The flips are made when a claim is first asked for."""

    tally: FlipTally | SharedFlips
    alpha: float
    guard: flip_tests.Guard

    @cached_property
    def exits(self) -> np.ndarray:
        """Batch x entries: the smallest alpha at which each entry would drop out."""
        return self._p_values(0.0)

    @cached_property
    def contenders(self) -> np.ndarray:
        is_alone = len(self.scores) == 1  # a real table, whose p-values will be shown too
        return (self.exits if is_alone else self._p_values(self.alpha)) > self.alpha

    def _p_values(self, only_about: float) -> np.ndarray:
        if isinstance(self.tally, SharedFlips):
            pairs = flip_tests.pairs_of(self.tally, self.alpha, self.guard)
            return _of_shared_rows(pairs, int(self.scores.argmin()))[None]
        arguments, signs = flip_tests.arguments(self.tally, self.alpha, self.guard), np.empty(0)
        n_series, n_bundles = float(self.tally.n_series), self.tally.bundles.shape[2]
        if only_about and self.tally.n_entries >= screening.FEWEST_ENTRIES:
            signs = flips.sums_of_signs(len(arguments[3]), self.tally.seed, n_bundles)
            signs = signs * (n_series / n_bundles)
        return _p_values(*arguments, only_about, signs, n_series).T

    def sentence(self, roster: Roster, title: str, measure: str) -> str:
        kept = roster.names(self.contenders[0])
        holds = f"{kept[0]} alone" if len(kept) == 1 else f"{len(kept):,} models: {listing(kept)}"
        if self.contenders[0].all():
            holds = "every model"
        return f"The {level(self.alpha)} {title.lower()} for the best {measure} holds {holds}."

    def to_dict(self, roster: Roster) -> dict[str, Any]:
        return super().to_dict(roster) | {"p_values": roster.by_model(self.exits[0])}


def judge(
    tally: FlipTally | SharedFlips, alpha: float, guard: flip_tests.Guard = flip_tests.USUAL
) -> SetVerdict:
    return SetVerdict(tally.means, tally, alpha, guard)


def _of_shared_rows(pairs: flip_tests.Pairs, leader: int) -> np.ndarray:
    """Where each pair has rows of its own, each must be flipped, and not just each entry."""
    (order, heights), near = _exits(pairs.t), 1 - flip_tests.ROUND_OFF
    peaks, shares, verified = np.zeros(1), np.ones(len(order)), 1.0
    for step, entry in reversed([*enumerate(order)]):
        t = np.abs(pairs.flipped(entry)) * pairs.weights[entry, :, None]
        peaks = np.maximum(peaks, t[order[step:]].max(axis=0))
        shares[step] = np.mean(peaks >= heights[step] * near)
        if entry == leader:
            verified = np.delete((t >= pairs.t[:, [leader]] * near).mean(axis=1), leader).max()
    p_values = np.minimum(np.maximum.accumulate(shares), verified)[np.argsort(order)]
    p_values[leader] = 1
    return p_values


@kernel
def _exits(t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order, heights = np.empty(len(t), np.int64), np.empty(len(t))
    _find_exits(t, np.empty_like(heights), np.empty_like(order), order, heights)
    return order, heights


@kernel
def _p_values(
    sums: np.ndarray,
    squares: np.ndarray,
    bundles: np.ndarray,
    slots: np.ndarray,
    phantom_share: float,
    discount: float,
    only_about: float,
    signs: np.ndarray,
    n_series: float,
) -> np.ndarray:
    """Entries x batch. The order of exits needs no flips; they only say where the exits stop.

    If `only_about` is an alpha and not 0, the p-values merely lie on the right side of it. Given
    the sum of each vector's `signs`, the entries that are sure to leave are then set aside first.
    """
    (n_tables, n_entries), n_vectors = sums.shape, len(slots)
    enough = int(only_about * n_vectors) + 1 if only_about else n_vectors  # to keep an entry in
    p_values, leads = np.empty((n_entries, n_tables)), np.empty((n_entries, n_entries))
    all_weights, all_t = np.empty(leads.size, bundles.dtype), np.empty(leads.size)
    behind, worst, heights = np.empty(n_entries), np.empty(n_entries), np.empty(n_entries)
    order, rivals = np.empty(n_entries, np.int64), np.empty(n_entries, np.int64)
    counts, kept = np.empty(n_entries, np.int64), np.empty(n_entries, np.int64)
    flipped, room = flips.room_for(bundles, n_vectors), flip_tests.room_for_pairs(n_entries)
    bounds = np.empty((3, max(n_entries, n_vectors)))
    for b in range(n_tables):
        flips.flip_all(bundles[b], slots, flipped)
        for i in range(n_entries):
            for j in range(n_entries):
                leads[i, j] = sums[b, i] - sums[b, j]
        phantom = phantom_share * flip_tests.typical(leads, squares[b], room)
        leader, verified = sums[b].argmin(), 0
        for i in range(n_entries):
            own = squares[b, i, leader] if i != leader else 0
            all_weights[0], behind[i] = flip_tests.statistic(
                leads[i, leader], own, phantom, discount
            )
            if i != leader and verified < enough:
                count = flip_tests.count_for_a_pair(flipped, i, leader, all_weights[0], behind[i])
                verified = max(verified, count)
            p_values[i, b] = 0
        if verified >= enough or not only_about:
            bar = np.inf
            if len(signs):
                bar = screening.sure_height(
                    sums[b], squares[b], flipped, signs, n_series, enough, bounds
                )
            n = screening.choose(behind, leads, squares[b], bar, kept)
            weights, t = all_weights[: n * n].reshape(n, n), all_t[: n * n].reshape(n, n)
            for i in range(n):
                row = squares[b, kept[i]]
                for j in range(n):  # gathered first, so that the next loop vectorises
                    worst[j], t[i, j] = row[np.uint64(kept[j])], leads[kept[i], np.uint64(kept[j])]
                worst[i] = 0
                for j in range(n):
                    weights[i, j], t[i, j] = flip_tests.statistic(
                        t[i, j], worst[j], phantom, discount
                    )
                for vector in range(n_vectors if kept[i] != i else 0):
                    flipped[i, vector] = flipped[kept[i], vector]
            _find_exits(t, worst[:n], rivals[:n], order[:n], heights[:n])
            flip_tests.count_higher(flipped, weights, order[:n], heights, -1, enough, counts)
            most = 0
            for step in range(n):  # an entry leaves only if all before it did
                most = max(most, counts[step])
                p_values[kept[order[step]], b] = min(most, verified) / n_vectors
        p_values[leader, b] = 1
    return p_values


@inlined
def _find_exits(
    t: np.ndarray, worst: np.ndarray, rivals: np.ndarray, order: np.ndarray, heights: np.ndarray
) -> None:
    """Fill in the `order` of exits, and `heights` with the largest T at each.

    Entries that tie for it leave together, so the order of columns cannot matter.
    `worst` holds each entry's largest T, against `rivals`, and is negative once the entry is out.
    """
    n_entries, step = len(t), 0
    worst[:], rivals[:] = 0, -1
    while step < n_entries:
        height = 0.0
        for i in range(n_entries):
            if worst[i] >= 0 and (rivals[i] < 0 or worst[rivals[i]] < 0):
                largest, rival = 0.0, i
                for j in range(n_entries):
                    larger = (worst[j] >= 0) & (t[i, j] > largest)
                    largest, rival = (t[i, j], j) if larger else (largest, rival)
                worst[i], rivals[i] = largest, rival
            height = max(height, worst[i])
        for i in range(n_entries):
            if worst[i] == height:
                order[step], heights[step], worst[i] = i, height, -1
                step += 1
