"""Random inputs for the exercises of the same names."""

from numpy.random import Generator

from linklab.exercises import draws


def common_neighbours(rng: Generator, size: int) -> tuple:
    return (draws.adjacency(rng, size),)


adamic_adar = jaccard = common_neighbours


def pair_features(rng: Generator, size: int) -> tuple:
    return draws.counts(rng, size).astype(float), draws.labels(rng, size), draws.links(rng, size)


def precision_recall(rng: Generator, size: int) -> tuple:
    return draws.mask(rng, size), ~draws.mask(rng, size)
