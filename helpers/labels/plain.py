"""Diffusion at its plainest: smooth, then a linear model."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import RidgeCV

from helpers.core.checks import check_range
from helpers.core.features import one_hot
from helpers.core.graph import Graph
from helpers.core.preparation import Preparation
from helpers.labels.base import NodeClassifier
from helpers.labels.smoothing import FAR, smooth, step_matrix

PENALTY = 3  # times the features' total variance, so that their units do not matter


class PlainDiffusion(NodeClassifier):
    """Smooth the attributes over the graph, and fit ridge regression to the known labels.

    Its probabilities rank the classes, and are not calibrated. DiffusionClassifier chooses the
    `smoothing` for you, blends in more evidence, and is as sure as it is right.

    >>> from helpers import label_accuracy, load_dataset, split_labels
    >>> cora = load_dataset("cora")
    >>> graph, hidden = split_labels(cora, per_class=20)
    >>> label_accuracy(cora, PlainDiffusion().fit(graph).predict(graph), hidden) > 0.8
    True
    """

    def __init__(self, smoothing: float = FAR, seed: int = 0) -> None:
        self.smoothing = smoothing
        self.seed = seed

    def _fit(self, graph: Graph) -> None:
        check_range("smoothing", self.smoothing, -1, 1)
        self.preparation_ = Preparation(graph.attributes, self.seed)
        topics = self.preparation_.topics(graph.attributes)  # TF-IDF, then its main directions
        smoothed = smooth(step_matrix(graph.adjacency), topics, self.smoothing)
        self.learn(smoothed[graph.known], one_hot(graph.labels[graph.known], graph.n_classes))

    def _beliefs(self, graph: Graph) -> Iterator[np.ndarray]:
        topics = self.preparation_.topics(graph.attributes)
        yield softmax(self.scores(step_matrix(graph.adjacency), topics).astype(float), axis=1)

    def learn(self, smoothed: np.ndarray, targets: np.ndarray) -> Self:
        """Fit the linear model. `error_` is its mean squared error on a row that is left out."""
        self.coef_, self.intercept_, self.error_ = fit_ridge(smoothed, targets)
        return self

    def scores(self, step: sparse.csr_array, topics: np.ndarray) -> np.ndarray:
        """Class scores. Both parts are linear, so we may smooth last: it is cheaper."""
        return smooth(step, topics @ self.coef_, self.smoothing) + self.intercept_


def fit_ridge(features: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """The weights, a column a class; the intercepts; and the leave-one-out error."""
    variance = features.var(axis=0, dtype=float).sum()
    if variance < 1e-12:  # nothing to learn but the classes' shares
        return np.zeros((features.shape[1], targets.shape[1])), targets.mean(axis=0), 1.0
    ridge = RidgeCV([PENALTY * variance]).fit(features.astype(float), targets)
    weights = ridge.coef_.reshape(targets.shape[1], -1).T
    return weights.astype(np.float32), ridge.intercept_, -ridge.best_score_
