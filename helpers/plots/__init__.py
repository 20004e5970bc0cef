"""Functions from results to matplotlib artists. These are the ones that every lesson shares."""

from helpers.plots.charts import Curves, ScoreBars
from helpers.plots.layouts import layout, spread, sunflower
from helpers.plots.limits import make_room
from helpers.plots.network import Network
from helpers.plots.style import COLOURS, GREY, INK, MARKERS, legend_below, new_figure, plain, show
from helpers.plots.targets import Cells

__all__ = [
    "COLOURS",
    "GREY",
    "INK",
    "MARKERS",
    "Cells",
    "Curves",
    "Network",
    "ScoreBars",
    "layout",
    "legend_below",
    "make_room",
    "new_figure",
    "plain",
    "show",
    "spread",
    "sunflower",
]
