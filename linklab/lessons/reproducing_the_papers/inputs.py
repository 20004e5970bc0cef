"""Random inputs for the exercises of the same names."""

import numpy as np
from numpy.random import Generator

from linklab.exercises import draws


def table_error(rng: Generator, size: int) -> tuple:
    return rng.random(size).round(2), rng.random(size).round(2)


paired_margin = table_error


def is_comparable(rng: Generator, size: int) -> tuple:
    """No end is at zero, so that a test of significance is one mistake, with `<` or with `<=`."""
    low, high = np.sort(rng.choice([-1, 1], 2) * draws.eighths(rng, 2, 0.125, 0.5)).tolist()
    return low, high, rng.choice([0.25, 0.375, 0.5]).item()


def tuned_score(rng: Generator, size: int) -> tuple:
    """No two validation scores tie, since the lesson does not say which would win."""
    shape = (size, int(rng.integers(2, 6)))
    return rng.choice(100, shape, replace=False) / 100, rng.random(shape).round(2)
