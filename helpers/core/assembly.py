"""From named links and a table of nodes to a Graph, with a note on everything that changed."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.attributes import as_text, encode, listing, one_spelling, plain
from helpers.core.pairs import distinct_pairs

UNSURE = ("na", "nan", "null", "unknown")  # labels that may or may not mean a blank


def find_column(table: pd.DataFrame, wanted: str | int, argument: str) -> Any:
    """The column with that name, in any case, or at that position."""
    columns = list(table.columns)
    if wanted in columns:
        return wanted
    if isinstance(wanted, int) and -len(columns) <= wanted < len(columns):
        return columns[wanted]
    alike = [column for column in columns if plain(column) == plain(wanted)]
    if len(alike) != 1:
        raise ValueError(
            f"{argument}={wanted!r} does not name one column. "
            f"The columns are: {listing(columns, 30) or 'none'}."
        )
    return alike[0]


def in_order(names: Iterable[str]) -> list[str]:
    """Sort text, with whole numbers by value, so that the order of a file's rows does not count."""
    names = sorted(names)
    return sorted(names, key=len) if all(name.isdigit() for name in names) else names


def assemble(
    links: np.ndarray,
    nodes: pd.DataFrame,
    label: str | int | None,
    notes: list[str],
    scale: bool = True,
    decimal: str | None = None,
) -> dict[str, Any]:
    """The arguments of `Graph.from_links`, from `nodes`, indexed by name, and pairs of its rows."""
    labels, classes = None, list[str]()
    if label is not None:
        label = find_column(nodes, label, "label")
        labels, classes, said = _read_labels(nodes[label])
        notes = [*notes, *said]
        nodes = nodes.drop(columns=[label])
    attributes, attribute_names, remarks = encode(nodes, scale, decimal)
    is_dense = 4 * attributes.nnz >= attributes.shape[0] * attributes.shape[1]
    names = nodes.index.to_numpy()
    loops = int((links[:, 0] == links[:, 1]).sum())
    if repeats := len(links) - loops - len(distinct_pairs(links, len(nodes))):
        notes = [*notes, f"Repeated links merged, in either direction: {repeats:,}."]
    if loops:
        notes = [*notes, f"Self-loops dropped: {loops:,}."]
    folded = pd.Index([str(name).lower().removesuffix(".0") for name in names], object)
    if not folded.is_unique:
        alike = names[folded.duplicated(keep=False)]
        remarks.append(f"Nodes that look alike are kept apart: {listing(alike)}.")
    return {
        "links": links,
        "n_nodes": len(nodes),
        "attributes": attributes.toarray() if is_dense else attributes,
        "labels": labels,
        "node_names": names,
        "attribute_names": attribute_names,
        "class_names": classes,
        "notes": (*notes, *remarks),
    }


def _read_labels(column: pd.Series) -> tuple[np.ndarray, list[str], list[str]]:
    """Each node's class number or -1, the classes' names, and notes on doubtful ones."""
    typed = [as_text(cell) for cell in column]
    cells = one_spelling(typed)
    classes = in_order(set(cells) - {"", "?"})
    labels = pd.Index(classes, dtype=object).get_indexer(cells)
    n_fractions = sum(bool(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*", name)) for name in classes)
    if n_fractions > max(20, np.count_nonzero(labels >= 0) / 2):
        raise ValueError(
            f"Column {column.name!r} holds measurements ({listing(classes, 3)}), and only classes "
            "can be predicted. Cut it into bands, as pandas.qcut does, or choose another label."
        )
    lower = Counter(name.lower() for name in classes)
    doubts = {
        "Labels merged with another letter case": sorted(set(typed) - set(cells)),
        "Labels kept apart, though only letter case differs": [
            name for name in classes if lower[name.lower()] > 1
        ],
        "Labels read as unknown": ["?"] * ("?" in cells),
        "Only a blank label or ? is unknown, so read as a class": [
            name for name in classes if plain(name) in UNSURE or name == "-"
        ],
    }
    notes = [f"{what}: {listing(names)}." for what, names in doubts.items() if names]
    return labels, classes, notes
