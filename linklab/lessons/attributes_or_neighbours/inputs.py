"""Random inputs for the exercises of the same names."""

import numpy as np
from numpy.random import Generator

from linklab.exercises import draws


def copy_the_left(labels: np.ndarray) -> np.ndarray:
    """It gives each unknown node the label of the node before it."""
    return np.where(labels == -1, np.roll(labels, 1), labels)


def hidden_accuracy(rng: Generator, size: int) -> tuple:
    return draws.labels(rng, size), draws.labels(rng, size), ~draws.mask(rng, size)


def vote_sweep(rng: Generator, size: int) -> tuple:
    return draws.adjacency(rng, size), draws.eighths(rng, size, 0, 1), ~draws.mask(rng, size)


def majority_right(rng: Generator, size: int) -> tuple:
    return draws.eighths(rng, 1, 0, 1).item(), 2 * int(rng.integers(size)) + 1


def cross_validate(rng: Generator, size: int) -> tuple:
    labels = rng.integers(2, size=size + 2)
    labels[rng.choice(size + 2, size // 3, replace=False)] = -1
    known = rng.permutation(np.flatnonzero(labels >= 0))
    return copy_the_left, labels, np.array_split(known, rng.integers(2, 4))
