"""Graph, the one data type."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from helpers.core import checks
from helpers.core.checks import read_only
from helpers.core.pairs import distinct, is_among
from helpers.core.rows import Rows
from helpers.core.structure import Structure
from helpers.core.structure import likeliest as likeliest
from helpers.core.summary import summary_html, summary_text

if TYPE_CHECKING:
    import networkx as nx

MAX_NODES = 20_000_000
BY_NODE = [
    "attributes",
    "link_attributes",
    "labels",
    "beliefs",
    "node_names",
    "display_names",
    "sides",
]


class Graph(Structure):
    """An immutable, sparse graph, which remembers the rows that it was made from.

    `adjacency` and `links` are undirected, without weights, self-loops or repeats. To hide
    something from a model, make a graph without it.

    >>> graph = Graph.from_links([(0, 1), (1, 0), (1, 2)], labels=[0, -1, 1])
    >>> graph.n_nodes, graph.n_links, graph.degrees.tolist()
    (3, 2, [1, 2, 1])
    """

    @classmethod
    def from_links(
        cls,
        links: ArrayLike,
        n_nodes: int | None = None,
        attributes: Any = None,
        labels: ArrayLike | None = None,
        link_attributes: Any = None,
        *,
        weights: ArrayLike | None = None,
        times: ArrayLike | None = None,
        directed: bool = False,
        sides: ArrayLike | None = None,
        node_names: Iterable[Any] | None = None,
        attribute_names: Iterable[Any] | None = None,
        class_names: Iterable[Any] | None = None,
        display_names: Iterable[Any] | None = None,
        notes: Iterable[str] = (),
        origin: Mapping[str, Any] | None = None,
    ) -> Graph:
        """Make a graph from pairs of node numbers, or of `node_names`. Self-loops are dropped.

        `weights` and `times` have a value for each row, and repeated rows add up. `sides` has 0 or
        1 for each node, such as users and items.
        """
        node_names = None if node_names is None else list(node_names)
        if n_nodes is None:
            n_nodes = _count_nodes(links, [attributes, labels, link_attributes, node_names, sides])
        checks.check_count("n_nodes", n_nodes, 0, MAX_NODES)
        n_nodes = int(n_nodes)
        if attribute_names is None:
            attribute_names = getattr(attributes, "columns", None)
        attributes = np.empty((n_nodes, 0)) if attributes is None else attributes
        attributes = checks.as_matrix(attributes, n_nodes, "attributes")
        if link_attributes is not None:
            link_attributes = checks.as_matrix(link_attributes, n_nodes, "link_attributes")
        labels = checks.as_labels(np.full(n_nodes, -1) if labels is None else labels, n_nodes)
        if class_names is None:
            checks.check_range("The highest label", int(labels.max(initial=-1)), -1, MAX_NODES)
            class_names = range(labels.max(initial=-1) + 1)
        class_names = list(class_names)
        if display_names is not None:
            display_names = checks.as_names(display_names, n_nodes, "display_names")
        graph = cls(
            adjacency=sparse.csr_array((n_nodes, n_nodes)),
            attributes=attributes,
            link_attributes=attributes if link_attributes is None else link_attributes,
            labels=labels,
            beliefs=None,
            node_names=checks.as_names(node_names, n_nodes, "node_names"),
            attribute_names=checks.as_names(
                attribute_names, attributes.shape[1], "attribute_names"
            ),
            class_names=checks.as_names(class_names, len(class_names), "class_names"),
            notes=tuple(notes),
            directed=bool(directed),
            sides=None if sides is None else checks.as_sides(sides, n_nodes),
            display_names=display_names,
            origin=dict(origin or {}),
        )
        rows = Rows.checked(graph.as_pairs(links, "links"), weights, times)
        graph = graph.with_rows(rows).with_labels(labels)
        return graph if _rows_say_more(graph, rows) else replace(graph, rows=None)

    @classmethod
    def from_networkx(cls, nx_graph: nx.Graph, label: str | None = None, **options: Any) -> Graph:
        """Convert any NetworkX graph. `label` names the node data to predict.

        `weight`, `time`, `sides`, `directed`, `unknown` and `attributes` are as in `read_graph`.
        """
        from helpers.core.tables.conversion import from_networkx  # NetworkX is slow to import

        return cls.from_links(**from_networkx(nx_graph, label, **options))

    def to_networkx(self) -> nx.Graph:
        """Convert to NetworkX, with labels and attributes as node data."""
        from helpers.core.tables.conversion import to_networkx

        return to_networkx(self)

    def with_labels(self, labels: ArrayLike) -> Graph:
        """The same graph with these labels in place of its own."""
        labels = checks.as_labels(labels, self.n_nodes)
        n_classes = int(labels.max(initial=-1)) + 1
        if self.n_classes == 0:
            names = checks.as_names(None, n_classes, "class_names")
            return replace(self, labels=labels, class_names=names)
        if n_classes > self.n_classes:
            raise ValueError(
                f"labels include {n_classes - 1}, but the graph has {self.n_classes} classes, "
                "numbered from 0. Give Graph.from_links class_names for all of them."
            )
        return replace(self, labels=labels)

    def with_beliefs(self, beliefs: ArrayLike | None) -> Graph:
        """The same graph with these class probabilities. A row of zeros means no guess."""
        if beliefs is None:
            return replace(self, beliefs=None)
        matrix = checks.as_matrix(np.asarray(beliefs), self.n_nodes, "beliefs")
        if matrix.shape[1] != self.n_classes or matrix.min(initial=0) < 0:
            raise ValueError(
                f"beliefs must be probabilities of shape ({self.n_nodes}, {self.n_classes}), "
                "one column a class."
            )
        return replace(self, beliefs=matrix)

    def with_links(self, links: Any, weights: ArrayLike | None = None) -> Graph:
        """The same graph with these links in place of its own, and optional probabilities.

        A link that stays keeps its rows, in both directions. One that goes takes them with it.
        """
        pairs = self.as_pairs(links, "links")
        graph = replace(self, adjacency=_adjacency(pairs, weights, self.n_nodes, self.sides))
        if self.rows is None:
            return graph
        new = pairs[~self.has_links(pairs) & graph.has_links(pairs)]
        new = new[np.unique(self.keys(new), return_index=True)[1]]
        return replace(graph, rows=self.rows.take(graph.has_links(self.rows.pairs)).plus(new))

    def without_links(self, pairs: Any) -> Graph:
        """The same graph with no trace of these pairs. If it is directed, their reverses stay."""
        hidden = distinct(self.keys(self.as_pairs(pairs)))
        if self.rows is None:
            stays = ~is_among(self.keys(self.links), hidden)
            chances = sparse.triu(self.adjacency, format="csr").data
            return self.with_links(
                self.links[stays], None if chances.min(initial=1) == 1 else chances[stays]
            )
        return self.with_rows(self.rows.take(~is_among(self.keys(self.rows.pairs), hidden)))

    def with_rows(self, rows: Rows) -> Graph:
        """The same nodes, linked by these rows alone: `graph.with_rows(graph.rows.take(mask))`."""
        adjacency = _adjacency(rows.pairs, None, self.n_nodes, self.sides)
        return replace(self, adjacency=adjacency, rows=rows)

    def subgraph(self, nodes: ArrayLike) -> Graph:
        """The given nodes (numbers, names or a mask), renumbered in order, and their links."""
        if np.asarray(nodes).dtype == bool:
            if np.shape(nodes) != (self.n_nodes,):
                raise ValueError(f"A mask of nodes must have shape ({self.n_nodes},).")
            nodes = np.flatnonzero(nodes)
        nodes = self.node_numbers(nodes)
        if nodes.ndim != 1 or np.bincount(nodes).max(initial=0) > 1:
            raise ValueError("nodes must be a flat list that holds each node at most once.")
        parts: dict[str, Any] = {
            name: read_only(part[nodes])
            for name in BY_NODE
            if (part := getattr(self, name)) is not None
        }
        if self.link_attributes is self.attributes:
            parts["link_attributes"] = parts["attributes"]
        rows = self.rows
        if rows is not None:
            renumbered = np.full(self.n_nodes, -1)
            renumbered[nodes] = np.arange(len(nodes))
            rows = replace(rows, pairs=renumbered[rows.pairs])
            rows = rows.take(rows.pairs.min(axis=1) >= 0)
        adjacency = read_only(self.adjacency[nodes][:, nodes].sorted_indices())
        return replace(self, adjacency=adjacency, rows=rows, **parts)

    def __repr__(self) -> str:
        return f"Graph({self.n_nodes} nodes, {self.n_links} links)"

    def __str__(self) -> str:
        return summary_text(self)

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        return summary_html(self)


def _count_nodes(links: ArrayLike, tables: list[Any]) -> int:
    """The rows of the first table that was given, or else enough nodes for the links."""
    for table in tables:
        if hasattr(table, "__len__"):
            return table.shape[0] if sparse.issparse(table) else len(table)
    return int(checks.as_pairs(links, None, "links").max(initial=-1)) + 1


def _rows_say_more(graph: Graph, rows: Rows) -> bool:
    """False for a plain list of links, whether each is listed once or once in each direction."""
    if graph.directed or rows.times is not None or (rows.weights != 1).any():
        return True
    if len(rows) != 2 * graph.n_links:
        return len(rows) > graph.n_links
    return graph.n_links > 0 and len(distinct(rows.pairs @ [graph.n_nodes, 1])) < len(rows)


def _adjacency(
    pairs: np.ndarray, weights: ArrayLike | None, n_nodes: int, sides: np.ndarray | None
) -> sparse.csr_array:
    """The symmetric matrix of the links. A repeated link keeps its highest weight."""
    low = np.minimum(pairs[:, 0], pairs[:, 1]).astype(np.int32)
    high = np.maximum(pairs[:, 0], pairs[:, 1]).astype(np.int32)
    values = np.ones(len(pairs)) if weights is None else np.asarray(weights, dtype=float)
    if values.shape != (len(pairs),) or not ((values >= 0) & (values <= 1)).all():
        raise ValueError(f"weights must be {len(pairs)} probabilities from 0 to 1, one a link.")
    keep = np.flatnonzero((low != high) & (values > 0))
    if sides is not None and len(odd := keep[sides[low[keep]] == sides[high[keep]]]):
        raise ValueError(
            f"The link {pairs[odd[0]].tolist()} joins two nodes of one side. "
            "Every link must cross, or else the graph must be made without sides."
        )
    if weights is not None:
        keep = keep[np.argsort(-values[keep], kind="stable")]
        keep = keep[np.unique(low[keep] * np.int64(n_nodes) + high[keep], return_index=True)[1]]
    upper = sparse.csr_array((values[keep], (low[keep], high[keep])), shape=(n_nodes, n_nodes))
    np.minimum(upper.data, 1, out=upper.data)
    return read_only(upper + upper.T)
