"""Explorers for the lesson on attributes or neighbours."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.base import clone

from helpers.core.metrics import homophily as measured_homophily
from helpers.core.metrics import label_accuracy
from helpers.core.splits import split_labels
from helpers.data.small import CLASSES, small_graph
from helpers.explorers.base import Choice, Explorer, Slider
from helpers.labels.flat import FlatClassifier
from helpers.labels.vote import NeighbourVote
from helpers.plots import Curves, Network
from linklab.staging import small_layout, unfinished


def vote_sweep(adjacency: np.ndarray, votes: np.ndarray, known: np.ndarray) -> np.ndarray:
    degrees = adjacency.sum(axis=1)
    average = adjacency @ votes / np.maximum(degrees, 1)
    return np.where(known | (degrees == 0), votes, average)


class VoteExplorer(Explorer):
    """Votes spread from a few known labels, one link further with each sweep."""

    alt = (
        "A network in which labels spread from a few ringed nodes, beside the vote's accuracy "
        "after each sweep and the flat classifier's."
    )
    height = 4.1
    controls = {
        "sweep": Slider("Sweep", 0, 10, 0, step=1),
        "known": Slider("Share of labels known", 0.05, 0.5, 0.1),
    }
    plugins = {"rule": vote_sweep}

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        self.network = Network(left, CLASSES, unknown="undecided", ring="known", cross="wrong")
        self.curves = Curves(right, ["vote", "flat"], "sweep", "accuracy on hidden nodes", ["flat"])
        right.set(xlim=(-0.3, 10.3), ylim=(0.3, 1.01))

    def draw(self, sweep: int, known: float, rule: Callable, seed: int) -> dict:
        truth = small_graph(1, 0.5, seed)
        graph, hidden = split_labels(truth, known, seed=seed)
        flat = label_accuracy(truth, FlatClassifier().fit(graph).predict(graph), hidden)
        votes = [np.where(graph.known, graph.labels, 0.5)]
        for _ in range(sweep):
            votes.append(rule(graph.adjacency.toarray(), votes[-1].copy(), graph.known))
        guesses = np.where(np.isclose(votes, 0.5), -1, np.greater(votes, 0.5))
        # An undecided node would toss a coin, so it counts as half right.
        accuracy = np.where(guesses < 0, 0.5, guesses == truth.labels)[:, hidden].mean(axis=1)

        now = guesses[-1]
        is_wrong = (now >= 0) & (now != truth.labels)
        self.network.update(small_layout(seed), now, graph.links, ring=graph.known, cross=is_wrong)
        self.curves.update(range(11), [unfinished(accuracy, 11), flat])
        return {"vote": accuracy[-1], "flat": flat, "undecided": int(np.sum(now < 0))}


class CrossingExplorer(Explorer):
    """Lower the homophily, and the two methods' curves are drawn as you go."""

    alt = (
        "A network with the vote's mistakes crossed, beside the accuracy of the vote and of the "
        "flat classifier at each homophily from the slider's value up to 1."
    )
    height = 4.1
    controls = {
        "homophily": Choice("Homophily", [0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 1], 1),
        "class_noise": Slider("Class noise", 0, 1, 0.4, step=0.1),
        "known": Slider("Share of labels known", 0.1, 0.8, 0.3, step=0.1),
    }
    plugins = {"classifier": NeighbourVote()}
    n_graphs = 4

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[5, 4])
        self.network = Network(left, CLASSES, "The guesses", 4, ring="known", cross="wrong")
        is_vote = isinstance(self.settings["classifier"], NeighbourVote)
        self.names = ["vote" if is_vote else "yours", "flat", "coin"]
        self.curves = Curves(right, self.names, "homophily knob", "accuracy", self.names[1:], 3)
        right.set(xlim=(-0.03, 1.03), ylim=(0.35, 1.01), title="Mean of four graphs")
        self.flat, self.run = FlatClassifier(), lru_cache(maxsize=128)(self._run)

    def _run(self, model: Any, homophily: float, noise: float, known: float, seed: int) -> tuple:
        """The mean accuracy, and the guesses on the graph that is drawn."""
        scores, guesses = [], []
        for draw in range(seed, seed + self.n_graphs):
            truth = small_graph(homophily, noise, draw)
            graph, hidden = split_labels(truth, known, seed=draw)
            guesses.append(clone(model).fit(graph).predict(graph))
            scores.append(label_accuracy(truth, guesses[-1], hidden))
        return np.mean(scores), guesses[0]

    def draw(
        self, homophily: float, class_noise: float, known: float, classifier: Any, seed: int
    ) -> dict:
        levels = self.controls["homophily"].options[::-1]
        reached = [level for level in levels if level >= homophily]
        # The vote never reads the attributes, nor flat the links: so some runs can be shared.
        noise = 0 if isinstance(classifier, NeighbourVote) else class_noise
        scores, guesses = zip(
            *(self.run(classifier, level, noise, known, seed) for level in reached), strict=True
        )
        flat = self.run(self.flat, 0, class_noise, known, seed)[0]

        truth = small_graph(homophily, noise, seed)
        is_known = split_labels(truth, known, seed=seed)[0].known
        marks = {"ring": is_known, "cross": guesses[-1] != truth.labels}
        self.network.update(small_layout(seed), guesses[-1], truth.links, **marks)
        self.curves.update(levels, [unfinished(scores, len(levels)), flat, 0.5])
        within = measured_homophily(truth)
        return {self.names[0]: scores[-1], "flat": flat, "links within a class": within}
