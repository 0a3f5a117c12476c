"""Long tables of quantiles, samples or probabilities, condensed to a row for each forecast.

Each file is condensed as it is opened, so a hub's rows are never all in memory.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from deadheat.analysis.checks import MOST_LEVELS
from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io import names
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.keys import Keys
from deadheat.analysis.io.labelling import agreed_numbers
from deadheat.analysis.io.numerals import is_missing
from deadheat.analysis.io.row_codes import unlike_neighbours
from deadheat.analysis.io.schema import chosen_rows
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.questions import Ambiguity, Choice
from deadheat.analysis.spelling import identity, key
from deadheat.analysis.tables.faults import in_file
from deadheat.analysis.tables.labels import encode
from deadheat.analysis.tables.outputs import (
    DIGITS,
    MEAN,
    MEDIAN,
    PMF,
    QUANTILE,
    SAMPLE,
    Collector,
    OutputBlock,
    Outputs,
)
from deadheat.analysis.tables.rows import sort_key
from deadheat.analysis.wording import listing

KINDS = (QUANTILE, SAMPLE, PMF, MEDIAN, MEAN)
_LEVELS = dict.fromkeys(("quantilelevel", "quantile", "quantiles"), QUANTILE)
_LEVELS |= {"sampleid": SAMPLE, "sample": SAMPLE, "predictedlabel": PMF}
_OF_A_LEVEL = ("intervalrange", "range", "boundary")  # scoringutils may add these
_NO_FORECAST = (
    *(*names.ACTUAL, "truth", "target", *names.LABELS, *names.TIME, *names.CUTOFF),
    *(*names.WINDOW, *names.STEP, *names.WEIGHT, *names.LEAKED),
)
_MOST_EMPTY_CELLS = 20_000_000


def is_hubverse(frame: Frame) -> bool:
    return all(map(frame.find, ("output_type", "output_type_id", "value")))


def condensed(frame: Frame, wanted: Sequence[str], options: ReadOptions) -> Frame:
    """With the first of the `wanted` kinds that it holds. Any other table is left as it is."""
    chosen = {key(condition.partition("=")[0]) for condition in options.where}
    level, kind = _level_column(frame, options)
    if level is None or key(level) in chosen:
        return frame
    with in_file(frame.name):
        if is_hubverse(frame):
            frame, kind = _of_one_kind(frame, wanted, options)
            values = [frame.require("value")]
        elif not (values := _value_columns(frame, level, kind, options)):
            return frame
        roles = ",".join([options.series_col or "", *options.round_col]).split(",")
        if key(level) in map(key, roles):
            raise InputError(
                f"{level} tells apart the parts of one forecast, which are scored together. "
                "Leave it out of --series-col and --round-col."
            )
        return _condensed(frame, level, kind, values, options)


def _level_column(frame: Frame, options: ReadOptions) -> tuple[str | None, str]:
    if is_hubverse(frame):
        return frame.find("output_type_id"), ""
    if options.quantile_col:
        return frame.require(options.quantile_col), QUANTILE
    roles = [options.series_col, options.time_col, *options.round_col, *options.ignore]
    taken = {key(name) for text in filter(None, roles) for name in text.split(",")}
    for name, kind in _LEVELS.items():
        # A quantile that passed for a series or a round would be scored as a point forecast.
        if (column := frame.find(name)) and (kind == QUANTILE or name not in taken):
            return column, kind
    return None, ""


def _value_columns(frame: Frame, level: str, kind: str, options: ReadOptions) -> list[str]:
    """Those that hold the forecasts; none if the table is not known to hold any."""
    usual = [column for column in frame if key(column) in names.FORECAST]
    has_actuals = options.actuals is not None or options.actual_col or options.quantile_col
    has_actuals = has_actuals or any(map(frame.find, (*names.ACTUAL, *names.HUB_TIME)))
    if kind == SAMPLE:  # the name also numbers the cases of a test set, which have no times
        times = (*names.TIME, *names.STEP, *names.HUB_TIME)
        if not any(map(frame.find, times)) or all(
            frame[level][:n].is_unique for n in (10_000, None)
        ):
            return []
    if not (usual or has_actuals):
        return []
    if options.value_col or len(usual) == 1:
        return [frame.require(options.value_col or usual[0])]
    flagged = [value for name, value in vars(options).items() if name.endswith("_col") and value]
    given = [t for each in flagged for t in ([each] if isinstance(each, str) else each)]
    given += [*options.ignore, *options.by, options.cluster or ""]
    taken = {key(name) for text in given for name in text.split(",")}
    found = [
        column
        for column in frame
        if column != level and key(column) not in taken and frame.holds_numbers(column)
        if not names.has_name(column, (*_NO_FORECAST, *_OF_A_LEVEL))
        and not (names.is_row_number(column) or names.describes(column))
    ]
    if len(found) > 1 and frame.find("value") in found:
        return [frame.require("value")]
    has_models = options.model_col or any(map(frame.find, names.MODEL))
    if len(found) > 1 and has_models:
        choices = (Choice(f"{column} holds the forecasts", value_col=column) for column in found)
        raise Ambiguity(f"Any of {listing(found, 40)} could hold the forecasts.", *choices)
    return found if kind == QUANTILE else [c for c in found if key(c) == "value"]


def _of_one_kind(frame: Frame, wanted: Sequence[str], options: ReadOptions) -> tuple[Frame, str]:
    column = frame.require("output_type")
    codes, spellings = encode(frame.text(column))
    held = [*map(identity, spellings)]
    pairs = [condition.partition("=")[::2] for condition in options.where]
    asked = [identity(value) for name, value in pairs if key(name) == key(column)]
    order = [kind for kind in (*wanted, *KINDS) if kind in (asked or KINDS)]
    if (kind := next((kind for kind in (*order, *KINDS) if kind in held), None)) is None:
        raise InputError(f"it holds only {listing(spellings)}. deadheat scores {listing(KINDS)}.")
    return frame if len(held) == 1 else chosen_rows(frame, column, codes == held.index(kind)), kind


def _condensed(
    frame: Frame, level: str, kind: str, values: list[str], options: ReadOptions
) -> Frame:
    from deadheat.analysis.io.kernels import spread

    slots, levels = _slots(frame, level, kind)
    if slots.min() < 0:
        frame = frame.take(slots >= 0).noting(f"Rows without a {level} were left out.")
        slots = slots[slots >= 0]
    if not len(frame):
        raise InputError(f"column {level} is empty.")
    ignored = set(map(identity, options.ignore))
    others = [c for c in frame if c != level and c not in values and not _varies_by_level(frame, c)]
    keys = [column for column in others if identity(column) not in ignored]
    heads, ends, runs = _forecasts(
        replace(frame, columns={c: frame.columns[c] for c in others}), keys
    )
    if len(heads) == len(frame) > 100 * len(levels) > 100 and kind == QUANTILE:
        culprit = max(keys, key=lambda column: frame[column].nunique())
        raise Ambiguity(
            f"no forecast has more than one {level}, since {culprit} differs from row to row.",
            Choice(f"{culprit} is to be left out", ignore=(culprit,)),
        )
    n_names = len(levels)
    if kind == SAMPLE:
        levels = tuple(range(int(np.bincount(runs, np.diff(ends, prepend=0)).max())))
    if len(levels) * len(heads) > 4 * len(frame) + _MOST_EMPTY_CELLS:
        raise InputError(f"its forecasts differ too much in their {level} to be compared.")

    def grid_of(given: np.ndarray, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        grid = np.full((len(levels), len(heads)), np.nan)
        return grid, spread(given, slots, ends, runs, grid)

    twice: Any = False
    if kind == SAMPLE and n_names > len(levels):  # each forecast may have names of its own
        given = np.sort(grid_of(slots.astype(float), slots[:0])[0], axis=0)
        twice, slots = (given[1:] == given[:-1]).any(axis=0), slots[:0]
    collector, handles = Collector(), {}
    for column in values:
        grid, repeated = grid_of(frame.numbers(column), slots)
        handles[column] = collector.add(_block(kind, levels, grid, repeated | twice))
    outputs = Outputs(tuple(collector.blocks))
    return replace(heads.changed(handles), outputs=outputs, handled=tuple(values))


def _varies_by_level(frame: Frame, column: str) -> bool:
    if names.is_row_number(column) and frame[column][:100].is_unique:
        return frame[column].is_unique and not names.has_name(column, (*names.SERIES, *names.MODEL))
    return key(column) in _OF_A_LEVEL


def _block(kind: str, levels: tuple, grid: np.ndarray, repeated: np.ndarray | None) -> OutputBlock:
    if kind in (MEAN, MEDIAN):
        return OutputBlock(kind, grid.shape[1], point=grid[0], repeated=repeated)
    if kind == SAMPLE:
        grid = np.ascontiguousarray(np.sort(np.ascontiguousarray(grid.T)).T)
    return OutputBlock(kind, grid.shape[1], levels, list(grid), repeated=repeated)


def _slots(frame: Frame, column: str, kind: str) -> tuple[np.ndarray, tuple]:
    """Each row's place among the different levels, or -1 where it has none; and those levels."""
    from deadheat.analysis.io.kernels import factorize, recode

    if kind in (MEAN, MEDIAN):
        return np.zeros(len(frame), np.int32), (0,)
    if isinstance(cells := frame.columns[column], np.ndarray):
        codes, firsts = factorize(cells.view(np.uint64))
        distinct = pd.Series(cells[firsts])
    else:
        coded = pc.dictionary_encode(frame.text(column).combine_chunks())
        codes, distinct = coded.indices.to_numpy().copy(), coded.dictionary.to_pandas()
    if kind == SAMPLE:
        return codes, tuple(range(len(distinct)))
    each = replace(frame, columns={column: distinct.array}, rows=pd.RangeIndex(len(distinct)))
    if kind == PMF:
        labels = [None if is_blank(label) else label for label in each.labels(column)]
        places, found = pd.factorize(np.array(labels, object))
        return recode(codes, places), tuple(found)
    try:
        numbers = each.numbers(column).round(DIGITS)
    except InputError:  # it names the row
        numbers = frame.numbers(column)[np.unique(codes, return_index=True)[1]].round(DIGITS)
    places, levels = pd.factorize(numbers, sort=True)
    if len(odd := levels[(levels < 0) | (levels > 1)]):
        raise InputError(
            f"column {column} holds {odd[0]:g}. Levels lie between 0 and 1: write 90% as 0.9."
        )
    if len(levels) > MOST_LEVELS:
        raise InputError(
            f"column {column} has {len(levels):,} levels; the limit is {MOST_LEVELS:,}."
        )
    return recode(codes, places), tuple(levels.tolist())


