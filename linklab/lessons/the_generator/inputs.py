"""Random inputs for the exercises of the same names."""

import numpy as np
from numpy.random import Generator

from linklab.exercises import draws


def word_chances(rng: Generator, size: int) -> tuple:
    n_groups = int(rng.integers(1, 6))
    return int(rng.integers(n_groups)), n_groups, size, draws.eighths(rng, 1, 0, 1).item()


def cosine_similarity(rng: Generator, size: int) -> tuple:
    return (draws.counts(rng, size).astype(rng.choice(["int64", "float64"])),)


def flip_pairs(rng: Generator, size: int) -> tuple:
    return draws.adjacency(rng, size).astype(int), rng.choice([0, 0.1, 0.5, 1]).item(), rng


def choose_class(rng: Generator, size: int) -> tuple:
    sizes = rng.integers(3 * size, size=rng.integers(2, 5)) * rng.integers(2) + rng.integers(2)
    sizes[rng.integers(len(sizes))] = rng.integers(3)
    votes = rng.integers(np.minimum(sizes, 3) + 1)
    return (votes, sizes) if rng.integers(2) else (votes.astype(float), sizes.astype(float))
