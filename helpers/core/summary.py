"""How a graph shows itself in a notebook."""

from html import escape

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from helpers.core.metrics import chance_homophily, homophily
from helpers.core.structure import Structure

SHOWN = 8  # names in a list


def twin_components(graph: Structure) -> np.ndarray:
    """Link each node to twins of its neighbours. Return the nodes' components, and the twins'.

    Only an odd cycle leads from a node to its own twin, so the two differ in a bipartite graph.
    """
    doubled = sparse.block_array([[None, graph.adjacency], [graph.adjacency, None]], format="csr")
    return connected_components(doubled, connection="strong")[1].reshape(2, -1)


def summarise(graph: Structure) -> list[tuple[str, str]]:
    """The summary's lines, each a heading and its text."""
    lone = int((graph.degrees == 0).sum())
    sizes = np.bincount(graph.labels[graph.known], minlength=graph.n_classes)
    classes = [f"{name} ({size:,})" for name, size in zip(graph.class_names, sizes, strict=True)]
    are_named = graph.attribute_names.dtype == object
    lines = [
        ("Nodes", f"{graph.n_nodes:,}" + (f" ({lone:,} without links)" if lone else "")),
        ("Links", f"{graph.n_links:,}"),
        (
            "Attributes",
            _some(graph.attribute_names) if are_named else str(len(graph.attribute_names)),
        ),
        ("Classes", _some(classes)),
        ("Known labels", f"{graph.known.sum():,} of {graph.n_nodes:,}"),
    ]
    if graph.known[graph.links].all(axis=1).any():
        lines.append(
            ("Homophily", f"{homophily(graph):.2f} (chance {chance_homophily(graph):.2f})")
        )
    lines += _rows_summary(graph)
    if graph.sides is not None:
        first, second = np.bincount(graph.sides, minlength=2)
        lines.append(("Sides", f"{first:,} and {second:,} nodes; every link crosses"))
    elif graph.n_links:
        lines.append(("Bipartite", "yes" if np.not_equal(*twin_components(graph)).all() else "no"))
    return lines + [("" if place else "On reading", note) for place, note in enumerate(graph.notes)]


def summary_text(graph: Structure) -> str:
    """The summary for a terminal."""
    return "\n".join(f"{heading:<14}{text}" for heading, text in summarise(graph))


def summary_html(graph: Structure) -> str:
    """The summary as a table."""
    style = 'style="text-align: left"'
    rows = (
        f"<tr><th {style}>{key}</th><td {style}>{as_html(text)}</td></tr>"
        for key, text in summarise(graph)
    )
    return f'<table style="margin-left: 0">{"".join(rows)}</table>'


def as_html(text: str) -> str:
    """Text that stays text in a page. A dollar sign in a tag of its own starts no formula."""
    return escape(text).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def _rows_summary(graph: Structure) -> list[tuple[str, str]]:
    rows = graph.rows
    if rows is None or not len(rows):
        return []
    lines = [("Rows", f"{len(rows):,}")] if len(rows) > len(graph.known_pairs) else []
    if graph.has_weights:
        totals = graph.weighted(directed=graph.directed).data
        lines.append(("Weights", f"{totals.min():,g} to {totals.max():,g} a link"))
    if rows.times is not None:
        first, last = pd.Index(rows.times).sort_values()[[0, -1]].astype(str)
        lines.append(("Times", f"{first} to {last}"))
    if graph.directed:
        lines.append(("Directed", f"yes: {len(graph.known_pairs):,} ordered pairs"))
    return lines


def _some(names: np.ndarray | list[str]) -> str:
    shown = ", ".join(map(str, names[:SHOWN])) + (", …" if len(names) > SHOWN else "")
    return f"{len(names):,}: {shown}" if len(names) else "none"