def is_blank(category: str) -> bool:
    """`none` may well be an outcome."""
    return is_missing(category) and category.casefold() != "none"


def _forecasts(frame: Frame, keys: list[str]) -> tuple[Frame, np.ndarray, np.ndarray]:
    """The first row of each forecast; and where each run of rows ends, and whose it is.

    A forecast's rows mostly stand together, and then only the first of them is looked up.
    """
    differs = np.zeros(len(frame), bool)
    differs[0] = True
    for column in keys:
        differs[1:] |= unlike_neighbours(frame[column])
    heads = frame.take(starts := np.flatnonzero(differs))
    actuals = [c for c in keys if key(c) in names.ACTUAL and heads.columns[c].dtype.kind == "f"]
    codes = [*map(Keys(heads).codes, (column for column in keys if column not in actuals))]
    runs = pd.factorize(sort_key(*codes))[0] if codes else np.zeros(len(heads), np.intp)
    if runs.max() + 1 < len(runs):  # one row of a forecast may give the actual for all
        firsts = np.flatnonzero(np.diff(np.maximum.accumulate(runs), prepend=-1))
        rows = heads.rows[firsts]
        agreed = {
            c: agreed_numbers(runs, heads.numbers(c), "actual", lambda i: f"row {rows[i]}")
            for c in actuals
        }
        heads = heads.take(firsts).changed(agreed)
    return heads, np.append(starts[1:], len(frame)), runs
