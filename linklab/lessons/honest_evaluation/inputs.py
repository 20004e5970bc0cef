"""Random inputs for the exercises of the same names."""

import numpy as np
from numpy.random import Generator

from linklab.exercises import draws


def auc(rng: Generator, size: int) -> tuple:
    n_links = int(rng.integers(1, size + 1))
    return draws.eighths(rng, n_links, -0.25, 0.5), draws.eighths(rng, size, -0.5, 0.25)


def sample_non_links(rng: Generator, size: int) -> tuple:
    adjacency = np.pad(draws.adjacency(rng, size), (0, 1))
    n_free = np.count_nonzero(np.triu(adjacency == 0, k=1))
    return adjacency, int(rng.integers(1, n_free + 1)), rng


def expected_precision(rng: Generator, size: int) -> tuple:
    recall, alarm_rate = draws.eighths(rng, 1, 0.125, 1).item(), int(rng.integers(20)) / 100
    return recall, alarm_rate, int(rng.integers(1, 10 * size)), int(rng.integers(1, 1000 * size))


def count_leaks(rng: Generator, size: int) -> tuple:
    train = draws.links(rng, size)
    listed_twice = train[rng.random(len(train)) < 0.3, ::-1]
    return np.concatenate([train, listed_twice]), draws.links(rng, size)
