"""The names of a graph file's nodes."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.core.tables.parts import Parts
from helpers.core.tables.text import as_text, listing


def named(parts: Parts, nodes: pd.DataFrame, *headings: Any) -> Parts:
    """Join links, as pairs of row numbers, to their nodes, named by their ids or these columns.

    Nodes that share a name stay apart. Ids that differ only in the spaces round them are one.
    """
    names = ids = pd.Index([as_text(id_) for id_ in nodes.index], dtype=object)
    if not all(ids):
        raise ValueError("a node has a blank id")
    for heading in (heading for heading in headings if heading in nodes):
        pairs = zip(names, nodes.pop(heading), strict=True)
        names = pd.Index([as_text(name) or old for old, name in pairs], dtype=object)
    if names is not ids and (shared := names.duplicated(keep=False)).any():
        parts.notes.append(
            f"Nodes that share a name have their id added: {listing(names[shared].unique())}."
        )
        names = names.where(~shared, names + " (" + ids + ")")
    parts.links = names.to_numpy()[np.asarray(parts.links, int).reshape(-1, 2)]
    parts.nodes = nodes.set_axis(names)
    if parts.sides is not None:
        parts.sides = parts.sides.set_axis(names)[~names.duplicated()]
    if not names.is_unique:
        parts.notes.append(f"Ids merged, being the same: {listing(names[names.duplicated()])}.")
        parts.nodes = parts.nodes.groupby(level=0, sort=False).first()
    parts.nodes.attrs["is_graph_file"] = True
    return parts
