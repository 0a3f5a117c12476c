"""The look that all figures share, and how they are saved."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

# Okabe and Ito's colours survive colour blindness; markers and dashes survive grey print.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
INK, MUTED, FAINT = "#222222", "#777777", "#E3E3E3"
_DPI = 130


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


def images(figure: Figure) -> dict[str, bytes]:
    """The figure as `svg` and as `png`: the same bytes for the same figure, whenever drawn."""
    svg, png = BytesIO(), BytesIO()
    settings: Any = {"svg.hashsalt": "deadheat", "svg.fonttype": "none"}
    settings["text.hinting"] = "no_hinting"  # so that names are as wide in one format as the other
    with rc_context(settings), warnings.catch_warnings(), ThreadPoolExecutor(1) as pool:
        # The SVG keeps its text as text, so a browser shows the letters that this font lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.set_dpi(_DPI)
        canvas = FigureCanvasAgg(figure)  # first, so that the layout's text is measured only once
        for axis in (axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)):
            if not axis.get_label_text():  # placing even an empty label measures every tick
                axis.set_label_coords(0, 0)
        if layout := figure.get_layout_engine():  # solved once, rather than for each format
            layout.execute(figure)
            figure.set_layout_engine(None)
        canvas.draw()
        pixels = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        packed = pool.submit(pixels.save, png, "png", dpi=(_DPI, _DPI), compress_level=3)
        figure.savefig(svg, format="svg", dpi=_DPI, metadata={"Date": None})
        packed.result()
    return {"svg": svg.getvalue(), "png": png.getvalue()}


def save(figure: Figure, folder: Path, name: str) -> bytes:
    """Write `name`.png and `name`.svg, and return the SVG for a page to embed."""
    folder.mkdir(parents=True, exist_ok=True)
    drawn = images(figure)
    for suffix, content in drawn.items():
        (folder / f"{name}.{suffix}").write_bytes(content)
    return drawn["svg"]
