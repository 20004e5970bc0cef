"""Iterative collective classification and link prediction (Bilgic, Namata and Getoor 2007)."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

from helpers.core.checks import check_choice, check_count, check_range
from helpers.core.estimator import History, check_fitted, last, with_classes
from helpers.core.features import one_hot
from helpers.core.graph import Graph, likeliest
from helpers.core.progress import progress
from helpers.labels.contract import as_classifier
from helpers.labels.iterative import IterativeClassifier
from helpers.links.base import LinkPredictor
from helpers.links.contract import as_link_predictor
from helpers.links.logistic import LogisticLinkPredictor


class ICCLP(BaseEstimator):
    """Predict labels and links in turn, each from the other: the paper's Algorithm 1.

    With no arguments this is the paper's method. The `classifier` and the `link_predictor` may be
    ours, or your own functions or classes. The last three arguments are the paper's future work:

    exchange    "hard" hands over labels and links as facts; "soft", as probabilities
    confidence  hand over only the labels and links that are at least this probable
    partial     each round makes one sweep, and hands over only its surest predictions,
                a share that grows to all of them in the last round

    Afterwards `stop_reason_` is "converged", "oscillating" or "reached max_rounds".

    >>> from helpers import generate
    >>> test = generate(seed=1).with_labels([-1] * 400).with_links([])
    >>> result = ICCLP().fit(generate(seed=0)).predict(test)
    >>> bool(result.known.all()), result.n_links > 0
    (True, True)
    """

    def __init__(
        self,
        classifier: Any = None,
        link_predictor: Any = None,
        max_rounds: int = 10,
        exchange: str = "hard",
        confidence: float = 0.0,
        partial: bool = False,
    ) -> None:
        self.classifier = classifier
        self.link_predictor = link_predictor
        self.max_rounds = max_rounds
        self.exchange = exchange
        self.confidence = confidence
        self.partial = partial

    def fit(self, graph: Graph) -> Self:
        """Train the classifier and the link predictor on the same graph."""
        check_count("max_rounds", self.max_rounds, 1)
        check_choice("exchange", self.exchange, ["hard", "soft"])
        check_range("confidence", self.confidence, 0, 1)
        classifier = IterativeClassifier() if self.classifier is None else self.classifier
        self.classifier_ = as_classifier(classifier).fit(graph)
        self.link_predictor_ = self._new_link_predictor().fit(graph)
        self.class_names_ = graph.class_names
        return self

    def steps(self, graph: Graph) -> Iterator[Graph]:
        """Yield the graph after each half-round: labels, then links."""
        check_fitted(self, "class_names_")
        current = graph = with_classes(graph, self.class_names_)
        (classifier, link_predictor), history = self._halves(graph), History()
        for round_number in progress(range(1, self.max_rounds + 1), "Rounds"):
            share = round_number / self.max_rounds if self.partial else 1.0
            current = current.with_beliefs(self._classify(classifier, current))
            yield current
            # Start from the given graph: this round's links replace the last round's.
            current = self._add_links(link_predictor, graph.with_beliefs(current.beliefs), share)
            yield current
            reason = history.repeats(current.guesses, current.links)
            if reason and not self.partial:
                self.stop_reason_ = reason
                return
        self.stop_reason_ = "reached max_rounds"

    def predict(self, graph: Graph) -> Graph:
        """The graph with every label, and with predicted links beside the known ones."""
        result = last(self.steps(graph))
        return result.with_labels(result.guesses)

    def _new_link_predictor(self) -> LinkPredictor:
        given = self.link_predictor
        return LogisticLinkPredictor() if given is None else as_link_predictor(given)

    def _halves(self, graph: Graph) -> tuple[Any, Any]:
        """The classifier and the link predictor that take turns on this graph."""
        return self.classifier_, self.link_predictor_

    def _classify(self, classifier: Any, graph: Graph) -> np.ndarray:
        if self.partial:
            return last(islice(classifier.steps(graph), 2)).beliefs  # its start, one sweep
        return classifier.predict_proba(graph)

    def _add_links(self, link_predictor: Any, graph: Graph, share: float) -> Graph:
        beliefs = np.asarray(graph.beliefs)
        is_sure = np.zeros(graph.n_nodes, dtype=bool)
        is_sure[~graph.known] = self._surest(beliefs[~graph.known].max(axis=1), share)
        if self.exchange == "hard":
            beliefs = one_hot(likeliest(beliefs), graph.n_classes)
        handed_over = graph.with_beliefs(beliefs * is_sure[:, None])

        links, probabilities = link_predictor.predict_links(handed_over)
        keep = self._surest(probabilities, share)
        chances = probabilities[keep] if self.exchange == "soft" else np.ones(keep.sum())
        given = sparse.triu(graph.adjacency, format="csr").data  # in the order of graph.links
        return graph.with_links(np.vstack([graph.links, links[keep]]), np.append(given, chances))

    def _surest(self, probabilities: np.ndarray, share: float) -> np.ndarray:
        """Which predictions are confident enough, and among this share of the most probable."""
        rounded = probabilities.round(9)
        is_sure = rounded >= self.confidence
        if share < 1:
            is_sure[np.argsort(-rounded, kind="stable")[round(share * len(rounded)) :]] = False
        return is_sure
