"""The first half of the flow: from what the user gave, through the rules, to errors."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io.actuals import with_actuals
from deadheat.analysis.io.categories import with_categories
from deadheat.analysis.io.dates import in_order_of_time
from deadheat.analysis.io.errors import read_errors
from deadheat.analysis.io.files import open_actuals, open_frames, target_data
from deadheat.analysis.io.forecast_schema import holds_forecasts
from deadheat.analysis.io.forecasts import read_forecasts
from deadheat.analysis.io.formats.known import with_schemas
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.joining import join
from deadheat.analysis.io.panels import Gaps
from deadheat.analysis.io.schema import Schema, notes_after_using
from deadheat.analysis.io.series import open_series, read_history, read_series
from deadheat.analysis.io.sources import Source, open_frame
from deadheat.analysis.io.workers import History, read_workers
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.questions import Ambiguity, Choice, asking
from deadheat.analysis.rules.rules import Rules
from deadheat.analysis.rules.slices import apply_to_slice, parts, settle_slice, unlabelled
from deadheat.analysis.scoring.metrics import METRICS, find_metric, kinds_for
from deadheat.analysis.scoring.one_series import WindowLosses
from deadheat.analysis.scoring.scored import Scored, score_table
from deadheat.analysis.scoring.steps import with_steps
from deadheat.analysis.spelling import identity
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.analysis.tables.faults import in_file
from deadheat.analysis.tables.panel import Panel
from deadheat.analysis.tables.rounds import Rounds
from deadheat.analysis.tallies.persistence import by_round
from deadheat.analysis.tallies.scale import rescale
from deadheat.analysis.wording import listing

Sources: TypeAlias = Source | Sequence[Source] | ErrorTable | Scored
Loaded: TypeAlias = ErrorTable | WindowLosses


@dataclass(frozen=True)
class Sliced:
    """The results by one metric: whole, and in slices. A slice that cannot be judged says why."""

    metric: str
    whole: Loaded
    slices: dict[str, dict[str, Loaded | str]]


def load_table(sources: Sources, options: ReadOptions | None = None) -> ErrorTable:
    """`load`, for the commands that need several series."""
    return several_series(load(sources, options or ReadOptions()))


def several_series(found: Loaded) -> ErrorTable:
    if not isinstance(found, ErrorTable):
        raise InputError(
            "These are results of one series, and this needs several. "
            "`deadheat compare` tests one series across its windows."
        )
    return found


def load(sources: Sources, options: ReadOptions) -> Loaded:
    """Read errors or forecasts from one source or several, and apply the options' rules."""
    return load_sliced(sources, [options])[0].whole


def load_sliced(sources: Sources, readings: Sequence[ReadOptions]) -> list[Sliced]:
    """`load` for each of the readings, which differ in their metric. Files are opened once."""
    given = _Given(sources)
    found = [asking(partial(_sliced, given), options) for options in readings]
    del given
    pa.default_memory_pool().release_unused()  # Arrow would keep what the files' columns held
    return found


def _sliced(given: "_Given", options: ReadOptions) -> Sliced:
    (found, ignored), rules = given.read(options), Rules.among(vars(options))
    name = getattr(options.metric, "__name__", options.metric) or ""
    if isinstance(found, Scored) and len(found.errors) == 1 and not rules.need_rows(found):
        return Sliced(name, rules.apply_to_windows(found.windows, ignored), {})
    table = found if isinstance(found, ErrorTable) else found.table()
    whole = rules.apply(table, ignored)
    whole = replace(whole, notes=tuple(notes_after_using(whole.cluster, whole.notes)))
    whole = whole.noting(*(note for column in options.by for note in unlabelled(table, column)))

    def of_slice(part: ErrorTable) -> Loaded | str:
        try:
            return _over_time(apply_to_slice(part, rules, whole, ignored), options)
        except InputError as refusal:
            return str(refusal.args[0]).partition(" Read as ")[0]

    slices = {c: {value: of_slice(part) for value, part in parts(table, c)} for c in options.by}
    return Sliced(name, _over_time(whole, options), slices)


