"""To and from NetworkX."""

import json
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from helpers.core.assembly import assemble
from helpers.core.attributes import listing
from helpers.core.structure import Structure

COLUMNS = "linklab_columns"  # as JSON, because NetworkX's file formats cannot hold lists


def tables(nx_graph: nx.Graph) -> tuple[np.ndarray, pd.DataFrame, list[str]]:
    """The links as pairs of row numbers, the nodes' data indexed by name, and notes."""
    number = {node: place for place, node in enumerate(nx_graph)}
    links = np.array([(number[u], number[v]) for u, v in nx_graph.edges()], int).reshape(-1, 2)
    defaults, nested = nx_graph.graph.get("node_default", {}), set()
    rows: list[dict[Any, Any]] = []
    for _, data in nx_graph.nodes(data=True):
        rows.append({})
        for key, value in (defaults | data).items():
            if isinstance(value, list | tuple | np.ndarray) and all(map(np.isscalar, value)):
                rows[-1].update({f"{key}[{place}]": item for place, item in enumerate(value)})
            elif pd.api.types.is_list_like(value):
                nested.add(str(key))
            else:
                rows[-1][key] = value
    names = pd.Index(list(nx_graph), dtype=object, tupleize_cols=False)
    notes = ["The direction of links is ignored."] if nx_graph.is_directed() else []
    if link_data := {str(key) for *_, data in nx_graph.edges(data=True) for key in data} - {"id"}:
        notes.append(f"Weights and other data on links are ignored: {listing(sorted(link_data))}.")
    if nested:
        notes.append(f"Nested data on nodes is ignored: {listing(sorted(nested))}.")
    return links, pd.DataFrame(rows, index=names, dtype=object), notes


def from_networkx(nx_graph: nx.Graph, label: str | None = None) -> dict[str, Any]:
    """The arguments of `Graph.from_links`. Node data become attributes, with numbers unscaled."""
    if not isinstance(nx_graph, nx.Graph):
        raise TypeError(f"from_networkx takes a NetworkX graph, not {type(nx_graph).__name__}.")
    links, nodes, notes = tables(nx_graph)
    if COLUMNS not in nx_graph.graph or label not in (None, "label"):
        return assemble(links, nodes, label, notes, scale=False)
    # to_networkx made this graph, and recorded its columns and classes in their order.
    ours = json.loads(nx_graph.graph[COLUMNS])
    keys, link_keys = ours["keys"], ours["link_keys"]
    nodes = nodes.reindex(columns=list(dict.fromkeys(["label", *keys, *link_keys, *nodes])))
    added = assemble(links, nodes.drop(columns=keys + link_keys), "label", notes, scale=False)
    own, for_links = (np.nan_to_num(nodes[part].to_numpy(float)) for part in (keys, link_keys))
    attributes = sparse.hstack([sparse.csr_array(own), sparse.csr_array(added["attributes"])])
    classes = list(dict.fromkeys([*ours["classes"], *nodes["label"][added["labels"] >= 0]]))
    return added | {
        "attributes": attributes if ours["sparse"] else attributes.toarray(),
        "labels": pd.Index(classes, dtype=object).get_indexer(nodes["label"]),
        "link_attributes": for_links if link_keys else None,
        "attribute_names": [*ours["attributes"], *added["attribute_names"]],
        "class_names": classes,
    }


def to_networkx(graph: Structure) -> nx.Graph:
    """Convert to NetworkX. A node's data are its `label`, if known, and its attributes by name.

    Sparse attributes leave out their zeros, and a predicted link's probability is its `weight`.
    """
    keys = [str(name) for name in graph.attribute_names]
    if len({*keys, "label"}) <= len(keys):
        keys = [f"{key} ({place})" for place, key in enumerate(keys)]
    is_shared = graph.link_attributes is graph.attributes
    n_link_keys = 0 if is_shared else graph.link_attributes.shape[1]
    link_keys = [f"link attribute {place}" for place in range(n_link_keys)]
    classes = [name.item() if isinstance(name, np.generic) else name for name in graph.class_names]
    data = [{"label": classes[label]} if label >= 0 else {} for label in graph.labels]
    for names, matrix in [(keys, graph.attributes), (link_keys, graph.link_attributes)]:
        if names and sparse.issparse(matrix):
            cells = sparse.coo_array(matrix)
            for node, column, value in zip(cells.row, cells.col, cells.data.tolist(), strict=True):
                data[node][names[column]] = value
        elif names:
            for node_data, row in zip(data, matrix.tolist(), strict=True):
                node_data.update(zip(names, row, strict=True))
    ours = {"keys": keys, "link_keys": link_keys, "classes": classes}
    ours |= {
        "attributes": graph.attribute_names.tolist(),
        "sparse": sparse.issparse(graph.attributes),
    }
    nx_graph = nx.Graph(**{COLUMNS: json.dumps(ours, default=str)})
    nodes = graph.node_names.tolist()
    nx_graph.add_nodes_from(zip(nodes, data, strict=True))
    if len(nx_graph) < len(nodes):
        raise ValueError(
            "NetworkX needs a different name for each node, and some node_names repeat."
        )
    upper = sparse.triu(graph.adjacency, format="coo")
    nx_graph.add_edges_from(
        (nodes[u], nodes[v], {"weight": weight} if weight < 1 else {})
        for u, v, weight in zip(upper.row, upper.col, upper.data.tolist(), strict=True)
    )
    return nx_graph
