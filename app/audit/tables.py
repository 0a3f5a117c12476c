"""An audit's findings as tables: exact ones to keep, and formatted ones to read."""

import numpy as np
import pandas as pd

from deadheat.analysis.audit.findings import Findings
from deadheat.analysis.audit.padding import MOST_COPIES
from deadheat.analysis.audit.pairs import NEVER
from deadheat.analysis.audit.withdrawals import Withdrawal
from deadheat.analysis.tables.participation import leaks, marked
from deadheat.analysis.wording import level, listing, spans
from deadheat.app.audit.verdict import VerdictAudit


def entries(found: Findings) -> pd.DataFrame:
    """One row for each entry, best first. A count is empty where nothing would do."""
    models, withdrawals, copies = found.table.models, found.withdrawals, found.copies_to_overturn
    original = {entry: models[group[0]] for group in found.duplicates for entry in group[1:]}
    return pd.DataFrame(
        {
            "model": models,
            "mean_rank": found.field.mean_ranks,
            "contender": found.field.verdict().contenders[0],
            "place": found.field.places,
            "best_place": found.places.best,
            "worst_place": found.places.worst,
            "chance_first": found.places.chance_first,
            "chance_first_mcse": found.places.chance_first_mcse,
            "withdrawals": pd.array([w and len(w.rivals) for w in withdrawals], "Int64"),
            "withdrawals_at_least": pd.array([w and w.at_least for w in withdrawals], "Int64"),
            "who_withdraws": [w and "; ".join(models[r] for r in w.rivals) for w in withdrawals],
            "hopeless_to_contend": found.hopeless_to_tie,
            "copies_to_change_contenders": pd.array(found.copies_to_change_contenders, "Int64"),
            "copies_to_overturn": pd.array([c and c.count for c in copies], "Int64"),
            "copies_crown": [c and models[c.leader] for c in copies],
            "duplicate_of": [original.get(entry) for entry in range(len(models))],
            **({"leaked": leaked} if (leaked := leaks(found.table)).any() else {}),
        }
    )


def pairs(found: Findings) -> pd.DataFrame:
    """One row for each pair. A count is empty where no withdrawals would do."""
    models, pairs, ranks = np.array(found.table.models, object), found.pairs, found.field.mean_ranks
    counts = {"to_reverse": pairs.to_reverse, "to_change_significance": pairs.to_change_test}
    return pd.DataFrame(
        {
            "ahead": models[pairs.ahead],
            "behind": models[pairs.behind],
            "rank_gap": ranks[pairs.behind] - ranks[pairs.ahead],
            "significant": pairs.significant,
            **{name: pd.Series(n, dtype="Int64").mask(n == NEVER) for name, n in counts.items()},
        }
    )


def withdrawal_count(withdrawal: Withdrawal | None) -> str:
    if not withdrawal:
        return "never"
    count = len(withdrawal.rivals)
    return str(count) if withdrawal.exact else f"{withdrawal.at_least} to {count}"


def shown(found: Findings, verdict: VerdictAudit) -> pd.DataFrame:
    """In the verdict's order, and indexed by the order of mean ranks."""
    judged, entries = verdict.judged, range(found.field.size)
    table = pd.DataFrame(
        {
            "Entry": marked(found.table, found.table.models),
            "Place": judged.standing.places,
            f"{level(judged.alpha)}\nrange": spans(*judged.place_intervals),
            "First on\nseries": map(verdict.subset_size, entries),
            "Mean\nrank": [f"{rank:.2f}" for rank in found.field.mean_ranks],
            "Withdrawals\nto lead ranks": map(withdrawal_count, found.withdrawals),
        }
    )
    return table.iloc[judged.standing.roster.order]


def who_withdraws(found: Findings, entry: int) -> str:
    """In few words: by name, or by how they differ from the entries with a better mean rank."""

    def names(entries: set[int]) -> str:
        return listing((found.table.models[entry] for entry in sorted(entries)), most=2)

    withdrawal = found.withdrawals[entry]
    gone, above = set(withdrawal.rivals if withdrawal else ()), set(range(entry))
    if len(gone) <= max(len(gone ^ above), 2):
        return names(gone)
    spared = f" but {names(above - gone)}" if above - gone else ""
    return f"all ranked above{spared}" + (f"; also {names(gone - above)}" if gone - above else "")


def shown_padding(found: Findings) -> pd.DataFrame:
    models = found.table.models
    return pd.DataFrame(
        {
            "Entry": marked(found.table, models),
            "Hopeless entries to contend": found.hopeless_to_tie,
            "Copies to change the contenders": [
                count or f"over {MOST_COPIES}" for count in found.copies_to_change_contenders
            ],
            "Copies to change the leader": [
                copies.count if copies else "never" for copies in found.copies_to_overturn
            ],
            "New leader": [models[c.leader] if c else "" for c in found.copies_to_overturn],
        }
    )


def shown_pairs(found: Findings, pairs: pd.DataFrame, most: int = 25) -> pd.DataFrame:
    """The pairs that the fewest withdrawals would change."""
    counts = pairs[["to_reverse", "to_change_significance"]]
    fragile = pairs.loc[counts.astype(float).min(axis=1).dropna().nsmallest(most).index]
    words = fragile[counts.columns].astype("string").fillna("never")
    return pd.DataFrame(
        {
            "Ahead": marked(found.table, fragile["ahead"]),
            "Behind": marked(found.table, fragile["behind"]),
            "Significant": np.where(fragile["significant"], "yes", "no"),
            "To reverse": words["to_reverse"],
            "To change significance": words["to_change_significance"],
        }
    )
