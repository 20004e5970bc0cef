"""Which columns of a table hold the names of nodes."""

import re
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.assembly import find_column
from helpers.core.attributes import IDENTIFIER, listing, plain

Column = str | int | None
ENDS = [("source", "target"), ("from", "to"), ("src", "dst"), ("start", "end"), ("ego", "alter")]
ENDS += [("sender", "receiver"), ("citing", "cited"), ("origin", "destination"), ("src", "dest")]
ENDS += [("source", "destination"), ("sender", "recipient")]
NO_END = re.compile(r"|unnamed\d+|index|(edge|link)?(id|type|label|weight)|year|date|time(stamp)?")
PERSON = re.compile(r"(user|customer|client|student|author|actor|reader|member|person)(id)?")
THING = re.compile(r"(item|product|movie|film|book|song|course|paper|group|club|event)(id)?")
INDEX = "(index)"  # the heading for a DataFrame's unnamed index
TOTALS = ("total", "totals", "grandtotal")
NUMERIC = re.compile(r"[+-]?[\d.,]+([eE][+-]?\d+)?")


@dataclass
class Parts:
    """What a file holds: pairs of names, perhaps a table of nodes indexed by name, and notes."""

    links: np.ndarray
    nodes: pd.DataFrame | None = None
    notes: list[str] = field(default_factory=list)


def named_ends(headings: Any) -> list[int]:
    """The positions of two headings such as Source and Target or FromNodeId and ToNodeId."""
    for tail in ("", "(node|vertex)?(id|name|label)?"):
        for ends in ENDS:
            found = [
                [p for p, h in enumerate(headings) if re.fullmatch(end + tail, plain(h))]
                for end in ends
            ]
            if all(found):
                return [found[0][0], found[1][0]]
    return []


def links_of(table: pd.DataFrame, name: str, source: Column, target: Column) -> Parts:
    """The pairs of names in a link table or an adjacency matrix. A blank end is ""."""
    if source is None and target is None and (matrix := _from_matrix(table, name)):
        return matrix
    notes = ["Links are read without direction."]
    if source is not None and target is not None:
        ends = [find_column(table, source, "source"), find_column(table, target, "target")]
    elif source is not None or target is not None:
        raise ValueError("Give both source= and target=, or neither.")
    else:
        ends = list(table.columns[named_ends(table.columns) or _likely_ends(table, name)])
    if ends[0] == ends[1]:
        raise ValueError(f"source= and target= must name two columns, not {ends[0]!r} twice.")
    if others := [h for h in table.columns if h not in ends and table[h].any()]:
        notes.append(
            f"Links join {ends[0]!r} and {ends[1]!r}. "
            f"Weights and other columns are ignored: {listing(others)}."
        )
    links = table[ends].to_numpy()
    if pd.isna(links).any() or "\n" in "".join(links.ravel()):
        row = next(
            r for r, link in enumerate(links) if pd.isna(link).any() or "\n" in "".join(link)
        )
        raise ValueError(
            f"Row {table.index[row]} of {name} is not a link between two names: "
            f"{listing(table.iloc[row].dropna())}. Look for a missing cell or a stray quotation "
            "mark, or give the right separator as sep=."
        )
    if len(links) and not links.astype(bool).all(axis=1).any():
        raise ValueError(f"No row of {name} has both {listing(ends)}. Give source= and target=.")
    is_float = [all(re.fullmatch(r"(\d+\.0)?", name) for name in end) for end in links.T]
    if sum(is_float) == 1 and all(
        re.fullmatch(r"\d*", name) for name in links[:, is_float.index(False)]
    ):
        # pandas saves a column of whole numbers as 1.0, 2.0, ... once it has a gap.
        links = np.array([[name.removesuffix(".0") for name in link] for link in links], object)
    if len(links) and plain("".join(links[-1])) in TOTALS:
        links, notes = links[:-1], [*notes, f"The totals row of {name} is skipped."]
    return _kinds_apart(Parts(links, None, notes), ends)


