"""From forecasts and actuals to one error for each series and model."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress

import numpy as np
import pandas as pd

from deadheat.analysis.checks import require_count
from deadheat.analysis.exceptions import InputError
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.questions import Ambiguity
from deadheat.analysis.scoring import metrics
from deadheat.analysis.scoring.calibration import calibration_cells
from deadheat.analysis.scoring.history import history_scale
from deadheat.analysis.scoring.losses import metric_for, with_values
from deadheat.analysis.scoring.metrics import Metric
from deadheat.analysis.scoring.one_series import WindowLosses, reaches, window_losses
from deadheat.analysis.scoring.steps import at_steps
from deadheat.analysis.spelling import identity
from deadheat.analysis.tables.errors import LEAKED, ROUND, UNIT, ErrorTable
from deadheat.analysis.tables.faults import leave_out
from deadheat.analysis.tables.forecasts import WEIGHT, Forecasts
from deadheat.analysis.tables.panel import Panel
from deadheat.analysis.tables.pooling import pooled
from deadheat.analysis.tables.rounds import Rounds
from deadheat.analysis.tables.rows import run_starts
from deadheat.analysis.tallies.persistence import span
from deadheat.analysis.wording import (
    MODELS_NAMED,
    by_remark,
    counted,
    list_some,
    printable,
    with_other_models,
)


@dataclass(frozen=True, eq=False)
class Scored:
    """`errors` is series x models, NaN where a forecast is missing; `rows` are those behind it.

    `divisors` scaled each series' errors.
    """

    errors: pd.DataFrame
    rows: Forecasts
    metric: Metric
    divisors: np.ndarray
    notes: tuple[str, ...]

    def table(self, is_judged: bool = True) -> ErrorTable:
        """A row for each series, unless gaps, weights, slices or leaks part one.

        Unless it `is_judged`, it has no calibration, and its series stay in pandas' quicker form.
        """
        series = self.errors.index.array
        if is_judged or self.is_parted:
            series = np.array([printable(str(name)) for name in series], object)
        labels = {
            column: each.reindex(self.errors.index, fill_value="").to_numpy(object)
            for column, each in self.rows.labels.items()
        }
        whole = ErrorTable(
            self.errors.to_numpy(), series, tuple(self.errors), False, self.notes, labels
        )
        whole = replace(
            whole, metric=self.metric.label if is_judged else metrics.name_of(self.metric)
        )
        whole = replace(whole, rounds=partial(self._rounds, whole))
        if self.is_parted:
            return self._in_parts(whole, is_judged)
        if is_judged and (cells := self._calibration):
            counts = np.diff(self.rows.starts, append=len(self.rows.actual)).astype(float)
            return replace(whole, cells=cells, counts=counts)
        return whole

    @cached_property
    def _calibration(self) -> dict[str, np.ndarray]:
        return calibration_cells(self.rows, self.metric, self.rows.starts, self.divisors)

    @cached_property
    def is_parted(self) -> bool:
        return bool(self.rows.marks or self.rows.leaked or np.isnan(self.errors.to_numpy()).any())

    def _rounds(self, whole: ErrorTable) -> Rounds:
        reaches(self.rows)  # asks when the forecasts were made, if nothing tells
        rounds = pooled(self._in_parts(whole)).rounds
        assert rounds
        return rounds()

    def _in_parts(self, whole: ErrorTable, is_judged: bool = False) -> ErrorTable:
        """A row for each run of forecasts that share their series, origin, marks and gaps."""
        rows, labels, overlap = self.rows, {}, 1
        with suppress(Ambiguity):
            origin, target = reaches(rows)
            ends = pd.Series(target).groupby(origin).max()
            order, overlap = (
                np.lexsort((origin, rows.series)),
                span(ends.index.to_numpy(), ends.to_numpy()),
            )
            rows, labels[ROUND] = rows.take(order), origin[order]
        gaps = [~np.isfinite(forecasts) for forecasts in rows.models.values()]
        gaps += [np.isinf(each) for each in rows.models.values() if np.isinf(each).any()]
        marks = [
            np.nan_to_num(each, nan=-1) for each in (*rows.marks.values(), *rows.leaked.values())
        ]
        starts = run_starts(rows.series, *labels.values(), *marks, *gaps)
        series, leaked = (
            rows.series[starts],
            {identity(m): f[starts] for m, f in rows.leaked.items()},
        )
        errors = _errors(self.metric, rows, starts, self.divisors[series])
        labels = {name: each[starts] for name, each in labels.items()}
        for name, values in rows.slices.items():
            codes = np.nan_to_num(rows.marks[name][starts], nan=-1).astype(int)
            labels[name] = np.append(values, "")[codes]
        parts, none = whole.keep_series(series), np.zeros(len(starts))
        flags = [leaked.get(identity(model), none) for model in whole.models if leaked]
        cells = (
            calibration_cells(rows, self.metric, starts, self.divisors[series]) if is_judged else {}
        )
        return replace(
            parts,
            errors=errors,
            labels={**parts.labels, **labels, UNIT: parts.series},
            weights=rows.marks[WEIGHT][starts] if WEIGHT in rows.marks else None,
            cells=cells | ({LEAKED: np.transpose(flags)} if flags else {}),
            counts=np.diff(starts, append=len(rows.actual)).astype(float),
            power=1 + self.metric.root,
            span=overlap,
            clock=None if rows.cutoff is None else rows.clock,
        )

    @cached_property
    def windows(self) -> WindowLosses:
        """What to test when there is only one series."""
        errors, found = self.errors.iloc[0], window_losses(self.rows, self.metric)
        spells = "A lead that comes in long spells is weaker evidence, which the tests allow for."
        cells = pd.DataFrame(
            {name: each[0] for name, each in self._calibration.items()}, errors.index
        )
        notes = (*self.notes, spells)
        return WindowLosses(errors.name, self.metric.label, errors, *found, notes, cells)


def score_table(table: Forecasts, options: ReadOptions, history: Panel | None) -> Scored:
    metric = metric_for(table, options.metric)
    divisors = np.ones(len(table.names))
    method = f"Errors are the {metric.label} of each series"
    if options.steps is not None:
        method += f", at --steps {options.steps}"
    if history is not None and metric.divisor == "history":
        season = history.season if options.season is None else options.season
        require_count("--season", season)
        divisors = history_scale(table, history, _of_naive(metric), season)
        method += f", scaled by the history's naive error with a season of {season}"
    rows = with_values(_rows_to_score(table, options, metric, divisors), metric, options)
    if metric.divisor == "level":
        divisors = metrics.mean_level(rows.actual, rows.starts)
    elif len(rows.names) < len(table.names):
        divisors = divisors[table.names.get_indexer(rows.names)]
    errors = _errors(metric, rows, rows.starts, divisors)
    frame = pd.DataFrame(errors, rows.names.rename("series"), list(rows.models), copy=False)
    read, *left_out = rows.notes
    if history is not None and metric.divisor == "history" and history.notes[0] != read:
        left_out += [f"The history: {note}" for note in history.notes[1:]]
    notes = (
        f"{read} {method}, lower is better.",
        *left_out,
        *_absent_forecasts(rows, np.isnan(errors).any(axis=0)),
    )
    return Scored(frame, rows, metric, divisors, notes)


def _of_naive(metric: Metric) -> Metric:
    """The naive forecast is a point, whatever the models' are."""
    return metrics.METRICS["mase"] if metric.of_block else metric


