"""The audit of ranks: every search on one table, run together."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from deadheat.analysis.audit import padding
from deadheat.analysis.audit.duplicates import near_duplicates
from deadheat.analysis.audit.field import Field
from deadheat.analysis.audit.pairs import NEVER, PairFindings, examine_pairs
from deadheat.analysis.audit.series import Overturn, Places, chance_first, series_to_overturn
from deadheat.analysis.audit.withdrawals import Withdrawal, fewest_withdrawals
from deadheat.analysis.procedures import confidence_set
from deadheat.analysis.procedures.standings import Standing
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.analysis.tables.labels import effective_groups, sums_by
from deadheat.analysis.tallies import SMALLEST_FLIP_ALPHA
from deadheat.analysis.tallies.counting import win_tally
from deadheat.analysis.tallies.real import Tallies

SEARCH_STEPS = 8 * 10**9  # shared among the entries at an effort of 1


@dataclass(frozen=True, eq=False)
class Findings:
    """Entries are numbered as in `table`, which has the best first and its series in name order."""

    table: ErrorTable
    field: Field
    withdrawals: list[Withdrawal | None]
    pairs: PairFindings
    overturn: Overturn | None
    places: Places
    hopeless_to_tie: list[int]
    copies_to_overturn: list[padding.Copies | None]
    copies_to_change_contenders: list[int | None]
    duplicates: list[list[int]]

    @property
    def safe(self) -> bool:
        """The leader is the only contender, and owes that to neither its rivals nor the series."""
        return bool(
            len(self.field.contenders()) == 1
            and not self.upset
            and self.places.chance_first[0] >= 1 - self.field.alpha
        )

    @property
    def upset(self) -> tuple[int, int] | None:
        """The rival that passes the leader after the fewest withdrawals by others; how many."""
        pairs = self.pairs
        open_ = np.flatnonzero((pairs.ahead == 0) & (pairs.to_reverse != NEVER))
        if not len(open_):
            return None
        pair = open_[pairs.to_reverse[open_].argmin()]
        return int(pairs.behind[pair]), int(pairs.to_reverse[pair])

    @property
    def distinct_verdict(self) -> tuple[np.ndarray, np.ndarray]:
        """The leaders and contenders once each group of near-duplicates keeps only its best."""
        extras = [entry for group in self.duplicates for entry in group[1:]]
        kept = np.delete(np.arange(self.field.size), extras)
        if len(kept) == 1:
            return kept, kept
        field = self.field.among(kept)
        return kept[field.leaders], kept[field.contenders()]

    @property
    def fewest_copies(self) -> list[padding.Copies]:
        """The cheapest ways to crown one new leader; empty if copies never do."""
        ways = sorted(filter(None, self.copies_to_overturn), key=lambda way: way.count)
        return [way for way in ways if (way.count, way.leader) == (ways[0].count, ways[0].leader)]

    @property
    def fewest_hopeless(self) -> int | None:
        """The fewest hopeless entries that add a contender; None if all contend already."""
        return min(filter(None, self.hopeless_to_tie), default=None)


def examine(
    table: ErrorTable,
    alpha: float,
    seed: int,
    effort: float,
    duplicates_within: float,
    advance: Callable[[int], None] = lambda steps: None,
) -> Findings:
    """`advance(1)` is called after each entry's search and once more at the end."""
    table, field = _in_order(table, alpha)
    entries, withdrawals = range(field.size), []
    for entry in entries:
        steps = int(effort * SEARCH_STEPS / field.size)
        withdrawals.append(fewest_withdrawals(field.margins, entry, steps))
        advance(1)
    tallies = Tallies(table).of_ranks
    findings = Findings(
        table=table,
        field=field,
        withdrawals=withdrawals,
        pairs=examine_pairs(field),
        overturn=series_to_overturn(table.weighted(tallies.table.errors)),
        places=_places(tallies, field, seed),
        hopeless_to_tie=[padding.hopeless_to_tie(field, entry) for entry in entries],
        copies_to_overturn=[padding.copies_to_overturn(field, entry) for entry in entries],
        copies_to_change_contenders=padding.copies_to_change_contenders(field),
        duplicates=near_duplicates(table.errors, duplicates_within),
    )
    advance(1)
    return findings


def _places(tallies: Tallies, field: Field, seed: int) -> Places:
    ranks = tallies.table.weighted(tallies.table.errors)
    alpha, contends = field.alpha, np.ones(field.size, bool)
    flips = cache(lambda: tallies.flips(alpha, seed))
    if alpha >= SMALLEST_FLIP_ALPHA:
        contends = confidence_set.judge(flips(), alpha).contenders[0]
    best, worst = Standing(tallies.table.models, field.mean_ranks, contends).intervals(flips, alpha)
    units = ranks if tallies.clusters is None else sums_by(tallies.clusters, ranks)
    return Places(best, worst, chance_first(units, seed))


def _in_order(table: ErrorTable, alpha: float) -> tuple[ErrorTable, Field]:
    """One order for any shuffle of a table, so that choices among equal answers are the same."""
    clusters = Tallies(table).clusters
    sizes = table.weights if clusters is None else np.bincount(clusters, table.weights)
    tally = win_tally(table.errors, table.weights)
    share = 1.0 if sizes is None else effective_groups(sizes) / tally.n_series
    field = Field(tally.wins[0], tally.n_series, alpha, share)
    columns = sorted(range(field.size), key=lambda j: (field.mean_ranks[j], table.models[j]))
    rows = sorted(range(table.n_series), key=table.series.__getitem__)
    return table.keep_series(rows).keep_models(columns), field.among(columns)
