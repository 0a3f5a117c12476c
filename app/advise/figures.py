"""Power against the number of series, the number of entries and the effect."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from deadheat.analysis.figures.curves import log_axis, plot_curve
from deadheat.analysis.figures.style import INK, MUTED, new_figure, tidy
from deadheat.app.advise import phrases, text
from deadheat.app.advise.sizing import Sizing

CAPTION = (
    "Each panel varies one size and holds the other two at the star. Bands span two Monte Carlo "
    "standard errors each way; the dashed line is the power asked for."
)
_LABELS = {"n_series": "Series", "n_models": "Entries", "effect": "Effect"}


def power_curves(advice: Sizing) -> Figure:
    sizes = [size for size in _LABELS if size in set(advice.curves["varies"])]
    figure = new_figure(9, 3.9)
    axes = figure.subplots(1, len(sizes), sharey=True, width_ratios=[1.5, 1, 1][: len(sizes)])
    for ax, size in zip(axes, sizes, strict=True):
        _panel(ax, advice, size)
    axes[0].set(ylabel="Power", ylim=(-0.02, 1.02))
    axes[0].yaxis.set_major_formatter(PercentFormatter(1))
    title = f"{text.headline(advice)}\nPower is the chance that {advice.plan.goal.event}."
    figure.suptitle(title, fontsize=11, x=0.01, ha="left")
    handles, names = axes[0].get_legend_handles_labels()
    figure.legend(handles, names, loc="outside lower center", ncols=5, frameon=False)
    return figure


def _panel(ax: Axes, advice: Sizing, size: str) -> None:
    rows = advice.curves[advice.curves["varies"] == size]
    lines = rows.groupby("procedure", sort=False)
    for style, (name, line) in enumerate(lines):
        points = line.set_index(size).rename(columns={"power": "estimate"})
        plot_curve(ax, points, style, phrases.method(advice, str(name)))
    ax.axhline(advice.question.power, color=MUTED, linestyle="--", linewidth=1)
    here = advice.noise.effect(advice.plan.gap) if size == "effect" else getattr(advice.plan, size)
    own = rows[(rows["procedure"] == advice.plan.procedure) & (rows[size] == here)]
    power = advice.power if advice.plan == advice.answer.plan else own["power"].iloc[0]
    ax.plot(here, power, marker="*", markersize=13, color=INK)
    if size != "effect":
        log_axis(
            ax, sorted(set(rows[size]), reverse=True)[1::2] if len(rows) > 5 else [*rows[size]]
        )
    else:
        ax.locator_params(axis="x", nbins=4)
        if advice.noise.is_log:
            ax.xaxis.set_major_formatter(lambda share, _: phrases.percent(share))
    ax.set_xlabel(_LABELS[size])
    tidy(ax)
