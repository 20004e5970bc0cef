"""Explorers for the lesson on message passing."""

from collections.abc import Callable
from copy import deepcopy
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import softmax

from helpers.core.features import dense, one_hot, shares
from helpers.core.graph import Graph
from helpers.core.splits import split_labels
from helpers.explorers import Choice, Data, Explorer, Nodes, Pairs, Slider, flip, rewire
from helpers.labels.diffusion import DiffusionClassifier
from helpers.labels.iterative import AGGREGATES
from helpers.plots import COLOURS, GREY, MARKERS, Cells, Curves, Network, layout, make_room
from linklab.lessons.message_passing import exercises, stories
from linklab.lessons.message_passing.networks import RATE, listener
from linklab.neural import LINEAR, Layer, NeuralNetwork, own_step
from linklab.pointing import Dots, around, neighbours_of

DEPTHS = [0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64]
EPOCHS = [0, 2, 4, 6, 8, 10, 15, 20, 30, 40, 60]
AGGREGATORS = {"mean": "proportion", "max": "exists", "sum": "count"}  # and their names in lesson 4


class Scatter(Dots):
    """A mark for each node, in the colour and shape of its class."""

    def __init__(self, axes: Axes, **settings: Any) -> None:
        super().__init__(axes)
        axes.set(**settings)
        self.marks = [
            axes.plot([], [], MARKERS[label], color=COLOURS[label], ms=4, mew=0, alpha=0.8)[0]
            for label in (0, 1)
        ]

    def place(self, points: np.ndarray, labels: np.ndarray, explain: Callable[[int], str]) -> None:
        for label, marks in enumerate(self.marks):
            marks.set_data(*points[labels == label].T)
        make_room(self.axes, x=points[:, 0], y=points[:, 1])
        self.update(points[:, 0], points[:, 1], lambda node: f"node {node}\n{explain(node)}")


class LearningExplorer(Explorer):
    """Watch a network learn who fits in among their friends."""

    alt = (
        "A club with wrong guesses crossed, each member's own taste against their friends' mean "
        "taste, coloured by the guess, and the accuracy after each epoch beside diffusion's."
    )
    height = 4.1
    controls = {
        "epochs": Choice("Epochs of training", EPOCHS, 0),
        "activation": Choice("After each layer", ["relu", "nothing"], "relu"),
    }
    clicks = {"turned": Nodes("reverse their taste, after the training")}
    plugins = {
        "layer": exercises.layer.answer,
        "weight_gradient": exercises.weight_gradient.answer,
        "value_gradient": exercises.value_gradient.answer,
    }
    play = "epochs"

    def build(self, figure: Figure) -> None:
        left, middle, right = figure.subplots(1, 3, width_ratios=[5, 4, 4])
        key = {"cross": "wrong", "box": "reversed"}
        self.network = Network(left, stories.STANDINGS, "The guesses", 2, **key)
        self.scatter = Scatter(middle, xlabel="own taste", ylabel="friends' mean taste")
        middle.set(xlim=(-3.5, 3.5), ylim=(-1.6, 1.6), title="The same guesses")
        for line in (middle.axhline, middle.axvline):
            line(0, color=GREY, linewidth=0.8)
        names, limits = ["network", "diffusion"], {"xlim": (-2, 62), "ylim": (0.25, 1.02)}
        self.curves = Curves(right, names, "epochs", "accuracy", names[1:], 2, **limits)
        self.prepare = lru_cache(maxsize=4)(self._prepare)
        self.train = lru_cache(maxsize=4)(self._train)

    def _prepare(self, seed: int) -> tuple[Graph, Graph, np.ndarray, DiffusionClassifier]:
        truth = stories.club(120, seed=seed)
        shown = split_labels(truth, 0.5, seed=seed)[0]
        return truth, shown, layout(truth), DiffusionClassifier().fit(shown)

    def _train(self, kind: Layer, seed: int) -> tuple[NeuralNetwork, dict[int, list]]:
        """A network, and its weights at each stop of the slider."""
        shown = self.prepare(seed)[1]
        model = listener(shown, kind, seed)
        history = {0: deepcopy(model.weights)}
        for epoch in model.epochs(shown.attributes, shown.labels, EPOCHS[-1], RATE):
            history[epoch] = deepcopy(model.weights)
        return model, history

    def draw(
        self,
        epochs: int,
        activation: str,
        turned: tuple,
        layer: Callable,
        weight_gradient: Callable,
        value_gradient: Callable,
        seed: int,
    ) -> dict:
        truth, shown, places, diffusion = self.prepare(seed)
        kind = Layer(layer, weight_gradient, value_gradient) if activation == "relu" else LINEAR
        model, history = self.train(kind, seed)
        tastes = truth.attributes.copy()
        tastes[list(turned)] *= -1
        truth = stories.with_tastes(truth, tastes)

        def accuracy(guesses: np.ndarray) -> float:
            return np.mean((guesses == truth.labels)[~shown.known])

        reached, curve = [stop for stop in EPOCHS if stop <= epochs], []
        for stop in reached:
            model.weights = history[stop]
            beliefs = softmax(model.scores(tastes), axis=1)
            curve.append(accuracy(guesses := beliefs.argmax(axis=1)))
        baseline = accuracy(diffusion.predict(truth.with_labels(shown.labels)))
        points = np.hstack([tastes, shares(truth.adjacency) @ tastes])

        def explain(node: int) -> str:
            heard = " ".join(f"{taste:+z.1f}" for taste in tastes[neighbours_of(truth, node), 0])
            return (
                f"Own taste {points[node, 0]:+z.2f}. Friends: {heard}, mean {points[node, 1]:+z.2f}"
                f"\nTruly {truth.class_names[truth.labels[node]]}. The network gives that "
                f"{beliefs[node, truth.labels[node]]:.0%}."
            )

        marks: dict = {"cross": guesses != truth.labels, "box": turned}
        self.network.update(places, guesses, truth.links, explain=explain, **marks)
        self.scatter.place(points, guesses, explain)
        self.curves.update(reached, [curve, baseline], epochs)
        return {"network": curve[-1], "diffusion": baseline}


