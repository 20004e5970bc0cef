"""Random inputs for the exercises of the same names."""

import numpy as np
from numpy.random import Generator

from linklab.exercises import draws


def walk_matrix(rng: Generator, size: int) -> tuple:
    return (draws.adjacency(rng, size),)


def pagerank(rng: Generator, size: int) -> tuple:
    adjacency = _connected(rng, size)
    return adjacency / adjacency.sum(axis=1)[:, None], rng.choice([0.1, 0.15, 0.5, 1]).item()


def deepwalk_matrix(rng: Generator, size: int) -> tuple:
    return _connected(rng, size), int(rng.integers(1, 6))


def _connected(rng: Generator, size: int) -> np.ndarray:
    return np.maximum(draws.adjacency(rng, size), np.eye(size, k=1) + np.eye(size, k=-1))
