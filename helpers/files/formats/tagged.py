"""GraphML, GEXF, GML and JSON, with the few repairs that let a library read real files in full."""

import json
import re
from typing import Any
from xml.etree import ElementTree

import networkx as nx
import pandas as pd

from helpers.core.tables.conversion import flat_table, tables
from helpers.core.tables.parts import Parts
from helpers.core.tables.text import as_text, listing
from helpers.files.formats.naming import named

GML_ENTRY = re.compile(r'#.*|\b([A-Za-z_][\w.]*+)\s*+("[^"]*"|\[|[^\s\[\]"]+)')
GML_NUMBER = re.compile(r"[+-]?(0|[1-9]\d*|\d*\.\d+([eE][+-]?\d+)?)")


def graphml(text: str) -> Parts:
    text = re.sub(r"(?s)<!--.*?(-->|\Z)", "", _without_entities(text))
    # Links' ids and mixed directions trouble NetworkX. Values are read as typed.
    troubles = re.compile(r"""\s(id|directed)=(["']).*?\2""")
    text = re.sub(r"<edge\s[^<>]*", lambda tag: troubles.sub("", tag[0]), text)
    text = re.sub(r"""(<key\b[^<>]*?\sattr\.type=)(["']).*?\2""", r'\1"string"', text)
    text = re.sub(r"<graphml\s*>", '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">', text)
    parts, nodes = tables(nx.parse_graphml(text, force_multigraph=True))
    # NetworkX passes over nested and further graphs without a word, so count what it read.
    n_nodes, n_links = (len(re.findall(rf"<{tag}\s", text)) for tag in ("node", "edge"))
    if len(nodes) < n_nodes or len(parts.links) < n_links:
        raise ValueError(
            f"it lists {n_nodes} nodes and {n_links} links, but they are not all in one flat graph "
            "with a different id for each node"
        )
    # igraph's ids and Cytoscape's mean nothing to users.
    is_numbered = "SUID" in nodes or all(re.fullmatch(r"n\d+", id_) for id_ in nodes.index)
    return named(parts, nodes, *["name"] * is_numbered)


def gexf(text: str) -> Parts:
    """NetworkX refuses much of what Gephi writes, and the tree is simple."""
    graph = ElementTree.fromstring(_without_entities(text)).find("{*}graph")
    if graph is None:
        raise ValueError("it holds no graph")
    titles: dict[tuple[Any, Any], Any] = {}
    defaults: dict[Any, dict[Any, Any]] = {}
    for group in graph.findall("{*}attributes"):
        for column in group:
            title = titles[group.get("class"), column.get("id")] = column.get("title")
            if (default := column.findtext("{*}default")) is not None:
                defaults.setdefault(group.get("class"), {})[title] = default

    def data(element: ElementTree.Element, kind: str, *own: str) -> dict[Any, Any]:
        found = defaults.get(kind, {}) | {k: v for k, v in element.items() if k in own}
        for value in element.findall("{*}attvalues/{*}attvalue"):
            key = value.get("for", value.get("id"))
            found[titles.get((kind, key)) or key] = value.get("value")
        return found

    nodes = {n.attrib["id"]: data(n, "node", "label") for n in graph.findall(".//{*}node")}
    links = []
    for edge in graph.findall(".//{*}edge"):
        link = data(edge, "edge", "source", "target", "weight", "label", "kind")
        link["type"] = edge.get("type", graph.get("defaultedgetype", "undirected"))
        for spell in edge.findall("{*}spells/{*}spell") or [edge]:
            time = spell.get("timestamp", spell.get("start"))
            links.append(link if time is None else link | {"time": time})
    parts = _from_records(nodes, links)
    kinds = parts.columns.pop("type") if links else pd.Series([], dtype=object)
    parts.both_ways = (kinds != "directed").to_numpy()
    return parts


def gml(text: str) -> Parts:
    def repaired(entry: re.Match[str]) -> str:
        key, value = entry.groups()
        if key in (None, "multigraph"):
            return ""
        if value == "[":
            return "graph [ multigraph 1 " if key == "graph" else entry[0]  # links may repeat
        is_kept = GML_NUMBER.fullmatch(value) or value.startswith('"')  # not 007, NaN or a word
        value = value.replace("\n", " ") if is_kept else f'"{value}"'
        return f"{key.replace('.', '_')} {value} "

    text = GML_ENTRY.sub(repaired, text).encode("ascii", "xmlcharrefreplace").decode("ascii")
    return named(*tables(nx.parse_gml(text, label="id")), "name", "label")


def node_link(text: str) -> Parts:
    """As NetworkX, D3 and Cytoscape write it. A link's ends are ids, or places in the list."""
    top = json.loads(text)
    top = {"links": top} if isinstance(top, list) else top
    held = top.get("elements", top if {"links", "edges"} & set(top) else top.get("graph", top))
    if not {"links", "edges"} & set(held):
        raise ValueError(f'it has no list of "links" or "edges", only {listing(held)}')
    nodes, links = (
        [item.get("data", item) if isinstance(item, dict) else {"id": item} for item in items]
        for items in (held.get("nodes", []), held.get("links", held.get("edges")))
    )
    key = next((k for k in ("id", "key", "name") if all(k in node for node in nodes)), None)
    ids = [node.pop(key) if key else place for place, node in enumerate(nodes)]
    ids = [str(id_) if isinstance(id_, list) else id_ for id_ in ids]
    ends = [(link, end) for link in links for end in ("source", "target")]
    for (link, end), other in zip(ends, ["from", "to"] * len(links), strict=True):
        value = link.pop(end) if end in link else link.pop(other)
        value = value[key] if isinstance(value, dict) else value  # D3 puts in the node itself
        link[end] = str(value) if isinstance(value, list) else value
    given = {link[end] for link, end in ends}
    if given <= set(range(len(ids))) and not given <= set(ids):
        for link, end in ends:
            link[end] = ids[int(link[end])]
    if len(set(ids)) < len(ids):
        raise ValueError(f"two of its nodes have the same {key}")
    parts = _from_records(dict(zip(ids, nodes, strict=True)), links)
    parts.both_ways = top.get("directed") is False
    return parts


def _from_records(nodes: dict[Any, dict[Any, Any]], links: list[dict[Any, Any]]) -> Parts:
    nodes = {as_text(id_): data for id_, data in nodes.items()}
    ends = [as_text(link[end]) for link in links for end in ("source", "target")]
    if unlisted := [id_ for id_ in dict.fromkeys(ends) if id_ not in nodes]:
        nodes |= {id_: {} for id_ in unlisted}
    notes = [f"Nodes that only the links name: {listing(unlisted, 3)}."] * bool(unlisted)
    index = pd.Index(list(nodes), dtype=object)
    columns = flat_table(links, notes).drop(
        columns=["source", "target", "id", "key"], errors="ignore"
    )
    parts = Parts(index.get_indexer(pd.Index(ends, dtype=object)), columns, notes=notes)
    table = flat_table(nodes.values(), notes).set_axis(index)
    return named(parts, table, *["name"] * ("SUID" in table))


def _without_entities(text: str) -> str:
    if "<!ENTITY" in text:
        raise ValueError("it declares XML entities, which can expand without limit")
    return text.lstrip()
