"""Link prediction by matrix alignment (Scripps, Tan, Chen and Esfahanian 2008)."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.core.checks import check_count, check_range
from helpers.core.estimator import History, last
from helpers.core.features import unit_rows
from helpers.core.graph import Graph
from helpers.core.ranking import Scorer
from helpers.links.alignment_system import AlignmentSystem, weighted_sum
from helpers.links.base import LinkPredictor
from helpers.links.pair_matrices import PairMatrix, kernel_matrix, topological_feature

MAX_ATTRIBUTES = 10_000  # the system has a row and a column for each


class MatrixAlignment(LinkPredictor):
    """Find the weights W that bring XWXᵀ closest to the adjacency matrix A.

    regularization  λ, which pulls the weights towards one; np.inf gives the unweighted method
    topology        "common_neighbours", "path_length", or functions from a graph to a matrix
    kernels         "quadratic", "cubic", "rbf", "narrow_rbf", or functions of the cosine

    `weights_` has a weight for each attribute, then each topological feature, then each kernel.
    Given `missing` pairs, `fit` runs the paper's Algorithm 1 and keeps the pairs that it
    fills in as `filled_links_`.

    >>> graph = Graph.from_links([(0, 1)], attributes=[[1, 0], [1, 0], [0, 1], [0, 1]])
    >>> MatrixAlignment().fit(graph).weights_.round(2).tolist()
    [0.6, 0.2]
    """

    def __init__(
        self,
        regularization: float = 1.0,
        topology: Sequence[Any] = (),
        kernels: Sequence[Any] = (),
        max_rounds: int = 50,
    ) -> None:
        self.regularization = regularization
        self.topology = topology
        self.kernels = kernels
        self.max_rounds = max_rounds

    def steps(self, graph: Graph, missing: ArrayLike | None = None) -> Iterator[Graph]:
        """Fit a round at a time, and yield the graph with its missing pairs filled in so far."""
        for filled in self._rounds(graph, self._start_fit(graph, missing)):
            yield graph.with_links(np.vstack([graph.links, filled]))

    def predict(self, graph: Graph, pairs: ArrayLike) -> np.ndarray:
        """Whether the links' discriminant beats the non-links', as on a balanced test set.

        Over all pairs that calls far too many links: there, use `top_links` or `predict_links`.
        """
        return self._is_link(self.decision_function(graph, pairs))

    def _fit(self, graph: Graph, missing: np.ndarray) -> None:
        last(self._rounds(graph, missing))

    def _rounds(self, graph: Graph, missing: np.ndarray) -> Iterator[np.ndarray]:
        """Algorithm 1: solve for the weights, assign the missing pairs, and repeat."""
        self._check_settings(graph)
        # Topology is measured on known links alone, so that one guess cannot vouch for another.
        system = AlignmentSystem(graph, self._further(graph), self.regularization)
        is_link = np.zeros(len(missing), dtype=bool)  # at first, no missing pair is a link
        history = History(is_link)
        for _ in range(self.max_rounds):
            self.weights_ = system.solve(filled=missing[is_link])
            scores = system.scores(self.weights_, missing)
            self.discriminants_ = system.normals(self.weights_, scores)
            is_link = self._is_link(scores)
            self.filled_links_ = missing[is_link]
            yield self.filled_links_
            if reason := history.repeats(is_link):
                self.stop_reason_ = reason
                return
        self.stop_reason_ = "reached max_rounds"

    def _is_link(self, scores: np.ndarray) -> np.ndarray:
        """Compare the two quadratic discriminants, with equal priors."""
        g0, g1 = (-np.log(var) - (scores - mean) ** 2 / var for mean, var in self.discriminants_)
        return g1 > g0

    def _scorer(self, graph: Graph) -> Scorer:
        return weighted_sum(unit_rows(graph.link_attributes), self._further(graph), self.weights_)

    def _further(self, graph: Graph) -> list[PairMatrix]:
        features = [topological_feature(graph, feature) for feature in _listed(self.topology)]
        return features + [kernel_matrix(graph, kernel) for kernel in _listed(self.kernels)]

    def _check_settings(self, graph: Graph) -> None:
        check_range("regularization", self.regularization, 0)
        check_count("max_rounds", self.max_rounds, 1)
        n_attributes = graph.link_attributes.shape[1]
        if n_attributes == 0 and not self.topology:
            raise ValueError(
                "The graph has no attributes to align. Add topology=['common_neighbours']."
            )
        if n_attributes > MAX_ATTRIBUTES:
            raise ValueError(
                f"Alignment takes at most {MAX_ATTRIBUTES:,} attributes, not {n_attributes:,}. "
                "Keep the commonest columns, or reduce them with scikit-learn's TruncatedSVD."
            )


def _listed(entries: Any) -> list[Any]:
    return [entries] if isinstance(entries, str) or callable(entries) else list(entries)
