"""From links and a table of nodes to what a Graph is made of, with a note on every change."""

from dataclasses import replace
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from helpers.core.tables import node_columns
from helpers.core.tables.attributes import encode
from helpers.core.tables.link_columns import weights_and_times
from helpers.core.tables.parts import Choices, Parts
from helpers.core.tables.text import as_text, find_column, listing, plain, several


def assemble(parts: Parts, nodes: pd.DataFrame, choices: Choices) -> dict[str, Any]:
    """The arguments of `Graph.from_links`. The links are pairs of row numbers of `nodes`."""
    nodes = node_columns.drop_guesses(parts, nodes)
    made = _rows(parts, choices)
    made["sides"], side_heading = _sides(parts, nodes, made["links"], choices)
    label = None if choices.label is None else find_column(nodes, choices.label, "label")
    if label is not None:
        made["labels"], made["class_names"], said = node_columns.read_labels(
            nodes[label], choices.unknown
        )
        parts.notes += said
    made["origin"] = {} if label is None else {"label": label}

    others = nodes.drop(columns=[h for h in nodes if h in (label, side_heading)])
    unfit = {
        "part of a drawing": node_columns.drawing_columns(others),
        "computed from the links": node_columns.measure_columns(others, parts.links),
    }
    if (heading := node_columns.display_column(others)) is not None:
        made["display_names"] = [as_text(cell) or str(id_) for id_, cell in nodes[heading].items()]
        parts.notes.append(f"Names to show are from {heading!r}.")
        others = others if plain(heading) == "title" else others.drop(columns=[heading])
    if choices.attributes is not None:
        chosen = [find_column(nodes, h, "attributes") for h in several(choices.attributes)]
        if label in chosen:
            raise ValueError(f"{label!r} is the label. Take it out of attributes=.")
        others = nodes[list(dict.fromkeys(chosen))]
    for why, headings in unfit.items():
        if headings and choices.attributes is None:
            others = others.drop(columns=headings, errors="ignore")
            parts.notes.append(f"Not used as attributes ({why}): {listing(headings)}.")
    attributes, made["attribute_names"], said = encode(
        others, choices.scale, choices.decimal, choices.dayfirst, choices.attributes is not None
    )
    is_dense = 4 * attributes.nnz >= attributes.shape[0] * attributes.shape[1]

    names = nodes.index.to_numpy()
    folded = pd.Index([_folded(str(name)) for name in names], object)
    if not folded.is_unique:
        alike = names[folded.duplicated(keep=False)]
        said.append(f"Nodes that look alike are kept apart: {listing(alike)}.")
    return made | {
        "n_nodes": len(nodes),
        "attributes": attributes.toarray() if is_dense else attributes,
        "node_names": names,
        "notes": (*parts.notes, *said),
    }


def _folded(name: str) -> str:
    return normalize("NFKC", name).lower().removesuffix(".0").removesuffix(".")


def _rows(parts: Parts, choices: Choices) -> dict[str, Any]:
    """The links with their weights, times and direction."""
    weights, times = weights_and_times(
        parts, replace(choices, decimal=parts.decimal or choices.decimal)
    )
    is_loop = parts.links[:, 0] == parts.links[:, 1]
    is_zero = np.zeros(len(is_loop), bool) if weights is None else weights == 0
    rows = np.flatnonzero(~is_loop & ~is_zero)
    links = parts.links[rows]
    ends = links if choices.directed else np.sort(links, axis=1)
    n_pairs = len(pd.unique(ends[:, 0].astype(np.int64) << 32 | ends[:, 1]))
    mirrored = np.broadcast_to(parts.both_ways, len(is_loop))[rows] & choices.directed
    repeated = "Repeated links add up" + ("" if choices.directed else ", in either direction")
    counts = {
        "Rows of weight 0, which are not links": is_zero.sum(),
        repeated: len(links) - n_pairs,
        "Self-loops dropped": is_loop.sum(),
        "Links marked as undirected, which go both ways": mirrored.sum(),
    }
    parts.notes += [f"{what}: {count:,}." for what, count in counts.items() if count]
    if not choices.directed and parts.sides is None and not np.all(parts.both_ways):
        parts.notes.append("Links are read without direction. To keep it, give directed=True.")
    rows = np.append(rows, rows[mirrored])
    return {
        "links": np.concatenate([links, links[mirrored, ::-1]]),
        "weights": None if weights is None else weights[rows],
        "times": None if times is None else times[rows],
        "directed": choices.directed,
    }


def _sides(
    parts: Parts, nodes: pd.DataFrame, links: np.ndarray, choices: Choices
) -> tuple[np.ndarray | None, Any]:
    """Each node's side or None, and the heading of the column that gave them."""
    if choices.sides is None or choices.sides is False:
        return None, None
    if choices.sides == "auto" or choices.sides is True:
        heading = node_columns.side_column(nodes, links) if parts.sides is None else None
    else:
        heading = find_column(nodes, choices.sides, "sides")
    if heading is not None:
        sides, values = pd.factorize(nodes[heading].map(as_text), sort=True)
        if len(values) != 2 or not all(values):
            raise ValueError(
                f"sides={heading!r} needs one of two values for every node, not {listing(values)}."
            )
        if len(links) and set(values) != {"0", "1"} and sides[links[:, 0]].all():
            sides = 1 - sides  # the sources come first, as users do
        parts.notes.append(f"The two sides are from {heading!r}.")
    elif parts.sides is not None:
        told = parts.sides.reindex(nodes.index).to_numpy(float)
        # A node that only the node table names is of the same kind as the others there.
        listed = told[: nodes.attrs.get("n_listed", 0)]
        guess = int((listed == 1).sum() > (listed == 0).sum())
        if n_untold := np.isnan(told).sum():
            parts.notes.append(f"Nodes without links, put on side {guess}: {n_untold:,}.")
        sides = np.nan_to_num(told, nan=guess).astype(int)
    elif choices.sides is True:
        raise ValueError("This graph does not tell its sides. Give a column of nodes as sides=.")
    else:
        return None, None
    if len(within := links[sides[links[:, 0]] == sides[links[:, 1]]]):
        raise ValueError(
            f"{listing(nodes.index[within[0]])} are linked, yet on the same side "
            f"({len(within):,} such links). Mend their sides, or give sides=None."
        )
    return sides, heading
