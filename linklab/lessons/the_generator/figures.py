"""Pictures of the generator's stages."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from helpers.core.features import unit_rows
from helpers.core.graph import Graph
from helpers.core.metrics import adjusted_homophily
from helpers.data.generator import Stages
from helpers.plots import COLOURS, INK, Cells, Curves, legend_below, new_figure, plain, show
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
        adjusted_homophily(by_group),
        adjusted_homophily(graph),
        _separation(graph.attributes, graph.labels),
    ]
    return dict(zip(SIGNALS, strengths, strict=True))


def _separation(counts: np.ndarray, kinds: np.ndarray) -> float:
    """One minus the mean similarity of unlike nodes' words, as a share of like nodes'."""
    similarity, is_like = unit_rows(counts) @ unit_rows(counts).T, kinds[:, None] == kinds
    if is_like.all():
        return np.nan
    return 1 - similarity[~is_like].mean() / similarity[np.triu(is_like, 1)].mean()


class WordCounts:
    """A row for each node and a column for each word: the darker, the more often it is used."""

    def __init__(self, axes: Axes, title: str, kind: str) -> None:
        image = axes.imshow([[0]], "Blues", aspect="auto", interpolation="nearest", vmin=0, vmax=4)
        self.cells, self.kind = Cells(image, "node", "word"), kind
        axes.set(title=title, xlabel="word", ylabel=f"node, by {kind}", xticks=[], yticks=[])

    def update(self, counts: np.ndarray, kinds: np.ndarray) -> None:
        def explain(node: int, word: int) -> str:
            return (
                f"It makes up {counts[node, word]:g} of this node's {counts[node].sum():g} words.\n"
                f"The mean in {self.kind} {kinds[node]} is "
                f"{counts[kinds == kinds[node], word].mean():.1f}."
            )

        self.cells.update(counts, explain, np.argsort(kinds, kind="stable"))


class LinkMatrix:
    """The adjacency matrix with nodes sorted by group. Links that noise added are paler."""

    def __init__(self, axes: Axes, title: str, key: bool = True) -> None:
        colours = ListedColormap(["#F4F6F8", INK, COLOURS[1]])
        self.cells = Cells(
            axes.imshow([[0]], colours, aspect="auto", interpolation="nearest", vmin=0, vmax=2)
        )
        axes.set(title=title, xlabel="node, by group", xticks=[], yticks=[])
        if key:
            handles = [Patch(color=INK, label="similar"), Patch(color=COLOURS[1], label="noise")]
            legend_below(axes, handles)

    def update(self, stages: Stages, similarity: np.ndarray) -> None:
        groups = stages.groups
        is_similar, is_flipped = (
            Graph.from_links(pairs, len(groups)).adjacency.toarray() > 0
            for pairs in (stages.similar_links, stages.flipped_pairs)
        )
        is_link = is_similar != is_flipped

        def explain(i: int, j: int) -> str:
            if i == j:
                return "A node is never linked to itself."
            verdict = "is enough" if is_similar[i, j] else "is not enough"
            return (
                f"Groups {groups[i]} and {groups[j]}. Similarity {similarity[i, j]:.3f} {verdict} "
                f"for the threshold, {stages.threshold:.3f}.\n"
                f"{'Noise flipped the pair. ' * int(is_flipped[i, j])}"
                f"{'Linked' if is_link[i, j] else 'Not linked'}."
            )

        self.cells.update(is_link * (1 + is_flipped), explain, np.argsort(groups, kind="stable"))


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
