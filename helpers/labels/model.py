"""Any scikit-learn classifier, as a function from feature rows to class probabilities."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.base import clone, is_classifier
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.utils import get_tags

from helpers.core.checks import Matrix
from helpers.core.features import blocks, dense, one_hot, reciprocal, row_sizes, side_by_side

LARGE = 1_000  # values beyond this, such as years and timestamps, would derail the solver


class ClassModel:
    """A fitted copy of `base`, by default logistic regression, with a column for every class."""

    def __init__(
        self, base: Any, features: Matrix, labels: np.ndarray, n_classes: int, seed: int = 0
    ) -> None:
        if base is not None and not (hasattr(base, "get_params") and is_classifier(base)):
            raise TypeError(f"base must be a scikit-learn classifier such as SVC(), not {base!r}.")
        self.n_classes = n_classes
        if not len(labels):  # no example at all: one of each class stands in
            features, labels = np.zeros((n_classes, 0)), np.arange(n_classes)
        if features.shape[1] == 0 or labels.min() == labels.max():
            base = DummyClassifier()  # nothing to learn but the classes' shares
        if base is None:
            self.estimator, self._takes_sparse = _fit_logistic(features, labels, n_classes), True
            return
        unseeded = [
            name
            for name, value in base.get_params().items()
            if name.endswith("random_state") and value is None
        ]
        self.estimator = clone(base).set_params(**dict.fromkeys(unseeded, seed))
        self._takes_sparse = get_tags(base).input_tags.sparse
        self.estimator.fit(self._prepare(features), labels)

    def __call__(self, features: Matrix) -> np.ndarray:
        probabilities = np.zeros((features.shape[0], self.n_classes))
        if len(probabilities) == 0:
            return probabilities
        features = self._prepare(features)
        if not hasattr(self.estimator, "predict_proba"):
            return one_hot(self.estimator.predict(features), self.n_classes)
        probabilities[:, self.estimator.classes_] = self.estimator.predict_proba(features)
        return probabilities

    def given(self, attributes: Matrix) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
        """Fix the first columns; return a function of some nodes and their remaining columns."""
        if type(self.estimator) is not LogisticRegression:
            return partial(self._joined, attributes)
        # A linear model's score is a sum, so the attributes' part of it is needed only once.
        model, d = self.estimator, attributes.shape[1]
        scored = model.classes_[-len(model.coef_) :]  # of two classes, the first scores zero
        weights = np.zeros((model.coef_.shape[1], self.n_classes))
        intercepts = np.full(self.n_classes, -np.inf)
        intercepts[model.classes_] = 0
        weights[:, scored], intercepts[scored] = model.coef_.T, model.intercept_
        fixed = attributes @ weights[:d] + intercepts
        return lambda nodes, rest: softmax(fixed[nodes] + rest @ weights[d:], axis=1)

    def _joined(self, attributes: Matrix, nodes: np.ndarray, rest: np.ndarray) -> np.ndarray:
        parts = list(blocks(row_sizes(attributes)[nodes])) or [slice(0)]
        return np.vstack([self(side_by_side(attributes[nodes[at]], rest[at])) for at in parts])

    def _prepare(self, features: Matrix) -> Matrix:
        return features if self._takes_sparse else dense(features)


def _fit_logistic(features: Matrix, labels: np.ndarray, n_classes: int) -> LogisticRegression:
    """Fit with any large column squeezed to a range of ten, and give weights in the raw units."""
    # Newton's method needs only a few steps, but each is cubic in the number of weights.
    is_small = features.shape[1] * n_classes <= 200
    model = LogisticRegression(solver="newton-cholesky" if is_small else "newton-cg", max_iter=1000)
    if max(features.max(), -features.min()) <= LARGE:
        return model.fit(features, labels)
    low, high = (dense(end).astype(float) for end in (features.min(axis=0), features.max(axis=0)))
    is_large = np.maximum(high, -low) > LARGE
    offset = is_large * np.clip(0, low, high)  # 0 in a column with zeros, so that it stays sparse
    scale = np.where(is_large, 10 * reciprocal(high - low), 1)
    if isinstance(features, np.ndarray):
        model.fit((features - offset) * scale, labels)
    else:
        values = (features.data - offset[features.indices]) * scale[features.indices]
        model.fit(
            sparse.csr_array((values, features.indices, features.indptr), features.shape), labels
        )
    model.coef_ *= scale
    model.intercept_ -= model.coef_ @ offset
    return model
