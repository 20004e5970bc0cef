"""Explorers for the lesson on iterative classification."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers.core.features import one_hot
from helpers.core.graph import Graph
from helpers.core.metrics import label_accuracy
from helpers.core.splits import split_labels, without_labels
from helpers.explorers import Choice, Data, Explorer, Nodes, Pairs, Slider, flip, rewire
from helpers.labels.contract import as_classifier
from helpers.labels.flat import FlatClassifier
from helpers.labels.iterative import IterativeClassifier
from helpers.plots import Curves, Network, layout
from linklab.lessons.iterative_classification import exercises
from linklab.pointing import around, as_sum, explain_label, neighbours_of
from linklab.staging import (
    CLASSES,
    class_names,
    small_graph,
    small_layout,
    training_graph,
    unfinished,
)

SWEEP = Slider("Sweep", 0, 10, 0, step=1)
SWEEP_AXIS = {"xlim": (-0.3, 10.3), "xticks": range(0, 11, 2)}


class Sweeps:
    """A model's state at each stop of the sweep slider, carrying on if the model stops early."""

    def __init__(self, model: Any, graph: Graph) -> None:
        self.model, self.states = model, list(model.steps(graph))
        while 1 < len(self.states) <= SWEEP.high:
            before, now = self.states[-2:]
            if (before.guesses == now.guesses).all() or not (more := list(model.steps(now))[1:]):
                break
            self.states += more
        self.guesses = np.array([self.states[: sweep + 1][-1].guesses for sweep in SWEEP.options])

    def explain(self, sweep: int, names: Any, node: int) -> str:
        return explain_label(self.model, self.states[: sweep + 1], node, names)


class SweepExplorer(Explorer):
    """Scrub through the sweeps on a graph without any known labels.

    A graph of your own has no twin to train on, so a fifth of its labels are known.
    """

    alt = (
        "A network with wrong labels crossed and newly flipped ones ringed, beside the accuracy "
        "after each sweep and the flat classifier's."
    )
    controls = {
        "sweep": SWEEP,
        "homophily": Slider("Homophily", 0, 1, 1.0, step=0.1, replaced_by="graph"),
        "class_noise": Slider("Class noise", 0, 1, 0.6, step=0.1, replaced_by="graph"),
        "aggregate": Choice(
            "Aggregate", ["count", "proportion", "mode", "exists"], "count", "classifier"
        ),
    }
    clicks = {"asked": Nodes("learn its true label")}
    plugins = {"base": None, "classifier": None}  # the model inside ICA, or one in ICA's place
    data, play = Data(classes=2, attributes=True), "sweep"

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        self.classes = class_names(self.graph) if self.graph else CLASSES
        self.network = Network(left, self.classes, ring="just flipped", cross="wrong", box="known")
        self.places = self.graph and layout(self.graph)
        self.name = "yours" if self.is_own("classifier") else "ICA"
        self.curves = Curves(right, [self.name, "flat"], "sweep", "accuracy", ["flat"])
        right.set(ylim=(0.3, 1.01), **SWEEP_AXIS)
        self.train, self.run = lru_cache(maxsize=1)(self._train), lru_cache(maxsize=1)(self._run)

    def _train(self, homophily: float, noise: float, aggregate: str, seed: int) -> tuple:
        """The truth, what is shown of it, the fitted model and the flat classifier's guesses."""
        if truth := self.graph:
            train = shown = split_labels(truth, max(0.2, 2 / truth.n_nodes), seed=seed)[0]
        else:
            truth, train = (
                small_graph(homophily, noise, seed),
                training_graph(homophily, noise, seed),
            )
            shown = without_labels(truth)
        model = (
            self.classifier if self.name == "yours" else IterativeClassifier(self.base, aggregate)
        )
        flat = FlatClassifier(self.base).fit(train).predict(shown)
        return truth, shown, as_classifier(model).fit(train), flat

    def _run(self, asked: tuple, *settings: Any) -> tuple:
        truth, shown, model, flat = self.train(*settings)
        is_hidden = ~shown.known
        is_hidden[list(asked)] = False
        return truth, is_hidden, Sweeps(model, without_labels(truth, is_hidden)), flat

    def draw(self, sweep: int, asked: tuple, base: Any, classifier: Any, **knobs: Any) -> dict:
        self.base, self.classifier = base, classifier
        settings = (knobs[name] for name in ["homophily", "class_noise", "aggregate", "seed"])
        truth, is_hidden, sweeps, flat = self.run(asked, *settings)
        guesses = sweeps.guesses[: sweep + 1]
        is_right, was_right = (
            (guesses == truth.labels)[:, is_hidden],
            (flat == truth.labels)[is_hidden],
        )
        self.network.update(
            self.places if self.graph else small_layout(knobs["seed"]),
            guesses[-1],
            truth.links,
            ring=guesses[-1] != guesses[-2:][0],
            cross=guesses[-1] != truth.labels,
            box=~is_hidden,
            explain=partial(sweeps.explain, sweep, self.classes),
        )
        self.curves.update(SWEEP.options, [unfinished(is_right.mean(axis=1), 11), was_right.mean()])
        return {
            self.name: is_right[-1].mean(),
            "flat": was_right.mean(),
            "mended": int(np.sum(is_right[-1] > was_right)),
            "broken": int(np.sum(is_right[-1] < was_right)),
        }


