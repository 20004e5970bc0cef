"""Explorers for the lesson on graphs and homophily."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from helpers.core.features import one_hot
from helpers.core.graph import Graph
from helpers.core.metrics import chance_homophily
from helpers.explorers import Choice, Data, Explorer, Nodes, Pairs, Slider, flip, rewire
from helpers.plots import (
    GREY,
    INK,
    Cells,
    Network,
    ScoreBars,
    layout,
    legend_below,
    plain,
    sunflower,
)
from helpers.plots.limits import widened
from linklab.lessons.graphs_and_homophily import exercises
from linklab.staging import class_names, draw_mixing, lengthwise

Measure = Callable[[np.ndarray, np.ndarray], float]
SIX = Graph.from_links(
    [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (3, 4), (4, 5)],
    labels=[0, 0, 0, 0, 1, 1],
    class_names=["non-smoker", "smoker"],
)


class MatrixExplorer(Explorer):
    """One graph three ways: as a picture, as a matrix, and as counts of neighbours by class."""

    alt = (
        "A small network, its adjacency matrix with a dark cell for each link, and a second "
        "matrix that counts each node's neighbours in each class."
    )
    height = 3.3
    controls = {"order": Choice("Order of rows", ["by number", "random", "by class"], "by number")}
    clicks = {"rewired": Pairs("add or cut a link"), "flipped": Nodes("flip its label")}
    plugins = {"matrix": exercises.adjacency_matrix.answer}
    data = Data(classes=8, most_nodes=60)

    def build(self, figure: Figure) -> None:
        self.given = graph = self.graph or SIX
        self.positions, self.is_small = lengthwise(graph), graph.n_nodes <= 12
        left, middle, right = figure.subplots(1, 3, width_ratios=[5, 4, 2.2])
        key = {"dashed": "between classes", "box": "flipped"}
        self.network = Network(left, class_names(graph), "The graph", 2, **key)
        self.links = Cells(middle.imshow([[0]], "Greys", vmin=0, vmax=1.3, aspect="auto"))
        image = right.imshow([[0]], "Greens", vmin=0, vmax=2 * graph.degrees.max(), aspect="auto")
        self.counts = Cells(image, "node", "class")
        middle.set(title="Links: A", xlabel="node j", ylabel="node i", xticks=[], yticks=[])
        right.set(title="Counts: AY", xlabel="class", yticks=[])
        names = [plain(name[:10]) for name in class_names(graph)]
        right.set_xticks(range(len(names)), names, rotation=0 if len(names) < 3 else 90, size=8)
        cells = np.ndindex(graph.n_nodes * self.is_small, graph.n_classes)
        self.texts = [right.text(c, row, "", ha="center", va="center") for row, c in cells]

    def draw(self, order: str, rewired: tuple, flipped: tuple, matrix: Callable, seed: int) -> dict:
        graph, n = rewire(self.given, rewired), self.given.n_nodes
        labels = flip(graph.labels, flipped, graph.n_classes)
        a = np.asarray(matrix(graph.links, n), float)
        counts = a @ one_hot(labels, graph.n_classes)
        keys = {"by class": labels, "random": np.random.default_rng(seed).random(n)}
        rows = np.argsort(keys.get(order, np.arange(n)), kind="stable")

        def explain_link(i: int, j: int) -> str:
            return f"A[{i}, {j}] = {a[i, j]:g}: they are {'' if a[i, j] else 'not '}linked"

        def explain_count(i: int, c: int) -> str:
            terms = " + ".join(f"A[{i}, {j}]" for j in np.flatnonzero(a[i] * (labels == c)))
            return f"Neighbours in “{class_names(graph)[c]}”: {terms or 'none'} = {counts[i, c]:g}"

        numbers = range(n * self.is_small)
        draw_mixing(self.network, self.positions, graph.links, labels, box=flipped, names=numbers)
        self.links.update(a, explain_link, rows)
        self.counts.update(counts, explain_count, rows)
        for text, count in zip(self.texts, counts[rows].flat, strict=False):
            text.set_text(f"{count:g}")
        if self.is_small:
            self.links.axes.set(xticks=numbers, xticklabels=rows, yticks=numbers, yticklabels=rows)
            self.counts.axes.set(yticks=numbers, yticklabels=rows)
        before = self.given.adjacency
        return {
            "cells of A changed": int(np.sum(a != before.toarray())),
            "cells of AY changed": int(
                np.sum(counts != before @ one_hot(graph.labels, graph.n_classes))
            ),
        }


class MixingExplorer(Explorer):
    """Two classes of any sizes, whose members seek or avoid their own kind."""

    alt = (
        "A network of a large class and a small one, beside bars for the share of links within "
        "a class, the share that chance would give, and the adjusted homophily."
    )
    controls = {
        "minority": Slider("Size of the small class", 0.1, 0.5, 0.5, step=0.05),
        "preference": Slider("Preference for own class", -1, 1, 0.6, step=0.1),
    }
    plugins = {"measure": exercises.same_class_share.answer}

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        self.network = Network(left, ["large class", "small class"], dashed="link between them")
        self.bars = ScoreBars(
            right, ["observed", "chance", "adjusted"], "homophily", ["chance"], limits=(-1, 1)
        )
        disc = sunflower([0] * 60)
        self.positions = disc[np.argsort(-disc[:, 0])]  # the small class gathers on the right

    def draw(self, minority: float, preference: float, measure: Measure, seed: int) -> dict:
        labels = (np.arange(60) < round(60 * minority)).astype(int)
        pairs = np.column_stack(np.triu_indices(60, 1))
        is_same = labels[pairs[:, 0]] == labels[pairs[:, 1]]
        appeal = np.where(is_same, 1 + preference, 1 - preference)
        # Each pair keeps its luck as the sliders move, so only a few links change at a time.
        luck = np.random.default_rng(seed).exponential(size=len(pairs))
        graph = Graph.from_links(pairs[np.argsort(-appeal / luck)[:120]], labels=labels)

        observed, chance = float(measure(graph.links, labels)), chance_homophily(graph)
        adjusted = (observed - chance) / (1 - chance) if chance < 1 else np.nan
        draw_mixing(self.network, self.positions, graph.links, labels)
        self.bars.update([observed, chance, adjusted])
        return {"observed": observed, "chance": chance, "adjusted": adjusted}


class ShuffleExplorer(Explorer):
    """The pupils' real friendships, beside the same friendships with the labels shuffled."""

    alt = (
        "The friendship network twice, with the real labels and with shuffled ones, and a "
        "histogram of the homophily of many shuffles, on which a line marks the real value."
    )
    controls = {
        "shuffled": Slider("Share of labels shuffled", 0, 1, 0.1, step=0.1),
        "trait": Choice(
            "Trait", ["smoking", "drug use", "sport", "heavy drinking"], "smoking", "graph"
        ),
    }
    clicks = {"flipped": Nodes("change its real label")}
    plugins = {"measure": exercises.same_class_share.answer}
    data = Data("s50", classes=5)
    n_shuffles = 500

    def build(self, figure: Figure) -> None:
        self.positions, is_own = layout(self.graph), self.is_own("graph")
        left, middle, right = figure.subplots(1, 3)
        classes = class_names(self.graph) if is_own else ["without the trait", "with the trait"]
        key = {"dashed": "friends who differ", "box": "changed by you"}
        self.real = Network(left, classes, "Real labels", 0, **key)
        self.mixed = Network(middle, classes, "One shuffle", 0)
        legend_below(left, self.real.classes, 1)
        legend_below(middle, [self.real.parts[mark] for mark in key], 1)
        self.histogram = right.stairs([0], [0, 1], fill=True, color=GREY, label="shuffled")
        self.marker = right.axvline(0, color=INK, linestyle="--", label="real")
        right.set(ylim=(0, 1.1), yticks=[], title=f"{self.n_shuffles} shuffles")
        measured = "your measure" if self.is_own("measure") else "homophily"
        right.set(xlabel=measured, ylabel="number of shuffles")
        legend_below(right)

    def draw(
        self, shuffled: float, trait: str, flipped: tuple, measure: Measure, seed: int
    ) -> dict:
        links, labels = self.graph.links, flip(self._labels(trait), flipped, self.graph.n_classes)
        rng, n_moved = np.random.default_rng(seed), round(shuffled * len(labels))
        shuffles = np.tile(labels, (self.n_shuffles, 1))
        movers = rng.random(shuffles.shape).argsort(axis=1)[:, :n_moved]
        np.put_along_axis(shuffles, movers, labels[rng.permuted(movers, axis=1)], axis=1)
        real, *scores = (float(measure(links, row)) for row in [labels, *shuffles])

        draw_mixing(self.real, self.positions, links, labels, box=flipped)
        draw_mixing(self.mixed, self.positions, links, shuffles[0])
        # Each bar covers the same whole number of links, or the histogram would look like a comb.
        m, (low, high) = len(links), widened((0, 1), [real, *scores])
        width = m // 40 + 1
        edges = low + (high - low) * (np.arange(0, m + width + 1, width) - 0.5) / m
        counts = np.histogram(scores, edges)[0]
        self.histogram.set_data(counts / max(counts.max(), 1), edges)
        self.histogram.axes.set_xlim(edges[0], edges[-1])
        self.marker.set_xdata([real, real])
        return {
            "real": real,
            "shuffled, on average": np.mean(scores),
            "shuffles that reach the real value": np.mean(np.array(scores) >= real),
        }

    def _labels(self, trait: str) -> np.ndarray:
        if self.is_own("graph"):
            return self.graph.labels
        alcohol, drugs, sport = self.graph.attributes.T
        traits = [self.graph.labels, drugs > 1, sport > 1, alcohol == 5]
        return traits[self.controls["trait"].options.index(trait)]
