"""The link predictor of Bilgic, Namata and Getoor (2007): logistic regression on two features."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from helpers.core.candidates import count_candidates, random_pairs
from helpers.core.features import pair_dots, with_known
from helpers.core.graph import Graph
from helpers.core.ranking import Block, Scorer, all_pairs, best_pairs, listed_pairs
from helpers.links.base import LinkPredictor
from helpers.links.heuristic import attribute_cosine
from helpers.links.search import is_ordered

MIN_SAMPLE = 200_000  # non-links to train on; graphs of up to 630 nodes have no more
LARGE = 3_000  # nodes
RESOLUTION = 1_000  # training rounds features to 1 / this, and fits on counts of equal rows


def same_label(graph: Graph) -> Scorer:
    """1 if two labels agree, -1 if not, its mean under beliefs, and 0 if an end has neither."""
    labels = with_known(graph, graph.beliefs)
    return partial(pair_dots, labels, 2 * labels - labels.sum(axis=1, keepdims=True))


class LogisticLinkPredictor(LinkPredictor):
    """Score a pair by the log-odds of a link, from its similarity and its labels.

    The two features are `attribute_cosine` and `same_label`. `use_labels=False` leaves out the
    second, as the paper's baseline does.

    >>> from helpers import generate
    >>> similarity, same_label = LogisticLinkPredictor().fit(generate()).weights_
    >>> bool(similarity > abs(same_label))
    True
    """

    def __init__(self, use_labels: bool = True, seed: int = 0) -> None:
        self.use_labels = use_labels
        self.seed = seed

    def features(self, graph: Graph, pairs: ArrayLike) -> np.ndarray:
        """A row for each pair, with two columns: similarity, and same label."""
        u, v = graph.as_pairs(pairs).T
        return np.column_stack([feature(u, v) for feature in self._features(graph)])

    def predict_proba(self, graph: Graph, pairs: ArrayLike) -> np.ndarray:
        """Each pair's probability of being linked."""
        return self._probabilities(self.decision_function(graph, pairs))

    def _features(self, graph: Graph) -> list[Scorer]:
        similarity = attribute_cosine(graph)
        return [similarity, same_label(graph)] if self.use_labels else [similarity]

    def _fit(self, graph: Graph, missing: np.ndarray) -> None:
        links, rng = graph.known_pairs, np.random.default_rng(self.seed)
        n_non_links = count_candidates(graph) - len(links) - len(missing)
        if len(links) == 0 or n_non_links == 0:  # one outcome only: no feature can matter
            self.weights_ = np.zeros(1 + self.use_labels)
            self.intercept_ = float(np.log((len(links) + 0.5) / (n_non_links + 0.5)))
            return
        size = max(MIN_SAMPLE, 2 * len(links))
        non_links = random_pairs(graph, size, np.vstack([links, missing]), rng)
        link_rows, link_counts = _tally(self.features(graph, links))
        other_rows, other_counts = _tally(self.features(graph, non_links))
        model = LogisticRegression(solver="newton-cholesky", tol=1e-8).fit(
            np.vstack([link_rows, other_rows]),
            np.repeat([1, 0], [len(link_rows), len(other_rows)]),
            # Each sampled non-link stands for several, so the probabilities hold over all pairs.
            sample_weight=np.append(link_counts, other_counts * n_non_links / len(non_links)),
        )
        self.weights_, self.intercept_ = model.coef_[0], float(model.intercept_[0])

    def _scorer(self, graph: Graph) -> Scorer:
        features = self._features(graph)

        def log_odds(u: np.ndarray, v: np.ndarray) -> np.ndarray:
            total = self.weights_[0] * features[0](u, v)
            if self.use_labels:
                total += self.weights_[1] * features[1](u, v)
            total += self.intercept_
            return total

        return log_odds

    def _cut(self, graph: Graph, score: Scorer) -> float:
        return 0.0  # the log-odds of a probability of 0.5

    def _probabilities(self, scores: np.ndarray) -> np.ndarray:
        return expit(scores)

    def _candidates(self, graph: Graph, k: int | None, repeats: bool) -> Iterator[Block]:
        """ICCLP asks for links each round with only the labels changed. So on a large graph, find
        once the pairs that are alike enough to pass the cut under some labels."""
        if k is not None or graph.n_nodes < LARGE or is_ordered(graph):
            return super()._candidates(graph, k, repeats)

        def hopeful() -> np.ndarray:
            weight, similarity = self.weights_[0], attribute_cosine(graph)
            needed = -self.intercept_ - np.abs(self.weights_[1:]).sum() - 1e-6
            grids = all_pairs(graph.n_nodes) if needed < abs(weight) else ()
            return best_pairs(lambda u, v: weight * similarity(u, v), grids, above=needed)[0]

        return listed_pairs(self._remembered(hopeful, graph.link_attributes))


def _tally(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The different rows after rounding, and how often each occurs: far fewer to fit on."""
    shape = (2 * RESOLUTION + 1,) * rows.shape[1]  # each feature lies between -1 and 1
    steps = np.rint((rows.T + 1) * RESOLUTION).astype(int)
    cells, counts = np.unique(np.ravel_multi_index(tuple(steps), shape), return_counts=True)
    return np.column_stack(np.unravel_index(cells, shape)) / RESOLUTION - 1, counts
