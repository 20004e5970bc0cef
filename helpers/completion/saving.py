"""Write the result of `complete` to a folder under the user's own names, and read it back."""

import json
import platform
import re
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.files.spreadsheets import FORMULA, write_csv

FORMAT_VERSION = 2
TABLES = ["labels", "links", "report", "classes", "suspects", "recommendations", "explanations"]
FILES = [*(f"{name}.csv" for name in TABLES), "graph.graphml", "record.json"]
LIBRARIES = ["linklab", "networkx", "numpy", "pandas", "scikit-learn", "scipy"]
MAY_BE_BLANK = ["score", "low", "high", "recall", "precision", "AUC"]
TEXT = "node other source target name source_name target_name label predicted class evidence value"


def save_result(result: Any, folder: str | PathLike[str], overwrite: bool = False) -> Path:
    """Write all the files or none, and return the folder. Its other files are left alone."""
    folder = Path(folder).expanduser()
    if file := next((path for path in [folder, *folder.parents] if path.is_file()), None):
        raise NotADirectoryError(f"{file} is a file. Results are several files, so name a folder.")
    if not overwrite and (taken := [name for name in FILES if (folder / name).exists()]):
        raise FileExistsError(
            f"{folder} already holds {', '.join(taken)}. "
            "Choose another folder, or replace them with overwrite=True."
        )
    folder.mkdir(parents=True, exist_ok=True)
    drafts = {name: folder / f".{name}.partial" for name in FILES}
    try:
        _write(result, drafts)
        for name in FILES:
            _check_free(folder / name)
        for name, draft in drafts.items():
            draft.replace(folder / name)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
    return folder


def _write(result: Any, paths: dict[str, Path]) -> None:
    tables = {"recommendations": result.recommend(), "explanations": result.explanations()}
    for name in TABLES:
        table = tables[name] if name in tables else getattr(result, name)
        table = table.reset_index() if table.index.name else table
        # write_csv puts an apostrophe before a formula. Double a name's own, to tell them apart.
        write_csv(_in_text(table, "^'", "''"), paths[f"{name}.csv"])
    _write_graph(result, paths["graph.graphml"])
    text = json.dumps(_record(result), indent=2, ensure_ascii=False, default=str)
    paths["record.json"].write_text(text + "\n", encoding="utf-8")


def _check_free(path: Path) -> None:
    """Windows locks a file that a spreadsheet has open."""
    try:
        if path.exists():
            path.open("ab").close()
    except PermissionError:
        raise PermissionError(
            f"{path} is open in another program, or read-only, so nothing was saved. "
            "Close it and save again, or choose another folder."
        ) from None


def read_saved(folder: str | PathLike[str]) -> dict[str, Any]:
    """The tables that `result.save` wrote, with every name as the text it was, and its "record"."""
    folder = Path(folder).expanduser()
    try:
        record = json.loads((folder / "record.json").read_bytes())
        number = record["format_version"]
    except (OSError, ValueError, KeyError, TypeError):
        raise ValueError(
            f"{folder} has no readable record.json. Give the folder that result.save wrote."
        ) from None
    if number not in (1, FORMAT_VERSION):
        raise ValueError(f"{folder} was saved in format {number}. Upgrade Link Lab to read it.")
    guard = f"^'(?={FORMULA.pattern})" if number == 1 else "^'"
    saved, blanks = {"record": record}, dict.fromkeys(MAY_BE_BLANK, [""])
    for name in TABLES[:3] if number == 1 else TABLES:
        path, as_text = folder / f"{name}.csv", dict.fromkeys([*TEXT.split(), "note"], str)
        try:
            table = pd.read_csv(path, dtype=as_text, keep_default_na=False, na_values=blanks)
        except (OSError, ValueError) as error:
            raise ValueError(f"{path} is not as result.save wrote it: {error}") from None
        if table.shape[1] < 3:
            raise ValueError(f"{path} is not as result.save wrote it: commas must part its cells.")
        saved[name] = _in_text(table, guard, "")
    return saved


def _in_text(table: pd.DataFrame, pattern: str, new: str) -> pd.DataFrame:
    """Replace a pattern in the cells that hold the user's text."""
    change = re.compile(pattern).sub
    text = table.filter(TEXT.split())
    return table.assign(**text.map(lambda c: change(new, c) if isinstance(c, str) else c))


def _record(result: Any) -> dict[str, Any]:
    hits = {end: None if np.isnan(count) else count for end, count in result.hits._asdict().items()}
    versions = {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}
    return {
        "format_version": FORMAT_VERSION,
        "input": dict(result.given.origin),
        **result.record,
        "hits": hits,
        "reading": result.given.notes,
        "versions": versions,
    }


def _write_graph(result: Any, path: Path) -> None:
    """For Gephi. Links and `class` are the known ones, so no program takes a guess for a fact."""
    import networkx as nx  # slow to import

    given, confidences = result.given, result.labels["confidence"].tolist()
    drawing = nx.DiGraph() if given.directed else nx.Graph()
    names = [_in_xml(name) for name in given.node_names]
    for node, (known, label) in enumerate(zip(given.known, result.graph.labels, strict=True)):
        data: dict[str, Any] = {"label": _in_xml(result.title(node))}
        if label >= 0:
            data |= {"predicted": not known, "confidence": confidences[node]}
            data["class" if known else "predicted_class"] = _in_xml(result.graph.class_names[label])
        if given.sides is not None:
            data["bipartite"] = int(given.sides[node])
        drawing.add_node(names[node], **data)
    pairs = given.known_pairs
    if given.has_weights:
        weights = given.weighted(directed=True)[pairs[:, 0], pairs[:, 1]].tolist()
        ends = ((names[u], names[v], w) for (u, v), w in zip(pairs, weights, strict=True))
        drawing.add_weighted_edges_from(ends)
    else:
        drawing.add_edges_from((names[u], names[v]) for u, v in pairs)
    nx.write_graphml(drawing, path)


def _in_xml(name: Any) -> str:
    """XML cannot hold control characters, so spell them out."""
    return re.sub("[\0-\x08\x0b\x0c\x0e-\x1f]", lambda found: repr(found[0])[1:-1], str(name))
