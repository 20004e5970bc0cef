"""The classifiers that `complete` tries, and their answers on known labels that were hidden."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import clone

from helpers.core.features import dense
from helpers.core.graph import Graph
from helpers.core.splits import without_labels
from helpers.labels.base import NodeClassifier
from helpers.labels.boosted import BoostedClassifier
from helpers.labels.diffusion import DiffusionClassifier
from helpers.labels.flat import FlatClassifier
from helpers.labels.iterative import IterativeClassifier
from helpers.labels.vote import NeighbourVote

MAX_EXAMPLES = 20_000  # for a model without links
MAX_TREE_CLASSES = 10  # boosting grows trees for each class
MIN_TREE_LABELS = 100
MAX_TREE_CELLS = 5_000_000  # nodes times columns


class WithoutLinks(NodeClassifier):
    """Any classifier, shown the attributes alone."""

    def __init__(self, classifier: Any) -> None:
        self.classifier = classifier

    def _fit(self, graph: Graph) -> None:
        if graph.n_nodes > MAX_EXAMPLES:
            known = np.random.default_rng(0).permutation(np.flatnonzero(graph.known))
            graph = graph.subgraph(known[:MAX_EXAMPLES])
        self.model_ = clone(self.classifier).fit(graph.with_links([]))

    def _beliefs(self, graph: Graph) -> Iterator[np.ndarray]:
        yield self.model_.predict_proba(graph.with_links([]))


def classifiers(graph: Graph, seed: int) -> tuple[dict[str, Any], dict[str, Any]]:
    """The methods that suit this graph: those that use its links, and those that do not."""
    n_columns = graph.attributes.shape[1]
    linked: dict[str, Any] = {"DiffusionClassifier": DiffusionClassifier(seed=seed)}
    linkless: dict[str, Any] = {}
    if graph.n_links:
        linked["IterativeClassifier"] = IterativeClassifier(seed=seed)
        linked["NeighbourVote"] = NeighbourVote()
    if n_columns:
        prepared = DiffusionClassifier(smoothing=0, seed=seed)
        linkless["DiffusionClassifier without links"] = WithoutLinks(prepared)
        linkless["FlatClassifier"] = WithoutLinks(FlatClassifier(seed=seed))
    can_grow_trees = graph.n_classes <= MAX_TREE_CLASSES and graph.known.sum() >= MIN_TREE_LABELS
    if can_grow_trees and _is_table(graph):
        if graph.n_links and graph.n_nodes * n_columns <= MAX_TREE_CELLS:
            linked["BoostedClassifier"] = BoostedClassifier(seed=seed)
        if n_columns:
            linkless["BoostedClassifier without links"] = WithoutLinks(BoostedClassifier(seed=seed))
    return linked, linkless


def _is_table(graph: Graph) -> bool:
    """Whether the attributes are like a user's table. On words or embeddings, trees add nothing."""
    sample = graph.attributes[:: 1 + graph.n_nodes // 1_000]
    is_measured = ((sample != 0) > (sample == 1)).sum(axis=0) > sample.shape[0] / 2
    if is_measured.sum() > 50:
        centred = (numbers := dense(sample[:, is_measured])) - numbers.mean(axis=0)
        return bool((abs((centred**3).mean(axis=0)) > 2 * centred.std(axis=0) ** 3).any())  # skewed
    return sample.shape[1] <= 300 or bool(is_measured.any())


def answers(model: Any, graph: Graph, nodes: np.ndarray) -> np.ndarray:
    """Fit the model without these nodes' labels, and return its class probabilities for them."""
    shown = without_labels(graph, nodes)
    if isinstance(model, WithoutLinks):  # the other nodes make no difference
        return model.fit(shown).predict_proba(shown.subgraph(nodes))
    return model.fit(shown).predict_proba(shown)[nodes]
