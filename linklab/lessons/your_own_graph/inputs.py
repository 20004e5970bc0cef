"""Random inputs for the exercises of the same names."""

import numpy as np
from numpy.random import Generator

from linklab.exercises import draws


def clean_links(rng: Generator, size: int) -> tuple:
    names = rng.choice(
        ["7", "007", "10", "9", "NA", "a", "A", "a b", "ab"], 2 + size // 2, replace=False
    )
    forms = ["{}", "{}", " {}", "{} "]
    cells = [str(rng.choice(forms)).format(name) for name in rng.choice(names, 2 * size)]
    return (list(zip(cells[:size], cells[size:], strict=True)),)


def coverage_and_accuracy(rng: Generator, size: int) -> tuple:
    confidence = draws.eighths(rng, size, 0.25, 1)
    return confidence, ~draws.mask(rng, size), rng.choice(confidence).item()


def friends_evidence(rng: Generator, size: int) -> tuple:
    shares = draws.eighths(rng, 2, 0.125, 0.875)
    counts = rng.integers(4, size=(size, 2)).astype(rng.choice(["int64", "float64"]))
    return counts, np.column_stack([shares, 1 - shares])
