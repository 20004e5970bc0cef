"""Random inputs for the exercises of the same names."""

from numpy.random import Generator


def path_weights(rng: Generator, size: int) -> tuple:
    """Some viewers have seen nothing, and some films have no viewer."""
    return ((rng.random((size, rng.integers(2, 6))) < rng.choice([0.2, 0.6])).astype(float),)


def ease_weights(rng: Generator, size: int) -> tuple:
    return *path_weights(rng, size), rng.choice([0.5, 1, 3, 10]).item()


def mean_recall(rng: Generator, size: int) -> tuple:
    """No two scores tie, and every viewer has k films or more left to see."""
    n_films, k = size + 2, int(rng.integers(1, 3))
    roles = rng.choice(["seen", "held out", "neither"], (3, n_films))
    roles[:, :2], roles[0, 0] = "neither", "held out"
    roles = rng.permuted(roles, axis=1)
    scores = rng.choice(200, roles.shape, replace=False) / 100 - 1
    return scores, (roles == "seen").astype(float), (roles == "held out").astype(float), k
