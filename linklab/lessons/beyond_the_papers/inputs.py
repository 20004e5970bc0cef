"""Random inputs for the exercises of the same names."""

import numpy as np
from numpy.random import Generator

from linklab.exercises import draws


def step_matrix(rng: Generator, size: int) -> tuple:
    """Every node has a link, since the lesson gives no rule for a degree of 0."""
    path = np.eye(size, k=1) + np.eye(size, k=-1)
    return (np.maximum(draws.adjacency(rng, size), path),)


def smooth(rng: Generator, size: int) -> tuple:
    adjacency = draws.adjacency(rng, size)
    degrees = np.maximum(adjacency.sum(axis=1), 1)
    values = draws.eighths(rng, size if rng.integers(2) else (size, 2), -2, 2)
    return (
        adjacency / np.sqrt(np.outer(degrees, degrees)),
        values,
        draws.eighths(rng, 1, -1, 1).item(),
    )


def best_cut(rng: Generator, size: int) -> tuple:
    return rng.choice(100, size, replace=False) / 100, draws.mask(rng, size)
