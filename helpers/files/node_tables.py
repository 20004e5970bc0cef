"""A table of nodes: which column names them, and how it joins the links."""

import numpy as np
import pandas as pd

from helpers.core.tables.attributes import IDENTIFIER
from helpers.core.tables.parts import Column, Parts
from helpers.core.tables.text import find_column, in_order, listing, plain
from helpers.files.cells import MAX_CELLS, check_size
from helpers.files.columns import INDEX, TOTALS


def index_by_name(
    table: pd.DataFrame, name: str, node_id: Column, label: Column, parts: Parts, known: set[str]
) -> pd.DataFrame:
    """The node table indexed by its column of names, which is the one that the links use."""
    table = table.fillna("")
    key = None if node_id is None else find_column(table, node_id, "node_id")
    if parts.is_nameless and parts.nodes is not None:
        return _in_matrix_order(table, name, key, label, parts, parts.nodes.index)
    for heading in table:  # under movieId, 1 is the node "movie 1"
        stem = plain(heading)
        if prefix := parts.prefixes.get(stem) or parts.prefixes.get(stem.removesuffix("id")):
            table[heading] = [c if c in known or not c else prefix + c for c in table[heading]]
    if key is None:
        named = [h for h in table if IDENTIFIER.fullmatch(plain(h)) or plain(h) in ("", "node")]
        named.sort(key=lambda heading: (heading == INDEX, "id" not in plain(heading)))
        fits = {h: len(known.intersection(table[h].to_numpy())) for h in [*named, *table.columns]}
        likely = [h for h in named if h != INDEX and 2 * fits[h] > max(fits.values())]
        key = max(fits, key=lambda heading: (heading != label, heading in likely, fits[heading]))
    if len(table) and plain(table[key].iloc[-1]) in TOTALS and table[key].iloc[-1] not in known:
        table = table.iloc[:-1]
        parts.notes.append(f"The totals row of {name} is skipped.")
    names = table[key]
    if known and len(table) and known.isdisjoint(names.to_numpy()):
        sides = f" Or head it with the name of its side: {listing(parts.prefixes)}."
        raise ValueError(
            f"No name in column {key!r} of {name} ({listing(names, 3)}) is in the links "
            f"({listing(sorted(known), 3)}). Spell them alike, or give the column as node_id=."
            + sides
            * bool(parts.prefixes)
        )
    if (names == "").any():
        raise ValueError(
            f"Row {names.eq('').idxmax()} of {name} has no {key!r}. Fill it in or remove the row."
        )
    if not names.is_unique:
        is_repeat = table.drop(columns=INDEX, errors="ignore").duplicated()
        table = table[~is_repeat]
        if not table[key].is_unique:
            twice = table[key][table[key].duplicated()].iloc[0]
            rows = names.index[names == twice][:5].tolist()
            raise ValueError(
                f"{twice!r} has rows that differ in {name}: {rows}. "
                f"Keep one, or give node_id= if {key!r} is not the column of names."
            )
        parts.notes.append(f"Repeated rows merged in {name}: {is_repeat.sum():,}.")
    return table.set_index(key).drop(columns=INDEX, errors="ignore")


def _in_matrix_order(
    table: pd.DataFrame, name: str, key: Column, label: Column, parts: Parts, numbers: pd.Index
) -> pd.DataFrame:
    """Give a matrix without headings the table's names: by their numbers, or else in its order."""
    table = table.drop(columns=INDEX, errors="ignore")
    unique = [h for h in table if h != label and table[h].is_unique and table[h].all()]
    named = [h for h in unique if IDENTIFIER.fullmatch(plain(h)) or h == table.columns[0]]
    key = next(iter(named), None) if key is None else key
    if key in unique and "0" in set(table[key]) and set(table[key]) <= set(numbers):
        return table.set_index(key)
    if len(table) != len(numbers) or key not in (None, *unique):
        raise ValueError(
            f"The matrix has no names, so {name} needs one row for each of its {len(numbers):,} "
            f"nodes, in order, and each name once. It has {len(table):,} rows."
        )
    table = table.set_axis(numbers) if key is None else table.set_index(key)
    if set(table.index) == {str(number + 1) for number in range(len(table))}:
        table = table.loc[in_order(table.index)]
    parts.links = table.index.to_numpy()[parts.links.astype(int)]
    parts.nodes = None
    parts.notes.append(f"The matrix has no names, so its rows are those of {name}, in order.")
    return table


def number_nodes(parts: Parts, given: pd.DataFrame | None) -> pd.DataFrame:
    """A row for every node. The links in `parts` become pairs of these rows' numbers."""
    table = parts.nodes
    if given is not None and table is not None:
        order = given.index.append(table.index.difference(given.index, sort=False))
        given = given.mask(given == "").combine_first(table).loc[order]
        given.attrs = table.attrs
    table = table if given is None else given
    codes, linked = pd.factorize(parts.links.ravel())
    names = [] if table is None else table.index.tolist()
    unlisted = in_order({*linked, *parts.mentioned}.difference(names, [""]))
    if table is not None and unlisted:
        parts.notes.append(
            f"Nodes that only the links name ({len(unlisted):,}): {listing(unlisted, 3)}."
        )
    heading = None if table is None else table.index.name
    index = pd.Index([*names, *unlisted], dtype=object, name=heading)
    parts.links = index.get_indexer(pd.Index(linked, dtype=object))[codes].reshape(-1, 2)
    if (is_half := (parts.links < 0).any(axis=1)).any():
        parts.keep(np.asarray(~is_half))
        parts.notes.append(
            f"Rows with a blank end, which give a node but no link: {np.sum(is_half):,}."
        )
    table = pd.DataFrame(index=index) if table is None else table
    check_size("The table of nodes", len(index) * table.shape[1], MAX_CELLS, "cells")
    table = table.reindex(index)
    table.attrs["n_listed"] = len(names)
    return table