class DepthExplorer(Explorer):
    """Pass two noisy scores through layer after layer, and guess the class with the higher."""

    alt = (
        "A town with wrong guesses crossed, each house's two scores after the layers, coloured by "
        "its true class, and accuracy against the number of layers beside that with none."
    )
    height = 4.1
    controls = {
        "depth": Choice("Layers", DEPTHS, 0),
        "keep": Slider("Share of the input kept", 0, 0.5, 0, step=0.05),
    }
    clicks = {"watched": Nodes("see whom it hears", most=1), "rewired": Pairs("add or cut a link")}
    plugins = {"layer": exercises.layer.answer}
    data = Data(None, classes=2, most_nodes=160)
    play = "depth"

    def build(self, figure: Figure) -> None:
        left, middle, right = figure.subplots(1, 3, width_ratios=[7, 4, 4])
        town, self.places = (self.graph, layout(self.graph)) if self.graph else stories.town()
        self.town: Graph = town
        key = {"cross": "wrong", "box": "watched", "ring": "heard by it"}
        self.network = Network(left, self.town.class_names, "The guesses", 3, **key)
        self.scatter = Scatter(middle, xlabel="first score", ylabel="second score")
        middle.set(xlim=(0, 7), ylim=(0, 7), title="The true classes")
        middle.axline((0, 0), slope=1, color=GREY, linewidth=0.8, gid="scenery")
        names, limits = ["layers", "none"], {"xlim": (-0.3, 80), "ylim": (0.4, 1.02)}
        right.set_xscale("symlog", base=2, linthresh=1, linscale=0.5)
        self.curves = Curves(right, names, "layers", "accuracy", names[1:], 2, **limits)
        right.set_xticks([0, 1, 4, 16, 64], ["0", "1", "4", "16", "64"])

    def draw(
        self, depth: int, keep: float, watched: tuple, rewired: tuple, layer: Callable, seed: int
    ) -> dict:
        graph, labels = rewire(self.town, rewired), self.town.labels
        step = dense(shares(graph.adjacency + own_step(graph))).astype(float)
        noise = np.random.default_rng(seed).normal(0, 0.9, (graph.n_nodes, 2))
        first = np.maximum(3 + one_hot(labels, 2) + noise, 0)
        history = [first]
        for _ in range(depth):
            history.append(keep * first + (1 - keep) * layer(step, history[-1], np.eye(2)))
        values, reached = history[-1], [stop for stop in DEPTHS if stop <= depth]
        curve = [np.mean(history[stop].argmax(axis=1) == labels) for stop in reached]

        def voices(node: int) -> np.ndarray:
            """The share of this node's scores that began at each node."""
            heard = itself = 1.0 * (np.arange(graph.n_nodes) == node)
            for _ in range(depth):
                heard = keep * itself + (1 - keep) * heard @ step
            return heard

        def loudest(node: int) -> np.ndarray:
            """The fewest nodes that supply nine tenths of its scores."""
            order = np.argsort(-(heard := voices(node)).round(9), kind="stable")
            return order[: np.searchsorted(heard[order].cumsum(), 0.9) + 1]

        def explain(node: int) -> str:
            heard = voices(node)
            alike = heard[labels == labels[node]].sum() - heard[node]
            return (
                f"Scores {values[node, 0]:.2f} and {values[node, 1]:.2f}. {heard[node]:.0%} comes "
                f"from itself,\n{alike:z.0%} from others of its true class, and "
                f"{1 - heard[node] - alike:z.0%} from the other class."
            )

        guesses = values.argmax(axis=1)
        marks: dict = {"cross": guesses != labels, "box": watched}
        marks["ring"] = loudest(watched[0]) if watched else []
        self.network.update(self.places, guesses, graph.links, explain=explain, **marks)
        self.scatter.place(values, labels, explain)
        self.curves.update(reached, [curve, curve[0]], depth)
        numbers = {"accuracy": curve[-1], "spread of the scores": values.std(axis=0).mean()}
        return numbers | ({"nodes heard": len(marks["ring"])} if watched else {})


