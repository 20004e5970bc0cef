"""Graph file formats, each with the few repairs that let its library read real files in full."""

import re
from io import BytesIO, StringIO

import networkx as nx
import numpy as np
import pandas as pd
from scipy.io import mminfo, mmread
from scipy.sparse import coo_array

from helpers.core.attributes import as_text, listing
from helpers.core.conversion import tables
from helpers.files.cells import MAX_CELLS, check_size, split_rows
from helpers.files.columns import Parts

MAX_NODES = 5_000_000  # that a header may claim
DRAWING = {"x", "y", "z", "size", "r", "g", "b", "color", "shape_type", "pid"}


def graphml(text: str) -> Parts:
    text = _plain_xml(text)
    # Values are read as typed, and yEd's keys for drawings are left to NetworkX.
    text = re.sub(r"""(<key\b[^>]*?\sattr\.type=)(["']).*?\2""", r'\1"string"', text)
    text = re.sub(r"<graphml\s*>", '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">', text)
    parts = _parts(_whole(nx.parse_graphml(text, force_multigraph=True), text))
    is_numbered = parts.nodes is not None and parts.nodes.index.str.fullmatch(r"n\d+").all()
    return _renamed(parts, "name") if is_numbered else parts  # igraph's ids mean nothing to users


def gexf(text: str) -> Parts:
    text = re.sub(
        r"https?://(www\.)?gexf\.net/1\.\d(draft)?", "http://gexf.net/1.3", _plain_xml(text)
    )
    text = re.sub(r"""(<attribute\b[^>]*?\stype=)(["']).*?\2""", r'\1"string"', text)
    return _parts(_whole(nx.read_gexf(StringIO(text), version="1.3"), text))


def _plain_xml(text: str) -> str:
    """XML without comments, and without the ids and mixed directions that trouble links."""
    if "<!ENTITY" in text:
        raise ValueError("it declares XML entities, which can expand without limit")
    text = re.sub(r"(?s)<!--.*?(-->|\Z)", "", text).lstrip()
    troubles = re.compile(r"""\s(id|type|directed)=(["']).*?\2""")
    return re.sub(r"<edge\s[^<>]*", lambda tag: troubles.sub("", tag[0]), text)


def _whole(nx_graph: nx.Graph, text: str) -> nx.Graph:
    """NetworkX passes over nested and further graphs without a word, so count what it read."""
    n_nodes, n_links = (len(re.findall(rf"<{tag}\s", text)) for tag in ("node", "edge"))
    if len(nx_graph) < n_nodes or nx_graph.number_of_edges() < n_links:
        raise ValueError(
            f"it lists {n_nodes} nodes and {n_links} links, but they are not all in one flat graph "
            "with a different id for each node"
        )
    return nx_graph


def gml(text: str) -> Parts:
    # Quote numbers such as 007 and 1e5, which NetworkX would change, and allow repeated links.
    odd = r'("[^"]*"|#.*)|(?<=\s)(0\d+|[+-]?\d+[eE][+-]?\d+)(?=[\s\]])|\bmultigraph\s+\d'
    text = re.sub(odd, lambda found: found[1] or (f'"{found[2]}"' if found[2] else ""), text)
    text = re.sub(
        r'("[^"]*"|#.*)|\bgraph\s*\[', lambda found: found[1] or "graph [ multigraph 1 ", text
    )
    nx_graph = nx.parse_gml(text.encode("ascii", "xmlcharrefreplace").decode("ascii"), label="id")
    return _renamed(_renamed(_parts(nx_graph), "name"), "label")


def _parts(nx_graph: nx.Graph) -> Parts:
    links, nodes, notes = tables(nx_graph)
    nodes.index = pd.Index([as_text(name) for name in nodes.index], dtype=object)
    if {"x", "y"} <= set(nodes) and {"size", "r", "shape_type"} & set(nodes):
        drawing = [column for column in nodes if column in DRAWING]
        nodes = nodes.drop(columns=drawing)
        notes.append(f"The drawing's layout is ignored: {listing(drawing)}.")
    return Parts(nodes.index.to_numpy()[links], nodes, notes)


def _renamed(parts: Parts, column: str) -> Parts:
    """Name the nodes by a column, if there is one. Nodes that share a name stay apart."""
    if parts.nodes is None or column not in parts.nodes:
        return parts
    ids = parts.nodes.index
    names = pd.Index(
        [as_text(name) or id_ for id_, name in parts.nodes[column].items()], dtype=object
    )
    if (shared := names.duplicated(keep=False)).any():
        parts.notes.append(
            f"Nodes that share a name have their id added: {listing(names[shared].unique())}."
        )
        names = names.where(~shared, names + " (" + ids + ")")
    links = names.to_numpy()[ids.get_indexer(parts.links.ravel())].reshape(-1, 2)
    return Parts(links, parts.nodes.drop(columns=column).set_axis(names), parts.notes)


