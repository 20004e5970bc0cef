"""Explorers for the lesson that goes beyond the papers."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers.core.features import dense, unit_rows
from helpers.core.graph import Graph
from helpers.core.preparation import Preparation
from helpers.core.splits import split_nodes
from helpers.data.datasets import load_dataset
from helpers.explorers import Choice, Data, Explorer, Nodes, Pairs, Slider, rewire
from helpers.labels.contract import as_classifier
from helpers.labels.flat import FlatClassifier
from helpers.labels.smoothing import step_matrix
from helpers.plots import (
    COLOURS,
    Curves,
    Network,
    ScoreBars,
    layout,
    legend_below,
    make_room,
    plain,
    sunflower,
)
from linklab.lessons.beyond_the_papers import exercises
from linklab.pointing import neighbours_of

N_NODES = 200
WILD = 12  # the size of a planted error; a class's own signal is 1


def two_classes(within: float, rng: np.random.Generator) -> Graph:
    """Even nodes and odd ones, with this share of the links inside a class."""
    labels = np.arange(N_NODES) % 2
    links = rng.integers(N_NODES, size=(3 * N_NODES, 2))
    is_across = rng.random(len(links)) >= within
    links[:, 1] += (labels[links[:, 0]] ^ is_across) - labels[links[:, 1]]
    return Graph.from_links(links, labels=labels)


def linear_guesses(values: np.ndarray, labels: np.ndarray, is_known: np.ndarray) -> np.ndarray:
    """The known labels and, for the rest, the class whose known mean is nearer: a threshold."""
    means = [values[is_known & (labels == label)].mean() for label in (0, 1)]
    return np.where(is_known, labels, abs(values[:, None] - means).argmin(axis=1))


class SmoothingExplorer(Explorer):
    """One noisy attribute, smoothed over the graph before a linear model reads it."""

    alt = (
        "A network of two classes with wrong guesses crossed, each class's histogram of the "
        "smoothed attribute, and accuracy against smoothing beside the flat classifier's."
    )
    height = 4.1
    controls = {
        "smoothing": Slider("Smoothing", -1, 1, 0, step=0.1),
        "within": Slider("Share of links in a class", 0, 1, 0.9, step=0.1, replaced_by="graph"),
        "noise": Slider("Attribute noise", 0.5, 4, 2, step=0.5),
    }
    clicks = {"errors": Nodes("plant a wild error"), "rewired": Pairs("add or cut their link")}
    plugins = {"smoother": exercises.smooth.answer}
    data = Data(None, classes=2, most_nodes=N_NODES)
    play = "smoothing"

    def build(self, figure: Figure) -> None:
        left, middle, right = figure.subplots(1, 3, width_ratios=[3, 4, 4])
        if self.graph is None:
            self.labels, names = np.arange(N_NODES) % 2, ["upper", "lower"]
            self.places = -sunflower(self.labels)[:, ::-1]
        else:
            self.labels, names = self.graph.labels, list(self.graph.class_names)
            self.places = layout(self.graph)
        self.network = Network(left, names, "The guesses", 2, cross="wrong", box="your error")
        looks: list[dict] = [{"fill": True, "alpha": 0.6}, {"hatch": "///", "lw": 1.8}]
        self.histograms = [
            middle.stairs([0], [0, 1], label=plain(f"truly {name}"[:18]), color=colour, **look)
            for name, colour, look in zip(names, COLOURS, looks, strict=False)
        ]
        middle.set(xlabel="smoothed attribute (standardised)", ylabel="nodes")
        middle.set_xticks([-9, -3, 0, 3, 9])  # never at an edge, so widening shifts nothing
        middle.set(xlim=(-4, 4), ylim=(0, len(self.labels) / 4))
        legend_below(middle, self.histograms, 2 if self.graph is None else 1)
        limits: dict = {"xlim": (-1.05, 1.05), "ylim": (0.4, 1.01)}
        self.curves = Curves(
            right, ["smoothed", "flat"], "smoothing", "accuracy", ["flat"], **limits
        )

    def draw(
        self,
        smoothing: float,
        within: float,
        noise: float,
        errors: tuple,
        rewired: tuple,
        smoother: Callable,
        seed: int,
    ) -> dict:
        rng, labels = np.random.default_rng(seed), self.labels
        clean = 2 * labels - 1 + noise * rng.normal(size=len(labels))
        attribute = clean.copy()
        attribute[list(errors)] = WILD * (1 - 2 * labels[list(errors)])
        graph = rewire(self.graph or two_classes(within, rng), rewired)
        step = step_matrix(graph.adjacency).toarray().astype(float)
        is_known = np.zeros(len(labels), dtype=bool)
        for members in (np.flatnonzero(labels == label) for label in (0, 1)):
            is_known[members[: -(-len(members) // 5)]] = True

        def smooth(values: np.ndarray, s: float = smoothing) -> np.ndarray:
            return np.asarray(smoother(step, values, float(s)), float).reshape(len(labels))

        # The curve is drawn only as far as the slider has gone, so that it spoils nothing.
        levels, accuracy = np.linspace(0, smoothing, 1 + round(10 * abs(smoothing))), []
        for level in levels:
            guesses = linear_guesses(values := smooth(attribute, level), labels, is_known)
            accuracy.append(np.mean((guesses == labels)[~is_known]))

        def explain(node: int) -> str:
            # Smoothing is linear and symmetric: a node hears each other as loudly as it is heard.
            parts = smooth(1.0 * (np.arange(len(labels)) == node)) * attribute
            own, near = parts[node], parts[neighbours_of(graph, node)].sum()
            far, role = values[node] - own - near, "known" if is_known[node] else "guessed"
            return (
                f"Its label is {role}. Its attribute, {attribute[node]:+z.2f}, smooths to "
                f"{values[node]:+z.2f}:\n{own:+z.2f} from itself, {near:+z.2f} from neighbours, "
                f"{far:+z.2f} from further off"
            )

        marks: dict = {"cross": guesses != labels, "box": errors}
        self.network.update(self.places, guesses, graph.links, explain=explain, **marks)
        self._show_histograms((values - values.mean()) / (values.std() + 1e-12))
        self.curves.update(levels, [accuracy, accuracy[0]], smoothing)
        numbers = {"smoothed": accuracy[-1], "flat": accuracy[0]}
        if errors:
            before = linear_guesses(smooth(clean), labels, is_known)
            numbers["guesses turned by your errors"] = int(np.sum(guesses != before))
        return numbers

    def _show_histograms(self, values: np.ndarray) -> None:
        edges = 0.375 * np.arange(values.min() // 0.375, values.max() // 0.375 + 2)
        counts = [np.histogram(values[self.labels == label], edges)[0] for label in (0, 1)]
        for histogram, heights in zip(self.histograms, counts, strict=True):
            histogram.set_data(heights, edges)
        make_room(self.histograms[0].axes, x=edges, y=counts)


class TrustExplorer(Explorer):
    """On half of Cora or of your graph, set by hand how much each neighbour's opinion counts."""

    alt = (
        "Accuracy on half of the graph against the trust put in each neighbour, for true links "
        "and for predicted ones, beside the accuracy without links."
    )
    trusts = np.arange(0, 8.5, 0.5)
    controls = {
        "trust": Slider("Trust in each neighbour", 0, 8, 0, step=0.5),
        "partners": Choice("Predicted links a node", [1, 2, 5, 10, 20], 10),
    }
    plugins = {"classifier": FlatClassifier()}
    data = Data(None, classes=8, attributes=True, most_nodes=4_000)
    play = "trust"

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        names = ["true links", "predicted links", "no links"]
        self.curves = Curves(left, names, "trust in each neighbour", "accuracy", names[2:], 3)
        left.set(xlim=(-0.2, 8.2), ylim=(0.4, 1) if self.is_own("graph") else (0.62, 0.88))
        self.bars = ScoreBars(right, names[:2], "points gained", limits=(-10, 10), digits=1)
        self.prepare = lru_cache(maxsize=4)(self._prepare)  # a new plug-in builds afresh

    def _prepare(self, seed: int) -> tuple[Graph, np.ndarray, np.ndarray]:
        """The test half, each node's own opinion, and the nodes most like it in attributes."""
        train, test, truth = split_nodes(self.graph or load_dataset("cora"), seed=seed)
        unit = unit_rows(Preparation(test.attributes).weighted(test.attributes).astype(float))
        cosines = dense(unit @ unit.T).round(6)
        np.fill_diagonal(cosines, -2)
        alike = np.argsort(-cosines, axis=1, kind="stable")[:, : min(20, test.n_nodes - 1)].copy()
        return truth, as_classifier(self.classifier).fit(train).predict_proba(test), alike

    def draw(self, trust: float, partners: int, classifier: Any, seed: int) -> dict:
        self.classifier = classifier  # not an argument of `prepare`, as it may not be hashable
        truth, own, alike = self.prepare(seed)
        reached, logs = self.trusts[self.trusts <= trust], np.log(own + 1e-3)
        true, predicted = (
            [np.mean((logs + t * votes).argmax(axis=1) == truth.labels) for t in reached]
            for votes in (truth.adjacency @ own, own[alike[:, :partners]].sum(axis=1))
        )
        self.curves.update(reached, [true, predicted, true[0]], trust)
        self.bars.update(100 * (np.array([true[-1], predicted[-1]]) - true[0]))
        is_alike = truth.labels[alike[:, :partners]] == truth.labels[:, None]
        return {
            "true links": true[-1],
            "predicted links": predicted[-1],
            "no links": true[0],
            "predicted links within a class": is_alike.mean(),
        }
