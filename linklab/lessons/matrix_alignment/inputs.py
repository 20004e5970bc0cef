"""Random inputs for the exercises of the same names."""

from numpy.random import Generator

from linklab.exercises import draws


def alignment_loss(rng: Generator, size: int) -> tuple:
    attributes = draws.eighths(rng, (size, int(rng.integers(1, 5))), -0.5, 1)
    return draws.adjacency(rng, size), attributes, draws.eighths(rng, attributes.shape[1], -1, 2)


def solve_weights(rng: Generator, size: int) -> tuple:
    return *alignment_loss(rng, size)[:2], rng.choice([0.1, 0.5, 1, 10]).item()


def call_links(rng: Generator, size: int) -> tuple:
    links, others = rng.normal(0.5, rng.uniform(0.05, 0.4), size + 1), rng.normal(0, 0.2, 2 * size)
    return rng.uniform(-0.6, 1.2, 2 * size).round(2), links.round(3), others.round(3)