def kinds(graph: Graph, aggregate: Callable, depth: int) -> list[np.ndarray]:
    """After each layer, a number for each node, shared by those that no weights could tell apart.

    At best a layer gives a new value for each different pair of own value and summary.
    """
    history = [graph.labels]
    for _ in range(depth):
        counts = graph.adjacency @ one_hot(history[-1], max(2, history[-1].max() + 1))
        heard = np.column_stack([history[-1], np.round(aggregate(counts.astype(float)), 5)])
        history.append(np.unique(heard, axis=0, return_inverse=True)[1].ravel())
    return history


class AggregatorExplorer(Explorer):
    """Which of six hosts could a network tell apart, with the best weights that there are?"""

    alt = (
        "Four hosts amid guests who drink tea or coffee, one in a ring of six and one in a ring of "
        "three, beside a table of the pairs of hosts that look the same to every network."
    )
    height = 4.1
    controls = {
        "aggregator": Choice("Aggregator", list(AGGREGATORS), "mean", replaced_by="aggregate"),
        "depth": Slider("Layers", 0, 8, 1, step=1),
    }
    clicks = {"flipped": Nodes("change their drink")}
    plugins = {"aggregate": None}

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[5, 3])
        self.parties, self.places = stories.parties()
        self.network = Network(left, self.parties.class_names, "Six hosts", box="changed by you")
        self.cells = Cells(right.imshow([[0]], "Greys", vmin=0, vmax=1.3), "host", "host")
        hosts, edges = range(stories.N_HOSTS), np.arange(stories.N_HOSTS + 1) - 0.5
        right.set(xticks=hosts, yticks=hosts, xlabel="host", ylabel="host")
        right.set(title="Dark: the same at depth 0", xlim=edges[[0, -1]], ylim=edges[[-1, 0]])
        for lines in (right.hlines, right.vlines):
            lines(edges, *edges[[0, -1]], color="white", linewidth=2)

    def draw(
        self, aggregator: str, depth: int, flipped: tuple, aggregate: Callable | None, seed: int
    ) -> dict:
        labels = flip(self.parties.labels, flipped)
        if seed:  # the first seed is the worked example
            labels ^= np.random.default_rng(seed).random(len(labels)) < 0.15
        graph, names = self.parties.with_labels(labels), self.parties.class_names
        aggregate = aggregate or AGGREGATES[AGGREGATORS[aggregator]]
        history = np.array(kinds(graph, aggregate, depth))[:, : stories.N_HOSTS]
        summaries = aggregate((graph.adjacency @ one_hot(labels, 2)).astype(float))
        is_same = history[-1] == history[-1][:, None]

        def summary(node: int) -> str:
            return f"({', '.join(f'{value:.2g}' for value in np.ravel(summaries[node]))})"

        def explain(node: int) -> str:
            return f"Hears {around(graph, labels, node, names)}\nFirst summary: {summary(node)}"

        def compare(first: int, second: int) -> str:
            alike = int(np.sum(history[:, first] == history[:, second]))
            verdict = f"Told apart by layer {alike}" if alike else "Their own drinks differ"
            verdict = "The same at every layer so far" if is_same[first, second] else verdict
            return f"First summaries: {summary(first)} and {summary(second)}\n{verdict}"

        marks: dict = {"box": flipped, "names": range(stories.N_HOSTS)}
        self.network.update(self.places, labels, graph.links, explain=explain, **marks)
        self.cells.update(np.where(np.eye(len(is_same)), 0.35, 0.12 + 0.88 * is_same), compare)
        self.cells.axes.set_title(f"Dark: the same at depth {depth}")
        confused = sum(is_same[pair] for pair in combinations(range(stories.N_HOSTS), 2))
        return {"kinds of host": len(set(history[-1])), "pairs confused": int(confused)}
