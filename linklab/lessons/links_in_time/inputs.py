"""Random inputs for the exercises of the same names."""

import numpy as np
from numpy.random import Generator

from linklab.exercises import draws


def past_rows(rng: Generator, size: int) -> tuple:
    return rng.integers(-1, size, size=size), int(rng.integers(1, size + 1))


def repeat_share(rng: Generator, size: int) -> tuple:
    return _log(rng, size), _log(rng, size)


def decayed_counts(rng: Generator, size: int) -> tuple:
    pairs = _log(rng, size)
    ages = rng.integers(6, size=len(pairs)).astype(float)
    return pairs, ages, rng.choice([0.5, 1, 2, 4]).item(), size + int(rng.integers(2))


def weighted_votes(rng: Generator, size: int) -> tuple:
    minutes = np.triu(rng.choice([1, 4, 9], (size, size)), k=1)
    labels = np.where(draws.mask(rng, size), draws.labels(rng, size), -1)
    weights, power = draws.adjacency(rng, size) * (minutes + minutes.T), rng.choice([0, 0.5, 1, 2])
    return weights, labels, int(labels.max() + rng.integers(1, 3)), power.item()


def _log(rng: Generator, size: int) -> np.ndarray:
    """Rows that repeat, in both directions."""
    links = draws.links(rng, size)
    return rng.permuted(rng.choice(links, size), axis=1)