def _kinds_apart(parts: Parts, headings: list[Any]) -> Parts:
    """Users and items are often numbered separately, and user 1 is not item 1."""
    kinds = [PERSON.fullmatch(plain(h)) or THING.fullmatch(plain(h)) for h in headings]
    words = [kind[1] for kind in kinds if kind]
    if {kind.re for kind in kinds if kind} != {PERSON, THING}:
        return parts
    if set(parts.links[:, 0]).isdisjoint(set(parts.links[:, 1]) - {""}):
        return parts
    prefixes = np.array([f"{word} " for word in words], dtype=object)
    note = f"Both kinds of node use the same ids, so names begin with {listing(words)}."
    return Parts(
        np.where(parts.links == "", "", prefixes + parts.links), None, [*parts.notes, note]
    )


def _likely_ends(table: pd.DataFrame, name: str) -> list[int]:
    """The two columns that share names, or the first two where the rest are only numbers."""
    cells = [set(column[:20_000].dropna()) - {""} for _, column in table.iloc[:, :30].items()]
    places = [place for place, column in enumerate(cells) if column or table.empty]
    if len(places) > 2 and {"source", "target"}.isdisjoint(map(plain, table.columns)):
        places = [p for p in places if not NO_END.fullmatch(plain(table.columns[p]))]
    if len(places) == 2:
        return places
    sharing = [[p, q] for p, q in combinations(places, 2) if cells[p] & cells[q]]
    is_numeric = [all(map(NUMERIC.fullmatch, map(str, cells[place]))) for place in places]
    if len(places) > 2 and all(is_numeric[2:]):
        by_custom = not table.attrs.get("has_header") and not any("." in str(c) for c in cells[0])
        if by_custom or not any(is_numeric[:2]):
            return places[:2]
    if len(sharing) == 1:
        return sharing[0]
    raise ValueError(
        f"Which two columns of {name} are a link's ends? Give source= and target=, by name or by "
        f"position from 0. The columns are: {listing(table.columns, 30)}."
    )


def _from_matrix(table: pd.DataFrame, name: str) -> Parts | None:
    """The links of an adjacency matrix, if the table is one."""
    names = list(table.columns)
    if len(names) == len(table) + 1 and set(names[1:]) == set(table.iloc[:, 0]):
        names = list(table.iloc[:, 0])
    elif len(names) != len(table) or named_ends(names):
        return None
    cells = table[names].fillna("").to_numpy()
    values = set(cells.ravel()) - {""}
    if len(names) < 3 or not all(map(NUMERIC.fullmatch, values)):
        return None
    # A few links with weights make a square of numbers too.
    is_weighted = (cells == cells.T).all() and set(cells.diagonal()) <= {"0", "0.0", ""}
    if len(names) == table.shape[1] and not (values <= {"0", "1"} or is_weighted):
        return None
    is_link = pd.DataFrame(cells).isin([value for value in values if re.search("[1-9]", value)])
    index = pd.Index([text.removeprefix("column ") for text in names], dtype=object)
    note = f"{name} is read as an adjacency matrix. Direction and weights are ignored."
    return Parts(index.to_numpy()[np.argwhere(is_link)], pd.DataFrame(index=index), [note])


def nodes_of(
    table: pd.DataFrame,
    name: str,
    node_id: Column,
    label: Column,
    known: set[str],
    notes: list[str],
) -> pd.DataFrame:
    """The node table indexed by its column of names, which is the one that the links use."""
    table = table.fillna("")
    if node_id is not None:
        key = find_column(table, node_id, "node_id")
    else:
        named = [h for h in table if IDENTIFIER.fullmatch(plain(h)) or plain(h) in ("", "node")]
        named.sort(key=lambda heading: (heading == INDEX, "id" not in plain(heading)))
        fits = {h: len(known.intersection(table[h].to_numpy())) for h in [*named, *table.columns]}
        likely = [h for h in named if h != INDEX and 2 * fits[h] > max(fits.values())]
        key = max(fits, key=lambda heading: (heading != label, heading in likely, fits[heading]))
    if len(table) and plain(table[key].iloc[-1]) in TOTALS and table[key].iloc[-1] not in known:
        table = table.iloc[:-1]
        notes.append(f"The totals row of {name} is skipped.")
    names = table[key]
    if known and len(table) and known.isdisjoint(names.to_numpy()):
        raise ValueError(
            f"No name in column {key!r} of {name} ({listing(names, 3)}) is in the links "
            f"({listing(sorted(known), 3)}). Spell them alike, or give the column as node_id=."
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
        notes.append(f"Repeated rows merged in {name}: {is_repeat.sum():,}.")
    return table.set_index(key).drop(columns=INDEX, errors="ignore")
