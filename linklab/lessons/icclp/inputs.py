"""Random inputs for the exercises of the same names."""

import numpy as np
from numpy.random import Generator

from linklab.exercises import draws


def link_step(rng: Generator, size: int) -> tuple:
    """Similarities lie near the two cuts but never on one, where rounding would decide."""
    upper = np.triu(0.705 + rng.integers(29, size=(size, size)) / 100, k=1)
    return upper + upper.T + np.eye(size), draws.labels(rng, size)


def alternate(rng: Generator, size: int) -> tuple:
    allowed, known = draws.adjacency(rng, size) > 0, draws.adjacency(rng, size) > 0

    def classify(links: np.ndarray) -> np.ndarray:
        """A node's label is its number of links, modulo 3."""
        return np.count_nonzero(links, axis=1) % 3

    def predict_links(labels: np.ndarray) -> np.ndarray:
        return allowed & (np.equal.outer(labels, labels))

    pairs = np.argwhere(np.triu(allowed)).tolist()
    predict_links.__doc__ = f"It links those of {pairs} whose labels match."
    return classify, predict_links, known, int(rng.integers(1, 5))


def soft_same_label(rng: Generator, size: int) -> tuple:
    n_classes, n_votes = rng.integers(2, 5), rng.choice([1, 4, 10])
    return (rng.multinomial(n_votes, np.ones(n_classes) / n_classes, size) / n_votes,)
