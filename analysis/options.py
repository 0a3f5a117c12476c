"""The options that say how to read a table and how to judge it. A new one is one line here."""

from typing import Annotated, Any, TypedDict

from deadheat.analysis.checks import checked_alpha, checked_seed, checked_stage, one_of, pairs_of
from deadheat.analysis.keywords import Names, Option, Options
from deadheat.analysis.procedures.registry import PROCEDURES, find_procedure

Text = str | None
NO_CLUSTERS, SOME_CLUSTERS = "none", "required"


def _cluster(typed: str) -> str:
    word = str(typed).strip().lower()
    return word if word in (NO_CLUSTERS, SOME_CLUSTERS) else typed


def _mark(typed: str) -> str:
    return one_of("--decimal", "point", "comma")({".": "point", ",": "comma"}.get(typed, typed))


def _procedures(typed: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(find_procedure(name) for name in ",".join(typed).split(",") if name)


class Ignoring(TypedDict, total=False):
    ignore: Annotated[Names, Option("Leave out this model, column or series.")]


class SettlingSeries(Ignoring, total=False):
    missing: Annotated[
        Text,
        Option(
            "For missing or unusable results: drop-series, drop-models or worst.",
            "CHOICE",
            clean=one_of("--missing", "drop-series", "drop-models", "worst"),
        ),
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


class Settling(SettlingSeries, total=False):
    """What makes a table, as it was given, ready to judge."""

    higher_is_better: Annotated[
        bool | None,
        Option(
            "Whether the values are scores or, by default, errors.",
            flag="--higher-is-better/--lower-is-better",
        ),
    ]
    only: Annotated[Names, Option("Keep only this model.", "MODEL")]


class FileReading(Ignoring, total=False):
    keep: Annotated[Names, Option("Take this column or row as data, whatever it looks like.")]
    where: Annotated[
        Names, Option("Keep only these rows.", "COL=VALUE", clean=pairs_of("--where", "COL=VALUE"))
    ]
    sheet: Annotated[Text, Option("The sheet of a workbook.")]
    decimal: Annotated[
        Text, Option("point or comma, where 1,234 could be either.", "MARK", clean=_mark)
    ]
    encoding: Annotated[Text, Option("Such as cp1250, if not Unicode or Windows-1252.")]
    time_col: Annotated[Text, Option("The column of dates or periods.")]
    day_first: Annotated[
        bool | None, Option("How to read 01/02/2024.", flag="--day-first/--month-first")
    ]
    date_format: Annotated[Text, Option("How dates are written, such as %d.%m.%Y.", "FORMAT")]


class WorkerReading(FileReading, total=False):
    actual_col: Annotated[Text, Option("The column of actual values.")]


class SeriesReading(SettlingSeries, FileReading, total=False):
    series_col: Annotated[Text, Option("The column that names the series, or several as A,B.")]
    value_col: Annotated[Text, Option("The column of values in a long table.")]
    steps: Annotated[
        str | int | None, Option("The steps ahead to score, such as 12 or 1-6.", "STEPS")
    ]
    season: Annotated[int | None, Option("The seasonal period. Default: from the dates.", "N")]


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
        ),
    ]
    cutoff_col: Annotated[Text, Option("The column of forecast origins.")]
    step_col: Annotated[Text, Option("The column that counts steps ahead.")]
    history: Annotated[Any, Option("The training series, for MASE and RMSSE.", "FILE")]


class MetricChoice(TypedDict, total=False):
    metric: Annotated[
        Text,
        Option(
            "The metric to take from a table, or to score forecasts by: mae (the default), rmse, "
            "nmae, nrmse, mape, smape, mase or rmsse."
        ),
    ]


class Reading(ForecastReading, MetricChoice, total=False):
    """Everything that says how to read a table of errors or forecasts."""


class Level(TypedDict, total=False):
    alpha: Annotated[
        float,
        Option(
            "The chance of a false claim that is accepted.", "CHANCE", 0.05, clean=checked_alpha
        ),
    ]


class Seeded(TypedDict, total=False):
    seed: Annotated[int, Option("Seed for the random draws.", "N", 0, clean=checked_seed)]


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


class Ruled(TypedDict, total=False):
    rules: Annotated[Any, Option("A YAML file of these choices. Flags override it.", "FILE")]


class Staged(TypedDict, total=False):
    stage: Annotated[
        Text,
        Option("This table is the second of five planned looks.", "2/5", clean=checked_stage),
    ]


class ReadOptions(Options):
    """None leaves a choice to the table's own columns."""

    group = Reading
