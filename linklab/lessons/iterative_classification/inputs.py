"""Random inputs for the exercises of the same names."""

from numpy.random import Generator

from linklab.exercises import draws


def sweep_in_turn(rng: Generator, size: int) -> tuple:
    evidence, trust = 2 * draws.eighths(rng, size, -1, 1), rng.choice([-0.5, 0, 0.25, 0.5, 1, 1.5])
    labels, known = rng.choice([-1, 1], size), ~draws.mask(rng, size)
    return draws.adjacency(rng, size), evidence, labels, known, trust.item()


sweep_together = sweep_in_turn


def relational_features(rng: Generator, size: int) -> tuple:
    labels = draws.labels(rng, size)
    n_classes = int(labels.max() + rng.integers(1, 3))
    return draws.counts(rng, size) / 2, draws.adjacency(rng, size), labels, n_classes


def stop_reason(rng: Generator, size: int) -> tuple:
    """The newest state may repeat any earlier one, or none."""
    codes = rng.choice(32, size, replace=False)
    codes[-1] = rng.choice([codes[-1], codes[-2], codes[0], rng.choice(codes)])
    return ([tuple(1 if code >> node & 1 else -1 for node in range(5)) for code in codes],)
