"""The baseline that ignores attributes."""

from collections.abc import Iterator

import numpy as np

from helpers.core.checks import check_count
from helpers.core.features import row_sums, shares, with_known
from helpers.core.graph import Graph, likeliest
from helpers.core.progress import progress
from helpers.labels.base import NodeClassifier


class NeighbourVote(NodeClassifier):
    """Each unknown node averages its neighbours' votes with its own, until no label changes.

    This is the relational neighbour classifier of Macskassy and Provost (2003). A node that no
    vote reaches gets the classes' shares among the training labels. Afterwards `stop_reason_` is
    "converged", once a sweep changes no label, or "reached max_sweeps".

    >>> path = Graph.from_links([(i, i + 1) for i in range(5)], labels=[0, -1, -1, -1, -1, 1])
    >>> NeighbourVote().fit(path).predict(path).tolist()
    [0, 0, 0, 1, 1, 1]
    """

    def __init__(self, max_sweeps: int = 100) -> None:
        self.max_sweeps = max_sweeps

    def _columns(self, graph: Graph) -> dict[str, np.ndarray]:
        return {"classes": graph.class_names}

    def _fit(self, graph: Graph) -> None:
        check_count("max_sweeps", self.max_sweeps)
        labels = graph.labels[graph.known]
        self.class_shares_ = np.bincount(labels, minlength=graph.n_classes) / len(labels)

    def _beliefs(self, graph: Graph) -> Iterator[np.ndarray]:
        votes = with_known(graph, None if graph.beliefs is None else shares(graph.beliefs))
        yield votes
        known = np.flatnonzero(graph.known)
        certain, labels = votes[known], _choices(votes)
        for _ in progress(range(self.max_sweeps), "Voting"):
            votes += graph.adjacency @ votes  # its own vote stops a node swapping with another
            votes[known] = certain
            votes = shares(votes)
            yield votes
            before, labels = labels, _choices(votes)
            if np.array_equal(before, labels):
                self.stop_reason_ = "converged"
                return
        self.stop_reason_ = "reached max_sweeps"

    def _finish(self, graph: Graph, beliefs: np.ndarray) -> np.ndarray:
        return np.where(row_sums(beliefs)[:, None] > 0, beliefs, self.class_shares_)


def _choices(votes: np.ndarray) -> np.ndarray:
    """Each node's leading class, or -1 while no vote has reached it."""
    return np.where(row_sums(votes) > 0, likeliest(votes), -1)