def _over_time(table: ErrorTable, options: ReadOptions) -> Loaded:
    if table.rounds:
        table = replace(table, rounds=partial(_in_order, table.rounds, options))
    return table if table.n_series > 1 or table.is_pairwise else _as_windows(table)


def _in_order(rounds: Callable[[], Rounds], options: ReadOptions) -> Rounds:
    found = rounds()
    return replace(found, when=in_order_of_time(found.when, options))


def _as_windows(table: ErrorTable) -> WindowLosses:
    """The errors of one series, whose rounds are all that it can be judged across."""
    assert table.rounds
    if not np.isfinite(table.errors).all():
        raise InputError(
            "With one series, a failure cannot be ranked. Complete the results, or choose "
            "--missing drop-models."
        )
    rounds = table.rounds()
    losses = by_round(table, rescale(table, "raw"), rounds)
    metric = table.metric or ("score" if table.higher_is_better else "error")
    metric = f"negated {metric}" if table.higher_is_better else metric
    errors, origins = pd.Series(table.errors[0], list(table.models)), np.arange(len(losses))
    return WindowLosses(
        table.series[0], metric, errors, losses, origins, origins + rounds.span, table.notes
    )


def load_scores(
    sources: Sources, options: ReadOptions, metrics: Sequence[Any]
) -> list[list[tuple[dict[str, str], ErrorTable]]]:
    """Read forecasts once, and score them by each metric: whole, or in each slice's values."""
    given = _Given(sources)

    def attempt(options: ReadOptions) -> list[list[tuple[dict[str, str], ErrorTable]]]:
        if not metrics:
            raise InputError(f"Give at least one metric of {', '.join(METRICS)}.")
        scores: dict[Any, Scored] = {}
        rules = Rules.among(vars(options))
        for metric in metrics:
            if metric not in scores:  # one reading serves every metric that takes its kind
                frames = given.frames(options.but(metric=metric))
                is_long = any(frame.handled for frame, _ in frames)
                alike = [m for m in metrics if not is_long or kinds_for(m) == kinds_for(metric)]
                own, ignored = given.score(frames, options, alike)
                scores |= dict(zip(alike, own, strict=True))
        found = []
        for scored in map(scores.__getitem__, metrics):
            pieces: list[tuple[dict[str, str], ErrorTable]] = [({}, scored.table(is_judged=False))]
            for c in options.by:
                pieces = [(at | {c: v}, part) for at, each in pieces for v, part in parts(each, c)]
            settle = partial(settle_slice, rules=rules) if options.by else rules.settle
            found.append([(at, settle(piece, ignored=ignored)) for at, piece in pieces])
        return found

    return asking(attempt, options)


def load_series(source: Source, options: ReadOptions, gaps: Gaps) -> Panel:
    opened = _once(open_series, source)
    return asking(lambda options: read_series(opened(options), options, gaps), options)


def load_workers(source: Source, options: ReadOptions) -> History:
    opened = _once(open_frame, source)
    return asking(lambda options: read_workers(opened(options), options), options)


def _once(open_: Callable[[Any, ReadOptions], Any], source: Any) -> Callable[[ReadOptions], Any]:
    """Trying the answers to a question must not parse a large file again for each."""
    opened: dict[tuple, Any] = {}

    def get(options: ReadOptions) -> Any:
        if (way := (options.sheet, options.decimal)) not in opened:
            opened[way] = open_(source, options)
        return opened[way]

    return get


