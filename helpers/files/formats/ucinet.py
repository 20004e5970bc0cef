"""UCINET's DL: a few lines that describe matrices, and then the matrices, whole or as lists."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.core.tables.parts import Parts
from helpers.core.tables.text import GAPS
from helpers.files.cells import MAX_CELLS, check_size
from helpers.files.formats.naming import named
from helpers.files.formats.numbered import MAX_NODES
from helpers.files.matrices import two_mode_names

TOKEN = re.compile(r'"([^"\n]*)"|([^\s,"]+)')
LABELS = re.compile(r"(?i)\b(?:(row|col|level|matrix)(?:umn)?\s+)?labels\s*(embedded\s*:?|:)")
SETTING = re.compile(r"(?i)\b(n[rcm]?|format|diagonal)\s*=\s*(\w+)")
Entries = list[tuple[int, int, int, float]]  # matrix, row, column, value


@dataclass
class Axis:
    """The rows or the columns. Labels in the data take the places that are free, in turn."""

    size: int
    labels: dict[str, int]
    is_embedded: bool = False

    def place(self, token: str) -> int:
        is_label = self.is_embedded or not token.isdigit()
        place = self.labels.setdefault(token, len(self.labels)) if is_label else int(token) - 1
        if not 0 <= place < self.size:
            raise ValueError(f"{token!r} is beyond the {self.size} nodes that it declares")
        return place

    @property
    def names(self) -> list[str]:
        return [*self.labels, *map(str, range(len(self.labels) + 1, self.size + 1))]


def ucinet(text: str) -> Parts:
    head, *body = re.split(r"(?i)\bdata\s*:", text, maxsplit=1)
    head = re.sub(r"(?i)\b(n[rcm]?)\s+(?=\d)", r"\1=", head[:40]) + head[40:]
    settings = {key.lower(): value.lower() for key, value in SETTING.findall(head)}
    if not body or not ("n" in settings or {"nr", "nc"} <= set(settings)):
        raise ValueError("a DL file needs N=, or NR= and NC=, and then DATA:")
    height, width = (int(settings.get(key, settings.get("n", 0))) for key in ("nr", "nc"))
    n_matrices, form = int(settings.get("nm", 1)), settings.get("format", "fullmatrix")
    check_size("its header", max(height, width), MAX_NODES, "nodes")
    check_size("its header", n_matrices, 100, "matrices")
    rows, columns, titles = _axes(SETTING.sub("", head), height, width)
    is_two_mode = height != width or form.endswith("2")
    if re.fullmatch(r"(edgelist|nodelist|el|nl)[12]?", form):
        columns = columns if is_two_mode else rows
        entries = _listed(body[0], rows, columns, is_edge_list=form.startswith("e"))
    elif form in ("fullmatrix", "fm", "lowerhalf", "lh", "upperhalf", "uh"):
        check_size(
            "its header", height * width * n_matrices, min(MAX_CELLS, 4 * len(text)), "cells"
        )
        is_given = np.tri(height, width, dtype=bool) | form.startswith("f")
        is_given = is_given.T if form.startswith("u") else is_given
        if re.search(r"(?i)diagonal[\s=]+absent", head):
            np.fill_diagonal(is_given, False)
        entries = _whole(body[0], rows, columns, is_given, n_matrices)
        is_two_mode |= bool(rows.labels and columns.labels and rows.names != columns.names)
        is_two_mode |= "nr" in settings and not (rows.labels and rows.names == columns.names)
    else:
        raise ValueError(f"format = {form} is not read. Export it from UCINET as a full matrix")
    if any(entry[0] >= n_matrices for entry in entries):
        raise ValueError(f"it holds more than the {n_matrices} matrices that it declares")
    titles += [f"matrix {number + 1}" for number in range(len(titles), n_matrices)]
    parts = _links(entries, titles[:n_matrices], is_two_mode, is_half=form[0] in "lu")
    if not is_two_mode:
        return named(
            parts,
            pd.DataFrame({"name": (rows if rows.labels else columns).names}, np.arange(height) + 1),
            "name",
        )
    names = [axis.names if axis.labels else None for axis in (rows, columns)]
    first, second = two_mode_names(names[0], names[1], (height, width))
    parts.links[:, 1] += height
    parts.sides = pd.Series(np.repeat([0, 1], [height, width]))
    return named(parts, pd.DataFrame(index=pd.Index(first + second, dtype=object)))


def _tokens(text: str) -> list[str]:
    return [quoted or bare for quoted, bare in TOKEN.findall(text)]


def _axes(head: str, height: int, width: int) -> tuple[Axis, Axis, list[str]]:
    """The rows and the columns with their labels, and the matrices' titles."""
    rows, columns, titles = Axis(height, {}), Axis(width, {}), []
    pieces = LABELS.split(re.sub(r"(?i)diagonal\s+(present|absent)", "", head))[1:]
    for kind, how, listed in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        axes = {"": [rows, columns], "row": [rows], "col": [columns]}.get((kind or "").lower(), [])
        titles += [] if axes else _tokens(listed)
        for axis in axes:
            if how != ":":
                axis.is_embedded = True
                continue
            axis.labels = {label: place for place, label in enumerate(_tokens(listed))}
            if list(axis.labels.values()) != list(range(axis.size)):
                raise ValueError(f"it needs {axis.size} different labels, not {len(axis.labels)}")
    return rows, columns, titles


