"""A table of what surrounds each node. No row depends on its own node's label."""

import numpy as np
from scipy import sparse

from helpers.core.features import dense, one_hot, row_sums, shares
from helpers.core.graph import Graph
from helpers.core.preparation import Preparation

MAX_COLUMNS, N_TOPICS = 32, 8


class Narrowing:
    """The attributes as they are. If they are many: the most telling ones, and a few topics."""

    def __init__(self, graph: Graph, seed: int) -> None:
        self.kept, self.preparation = np.arange(graph.attributes.shape[1]), None
        if len(self.kept) > MAX_COLUMNS + N_TOPICS:
            self.preparation = Preparation(graph.attributes, seed, N_TOPICS)
            targets = one_hot(graph.labels, graph.n_classes)
            targets[graph.known] -= targets[graph.known].mean(axis=0)
            targets = np.hstack([targets, shares(graph.adjacency).T @ targets]).astype(np.float32)
            covariances = self.preparation.scaled(graph.attributes).T @ targets
            self.kept = np.argsort(-(covariances**2).sum(axis=1), kind="stable")[:MAX_COLUMNS]

    def __call__(self, graph: Graph) -> np.ndarray:
        kept = dense(graph.attributes[:, self.kept]).astype(np.float32)
        if self.preparation is None:
            return kept
        return np.hstack([kept, self.preparation.topics(graph.attributes)])


def surroundings(graph: Graph, attributes: np.ndarray, weights: str) -> np.ndarray:
    """Each node's attributes, its neighbours' attributes and labels, and those two steps away."""
    labels = one_hot(graph.labels, graph.n_classes)
    links = graph.weighted(weights).astype(np.float32)
    mean = shares(links).astype(np.float32)
    size = np.log1p(row_sums(links))[:, None]
    # Some walks of two steps come home, and would tell a node its own label.
    home = row_sums(mean * mean.T)[:, None] * labels
    far = (mean @ (mean @ labels) - home).round(6)
    columns = [attributes, mean @ size, mean @ (mean @ attributes), _shares(far, 0.05)]
    columns += _neighbours(links, attributes, labels)
    if graph.directed:
        arrows = graph.weighted(weights, directed=True)
        columns += _neighbours(arrows, attributes, labels)
        columns += _neighbours(arrows.T.tocsr(), attributes, labels)
    return np.hstack(columns, dtype=np.float32)


def _neighbours(links: sparse.csr_array, attributes: np.ndarray, labels: np.ndarray) -> list:
    """The log degree, the sum and mean of the attributes, and the classes' counts and shares."""
    degrees, sums, counts = row_sums(links)[:, None], links @ attributes, links @ labels
    means = sums / np.where(degrees > 0, degrees, 1).astype(np.float32)
    one_link = degrees / np.diff(links.indptr).clip(min=1)[:, None]
    return [np.log1p(degrees), sums, means, counts, _shares(counts, one_link + (degrees == 0))]


def _shares(counts: np.ndarray, doubt: np.ndarray | float) -> np.ndarray:
    """Each class's share, drawn towards an even split where the counts are small."""
    return shares(counts + doubt / counts.shape[1])
