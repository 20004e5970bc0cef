"""Stacking: learn from held-out nodes how far to trust each opinion about a node's class."""

from collections.abc import Callable, Sequence
from typing import Self

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import softmax

from helpers.core.graph import Graph
from helpers.core.progress import progress
from helpers.labels.validation import label_folds, losses, simplest_good

Opinions = dict[str, np.ndarray]  # each a score for every node and class

PENALTIES = (3, 20, 60)  # on the trust in an opinion, on a class's bias, on a cross weight
MAX_CROSSED = 25  # classes: beyond this, held-out nodes are too few for a weight for each pair
MAY_OPPOSE = ("neighbours", "incoming neighbours", "outgoing neighbours")


class Blend:
    """Logistic regression on the named opinions. Until it is fitted, it repeats the first.

    Each opinion has one weight for all classes, its trust, which a few labels can settle. With
    many labels the heavily penalised cross weights learn more, such as that neighbours of one
    class point to another.
    """

    def __init__(self, names: Sequence[str], n_classes: int) -> None:
        self.names = list(names)
        self.weights = np.eye(len(names))[0, :, None, None] * np.eye(n_classes)
        self.bias = np.zeros(n_classes)
        self.skills: dict[tuple[str, ...], float] = {}  # of each rung tested, over a blind guess

    def fit(self, opinions: Opinions, labels: np.ndarray) -> Self:
        n_opinions, n_classes, _ = shape = self.weights.shape
        scores = np.stack([opinions[name] for name in self.names]).astype(float)
        scores -= scores.mean(axis=2, keepdims=True)  # only differences between classes count
        size = np.sqrt((scores**2).mean(axis=(1, 2), keepdims=True)).clip(min=1e-3)
        scores /= size
        flat, truth = scores.reshape(n_opinions, -1), (np.arange(len(labels)), labels)
        # Search in units of each penalty's width, from a trust of 1 in the first opinion.
        counts = [n_opinions, n_classes, self.weights.size * (n_classes <= MAX_CROSSED)]
        width, first = np.repeat(PENALTIES, counts) ** -0.5, np.eye(1, sum(counts))[0]
        ends = np.cumsum(counts[:2])

        def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
            trust, bias, cross = np.split(first + point * width, ends)
            logits = (trust @ flat).reshape(-1, n_classes) + bias
            if cross.size:
                logits += (scores @ cross.reshape(shape)).sum(axis=0)
            errors = softmax(logits, axis=1)
            surprise = -np.log(errors[truth] + 1e-300).sum()
            errors[truth] -= 1
            crossed = (scores.transpose(0, 2, 1) @ errors).ravel() if cross.size else []
            slopes = np.hstack([flat @ errors.ravel(), errors.sum(axis=0), crossed])
            return point @ point / 2 + surprise, point + width * slopes

        lowest = np.full(len(width), -np.inf)
        # Only neighbours can count against a class. If another opinion looks worse than chance,
        # that is because holding a node out made its class rarer.
        lowest[:n_opinions] = [-np.inf if name in MAY_OPPOSE else 0 for name in self.names]
        lowest[0] = -0.9 / width[0]  # the first opinion always has a say
        best = minimize(loss, 0 * width, jac=True, bounds=Bounds(lowest, np.inf), tol=1e-6)
        trust, self.bias, cross = np.split(first + best.x * width, ends)
        weights = trust[:, None, None] * np.eye(n_classes) + (
            cross.reshape(shape) if cross.size else 0
        )
        self.weights = (weights - weights.mean(axis=1, keepdims=True)) / size
        return self

    def __call__(self, opinions: Opinions) -> np.ndarray:
        terms = zip(self.names, self.weights, strict=True)
        return softmax(sum(opinions[name] @ weights for name, weights in terms) + self.bias, axis=1)


def choose_blend(
    ladder: Sequence[Sequence[str]],
    opinions_without: Callable[[np.ndarray], Opinions],
    graph: Graph,
    seed: int,
) -> Blend:
    """Climb from the first opinion, as it stands, to each blend that wins by a standard error.

    `opinions_without(nodes)` gives the opinions about these nodes, formed without their labels.
    """
    n_classes = graph.n_classes
    first = Blend(ladder[0], n_classes)
    if not (hidden := label_folds(graph.labels, seed)):
        return first  # nothing to validate on
    parts = [opinions_without(nodes) for nodes in progress(hidden, "Cross-validating")]
    opinions = {name: np.vstack([part[name] for part in parts]) for name in parts[0]}
    labels = graph.labels[np.concatenate(hidden)]

    tested = {tuple(first.names): losses(first(opinions), labels)}
    for rung in ladder[1:]:
        probabilities = first(opinions)
        for held in label_folds(labels, seed, np.inf):
            others = np.delete(np.arange(len(labels)), held)
            blend = Blend(rung, n_classes).fit(about(others, opinions), labels[others])
            probabilities[held] = blend(about(held, opinions))
        tested[tuple(rung)] = losses(probabilities, labels)

    names = simplest_good(tested)
    best = first if list(names) == first.names else Blend(names, n_classes).fit(opinions, labels)
    blind = np.tile(np.bincount(labels, minlength=n_classes) / len(labels), (len(labels), 1))
    best.skills = {rung: np.mean(losses(blind, labels) - tested[rung]) for rung in tested}
    return best


def about(nodes: np.ndarray, opinions: Opinions) -> Opinions:
    """The opinions about these nodes only."""
    return {name: scores[nodes] for name, scores in opinions.items()}
