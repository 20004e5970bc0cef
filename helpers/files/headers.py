"""From rows of cells to a table: where it starts, and whether it has a header."""

import re
from collections import Counter
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.tables.parts import Column
from helpers.core.tables.questions import Question, Reading
from helpers.core.tables.text import listing, plain
from helpers.core.tables.values import are_dates
from helpers.files.cells import MAX_CELLS, Rows, check_size
from helpers.files.columns import HEADING, NUMERIC, PERSON, THING, named_ends, names_nodes

TOP = 50  # rows in which to look for the header


def link_table(
    rows: Rows, name: str, header: Any, wanted: list[Column], known: set[str], notes: list[str]
) -> pd.DataFrame:
    """The table of links. `wanted` are the user's names for the ends; `known`, names of nodes."""
    top = [place for place, row in enumerate(rows[: 100 * TOP]) if sum(map(bool, row)) > 1][:TOP]
    if not top:
        if cells := "".join("".join(row) for row in rows[: 100 * TOP]):
            raise Question(
                f"{name} has one column, and a link needs two. What is its separator, sep=?",
                [Reading({"sep": mark}) for mark in ",;| :/~" if mark in cells],
            )
        raise ValueError(f"{name} holds no links: it is empty.")
    if not isinstance(header, bool | str):
        return as_table(rows, header, True, name, notes)
    given = {plain(column) for column in wanted if isinstance(column, str)}
    for place in top if header else []:
        is_named = given <= set(map(plain, rows[place])) if given else named_ends(rows[place])
        # Below a row that is plainly a link, "start,end" is a link too.
        if is_named and _recurs_as_numbered(rows, place):
            break
        if is_named and (place == top[0] or _is_header(rows, top[0], known) is not False):
            return as_table(rows, place, True, name, notes)
    # A title is wider than the table, or else it stands above a header.
    width = Counter(len(rows[place]) for place in top[::-1]).most_common(1)[0][0]
    while header and len(top) > 1 and _is_header(rows, top[0], known) is not False:
        is_above_header = _reads_as_header(rows[top[1]]) and _is_header(rows, top[1], known)
        if len(rows[top[0]]) <= width and not is_above_header:
            break
        top.pop(0)
    if header == "auto" and (header := _is_header(rows, top[0], known)) is None:
        raise Question(
            f"Is row {top[0] + 1} of {name} ({listing(rows[top[0]])}) a header or a link?",
            [Reading({"header": True}, "a header"), Reading({"header": False}, "a link")],
        )
    notes += [f"Read as the header of {name}: {listing(rows[top[0]])}."] * header
    return as_table(rows, top[0], header, name, notes)


def _recurs_as_numbered(rows: Rows, place: int) -> bool:
    """Whether node1,node2 is a link, since the names below it are of the same shape."""
    below = next(filter(any, islice(rows, place + 1, None)), ())
    return below != rows[place] and shape(below[:2]) == shape(rows[place][:2])


def _reads_as_header(row: tuple[str, ...]) -> bool:
    keys = map(plain, row)
    return sum(any(words.fullmatch(key) for words in (HEADING, PERSON, THING)) for key in keys) > 1


def _is_header(rows: Rows, place: int, known: set[str]) -> bool | None:
    """Whether a row of a link table is its header, or None if nothing tells."""
    first, below = rows[place], list(filter(any, islice(rows, place + 1, None)))
    over_numbers = [
        _is_value(cell)
        for column, cell in enumerate(first[:TOP])
        if below and all(_is_value("".join(row[column : column + 1])) for row in below[:TOP])
    ]
    if over_numbers.count(False) >= max(2, len(first[:TOP]) - 1):
        return True
    names = set(first) - {""}
    if len(below) >= 10 and "".join(first).isdigit() and not names & known:
        # Some programs open with the numbers of nodes and links, and pandas numbers its columns.
        are_sizes = first[-1] == str(len(below)) and all(first[-1] not in row for row in below)
        if are_sizes or (first[:2] == ("0", "1") and all(names.isdisjoint(r[:2]) for r in below)):
            return None
    if names & known or any(not names.isdisjoint(row) and row != first for row in below):
        return first[0] == ""
    if first[:2] == ("u", "v") or not all(over_numbers):
        return True
    if not below or over_numbers or shape(first) in map(shape, below[:TOP]):
        return False
    return True if known or _reads_as_header(first) or plain(first[0]) in ("id", "name") else None


