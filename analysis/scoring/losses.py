"""From distributions, or by the user's function, to rows that are averaged as points are."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.scoring import distributions, soundness
from deadheat.analysis.scoring.metrics import DEFAULTS, METRICS, Metric, find_metric
from deadheat.analysis.scoring.placed import Placed
from deadheat.analysis.tables.forecasts import Forecasts
from deadheat.analysis.tables.outputs import (
    EVENT,
    MEAN,
    MEDIAN,
    NOUNS,
    PMF,
    QUANTILE,
    SAMPLE,
    Collector,
    OutputBlock,
    Outputs,
    bounds,
)
from deadheat.analysis.wording import counted, listing

USUAL_INTERVAL = 95.0
_PARTS = (distributions.dispersion, distributions.overprediction, distributions.underprediction)


def metric_for(table: Forecasts, asked: object) -> Metric:
    """Unless one is named, point forecasts go by MAE, and distributions by their kind."""
    blocks = table.outputs.blocks
    if not asked and blocks and all(block.point is None for block in blocks):
        asked = next(name for kind, name in DEFAULTS.items() if kind in table.outputs.kinds)
    metric = find_metric(asked)
    if blocks and not table.outputs.kinds & {*metric.takes}:
        held = next(kind for kind in DEFAULTS if kind in table.outputs.kinds)
        raise Ambiguity(
            f"The {metric.label} cannot be taken of {NOUNS[held]}, which these forecasts are.",
            Choice(f"the {METRICS[DEFAULTS[held]].label} will do", metric=DEFAULTS[held]),
        )
    if not blocks and metric.of_block and metric.takes != (PMF,):
        raise InputError(
            f"The {metric.label} needs {NOUNS[metric.takes[0]]}, and these are point forecasts. "
            "Give their levels in a column, named with --quantile-col, or in columns such as "
            "ETS-lo-90 and ETS-hi-90. A backtest makes them with --quantiles."
        )
    return metric


def with_values(rows: Forecasts, metric: Metric, options: ReadOptions) -> Forecasts:
    """`models` hold what `metric.loss` takes: point forecasts, or losses that are already known."""
    if metric.takes == (PMF,) and not rows.handles:
        rows = _as_events(rows, metric)
    if rows.handles and options.quantiles:
        rows = _at_levels(rows, options.levels, metric)
    if metric.of_block:
        return _distribution_losses(rows, metric, options)
    if rows.handles:
        rows = _points(rows, options)
    return _own_losses(rows, metric) if metric.function else rows


def _at_levels(rows: Forecasts, levels: tuple[float, ...], metric: Metric) -> Forecasts:
    held = sorted({level for b in rows.outputs.blocks if b.kind == QUANTILE for level in b.levels})
    if absent := [level for level in levels if level not in held]:
        there = f" There are {listing(map('{:g}'.format, held), 40)}." * bool(held)
        raise InputError(f"No forecast has a quantile at {absent[0]:g}.{there}")
    if not metric.of_block:
        return rows
    return replace(rows, outputs=rows.outputs.changed(lambda block: block.only(levels)))


def _as_events(rows: Forecasts, metric: Metric) -> Forecasts:
    if (odd := (rows.actual != 0) & (rows.actual != 1)).any():
        raise InputError(
            f"The {metric.label} of one probability needs actuals of 0 or 1, but that for "
            f"{rows.describe(int(odd.argmax()))} is {rows.actual[odd.argmax()]:g}. For several "
            "outcomes, give a row for each, named in a column predicted_label."
        )
    collector = Collector()
    handles = {
        model: collector.add(OutputBlock(EVENT, len(chances), (0, 1), [1 - chances, chances]))
        for model, chances in rows.models.items()
    }
    return replace(rows, handles=handles, outputs=Outputs(tuple(collector.blocks), (), True))


def _points(rows: Forecasts, options: ReadOptions) -> Forecasts:
    placed, blocks = Placed(rows), rows.outputs.blocks
    points = placed.evaluate(lambda _, block: distributions.point(block))
    points, notes = soundness.settle(rows, points, soundness.point_faults(placed), options)
    own = "point forecasts that stand beside the quantiles"
    sources = {MEDIAN: "medians", MEAN: "means", SAMPLE: "medians of the samples"}
    taken = {sources.get(b.kind, "medians" if b.point is None else own) for b in blocks}
    hint = " --metric wis judges the quantiles." * (own in taken)
    note = f"The metric scores point forecasts, so it takes the {listing(sorted(taken))}.{hint}"
    return replace(rows, models=points).noting(note, *notes)


def _distribution_losses(rows: Forecasts, metric: Metric, options: ReadOptions) -> Forecasts:
    of_block = metric.of_block
    assert of_block
    scored, needs = rows, options.levels
    if metric.interval is not None:
        needs = bounds(metric.interval or _usual_interval(rows.outputs))
        scored = _at_levels(rows, needs, metric)
    _check_fit(scored.outputs, metric)
    placed = Placed(scored)

    def losses(actual: np.ndarray, block: OutputBlock) -> np.ndarray:
        is_whole = len(block.levels) >= max(len(needs), 1)
        return of_block(actual, block) if is_whole else np.full(block.size, np.nan)

    with _blaming(metric), np.errstate(invalid="ignore"):
        values = placed.evaluate(losses)
    found = soundness.faults(scored, placed, needs, options)
    values, notes = soundness.settle(rows, values, found, options)
    return replace(rows, models=values).noting(*_described(scored.outputs, metric), *notes)


def _usual_interval(outputs: Outputs) -> float:
    held = [set(block.intervals) for block in outputs.blocks if block.intervals]
    if not held:
        raise InputError("These quantiles form no central interval, such as 0.05 and 0.95 do.")
    offered = set.intersection(*held) or set.union(*held)
    return USUAL_INTERVAL if USUAL_INTERVAL in offered else max(offered)


def _check_fit(outputs: Outputs, metric: Metric) -> None:
    if metric.of_block is distributions.ranked_probability and not outputs.are_ordered:
        order = ",".join(outputs.categories)
        raise Ambiguity(
            f"The {metric.label} needs the categories in order. Give them as --categories A,B,C.",
            Choice(f"they run {listing(outputs.categories, 40)}", categories=order),
        )
    has_parts = (distributions.is_symmetric(block) for block in outputs.blocks)
    if metric.of_block in _PARTS and not any(has_parts):
        raise InputError("WIS has parts only where its levels pair up, as 0.1 and 0.9 do.")


def _described(outputs: Outputs, metric: Metric) -> list[str]:
    blocks = [block for block in outputs.blocks if block.levels]
    counts = sorted({len(block.levels) for block in blocks})
    if SAMPLE in outputs.kinds and len(counts) > 1 and metric.of_block is distributions.crps:
        return [
            f"Forecasts hold from {counts[0]:,} to {counts[-1]:,} samples. Fewer raise the CRPS a "
            "little, which --metric fair_crps corrects."
        ]
    if QUANTILE not in outputs.kinds or not blocks:
        return []
    fullest = max(blocks, key=lambda block: len(block.levels))
    if metric.interval is not None:
        return [f"The interval is the central {100 - 200 * fullest.levels[0]:g}%."]
    levels = f"{'up to ' * (len(counts) > 1)}{counted(counts[-1], 'level')}"
    return [f"Quantiles are scored at {levels}, {fullest.levels[0]:g} to {fullest.levels[-1]:g}."]


def _own_losses(rows: Forecasts, metric: Metric) -> Forecasts:
    """The function gets each window's arrays or, if it cannot take arrays, each pair of numbers."""
    function = metric.function
    assert function
    ends = [*rows.window_starts[1:], len(rows.actual)]
    models = {name: np.full(len(rows.actual), np.nan) for name in rows.models}
    with _blaming(metric):
        for name, forecasts in rows.models.items():
            for start, end in zip(rows.window_starts, ends, strict=True):
                if len(at := start + np.flatnonzero(np.isfinite(forecasts[start:end]))):
                    try:
                        models[name][at] = function(rows.actual[at], forecasts[at])
                    except (TypeError, ValueError):
                        models[name][at] = [*map(function, rows.actual[at], forecasts[at])]
    return replace(rows, models=models)


@contextmanager
def _blaming(metric: Metric) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a user's function may raise anything
        if not metric.function:
            raise
        raise InputError(
            f"The metric {metric.label} failed: {type(error).__name__}: {error}. It must take "
            "(actual, forecast) or (actual, values, levels), and return the loss."
        ) from error
