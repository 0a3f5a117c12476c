"""The model confidence set of Hansen, Lunde and Nason (2011), with sign flips for the bootstrap.

While the largest T among the entries still in is too large for flipped signs to explain, the entry
on its losing side drops out. All drop out at once if the leader beats each of them in a two-sided
test of that pair alone, which needs no correction for their number (Gutmann and Maymin 1987).
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from deadheat.analysis.compiled.jit import for_python, in_place, inlined
from deadheat.analysis.compiled.simd import aligned_zeros
from deadheat.analysis.procedures import flip_tests, screening
from deadheat.analysis.procedures.roster import Roster
from deadheat.analysis.procedures.verdicts import Survivors
from deadheat.analysis.tallies import flips
from deadheat.analysis.tallies.differences import FlipTally, SharedFlips
from deadheat.analysis.threads import UnlockedProperty
from deadheat.analysis.wording import level, listing


@dataclass(frozen=True, eq=False)
class SetVerdict(Survivors):
    """The flips are made when a claim is first asked for."""

    tally: FlipTally | SharedFlips
    alpha: float
    guard: flip_tests.Guard

    @UnlockedProperty
    def exits(self) -> np.ndarray:
        """Batch x entries: the smallest alpha at which each entry would drop out."""
        return self._p_values(0.0)

    @UnlockedProperty
    def contenders(self) -> np.ndarray:
        is_alone = len(self.scores) == 1  # a real table, whose p-values will be shown too
        return (self.exits if is_alone else self._p_values(self.alpha)) > self.alpha

    def _p_values(self, only_about: float) -> np.ndarray:
        """If `only_about` is an alpha and not 0, they merely lie on the right side of it."""
        if isinstance(self.tally, SharedFlips):
            pairs = flip_tests.pairs_of(self.tally, self.alpha, self.guard)
            return _of_shared_rows(pairs, int(self.scores.argmin()))[None]
        sums, squares, bundles, slots, phantom_share, discount = flip_tests.arguments(
            self.tally, self.alpha, self.guard
        )
        n_series, n_bundles, signs = float(self.tally.n_series), bundles.shape[2], np.empty(0)
        if only_about and self.tally.n_entries >= screening.FEWEST_ENTRIES:
            signs = flips.sums_of_signs(len(slots), self.tally.seed, n_bundles)
            signs = signs * (n_series / n_bundles)
        enough = int(only_about * len(slots)) + 1 if only_about else 0
        settings = _Settings(phantom_share, discount, enough, n_series)
        counts, room = np.zeros(sums.shape[::-1]), _room(sums.shape[1], len(slots), bundles.dtype)
        _count_all(
            sums, sums.argmin(axis=1), squares, bundles, slots, signs, settings, room, counts
        )
        return counts.T / len(slots)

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


def _exits(t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order, heights = np.empty(len(t), np.int64), np.empty(len(t))
    _order_exits(t, np.empty_like(heights), np.empty_like(order), order, heights)
    return order, heights


class _Settings(NamedTuple):
    """`enough` sign vectors keep an entry in; where it is not 0, counts stop there."""

    phantom_share: float
    discount: float
    enough: int
    n_series: float


class _Room(NamedTuple):
    """Working space for one table."""

    flipped: np.ndarray
    leads: np.ndarray
    weights: np.ndarray
    t: np.ndarray
    pairs: np.ndarray
    reals: np.ndarray
    integers: np.ndarray


def _room(n_entries: int, n_vectors: int, dtype: np.dtype) -> _Room:
    return _Room(
        aligned_zeros((n_entries, n_vectors), dtype),
        np.empty((n_entries, n_entries)),
        np.empty((n_entries, n_entries), dtype),
        np.empty((n_entries, n_entries)),
        flip_tests.room_for_pairs(n_entries),
        np.empty((3, max(n_entries, n_vectors))),
        np.empty((4, n_entries), np.int64),
    )


@in_place
def _count_all(
    sums: np.ndarray,
    leaders: np.ndarray,
    squares: np.ndarray,
    bundles: np.ndarray,
    slots: np.ndarray,
    signs: np.ndarray,
    settings: _Settings,
    room: _Room,
    counts: np.ndarray,
) -> None:
    """Fill `counts`, entries x batch, with the sign vectors that keep each entry in.

    Given the sum of each vector's `signs`, entries that are sure to leave are set aside first.
    """
    flipped, leads, kept = room.flipped, room.leads, room.integers[0]
    enough = settings.enough or len(slots)
    for b in range(len(sums)):
        own, leader, verified = sums[b], leaders[b], 0
        flips.flip_all(bundles[b], slots, flipped)
        for i in range(len(own)):
            if i != leader and verified < enough:
                lead = own[i] - own[leader] - settings.discount * np.sqrt(squares[b, leader, i])
                verified = max(verified, flip_tests.count_for_a_pair(flipped, i, leader, lead))
        if verified >= settings.enough:
            for i in range(len(own)):
                for j in range(len(own)):
                    leads[i, j] = own[i] - own[j]
            phantom = settings.phantom_share * flip_tests.typical(leads, squares[b], room.pairs)
            bar, behind = np.inf, room.reals[0]
            if len(signs):
                bar = screening.sure_height(
                    own, squares[b], flipped, signs, settings.n_series, enough, room.reals
                )
            for i in range(len(own)):
                pair = squares[b, leader, i] if i != leader else 0
                behind[i] = flip_tests.statistic(
                    leads[i, leader], pair, phantom, settings.discount
                )[1]
            n_kept = screening.choose(behind, leads, squares[b], bar, kept)
            _gather(squares[b], n_kept, phantom, settings.discount, room)
            order, rivals, higher = room.integers[1, :n_kept], room.integers[2], room.integers[3]
            _find_exits(room.t, room.reals[0], rivals, order, room.reals[1])
            flip_tests.count_higher(flipped, room.weights, order, room.reals[1], -1, enough, higher)
            most = 0
            for step in range(n_kept):  # an entry leaves only if all before it did
                most = max(most, higher[step])
                counts[kept[order[step]], b] = min(most, verified)
        counts[leader, b] = len(slots)


@inlined
def _gather(squares: np.ndarray, n_kept: int, phantom: float, discount: float, room: _Room) -> None:
    """Put the statistics and the flipped sums of the kept entries first."""
    kept, pairs, t = room.integers[0], room.reals[0], room.t
    for i in range(n_kept):
        for j in range(n_kept):  # gathered first, so that the next loop vectorises
            rival = np.uint64(kept[j])
            pairs[j], t[i, j] = squares[kept[i], rival], room.leads[kept[i], rival]
        pairs[i] = 0
        for j in range(n_kept):
            room.weights[i, j], t[i, j] = flip_tests.statistic(t[i, j], pairs[j], phantom, discount)
        for vector in range(room.flipped.shape[1] if kept[i] != i else 0):
            room.flipped[i, vector] = room.flipped[kept[i], vector]


@inlined
def _find_exits(
    t: np.ndarray, worst: np.ndarray, rivals: np.ndarray, order: np.ndarray, heights: np.ndarray
) -> None:
    """Fill in the `order` of exits, and `heights` with the largest T at each.

    Entries that tie for it leave together, so the order of columns cannot matter.
    `worst` holds each entry's largest T, against `rivals`, and is negative once the entry is out.
    A negative rival has left, so that T must be found again.
    """
    n_entries, step = len(order), 0
    for i in range(n_entries):
        worst[i], rivals[i] = 0, -1
    while step < n_entries:
        for i in range(n_entries):
            if rivals[i] < 0:
                largest, rival = _largest(t[i], worst, n_entries), -1
                for j in range(n_entries):
                    rival = max(rival, j if (t[i, j] == largest) & (worst[j] >= 0) else -1)
                worst[i], rivals[i] = largest, rival if rival >= 0 else i
        height = _largest(worst, worst, n_entries)
        for i in range(n_entries):
            if worst[i] == height:
                for j in range(n_entries):
                    rivals[j] = -1 if (rivals[j] == i) & (worst[j] >= 0) else rivals[j]
                order[step], heights[step], worst[i], rivals[i] = i, height, -1, i
                step += 1


@inlined
def _largest(values: np.ndarray, worst: np.ndarray, n_entries: int) -> float:
    """Among the entries still in, or 0. Floats compare as their bits do, and those vectorise."""
    bits: Any = 0
    for i in range(n_entries):
        bits = max(bits, np.float64(values[i]).view(np.int64) * (worst[i] >= 0))
    return float(np.int64(bits).view(np.float64))


_order_exits = for_python(_find_exits)
