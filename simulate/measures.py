"""What is recorded of each simulated competition: whole numbers, so that sums add up exactly."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from deadheat.analysis.procedures import friedman
from deadheat.analysis.procedures.nemenyi import NemenyiVerdict
from deadheat.analysis.procedures.verdicts import Verdict


@dataclass(frozen=True)
class Outcome:
    """A batch of judged competitions. `truth` holds true skills; entry 0 is a best one.

    A format that stops entries early counts their `evaluations`. One with two `boards` gives the
    places on the public and the private one, as 2 x batch x entries.
    """

    verdict: Verdict
    tally: Any
    alpha: float
    truth: np.ndarray
    n_series: int
    prizes: int = 1
    evaluations: np.ndarray | None = None
    boards: Callable[[], np.ndarray] | None = None


@dataclass(frozen=True)
class Measure:
    """`value` gives one number for each competition, or None where the measure does not apply.

    A measure that takes fractions or large values is summed in multiples of its `unit`, which is
    a function of the entries and the series.
    """

    label: str
    value: Callable[[Outcome], np.ndarray | None]
    needs_sole_best: bool = False
    unit: Callable[[Any, Any], Any] | None = None


def _friedman_rejects(outcome: Outcome) -> np.ndarray | None:
    if not isinstance(outcome.verdict, NemenyiVerdict):
        return None
    return friedman.rejects(outcome.tally, outcome.alpha)


def _best_leads(outcome: Outcome) -> np.ndarray:
    scores = outcome.verdict.scores
    return scores[:, 0] < scores[:, 1:].min(axis=1)


def _of_contenders(value: Callable[[np.ndarray], np.ndarray]) -> Callable[[Outcome], Any]:
    return lambda outcome: None if (kept := outcome.verdict.contenders) is None else value(kept)


def _of_boards(value: Callable[..., np.ndarray]) -> Callable[[Outcome], Any]:
    return lambda outcome: outcome.boards and value(*outcome.boards())


def podium_right(outcome: Outcome) -> np.ndarray | None:
    """None where the truth leaves open who belongs on the podium."""
    scores = outcome.verdict.scores
    deserves = outcome.truth < np.sort(outcome.truth)[outcome.prizes]
    if deserves.sum() < outcome.prizes:
        return None
    return scores[:, deserves].max(axis=1) < scores[:, ~deserves].min(axis=1)


_FINEST = 2**16  # so many units, squared and summed over the most replications, fit in 64 bits

# Stored sums follow this order, so a new measure goes last.
MEASURES = {
    "friedman_rejects": Measure("Chance that Friedman's test rejects", _friedman_rejects),
    "best_leads": Measure("Chance that the true best leads", _best_leads, True),
    "runner_up_beaten": Measure(
        "Chance that the true best beats the runner-up",
        lambda outcome: outcome.verdict.beats(0, 1),
        True,
    ),
    "sole_winner": Measure(
        "Chance that the true best is sole winner",
        _of_contenders(lambda kept: kept[:, 0] & ~kept[:, 1:].any(axis=1)),
        True,
    ),
    "best_kept": Measure(
        "Chance that the true best is a contender", _of_contenders(lambda kept: kept[:, 0]), True
    ),
    "n_contenders": Measure(
        "Contenders for first place", _of_contenders(lambda kept: kept.sum(axis=1, dtype=np.int16))
    ),
    "n_groups": Measure("Number of groups", lambda outcome: outcome.verdict.count_groups()),
    "false_claim": Measure(
        "Chance of a false claim", lambda outcome: outcome.verdict.false_claim(outcome.truth)
    ),
    "evaluations": Measure(
        "Evaluations (entries times series run)",
        lambda outcome: outcome.evaluations,
        unit=lambda entries, series: np.maximum(entries * series / _FINEST, 1),
    ),
    "public_leader_wins": Measure(
        "Chance that the public leader wins",
        _of_boards(lambda public, private: (public + private == 0).any(axis=1)),
    ),
    "shake_up": Measure(
        "Mean change of place between the boards",
        _of_boards(lambda public, private: np.abs(public - private).mean(axis=1)),
        unit=lambda entries, series: np.maximum(entries / _FINEST, 1 / entries),
    ),
    # With one prize it is `best_leads`, which the results repeat under this name.
    "podium_right": Measure(
        "Chance that the podium is right",
        lambda outcome: podium_right(outcome) if outcome.prizes > 1 else None,
    ),
}


def record(outcome: Outcome, sums: np.ndarray, replications: int) -> None:
    """Add each measure's count, sum and sum of squares to its row of `sums`.

    They are part of a run of `replications`, whose sums must fit in 64 bits.
    """
    has_sole_best = outcome.truth[0] < outcome.truth[1:].min()
    for row, measure in zip(sums, MEASURES.values(), strict=True):
        values = measure.value(outcome) if has_sole_best or not measure.needs_sole_best else None
        if values is None:
            continue
        if values.dtype == bool and not measure.unit:
            total = squares = np.count_nonzero(values)
        else:
            values = _whole(values, measure, outcome, replications)
            total, squares = values.sum(), values @ values
        row += (len(values), total, squares)


def _whole(values: np.ndarray, measure: Measure, outcome: Outcome, replications: int) -> np.ndarray:
    """In the measure's units. What cannot be kept so is refused, never cut."""
    if measure.unit:
        values = np.rint(values / np.float64(measure.unit(len(outcome.truth), outcome.n_series)))
    elif values.dtype.kind == "f" and (values % 1).any():
        raise ValueError(f"The measure {measure.label!r} takes fractions: give it a `unit`.")
    if values.itemsize > 2 and not float(np.abs(values).max()) ** 2 * replications < 2**63:
        raise ValueError(f"The measure {measure.label!r} is too large to sum: widen its `unit`.")
    return values.astype(np.int64)


def estimates(
    sums: np.ndarray, n_entries: np.ndarray, n_series: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Means and their Monte Carlo standard errors, from `record`'s sums on the last axis.

    The sizes broadcast against the axes before that of the measures.
    """
    count, total, squares = np.moveaxis(sums, -1, 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = total / count
        mcse = np.sqrt(np.maximum(squares / count - mean**2, 0) / (count - 1))
    units = [each.unit(n_entries, n_series) if each.unit else 1 for each in MEASURES.values()]
    unit = np.stack(np.broadcast_arrays(*units), axis=-1)
    return mean * unit, mcse * unit