class OscillationExplorer(Explorer):
    """One rule and one start on a grid, updated in two orders."""

    alt = (
        "Two copies of a grid of nodes, one updated together and one node by node, with newly "
        "flipped labels ringed, beside the number of flips in each sweep."
    )
    controls = {"sweep": SWEEP, "trust": Slider("Trust in neighbours", 0, 2, 1.0, step=0.1)}
    clicks = {"held": Nodes("hold its first label"), "rewired": Pairs("add or cut a link")}
    plugins = {
        "together": exercises.sweep_together.answer,
        "in_turn": exercises.sweep_in_turn.answer,
    }
    data, play = Data(most_nodes=100), "sweep"

    def build(self, figure: Figure) -> None:
        left, middle, right = figure.subplots(1, 3)
        key = {"ring": "just flipped", "box": "held"}
        self.networks = [
            Network(left, ["−1", "+1"], "Together", 2, **key),
            Network(middle, ["−1", "+1"], "Node by node", 0, **key),
        ]
        self.places = layout(self.graph) if self.graph else np.argwhere(np.ones((7, 7)))
        steps = np.abs(self.places[:, None] - self.places).sum(axis=2)
        self.world = self.graph or Graph.from_links(np.argwhere(steps == 1))
        names = ["together", "node by node"]
        self.curves = Curves(right, names, "sweep", "labels flipped", columns=1)
        right.set(ylim=(-1, self.world.n_nodes + 1), **SWEEP_AXIS)

    def draw(
        self, sweep: int, trust: float, held: tuple, rewired: tuple, seed: int, **rules: Callable
    ) -> dict:
        graph, flips = rewire(self.world, rewired), []
        evidence = np.random.default_rng(seed).normal(size=graph.n_nodes)
        adjacency, known = graph.adjacency.toarray(), np.isin(range(graph.n_nodes), held)

        def explain(before: np.ndarray, now: np.ndarray, in_turn: bool, node: int) -> str:
            terms = {"own evidence": evidence[node]}
            if sweep and not known[node]:
                seen = np.append(now[:node], before[node:]) if in_turn else before
                counts = around(graph, seen > 0, node, ["−1", "+1"]).replace(" + ", ", ")
                terms[f"neighbours: {counts}"] = trust * seen[neighbours_of(graph, node)].sum()
            return as_sum(terms)

        for network, order in zip(self.networks, ["together", "in_turn"], strict=True):
            states = [np.where(evidence > 0, 1, -1)] * 2
            for _ in range(sweep):
                states.append(
                    np.asarray(rules[order](adjacency, evidence, states[-1], known, trust))
                )
            flipped = np.diff(states, axis=0) != 0
            why = partial(explain, states[-2], states[-1], order == "in_turn")
            marks = {"ring": flipped[-1], "box": known}
            network.update(self.places, states[-1] > 0, graph.links, explain=why, **marks)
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
    return without_labels(truth).with_beliefs(one_hot(guesses, 2)), nodes


