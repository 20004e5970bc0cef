"""The opinions about each node's class that DiffusionClassifier may blend."""

import numpy as np

from helpers.core.checks import Matrix
from helpers.core.features import blocks, one_hot, reciprocal, row_sizes, shares
from helpers.core.graph import Graph
from helpers.core.preparation import Preparation, by_blocks
from helpers.core.sharing import shared
from helpers.labels.blend import Opinions
from helpers.labels.model import ClassModel
from helpers.labels.plain import PlainDiffusion
from helpers.labels.smoothing import FAR, smooth, smooth_each, step_matrix

MAX_VALUES = 10_000_000  # stored attribute values for the logistic model to learn from

FLAT = ["topics", "own"]
SMOOTHED = ["smoothed topics", "smoothed own"]
LABELS = ["far labels", "alternating labels"]
DIRECTED = ["incoming neighbours", "outgoing neighbours"]


class Evidence:
    """What a graph holds besides its labels, prepared once for many fits."""

    def __init__(self, graph: Graph, preparation: Preparation, weights: str) -> None:
        self.topics, self.scaled = shared(_views, graph.attributes, preparation)
        self.n_classes = graph.n_classes
        self.step = step_matrix(graph.weighted(weights))
        arrows = graph.weighted(weights, directed=True) if graph.directed else None
        self.ways = (
            [self.step] * 2 if arrows is None else [shares(arrows.T.tocsr()), shares(arrows)]
        )


class Panel:
    """Models that learn from the same nodes: plain diffusion, and two that ignore the links.

    `smoothed` holds these nodes' topics under the `smoothing`.
    """

    def __init__(
        self,
        evidence: Evidence,
        nodes: np.ndarray,
        labels: np.ndarray,
        smoothed: np.ndarray,
        smoothing: float,
    ) -> None:
        targets = one_hot(labels, evidence.n_classes)
        self.diffusion = PlainDiffusion(smoothing).learn(smoothed, targets)
        self.flat = self.diffusion
        if smoothing != 0:
            self.flat = PlainDiffusion(0).learn(evidence.topics[nodes], targets)
        few = next(blocks(row_sizes(evidence.scaled)[nodes], MAX_VALUES))
        # Diffusion with links and diffusion without them learn this from the very same folds.
        examples = nodes[few], labels[few], evidence.n_classes
        self.own = shared(_logistic, evidence.scaled, *examples, keep=12)

    def opinions(self, evidence: Evidence, labels: np.ndarray, wanted: set[str]) -> Opinions:
        """Class scores for every node. Only those about unlabelled nodes are fit to use."""
        step, topics, known = evidence.step, evidence.topics, labels >= 0
        targets, own = one_hot(labels, evidence.n_classes), by_blocks(self.own, evidence.scaled)
        # Without attributes a node's own opinion is its label; the classes' shares break ties.
        own = np.log(own + 1e-3) if topics.shape[1] else 10 * targets + 1e-6 * own
        scores = self.diffusion.scores(step, topics)
        opinions = {
            "own": own,  # logistic regression on every attribute
            "topics": self.flat.scores(step, topics),
            "smoothed own": smooth(step, own, self.diffusion.smoothing),
            "smoothed topics": scores,
            "neighbours": step @ scores,
        }
        if wanted & set(LABELS):
            # Spread the model's errors on known nodes: where none is near, they add nothing.
            errors = (targets - scores) * known[:, None]
            errors[known] -= errors.sum(axis=0) / max(known.sum(), 1)
            far, alternating = smooth_each(step, np.column_stack([errors, known]), [FAR, -FAR])
            weight = reciprocal(np.sqrt(far[:, -1:]))  # so that a distant label is still heard
            opinions["far labels"] = far[:, :-1] * weight
            opinions["alternating labels"] = alternating[:, :-1] * weight
        if wanted & set(DIRECTED):
            votes = np.where(known[:, None], targets, scores) - scores.mean(axis=0)
            opinions |= {
                name: way @ votes for name, way in zip(DIRECTED, evidence.ways, strict=True)
            }
        return opinions


def _views(attributes: Matrix, preparation: Preparation) -> tuple[np.ndarray, Matrix]:
    topics = preparation.topics(attributes)
    return topics, topics if preparation.directions is None else preparation.scaled(attributes)


def _logistic(scaled: Matrix, nodes: np.ndarray, labels: np.ndarray, n_classes: int) -> ClassModel:
    return ClassModel(None, scaled[nodes].astype(float), labels, n_classes)
