"""The options that say how to read a table and how to judge it. A new one is one line here."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self, TypedDict

from deadheat.analysis.checks import (
    checked_alpha,
    checked_bounds,
    checked_levels,
    checked_seed,
    checked_share,
    checked_stage,
    checked_tolerance,
    one_of,
    pairs_of,
)
from deadheat.analysis.keywords import Names, Option, Options, topic
from deadheat.analysis.procedures.registry import PROCEDURES, find_procedure

Text = str | None
NO_CLUSTERS, SOME_CLUSTERS = "none", "required"
RULES, VERDICT, CHOOSING = "The competition's rules", "The verdict", "Models, rows and slices"
SCORING, COLUMNS, FILES = "Metrics and scoring", "Columns", "Files and dates"
TOPICS = (RULES, VERDICT, SCORING, CHOOSING, COLUMNS, FILES)


def _cluster(typed: str) -> str:
    word = str(typed).strip().lower()
    return word if word in (NO_CLUSTERS, SOME_CLUSTERS) else typed


def _mark(typed: str) -> str:
    return one_of("--decimal", "point", "comma")({".": "point", ",": "comma"}.get(typed, typed))


def _metrics(typed: tuple[Any, ...]) -> tuple[Any, ...]:
    parts = (each.split(",") if isinstance(each, str) else [each] for each in typed)
    return tuple(
        dict.fromkeys(m if callable(m) else m.strip() for part in parts for m in part if m)
    )


def _procedures(typed: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(find_procedure(name) for name in ",".join(typed).split(",") if name)


@topic(CHOOSING)
class Ignoring(TypedDict, total=False):
    ignore: Annotated[Names, Option("Leave out this model, column or series.")]


@topic(RULES)
class SettlingSeries(Ignoring, total=False):
    missing: Annotated[
        Text,
        Option(
            "For missing or unusable results: drop-series, drop-models, worst, baseline, or "
            "pairwise to compare each pair on what both have.",
            "CHOICE",
            clean=one_of(
                "--missing", "drop-series", "drop-models", "worst", "baseline", "pairwise"
            ),
        ),
    ]
    weight_col: Annotated[Text, Option("The column of weights. Default: one called weight.")]
    baseline: Annotated[
        Text, Option("The model that scores are relative to. Default: one such as naive.", "MODEL")
    ]
    cluster: Annotated[
        Text,
        Option(
            "The column that marks related series, or none. By default they are found from the "
            "table's names; `required` insists that some are.",
            "COLUMN",
            clean=_cluster,
        ),
    ]


@topic(RULES)
class Settling(SettlingSeries, total=False):
    """What makes a table, as it was given, ready to judge."""

    higher_is_better: Annotated[
        bool | None,
        Option(
            "Whether the values are scores or, by default, errors.",
            flag="--higher-is-better/--lower-is-better",
        ),
    ]
    only: Annotated[Names, Option("Keep only this model.", "MODEL", topic=CHOOSING)]
    clip: Annotated[
        str | Sequence[float] | None,
        Option("Bounds on errors relative to the baseline's.", "LOW,HIGH", clean=checked_bounds),
    ]
    min_share: Annotated[
        float | str | None,
        Option("Rank only models with this share of the results.", "SHARE", clean=checked_share),
    ]
    ties_within: Annotated[
        float | None,
        Option(
            "Results this close, as a share of their size, tie. Default: 1e-9.",
            "SHARE",
            clean=checked_tolerance,
        ),
    ]
    leaked: Annotated[
        Text,
        Option(
            "For results flagged as trained on: keep, baseline, or a MODEL to stand in.", "CHOICE"
        ),
    ]


@topic(FILES)
class FileReading(Ignoring, total=False):
    keep: Annotated[
        Names, Option("Take this column or row as data, whatever it looks like.", topic=CHOOSING)
    ]
    where: Annotated[
        Names,
        Option(
            "Keep only these rows.",
            "COL=VALUE",
            clean=pairs_of("--where", "COL=VALUE"),
            topic=CHOOSING,
        ),
    ]
    sheet: Annotated[Text, Option("The sheet of a workbook.")]
    decimal: Annotated[
        Text, Option("point or comma, where 1,234 could be either.", "MARK", clean=_mark)
    ]
    encoding: Annotated[Text, Option("Such as cp1250, if not Unicode or Windows-1252.")]
    time_col: Annotated[Text, Option("The column of dates or periods.", topic=COLUMNS)]
    day_first: Annotated[
        bool | None, Option("How to read 01/02/2024.", flag="--day-first/--month-first")
    ]
    date_format: Annotated[Text, Option("How dates are written, such as %d.%m.%Y.", "FORMAT")]


@topic(COLUMNS)
class WorkerReading(FileReading, total=False):
    actual_col: Annotated[Text, Option("The column of actual values.")]


@topic(COLUMNS)
class SeriesReading(SettlingSeries, FileReading, total=False):
    series_col: Annotated[Text, Option("The column that names the series, or several as A,B.")]
    value_col: Annotated[Text, Option("The column of values in a long table.")]
    steps: Annotated[
        str | int | None,
        Option("The steps ahead to score, such as 12 or 1-6.", "STEPS", topic=SCORING),
    ]
    season: Annotated[
        int | None, Option("The seasonal period. Default: from the dates.", "N", topic=SCORING)
    ]
    quantiles: Annotated[
        str | Sequence[float] | None,
        Option(
            "The levels to score or, in a backtest, to forecast, such as 0.1,0.5,0.9.",
            "LEVELS",
            clean=checked_levels,
            topic=SCORING,
        ),
    ]


@topic(COLUMNS)
class ForecastReading(Settling, SeriesReading, WorkerReading, total=False):
    model_col: Annotated[Text, Option("The column that names the model.")]
    round_col: Annotated[
        Names,
        Option(
            "Rows that differ only in this column, or in A,B, are rounds or repeats of one series."
        ),
    ]
    rename: Annotated[
        Names,
        Option(
            "Call a model NEW, or merge its two names.",
            "OLD=NEW",
            clean=pairs_of("--rename", "OLD=NEW"),
            topic=CHOOSING,
        ),
    ]
    cutoff_col: Annotated[Text, Option("The column of forecast origins.")]
    step_col: Annotated[Text, Option("The column that counts steps ahead.")]
    quantile_col: Annotated[Text, Option("The column of quantile levels in a long table.")]
    actuals: Annotated[
        Any,
        Option("The actuals, if they are kept apart from the forecasts.", "FILE", topic=SCORING),
    ]
    history: Annotated[
        Any,
        Option("The training series, for MASE and other scaled metrics.", "FILE", topic=SCORING),
    ]
    categories: Annotated[
        str | Sequence[str] | None,
        Option(
            "The outcomes in order, for the ranked probability score.",
            "A,B,C",
            clean=lambda given: given if isinstance(given, str) else ",".join(map(str, given)),
            topic=SCORING,
        ),
    ]
    by: Annotated[
        Names, Option("Also judge each value of this column apart.", "COLUMN", topic=CHOOSING)
    ]


_METRIC = (
    "The metric to take from a table, or to score forecasts by. Points: mae (the default), rmse, "
    "nmae, nrmse, mape, smape, mase, rmsse. Quantiles: wis (the default), pinball, wql, sql, spl, "
    "interval_score, msis. Samples: crps, fair_crps. Probabilities: brier, log_score, rps."
)


@topic(SCORING)
class MetricChoice(TypedDict, total=False):
    metric: Annotated[
        Any, Option(_METRIC, clean=lambda given: given if callable(given) else str(given))
    ]


class Reading(ForecastReading, MetricChoice, total=False):
    """Everything that says how to read a table of errors or forecasts."""


@topic(SCORING)
class ReadingSeveral(ForecastReading, total=False):
    """The same by several metrics, of which the first gives the main verdict."""

    metric: Annotated[Names, Option(_METRIC, clean=_metrics)]


@topic(VERDICT)
class Level(TypedDict, total=False):
    alpha: Annotated[
        float,
        Option(
            "The chance of a false claim that is accepted.", "CHANCE", 0.05, clean=checked_alpha
        ),
    ]


@topic(VERDICT)
class Seeded(TypedDict, total=False):
    seed: Annotated[int, Option("Seed for the random draws.", "N", 0, clean=checked_seed)]


@topic(VERDICT)
class Claiming(Level, Seeded, total=False):
    across: Annotated[
        Text,
        Option(
            "Whether the claim is about other series or about later rounds. The default is series, "
            "unless they are too few.",
            "series|rounds",
            clean=one_of("--across", "series", "rounds"),
        ),
    ]


@topic(VERDICT)
class Testing(Claiming, total=False):
    procedures: Annotated[
        Names,
        Option(
            f"What to judge by, from {', '.join(PROCEDURES)}. The first gives the verdict. "
            "Default: the confidence set.",
            flag="--procedure",
            clean=_procedures,
        ),
    ]
    control: Annotated[Text, Option("Test and measure every model against this one.", "MODEL")]


@topic(VERDICT)
class Judging(Testing, total=False):
    """Everything that says how to reach a verdict."""

    margin: Annotated[
        float | str | None, Option("Test for equivalence within this, such as 5%.", "SIZE")
    ]
    scale: Annotated[
        Text,
        Option(
            "Where differences are taken. The default is log, unless a value is negative or higher "
            "is better.",
            "log|raw",
            clean=one_of("The scale", "log", "raw"),
        ),
    ]


@topic(RULES)
class Ruled(TypedDict, total=False):
    rules: Annotated[
        Any,
        Option(
            "A set of these choices: fev, gift-eval, hub or a YAML file. Flags override it.",
            "NAME|FILE",
        ),
    ]


@topic(VERDICT)
class Staged(TypedDict, total=False):
    stage: Annotated[
        Text,
        Option("This table is the second of five planned looks.", "2/5", clean=checked_stage),
    ]


class ReadOptions(Options):
    """None leaves a choice to the table's own columns."""

    group = Reading

    @property
    def levels(self) -> tuple[float, ...]:
        """Those of --quantiles, ascending."""
        return tuple(map(float, self.quantiles.split(","))) if self.quantiles else ()

    @classmethod
    def for_each_metric(cls, values: Mapping[str, Any]) -> list[Self]:
        """From the values of `ReadingSeveral`."""
        return [cls.among({**values, "metric": metric}) for metric in values["metric"] or [None]]
