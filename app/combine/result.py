"""What `deadheat.combine` returns."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from deadheat.analysis.combine.forecasters import Configuration
from deadheat.analysis.wording import listing, under_the_first
from deadheat.app.rendering.report import Report
from deadheat.app.rendering.tables import write_csv
from deadheat.app.rendering.terminal import print_lines, print_table

_VERBS = {"better": "beats", "worse": "is worse than", "not told apart": "cannot be told from"}


@dataclass(frozen=True, eq=False, repr=False)
class Combination(Report):
    """The workers' weights, and whether their combined forecast beat its baselines.

    Attributes
    ----------
    weights, forecasts : DataFrame
        A row for each epoch.
    comparisons : DataFrame
        A row for each baseline: both RMSEs, the adjusted p-value and the verdict.
    next_weights : Series
        For the epoch after the last known actual.
    next_forecast : float or None
        That epoch's combined forecast, once the table has a row for it.

    Examples
    --------
    >>> result = deadheat.combine(deadheat.example()["workers"])
    >>> result.comparisons.loc["best_worker", "verdict"]
    'better'
    """

    command = "combine"
    configuration: Configuration
    warmup: int
    alpha: float
    weights: pd.DataFrame
    forecasts: pd.DataFrame
    next_weights: pd.Series
    comparisons: pd.DataFrame
    notes: tuple[str, ...]

    @property
    def next_forecast(self) -> float | None:
        """None until the next epoch has a row with forecasts and no actual."""
        upcoming = self.forecasts["combined"].iloc[self.forecasts["y"].last_valid_index() + 1 :]
        return float(upcoming.iloc[0]) if upcoming.iloc[:1].notna().any() else None

    @property
    def sentences(self) -> tuple[str, ...]:
        """The verdict in words."""
        labels = self.comparisons.groupby("verdict")["label"].agg(listing)
        verdicts = "; it ".join(
            f"{v} {labels[name]}" for name, v in _VERBS.items() if name in labels
        )
        heaviest = self.next_weights.idxmax()
        forecast = self.next_forecast
        findings = (
            f"Over {self.comparisons['epochs'].max():,} epochs out of sample, the combined "
            f"forecast {verdicts}.",
            f"In the next epoch {heaviest} gets the most weight ({self.next_weights[heaviest]:.0%})"
            + ("." if forecast is None else f", and the combined forecast is {forecast:.7g}."),
        )
        return tuple(under_the_first(findings, self.notes))

    @property
    def method(self) -> str:
        """How it was reached."""
        return (
            f"Forecaster: {self.configuration.name}, after a warm-up of {self.warmup} epochs. "
            "Diebold-Mariano tests on squared error, with Holm's correction, "
            f"at alpha {self.alpha:g}. The verdict is about the regimes that these epochs span."
        )

    @property
    def shown(self) -> pd.DataFrame:
        """`comparisons`, formatted for reading."""
        table = self.comparisons
        return pd.DataFrame(
            {
                "Against": table["label"].str.removeprefix("the "),
                "Combined is": table["verdict"],
                "Epochs": table["epochs"].map("{:,}".format),
                "Its RMSE": table["rmse"].map("{:#.4g}".format),
                "Combined RMSE": table["combined_rmse"].map("{:#.4g}".format),
                "p": table["p_value"].map(lambda p: f"{p:.3f}" if p >= 0.001 else "<0.001"),
            }
        )

    @property
    def shown_weights(self) -> pd.DataFrame:
        """`next_weights`, formatted for reading."""
        weights = self.next_weights.sort_values(ascending=False, kind="stable")
        return pd.DataFrame({"Worker": weights.index, "Next weight": weights.map("{:.3f}".format)})

    def to_dict(self) -> dict[str, Any]:
        return {
            "n_epochs": len(self.weights),
            "n_workers": len(self.next_weights),
            "configuration": asdict(self.configuration),
            "warmup": self.warmup,
            "alpha": self.alpha,
            "comparisons": self.comparisons.to_dict("index"),
            "next_weights": self.next_weights.to_dict(),
            "next_forecast": self.next_forecast,
            "notes": list(self.notes),
        }

    def print(self) -> None:
        print_lines(*self.sentences)
        print_table(self.shown)
        print_table(self.shown_weights)
        print_lines(self.method)

    def _write(self, folder: Path) -> None:
        from deadheat.analysis.figures.style import save
        from deadheat.app.combine.figures import draw_savings, draw_weights
        from deadheat.app.rendering.page import file_names, render

        write_csv(self.weights, folder / "weights.csv")
        write_csv(self.forecasts, folder / "forecasts.csv")
        write_csv(self.next_weights.rename_axis("worker").reset_index(), folder / "next.csv")
        write_csv(self.comparisons.reset_index(), folder / "comparisons.csv")
        page = render(
            "combine/page.html",
            title="Combining the workers' forecasts",
            result=self,
            about={"Input": file_names(self.inputs)},
            savings=save(draw_savings(self.forecasts, self.warmup), folder, "savings"),
            weights=save(draw_weights(self.weights, self.warmup), folder, "weights"),
        )
        (folder / "report.html").write_text(page, encoding="utf-8")

    def __repr__(self) -> str:
        return "\n".join(self.sentences)

    def _repr_html_(self) -> str:
        from deadheat.app.rendering.page import render

        return render("combine/summary.html", result=self)