def _value(token: str) -> float:
    is_gap = token.lower() in GAPS or token == "." or float(token) > 1e37  # UCINET's is 1e38
    return 0.0 if is_gap else float(token)


def _listed(body: str, rows: Axis, columns: Axis, is_edge_list: bool) -> Entries:
    entries: Entries = []
    for matrix, section in enumerate(re.split(r"(?m)^ *[!|] *$", body)):
        for first, *rest in filter(None, map(_tokens, section.split("\n"))):
            row = rows.place(first)
            value = _value(rest[1]) if is_edge_list and len(rest) > 1 else 1.0
            others = rest[:1] if is_edge_list else rest
            entries += [(matrix, row, columns.place(other), value) for other in others]
    return entries


def _whole(body: str, rows: Axis, columns: Axis, is_given: np.ndarray, n_matrices: int) -> Entries:
    tokens, entries = _tokens(body), []
    n_labels = sum(axis.size for axis in (rows, columns) if axis.is_embedded)
    if len(tokens) != (needed := n_matrices * (is_given.sum() + n_labels)):
        raise ValueError(f"its data should be {needed:,} cells, and are {len(tokens):,}")
    stream = iter(tokens)
    for matrix in range(n_matrices):
        order = [
            columns.place(next(stream)) if columns.is_embedded else c for c in range(columns.size)
        ]
        for line, cells in enumerate(is_given):
            row = rows.place(next(stream)) if rows.is_embedded else line
            values = [(order[column], _value(next(stream))) for column in np.flatnonzero(cells)]
            entries += [(matrix, row, column, value) for column, value in values if value]
    return entries


def _links(entries: Entries, titles: list[str], is_two_mode: bool, is_half: bool) -> Parts:
    """A row for each pair and a column for each matrix. A symmetric one gives each link once."""
    table = pd.DataFrame([entry for entry in entries if entry[3]], columns=["m", "u", "v", "value"])
    cells = {entry[:3]: entry[3] for entry in entries if entry[3]}
    is_symmetric = all(cells.get((m, v, u)) == value for (m, u, v), value in cells.items())
    is_symmetric = is_symmetric and not is_two_mode and not is_half
    table = table[table["u"] <= table["v"]] if is_symmetric else table
    values = table["value"].to_numpy(float)[:, None] * (
        table[["m"]].to_numpy() == range(len(titles))
    )
    headings = titles if len(titles) > 1 else ["weight"]
    columns = pd.DataFrame(values, table["u"] + 1, headings)
    parts = Parts(
        table[["u", "v"]].to_numpy(int, copy=True), columns, both_ways=is_symmetric or is_half
    )
    parts.roles = {"ties": titles} if len(titles) > 1 else {}
    return parts
