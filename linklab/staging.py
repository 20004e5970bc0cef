"""What several lessons need to stage a small graph."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.core.graph import Graph
from helpers.data.generator import generate
from helpers.plots import Network, layout, new_figure, show, spread

# Every setting is named, so that the lessons' pictures do not depend on the generator's defaults.
SMALL: dict[str, Any] = {
    "n_nodes": 120,
    "n_groups": 6,
    "density": 0.06,
    "link_noise": 0.002,
    "group_noise": 0.06,
    "n_group_attributes": 85,
    "n_group_words": 36,
    "n_class_attributes": 10,
    "n_class_words": 4,
}
CLASSES = ["class 0", "class 1"]


@lru_cache(maxsize=64)
def small_graph(homophily: float, class_noise: float, seed: int) -> Graph:
    """Six clusters of about twenty nodes. The links depend on the seed alone."""
    return generate(homophily=homophily, class_noise=class_noise, seed=seed, **SMALL)


def training_graph(homophily: float, class_noise: float, seed: int) -> Graph:
    """A second graph of the same kind, whose seed lies beyond any explorer's."""
    return small_graph(homophily, class_noise, seed + 2**32)


@lru_cache(maxsize=4)
def small_layout(seed: int) -> np.ndarray:
    """Positions for `small_graph`, whatever its homophily and class noise."""
    return spread(layout(small_graph(1, 0, seed)), gap=0.052)


def unfinished(values: ArrayLike, length: int) -> np.ndarray:
    """A curve that stops where the slider has got to, so that it does not give the end away."""
    return np.append(values, np.full(length, np.nan))[:length]


def tally(counts: ArrayLike, names: Iterable[Any]) -> str:
    """Counts by class, for a reader who points at a node.

    >>> tally([2, 0, 1], ["red", "green", "blue"])
    '2 × red + 1 × blue'
    """
    terms = zip(np.asarray(counts), names, strict=True)
    return " + ".join(f"{count:g} × {name}" for count, name in terms if count) or "none"


def class_names(graph: Graph) -> list[str]:
    """The classes' names, with a word before any that is only a number."""
    return [name if isinstance(name, str) else f"class {name}" for name in graph.class_names]


def draw_mixing(
    network: Network, positions: np.ndarray, links: np.ndarray, labels: np.ndarray, **marks: Any
) -> None:
    """Draw the links between classes dashed, and the rest plain."""
    is_same = labels[links[:, 0]] == labels[links[:, 1]]

    def explain(node: int) -> str:
        is_own = (links == node).any(axis=1)
        neighbours = labels[links[is_own].sum(axis=1) - node]
        counts = np.bincount(neighbours, minlength=len(network.class_names))
        return (
            f"Neighbours: {tally(counts, network.class_names)}\n"
            f"Links within its class: {is_same[is_own].sum()} of {is_own.sum()}"
        )

    marks.setdefault("explain", explain)
    network.update(positions, labels, links[is_same], dashed=links[~is_same], **marks)


def lengthwise(graph: Graph) -> np.ndarray:
    """Positions that lay a graph on its long side."""
    places = layout(graph)
    return places @ np.linalg.svd(places - places.mean(axis=0))[2].T


def show_small_graph(graph: Graph, alt: str) -> None:
    """A graph with its nodes numbered."""
    figure = new_figure(height=2.3, width=6)
    key = {"links": "within a class", "dashed": "between classes"}
    network = Network(figure.subplots(), class_names(graph), columns=4, **key)
    draw_mixing(network, lengthwise(graph), graph.links, graph.labels, names=range(graph.n_nodes))
    show(figure, alt)