def pajek(text: str) -> Parts:
    """NetworkX reads only one section of links, but each section is just a table of numbers."""
    n_nodes, n_first, names, links, columns, title = 0, 0, {}, [], {}, ""
    notes = ["Direction, weights and layout are ignored."]
    for kind, sizes, body in re.findall(r"(?ms)^[ \t]*\*(\w+)([^\n]*)(.*?)(?=^[ \t]*\*|\Z)", text):
        kind, rows = kind.lower(), [row for row in split_rows(body, " ", f"*{kind}") if row]
        if kind == "vertices" and not n_nodes:
            n_nodes, n_first = map(int, [*sizes.split(), 0][:2])  # n_first: of a two-mode network
            check_size("its header", n_nodes, MAX_NODES, "nodes")
            names = {int(row[0]): row[1] for row in rows if len(row) > 1}
        elif kind in ("edges", "arcs"):
            links += [(int(row[0]), int(row[1])) for row in rows]
        elif kind in ("edgeslist", "arcslist"):
            links += [(int(row[0]), abs(int(other))) for row in rows for other in row[1:]]
        elif kind == "matrix":
            links += (np.argwhere(np.array(rows, float)) + [1, 1 + n_first]).tolist()
        elif kind in ("partition", "vector"):  # a value for each node, under a second *Vertices
            title = sizes.strip().strip('"') or kind
        elif kind == "vertices" and title:
            columns[title], title = [row[0] for row in rows], ""
        elif kind != "network":
            raise ValueError(f"its section *{kind} is not part of one plain network")
    pairs = np.array(links, int).reshape(-1, 2) - 1
    if not n_nodes or ((pairs < 0) | (pairs >= n_nodes)).any() or max(names, default=0) > n_nodes:
        raise ValueError(f"it uses vertices beyond the {n_nodes} that *Vertices declares")
    ids = np.array([str(number + 1) for number in range(n_nodes)], object)
    columns["name"] = [names.get(number + 1, "") for number in range(n_nodes)]
    nodes = pd.DataFrame(columns, pd.Index(ids, dtype=object))
    return _renamed(Parts(ids[pairs], nodes, notes), "name")


def matrix_market(text: str) -> Parts:
    data = re.sub(r"(?i)\A\s*%+MatrixMarket", "%%MatrixMarket", text).encode("utf-8") + b"\n"
    height, width, n_entries, _, _, symmetry = mminfo(BytesIO(data))
    check_size("its header", max(height, width), MAX_NODES, "nodes")
    check_size("its header", n_entries, MAX_CELLS, "entries")
    if n_entries > len(data):
        raise ValueError(f"its header claims {n_entries:,} entries, and it holds far fewer")
    matrix = coo_array(mmread(BytesIO(data)))
    is_listed = (matrix.row >= matrix.col) | (symmetry == "general")  # SciPy mirrors the rest
    pairs = np.column_stack([matrix.row, matrix.col])[is_listed & (matrix.data != 0)]
    notes = ["Every entry that is not zero is a link. Direction and weights are ignored."]
    names = [str(number + 1) for number in range(height)]
    if height != width:
        names = [f"row {name}" for name in names] + [f"column {n + 1}" for n in range(width)]
        pairs[:, 1] += height
        notes.append("The matrix is not square, so its rows and its columns are different nodes.")
    index = pd.Index(names, dtype=object)
    return Parts(index.to_numpy()[pairs], pd.DataFrame(index=index), notes)


FORMATS = {
    ".graphml": graphml,
    ".gexf": gexf,
    ".gml": gml,
    ".net": pajek,
    ".paj": pajek,
    ".pajek": pajek,
    ".mtx": matrix_market,
}
OPENINGS = {
    r"(?s)<.*<graphml\b": graphml,
    r"(?s)<.*<gexf\b": gexf,
    r"(?i)(%.*\n\s*)*\*(vertices|network)\b": pajek,
    r"(?i)%+MatrixMarket": matrix_market,
    r"((Creator|Version) .*\n\s*)*graph\s*\[": gml,
}


def read_format(text: str, extension: str, name: str) -> Parts | None:
    """Read text in the format that its extension or its opening names; None if it is a table."""
    opened = (read for start, read in OPENINGS.items() if re.match(start, text[:2000].lstrip()))
    read = next(opened, FORMATS.get(extension))
    try:
        return read(text) if read else None
    except (
        nx.NetworkXException,
        SyntaxError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        raise ValueError(
            f"{name} cannot be read: {str(error).rstrip('.')}. "
            "Export it again, or save its links as a CSV table."
        ) from error
