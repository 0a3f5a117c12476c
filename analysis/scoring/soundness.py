"""Distributions that cannot be scored. They are refused by model and place, or count as missing."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from deadheat.analysis.options import ReadOptions
from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.scoring.placed import Placed
from deadheat.analysis.spelling import identity, key
from deadheat.analysis.tables.forecasts import Forecasts
from deadheat.analysis.tables.outputs import EVENT, PMF, QUANTILE, SAMPLE, OutputBlock
from deadheat.analysis.wording import MODELS_NAMED, listing, printable, with_other_models

SUM_WITHIN = 1e-3
Marks = dict[str, np.ndarray]
# What is wrong, the rows where it is so for each model, and other ways out than --missing.
Fault = tuple[str, Marks, tuple[Choice, ...]]


def _repeated(block: OutputBlock) -> np.ndarray:
    return np.zeros(block.size, bool) if block.repeated is None else block.repeated


def _crossing(block: OutputBlock) -> np.ndarray:
    found = np.zeros(block.size, bool)
    for lower, upper in pairwise(
        block.columns if block.kind == QUANTILE and not block.ascends else ()
    ):
        if (falls := lower > upper).any():  # round-off is no crossing
            rows = np.flatnonzero(falls)
            found[rows] |= lower[rows] - upper[rows] > 1e-9 * np.abs(upper[rows])
    return found


def _infinite(block: OutputBlock) -> np.ndarray:
    """Values that ascend can be so only at either end."""
    if not block.levels:
        return np.zeros(block.size, bool)
    return np.isinf(block.columns[0]) | np.isinf(block.columns[-1])


def _no_distribution(block: OutputBlock) -> np.ndarray:
    if block.kind not in (PMF, EVENT) or not block.levels:
        return np.zeros(block.size, bool)
    is_negative = np.min(block.columns, axis=0) < -1e-12
    return is_negative | ~(np.abs(np.sum(block.columns, axis=0) - 1) <= SUM_WITHIN + 1e-12)


_CHECKS: dict[str, Callable[[OutputBlock], np.ndarray]] = {
    "Forecasts are given more than once": _repeated,
    "Quantiles cross, so that a higher level has a lower value": _crossing,
    "Probabilities are negative or do not sum to 1": _no_distribution,
    "Forecasts are infinite": _infinite,
}


def faults(
    table: Forecasts, placed: Placed, needs: tuple[float, ...], options: ReadOptions
) -> Iterator[Fault]:
    """Of forecasts that are scored whole, which must hold the levels that the metric `needs`."""
    yield from _failing(placed, _CHECKS)
    lacking = f"Forecasts lack some of the levels {_spelt(needs)}"
    yield from _failing(
        placed,
        {
            "Point forecasts come without a distribution": lambda b: np.full(b.size, not b.levels),
            lacking: lambda b: np.full(b.size, 0 < len(b.levels) < len(needs)),
        },
    )
    if not needs and SAMPLE not in table.outputs.kinds:
        yield from _unlike_levels(table, placed, options)


def point_faults(placed: Placed) -> Iterator[Fault]:
    def lacks_median(block: OutputBlock) -> np.ndarray:
        has_one = block.point is not None or block.kind == SAMPLE or 0.5 in block.levels
        return np.full(block.size, not has_one)

    twice, lacking = next(iter(_CHECKS)), "Forecasts have no median, which a point metric needs"
    return _failing(placed, {twice: _repeated, lacking: lacks_median})


def _failing(
    placed: Placed, checks: dict[str, Callable[[OutputBlock], np.ndarray]]
) -> Iterator[Fault]:
    for fault, check in checks.items():
        if any(check(block).any() for block in placed.outputs.blocks):
            yield fault, placed.evaluate(lambda _, block: check(block), False), ()  # noqa: B023


def _unlike_levels(table: Forecasts, placed: Placed, options: ReadOptions) -> Iterator[Fault]:
    """On each row, the levels that most models gave are the right ones; of equals, the fullest."""
    held = {block.levels for block in table.outputs.blocks if block.levels}
    if len(held) < 2:
        return
    sets = sorted(held, key=lambda levels: (len(levels), levels))
    number = {levels: position for position, levels in enumerate(sets)}
    own = placed.evaluate(lambda _, block: np.full(block.size, number.get(block.levels, -1)), -1)
    voters = np.array([own[model] for model in _taking_part(list(own), options)])
    votes = (np.arange(voters.shape[1]) * len(sets) + voters)[voters >= 0]
    cast, counts = np.unique(votes, return_counts=True)
    rows, choices = np.divmod(cast[np.argsort(counts, kind="stable")], len(sets))
    usual = np.full(voters.shape[1], -1)
    usual[rows] = choices  # the last one written has the most votes
    marks = {model: (given >= 0) & (usual >= 0) & (given != usual) for model, given in own.items()}
    if not (odd := [model for model in _taking_part(list(own), options) if marks[model].any()]):
        return
    row, names = marks[odd[0]].argmax(), table.outputs.categories
    given, right = set(sets[own[odd[0]][row]]), set(sets[usual[row]])
    differences = [
        f"{verb} {listing(names[i] for i in sorted(levels)) if names else _spelt(sorted(levels))}"
        for verb, levels in (("lacks", right - given), ("adds", given - right))
        if levels
    ]
    fault = f"{'Categories' if names else 'Levels'} differ between models"
    shared = sorted(set.intersection(*(set(sets[i]) for i in np.unique(voters[voters >= 0]))))
    common = Choice("only the levels that all have should count", quantiles=_spelt(shared, ","))
    example = f"{odd[0]} {' and '.join(differences)}"
    yield f"{fault} ({example})", marks, (common,) * bool(shared and not names)


def _spelt(levels: tuple[float, ...] | list[float], between: str = "") -> str:
    texts = [f"{level:g}" for level in levels]
    return between.join(texts) if between else listing(texts)


def _taking_part(models: list[str], options: ReadOptions) -> list[str]:
    ignored, only = set(map(identity, options.ignore)), set(map(key, options.only))
    kept = [m for m in models if identity(m) not in ignored and (not only or key(m) in only)]
    is_baseline = [m for m in models if m not in kept and key(m) == key(options.baseline or " ")]
    return kept + is_baseline or models


def settle(
    table: Forecasts, values: Marks, found: Iterator[Fault], options: ReadOptions
) -> tuple[Marks, list[str]]:
    """The values with NaN at each fault, and a note on each. Without --missing, the question."""
    notes, taking_part = [], _taking_part(list(values), options)
    for fault, marks, choices in found:
        values = {m: np.where(marks[m], np.nan, own) for m, own in values.items()}
        if not (models := [model for model in taking_part if marks[model].any()]):
            continue
        places = [_places(table, model, marks[model]) for model in models[:MODELS_NAMED]]
        fault = f"{fault}: {with_other_models(places, len(models))}."
        if options.missing is None:
            raise Ambiguity(
                f"{fault} Correct them, or say with --missing what becomes of such a forecast.",
                *choices,
                Choice("only sound models should count", missing="drop-models"),
                Choice("only series without a fault should count", missing="drop-series"),
                Choice("such a forecast is a failure, to be ranked last", missing="worst"),
                Choice("each pair is to be compared on what both have", missing="pairwise"),
            )
        notes.append(f"{fault} They count as missing.")
    return values, notes


def _places(table: Forecasts, model: str, marked: np.ndarray) -> str:
    first, more = table.describe(int(marked.argmax())), int(marked.sum()) - 1
    return printable(f"{model} for {first}") + f" and {more:,} more" * bool(more)
