"""Whether a combined forecast beat its baselines, on one series."""

import numpy as np
import pandas as pd
from scipy import fft, special

from deadheat.analysis.procedures import holm
from deadheat.simulate.live.history import History
from deadheat.simulate.live.rolling import advantages
from deadheat.simulate.live.weights import ROUND_OFF

FEWEST_EPOCHS = 30
BASELINES = {
    "average": "the plain average",
    "naive": "the naive network",
    "best_worker": "the best worker so far",
}


def p_value(savings: np.ndarray) -> np.ndarray:
    """Two-sided, for a zero mean along the last axis, where neighbouring epochs may be alike.

    This is Diebold and Mariano's test with a cosine estimate of the long-run variance: the
    slowest few cosine waves vary as the mean does, and so give a t test. Under strong
    persistence even they vary less, so they are scaled up as an AR(1) spectrum would demand.
    """
    waves = fft.dct(savings, norm="ortho")
    few = round(savings.shape[-1] ** (1 / 3))
    many = 3 * few
    power, cosines = waves[..., 1:many] ** 2, np.cos(np.pi * np.arange(1, many) / many)
    with np.errstate(divide="ignore", invalid="ignore"):
        # The correlation between neighbours among `many` blocks. Too low a value gives false
        # claims, so it is raised by its bias and by one standard error.
        rho = np.nan_to_num(power @ cosines / power.sum(axis=-1))[..., None]
        rho = np.clip(rho + (1 + 3 * rho) / many + np.sqrt((1 - rho**2) / many), 0, 1)
        scaled = power[..., :few] * (1 + 2 * rho * (1 - cosines[:few]) / (1 - rho) ** 2)
        statistic = np.nan_to_num(waves[..., 0] / np.sqrt(scaled.mean(axis=-1)))
    return 2 * special.stdtr(few, -np.abs(statistic))


def judge_combination(
    history: History, forecasts: pd.DataFrame, warmup: int, alpha: float
) -> pd.DataFrame:
    """A row for each baseline, on the epochs after the warm-up in which it made a forecast."""
    actuals, offers = history.actuals[warmup:], history.forecasts[warmup:]
    ours = forecasts["combined"].to_numpy()[warmup:]
    rows = [
        {"baseline": name, "label": label}
        | _against(forecasts[name].to_numpy()[warmup:], ours, actuals)
        for name, label in BASELINES.items()
    ]
    entered = (~np.isnan(offers) & ~np.isnan(actuals[:, None])).sum(axis=0)
    if (eligible := np.flatnonzero(entered >= FEWEST_EPOCHS)).size:
        best = eligible[advantages(actuals, offers).sum(axis=0)[eligible].argmax()]
        row = _against(offers[:, best], ours, actuals)
        if row["combined_rmse"] > row["rmse"]:  # the best of many looks good by luck alone
            row["p_value"] = min(row["p_value"] * len(eligible), 1)
        label = f"the best worker in hindsight ({history.workers[best]})"
        rows.append({"baseline": "best_in_hindsight", "label": label} | row)
    table = pd.DataFrame(rows).set_index("baseline")
    table["p_value"] = holm.adjust(table["p_value"].to_numpy())
    direction = np.where(table["combined_rmse"] < table["rmse"], "better", "worse")
    return table.assign(verdict=np.where(table["p_value"] <= alpha, direction, "not told apart"))


def _against(theirs: np.ndarray, ours: np.ndarray, actuals: np.ndarray) -> dict[str, float]:
    scored = ~np.isnan(theirs + actuals)
    theirs, ours, actuals = theirs[scored], ours[scored], actuals[scored]
    ours = np.where(np.isclose(ours, theirs, rtol=ROUND_OFF, atol=0), theirs, ours)
    our_losses, their_losses = (ours - actuals) ** 2, (theirs - actuals) ** 2
    return {
        "epochs": len(actuals),
        "rmse": np.sqrt(their_losses.mean()),
        "combined_rmse": np.sqrt(our_losses.mean()),
        "p_value": float(p_value(their_losses - our_losses)),
    }
