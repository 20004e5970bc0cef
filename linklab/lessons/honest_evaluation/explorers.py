"""Explorers for the lesson on honest evaluation."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers.core.features import one_hot
from helpers.core.graph import Graph
from helpers.core.metrics import label_accuracy, link_metrics
from helpers.core.ranking import DECIMALS
from helpers.core.splits import split_labels, split_links
from helpers.data.datasets import load_dataset
from helpers.data.generator import generate
from helpers.explorers import Choice, Data, Explorer, Nodes, Slider
from helpers.links.contract import as_link_predictor
from helpers.plots import COLOURS, Curves, Network, ScoreBars, layout, spread
from linklab.lessons.honest_evaluation.blended import BlendedCosine
from linklab.pointing import Dots
from linklab.staging import CLASSES, SMALL, class_names, tally, unfinished

TESTS = ["random", "hard", "all pairs", "leaked"]


def take_test(model: Any, graph: Graph, test: str, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Which test pairs are links, and the model's scores for them, under one of TESTS."""
    return _sit(model, graph, test, seed)[2:]


def _sit(model: Any, graph: Graph, test: str, seed: int) -> tuple:
    """The same, after the graph that the model saw and the test pairs."""
    non_links = {"all pairs": "all", "leaked": "random"}.get(test, test)
    train, pairs, is_link = split_links(graph, 0.1, seed, non_links=non_links)
    seen = graph if test == "leaked" else train  # the leak, made on purpose
    scores = as_link_predictor(model).fit(seen).decision_function(seen, pairs)
    return seen, pairs, is_link, scores.round(DECIMALS)


@lru_cache(maxsize=1)
def corner_of_cora() -> Graph:
    """The papers on two of its subjects."""
    cora = load_dataset("cora")
    subjects = np.isin(cora.class_names, ["Rule_Learning", "Reinforcement_Learning"])
    return cora.subgraph(subjects[cora.labels])


class FourTestsExplorer(Explorer):
    """One model and one set of hidden links, under four tests."""

    alt = (
        "The scores of hidden links and non-links, in two rows of marks, beside bars for AUC and "
        "average precision, each with the value that guessing would get."
    )
    controls = {
        "blend": Slider("Blend", 0, 1, 0.7, step=0.1, replaced_by="predictor"),
        "test": Choice("Test", TESTS, "random"),
    }
    plugins = {"predictor": None}  # any link predictor, in place of BlendedCosine(blend)
    data, main = Data(attributes=True, most_nodes=400), "test"

    def build(self, figure: Figure) -> None:
        self.world = self.graph or corner_of_cora()
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        self.dots = [
            left.plot([], [], ".", color="#6B747E", markeredgewidth=0)[0],
            left.plot([], [], "^", color=COLOURS[0], markersize=5)[0],
        ]
        left.set(xlim=(-0.02, 1.02), ylim=(-0.5, 1.5), xlabel="the model's score", xticks=[0, 1])
        left.set(xticklabels=["lowest", "highest"], title="A mark for every pair in the test")
        left.set_yticks([0, 1], ["non-links", "hidden\nlinks"])
        self.marks = Dots(left)
        names = ["AUC", "by guessing", "average\nprecision", "by guessing "]
        self.bars = ScoreBars(right, names, "score", names[1::2])

    def draw(self, blend: float, test: str, predictor: Any, seed: int) -> dict:
        model = BlendedCosine(blend) if predictor is None else predictor
        seen, pairs, is_link, scores = _sit(model, self.world, test, seed)

        def explain(mark: int) -> str:
            (u, v), score, rivals = pairs[mark], scores[mark], scores[is_link != is_link[mark]]
            kind, rival = ("hidden link", "non-link")[:: 1 if is_link[mark] else -1]
            shared = (seen.adjacency[[u]] * seen.adjacency[[v]]).sum()
            return (
                f"Nodes {u} and {v}: a {kind}\nScore {score:.3g}; {shared:g} common neighbours\n"
                f"It beats {np.sum(score > rivals):,} of {len(rivals):,} {rival}s, "
                f"and ties with {np.sum(score == rivals):,}."
            )

        scaled = (scores - scores.min()) / (np.ptp(scores) or 1)
        heights = is_link + np.random.default_rng(0).uniform(-0.4, 0.4, len(scores))
        for dots, chosen in zip(self.dots, [~is_link, is_link], strict=True):
            dots.set_data(scaled[chosen], heights[chosen])
        self.marks.update(scaled, heights, explain)
        self.dots[0].set_markersize(4 if test == "all pairs" else 9)
        metrics = link_metrics(is_link, scores)
        auc, precision = metrics["auc"], metrics["average_precision"]
        self.bars.update([auc, 0.5, precision, is_link.mean()])
        counts = {"links": int(is_link.sum()), "non-links": int(np.sum(~is_link))}
        return {"AUC": auc, "average precision": precision} | counts


