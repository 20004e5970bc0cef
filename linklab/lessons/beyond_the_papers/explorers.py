"""Explorers for the lesson that goes beyond the papers."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfTransformer

from helpers.core.features import one_hot
from helpers.core.graph import Graph
from helpers.core.splits import split_nodes
from helpers.data.datasets import load_dataset
from helpers.explorers.base import Choice, Explorer, Slider
from helpers.labels import smoothing as library
from helpers.labels.flat import FlatClassifier
from helpers.labels.plain import PlainDiffusion
from helpers.plots import COLOURS, Curves, Network, ScoreBars, legend_below

N_NODES = 200
CLASS_OF = np.arange(N_NODES) % 2
IS_KNOWN = np.arange(N_NODES) < 40
# Two discs, one for each true class, filled like a sunflower so that no nodes overlap.
_SPIRAL = np.sqrt(np.random.default_rng(0).permutation(N_NODES // 2) + 0.5).repeat(2)
PLACES = np.column_stack(
    [_SPIRAL * np.cos(2.4 * _SPIRAL**2), _SPIRAL * np.sin(2.4 * _SPIRAL**2) - 23 * CLASS_OF]
)


def smooth(step: np.ndarray, values: np.ndarray, s: float) -> np.ndarray:
    return library.smooth(step, values, s)


class SmoothingExplorer(Explorer):
    """One noisy attribute, smoothed over the graph before a linear model reads it."""

    alt = (
        "A network of two classes with wrong guesses crossed, each class's histogram of the "
        "smoothed attribute, and accuracy against smoothing beside the flat classifier's."
    )
    height = 4.1
    controls = {
        "smoothing": Slider("Smoothing", -1, 1, 0, step=0.1),
        "within": Slider("Share of links in a class", 0, 1, 0.9, step=0.1),
        "noise": Slider("Attribute noise", 0.5, 4, 2, step=0.5),
    }
    plugins = {"smoother": smooth}
    bins = np.linspace(-3, 3, 17)

    def build(self, figure: Figure) -> None:
        left, middle, right = figure.subplots(1, 3, width_ratios=[3, 4, 4])
        self.network = Network(left, ["upper", "lower"], "The guesses", 2, cross="wrong")
        empty = 0 * self.bins[1:], self.bins
        self.histograms = [
            middle.stairs(*empty, label="truly upper", color=COLOURS[0], fill=True, alpha=0.6),
            middle.stairs(*empty, label="truly lower", color=COLOURS[1], hatch="///", lw=1.8),
        ]
        middle.set(xlabel="smoothed attribute (standardised)", ylabel="nodes", ylim=(0, 50))
        legend_below(middle, self.histograms, 2)
        self.curves = Curves(right, ["smoothed", "flat"], "smoothing", "accuracy", ["flat"])
        right.set(xlim=(-1.05, 1.05), ylim=(0.4, 1.01))

    def draw(
        self, smoothing: float, within: float, noise: float, smoother: Callable, seed: int
    ) -> dict:
        rng = np.random.default_rng(seed)
        attribute = 2 * CLASS_OF - 1 + noise * rng.normal(size=N_NODES)
        links = rng.integers(N_NODES, size=(3 * N_NODES, 2))
        is_across = rng.random(len(links)) >= within
        links[:, 1] += (CLASS_OF[links[:, 0]] ^ is_across) - CLASS_OF[links[:, 1]]
        graph = Graph.from_links(links, N_NODES)
        step = library.step_matrix(graph.adjacency).toarray()

        # The curve is drawn only as far as the slider has gone, so that it spoils nothing.
        levels = np.linspace(0, smoothing, 1 + round(10 * abs(smoothing)))
        accuracy = []
        for level in levels:
            values = np.reshape(smoother(step, attribute.copy(), level), (N_NODES, 1))
            model = PlainDiffusion().learn(values[IS_KNOWN], one_hot(CLASS_OF[IS_KNOWN], 2))
            guesses = (values @ model.coef_ + model.intercept_).argmax(axis=1)
            accuracy.append(np.mean((guesses == CLASS_OF)[~IS_KNOWN]))

        guesses = np.where(IS_KNOWN, CLASS_OF, guesses)
        self.network.update(PLACES, guesses, graph.links, cross=guesses != CLASS_OF)
        values = ((values - values.mean()) / (values.std() + 1e-12)).clip(-3, 3)
        for label, histogram in enumerate(self.histograms):
            histogram.set_data(np.histogram(values[label == CLASS_OF], self.bins)[0])
        self.curves.update(levels, [accuracy, np.nan], smoothing)
        self.curves.lines[1].set_data([-1, 1], [accuracy[0]] * 2)
        return {"smoothed": accuracy[-1], "flat": accuracy[0]}


class TrustExplorer(Explorer):
    """On half of Cora, set by hand how much each neighbour's opinion counts."""

    alt = (
        "Accuracy on half of Cora against the trust put in each neighbour, for true links and "
        "for predicted ones, beside the flat classifier's."
    )
    trusts = np.arange(0, 8.5, 0.5)
    controls = {
        "trust": Slider("Trust in each neighbour", 0, 8, 0, step=0.5),
        "partners": Choice("Predicted links a node", [1, 2, 5, 10, 20], 10),
    }
    plugins = {"classifier": FlatClassifier()}

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        names = ["true links", "predicted links", "no links"]
        self.curves = Curves(left, names, "trust in each neighbour", "accuracy", names[2:], 3)
        left.set(xlim=(-0.2, 8.2), ylim=(0.62, 0.88))
        self.bars = ScoreBars(right, names[:2], "points gained", limits=(-10, 10), digits=1)
        self.prepare = lru_cache(maxsize=4)(self._prepare)

    def _prepare(self, classifier: Any, seed: int) -> tuple[Graph, np.ndarray, np.ndarray]:
        """The test half, each paper's own opinion, and the papers most like it in words."""
        train, test, truth = split_nodes(load_dataset("cora"), seed=seed)
        words = TfidfTransformer().fit_transform(test.attributes)
        cosines = (words @ words.T).toarray().round(9)
        np.fill_diagonal(cosines, -1)
        alike = np.argsort(-cosines, axis=1, kind="stable")[:, :20].copy()
        return truth, clone(classifier).fit(train).predict_proba(test), alike

    def draw(self, trust: float, partners: int, classifier: Any, seed: int) -> dict:
        truth, own, alike = self.prepare(classifier, seed)
        reached, logs = self.trusts[self.trusts <= trust], np.log(own + 1e-3)
        true, predicted = (
            [np.mean((logs + t * votes).argmax(axis=1) == truth.labels) for t in reached]
            for votes in (truth.adjacency @ own, own[alike[:, :partners]].sum(axis=1))
        )
        self.curves.update(reached, [true, predicted, np.nan], trust)
        self.curves.lines[2].set_data([0, 8], [true[0]] * 2)
        self.bars.update(100 * (np.array([true[-1], predicted[-1]]) - true[0]))
        is_alike = truth.labels[alike[:, :partners]] == truth.labels[:, None]
        return {
            "true links": true[-1],
            "predicted links": predicted[-1],
            "no links": true[0],
            "predicted links within a class": is_alike.mean(),
        }
