"""Pictures of the generator's stages."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from helpers.core.features import unit_rows
from helpers.core.graph import Graph
from helpers.core.metrics import chance_homophily, homophily
from helpers.data.generator import Stages
from helpers.plots import COLOURS, INK, Curves, legend_below, new_figure, plain, show
from linklab.staging import show_small_graph as show_small_graph

SIGNALS = [
    "words tell the group",
    "links follow groups",
    "links follow classes",
    "words tell the class",
]


def signals(stages: Stages) -> dict[str, float]:
    """How far each stage is from chance: 0 for no signal, and 1 for a perfect one."""
    graph = stages.graph
    by_group = Graph.from_links(graph.links, labels=stages.groups)
    strengths = [
        _separation(stages.group_attributes, stages.groups),
        _adjusted(by_group),
        _adjusted(graph),
        _separation(graph.attributes, graph.labels),
    ]
    return dict(zip(SIGNALS, strengths, strict=True))


def _adjusted(graph: Graph) -> float:
    chance = chance_homophily(graph)
    return (homophily(graph) - chance) / (1 - chance) if chance < 1 else np.nan


def _separation(counts: np.ndarray, kinds: np.ndarray) -> float:
    """One minus the mean similarity of unlike nodes' words, as a share of like nodes'."""
    similarity, is_like = unit_rows(counts) @ unit_rows(counts).T, kinds[:, None] == kinds
    if is_like.all():
        return np.nan
    return 1 - similarity[~is_like].mean() / similarity[np.triu(is_like, 1)].mean()


def islands(groups: np.ndarray) -> np.ndarray:
    """Positions that gather each group in a disc. They do not depend on the links."""
    rank = np.tril(groups[:, None] == groups).sum(axis=1)
    disc = np.sqrt(rank / np.bincount(groups)[groups]) * np.exp(2.39996j * rank)
    places = disc + 0.48j * (groups.max() + 1) * np.exp(2j * np.pi * groups / (groups.max() + 1))
    return np.column_stack([places.real, places.imag])


class WordCounts:
    """A row for each node and a column for each word: the darker, the more often it is used."""

    def __init__(self, axes: Axes, title: str, sorted_by: str) -> None:
        self.image = axes.imshow(
            [[0]], "Blues", aspect="auto", interpolation="nearest", vmin=0, vmax=4
        )
        axes.set(title=title, xlabel="word", ylabel=f"node, by {sorted_by}", xticks=[], yticks=[])

    def update(self, counts: np.ndarray, kinds: np.ndarray) -> None:
        self.image.set_data(
            self.image.to_rgba(counts[np.argsort(kinds, kind="stable")], bytes=True)
        )


class LinkMatrix:
    """The adjacency matrix with nodes sorted by group. Links that noise added are paler."""

    def __init__(self, axes: Axes, title: str, key: bool = True) -> None:
        colours = ListedColormap(["#F4F6F8", INK, COLOURS[1]])
        self.image = axes.imshow(
            [[0]], colours, aspect="auto", interpolation="nearest", vmin=0, vmax=2
        )
        axes.set(title=title, xlabel="node, by group", xticks=[], yticks=[])
        if key:
            handles = [Patch(color=INK, label="similar"), Patch(color=COLOURS[1], label="noise")]
            legend_below(axes, handles)

    def update(self, similar: np.ndarray, flipped: np.ndarray, groups: np.ndarray) -> None:
        matrix = np.zeros((len(groups), len(groups)), dtype=int)
        matrix[tuple(similar.T)] = 1
        matrix[tuple(flipped.T)] = 2 * (1 - matrix[tuple(flipped.T)])
        order = np.argsort(groups, kind="stable")
        self.image.set_data(self.image.to_rgba((matrix + matrix.T)[order][:, order], bytes=True))


def show_words(runs: list[Stages], titles: list[str], alt: str) -> None:
    """How often each group uses each word, in each run of the generator."""
    figure = new_figure(height=2.7)
    panels = figure.subplots(1, len(runs), sharey=True, squeeze=False)[0]
    for axes, stages, title in zip(panels, runs, titles, strict=True):
        groups = np.unique(stages.groups)
        counts = [stages.group_attributes[stages.groups == group].sum(axis=0) for group in groups]
        names = [f"group {group}" for group in groups]
        curves = Curves(axes, names, "word", "share of its words", columns=3, title=plain(title))
        curves.update(np.arange(len(counts[0])), [row / row.sum() for row in counts])
    show(figure, alt)


def show_degrees(graphs: dict[str, Graph], alt: str) -> None:
    """The share of nodes with at least each degree, on logarithmic axes."""
    figure, degrees = new_figure(height=3, width=6), np.unique(np.geomspace(1, 200, 30).round())
    labels = "degree", "share with at least this degree"
    curves = Curves(figure.subplots(), list(graphs), *labels, xscale="log", yscale="log")
    shares = np.array(
        [(graph.degrees >= degrees[:, None]).mean(axis=1) for graph in graphs.values()]
    )
    curves.update(degrees, np.where(shares > 0, shares, np.nan))
    show(figure, alt)
