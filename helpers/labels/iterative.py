"""Iterative classification: Algorithm 2 of Bilgic, Namata and Getoor (2007)."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse

from helpers.core.checks import check_choice, check_count
from helpers.core.estimator import History
from helpers.core.features import one_hot, shares, side_by_side
from helpers.core.graph import Graph, likeliest
from helpers.core.progress import progress
from helpers.labels.base import NodeClassifier
from helpers.labels.flat import FlatClassifier
from helpers.labels.model import ClassModel
from helpers.labels.vote import NeighbourVote

# Ways to sum up a node's neighbours, from its count of them in each class (Lu and Getoor 2003).
AGGREGATES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "count": lambda counts: counts,
    "proportion": shares,
    "mode": lambda counts: one_hot(likeliest(counts), counts.shape[1]) * (counts > 0),
    "exists": lambda counts: (counts > 0).astype(float),
}


class IterativeClassifier(NodeClassifier):
    """Label nodes by their attributes, then relabel them with their neighbours' labels too.

    base       any scikit-learn classifier; logistic regression by default
    aggregate  "count", "proportion", "mode", "exists", or your function of the counts
    order      "together" updates all nodes at once, and can oscillate; "node_by_node" is the
               paper's order, in which a node sees the new labels of those before it

    Prediction starts from the graph's beliefs where it has any. Afterwards `stop_reason_` is
    "converged", "oscillating" or "reached max_sweeps".

    >>> from helpers import generate
    >>> model = IterativeClassifier().fit(generate(seed=0))
    >>> model.predict(generate(seed=1).with_labels([-1] * 400)).shape
    (400,)
    """

    def __init__(
        self,
        base: Any = None,
        aggregate: str | Callable[[np.ndarray], np.ndarray] = "count",
        order: str = "together",
        max_sweeps: int = 10,
        seed: int = 0,
    ) -> None:
        self.base = base
        self.aggregate = aggregate
        self.order = order
        self.max_sweeps = max_sweeps
        self.seed = seed

    def _fit(self, graph: Graph) -> None:
        if not callable(self.aggregate):
            check_choice("aggregate", self.aggregate, AGGREGATES)
        check_choice("order", self.order, ["together", "node_by_node"])
        check_count("max_sweeps", self.max_sweeps)
        has_attributes = graph.attributes.shape[1] > 0
        bootstrap = FlatClassifier(self.base, self.seed) if has_attributes else NeighbourVote()
        self.bootstrap_ = bootstrap.fit(graph)
        # Count guessed neighbours as well as known ones, because prediction will.
        guesses = graph.labels if graph.known.all() else self.bootstrap_.predict(graph)
        known = np.flatnonzero(graph.known)
        features = side_by_side(graph.attributes[known], self._neighbours(graph, known, guesses))
        self.relational_ = ClassModel(
            self.base, features, graph.labels[known], graph.n_classes, self.seed
        )

    def _beliefs(self, graph: Graph) -> Iterator[np.ndarray]:
        # A node without neighbours has nothing to learn from a sweep: it keeps its first label.
        unknown = np.flatnonzero(~graph.known & (graph.degrees > 0))
        beliefs = self._first_beliefs(graph, unknown)
        yield beliefs

        labels, classify = likeliest(beliefs), self.relational_.given(graph.attributes)
        turns = [unknown] if self.order == "together" else one_after_another(graph, unknown)
        history = History(labels)
        for _ in progress(range(self.max_sweeps), "Sweeping"):
            for nodes in turns:  # one sweep
                neighbours = self._neighbours(graph, nodes, labels)  # count their current labels
                beliefs[nodes] = classify(nodes, neighbours)  # with the nodes' own attributes
                labels[nodes] = likeliest(beliefs[nodes])
            yield beliefs
            if reason := history.repeats(labels):
                self.stop_reason_ = reason
                return
        self.stop_reason_ = "reached max_sweeps"

    def _first_beliefs(self, graph: Graph, unknown: np.ndarray) -> np.ndarray:
        """The bootstrap's beliefs, except where the graph brings its own."""
        beliefs = self.bootstrap_.predict_proba(graph)
        if graph.beliefs is not None:
            believed = unknown[graph.beliefs[unknown].any(axis=1)]
            beliefs[believed] = shares(graph.beliefs[believed])
        return beliefs

    def _neighbours(self, graph: Graph, nodes: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """The aggregate of each node's neighbours."""
        aggregate = self.aggregate if callable(self.aggregate) else AGGREGATES[self.aggregate]
        return aggregate(class_counts(graph.adjacency[nodes], labels, graph.n_classes))


def class_counts(links: sparse.csr_array, labels: np.ndarray, n_classes: int) -> np.ndarray:
    """For each row of links, the neighbours in each class: `links @ one_hot(labels)`."""
    by_class = (links.data, labels[links.indices], links.indptr)  # entries that meet add up
    return sparse.csr_array(by_class, shape=(links.shape[0], n_classes)).toarray()


def one_after_another(graph: Graph, nodes: np.ndarray) -> list[np.ndarray]:
    """Turns with the result of `[[node] for node in nodes]`, but far fewer of them.

    A node need only wait for those of its neighbours that come before it.
    """
    turns, starts = np.zeros(graph.n_nodes, dtype=int), graph.adjacency.indptr
    for node in nodes:
        turns[node] = turns[graph.adjacency.indices[starts[node] : starts[node + 1]]].max() + 1
    return [np.flatnonzero(turns == turn) for turn in range(1, turns.max(initial=0) + 1)]
