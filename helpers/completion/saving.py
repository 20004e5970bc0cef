"""Write the result of `complete` to a folder, under the user's own node names."""

import json
import platform
import re
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import networkx as nx

from helpers.files.spreadsheets import write_csv

FORMAT_VERSION = 1
FILES = ["labels.csv", "links.csv", "report.csv", "graph.graphml", "record.json"]
LIBRARIES = ["linklab", "networkx", "numpy", "pandas", "scikit-learn", "scipy"]


def save_result(result: Any, folder: str | PathLike[str], overwrite: bool = False) -> Path:
    """Write all the files or none, and return the folder. Its other files are left alone."""
    folder = Path(folder).expanduser()
    if not overwrite and (taken := [name for name in FILES if (folder / name).exists()]):
        raise FileExistsError(
            f"{folder} already holds {', '.join(taken)}. "
            "Choose another folder, or replace them with overwrite=True."
        )
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".saving-", dir=folder) as scratch:
        draft = Path(scratch)
        for name in ("labels", "links", "report"):
            table = getattr(result, name)
            write_csv(table.reset_index() if table.index.name else table, draft / f"{name}.csv")
        nx.write_graphml(_for_gephi(result), draft / "graph.graphml")
        versions = {"python": platform.python_version()} | {
            name: version(name) for name in LIBRARIES
        }
        record = {"format_version": FORMAT_VERSION, **result.record, "versions": versions}
        record["reading"] = result.given.notes
        text = json.dumps(record, indent=2, ensure_ascii=False, default=str)
        (draft / "record.json").write_text(text + "\n", encoding="utf-8")
        for name in FILES:
            if (folder / name).exists():  # Windows locks a file that a spreadsheet has open
                (folder / name).open("ab").close()
        for name in FILES:
            (draft / name).replace(folder / name)
    return folder


def _for_gephi(result: Any) -> nx.Graph:
    """The known and the suggested links. Gephi shows `label`, so the class is under `class`."""
    graph, drawing = result.graph, nx.Graph()
    names = [_in_xml(name) for name in graph.node_names]
    for node, (name, label) in enumerate(zip(names, graph.labels, strict=True)):
        drawing.add_node(name, label=name)
        if label >= 0:
            drawing.nodes[name]["class"] = _in_xml(graph.class_names[label])
            drawing.nodes[name]["predicted"] = not result.given.known[node]
    if "confidence" in result.labels:
        nx.set_node_attributes(
            drawing,
            dict(zip(names, result.labels["confidence"].tolist(), strict=False)),
            "confidence",
        )
    drawing.add_edges_from(((names[u], names[v]) for u, v in result.given.links), predicted=False)
    for source, target, score in result.links[["source", "target", "score"]].itertuples(
        index=False
    ):
        drawing.add_edge(_in_xml(source), _in_xml(target), predicted=True, score=float(score))
    return drawing


def _in_xml(name: Any) -> str:
    """XML cannot hold control characters, so spell them out."""
    return re.sub("[\0-\x08\x0b\x0c\x0e-\x1f]", lambda found: repr(found[0])[1:-1], str(name))
