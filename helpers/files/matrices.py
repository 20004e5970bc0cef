"""Matrices: finding one in rows of cells, with any names along its edges, and its links."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.tables.parts import Parts
from helpers.core.tables.text import listing, plain
from helpers.core.tables.values import read_numbers
from helpers.files.cells import MAX_CELLS, Rows, check_size
from helpers.files.columns import NUMERIC, TOTALS, names_nodes
from helpers.files.sheet import Sheet
from helpers.files.sides import sides_of

TICKS = {"x": "1", "✓": "1", "yes": "1", "true": "1", "no": "0", "false": "0"}


@dataclass
class Block:
    """A matrix, with NaN for its gaps."""

    values: np.ndarray
    rows: list[str] | None
    columns: list[str] | None
    corner: str | None  # the heading over the rows' names
    titles: Rows  # what stood above it
    about: pd.DataFrame  # other columns, which describe the rows' nodes
    stray: list[str]  # cells that are no numbers

    @property
    def is_square(self) -> bool:
        return self.values.shape[0] == self.values.shape[1]

    @property
    def is_binary(self) -> bool:
        return _is_binary(self.values)

    @property
    def is_hollow(self) -> bool:
        """Whether it is square, with nothing on its diagonal."""
        return self.is_square and not np.nan_to_num(self.values.diagonal()).any()

    @property
    def is_symmetric(self) -> bool:
        return self.is_square and np.array_equal(self.values, self.values.T, equal_nan=True)


def read_values(cells: np.ndarray, sheet: Sheet) -> np.ndarray:
    """Cells as numbers: 1 for a tick, NaN for a gap, and infinity for anything else."""
    codes, distinct = pd.factorize(cells.ravel())
    texts = [TICKS.get(cell.lower(), cell) for cell in [*distinct, ""]]
    is_gap = np.array([text.lower() in sheet.gaps for text in texts])
    fits = np.array([bool(NUMERIC.fullmatch(text)) for text in texts]) & ~is_gap
    numbers = np.where(is_gap, np.nan, np.inf)
    read = read_numbers(np.array(texts, object)[fits], sheet.name, sheet.options.decimal)
    numbers[fits] = np.inf if read is None else np.nan_to_num(read, nan=np.inf)
    return numbers[codes].reshape(cells.shape)


def find_block(rows: Rows, sheet: Sheet) -> Block:
    """The matrix that the rows hold. A ValueError says why they hold none."""
    width = max(map(len, rows), default=0)
    check_size(sheet.name, width * len(rows), MAX_CELLS, "cells")
    cells = np.array([row + ("",) * (width - len(row)) for row in rows], object, ndmin=2)
    cells = cells[:, (cells != "").any(axis=0)]
    values = read_values(cells, sheet)
    n_words, n_filled = np.isinf(values[:, 1:]).sum(axis=1), (cells[:, 1:] != "").sum(axis=1)
    is_data = 2 * n_words < n_filled
    if not is_data.any():
        raise ValueError(f"{sheet.name} is not a matrix: no row of it holds mostly numbers.")
    start = int(is_data.argmax())
    if start and list(map(len, rows[start - 1 : start + 1])) == [1, 2]:  # the tip of a triangle
        start -= bool(NUMERIC.fullmatch(rows[start - 1][0]))
    has_header = sheet.options.header
    if has_header == "auto":
        is_numbered = _heads(cells[start:], values[start:], rows[start])
        # A row of names, or somebody who ticked nothing, stands above the first row of numbers.
        above = [p for p in range(start) if np.isinf(values[p, 1:]).any()]
        wide = [p for p in above if 2 * sum(map(bool, rows[p])) > cells.shape[1] - 1]
        has_header = is_numbered or bool(wide)
        start = start if is_numbered or not wide else wide[-1]
    else:
        has_header = has_header is not False
        start = next(p for p, row in enumerate(cells) if p == start or sum(row != "") > 1)
    titles, header = rows[:start], list(cells[start]) if has_header else None
    cells, values = cells[start + has_header :], values[start + has_header :]
    if header and header[0] and not header[-1] and len(rows[start]) < width:
        header = ["", *header[:-1]]  # R gives its column of row names no heading
    corner = names = None
    if len(cells) and _has_row_names(header, cells, values):
        corner, names = header and header.pop(0), list(cells[:, 0])
        cells, values = cells[:, 1:], values[:, 1:]
    if names and plain(names[-1]) in TOTALS:
        names, cells, values = names[:-1], cells[:-1], values[:-1]
    if header and plain(header[-1]) in TOTALS:
        header, cells, values = header[:-1], cells[:, :-1], values[:, :-1]
    for edge in (names or [], header or []):
        if not all(edge) or len(set(edge)) < len(edge):
            odd = listing(pd.Index(edge)[pd.Index(edge).duplicated()], 3) or "a blank"
            raise ValueError(f"Each row and column of {sheet.name} needs its own name, not {odd}.")
    about = pd.DataFrame()
    if names and header:
        header = _respelled(header, names)
        is_about = _describes_nodes(header, names, values)
        about = pd.DataFrame(cells[:, is_about], names, np.array(header)[is_about], dtype=object)
        header = [heading for heading in header if heading not in about]
        cells, values = cells[:, ~is_about], values[:, ~is_about]
    stray = list(cells[np.isinf(values)])
    values = np.where(np.isinf(values), np.nan, values)
    return Block(values, names, header, corner or None, titles, about, stray)


def from_matrix(values: np.ndarray, rows: Any, columns: Any, is_two_mode: bool = False) -> Parts:
    """A link for each cell that is not 0 or a gap. `rows` and `columns` are lists of names."""
    if is_two_mode:
        rows, columns = two_mode_names(rows, columns, values.shape)
    elif set(rows) == set(columns):
        values, columns = values[:, pd.Index(columns).get_indexer(rows)], rows
    n_gaps, values = np.isnan(values).sum(), np.nan_to_num(values)
    is_symmetric = rows == columns and np.array_equal(values, values.T)
    at = np.nonzero(np.triu(values) if is_symmetric else values)
    links = np.column_stack([np.array(rows, object)[at[0]], np.array(columns, object)[at[1]]])
    index = pd.Index(list(dict.fromkeys([*rows, *columns])), dtype=object)
    parts = Parts(links, nodes=pd.DataFrame(index=index), both_ways=is_symmetric)
    if (values[at] != 1).any():
        parts.columns = pd.DataFrame({"weight": values[at]}, at[0] + 1)
    parts.sides = sides_of(rows, columns) if is_two_mode else None
    parts.notes += [f"Gaps in the matrix, read as no link: {n_gaps:,}."] * bool(n_gaps)
    return parts


def two_mode_names(rows: Any, columns: Any, shape: tuple[int, ...]) -> list[list[str]]:
    """Names for both sides of a matrix: `row 1` and `column 1`, if it has none or they clash."""
    clash = rows and columns and not set(rows).isdisjoint(columns)
    return [
        names if names and not clash else [f"{word} {n}" for n in names or range(1, size + 1)]
        for word, names, size in zip(("row", "column"), (rows, columns), shape, strict=True)
    ]


def _respelled(header: list[str], names: list[str]) -> list[str]:
    """Headings as the rows spell them. R heads the columns for 7 and Ann Lee X7 and Ann.Lee."""
    spelling = {plain(name): name for name in names}
    respelled = [spelling.get(plain(re.sub(r"^X(?=\d)", "", h)), h) for h in header]
    return (
        respelled if len(set(respelled)) == len(header) and set(names) <= set(respelled) else header
    )


def _describes_nodes(header: list[str], names: list[str], values: np.ndarray) -> np.ndarray:
    """Which columns are no part of the matrix: words, or numbers such as ages beside a square."""
    is_node = pd.Index(header).isin(names)
    is_about = 2 * np.isinf(values).sum(axis=0) >= len(values)
    if is_node.sum() == len(names):
        finite = np.where(np.isfinite(values), values, 0)
        is_about |= finite.max(axis=0) > finite[:, is_node].max()
    return is_about & ~is_node


def _is_binary(values: np.ndarray) -> bool:
    return bool(((values == 0) | (values == 1) | np.isnan(values)).all())


def _are_distinct(cells: np.ndarray) -> bool:
    return len(set(cells) - {""}) == len(cells)


def _heads(cells: np.ndarray, values: np.ndarray, typed: tuple[str, ...]) -> bool:
    """Whether a first row of numbers is the columns' names."""
    first, names = cells[0], cells[1:, 0]
    if len(names) < 2 or not _are_distinct(np.array([*filter(None, first[1:])])):
        return False
    if _are_distinct(names) and set(names) in (set(first[1:]), set(typed)) and len(names) > 2:
        return True
    if not first[0]:
        return _are_distinct(names) and _are_distinct(first[1:])
    if np.isinf(values[0, 0]):
        return names_nodes(first[0])
    counts_up = values[0, 0] in (0, 1) and (np.diff(values[0]) == 1).all() and len(first) > 2
    is_hollow = len(names) == len(first) and not np.nan_to_num(values[1:].diagonal()).any()
    is_apart = not _is_binary(values[0]) and _is_binary(values[1:])
    return _are_distinct(first) and (is_apart or (is_hollow and (counts_up or len(first) > 3)))


def _has_row_names(header: list[str] | None, cells: np.ndarray, values: np.ndarray) -> bool:
    if np.isinf(values[:, 0]).any() or (header and not header[0]):
        return True
    if not _are_distinct(cells[:, 0]) or len(cells) == cells.shape[1]:
        return bool(header and names_nodes(header[0]) and not names_nodes(header[-1]))
    if header and (names_nodes(header[0]) or set(header[1:]) == set(cells[:, 0])):
        return True
    is_hollow = len(cells) == cells.shape[1] - 1 and not np.nan_to_num(values.diagonal(1)).any()
    return is_hollow or (_is_binary(values[:, 1:]) and not _is_binary(values[:, 0]))
