"""To and from NetworkX."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from helpers.core.structure import Structure
from helpers.core.tables.assembly import assemble
from helpers.core.tables.parts import Choices, Parts
from helpers.core.tables.text import listing

COLUMNS = "linklab_columns"  # as JSON, because NetworkX's file formats cannot hold lists


def flat_table(records: Iterable[Mapping[Any, Any]], notes: list[str]) -> pd.DataFrame:
    """A row for each record. A list of numbers becomes columns, and deeper data is left out."""
    rows: list[dict[Any, Any]] = []
    nested = set()
    for record in records:
        rows.append({})
        for key, value in record.items():
            if isinstance(value, str | float | int) or not pd.api.types.is_list_like(value):
                rows[-1][key] = value
            elif isinstance(value, list | tuple | np.ndarray) and all(map(np.isscalar, value)):
                rows[-1].update({f"{key}[{place}]": item for place, item in enumerate(value)})
            else:
                nested.add(str(key))
    notes += [f"Nested data is ignored: {listing(sorted(nested))}."] * bool(nested)
    return pd.DataFrame(rows, index=np.arange(len(rows)) + 1, dtype=object)


def tables(nx_graph: nx.Graph) -> tuple[Parts, pd.DataFrame]:
    """The links, as pairs of row numbers with their data, and the nodes' data by name."""
    number = {node: place for place, node in enumerate(nx_graph)}
    edges = list(nx_graph.edges(data=True))
    parts = Parts(np.array([(number[u], number[v]) for u, v, _ in edges], int).reshape(-1, 2))
    parts.both_ways = not nx_graph.is_directed()
    defaults = [nx_graph.graph.get(f"{kind}_default", {}) for kind in ("node", "edge")]
    nodes = flat_table((defaults[0] | data for _, data in nx_graph.nodes(data=True)), parts.notes)
    columns = flat_table((defaults[1] | data for *_, data in edges), parts.notes)
    parts.columns = columns.drop(columns="id", errors="ignore")
    return parts, nodes.set_axis(pd.Index(list(nx_graph), dtype=object, tupleize_cols=False))


def from_networkx(nx_graph: nx.Graph, label: str | None = None, **options: Any) -> dict[str, Any]:
    """The arguments of `Graph.from_links`. Node data become attributes, with numbers unscaled."""
    if not isinstance(nx_graph, nx.Graph):
        raise TypeError(f"from_networkx takes a NetworkX graph, not {type(nx_graph).__name__}.")
    choices = Choices(label, **{"directed": nx_graph.is_directed(), "scale": False} | options)
    parts, nodes = tables(nx_graph)
    if COLUMNS not in nx_graph.graph or label not in (None, "label") or "attributes" in options:
        return assemble(parts, nodes, choices)
    # to_networkx made this graph, and recorded its columns and classes in their order.
    ours = json.loads(nx_graph.graph[COLUMNS])
    keys, link_keys = ours["keys"], ours["link_keys"]
    nodes = nodes.reindex(columns=list(dict.fromkeys(["label", *keys, *link_keys, *nodes])))
    choices = replace(choices, label="label", unknown=choices.unknown or [])
    if ours.get("sides") and choices.sides == "auto":
        choices = replace(choices, sides="bipartite")
    added = assemble(parts, nodes.drop(columns=keys + link_keys), choices)
    own, for_links = (np.nan_to_num(nodes[part].to_numpy(float)) for part in (keys, link_keys))
    attributes = sparse.hstack([sparse.csr_array(own), sparse.csr_array(added["attributes"])])
    classes = list(dict.fromkeys([*ours["classes"], *nodes["label"][added["labels"] >= 0]]))
    return added | {
        "attributes": attributes if ours["sparse"] else attributes.toarray(),
        "labels": pd.Index(classes, dtype=object).get_indexer(nodes["label"]),
        "link_attributes": for_links if link_keys else None,
        "attribute_names": [*ours["attributes"], *added["attribute_names"]],
        "class_names": classes,
        "display_names": nodes["name"].fillna("")
        if ours.get("names")
        else added.get("display_names"),
        "origin": ours.get("origin", {}),
    }


def to_networkx(graph: Structure) -> nx.Graph:
    """Convert to NetworkX. A node's data are its `label`, if known, and its attributes by name.

    Its side is `bipartite`, and its display name is `name`. Sparse attributes leave out zeros.
    """
    keys = [str(name) for name in graph.attribute_names]
    extras: dict[str, Any] = {"bipartite": graph.sides, "name": graph.display_names}
    extras = {key: values for key, values in extras.items() if values is not None}
    if len({*keys, *extras, "label"}) <= len(keys) + len(extras):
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
    for key, values in extras.items():
        for node_data, value in zip(data, values.tolist(), strict=True):
            node_data[key] = value
    ours: dict[str, Any] = {"keys": keys, "link_keys": link_keys, "classes": classes}
    ours |= {
        "attributes": graph.attribute_names.tolist(),
        "sparse": sparse.issparse(graph.attributes),
        "sides": "bipartite" in extras,
        "names": "name" in extras,
        "origin": dict(graph.origin),
    }
    pairs, link_data = _link_data(graph)
    repeats = len(pairs) > len(graph.known_pairs)
    kind = [[nx.Graph, nx.DiGraph], [nx.MultiGraph, nx.MultiDiGraph]][repeats][graph.directed]
    nx_graph = kind(**{COLUMNS: json.dumps(ours, default=str)})
    nodes = graph.node_names.tolist()
    nx_graph.add_nodes_from(zip(nodes, data, strict=True))
    if len(nx_graph) < len(nodes):
        raise ValueError(
            "NetworkX needs a different name for each node, and some node_names repeat."
        )
    nx_graph.add_edges_from(
        (nodes[u], nodes[v], more) for (u, v), more in zip(pairs.tolist(), link_data, strict=True)
    )
    return nx_graph


def _link_data(graph: Structure) -> tuple[np.ndarray, list[dict[str, Any]]]:
    """An edge for each timed row, or else for each pair. A soft link's probability is a weight."""
    if graph.rows is not None and graph.rows.times is not None:
        rows = graph.rows
        times: Any = rows.times
        times = np.datetime_as_string(times, "auto") if times.dtype.kind == "M" else times
        times = times / np.timedelta64(1, "s") if times.dtype.kind == "m" else times
        columns = zip(rows.weights.tolist(), times.tolist(), strict=True)
        return rows.pairs, [{"weight": weight, "time": time} for weight, time in columns]
    pairs = graph.known_pairs
    weights = graph.weighted(directed=True)[tuple(pairs.T)].tolist() if len(pairs) else []
    is_weighted = graph.rows is not None and any(weight != 1 for weight in weights)
    return pairs, [{"weight": weight} if is_weighted or weight < 1 else {} for weight in weights]
