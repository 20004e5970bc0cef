"""What several lessons say to a reader who points at a picture."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression

from helpers.core.features import dense
from helpers.core.graph import Graph
from helpers.labels.iterative import AGGREGATES, IterativeClassifier
from helpers.plots.targets import Target
from linklab.staging import tally


class Dots(Target):
    """The marks of a scatter plot, each of which can say what it stands for."""

    noun = "a mark"

    def __init__(self, axes: Axes) -> None:
        super().__init__(axes)
        self.points = np.empty((0, 2))

    def update(self, x: ArrayLike, y: ArrayLike, explain: Callable[[int], str]) -> None:
        """`explain` is given a mark's place in x and y."""
        self.points, self.explain = np.column_stack([x, y]), explain

    def spots(self) -> tuple[np.ndarray, np.ndarray]:
        return np.arange(len(self.points)), self.axes.transData.transform(self.points)

    def describe(self, item: int) -> str:
        return self.explain(item)


def neighbours_of(graph: Graph, node: int) -> np.ndarray:
    return graph.adjacency[[node]].indices


def around(graph: Graph, labels: np.ndarray, node: int, names: Any) -> str:
    """How many of a node's neighbours have each label."""
    counts = np.bincount(labels[neighbours_of(graph, node)] + 1, minlength=len(names) + 1)
    return tally(counts, ["no label", *names])


def as_sum(terms: Mapping[str, float]) -> str:
    """Terms, each with its reason, and their total.

    >>> as_sum({"choir": 0.5, "bus": -0.25})
    '+0.50 (choir) −0.25 (bus) = +0.25'
    """
    parts = [f"{_signed(value)} ({reason})" for reason, value in terms.items()]
    return f"{' '.join(parts)} = {_signed(sum(terms.values()))}"


def explain_label(model: Any, steps: Sequence[Graph], node: int, names: Any) -> str:
    """The sum by which the last of a classifier's steps labelled a node."""
    before, after = steps[-2:][0], steps[-1]
    if after.known[node]:
        return "Its label is known, and never changes."
    beliefs = np.asarray(after.beliefs)[node]
    verdict = f"{names[beliefs.argmax()]}, with probability {beliefs.max():.2f}"
    if not isinstance(model, IterativeClassifier):
        return f"Neighbours: {around(after, after.guesses, node, names)}\nGuess: {verdict}"
    if len(steps) == 1 or not after.degrees[node]:
        return f"By its own attributes alone: {verdict}"
    labels, logistic = before.guesses, model.relational_.estimator
    if model.order == "node_by_node":  # those before it have already had their turn
        labels = np.append(after.guesses[:node], labels[node:])
    if type(logistic) is not LogisticRegression or len(names) != 2:
        return (
            f"Its attributes and its neighbours ({around(after, labels, node, names)}): {verdict}"
        )

    counts = np.bincount(labels[neighbours_of(after, node)], minlength=2)
    aggregate = model.aggregate if callable(model.aggregate) else AGGREGATES[model.aggregate]
    own_weights, weights = np.split(logistic.coef_[0], [after.attributes.shape[1]])
    own = dense(after.attributes[[node]])[0] @ own_weights + logistic.intercept_[0]
    pulls = aggregate(counts[None])[0] * weights
    terms = {"neighbours": pulls.sum()}
    if len(pulls) == 2:
        terms = {f"{n} × {name}": pull for n, name, pull in zip(counts, names, pulls, strict=True)}
    terms = {reason: pull for reason, pull in terms.items() if pull}
    return f"{as_sum({'own evidence': own} | terms)}\nSo {verdict}."


def _signed(value: float) -> str:
    return f"{value:+z.2f}".replace("-", "−")
