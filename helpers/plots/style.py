"""The look that every picture shares, and how a picture reaches the page."""

import zlib
from html import escape
from struct import pack
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's colours for colour-blind readers. Each has a shape, as a second signal.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#332288"]
MARKERS = ["o", "s", "^", "D", "v", "P", "p", "h"]
INK, GREY = "#22272E", "#98A1AB"
WIDTH, DPI = 8.4, 120  # shown at 100 pixels an inch, this fits Lab on a 1280-pixel screen

STYLE: Any = {
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titley": 1.0,  # searching for a free place is slow, and moves the title about
    "font.size": 9.5,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "text.color": INK,
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}
styled = rc_context(STYLE)  # a decorator: the user's own rcParams are back once the call returns


class StyledAxes(Axes):
    """Axes that keep the course's look. These are the methods that read it from rcParams."""

    __init__ = styled(Axes.__init__)
    annotate = styled(Axes.annotate)
    legend = styled(Axes.legend)
    set_title = styled(Axes.set_title)
    text = styled(Axes.text)


class StyledFigure(Figure):
    """A figure of `StyledAxes`."""

    colorbar = styled(Figure.colorbar)
    draw = styled(Figure.draw)
    legend = styled(Figure.legend)

    def add_subplot(self, *args: Any, **options: Any) -> Any:
        if not options.keys() & {"projection", "polar"}:
            options.setdefault("axes_class", StyledAxes)
        axes = super().add_subplot(*args, **options)
        axes.tick_params(which="both", color=GREY, labelcolor=INK, labelsize=STYLE["font.size"])
        return axes


def plain(text: object) -> str:
    r"""Text that matplotlib will not read as a formula. Use it on every name from a graph.

    >>> print(plain("$5 to $9"))
    \$5 to \$9
    """
    return str(text).replace("$", r"\$")


def short(name: object, most: int = 22) -> str:
    """A name as `plain` text, on one line of so many characters."""
    text = " ".join(str(name).split())
    return plain(text if len(text) <= most else f"{text[: most - 1]}…")


def new_figure(height: float = 3.6, width: float = WIDTH) -> Figure:
    """An empty figure, white in either theme, that pyplot knows nothing about."""
    figure = StyledFigure((width, height), dpi=DPI, facecolor="white", layout="constrained")
    figure.set_layout_engine("constrained", w_pad=0.1, h_pad=0.1)
    FigureCanvasAgg(figure)
    return figure


def legend_below(axes: Axes, handles: list[Any] | None = None, columns: int = 3) -> None:
    """Put a legend under the axes and their labels, where it can hide no data."""
    handles = axes.get_legend_handles_labels()[0] if handles is None else handles
    has_ticks, has_label = len(axes.get_xticks()) > 0, bool(axes.get_xlabel())
    axes.legend(
        handles=handles,
        loc="upper center",
        bbox_to_anchor=(0.5, 0, 0, 0),
        borderaxespad=0.6 + axes.axison * (1.6 * has_ticks + 1.6 * has_label),
        ncols=columns,
        columnspacing=1.2,
        handletextpad=0.5,
    )


def pixels(figure: Figure) -> np.ndarray:
    """What was last drawn on the figure, as rows of RGBA values."""
    return np.asarray(figure.canvas.buffer_rgba())  # type: ignore[attr-defined]


def to_png(rgba: np.ndarray, compression: int) -> bytes:
    """Encode pixels. Pillow's row filters would take three times as long, for a larger file."""
    height, width, _ = rgba.shape
    rows = np.pad(rgba.reshape(height, -1), [(0, 0), (1, 0)])  # a leading 0 means "no filter"
    header = b"IHDR" + pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)  # 8 bits each of RGBA
    chunks = [header, b"IDAT" + zlib.compress(rows.data, compression), b"IEND"]
    framed = (
        pack(">I", len(chunk) - 4) + chunk + pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def still(rgba: np.ndarray, alt: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The data and metadata with which a notebook stores a picture."""
    data = {"image/png": to_png(rgba, 6), "text/plain": alt}
    return data, {"image/png": {"alt": alt, "width": round(rgba.shape[1] * 100 / DPI)}}


def show(figure: Figure, alt: str) -> None:
    """Show a figure in a lesson. `alt`, its alt text and caption, says what to see in it."""
    figure.canvas.draw()
    data, metadata = still(pixels(figure), alt)
    display(data, metadata=metadata, raw=True)
    # JupyterLab drops a stored picture's alt text, so a screen reader needs the caption.
    style = "max-width:820px;margin:0 10px;color:var(--jp-content-font-color2)"
    caption = f'<p class="mathjax_ignore tex2jax_ignore" style="{style}">{escape(alt)}</p>'
    display({"text/html": caption, "text/plain": ""}, raw=True)