def _is_value(cell: str) -> bool:
    return bool(NUMERIC.fullmatch(cell)) or are_dates([cell])


def shape(row: tuple[str, ...]) -> list[str]:
    """Cells without their numbers or lone letters, so that p1 is like p22, and A is like B."""
    return [re.sub(r"\d+|^\w$", "0", cell) for cell in row]


def node_table(
    rows: Rows, name: str, header: Any, wanted: list[Column], known: set[str], notes: list[str]
) -> pd.DataFrame:
    """The table of nodes. Its header is above the first name that the links know."""
    top = [place for place, row in enumerate(rows[: 100 * TOP]) if any(row)][:TOP]
    if not top:
        raise ValueError(f"{name} holds no nodes: it is empty.")
    width = Counter(sum(map(bool, rows[place])) for place in top[::-1]).most_common(1)[0][0]
    top = [place for place in top if sum(map(bool, rows[place])) >= min(width, 2)]
    given = {plain(column) for column in wanted if isinstance(column, str)}
    for place in top:
        headings = set(map(plain, rows[place]))
        is_known = bool(known.intersection(rows[place]))
        if given <= headings if given else any(map(names_nodes, headings)) and not is_known:
            return as_table(rows, place, True, name, notes)
        if is_known:
            break
    first = rows[top[0]]
    has_header = header is not False and first[0] not in known and not NUMERIC.fullmatch(first[0])
    notes += [f"Read as the header of {name}: {listing(first)}."] * has_header
    return as_table(rows, top[0], has_header, name, notes)


def as_table(rows: Rows, start: int, has_header: bool, name: str, notes: list[str]) -> pd.DataFrame:
    """The rows from `start` on, indexed by row number. A cell that a short row lacks is None."""
    if not 0 <= start < len(rows):
        raise ValueError(f"header={start} is not a row of {name}. Count the rows above the header.")
    if title := [" ".join(row).strip() for row in rows[:start] if any(row)]:
        notes.append(f"Skipped above the table in {name}: {listing(title, 3)}.")
    headings = rows[start] if has_header else ()
    places = [p for p in range(start, len(rows)) if any(rows[p]) and rows[p] != headings]
    body = [rows[place] for place in places]
    if headings and (again := rows.count(headings) - 1):
        notes.append(f"Repeats of the header skipped in {name}: {again:,}.")
    lengths = Counter(map(len, body))
    width = max([len(headings), *lengths])
    check_size(name, width * len(body), MAX_CELLS, "cells")
    if set(lengths) != {width}:
        body = [(*row, *[None] * (width - len(row))) for row in body]  # type: ignore[arg-type]
    table = pd.DataFrame(body, index=np.array(places, int) + 1, dtype=object)
    names = [*headings, *(f"column {place}" for place in range(len(headings), width))]
    first = {heading: place for place, heading in reversed(list(enumerate(names)))}
    names = [h if first[h] == place else f"{h} ({place})" for place, h in enumerate(names)]
    table = table.reindex(columns=range(width)).set_axis(names, axis=1)
    usual = len(headings) or min(lengths)
    table.attrs = {"has_header": has_header, "usual": usual, "lengths": set(lengths)}
    return table


def check_widths(table: pd.DataFrame, name: str, may_be_short: bool = False) -> None:
    """Refuse a row with more cells than the others, which may be a name cut in two."""
    usual, lengths = table.attrs["usual"], table.attrs["lengths"]
    if not min(lengths, default=0) <= usual < table.shape[1] and not may_be_short:
        return
    is_plain = not table.attrs["has_header"] or named_ends(table.columns)
    may_be_weighted = usual == len(lengths) == 2 and is_plain and not may_be_short
    for number, *row in table.itertuples() if usual < table.shape[1] else []:
        extra = [cell for cell in row[max(usual, 2) :] if cell]
        if extra and not (may_be_weighted and all(map(NUMERIC.fullmatch, extra))):
            cells = [cell for cell in row if cell is not None]
            raise ValueError(
                f"Row {number} of {name} has {len(cells)} cells where others have {usual}: "
                f"{listing(cells)}. Put quotes round a cell that holds the separator, or give the "
                'right one as sep=. If each row lists neighbours, give layout="neighbours".'
            )
