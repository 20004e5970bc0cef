"""From a matrix to a vector for each node, and what those vectors are good for."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from helpers import Graph, link_metrics, split_labels
from helpers.core.features import row_dots, unit_rows


def factorise(matrix: np.ndarray, dimensions: int) -> np.ndarray:
    """The Z with so many columns for which Z Zᵀ comes closest to a symmetric matrix."""
    sizes, directions = np.linalg.eigh(matrix)
    return (directions * np.sqrt(sizes.clip(0)))[:, ::-1][:, :dimensions]


def nearest(vectors: np.ndarray) -> np.ndarray:
    """Each node's nearest other node. Rounding makes ties go the same way on every machine."""
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2).round(6)
    np.fill_diagonal(distances, np.inf)
    return distances.argmin(axis=1)


def cosine_auc(vectors: np.ndarray, pairs: np.ndarray, is_link: np.ndarray) -> float:
    """How well the cosine of two nodes' vectors tells links from non-links."""
    unit = unit_rows(vectors)
    return link_metrics(is_link, row_dots(unit[pairs[:, 0]], unit[pairs[:, 1]]).round(5))["auc"]


def accuracy(features: np.ndarray, graph: Graph, seed: int) -> float:
    """Logistic regression on these features, learning from a tenth of the labels."""
    observed, hidden = split_labels(graph, 0.1, seed=seed)
    model = LogisticRegression(max_iter=1000)
    # A tenth of the usual penalty. The setting for it has another name from scikit-learn 1.10.
    model.fit(features[observed.known], graph.labels[observed.known], sample_weight=10)
    return model.score(features[hidden], graph.labels[hidden])
