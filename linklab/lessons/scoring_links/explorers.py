"""Explorers for the lesson on scoring links."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit
from sklearn.base import clone

from helpers.core.graph import Graph
from helpers.core.ranking import DECIMALS
from helpers.core.splits import split_links
from helpers.data.datasets import load_dataset
from helpers.data.generator import Stages, generate_stages
from helpers.data.small import SMALL
from helpers.explorers.base import Choice, Explorer, Slider
from helpers.links.heuristic import HEURISTICS, LinkHeuristic
from helpers.links.logistic import LogisticLinkPredictor
from helpers.plots import COLOURS, Curves, Network, layout, legend_below
from linklab.staging import spread, unfinished

THRESHOLDS = [0.001, 0.003, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 0.9]


class SuggestionExplorer(Explorer):
    """Hide a fifth of the pupils' friendships, and try to suggest them again."""

    alt = (
        "The pupils' friendships with right suggestions drawn bold and wrong ones dashed, beside "
        "the number of hidden friendships found as suggestions are added, and what luck finds."
    )
    height = 4.1
    controls = {
        "suggestions": Slider("Suggestions", 0, 60, 0, step=2),
        "heuristic": Choice("Score", list(HEURISTICS), "common_neighbours"),
    }
    plugins = {"score": None}  # a function from the adjacency matrix to a matrix of scores

    def build(self, figure: Figure) -> None:
        self.pupils = load_dataset("s50")
        self.positions = spread(layout(self.pupils), gap=0.11)
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        key = {"links": "known", "strong": "found", "dashed": "false alarm"}
        self.network = Network(left, ["pupil"], columns=4, **key)
        names, found = ["this score", "luck", "all hidden"], "hidden friendships found"
        self.curves = Curves(right, names, "suggestions", found, names[1:])
        right.set(xlim=(-1, 61), ylim=(-0.3, 16), yticks=range(0, 16, 5))

    def draw(self, suggestions: int, heuristic: str, score: Callable | None, seed: int) -> dict:
        train, pairs, is_link = split_links(self.pupils, 0.2, seed, non_links="all")
        if score is None:
            scores = LinkHeuristic(heuristic).fit(train).decision_function(train, pairs)
        else:
            scores = np.asarray(score(train.adjacency.toarray()), float)[tuple(pairs.T)]
        best = np.argsort(-scores.round(DECIMALS), kind="stable")[:suggestions]
        marks = {"strong": pairs[best][is_link[best]], "dashed": pairs[best][~is_link[best]]}
        self.network.update(self.positions, np.zeros(train.n_nodes), train.links, **marks)
        self.network.parts["strong"].set_linewidth(3.5)
        found, counts = np.append(0, np.cumsum(is_link[best])), np.arange(61)
        self.curves.update(counts, [unfinished(found, 61), counts * is_link.mean(), is_link.sum()])
        luck = suggestions * is_link.mean()
        return {"found": int(found[-1]), "hidden": int(is_link.sum()), "luck would find": luck}


def sparse_stages(linked: float, seed: int) -> Stages:
    """A graph with about this share of its pairs linked, a fifth of those by noise."""
    settings: dict[str, Any] = dict(
        SMALL, n_nodes=100, n_groups=4, density=0.8 * linked, link_noise=0.2 * linked
    )
    return generate_stages(homophily=0.95, class_noise=0.5, seed=seed, **settings)


def all_pairs_of(graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """Every pair of nodes once, and whether it is linked."""
    pairs = np.column_stack(np.triu_indices(graph.n_nodes, 1))
    return pairs, graph.has_links(pairs)


class ThresholdExplorer(Explorer):
    """Call every pair of a new graph a link or not, by a threshold on its probability."""

    alt = (
        "A triangle with a place for every pair of nodes, marking links found, links missed and "
        "false alarms, beside accuracy, precision and recall at every threshold."
    )
    height = 4.1
    controls = {
        "threshold": Choice("Threshold", THRESHOLDS, 0.5),
        "linked": Choice("Share of pairs linked", [0.01, 0.02, 0.05, 0.1, 0.2], 0.2),
    }
    plugins = {"predictor": LogisticLinkPredictor()}  # its scores are read as log-odds

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        looks = {
            "false alarm": {"marker": ".", "color": "#57606A", "markersize": 2.5},
            "missed": {"marker": "x", "color": COLOURS[5], "markersize": 3.5},
            "found": {"marker": "s", "color": COLOURS[0], "markersize": 2.5},
        }
        left.fill([-1, 100, 100], [-1, -1, 100], facecolor="#F2F4F7", edgecolor="none")
        self.marks = [left.plot([], [], ls="", label=k, **look)[0] for k, look in looks.items()]
        left.set(xlim=(-1, 100), ylim=(100, -1), xlabel="one node", ylabel="the other node")
        left.set_title("Every pair once, nodes in order of group")
        legend_below(left, self.marks[::-1])
        names = ["precision", "recall", "accuracy", "accuracy of “never”"]
        self.curves = Curves(right, names, "threshold", "score", names[3:])
        right.set(xscale="log", xlim=(0.0009, 1), ylim=(-0.03, 1.03))
        right.set_xticks([0.001, 0.01, 0.1, 0.5], ["0.001", "0.01", "0.1", "0.5"])
        self.run = lru_cache(maxsize=1)(self._run)

    def _run(self, linked: float, predictor: Any, seed: int) -> tuple:
        model = clone(predictor).fit(sparse_stages(linked, seed + 2**32).graph)
        stages = sparse_stages(linked, seed)
        truth = stages.graph.subgraph(np.argsort(stages.groups, kind="stable"))
        pairs, is_link = all_pairs_of(truth)
        return pairs, is_link, expit(model.decision_function(truth.with_links([]), pairs))

    def draw(self, threshold: float, linked: float, predictor: Any, seed: int) -> dict:
        pairs, is_link, probabilities = self.run(linked, predictor, seed)
        thresholds = np.append(np.geomspace(0.001, 1, 90), threshold)
        called = probabilities > thresholds[:, None]
        found, n_called = (called & is_link).sum(axis=1), called.sum(axis=1)
        scores = {
            "precision": found / np.where(n_called > 0, n_called, np.nan),
            "recall": found / is_link.sum(),
            "accuracy": (called == is_link).mean(axis=1),
        }
        outcomes = [called[-1] > is_link, called[-1] < is_link, called[-1] & is_link]
        for mark, outcome in zip(self.marks, outcomes, strict=True):
            mark.set_data(*pairs[outcome].T[::-1])
        curves = [*(values[:-1] for values in scores.values()), 1 - is_link.mean()]
        self.curves.update(thresholds[:-1], curves, cursor=threshold)
        now = {name: values[-1] for name, values in scores.items()}
        precision = now["precision"] if n_called[-1] else "n/a"
        return now | {"precision": precision, "found": int(found[-1]), "links": int(is_link.sum())}
