"""Which nodes to draw, and where."""

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import breadth_first_order
from scipy.spatial import KDTree

from helpers.core.graph import Graph

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def layout(graph: Graph, seed: int = 0) -> np.ndarray:
    """A position for each node, linked nodes close together. Slow: keep it, and reuse it."""
    springs = nx.empty_graph(graph.n_nodes)
    springs.add_edges_from(graph.links.tolist())
    # A weak spring to an unseen hub stops isolated nodes from flying off and squashing the rest.
    springs.add_edges_from((("hub", node) for node in range(graph.n_nodes)), weight=0.15)
    places = nx.spring_layout(springs, seed=seed, iterations=80)
    positions = np.array([places[node] for node in range(graph.n_nodes)])
    return spread(positions, gap=0.7 / np.sqrt(graph.n_nodes))


def spread(places: np.ndarray, gap: float) -> np.ndarray:
    """Nudge apart nodes that are closer than this share of the picture, so that each shows."""
    places = (places - places.min(axis=0)) / np.ptp(places, axis=0).clip(1e-9)
    for _ in range(40):
        first, second = KDTree(places).query_pairs(gap, output_type="ndarray").T
        offsets = places[first] - places[second]
        push = 0.3 * offsets * (gap / np.hypot(*offsets.T).clip(1e-9) - 1)[:, None]
        np.add.at(places, first, push)
        np.add.at(places, second, -push)
    return places


def sunflower(groups: ArrayLike) -> np.ndarray:
    """A position for each node, whatever its links: an evenly filled disc for each group.

    The discs stand in a ring, and two stand side by side. `sunflower([0] * n)` is one disc.
    """
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    ring = 1.2 / np.sin(np.pi / max(len(sizes), 2))  # just wide enough to keep the discs apart
    places = -ring * np.exp(2j * np.pi * groups / len(sizes))
    for group, size in enumerate(sizes):
        turns = np.arange(size)
        places[groups == group] += np.sqrt((turns + 0.5) / size) * np.exp(1j * GOLDEN_ANGLE * turns)
    return np.column_stack([places.real, places.imag])


def sample_nodes(graph: Graph, size: int = 150) -> np.ndarray:
    """Every node of a small graph; of a large one, the surroundings of a few linked nodes."""
    if graph.n_nodes <= size:
        return np.arange(graph.n_nodes)
    shuffled = np.random.default_rng(0).permutation(graph.n_nodes)
    starts = shuffled[np.argsort(graph.degrees[shuffled] == 0, kind="stable")]
    chosen: dict[int, None] = {}
    for start in starts:
        if start not in chosen:
            chosen |= dict.fromkeys(breadth_first_order(graph.adjacency, start)[0][: size // 5])
        if len(chosen) >= size:
            break
    return np.array(list(chosen)[:size])
