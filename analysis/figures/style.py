"""The look that all figures share, and how they are saved."""

from io import BytesIO
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours survive colour blindness; markers and dashes survive grey print.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
INK, MUTED, FAINT = "#222222", "#777777", "#E3E3E3"


def plain(text: str) -> str:
    """Users' text as matplotlib must get it, so that `$` does not start a formula."""
    return text.replace("$", r"\$")


def new_figure(width: float = 7.0, height: float = 4.2) -> Figure:
    """A figure outside pyplot, which needs no screen and is freed like any object."""
    return Figure(figsize=(width, height), layout="constrained")


def tidy(ax: Axes) -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color=FAINT, linewidth=0.6)
    ax.set_axisbelow(True)


def to_svg(figure: Figure) -> bytes:
    """The same bytes for the same figure, whenever it is drawn."""
    buffer = BytesIO()
    with rc_context({"svg.hashsalt": "deadheat"}):
        figure.savefig(buffer, format="svg", metadata={"Date": None})
    return buffer.getvalue()


def images(figure: Figure) -> dict[str, bytes]:
    """The figure as `svg` and as `png`."""
    svg, png = to_svg(figure), BytesIO()
    figure.set_layout_engine(None)  # the layout is already solved
    figure.savefig(png, format="png", dpi=130, metadata={"Software": None})
    return {"svg": svg, "png": png.getvalue()}


def save(figure: Figure, folder: Path, name: str) -> bytes:
    """Write `name`.png and `name`.svg, and return the SVG for a page to embed."""
    folder.mkdir(parents=True, exist_ok=True)
    drawn = images(figure)
    for suffix, content in drawn.items():
        (folder / f"{name}.{suffix}").write_bytes(content)
    return drawn["svg"]
