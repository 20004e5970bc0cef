"""Pajek and Matrix Market, which number their nodes from 1."""

import re
from io import BytesIO

import numpy as np
import pandas as pd
from scipy.io import mminfo, mmread
from scipy.sparse import coo_array

from helpers.core.tables.parts import Parts
from helpers.files.cells import MAX_CELLS, check_size, split_rows
from helpers.files.formats.naming import named
from helpers.files.matrices import two_mode_names

MAX_NODES = 5_000_000  # that a header may claim


def pajek(text: str) -> Parts:
    """NetworkX reads only one section of links, but each section is just a table of numbers."""
    n_nodes, n_first, names, columns, title = 0, 0, {}, {}, ""
    links: list[tuple[int, int, str, bool]] = []  # with the weight, and whether undirected
    for kind, sizes, body in re.findall(r"(?ms)^[ \t]*\*(\w+)([^\n]*)(.*?)(?=^[ \t]*\*|\Z)", text):
        kind, rows = kind.lower(), [row for row in split_rows(body, " ", f"*{kind}") if row]
        is_edge = kind.startswith("edges")
        if kind == "vertices" and not n_nodes:
            n_nodes, n_first = map(int, [*sizes.split(), 0][:2])  # n_first: of a two-mode network
            check_size("its header", n_nodes, MAX_NODES, "nodes")
            names = {int(row[0]): row[1] for row in rows if len(row) > 1}
        elif kind in ("edges", "arcs"):
            links += [(int(row[0]), int(row[1]), "".join(row[2:3]), is_edge) for row in rows]
        elif kind in ("edgeslist", "arcslist"):
            links += [(int(row[0]), abs(int(to)), "", is_edge) for row in rows for to in row[1:]]
        elif kind == "matrix":
            values = np.array(rows, float)
            is_edge = not n_first and np.array_equal(values, values.T)
            at = np.argwhere(np.triu(values) if is_edge else values).tolist()
            links += [(u + 1, v + 1 + n_first, rows[u][v], is_edge) for u, v in at]
        elif kind in ("partition", "vector"):  # a value for each node, under a second *Vertices
            title = sizes.strip().strip('"') or kind
        elif kind == "vertices" and title:
            columns[title], title = [row[0] for row in rows], ""
        elif kind != "network":
            raise ValueError(f"its section *{kind} is not part of one plain network")
    table = pd.DataFrame(links, np.arange(len(links)) + 1, ["u", "v", "weight", "is_edge"])
    pairs = table[["u", "v"]].to_numpy(int) - 1
    if n_nodes < 1 or ((pairs < 0) | (pairs >= n_nodes)).any() or max(names, default=0) > n_nodes:
        raise ValueError(f"it uses vertices beyond the {n_nodes} that *Vertices declares")
    columns["name"] = [names.get(number + 1, "") for number in range(n_nodes)]
    parts = Parts(pairs, table[["weight"]], both_ways=table["is_edge"].to_numpy(bool))
    parts.sides = pd.Series(np.arange(n_nodes) >= n_first, dtype=int) if n_first else None
    return named(parts, pd.DataFrame(columns, np.arange(n_nodes) + 1), "name")


def matrix_market(text: str) -> Parts:
    data = re.sub(r"(?i)\A\s*%+MatrixMarket", "%%MatrixMarket", text).encode("utf-8") + b"\n"
    height, width, n_entries, _, field, symmetry = mminfo(BytesIO(data))
    check_size("its header", max(height, width), MAX_NODES, "nodes")
    check_size("its header", n_entries, MAX_CELLS, "entries")
    if n_entries > len(data):
        raise ValueError(f"its header claims {n_entries:,} entries, and it holds far fewer")
    matrix = coo_array(mmread(BytesIO(data)))
    is_listed = (matrix.row >= matrix.col) | (symmetry == "general")  # SciPy mirrors the rest
    parts = Parts(np.column_stack([matrix.row, matrix.col]), both_ways=symmetry != "general")
    if field in ("real", "integer"):
        parts.columns = pd.DataFrame({"weight": matrix.data.astype(float)}, matrix.row + 1)
    parts.keep(is_listed & (matrix.data != 0))
    names = [str(number + 1) for number in range(height)]
    if height != width:
        rows, columns = two_mode_names(None, None, (height, width))
        names, parts.sides = rows + columns, pd.Series(np.repeat([0, 1], [height, width]))
        parts.links[:, 1] += height
        parts.notes.append("The matrix is not square, so its rows and its columns are two sides.")
    return named(parts, pd.DataFrame(index=pd.Index(names, dtype=object)))
