"""Random inputs for the exercises of the same names."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from linklab.exercises import draws


@dataclass(frozen=True)
class Cubed:
    """A loss whose slope in each weight depends on all the others."""

    def __call__(self, weights: np.ndarray) -> float:
        factors = np.arange(1, np.size(weights) + 1)
        return float(factors @ np.ravel(weights)) ** 3

    def __repr__(self) -> str:
        return "(1 × the first weight + 2 × the second + ...) ** 3"


def layer(rng: Generator, size: int) -> tuple:
    """The step matrix is not symmetric, and some sums are exactly 0."""
    step = (draws.adjacency(rng, size) + np.eye(size)) / 2.0 ** rng.integers(3, size=(size, 1))
    n_in, n_out = rng.integers(1, 4, size=2).tolist()
    return step, draws.eighths(rng, (size, n_in), -2, 2), draws.eighths(rng, (n_in, n_out), -1, 1)


def gradient(rng: Generator, size: int) -> tuple:
    step, values, weights = layer(rng, size)
    return step, values, weights, draws.eighths(rng, (size, weights.shape[1]), -2, 2)


def numerical_gradient(rng: Generator, size: int) -> tuple:
    shape = min(size, 3), int(rng.integers(1, 4))
    return Cubed(), draws.eighths(rng, shape, -1, 1), float(rng.choice([0.5, 0.125, 0.001]))
