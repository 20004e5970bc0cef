"""One way in for every kind of link predictor: a function, a plain class, or one of ours."""

from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from helpers.core.checks import takes
from helpers.core.graph import Graph
from helpers.core.ranking import Scorer
from helpers.links.base import LinkPredictor


def as_link_predictor(method: Any) -> LinkPredictor:
    """A fresh, unfitted predictor with our whole interface.

    `method` is one of ours; a function `f(graph, pairs)` that gives a score for each pair; or an
    object with `decision_function(graph, pairs)` or `predict_links(graph)`, and `fit(graph)` if
    it learns. A class stands for an object with its default settings.

    >>> path = Graph.from_links([(0, 1), (1, 2), (2, 3)])
    >>> far_apart = as_link_predictor(lambda graph, pairs: abs(pairs[:, 0] - pairs[:, 1]))
    >>> far_apart.fit(path).top_links(path, 1).to_numpy().tolist()
    [[0.0, 3.0, 3.0]]
    """
    if isinstance(method, type):
        method = method()
    if isinstance(method, LinkPredictor):
        return clone(method)
    scores = getattr(method, "decision_function", method)
    if not (takes(scores, 2) or hasattr(method, "predict_links")):
        raise TypeError(
            "Expected a link predictor such as LogisticLinkPredictor(), a function f(graph, pairs) "
            f"or an object with decision_function(graph, pairs), not {method!r}."
        )
    return OwnPredictor(method)


class OwnPredictor(LinkPredictor):
    """Your function or object, with the methods that it lacks. Its fitted copy is `method_`."""

    def __init__(self, method: Any) -> None:
        self.method = method

    def __sklearn_clone__(self) -> "OwnPredictor":
        return OwnPredictor(self.method)  # fitting works on a copy

    def __getattr__(self, name: str) -> Any:
        """What the fitted copy has learned, such as `weights_`."""
        if name.startswith("_") or "method_" not in vars(self):
            raise AttributeError(name)
        return getattr(self.method_, name)

    def predict(self, graph: Graph, pairs: ArrayLike) -> np.ndarray:
        self._check_columns(graph)
        if hasattr(self.method_, "predict"):
            return np.asarray(self.method_.predict(graph, graph.as_pairs(pairs)), bool)
        if hasattr(self.method_, "predict_links"):
            return graph.with_links(self.predict_links(graph)[0]).has_links(pairs)
        return super().predict(graph, pairs)

    def predict_links(self, graph: Graph) -> tuple[np.ndarray, np.ndarray]:
        self._check_columns(graph)
        if not hasattr(self.method_, "predict_links"):
            return super().predict_links(graph)
        answer = self.method_.predict_links(graph)
        if not isinstance(answer, tuple) or len(answer) != 2:
            raise ValueError("predict_links must return two things: pairs, and probabilities.")
        links = graph.as_pairs(answer[0], "the pairs from predict_links")
        return links, _one_each(answer[1], links, "predict_links")

    def _fit(self, graph: Graph, missing: np.ndarray) -> None:
        learns = hasattr(self.method, "fit")
        self.method_ = deepcopy(self.method) if learns else self.method
        if learns and len(missing) and takes(self.method_.fit, 1, "missing"):
            self.method_.fit(graph, missing=missing)
        elif learns:
            self.method_.fit(graph)

    def _scorer(self, graph: Graph) -> Scorer:
        function = getattr(self.method_, "decision_function", self.method_)
        if not takes(function, 2):  # it only names links: all else scores 0
            chances = graph.with_links(*self.predict_links(graph)).adjacency

            def function(_: Graph, pairs: np.ndarray) -> np.ndarray:
                return chances[*pairs.T]

        def score(u: np.ndarray, v: np.ndarray) -> np.ndarray:
            u, v = np.broadcast_arrays(u, v)
            scores, differ = np.zeros(u.shape), u != v  # nobody expects a node paired with itself
            if differ.any():
                pairs = np.column_stack([u[differ], v[differ]])
                name = getattr(function, "__name__", "The function")
                scores[differ] = _one_each(function(graph, pairs), pairs, name)
            return scores

        return score

    def _columns(self, graph: Graph) -> dict[str, np.ndarray]:
        return {}


def _one_each(values: Any, pairs: np.ndarray, name: str) -> np.ndarray:
    scores = np.asarray(values, dtype=float)
    if scores.shape != (len(pairs),):
        got = "None" if values is None else f"shape {scores.shape}"
        raise ValueError(f"{name} must give one number for each of {len(pairs)} pairs, not {got}.")
    if np.isnan(scores).any():
        pair = pairs[np.isnan(scores)][0].tolist()
        raise ValueError(f"{name} gave NaN for the pair {pair}. Look for a division of 0 by 0.")
    return scores
