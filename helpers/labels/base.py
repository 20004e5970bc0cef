"""The interface of a node classifier."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from helpers.core.estimator import GraphEstimator, check_fitted, check_graph, last, with_classes
from helpers.core.features import with_known
from helpers.core.graph import Graph, likeliest


class NodeClassifier(GraphEstimator):
    """A subclass writes `_fit` and `_beliefs`; the rest follows."""

    needs_labels = True

    def fit(self, graph: Graph) -> Self:
        """Learn from the graph's known labels."""
        check_graph(graph)
        if self.needs_labels and not graph.known.any():
            raise ValueError(
                "The graph has no known labels to learn from. Give it some with with_labels, "
                "or name the label column when you read it."
            )
        self._fit(graph)
        self._remember_columns(graph)
        self.class_names_ = graph.class_names
        return self

    def steps(self, graph: Graph) -> Iterator[Graph]:
        """Yield the graph with its beliefs after each step of prediction."""
        graph = self._checked(graph)
        for beliefs in self._beliefs(graph):
            yield graph.with_beliefs(self._finish(graph, beliefs))

    def predict_proba(self, graph: Graph) -> np.ndarray:
        """Each node's class probabilities. A known label is certain."""
        graph = self._checked(graph)
        return self._finish(graph, last(self._beliefs(graph)))

    def predict(self, graph: Graph) -> np.ndarray:
        """A label for every node, with the known ones unchanged."""
        return likeliest(self.predict_proba(graph))

    def _fit(self, graph: Graph) -> None:
        raise NotImplementedError

    def _beliefs(self, graph: Graph) -> Iterator[np.ndarray]:
        """Yield the (n_nodes, n_classes) probabilities: once, or updated after each sweep."""
        raise NotImplementedError

    def _finish(self, graph: Graph, beliefs: np.ndarray) -> np.ndarray:
        """Turn the algorithm's working state into probabilities."""
        return with_known(graph, beliefs)

    def _checked(self, graph: Graph) -> Graph:
        check_fitted(self, "class_names_")
        graph = with_classes(graph, self.class_names_)
        self._check_columns(graph)
        return graph
