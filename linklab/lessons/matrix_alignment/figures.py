"""Pictures for the lesson on matrix alignment."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from scipy.stats import norm

from helpers.core.graph import Graph
from helpers.plots.limits import make_room, widened
from helpers.plots.network import Network
from helpers.plots.style import COLOURS, INK, MARKERS, legend_below, new_figure, plain


def pair_image(axes: Axes, n_nodes: int, title: str) -> AxesImage:
    """An empty picture of a matrix over pairs: white for 0, purple for 1, brown for -1."""
    ticks = range(n_nodes) if n_nodes < 10 else []
    axes.set(title=title, xlabel="pupil j", ylabel="pupil i", xticks=ticks, yticks=ticks)
    axes.spines[:].set(visible=True, position=("outward", 1))
    return axes.imshow(np.zeros((n_nodes, n_nodes)), "PuOr", vmin=-1.25, vmax=1.25)


def pair_tables(matrices: Mapping[str, np.ndarray]) -> Figure:
    """Small matrices side by side, with their entries written in."""
    figure = new_figure(2.9)
    for axes, (title, matrix) in zip(
        figure.subplots(1, len(matrices)), matrices.items(), strict=True
    ):
        pair_image(axes, len(matrix), title).set_data(matrix)
        for (i, j), value in np.ndenumerate(matrix):
            colour = "white" if abs(value) > 0.6 else INK
            axes.text(j, i, f"{round(value, 2):zg}", color=colour, ha="center", va="center", size=9)
    return figure


def six_pupils(graph: Graph) -> Figure:
    """The worked example: colours for the clubs, rings for one bus, and the two pairs in doubt."""
    figure, x = new_figure(2.6, width=6), np.asarray(graph.attributes)
    key = {"ring": "north bus (the rest: south bus)", "strong": "friends", "dashed": "friends?"}
    positions = [(0, 0.5), (0.15, 0), (0.35, 1), (0.85, 0), (1, 0.5), (0.65, 1)]
    Network(figure.subplots(), graph.attribute_names[:2], "", 3, **key).update(
        positions,
        x[:, 1].astype(int),
        strong=graph.links,
        dashed=[(2, 0), (2, 5)],
        ring=x[:, 2] > 0,
        names=graph.node_names,
    )
    return figure


class WeightsBySize:
    """Each attribute's weight against the number of nodes that hold it, by kind of attribute."""

    def __init__(self, axes: Axes, kinds: Sequence[str], **settings: object) -> None:
        self.axes = axes
        self.dots = [
            axes.plot([], [], MARKERS[i], color=COLOURS[i], ms=4.5, alpha=0.6, label=kind)[0]
            for i, kind in enumerate(kinds)
        ]
        axes.axhline(1, color="#6B747E", linestyle="--", linewidth=1.2, label="equal weights")
        axes.set(xscale="log", xlabel="nodes that hold the attribute", ylabel="weight", **settings)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
        legend_below(axes)

    def update(self, graph: Graph, weights: np.ndarray, kinds: np.ndarray) -> None:
        """`kinds` numbers each attribute's kind."""
        self.holders = holders = (graph.link_attributes != 0).sum(axis=0)
        make_room(self.axes, x=holders, y=weights[: len(kinds)])
        for kind, dots in enumerate(self.dots):
            shown = (kinds == kind) & (holders > 0)
            dots.set_data(holders[shown], weights[: len(kinds)][shown])


def log_bells(x: np.ndarray, groups: Sequence[np.ndarray]) -> list[np.ndarray]:
    """The log of the height at x of a bell curve for each group, even one of equal scores."""
    return [norm.logpdf(x, scores.mean(), max(scores.std(), 1e-6)) for scores in groups]


class Discriminants:
    """The scores of non-links and links, the bell curve fitted to each, and which is higher."""

    limits = (-0.15, 0.45)

    def __init__(self, axes: Axes) -> None:
        self.axes, self.bars, self.bells = axes, [], []
        self.called = axes.stairs([0], fill=True, color="#EAECEF", label="called a link")
        self.called.set_transform(axes.get_xaxis_transform())
        for name, colour, dashes in zip(["non-links", "links"], COLOURS, ["--", "-"], strict=False):
            self.bars += [axes.stairs([0], fill=True, fc=colour, alpha=0.4)]
            self.bells += axes.plot([], [], dashes, color=colour, label=f"known {name}")
        axes.set(xlabel="score", ylabel="density", xlim=self.limits)
        legend_below(axes, [*self.bells, self.called])

    def update(self, scores: Sequence[np.ndarray]) -> None:
        """The scores of the non-links, then of the links."""
        low, high = self.axes.set_xlim(widened(self.limits, np.concatenate(scores)))
        x, edges = np.linspace(low, high, 400), np.linspace(low, high, 25)
        logs = log_bells(x, scores)
        heights = [np.histogram(values, edges, density=True)[0] for values in scores]
        for bars, bell, height, log in zip(self.bars, self.bells, heights, logs, strict=True):
            bars.set_data(height, edges)
            bell.set_data(x, np.exp(log))
        self.called.set_data((logs[1] > logs[0])[1:].astype(float), x)
        self.axes.set_ylim(0, 27 / (high - low))
        make_room(self.axes, y=np.append(heights, np.exp(logs)))


def word_weights(graph: Graph, weights: np.ndarray, words: Sequence[str]) -> Figure:
    """Every word's weight against how common it is, with these words named."""
    figure = new_figure(3.6)
    axes = figure.subplots()
    is_named = np.isin(graph.attribute_names, words)
    plot = WeightsBySize(axes, ["a word", "a named word"], xlim=(0.8, 1500), ylim=(-0.2, 3))
    plot.update(graph, weights, is_named.astype(int))
    plot.dots[1].set_alpha(1)
    places = np.asarray(plot.dots[1].get_xydata())
    for word, (x, y) in zip(graph.attribute_names[is_named], places, strict=True):
        axes.annotate(plain(word), (x, y), (4, 5), textcoords="offset points")
    return figure
