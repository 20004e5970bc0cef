"""Random inputs for the exercises of the same names."""

from numpy.random import Generator

from linklab.exercises import draws


def adjacency_matrix(rng: Generator, size: int) -> tuple:
    return draws.links(rng, size), size


def same_class_share(rng: Generator, size: int) -> tuple:
    return draws.links(rng, size), draws.labels(rng, size)


chance_share = same_class_share


def p_value(rng: Generator, size: int) -> tuple:
    return draws.eighths(rng, 1, 0, 1).item(), draws.eighths(rng, size, 0, 1)
