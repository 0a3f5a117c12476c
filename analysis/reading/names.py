"""What people and tools call their columns, and how names are matched and quoted."""

import re
import unicodedata
from collections.abc import Container, Hashable, Iterable
from functools import lru_cache

# Every name here is a `key`. Where a table has several of one kind, the earliest wins.
MODEL = (
    *("model", "modelname", "models", "modelid", "method", "methods", "methodname"),
    *("algorithm", "algo", "classifier", "classifiername", "estimator", "forecaster"),
    *("entry", "submission", "team", "participant", "approach", "learner"),
)
SERIES = (
    *("taskname", "uniqueid", "series", "seriesid", "seriesname", "timeseriesid", "timeseries"),
    *("itemid", "dataset", "datasetname", "datasets", "task"),
)
# These repeat a measurement of one series, so they never tell series apart.
WINDOWS = ("cutoff", "origin", "window", "step", "horizon", "h")
TIMES = ("ds", "date", "time", "timestamp")
REPEATS = (*WINDOWS, *TIMES, "fold", "split", "seed", "run", "repeat", "replicate", "iteration")
ROW_NUMBERS = ("index", "idx", "id", "no", "nr", "number", "row", "rowid", "level0", "sku", "code")
DESCRIPTIONS = (
    *("n", "nobs", "length", "size", "count", "year", "month", "period", "season", "seasonality"),
    *("frequency", "freq", "weight", "weights", "rank", "category", "group", "cluster", "type"),
)
_COUNT = re.compile(
    r"wins|(n|num)?(obs|observations|points|rows|samples|series|windows|train|test|variates|features)"
    r"|.*(length|size|count|horizon|year|frequency)"
)
NEVER_RESULTS = re.compile(
    r"weights?|scale|difference|improvement"
    r"|(run|fit|train|training|inference|elapsed|cpu|wall)time(s|sec|ms)?|seconds|duration"
)
# Where these stand in the first column and not in the header, the table lies on its side.
FAMILIAR = re.compile(
    r"(?i)na[iï]ve|arima|theta|prophet|holt|croston|xgboost|lightgbm|lstm|deepar|n-?beats"
    r"|chronos|random ?forest|\b(auto)?ets\b"
)
REMARKS = ("note", "notes", "comment", "comments", "remark", "remarks")
VALUES = ("testerror", "value", "error", "err", "loss", "score")
ERRORS = (
    *("mae", "mse", "rmse", "mape", "smape", "mase", "rmsse", "wape", "wql", "sql", "crps"),
    *("nmae", "nrmse", "nd", "msis", "owa", "mdae", "rmsle", "logloss", "wmape", "wrmsse"),
)
SCORES = (
    *("accuracy", "acc", "balancedaccuracy", "auc", "rocauc", "auroc", "f1", "f1score", "r2"),
    *("precision", "recall", "skill", "skillscore", "winrate"),
)
SIGNED = ("me", "mpe", "bias", "acf1")

_DERIVED = re.compile(r"rank[\W_]+(.+)|(.+?)[\W_]+(?:rank|std|sd|se|stderr|time)\)?", re.I)
UNNAMED = re.compile(r"Unnamed: \d+|\.\.\.\d+|__index_level_\d+__", re.IGNORECASE)


@lru_cache(maxsize=4096, typed=True)
def key(name: Hashable) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", str(name)).casefold()


def metric_key(name: str) -> str:
    """`eval_metrics/MASE[0.5]` and `test_mase` are both `mase`."""
    return key(re.sub(r"(?i)^.*/|\[.*\]$|^(test|val|eval)[_ ](?!error)", "", name))


def identity(label: str) -> str:
    """Two models or series are the same if this is: `C4.5` and `C45` stay apart."""
    return unicodedata.normalize("NFKC", printable(label)).casefold()


def printable(label: str) -> str:
    """On one line, and without the control codes that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "\ufffd", " ".join(label.split()))


def is_label(column: str) -> bool:
    """Whether the column's name says that it holds names, even where they look like numbers."""
    return key(column) in (*MODEL, *SERIES, "id")


def is_description(column: str) -> bool:
    """Whether whole numbers under this name would describe a series rather than score a model."""
    return key(column) in DESCRIPTIONS or bool(_COUNT.fullmatch(key(column)))


def is_derived(column: str, columns: Container[object]) -> bool:
    """Whether it only says more about one of `columns`, as `rank_ETS` or `ETS std` do."""
    found = _DERIVED.fullmatch(column)
    return found is not None and (found[1] or found[2]) in columns


def listing(names: Iterable[object], most: int = 8) -> str:
    """`a, b and c`, cut short after `most` names."""
    words = [str(name) for name in names]
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return printable(" and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]])))


def counted(count: int, noun: str) -> str:
    if count != 1 and not noun.endswith("series"):
        noun = re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"
    return f"{count:,} {noun}"
