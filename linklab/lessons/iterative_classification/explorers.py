"""Explorers for the lesson on iterative classification."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.base import clone

from helpers.core.features import one_hot
from helpers.core.graph import Graph
from helpers.core.metrics import label_accuracy
from helpers.core.splits import split_labels
from helpers.data.small import CLASSES, small_graph, training_graph
from helpers.explorers.base import Choice, Explorer, Slider
from helpers.labels.flat import FlatClassifier
from helpers.labels.iterative import IterativeClassifier
from helpers.plots import Curves, Network
from linklab.staging import small_layout, unfinished

SWEEP = Slider("Sweep", 0, 10, 0, step=1)
SWEEP_AXIS = {"xlim": (-0.3, 10.3), "xticks": range(0, 11, 2)}


def sweep_in_turn(
    adjacency: np.ndarray, evidence: np.ndarray, labels: np.ndarray, known: np.ndarray, trust: float
) -> np.ndarray:
    labels = labels.copy()
    for node in np.flatnonzero(~known):
        score = evidence[node] + trust * adjacency[node] @ labels
        labels[node] = 1 if score > 0 else -1
    return labels


def sweep_together(
    adjacency: np.ndarray, evidence: np.ndarray, labels: np.ndarray, known: np.ndarray, trust: float
) -> np.ndarray:
    scores = evidence + trust * adjacency @ labels
    return np.where(known, labels, np.where(scores > 0, 1, -1))


def guesses_by_sweep(model: Any, graph: Graph) -> np.ndarray:
    """A row of labels for each stop of the sweep slider, carrying on if the model stops early."""
    states = list(model.steps(graph))
    while len(states) <= SWEEP.high and (states[-1].guesses != states[-2:][0].guesses).any():
        states += list(model.steps(states[-1]))[1:]
    return np.array([states[min(sweep, len(states) - 1)].guesses for sweep in SWEEP.options])


class SweepExplorer(Explorer):
    """Scrub through the sweeps on a graph without any known labels."""

    alt = (
        "A network with wrong labels crossed and newly flipped ones ringed, beside the accuracy "
        "after each sweep and the flat classifier's."
    )
    height = 4.1
    controls = {
        "sweep": SWEEP,
        "homophily": Slider("Homophily", 0, 1, 1.0, step=0.1),
        "class_noise": Slider("Class noise", 0, 1, 0.6, step=0.1),
        "aggregate": Choice("Aggregate", ["count", "proportion", "mode", "exists"], "count"),
    }
    plugins = {"base": None}

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        self.network = Network(left, CLASSES, columns=4, ring="just flipped", cross="wrong")
        self.curves = Curves(right, ["ICA", "flat"], "sweep", "accuracy", ["flat"])
        right.set(ylim=(0.3, 1.01), **SWEEP_AXIS)
        self.run = lru_cache(maxsize=1)(self._run)

    def _run(self, homophily: float, noise: float, aggregate: str, base: Any, seed: int) -> tuple:
        truth, model = small_graph(homophily, noise, seed), IterativeClassifier(base, aggregate)
        model.fit(training_graph(homophily, noise, seed))
        return truth, guesses_by_sweep(model, split_labels(truth, 0)[0])

    def draw(
        self, sweep: int, homophily: float, class_noise: float, aggregate: str, base: Any, seed: int
    ) -> dict:
        truth, guesses = self.run(homophily, class_noise, aggregate, base, seed)
        is_right = guesses[: sweep + 1] == truth.labels
        accuracy, flipped = is_right.mean(axis=1), guesses[sweep] != guesses[max(sweep - 1, 0)]
        marks = {"ring": flipped, "cross": ~is_right[-1]}
        self.network.update(small_layout(seed), guesses[sweep], truth.links, **marks)
        self.curves.update(SWEEP.options, [unfinished(accuracy, 11), accuracy[0]])
        return {
            "ICA": accuracy[-1],
            "flat": accuracy[0],
            "mended": int(np.sum(is_right[-1] > is_right[0])),
            "broken": int(np.sum(is_right[-1] < is_right[0])),
        }


class OscillationExplorer(Explorer):
    """One rule and one start on a grid, updated in two orders."""

    alt = (
        "Two copies of a grid of nodes, one updated together and one node by node, with newly "
        "flipped labels ringed, beside the number of flips in each sweep."
    )
    controls = {"sweep": SWEEP, "trust": Slider("Trust in neighbours", 0, 2, 1.0, step=0.1)}
    plugins = {"together": sweep_together, "in_turn": sweep_in_turn}

    def build(self, figure: Figure) -> None:
        left, middle, right = figure.subplots(1, 3)
        self.networks = [
            Network(left, ["−1", "+1"], "Together", ring="just flipped"),
            Network(middle, ["−1", "+1"], "Node by node", columns=0),
        ]
        names = ["together", "node by node"]
        self.curves = Curves(right, names, "sweep", "labels flipped", columns=1)
        right.set(ylim=(-1, 50), **SWEEP_AXIS)
        self.places = np.column_stack(np.divmod(np.arange(49), 7))
        self.adjacency = (np.abs(self.places[:, None] - self.places).sum(axis=2) == 1).astype(float)

    def draw(
        self, sweep: int, trust: float, together: Callable, in_turn: Callable, seed: int
    ) -> dict:
        evidence, known = np.random.default_rng(seed).normal(size=49), np.zeros(49, bool)
        links, flips = np.argwhere(np.triu(self.adjacency)), []
        for network, rule in zip(self.networks, [together, in_turn], strict=True):
            states = [np.where(evidence > 0, 1, -1)] * 2
            for _ in range(sweep):
                states.append(rule(self.adjacency, evidence, states[-1].copy(), known, trust))
            flipped = np.diff(states, axis=0) != 0
            network.update(self.places, states[-1] > 0, links, ring=flipped[-1])
            flips.append(flipped.sum(axis=1))
        self.curves.update(range(1, sweep + 1), [counts[1:] for counts in flips])
        return {"flips together": int(flips[0][-1]), "flips node by node": int(flips[1][-1])}


def plant_errors(truth: Graph, guesses: np.ndarray, count: int) -> tuple[Graph, np.ndarray]:
    """A graph without labels whose first guesses are made wrong at and around its biggest hub."""
    hub = truth.degrees.argmax()
    is_near = truth.adjacency[[hub]].toarray()[0] + (np.arange(truth.n_nodes) == hub) > 0
    nodes = np.lexsort((-truth.degrees, ~is_near, guesses != truth.labels))[:count]
    guesses = guesses.copy()
    guesses[nodes] = 1 - truth.labels[nodes]
    return split_labels(truth, 0)[0].with_beliefs(one_hot(guesses, 2)), nodes


class PlantedErrorExplorer(Explorer):
    """Spoil a few first guesses, and see whether the sweeps mend them or copy them."""

    alt = (
        "A network with planted errors ringed and wrong labels crossed, beside the number of "
        "wrong labels after each sweep, with and without the planted errors."
    )
    height = 4.1
    controls = {
        "sweep": SWEEP,
        "planted": Slider("Errors planted", 0, 10, 1, step=1),
        "class_noise": Slider("Class noise", 0, 1, 0.5, step=0.1),
    }
    plugins = {"classifier": IterativeClassifier()}

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        self.network = Network(left, CLASSES, columns=4, ring="planted", cross="wrong")
        names = ["with planting", "without"]
        self.curves = Curves(right, names, "sweep", "wrong labels", ["without"])
        right.set(ylim=(0, 80), **SWEEP_AXIS)
        self.run = lru_cache(maxsize=1)(self._run)

    def _run(self, planted: int, class_noise: float, classifier: Any, seed: int) -> tuple:
        truth = small_graph(1, class_noise, seed)
        model = clone(classifier).fit(training_graph(1, class_noise, seed))
        clean = guesses_by_sweep(model, split_labels(truth, 0)[0])
        graph, nodes = plant_errors(truth, clean[0], planted)
        return truth, nodes, np.array([guesses_by_sweep(model, graph), clean])

    def draw(
        self, sweep: int, planted: int, class_noise: float, classifier: Any, seed: int
    ) -> dict:
        truth, nodes, guesses = self.run(planted, class_noise, classifier, seed)
        is_wrong = guesses != truth.labels
        marks, (spoilt, clean) = {"ring": nodes, "cross": is_wrong[0, sweep]}, is_wrong.sum(axis=2)
        self.network.update(small_layout(seed), guesses[0, sweep], truth.links, **marks)
        self.curves.update(SWEEP.options, [unfinished(spoilt[: sweep + 1], 11), clean])
        return {"wrong": int(spoilt[sweep]), "wrong without planting": int(clean[sweep])}


class WithinOrAcrossExplorer(Explorer):
    """Learn from a graph's own known labels, or from another graph that is fully labelled."""

    alt = (
        "A network showing which labels are known, beside the accuracy of learning within it, "
        "of learning on another graph and of the flat classifier, by the share of known labels."
    )
    height = 4.1
    controls = {
        "known": Choice("Share of labels known", [0.02, 0.05, 0.1, 0.2, 0.4, 0.8], 0.8),
        "other_homophily": Slider("Other graph's homophily", -1, 1, 1.0, step=0.25),
    }
    plugins = {"classifier": IterativeClassifier()}
    n_graphs, class_noise = 4, 0.5

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[5, 4])
        self.network = Network(left, CLASSES, "The known labels", unknown="hidden")
        self.names, shares = ["within", "across", "flat"], self.controls["known"].options
        self.curves = Curves(right, self.names, "share known", "accuracy", ["flat"], 3)
        right.set(xscale="log", xlim=(0.017, 0.95), ylim=(0, 1.01), title="Mean of four graphs")
        right.set_xticks(shares, [f"{share:.0%}" for share in shares])
        right.minorticks_off()
        self.flat, self.score = FlatClassifier(), lru_cache(maxsize=128)(self._score)
        self.train = lru_cache(maxsize=1)(self._train)

    def _train(self, model: Any, homophily: float, seed: int) -> Any:
        return clone(model).fit(training_graph(homophily, self.class_noise, seed))

    def _score(self, model: Any, other: float | None, known: float, seed: int) -> float:
        scores = []
        for draw in range(seed, seed + self.n_graphs):
            truth = small_graph(1, self.class_noise, draw)
            graph, hidden = split_labels(truth, known, seed=draw)
            fitted = clone(model).fit(graph) if other is None else self.train(model, other, seed)
            scores.append(label_accuracy(truth, fitted.predict(graph), hidden))
        return float(np.mean(scores))

    def draw(self, known: float, other_homophily: float, classifier: Any, seed: int) -> dict:
        shares = [share for share in self.controls["known"].options if share >= known]
        ways = [(classifier, None), (classifier, other_homophily), (self.flat, None)]
        curves = [[self.score(*way, share, seed) for share in shares] for way in ways]
        graph = split_labels(small_graph(1, self.class_noise, seed), known, seed=seed)[0]
        self.network.update(small_layout(seed), graph.labels, graph.links)
        self.curves.update(shares, curves)
        return {name: curve[0] for name, curve in zip(self.names, curves, strict=True)}
