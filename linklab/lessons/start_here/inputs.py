"""Random inputs for the exercises of the same names."""

from numpy.random import Generator

from linklab.exercises import draws


def degree(rng: Generator, size: int) -> tuple:
    return [tuple(link) for link in draws.links(rng, size).tolist()], int(rng.integers(size))
