"""Pairs of nodes as single numbers, so that sets of pairs are sorted arrays."""

import numpy as np


def count_pairs(n_nodes: int) -> int:
    """The number of unordered pairs of different nodes."""
    return n_nodes * (n_nodes - 1) // 2


def pair_keys(pairs: np.ndarray, n_nodes: int) -> np.ndarray:
    """Number the pairs (0, 1), (0, 2), ... (1, 2), ... from 0, whichever end comes first."""
    low = np.minimum(pairs[:, 0], pairs[:, 1]).astype(np.int64, copy=False)
    high = np.maximum(pairs[:, 0], pairs[:, 1])
    return _first_key(low, n_nodes) + high - low - 1


def key_pairs(keys: np.ndarray, n_nodes: int) -> np.ndarray:
    """The pair that each key stands for, with its lower node first."""
    starts = _first_key(np.arange(n_nodes), n_nodes)
    low = np.searchsorted(starts, keys, side="right") - 1
    return np.column_stack([low, keys - starts[low] + low + 1])


def distinct(keys: np.ndarray) -> np.ndarray:
    """Each key once, in order. Several times faster than np.unique, which hashes."""
    keys = np.sort(keys)
    return keys[np.diff(keys, prepend=-1) > 0]


def distinct_pairs(pairs: np.ndarray, n_nodes: int) -> np.ndarray:
    """Each pair of different nodes once, lower node first, in order."""
    return key_pairs(distinct(pair_keys(pairs[pairs[:, 0] != pairs[:, 1]], n_nodes)), n_nodes)


def is_among(keys: np.ndarray, sorted_keys: np.ndarray) -> np.ndarray:
    """Whether each key is one of the sorted keys."""
    return np.append(sorted_keys, -1)[np.searchsorted(sorted_keys, keys)] == keys


def sample_pairs(
    n_nodes: int, size: int, excluded: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Draw so many different pairs, or all there are, uniformly from those not excluded."""
    taken = distinct(pair_keys(excluded, n_nodes))
    return key_pairs(sample_keys(count_pairs(n_nodes), size, taken, rng), n_nodes)


def sample_keys(count: int, size: int, taken: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Draw so many different numbers below the count, but none of the sorted `taken`."""
    n_free = count - len(taken)
    ranks = np.arange(n_free) if size >= n_free else rng.choice(n_free, size, replace=False)
    ranks.sort()
    # Step each rank over the taken keys below it. No draw is rejected, however full the graph.
    skipped = np.searchsorted(taken - np.arange(len(taken)), ranks, side="right")
    return ranks + skipped


def _first_key(node: np.ndarray, n_nodes: int) -> np.ndarray:
    return node * (2 * n_nodes - node - 1) // 2
