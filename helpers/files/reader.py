"""read_graph: a graph from the user's own files."""

import numpy as np
import pandas as pd

from helpers.core.assembly import assemble, find_column, in_order
from helpers.core.attributes import listing
from helpers.core.checks import check_choice
from helpers.core.graph import Graph
from helpers.files.cells import MAX_CELLS, check_size
from helpers.files.columns import Column, Parts, links_of, nodes_of
from helpers.files.headers import link_table, node_table
from helpers.files.sources import Source, Sources


def read_graph(
    links: Source,
    *,
    nodes: Source | None = None,
    label: Column = None,
    source: Column = None,
    target: Column = None,
    node_id: Column = None,
    sep: str | None = None,
    header: bool | int | str | None = "auto",
    encoding: str = "utf-8-sig",
    decimal: str | None = None,
) -> Graph:
    """Read a graph from files or DataFrames. The graph's summary says what reading changed.

    links: a link table, an edge list, or a GraphML, GEXF, GML, Pajek or Matrix Market file.
    nodes: a table with a row for each node. Its columns become attributes.
    label: the column to predict, blank where unknown.

    The rest settle what a file leaves unclear, and an error says when one is needed.
    source, target, node_id: the columns of names, by heading or by position from 0.
    sep: the separator; " " for any whitespace. decimal: the decimal mark, "." or ",".
    header: whether the link table has one, or the number of rows above it.

    >>> links = pd.DataFrame({"from": ["Ann", "Bo", "007"], "to": ["Bo", "Ann", "Bo"]})
    >>> nodes = pd.DataFrame({"id": ["Ann", "Bo", "007"], "club": ["chess", None, "judo"]})
    >>> graph = read_graph(links, nodes=nodes, label="club")
    >>> graph.n_links, graph.labels.tolist()
    (2, [0, -1, 1])
    """
    check_choice("decimal", decimal, [None, ".", ","])
    header = False if header is None else header  # as pandas spells it
    if not isinstance(header, int):
        check_choice("header", header, ["auto", True, False])
    sources = Sources(sep, encoding)
    pairs, table, label = read_tables(
        sources, links, nodes, label, (source, target), node_id, header
    )
    return Graph.from_links(
        **assemble(pairs, table, label, sources.notes, decimal=decimal or sources.decimal)
    )


def read_tables(
    sources: Sources,
    links: Source,
    nodes: Source | None,
    label: Column = None,
    ends: tuple[Column, Column] = (None, None),
    node_id: Column = None,
    header: bool | int | str = "auto",
) -> tuple[np.ndarray, pd.DataFrame, Column]:
    """The links as pairs of row numbers, a row for every node, and the label's heading."""
    notes = sources.notes
    nodes = sources.companion(links) if nodes is None else nodes
    link_name, parts = sources.read(links, "links")
    node_name, node_rows = ("", []) if nodes is None else sources.read(nodes, "nodes")
    if isinstance(node_rows, Parts):
        raise ValueError(f"{node_name} is a whole graph. Give it first, and a table as nodes=.")

    if isinstance(parts, list):
        rows = node_rows[1:] if isinstance(node_rows, list) else node_rows.iloc[:, :2].to_numpy()
        listed = {row[0] for row in rows if len(row)}
        parts = link_table(parts, link_name, header, list(ends), listed, notes)
    if isinstance(parts, pd.DataFrame):
        parts = links_of(parts, link_name, *ends)
    notes += parts.notes
    codes, linked = pd.factorize(parts.links.ravel())
    known, table = set(linked) - {""}, parts.nodes

    if nodes is not None:
        if isinstance(node_rows, list):
            node_rows = node_table(node_rows, node_name, header, [label, node_id], known, notes)
        label = node_rows.attrs.get("label", label)  # LINQS says which column it is
        label = find_column(node_rows, label, "label") if isinstance(label, int) else label
        given = nodes_of(node_rows, node_name, node_id, label, known, notes)
        table = given if table is None else given.combine_first(table)
    elif table is None and label is not None:
        raise ValueError(f"label={label!r} needs a table with that column: give it as nodes=.")

    names = [] if table is None else table.index.tolist()
    unlisted = in_order(known.difference(names))
    if table is not None and unlisted:
        notes.append(f"Nodes that only the links name ({len(unlisted):,}): {listing(unlisted, 3)}.")
    index = pd.Index([*names, *unlisted], dtype=object)
    pairs = index.get_indexer(pd.Index(linked, dtype=object))[codes].reshape(-1, 2)
    if (is_half := (pairs < 0).any(axis=1)).any():
        notes.append(f"Rows with a blank end, which give a node but no link: {is_half.sum():,}.")
    table = pd.DataFrame(index=index) if table is None else table
    check_size("The table of nodes", len(index) * table.shape[1], MAX_CELLS, "cells")
    return pairs[~is_half], table.reindex(index), label
