"""What several lessons need to stage a small graph."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from helpers.core.graph import Graph
from helpers.data.small import small_graph
from helpers.plots import Network, layout, new_figure, show


@lru_cache(maxsize=4)
def small_layout(seed: int) -> np.ndarray:
    """Positions for `small_graph`, whatever its homophily and class noise."""
    return spread(layout(small_graph(1, 0, seed)), gap=0.052)


def unfinished(values: ArrayLike, length: int) -> np.ndarray:
    """A curve that stops where the slider has got to, so that it does not give the end away."""
    return np.append(values, np.full(length, np.nan))[:length]


def spread(positions: np.ndarray, gap: float) -> np.ndarray:
    """Push apart nodes that are closer than this share of the picture, so that each can be seen."""
    places = positions / np.ptp(positions, axis=0) @ [1, 1j]
    for _ in range(40):
        offsets = places[:, None] - places
        distances = np.maximum(np.abs(offsets), 1e-9)
        places = places + (offsets / distances * np.maximum(gap - distances, 0)).sum(axis=1) / 2
    return np.column_stack([places.real, places.imag])


def draw_mixing(
    network: Network,
    positions: np.ndarray,
    links: np.ndarray,
    labels: np.ndarray,
    names: range = range(0),
) -> None:
    """Draw the links between classes dashed, and the rest plain."""
    is_same = labels[links[:, 0]] == labels[links[:, 1]]
    network.update(positions, labels, links[is_same], dashed=links[~is_same], names=names)


def show_small_graph(graph: Graph, alt: str) -> None:
    """A graph with its nodes numbered."""
    figure = new_figure(height=2.3, width=6)
    names = [name if isinstance(name, str) else f"class {name}" for name in graph.class_names]
    key = {"links": "within a class", "dashed": "between classes"}
    network = Network(figure.subplots(), names, columns=4, **key)
    places = layout(graph)
    places = places @ np.linalg.svd(places - places.mean(axis=0))[2].T  # lay it on its long side
    draw_mixing(network, places, graph.links, graph.labels, range(graph.n_nodes))
    show(figure, alt)