def walk_counts(adjacency: Any, labels: np.ndarray, hops: int) -> np.ndarray:
    """For each node and class, the walks of this many hops that end at a label of that class."""
    counts = one_hot(labels, 2)
    for _ in range(hops):
        counts = adjacency @ counts
    return counts


def walk_vote(adjacency: Any, labels: np.ndarray, hops: int) -> np.ndarray:
    """Give each node the commonest label at the ends of its walks of this many hops."""
    return walk_counts(adjacency, labels, hops).argmax(axis=1)


class LeakedLabelsExplorer(Explorer):
    """Count the neighbours' labels before hiding the test labels, or after."""

    alt = (
        "A network with the wrong guesses crossed, beside the accuracy that is reported and the "
        "honest accuracy, as more of the test labels leak into the counts."
    )
    controls = {
        "leaked": Slider("Share of labels leaked", 0, 1, 0.0, step=0.1),
        "hops": Slider("Hops", 1, 3, 2, step=1),
        "homophily": Slider("Homophily", 0, 1, 0.0, step=0.25, replaced_by="graph"),
    }
    clicks = {"slipped": Nodes("leak its label")}
    plugins = {"method": walk_vote}  # it is given the adjacency matrix as an ordinary array
    data, play = Data(classes=2), "leaked"

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[5, 4])
        self.classes = class_names(self.graph) if self.graph else CLASSES
        key = {"ring": "known", "cross": "wrong", "box": "leaked by you"}
        self.network = Network(left, self.classes, "The guesses", 3, **key)
        names = ["reported", "honest", "coin"]
        self.curves = Curves(right, names, "share leaked", "accuracy", names[1:], 3)
        title = f"Mean of four {'splits' if self.graph else 'graphs'}"
        right.set(xlim=(-0.03, 1.03), ylim=(0.3, 1.01), title=title)
        self.world = lru_cache(maxsize=20)(self._world)
        self.layout = lru_cache(maxsize=1)(lambda seed: spread(layout(self.world(0, seed)), 0.06))

    def _world(self, homophily: float, seed: int) -> Graph:
        thin = SMALL | {"density": 0.012, "link_noise": 0.02}
        return self.graph or generate(homophily=homophily, class_noise=1, seed=seed, **thin)

    def draw(
        self,
        leaked: float,
        hops: int,
        homophily: float,
        slipped: tuple,
        method: Callable,
        seed: int,
    ) -> dict:
        shares = [share for share in self.controls["leaked"].options if share < leaked] + [leaked]
        scores = np.zeros((4, 1 + len(shares)))
        for draw in reversed(range(4)):  # the graph that is drawn comes last
            truth = self.world(homophily, seed + draw)
            graph, hidden = split_labels(truth, 0.2, seed=seed + draw)
            adjacency = graph.adjacency.toarray()
            luck = np.random.default_rng([seed, draw]).random(truth.n_nodes)
            luck[[] if draw else list(slipped)] = -1
            for column, share in enumerate([-1, *shares]):  # the first is the honest one
                labels = np.where(luck < share, truth.labels, graph.labels)
                guesses = np.where(graph.known, graph.labels, method(adjacency, labels, hops))
                scores[draw, column] = label_accuracy(truth, guesses, hidden)

        def explain(node: int) -> str:
            if graph.known[node]:
                return "Its label is known."
            only_own = np.where(np.arange(len(labels)) == node, labels, -1)
            counts, own = (walk_counts(adjacency, ends, hops)[node] for ends in [labels, only_own])
            ends = tally(counts, self.classes)
            return f"Its walks end at: {ends}\nOf those, {own.sum():g} come back to its own label."

        is_wrong = guesses != truth.labels
        marks = {"ring": graph.known, "cross": is_wrong, "box": slipped, "explain": explain}
        self.network.update(self.layout(0 if self.graph else seed), guesses, truth.links, **marks)
        honest, *reported = scores.mean(axis=0)
        self.curves.update([*shares, 1], [unfinished(reported, len(shares) + 1), honest, 0.5])
        return {"reported": reported[-1], "honest": honest, "crosses": int(is_wrong.sum())}
