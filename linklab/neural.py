"""A graph neural network in NumPy: a layer, its two gradients, and the loop that trains a stack."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax

from helpers.core.checks import Matrix
from helpers.core.features import one_hot
from helpers.core.graph import Graph


def layer(step: Matrix, values: Matrix, weights: np.ndarray) -> np.ndarray:
    return np.maximum(step @ (values @ weights), 0)


def weight_gradient(
    step: Matrix, values: Matrix, weights: np.ndarray, upstream: np.ndarray
) -> np.ndarray:
    is_open = step @ (values @ weights) > 0
    return values.T @ (step.T @ (upstream * is_open))


def value_gradient(
    step: Matrix, values: Matrix, weights: np.ndarray, upstream: np.ndarray
) -> np.ndarray:
    is_open = step @ (values @ weights) > 0
    return step.T @ (upstream * is_open) @ weights.T


class Layer(NamedTuple):
    """A kind of layer: three functions with the arguments of those above."""

    forward: Callable
    weight_gradient: Callable
    value_gradient: Callable


RELU = Layer(layer, weight_gradient, value_gradient)
LINEAR = Layer(
    lambda step, values, weights: step @ (values @ weights),
    lambda step, values, weights, upstream: values.T @ (step.T @ upstream),
    lambda step, values, weights, upstream: step.T @ upstream @ weights.T,
)


class NeuralNetwork:
    """A stack of layers. `plan` lists, for each, the step matrices through which it listens.

    Each step matrix has weights of its own. A hidden layer sets their outputs side by side, and
    the last layer, which is linear, adds them up. So `[[S], [S]]` is a two-layer GCN.
    """

    def __init__(
        self,
        plan: Sequence[Sequence[Matrix]],
        n_inputs: int,
        n_classes: int,
        hidden: Layer = RELU,
        width: int = 16,
        seed: int = 0,
    ) -> None:
        self.plan, self.n_classes, self.rng = plan, n_classes, np.random.default_rng(seed)
        self.kinds = [hidden] * (len(plan) - 1) + [LINEAR]
        self.weights = []
        for depth, steps in enumerate(plan, 1):
            shape = len(steps), n_inputs, width if depth < len(plan) else n_classes
            # At this scale, values neither grow nor fade on their way through a relu.
            self.weights.append(self.rng.normal(0, np.sqrt(2 / n_inputs), shape).astype(np.float32))
            n_inputs = width * len(steps)

    def scores(self, values: Matrix) -> np.ndarray:
        """A score for each node and class."""
        for depth in range(len(self.plan)):
            values = self._forward(depth, values)
        return values

    def gradients(self, values: Matrix, labels: np.ndarray, dropout: float = 0) -> list[np.ndarray]:
        """Backpropagation: the slope of the known labels' mean log loss, for every weight."""
        inputs = []
        for depth in range(len(self.plan)):
            values, kept = self._drop(values, dropout)
            inputs.append((values, kept))
            values = self._forward(depth, values)

        known, upstream = labels >= 0, np.zeros_like(values)
        errors = softmax(values[known], axis=1) - one_hot(labels[known], self.n_classes)
        upstream[known] = errors / len(errors)

        slopes: list[np.ndarray] = []
        for depth, (values, kept) in reversed(list(enumerate(inputs))):
            steps, kind = self.plan[depth], self.kinds[depth]
            parts = np.hsplit(upstream, len(steps)) if slopes else [upstream] * len(steps)
            calls = list(zip(steps, [values] * len(steps), self.weights[depth], parts, strict=True))
            slopes.insert(0, np.array([kind.weight_gradient(*call) for call in calls]))
            if depth:
                upstream = kept * sum(np.asarray(kind.value_gradient(*call)) for call in calls)
        return slopes

    def epochs(
        self, values: Matrix, labels: np.ndarray, n_epochs: int, rate: float, dropout: float = 0
    ) -> Iterator[int]:
        """Train by Adam, a gradient descent with a step size for each weight. Yield each epoch."""
        means, squares = ([np.zeros_like(weights) for weights in self.weights] for _ in range(2))
        for epoch in range(1, n_epochs + 1):
            slopes = self.gradients(values, labels, dropout)
            slopes[0] += 5e-4 * self.weights[0]  # a penalty on large weights
            for weights, slope, mean, square in zip(
                self.weights, slopes, means, squares, strict=True
            ):
                mean += 0.1 * (slope - mean)
                square += 0.001 * (slope**2 - square)
                size = np.sqrt(square / (1 - 0.999**epoch)) + 1e-8
                weights -= rate * mean / (1 - 0.9**epoch) / size
            yield epoch

    def fit(
        self,
        values: Matrix,
        labels: np.ndarray,
        n_epochs: int = 200,
        rate: float = 0.01,
        dropout: float = 0,
    ) -> Self:
        """Run all the epochs. A label of -1 is unknown."""
        for _ in self.epochs(values, labels, n_epochs, rate, dropout):
            pass
        return self

    def _forward(self, depth: int, values: Matrix) -> np.ndarray:
        pairs = zip(self.plan[depth], self.weights[depth], strict=True)
        outputs = [self.kinds[depth].forward(step, values, weights) for step, weights in pairs]
        return np.hstack(outputs) if depth < len(self.plan) - 1 else np.sum(outputs, axis=0)

    def _drop(self, values: Matrix, share: float) -> tuple[Matrix, np.ndarray | float]:
        """Silence a random share of the values and amplify the rest. Also return the factors."""
        if not share:
            return values, 1.0
        values = values.copy()
        entries = np.asarray(values.data if sparse.issparse(values) else values)
        kept = (self.rng.random(entries.shape, np.float32) >= share) / np.float32(1 - share)
        entries *= kept
        return values, kept


def own_step(graph: Graph) -> sparse.csr_array:
    """The step matrix by which each node hears itself alone."""
    return sparse.eye_array(graph.n_nodes, format="csr", dtype=np.float32)


def gcn_step(graph: Graph) -> sparse.csr_array:
    """Link each node to itself, and divide each link by the root of its ends' degrees."""
    root = sparse.diags_array((graph.degrees + 1) ** -0.5)
    return (root @ (graph.adjacency + own_step(graph)) @ root).astype(np.float32)
