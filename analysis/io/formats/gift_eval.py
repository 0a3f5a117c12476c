"""GIFT-Eval's all_results.csv: a row for each data set, and a column for each metric."""

import json

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.io.frame import Frame
from deadheat.analysis.io.schema import Schema
from deadheat.analysis.options import ReadOptions
from deadheat.analysis.spelling import key

_CRPS = "eval_metrics/mean_weighted_sum_quantile_loss"  # the leaderboard calls it CRPS
_LEAKAGE = "testdata_leakage"


def matches(frame: Frame) -> bool:
    return {"dataset", "model", "eval_metrics/MASE[0.5]"} <= frame.columns.keys()


def read(frames: list[Frame], options: ReadOptions) -> list[tuple[Frame, Schema]]:
    schema = Schema(("dataset",), model="model", format="GIFT-Eval")
    if key(options.metric) == "crps":
        frames = [
            f.changed({"CRPS": f.columns[_CRPS]}, [_CRPS]) if _CRPS in f.columns else f
            for f in frames
        ]
    return [(_with_leakage(frame), schema) for frame in frames]


def _with_leakage(frame: Frame) -> Frame:
    """A config.json beside the file says whether its model saw the test data."""
    if not (frame.path and (config := frame.path.with_name("config.json")).is_file()):
        return frame
    try:
        answer = json.loads(config.read_bytes()).get(_LEAKAGE)
    except (ValueError, AttributeError, RecursionError):
        raise InputError(f"{config} is no JSON object, so its {_LEAKAGE} cannot be read.") from None
    return frame if answer is None else frame.changed({_LEAKAGE: [str(answer)] * len(frame)})
