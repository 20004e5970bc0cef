"""Explorers for the lesson on attributes or neighbours."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers.core.graph import Graph
from helpers.core.metrics import homophily as measured_homophily
from helpers.core.metrics import label_accuracy
from helpers.core.splits import split_labels
from helpers.explorers import Choice, Data, Explorer, Nodes, Pairs, Slider, flip, rewire
from helpers.labels.contract import as_classifier
from helpers.labels.flat import FlatClassifier
from helpers.labels.vote import NeighbourVote
from helpers.plots import Curves, Network, layout
from linklab.lessons.attributes_or_neighbours import exercises
from linklab.pointing import around, neighbours_of
from linklab.staging import CLASSES, class_names, small_graph, small_layout, unfinished
from linklab.staging import SMALL as SMALL


class VoteExplorer(Explorer):
    """Votes spread from a few known labels, one link further with each sweep."""

    alt = (
        "A network in which labels spread from a few ringed nodes, beside the vote's accuracy "
        "after each sweep and the flat classifier's."
    )
    controls = {
        "sweep": Slider("Sweep", 0, 10, 0, step=1),
        "known": Slider("Share of labels known", 0.05, 0.5, 0.1),
    }
    clicks = {
        "asked": Nodes("learn its label"),
        "lying": Nodes("be told a wrong label"),
        "rewired": Pairs("add or cut a link"),
    }
    plugins = {"rule": exercises.vote_sweep.answer}
    data, play = Data(classes=2), "sweep"

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        names = class_names(self.graph) if self.graph else CLASSES
        key = {"unknown": "undecided", "ring": "known", "cross": "wrong", "box": "clicked"}
        self.network = Network(left, names, "", 3, **key)
        self.places = self.graph and layout(self.graph)
        self.curves = Curves(right, ["vote", "flat"], "sweep", "accuracy on hidden nodes", ["flat"])
        right.set(xlim=(-0.3, 10.3), ylim=(0.3, 1.01))

    def draw(
        self,
        sweep: int,
        known: float,
        asked: tuple,
        lying: tuple,
        rewired: tuple,
        rule: Callable,
        seed: int,
    ) -> dict:
        truth = rewire(self.graph or small_graph(1, 0.5, seed), rewired)
        is_known = split_labels(truth, max(known, 1 / truth.n_nodes), seed=seed)[0].known.copy()
        is_known[[*asked, *lying]] = True
        graph = truth.with_labels(np.where(is_known, flip(truth.labels, lying), -1))
        flat = label_accuracy(truth, FlatClassifier().fit(graph).predict(graph), ~is_known)
        votes, adjacency = [np.where(is_known, graph.labels, 0.5)], graph.adjacency.toarray()
        for _ in range(sweep):
            votes.append(np.asarray(rule(adjacency, votes[-1], is_known), float))
        guesses = np.where(np.isclose(votes, 0.5), -1, np.greater(votes, 0.5))
        # An undecided node would toss a coin, so it counts as half right.
        accuracy = np.where(guesses < 0, 0.5, guesses == truth.labels)[:, ~is_known].mean(axis=1)

        now, places = guesses[-1], self.places if self.graph else small_layout(seed)
        is_wrong, explain = (now >= 0) & (now != truth.labels), partial(self._explain, graph, votes)
        marks = {"ring": is_known, "cross": is_wrong, "box": [*asked, *lying]}
        self.network.update(places, now, graph.links, explain=explain, **marks)
        self.curves.update(range(11), [unfinished(accuracy, 11), flat])
        counts = {"undecided": int(np.sum(now < 0)), "wrong": int(is_wrong[~is_known].sum())}
        return {"vote": accuracy[-1], "flat": flat} | counts

    def _explain(self, graph: Graph, votes: list[np.ndarray], node: int) -> str:
        near, vote = neighbours_of(graph, node), votes[-1][node]
        if graph.known[node] or len(votes) == 1 or not len(near):
            return f"Its vote {'stays' if len(votes) > 1 else 'starts'} at {vote:g}."
        terms = [f"{votes[-2][other]:.2f}" for other in near]
        total = " + ".join(terms if len(terms) <= 8 else [*terms[:7], "…"])
        average = f"({total}) / {len(near)} = {votes[-2][near].mean():.2f}"
        yours = f"; your rule gave {vote:.2f}" * self.is_own("rule")
        return f"Its neighbours' votes for {self.network.class_names[1]}:\n{average}{yours}"


class CrossingExplorer(Explorer):
    """Lower the homophily, and the two methods' curves are drawn as you go."""

    alt = (
        "A network with the vote's mistakes crossed, beside the accuracy of the vote and of the "
        "flat classifier at each homophily from the slider's value up to 1."
    )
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
        self.names = ["yours" if self.is_own("classifier") else "vote", "flat", "coin"]
        self.curves = Curves(right, self.names, "homophily knob", "accuracy", self.names[1:], 3)
        right.set(xlim=(-0.03, 1.03), ylim=(0.35, 1.01), title="Mean of four graphs")
        self.run = lru_cache(maxsize=128)(self._run)

    def _run(self, is_flat: bool, homophily: float, noise: float, known: float, seed: int) -> tuple:
        """The mean accuracy; and the graph that is drawn, its guesses and the model's."""
        scores = []
        for draw in reversed(range(seed, seed + self.n_graphs)):
            truth = small_graph(homophily, noise, draw)
            graph, hidden = split_labels(truth, known, seed=draw)
            model = as_classifier(FlatClassifier() if is_flat else self.classifier).fit(graph)
            guesses = model.predict(graph)
            scores.append(label_accuracy(truth, guesses, hidden))
        return np.mean(scores), graph, guesses, model

    def draw(
        self, homophily: float, class_noise: float, known: float, classifier: Any, seed: int
    ) -> dict:
        self.classifier, levels = classifier, self.controls["homophily"].options[::-1]
        # The vote never reads the attributes, nor flat the links: so some runs can be shared.
        noise = class_noise if self.is_own("classifier") else 0
        runs = [
            self.run(False, level, noise, known, seed) for level in levels if level >= homophily
        ]
        scores, flat = [run[0] for run in runs], self.run(True, 0, class_noise, known, seed)[0]

        truth, (_, graph, guesses, model) = small_graph(homophily, noise, seed), runs[-1]

        def explain(node: int) -> str:
            shares = " to ".join(f"{share:.2f}" for share in model.predict_proba(graph)[node])
            return f"Neighbours: {around(graph, guesses, node, CLASSES)}\nIts own vote: {shares}"

        marks = {"ring": graph.known, "cross": guesses != truth.labels}
        self.network.update(small_layout(seed), guesses, truth.links, explain=explain, **marks)
        self.curves.update(levels, [unfinished(scores, len(levels)), flat, 0.5])
        within = measured_homophily(truth)
        return {self.names[0]: scores[-1], "flat": flat, "links within a class": within}
