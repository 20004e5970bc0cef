"""Graphs whose labels depend on combinations of neighbours' values."""

import numpy as np

from helpers import Graph


def minesweeper(side=100, seed=0):
    """A grid in which a fifth of the cells are mines, after Platonov et al. (2023).

    A cell touches eight others. Half of the cells show how many of those are mines, one-hot.
    """
    rng, cells = np.random.default_rng(seed), np.arange(side**2).reshape(side, side)
    touching = [
        (cells[:, :-1], cells[:, 1:]),
        (cells[:-1], cells[1:]),
        (cells[:-1, :-1], cells[1:, 1:]),
        (cells[:-1, 1:], cells[1:, :-1]),
    ]
    links = np.vstack([np.column_stack([u.ravel(), v.ravel()]) for u, v in touching])
    is_mine = 1 * (rng.random(side**2) < 0.2)
    counts = (Graph.from_links(links).adjacency @ is_mine).astype(int)
    shown = np.where(rng.random(side**2) < 0.5, counts, 9)
    return Graph.from_links(links, attributes=np.eye(10)[shown], labels=is_mine)


def products(n_nodes=5_000, seed=0):
    """Random links. The label is the sign of a sum of products, so no value tells it alone."""
    rng = np.random.default_rng(seed)
    links, values = rng.integers(n_nodes, size=(3 * n_nodes, 2)), rng.normal(size=(n_nodes, 4))
    around = Graph.from_links(links, n_nodes).adjacency @ values
    score = around[:, 0] * around[:, 1] + 2 * values[:, 2] * around[:, 3]
    labels = 1 * (score + rng.normal(size=n_nodes) > 0)
    return Graph.from_links(links, attributes=values, labels=labels)
