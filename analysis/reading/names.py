"""What people and tools call their columns, and how names are matched and quoted."""

import re
from collections.abc import Iterable

# Every name here is a `key`. Where a table has several of one kind, the earliest wins.
MODEL = (
    *("model", "modelname", "models", "modelid", "method", "methods", "methodname"),
    *("algorithm", "classifier", "classifiername", "estimator", "forecaster"),
    *("entry", "submission", "team", "participant"),
)
SERIES = (
    *("taskname", "uniqueid", "series", "seriesid", "seriesname", "timeseriesid", "timeseries"),
    *("itemid", "dataset", "datasetname", "datasets", "task"),
)
# These repeat a measurement of one series, so they never tell series apart.
REPEATS = (
    *("cutoff", "origin", "window", "fold", "split", "seed", "run", "repeat", "replicate"),
    *("iteration", "ds", "date", "time", "timestamp", "step", "horizon", "h"),
)
ROW_NUMBERS = ("index", "idx", "id", "no", "nr", "number", "row", "rowid", "level0", "sku", "code")
DESCRIPTIONS = (
    *("n", "nobs", "length", "size", "count", "year", "month", "period", "season", "seasonality"),
    *("frequency", "freq", "weight", "weights", "rank", "category", "group", "cluster", "type"),
)
REMARKS = ("note", "notes", "comment", "comments", "remark", "remarks")
VALUES = ("testerror", "value", "error", "loss", "score")
ERRORS = (
    *("mae", "mse", "rmse", "mape", "smape", "mase", "rmsse", "wape", "wql", "sql", "crps"),
    *("nmae", "nrmse", "nd", "msis", "owa", "mdae", "rmsle", "logloss"),
)
SCORES = ("accuracy", "acc", "auc", "rocauc", "f1", "f1score", "r2", "skill", "skillscore")
SIGNED = ("me", "mpe", "bias", "acf1")

UNNAMED = re.compile(r"Unnamed: \d+|\.\.\.\d+|__index_level_\d+__", re.IGNORECASE)


def key(name: object) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", str(name)).casefold()


def identity(label: str) -> str:
    """Two models or series are the same if this is: `C4.5` and `C45` stay apart."""
    return " ".join(label.split()).casefold()


def is_label(column: str) -> bool:
    """Whether the column's name says that it holds names, even where they look like numbers."""
    return key(column) in (*MODEL, *SERIES, "id")


def listing(names: Iterable[object], most: int = 8) -> str:
    """`a, b and c`, cut short after `most` names."""
    words = [str(name) for name in names]
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    if count != 1 and not noun.endswith("series"):
        noun = re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"
    return f"{count:,} {noun}"
