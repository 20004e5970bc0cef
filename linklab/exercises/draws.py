"""Parts for the exercises' random inputs. They are awkward on purpose, and short to read."""

import numpy as np
from numpy.random import Generator


def adjacency(rng: Generator, n_nodes: int) -> np.ndarray:
    """A symmetric matrix of 0.0 and 1.0 with at least one link. Nodes are often isolated."""
    upper = np.triu(rng.random((n_nodes, n_nodes)) < rng.choice([0.1, 0.3, 0.6]), k=1)
    first, second = np.sort(rng.choice(n_nodes, 2, replace=False))
    upper[first, second] = True
    return (upper | upper.T).astype(float)


def links(rng: Generator, n_nodes: int) -> np.ndarray:
    """Each link of such a graph once, in any order and either way round."""
    pairs = np.argwhere(np.triu(adjacency(rng, n_nodes)))
    return rng.permuted(rng.permutation(pairs), axis=1)


def labels(rng: Generator, n_nodes: int) -> np.ndarray:
    """Two to four classes, some of which may be empty."""
    return rng.integers(rng.integers(2, 5), size=n_nodes)


def mask(rng: Generator, size: int) -> np.ndarray:
    """True at one place or more, and sometimes at all."""
    chosen = rng.random(size) < rng.choice([0.2, 0.5, 0.8])
    chosen[rng.integers(size)] = True
    return chosen


def eighths(rng: Generator, shape: int | tuple[int, ...], low: float, high: float) -> np.ndarray:
    """Numbers that often tie, and whose sums have no rounding error to break a tie."""
    return rng.integers(round(8 * low), round(8 * high), size=shape, endpoint=True) / 8


def counts(rng: Generator, n_rows: int) -> np.ndarray:
    """A table of small counts in which no row is all zero."""
    table = rng.integers(4, size=(n_rows, rng.integers(2, 6)))
    table[:, 0] += ~table.any(axis=1)
    return table
