"""The `graph=` of an explorer: any graph, cut down to what one picture can show."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from helpers.core.graph import Graph
from helpers.data.datasets import load_dataset
from helpers.plots.layouts import sample_nodes


@dataclass(frozen=True)
class Data:
    """Lets an explorer take `graph=`, a Graph or a data set's name, and says what it needs."""

    default: str | None = None  # None if the explorer makes a graph of its own
    classes: int = 0  # if not 0, every node needs a label, from at most this many classes
    attributes: bool = False  # whether the nodes need attributes
    most_nodes: int | None = 150

    def load(self, given: Any) -> tuple[Graph | None, str]:
        """The graph to work on, and a note if that is not the whole of what was given."""
        if given is None:
            return None, ""
        graph = whole = load_dataset(given) if isinstance(given, str) else given
        if not isinstance(graph, Graph):
            raise TypeError(
                f"graph must be a Graph or a data set's name, not a {type(given).__name__}. "
                "Make a Graph with read_graph or Graph.from_networkx."
            )
        if self.attributes and not graph.attributes.shape[1]:
            raise ValueError('This explorer needs a graph with attributes, such as "cora".')
        reasons = []
        if self.classes:
            graph = _labelled(graph, self.classes)
            if graph.n_nodes < whole.known.sum():
                reasons += [f"the {self.classes} largest classes"]
            elif graph.n_nodes < whole.n_nodes:
                reasons += ["those with a label"]
        if self.most_nodes and graph.n_nodes > self.most_nodes:
            graph = _sample(graph, self.most_nodes, graph.n_classes if self.classes else 0)
            reasons += ["a few neighbourhoods"]
        if not graph.n_links:
            raise ValueError("This explorer needs a graph with links among the nodes it shows.")
        share = f"The picture and its numbers cover {graph.n_nodes:,} of {whole.n_nodes:,} nodes"
        return graph, f"{share}: {' in '.join(reasons[::-1])}." if reasons else ""


def _sample(graph: Graph, size: int, n_classes: int) -> Graph:
    """A few neighbourhoods, and the best-linked node of any class that they would leave out."""
    nodes = sample_nodes(graph, size)
    missing = np.setdiff1d(np.arange(n_classes), graph.labels[nodes[: size - n_classes]])
    hubs = [int(np.argmax((graph.labels == label) * (graph.degrees + 1))) for label in missing]
    return graph.subgraph(sorted(list(dict.fromkeys([*hubs, *nodes]))[:size]))


def _labelled(graph: Graph, most: int) -> Graph:
    """The nodes of the largest classes, with those classes numbered from 0."""
    sizes = np.bincount(graph.labels[graph.known])
    kept = np.sort(np.argsort(-sizes, kind="stable")[: min(most, np.count_nonzero(sizes))])
    if len(kept) < 2:
        raise ValueError('This explorer needs labels of two classes or more, as "karate" has.')
    part = graph.subgraph(np.isin(graph.labels, kept))
    labels = np.searchsorted(kept, part.labels)
    return replace(part, class_names=graph.class_names[kept], beliefs=None).with_labels(labels)