class _Given:
    """What the user gave. Its methods also give the identities of all that --ignore left out."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self._opened: dict[tuple, list[Frame]] = {}
        self._history: Callable[[ReadOptions], Frame] | None = None
        self._actuals: dict[tuple, Frame] = {}

    def frames(self, options: ReadOptions) -> list[tuple[Frame, Schema]]:
        """With any actuals that were kept apart, and the roles that flags and formats give."""
        frames = self._open(options)
        if (source := self._source_of_actuals(frames[0], options)) is not None:
            if (way := (options.decimal, isinstance(source, str) and source)) not in self._actuals:
                self._actuals[way] = open_actuals(source, options.but(sheet=None))
            frames = [with_actuals(frame, self._actuals[way], options) for frame in frames]
        return with_schemas([with_categories(frame, options) for frame in frames], options)

    def _open(self, options: ReadOptions) -> list[Frame]:
        """Only a long table of distributions is opened again for another metric or column."""
        wanted, way = (
            kinds_for(options.metric),
            (options.sheet, options.decimal, options.quantile_col),
        )
        of_long = (*way, wanted, options.value_col, options.ignore, options.where)
        if not (frames := self._opened.get(way) or self._opened.get(of_long)):
            frames = open_frames(self.sources, options, wanted)
            self._opened[of_long if frames[0].handled else way] = frames
        return frames

    def _source_of_actuals(self, first: Frame, options: ReadOptions) -> Any:
        if options.actuals is not None or not first.handled:
            return options.actuals
        if len(found := target_data(first.path)) > 1:
            raise Ambiguity(
                f"The hub's target data are in {listing(path.name for path in found)}.",
                *(Choice(f"{path.name} holds the actuals", actuals=str(path)) for path in found),
            )
        return found[0] if found else None

    def read(self, options: ReadOptions) -> tuple[ErrorTable | Scored, set[str]]:
        """The results as they were given, gaps and all."""
        if isinstance(self.sources, ErrorTable | Scored):
            return self.sources, set()
        frames = self.frames(options)
        if any(holds_forecasts(frame, schema, options) for frame, schema in frames):
            [scored], ignored = self.score(frames, options, [options.metric])
            return scored, ignored
        if callable(options.metric):
            raise InputError("A function scores forecasts, and these tables hold no actuals.")
        tables, ignored = [], set()
        for frame, schema in frames:
            others = [other for other, _ in frames if other is not frame]
            table, left_out = read_errors(frame, schema, options, others)
            tables.append(table)
            ignored |= left_out
        _check_renamed([model for part in tables for model in part.models], options, "OLD")
        table = join(tables, [frame.name for frame, _ in frames], options)
        return _noting_names(table, options), ignored

    def score(
        self,
        frames: list[tuple[Frame, Schema]],
        options: ReadOptions,
        metrics: Sequence[str | None],
    ) -> tuple[list[Scored], set[str]]:
        scaled = [m for m in map(find_metric, metrics) if m.divisor == "history"]
        if options.higher_is_better:
            raise InputError("Every metric of forecasts is an error: leave out --higher-is-better.")
        if scaled and options.history is None:
            raise InputError(
                f"{scaled[0].label} needs the series' past values. Give --history FILE."
            )
        table, history = _noting_names(read_forecasts(frames, options), options), None
        _check_renamed(table.models, options, "NEW")
        ignored = {identity(column) for _, schema in frames for column in schema.used}
        asked = set(map(identity, options.ignore)) - ignored - set(map(identity, table.models))
        if asked and 0 < (dropped := table.names.map(identity).isin(asked)).sum() < len(dropped):
            ignored |= set(table.names[dropped].map(identity))
            table = table.select(~dropped[table.series])
        if scaled:
            self._history = self._history or _once(open_series, options.history)
            history = read_history(self._history(options.but(sheet=None)), options)
        with in_file(listing(frame.name for frame, _ in frames)):
            table = with_steps(table, options.steps)
            return [score_table(table, options.but(metric=m), history) for m in metrics], ignored


def _noting_names(table: Any, options: ReadOptions) -> Any:
    return (
        table.noting(f"Renamed as asked: {listing(options.rename, 20)}.")
        if options.rename
        else table
    )


def _check_renamed(models: Iterable[str], options: ReadOptions, side: str) -> None:
    """Each --rename must bear on a model, which `models` holds under its OLD or its NEW name."""
    known = [identity(model) for model in models]
    for pair in map(identity, options.rename):
        if not any(
            pair.startswith(f"{m}=") if side == "OLD" else pair.endswith(f"={m}") for m in known
        ):
            raise InputError(f"--rename {pair} matches no model. There are {listing(models, 40)}.")
