"""Whatever labels nodes, as a classifier with our whole interface."""

from collections.abc import Iterator
from copy import deepcopy
from inspect import signature
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier

from helpers.core.checks import takes
from helpers.core.features import one_hot, shares
from helpers.core.graph import Graph
from helpers.labels.base import NodeClassifier
from helpers.labels.flat import FlatClassifier

ACCEPTED = (
    "A classifier is a function of a graph that returns labels or class probabilities; an object "
    "with fit(graph), and predict(graph) or predict_proba(graph); or a scikit-learn classifier."
)


def as_classifier(method: Any) -> NodeClassifier:
    """A fresh, unfitted classifier from one of ours, a function, or an object with `fit`.

    A scikit-learn classifier sees the attributes alone, as the `base` of a FlatClassifier.

    >>> graph = Graph.from_links([(0, 1), (1, 2)], labels=[0, -1, -1], class_names=["end", "mid"])
    >>> as_classifier(lambda graph: graph.degrees - 1).fit(graph).predict_proba(graph).tolist()
    [[1.0, 0.0], [0.0, 1.0], [1.0, 0.0]]
    """
    method = method() if isinstance(method, type) else method
    if isinstance(method, NodeClassifier):
        return _fresh(method)
    if not hasattr(method, "fit"):
        is_usable = takes(method, 1) or takes(method, 1, "train")
    elif isinstance(method, BaseEstimator) and is_classifier(method) and takes(method.fit, 2):
        return FlatClassifier(_fresh(method))
    else:
        predicts = hasattr(method, "predict") or hasattr(method, "predict_proba")
        is_usable = predicts and takes(method.fit, 1) and not hasattr(method, "top_links")
    if not is_usable:
        raise TypeError(f"{getattr(method, '__name__', method)!r} is not a classifier. {ACCEPTED}")
    return OwnClassifier(method)


class OwnClassifier(NodeClassifier):
    """A user's function or object, with its answers checked and the known labels kept.

    A function with a `train` parameter is given the graph that `fit` saw.
    """

    needs_labels = False

    def __init__(self, method: Any) -> None:
        self.method = method

    def predict(self, graph: Graph) -> np.ndarray:
        """A label for every node, or -1 where the method gave none."""
        graph = self._checked(graph)
        answer = self._ask(graph, "predict", "predict_proba")
        return graph.with_beliefs(answer).guesses

    def steps(self, graph: Graph) -> Iterator[Graph]:
        """The object's own steps if it has any, and else one."""
        graph = self._checked(graph)
        return self.model_.steps(graph) if hasattr(self.model_, "steps") else super().steps(graph)

    def _fit(self, graph: Graph) -> None:
        self.train_, self.model_ = graph, self.method
        if hasattr(self.method, "fit"):
            self.model_ = _fresh(self.method)
            self.model_.fit(graph)

    def _beliefs(self, graph: Graph) -> Iterator[np.ndarray]:
        answer = self._ask(graph, "predict_proba", "predict")
        yield shares(answer + ~answer.any(axis=1, keepdims=True))  # no answer: every class alike

    def _ask(self, graph: Graph, first: str, second: str) -> np.ndarray:
        """The answer of the first of these methods that exists, or of the function."""
        if hasattr(self.model_, "fit"):
            answer = getattr(self.model_, first if hasattr(self.model_, first) else second)(graph)
        elif "train" in signature(self.model_).parameters:
            answer = self.model_(graph, train=self.train_)
        else:
            answer = self.model_(graph)
        return _as_beliefs(answer.guesses if isinstance(answer, Graph) else answer, graph)

    def __sklearn_clone__(self) -> "OwnClassifier":
        return OwnClassifier(self.method)  # only copies of the method are ever fitted

    def __getattr__(self, name: str) -> Any:
        """What the user's object has learned, such as `stop_reason_`, reads as our own."""
        if name.endswith("_") and not name.startswith("_") and "model_" in vars(self):
            return getattr(self.model_, name)
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")


def _as_beliefs(answer: Any, graph: Graph) -> np.ndarray:
    """Labels or probabilities as a row for each node, of zeros where there is no guess."""
    values, shape = np.asarray(answer), (graph.n_nodes, graph.n_classes)
    if values.dtype.kind not in "biuf" or values.shape not in (shape, shape[:1]):
        found = f"{values.dtype} of shape {values.shape}" if values.ndim else type(answer).__name__
        raise ValueError(
            f"A classifier must return a class number for each of the {shape[0]} nodes, or "
            f"probabilities of shape {shape}. This one returned {found}."
        )
    if values.ndim == 1:
        if len(strays := values[~np.isin(values, np.arange(-1, graph.n_classes))]):
            raise ValueError(
                f"The classifier returned the label {strays[0]}. Labels are whole numbers from 0 "
                f"to {graph.n_classes - 1}, or -1 for none; probabilities need a column a class."
            )
        return one_hot(values, graph.n_classes)
    if not (np.isfinite(values) & (values >= 0)).all():
        raise ValueError(
            "The classifier returned probabilities that are negative, infinite or NaN. Look for "
            "a division by zero, as at a node without neighbours; turn scores into labels."
        )
    return values.astype(float)


def _fresh(model: Any) -> Any:
    """An unfitted copy if the class follows scikit-learn's conventions, and else a plain copy."""
    try:
        return clone(model)
    except (AttributeError, RuntimeError, TypeError):
        return deepcopy(model)
