"""What a click changes: a setting that lists nodes, or pairs of nodes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.core.checks import as_nodes, as_pairs
from helpers.core.graph import MAX_NODES, Graph


@dataclass(frozen=True)
class Nodes:
    """A click lists a node, and a second click takes it off. `draw` gets a tuple of numbers."""

    action: str  # completes "Click a node to ..."
    most: int | None = None  # past this many, the oldest goes

    def accept(self, name: str, value: Any, n_nodes: int | None) -> tuple:
        nodes = as_nodes(value, n_nodes or MAX_NODES, name)
        if nodes.ndim != 1:
            raise ValueError(f"{name} must be a list of node numbers, such as [0, 3]: {value!r}.")
        return tuple(dict.fromkeys(nodes.tolist()))[-(self.most or 0) :]


@dataclass(frozen=True)
class Pairs:
    """The same for a pair: two nodes in turn, a link, or a cell. The lower node comes first."""

    action: str  # completes "Click two nodes to ..."
    most: int | None = None

    def accept(self, name: str, value: Any, n_nodes: int | None) -> tuple:
        pairs = np.sort(as_pairs(value, n_nodes, name)).tolist()
        return tuple(dict.fromkeys((u, v) for u, v in pairs if u != v))[-(self.most or 0) :]


def flip(labels: np.ndarray, nodes: Any, n_classes: int = 2) -> np.ndarray:
    """The labels with each of these nodes moved on to the next class."""
    labels = np.array(labels, int)
    labels[list(nodes)] = (labels[list(nodes)] + 1) % n_classes
    return labels


def rewire(graph: Graph, pairs: Any) -> Graph:
    """The graph with each of these pairs cut if it is a link, and linked if it is not."""
    if not len(pairs):
        return graph
    links = {(u, v) for u, v in graph.links.tolist()} ^ {(min(pair), max(pair)) for pair in pairs}
    return graph.with_links(sorted(links))
