"""Reserved names: those that give a column its role in any table, and that of metrics.

Names are matched as `key` spells them. Of several for one role, the earliest counts.
"""

import re

from deadheat.analysis.spelling import key, words

SERIES = (
    *("uniqueid", "seriesid", "series", "seriesname", "timeseriesid", "timeseries", "itemid"),
    *("taskname", "task", "dataset", "datasetname", "datasets"),
)
MODEL_OR_ITS_NUMBER = ("model", "modelname", "modelid", "method")
MODEL = (
    *(*MODEL_OR_ITS_NUMBER, "models", "methods", "methodname", "algorithm", "classifier"),
    *("estimator", "forecaster", "entry", "submission", "team", "participant"),
)
LABELS = (*SERIES, *MODEL, "id", "location")
CALENDAR = ("day", "week", "month", "quarter", "year")
TIME = ("ds", "date", "timestamp", "datetime", "time", "t", "period", "epoch", *CALENDAR)
CUTOFF = ("cutoff", "cutoffdate", "forecastorigin", "origin")
HUB_TIME = ("targetenddate", "targetdate")
HUB_CUTOFF = ("referencedate", "origindate", "forecastdate", "nowcastdate")
WINDOW = ("window", "fold", "round")
STEP = ("step", "horizon", "h", "lead")
REPEAT = ("seed", "run", "repeat", "replicate", "iteration")  # each model may have its own
ACTUAL = ("y", "actual", "actuals", "ytrue", "observed")
FORECAST = ("forecast", "prediction", "predicted", "pred", "yhat", "ypred")
VALUE = ("y", "value", "values", "target", "actual")
METRIC = ("metric", "metricname", "measure")
WEIGHT = ("weight", "weights")
LEAKED = ("trainedonthisdataset", "testdataleakage", "leaked", "isleaked", "leakage", "leak")

UNNAMED = re.compile(r"Unnamed: \d+|\.\.\.\d+|__index_level_\d+__", re.IGNORECASE)
_ROW_NUMBER = re.compile(r"|index|level 0|(.* )?(id|nr)|no|row")
_RUNNING_TIME = r"(.* )?(run|fit|train)?time( (s|secs?|seconds|ms|mins?|minutes))?|seconds|duration"
_DESCRIPTION = re.compile(
    rf"{_RUNNING_TIME}|(.* )?(length|size|count|rank)|(rank|n|num|is|has) .+|n"
    r"|season(ality)?|freq(uency)?|params|notes?|comments?"
)
_SUMMARY = re.compile(
    r"((grand|sub|weighted|geometric|geo) ?)?(totals?|sum|mean|average|avg|median|overall|summe"
    r"|gesamt|mittelwert|durchschnitt|moyenne|promedio)( (rank(s|ing)?|error|score))?"
)
# Such names only ever raise a question.
FAMILIAR_MODEL = re.compile(
    r"(?i)na[iï]ve|arima|theta|prophet|holt|croston|xgboost|lightgbm|lstm|deepar|n-?beats"
    r"|chronos|random ?forest|\b(auto)?ets\b"
)
MODEL_HEADING = re.compile(
    r"(?i)\b(mod[eè]l|m[eé]th?od|algorit|approach|verfahren|architecture|learner|framework)"
)
PERIOD = re.compile(
    r"(?i)((jan|ene|gen|f[eé][bv]|m[aä]r|a[pbv]r|ma[iyg]|ju[nil]|giu|lug|a[uog]|se[pt]|o[ckt]t|nov"
    rf"|d[eéi][cz])[^\W\d]{{0,7}}\.?([- /]\d{{2,4}})?|({'|'.join(CALENDAR)}|kw)[ _]?\d+)"
)

_LOSS = re.compile(
    r"\b([nrsw]{0,2}m(d)?(a|s)(p|s|l)?e|wape|w?[sm]?ql|wis|crps|nd|msis|owa|rps|brier|winkler|nll"
    rf"|pinball|interval score|deviance|\w*loss(es)?|errors?|err|fehler|erreur)\b"
    rf"|^({_RUNNING_TIME})$"
)
_SCORE = re.compile(
    r"\b(acc|accurac\w+|auc|auroc|f1|r2|precision|recall|skill|scores?|win rate|elo|mcc|kappa"
    r"|bleu|rouge|dice|m?iou|ndcg|psnr|ssim|top [15]|hit rate|reward|profit|sharpe|correlation"
    r"|genauigkeit|trefferquote|pr[eé]cisi[oó]ne?|acur[aá]cia|exactitud\w?)\b"
)
_SIGNED = re.compile(r"\b(me|mpe|bias|acf1|cfe|coverage|calibration)\b")
_NEUTRAL = re.compile(r"values?|results?|mean|median|avg|average|test|holdout|val|validation")


def has_name(column: str, names: tuple[str, ...]) -> bool:
    """`h` and `t` are reserved in lower case only: models are often called A to Z."""
    return key(column) in names and (len(key(column)) > 1 or column not in "HT")


def spoken(column: str) -> str:
    return "the unnamed column" if UNNAMED.fullmatch(column) else column


def is_row_number(column: str) -> bool:
    return column != "NO" and bool(
        _ROW_NUMBER.fullmatch(words(column)) or UNNAMED.fullmatch(column)
    )


def describes(column: str) -> bool:
    """Whether its numbers say something of a series or a run, and are no results."""
    return column != "N" and bool(_DESCRIPTION.fullmatch(words(column)))


def speaks_of_weight(column: str) -> bool:
    """As `sample_weight` and `dollarWeight` do, but not `weighted mean` or `lightweight`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column)
    return bool({*WEIGHT, "wt", "wgt", "weighting", "gewicht"} & {*words(spaced).split()})


def is_summary(label: str) -> bool:
    return bool(_SUMMARY.fullmatch(words(label)))


def is_loss(text: str) -> bool:
    return bool(_LOSS.search(words(text))) and not re.search(r"(?i)\bneg(?![a-z])|higher|↑", text)


def is_score(text: str) -> bool:
    """Whether a header, title or file name speaks of something that is better when higher."""
    if re.search(r"(?i)\bneg(?![a-z])|↑|(higher|larger)\W+(is\W+|the\W+)?better", text):
        return True
    return bool(_SCORE.search(words(text))) and not is_loss(text) and "lower is" not in words(text)


def is_signed(metric: str) -> bool:
    """Whether it is best at a target, and not at either end."""
    return bool(_SIGNED.search(words(metric)))


def is_neutral(name: str) -> bool:
    """Whether a column of results under this name says nothing of their metric."""
    return bool(_NEUTRAL.fullmatch(words(name)))


def is_metric(name: str) -> bool:
    """Whether the name is a metric's and no more, as `MASE` or `test_error`, but not `ets_mae`."""
    bare = words(re.sub(r"(?i)^.*/|\[.*\]$|^(test|val|eval|mean)[_ ]", "", name))
    return bare == "value" or any(known.fullmatch(bare) for known in (_LOSS, _SCORE, _SIGNED))
