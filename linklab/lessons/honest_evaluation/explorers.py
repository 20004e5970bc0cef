"""Explorers for the lesson on honest evaluation."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.base import clone

from helpers.core.features import one_hot
from helpers.core.graph import Graph
from helpers.core.metrics import label_accuracy, link_metrics
from helpers.core.ranking import DECIMALS
from helpers.core.splits import split_labels, split_links
from helpers.data.datasets import load_dataset
from helpers.data.generator import generate
from helpers.data.small import CLASSES, SMALL
from helpers.explorers.base import Choice, Explorer, Slider
from helpers.plots import COLOURS, Curves, Network, ScoreBars, layout
from linklab.lessons.honest_evaluation.blended import BlendedCosine
from linklab.staging import spread, unfinished

TESTS = ["random", "hard", "all pairs", "leaked"]


def take_test(model: Any, graph: Graph, test: str, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Which test pairs are links, and the model's scores for them, under one of TESTS."""
    non_links = {"all pairs": "all", "leaked": "random"}.get(test, test)
    train, pairs, is_link = split_links(graph, 0.1, seed, non_links=non_links)
    seen = graph if test == "leaked" else train  # the leak, made on purpose
    return is_link, clone(model).fit(seen).decision_function(seen, pairs).round(DECIMALS)


class FourTestsExplorer(Explorer):
    """One model and one set of hidden links, under four tests."""

    alt = (
        "The scores of hidden links and non-links, in two rows of marks, beside bars for AUC and "
        "average precision, each with the value that guessing would get."
    )
    controls = {
        "blend": Slider("Blend", 0, 1, 0.7, step=0.1),
        "test": Choice("Test", TESTS, "random"),
    }
    plugins = {"predictor": None}  # any link predictor, in place of BlendedCosine(blend)

    def build(self, figure: Figure) -> None:
        cora = load_dataset("cora")
        subjects = np.isin(cora.class_names, ["Rule_Learning", "Reinforcement_Learning"])
        self.graph = cora.subgraph(subjects[cora.labels])
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        self.dots = [
            left.plot([], [], ".", color="#6B747E", markeredgewidth=0)[0],
            left.plot([], [], "^", color=COLOURS[0], markersize=5)[0],
        ]
        left.set(xlim=(-0.02, 1.02), ylim=(-0.5, 1.5), xlabel="the model's score", xticks=[0, 1])
        left.set(xticklabels=["lowest", "highest"], title="A mark for every pair in the test")
        left.set_yticks([0, 1], ["non-links", "hidden\nlinks"])
        names = ["AUC", "by guessing", "average\nprecision", "by guessing "]
        self.bars = ScoreBars(right, names, "score", names[1::2])

    def draw(self, blend: float, test: str, predictor: Any, seed: int) -> dict:
        is_link, scores = take_test(predictor or BlendedCosine(blend), self.graph, test, seed)
        scaled = (scores - scores.min()) / (np.ptp(scores) or 1)
        heights = is_link + np.random.default_rng(0).uniform(-0.4, 0.4, len(scores))
        for dots, chosen in zip(self.dots, [~is_link, is_link], strict=True):
            dots.set_data(scaled[chosen], heights[chosen])
        self.dots[0].set_markersize(4 if test == "all pairs" else 9)
        metrics = link_metrics(is_link, scores)
        auc, precision = metrics["auc"], metrics["average_precision"]
        self.bars.update([auc, 0.5, precision, is_link.mean()])
        counts = {"links": int(is_link.sum()), "non-links": int(np.sum(~is_link))}
        return {"AUC": auc, "average precision": precision} | counts


def walk_vote(adjacency: Any, labels: np.ndarray, hops: int) -> np.ndarray:
    """Give each node the commonest label at the ends of its walks of this many hops."""
    counts = one_hot(labels, 2)
    for _ in range(hops):
        counts = adjacency @ counts
    return counts.argmax(axis=1)


class LeakedLabelsExplorer(Explorer):
    """Count the neighbours' labels before hiding the test labels, or after."""

    alt = (
        "A network with the wrong guesses crossed, beside the accuracy that is reported and the "
        "honest accuracy, as more of the test labels leak into the counts."
    )
    height = 4.1
    controls = {
        "leaked": Slider("Share of labels leaked", 0, 1, 0.0, step=0.1),
        "hops": Slider("Hops", 1, 3, 2, step=1),
        "homophily": Slider("Homophily", 0, 1, 0.0, step=0.25),
    }
    plugins = {"method": walk_vote}

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[5, 4])
        self.network = Network(left, CLASSES, "The guesses", 4, ring="known", cross="wrong")
        names = ["reported", "honest", "coin"]
        self.curves = Curves(right, names, "share leaked", "accuracy", names[1:], 3)
        right.set(xlim=(-0.03, 1.03), ylim=(0.3, 1.01), title="Mean of four graphs")
        self.graph = lru_cache(maxsize=20)(self._graph)
        self.layout = lru_cache(maxsize=1)(lambda seed: spread(layout(self.graph(0, seed)), 0.06))

    def _graph(self, homophily: float, seed: int) -> Graph:
        thin = {"density": 0.012, "link_noise": 0.02}
        return generate(homophily=homophily, class_noise=1, seed=seed, **SMALL | thin)

    def draw(self, leaked: float, hops: int, homophily: float, method: Callable, seed: int) -> dict:
        shares = [share for share in self.controls["leaked"].options if share < leaked] + [leaked]
        scores = np.zeros((4, len(shares)))
        for draw in reversed(range(4)):  # the graph that is drawn comes last
            truth = self.graph(homophily, seed + draw)
            graph, hidden = split_labels(truth, 0.2, seed=seed + draw)
            luck = np.random.default_rng([seed, draw]).random(truth.n_nodes)
            for column, share in enumerate(shares):
                labels = np.where(luck < share, truth.labels, graph.labels)
                guesses = np.where(graph.known, graph.labels, method(graph.adjacency, labels, hops))
                scores[draw, column] = label_accuracy(truth, guesses, hidden)
        marks = {"ring": graph.known, "cross": guesses != truth.labels}
        self.network.update(self.layout(seed), guesses, truth.links, **marks)
        reported = scores.mean(axis=0)
        curve = unfinished(reported, len(shares) + 1)
        self.curves.update([*shares, 1], [curve, reported[0], 0.5])
        return {"reported": reported[-1], "honest": reported[0]}