class PlantedErrorExplorer(Explorer):
    """Spoil a few first guesses, and see whether the sweeps mend them or copy them."""

    alt = (
        "A network with planted errors ringed and wrong labels crossed, beside the number of "
        "wrong labels after each sweep, with and without the planted errors."
    )
    controls = {
        "sweep": SWEEP,
        "planted": Slider("Errors planted", 0, 10, 1, step=1),
        "class_noise": Slider("Class noise", 0, 1, 0.5, step=0.1),
    }
    clicks = {"flipped": Nodes("flip its first guess")}
    plugins = {"classifier": IterativeClassifier()}
    play = "sweep"

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        self.network = Network(left, CLASSES, ring="planted", cross="wrong", box="flipped by you")
        names = ["with planting", "without"]
        self.curves = Curves(right, names, "sweep", "wrong labels", ["without"])
        right.set(ylim=(0, 80), **SWEEP_AXIS)
        self.clean, self.run = lru_cache(maxsize=1)(self._clean), lru_cache(maxsize=1)(self._run)

    def _clean(self, noise: float, seed: int) -> Sweeps:
        model = as_classifier(self.classifier).fit(training_graph(1, noise, seed))
        return Sweeps(model, without_labels(small_graph(1, noise, seed)))

    def _run(self, planted: int, flipped: tuple, noise: float, seed: int) -> tuple:
        clean = self.clean(noise, seed)
        graph, nodes = plant_errors(small_graph(1, noise, seed), clean.guesses[0], planted)
        graph = graph.with_beliefs(one_hot(flip(graph.guesses, flipped), 2))
        return nodes, Sweeps(clean.model, graph), clean

    def draw(
        self,
        sweep: int,
        planted: int,
        class_noise: float,
        flipped: tuple,
        classifier: Any,
        seed: int,
    ) -> dict:
        self.classifier, truth = classifier, small_graph(1, class_noise, seed)
        nodes, sweeps, clean = self.run(planted, flipped, class_noise, seed)
        is_wrong = np.array([sweeps.guesses, clean.guesses]) != truth.labels
        spoilt, usual = is_wrong.sum(axis=2)
        if len(sweeps.states) == 1:
            self.note = "This classifier makes no sweeps, so an error has no way to spread."

        def explain(node: int) -> str:
            if not sweep and sweeps.guesses[0, node] != clean.guesses[0, node]:
                return f"Before it was flipped: {clean.explain(0, CLASSES, node)}"
            return (sweeps if sweep else clean).explain(sweep, CLASSES, node)

        marks = {"ring": nodes, "cross": is_wrong[0, sweep], "box": flipped, "explain": explain}
        self.network.update(small_layout(seed), sweeps.guesses[sweep], truth.links, **marks)
        self.curves.update(SWEEP.options, [unfinished(spoilt[: sweep + 1], 11), usual])
        return {"wrong": int(spoilt[sweep]), "wrong without planting": int(usual[sweep])}


class WithinOrAcrossExplorer(Explorer):
    """Learn from a graph's own known labels, or from another graph that is fully labelled."""

    alt = (
        "A network showing which labels are known, beside the accuracy of learning within it, "
        "of learning on another graph and of the flat classifier, by the share of known labels."
    )
    height = 3.9
    controls = {
        "known": Choice("Share of labels known", [0.02, 0.05, 0.1, 0.2, 0.4, 0.8], 0.8),
        "other_homophily": Slider("Other's homophily", -1, 1, 1.0, step=0.25),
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
        self.run, self.train = lru_cache(maxsize=128)(self._run), lru_cache(maxsize=1)(self._train)

    def _train(self, homophily: float, seed: int) -> Any:
        return as_classifier(self.classifier).fit(training_graph(homophily, self.class_noise, seed))

    def _run(self, way: str | float, known: float, seed: int) -> tuple:
        """The mean accuracy, the graph that is drawn and its model. A number means "across"."""
        scores, method = [], FlatClassifier() if way == "flat" else self.classifier
        for draw in reversed(range(seed, seed + self.n_graphs)):
            truth = small_graph(1, self.class_noise, draw)
            graph, hidden = split_labels(truth, known, seed=draw)
            is_within = isinstance(way, str)
            model = as_classifier(method).fit(graph) if is_within else self.train(way, seed)
            scores.append(label_accuracy(truth, model.predict(graph), hidden))
        return float(np.mean(scores)), graph, model

    def draw(self, known: float, other_homophily: float, classifier: Any, seed: int) -> dict:
        self.classifier, ways = classifier, ["within", other_homophily, "flat"]
        shares = [share for share in self.controls["known"].options if share >= known]
        curves = [[self.run(way, share, seed)[0] for share in shares] for way in ways]
        (_, graph, within), (_, _, across) = (self.run(way, known, seed) for way in ways[:2])

        def explain(node: int) -> str:
            if graph.known[node]:
                return f"Neighbours: {around(graph, graph.labels, node, CLASSES)}"
            sums = (Sweeps(model, graph).explain(10, CLASSES, node) for model in [within, across])
            return "Within: {}\nAcross: {}".format(*(text.splitlines()[0] for text in sums))

        self.network.update(small_layout(seed), graph.labels, graph.links, explain=explain)
        self.curves.update(shares, curves)
        return {name: curve[0] for name, curve in zip(self.names, curves, strict=True)}