def _errors(
    metric: Metric, rows: Forecasts, starts: np.ndarray, divisors: np.ndarray
) -> np.ndarray:
    errors = metrics.mean_errors(metric, rows.actual, rows.models.values(), starts)
    errors /= divisors[:, None]
    if metric.loss is not metrics.as_given:  # an infinite loss is a failure, and no gap
        errors[~np.isfinite(errors)] = np.nan
    return errors


def errors_by_step(scored: Scored) -> pd.DataFrame:
    """Steps x models for a backtest, whose windows all have the same steps."""
    rows, metric = scored.rows, scored.metric
    assert rows.step is not None
    steps = np.unique(rows.step[: len(rows.step) // len(rows.names)])
    errors = scored.errors.dropna(axis=1, how="all")
    complete = errors.notna().all(axis=1).to_numpy()
    if errors.empty or not complete.any():
        return pd.DataFrame(index=pd.Index(steps, name="step"))
    # Rows in order of series, step and window.
    grid = np.arange(len(rows.step)).reshape(len(errors), -1, len(steps)).swapaxes(1, 2)
    starts, order = np.arange(0, grid.size, grid.shape[2]), grid.ravel()
    forecasts = [rows.models[name][order] for name in errors.columns]
    means = metrics.mean_errors(metric, rows.actual[order], forecasts, starts)
    means = means.reshape(len(errors), len(steps), -1) / scored.divisors[:, None, None]
    return pd.DataFrame(means[complete].mean(axis=0), pd.Index(steps, name="step"), errors.columns)


def _rows_to_score(
    table: Forecasts, options: ReadOptions, metric: Metric, scales: np.ndarray
) -> Forecasts:
    """The rows at the chosen steps that have an actual, in series where the metric is defined."""
    marked = at_steps(table, options.steps)
    if not np.isfinite(table.actual).all():
        if len(infinite := np.flatnonzero(np.isinf(table.actual))):
            raise InputError(f"Actuals are infinite: {list_some(infinite, table.describe)}.")
        if len(unknown := np.flatnonzero(marked & np.isnan(table.actual))):
            marked[unknown] = False
            table = table.noting(
                f"No model was scored on {counted(len(unknown), 'row')} without an actual: "
                f"{list_some(unknown, table.describe)}."
            )

    def anywhere(rows: np.ndarray) -> np.ndarray:
        rows = rows & marked
        if rows.all() or not rows.any():
            return np.full(len(table.names), rows[0])
        return np.logical_or.reduceat(rows, table.starts)

    other = "Choose another --metric"
    faults = [
        (~anywhere(marked), "There is no actual to score", "Add them"),
        (np.isnan(scales), "The history is absent, or no longer than a season,", "Give more of it"),
        (scales == 0, f"{metric.label} is undefined for a history that repeats exactly,", other),
    ]
    if not metric.allows_zero_actuals:
        fault = f"{metric.label} is undefined for a zero actual,"
        faults.append((anywhere(table.actual == 0), fault, other))
    if metric.divisor == "level":
        fault = f"The {metric.label} is undefined where all actuals are zero,"
        faults.append((~anywhere(table.actual != 0), fault, other))
    dropped = np.zeros(len(table.names), bool)
    for faulty, fault, remedy in faults:
        notes = leave_out(
            faulty & ~dropped, table.names.__getitem__, fault, remedy, options.missing
        )
        table, dropped = table.noting(*notes) if notes else table, dropped | faulty
    if dropped.all():
        raise InputError(" ".join(["No series is left to score.", *table.notes]))
    if dropped.any():
        marked &= ~dropped[table.series]
    return table if marked.all() else table.select(marked)


def _absent_forecasts(rows: Forecasts, incomplete: np.ndarray) -> tuple[str, ...]:
    models = [*compress(rows.models.items(), incomplete)]
    named = by_remark(
        (name, f"(first for {printable(rows.describe(int(np.isfinite(forecasts).argmin())))})")
        for name, forecasts in models[:MODELS_NAMED]
    )
    listed = with_other_models(named, len(models))
    return (f"Forecasts are missing or infinite: {listed}.",) if listed else ()
