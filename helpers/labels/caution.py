"""No evidence, no confidence. `taught` is always the labels that a model learned from."""

import numpy as np

from helpers.core.features import shares
from helpers.core.graph import Graph
from helpers.labels.smoothing import FAR, smooth, step_matrix

NEAR = 0.05  # of the usual density of known labels round a node


def nearness(graph: Graph, taught: np.ndarray) -> np.ndarray:
    """A column with 1 for a node among known labels, falling to 0 where none is within reach.

    Smoothing turns even noise into a map of the graph, which a model learns to read and which
    validation approves. Away from the known labels, that map means nothing.
    """
    density = smooth(step_matrix(graph.adjacency), 1.0 * graph.known[:, None], FAR)
    return np.minimum(density.astype(float) / (NEAR * np.mean(taught >= 0)), 1)


def among_seen(beliefs: np.ndarray, taught: np.ndarray) -> np.ndarray:
    """The beliefs without any class that had no example. If only one had, it leads by a hair."""
    is_seen = np.isin(np.arange(beliefs.shape[1]), taught)
    if is_seen.sum() == 1:
        return shares(np.ones_like(beliefs) + 1e-3 * is_seen)
    return shares((beliefs + 1e-300) * is_seen)
