"""Attributes smoothed over the graph, then a linear model."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from helpers.core.checks import Matrix, check_range
from helpers.core.features import blocks, one_hot, reciprocal, row_sizes, shares
from helpers.core.graph import Graph
from helpers.core.preparation import Preparation, by_blocks
from helpers.core.splits import without_labels
from helpers.labels.base import NodeClassifier
from helpers.labels.blend import Opinions, about, choose_blend
from helpers.labels.model import ClassModel
from helpers.labels.ridge import Ridge
from helpers.labels.smoothing import smooth, step_matrix

FAR = 0.9
SMOOTHINGS = [0.0, 0.5, FAR, -0.5, -FAR]
MAX_CLASSES = 200  # the blend has a weight for each pair of them
MAX_ROWS = 50_000  # training nodes for the ridge model, which has few weights
MAX_VALUES = 10_000_000  # stored attribute values for the logistic model

# Opinions to blend, from the plainest up. `_opinions` says what each one is.
PLAIN = ["topics", "own"]
SMOOTHED = ["smoothed topics", "smoothed own"]
LABELS = ["far labels", "alternating labels"]


class DiffusionClassifier(NodeClassifier):
    """Smooth the attributes over the graph, fit a linear model, and blend in known labels.

    1. Scale the attributes, and condense many into a few topics.
    2. Pick the smoothing under which ridge regression on the topics errs least.
    3. Form opinions about each node: from its own attributes, smoothed ones, and known labels.
    4. Start from the first opinion, and blend in more only if cross-validation prefers that.

    A number from -1 to 1 fixes the `smoothing` and leaves out the neighbours' labels: 0 ignores
    the links, and below 0 neighbours count against. Without attributes, labels are smoothed.
    After fitting, `smoothing_` is the amount used and `blend_.names` the opinions that count.

    >>> from helpers import load_dataset, split_labels
    >>> graph, hidden = split_labels(load_dataset("cora"), per_class=20)
    >>> DiffusionClassifier().fit(graph).smoothing_
    0.9
    """

    def __init__(self, smoothing: float | None = None, seed: int = 0) -> None:
        self.smoothing = smoothing
        self.seed = seed

    def _fit(self, graph: Graph) -> None:
        if self.smoothing is not None:
            check_range("smoothing", self.smoothing, -1, 1)
        if graph.n_classes > MAX_CLASSES:
            raise ValueError(
                f"Diffusion takes at most {MAX_CLASSES} classes, not {graph.n_classes:,}. Merge "
                "rare ones, cut a measurement into bands with pandas.qcut, or use NeighbourVote."
            )
        self.preparation_ = Preparation(graph.attributes, self.seed)
        (scaled, topics), step = self._prepared(graph), step_matrix(graph)
        known = np.random.default_rng(self.seed).permutation(np.flatnonzero(graph.known))
        self.is_seen_ = np.bincount(graph.labels[known], minlength=graph.n_classes) > 0

        # Choose the smoothing by the ridge model's leave-one-out error.
        rows = known[:MAX_ROWS]
        choices, ladder = self._options(has_attributes=topics.shape[1] > 0)
        tables = smooth(step, topics, choices, rows)
        targets = one_hot(graph.labels[rows], graph.n_classes)
        best = np.argmin([round(Ridge(table, targets).error, 6) for table in tables])
        self.smoothing_ = choices[best]

        def train(labels: np.ndarray) -> None:
            nodes, kept = known[labels[known] >= 0], labels[rows] >= 0
            nodes = nodes[next(blocks(row_sizes(scaled)[nodes], MAX_VALUES))]
            features = scaled[nodes].astype(float)
            self.own_ = ClassModel(None, features, labels[nodes], graph.n_classes)
            self.plain_ = Ridge(topics[rows[kept]], targets[kept])
            self.smoothed_ = Ridge(tables[best][kept], targets[kept])

        def opinions_without(nodes: np.ndarray) -> Opinions:
            labels = without_labels(graph, nodes).labels
            train(labels)
            return about(nodes, self._opinions(step, scaled, topics, labels))

        self.blend_ = choose_blend(ladder, opinions_without, graph, self.seed)
        train(graph.labels)
        if self.blend_.names in (["own"], PLAIN):
            self.smoothing_ = 0.0

    def _prepared(self, graph: Graph) -> tuple[Matrix, np.ndarray]:
        topics = self.preparation_.topics(graph.attributes)
        is_narrow = self.preparation_.directions is None
        return topics if is_narrow else self.preparation_.scaled(graph.attributes), topics

    def _options(self, has_attributes: bool) -> tuple[list[float], list[list[str]]]:
        """The smoothings to try, and the ladder of blends."""
        if self.smoothing is not None:
            return [float(self.smoothing)], [["smoothed own"], SMOOTHED]
        if not has_attributes:
            return [FAR], [["smoothed own"], LABELS]
        return SMOOTHINGS, [["own"], PLAIN, SMOOTHED, [*SMOOTHED, *PLAIN, "neighbours", *LABELS]]

    def _beliefs(self, graph: Graph) -> Iterator[np.ndarray]:
        scaled, topics = self._prepared(graph)
        opinions = self._opinions(step_matrix(graph), scaled, topics, graph.labels)
        yield shares(self.blend_(opinions) * self.is_seen_)

    def _opinions(
        self, step: sparse.csr_array, scaled: Matrix, topics: np.ndarray, labels: np.ndarray
    ) -> Opinions:
        """Class scores for every node. Only those about unlabelled nodes are fit to use."""
        known, targets = labels >= 0, one_hot(labels, len(self.is_seen_))
        own = by_blocks(self.own_, scaled)
        # Without attributes a node's own opinion is its label; the classes' shares break ties.
        own = np.log(own + 1e-3) if topics.shape[1] else 10 * targets + 1e-6 * own
        # Smoothing is linear: to smooth a few scores is to smooth the many attributes behind them.
        scores = np.hstack([own, topics @ self.smoothed_.weights])
        smoothed_own, scores = np.hsplit(smooth(step, scores, [self.smoothing_])[0], 2)
        scores = scores + self.smoothed_.bias
        opinions = {
            "own": own,  # logistic regression on every attribute
            "topics": topics @ self.plain_.weights + self.plain_.bias,
            "smoothed own": smoothed_own,
            "smoothed topics": scores,
        }
        if self.smoothing is None:
            # Spread the model's errors on known nodes: where none is near, they add nothing.
            errors = (targets - scores) * known[:, None]
            errors[known] -= errors.sum(axis=0) / max(known.sum(), 1)
            far, alternating = smooth(step, np.column_stack([errors, known]), [FAR, -FAR])
            weight = reciprocal(np.sqrt(far[:, -1:]))  # so that a distant label is still heard
            opinions["neighbours"] = step @ scores
            opinions["far labels"] = far[:, :-1] * weight
            opinions["alternating labels"] = alternating[:, :-1] * weight
        return opinions
