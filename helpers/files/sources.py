"""Open whatever the user gave for the links and the nodes, going by its kind."""

import re
import zipfile
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from helpers.core.tables.parts import Parts
from helpers.core.tables.questions import Question, Reading
from helpers.core.tables.text import as_text, listing
from helpers.files import cells
from helpers.files.cells import WORKBOOKS, Rows, suffix
from helpers.files.columns import INDEX, named_ends, names_nodes
from helpers.files.formats import read_format
from helpers.files.headers import TOP
from helpers.files.sheet import Options

Source: TypeAlias = str | PathLike[str] | pd.DataFrame
UNREAD = r"\.(g?pickle|pkl|joblib|pt|np[yz]|mat|rds|xls|ods|zip|bz2|xz|tar|parquet|dot|gephi|cys)"
NO_TABLE = r"(?i)(^|/)(\.|__MACOSX|readme|licen[cs]e|citation)|/$|\.(md|pdf|png|jpg|html|py|r|gz)$"
TITLES = {
    "links": r"(?i)link|edge|(\b|_)ties|cites|ratings",
    "nodes": r"(?i)node|vert|attr|metadata|content",
}
MAX_MEMBERS = 100  # tables in a zip


@dataclass
class Opened:
    """One table or graph."""

    name: str
    content: Rows | Parts
    settles: dict[str, Any] = field(default_factory=dict)  # options that its kind implies
    notes: list[str] = field(default_factory=list)

    def settle(self, options: Options) -> Options:
        """The options, with those that the user left open filled in."""
        left_open = [n for n in self.settles if getattr(options, n) == getattr(Options(), n)]
        return replace(options, **{name: self.settles[name] for name in left_open})


class Sources:
    """The user's files or DataFrames. A workbook or a zip may hold both the links and the nodes."""

    def __init__(self, links: Source, nodes: Source | None) -> None:
        self.given = {"links": _checked(links), "nodes": None if nodes is None else _checked(nodes)}
        if nodes is None and isinstance(path := self.given["links"], Path):
            stem = path.name.rpartition(".cites")[0]
            beside = [path.with_name(stem + ending) for ending in (".content", ".content.gz")]
            self.given["nodes"] = next(filter(Path.is_file, beside), None) if stem else None
        self.origin = {role: p.name for role, p in self.given.items() if isinstance(p, Path)}
        self._tables = cache(self._open_all)

    def open(self, options: Options) -> tuple[Opened, Opened | None, list[str]]:
        """The links, the nodes if there are any, and notes on the opening."""
        tables = self._tables("links", options.sep, options.encoding)
        link_title = _choose(tables, "links", options.sheet, self.origin.get("links"))
        links, nodes, notes = tables[link_title](), None, []
        unread = {title: read for title, read in tables.items() if title != link_title}
        is_apart = self.given["nodes"] is not None
        if is_apart and isinstance(self.given["nodes"], Path) and len(tables) > 1:
            is_apart = self.given["nodes"] != self.given["links"]
        others = self._tables("nodes", options.sep, options.encoding) if is_apart else unread
        if others and options.node_sheet is not False:
            name = self.origin.get("nodes", self.origin.get("links"))
            title = _choose(others, "nodes", options.node_sheet, name, is_optional=not is_apart)
            nodes = others[title]() if title else None
            unread = {t: read for t, read in (unread | others).items() if t != title}
        if unread:
            notes.append(f"Sheets or files that were not read: {listing(unread)}.")
        if isinstance(links.content, Parts):  # reading changes them
            links = replace(links, content=deepcopy(links.content))
        return links, nodes, [*notes, *links.notes, *(nodes.notes if nodes else [])]

    def _open_all(self, role: str, sep: str | None, encoding: str) -> dict[str, Any]:
        """A function for each table of a source, which opens it when first called."""
        given = self.given[role]
        if isinstance(given, pd.DataFrame):
            return {"table": cache(lambda: _from_frame(given, role))}
        if suffix(given) in WORKBOOKS:
            sheets = cells.read_sheets(given) or {"empty": []}
            return {
                title: cache(lambda rows=rows: Opened(given.name, _tidy(rows)))
                for title, rows in sheets.items()
            }
        if (suffix(given), role) == (".content", "links"):
            raise ValueError(
                f"{given.name} holds nodes. Give read_graph the .cites file beside it."
            )
        paths = _members(given) if suffix(given) == ".zip" else {given.name: given}
        return {
            title: cache(lambda path=path: _from_file(path, sep, encoding))
            for title, path in paths.items()
        }


def _checked(given: Any) -> Any:
    if isinstance(given, pd.DataFrame):
        return given
    if not isinstance(given, str | PathLike):
        raise TypeError(
            f"read_graph takes paths and DataFrames, not {type(given).__name__}. "
            "See Graph.from_links and Graph.from_networkx."
        )
    path = Path(given).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path.resolve()}. Check its name and folder.")
    if suffix(path) != ".zip" and re.fullmatch(UNREAD, suffix(path)):
        raise ValueError(f"{suffix(path)} files are not read. Save {path.name} as CSV or GraphML.")
    return path


def _members(path: Path) -> dict[str, Any]:
    """The files in a zip that could be tables. Nothing is unpacked to disk."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = [m for m in archive.infolist() if not re.search(NO_TABLE, m.filename)]
            members = [m for m in members if not re.fullmatch(UNREAD, suffix(Path(m.filename)))]
            cells.check_size(path.name, len(members), MAX_MEMBERS, "files")
            size = sum(member.file_size for member in members)
            cells.check_size(path.name, size, cells.MAX_BYTES, "bytes of text")
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise ValueError(f"{path.name} is not a whole zip file. Get a fresh copy.") from error
    if not members:
        raise ValueError(f"{path.name} holds no table. Unzip it, and give the file of links.")
    usual = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if any(member.flag_bits & 0x61 or member.compress_type not in usual for member in members):
        raise ValueError(f"{path.name} has a password, or unusual compression. Unzip it first.")
    return {member.filename: cells.Member(path, member.filename) for member in members}


def _choose(
    tables: dict[str, Callable[[], Opened]],
    role: str,
    wanted: Any,
    name: str | None,
    is_optional: bool = False,
) -> str:
    """The title of the table for a role, going by titles and then by headings; "" for none."""
    argument = {"links": "sheet", "nodes": "node_sheet"}[role]
    if wanted is not None:
        found = [t for t in tables if str(wanted).lower() in (t.lower(), Path(t).name.lower())]
        if len(found) != 1:
            raise ValueError(f"{argument}={wanted!r} is not one of {listing(tables, 30)}.")
        return found[0]
    if len(tables) == 1 and not is_optional:
        return next(iter(tables))
    titled = [title for title in tables if re.search(TITLES[role], Path(title).name)]
    titled = [title for title in titled if title in ("Edges", "Vertices")] or titled  # NodeXL's
    if len(titled) == 1:
        return titled[0]
    fitting, possible = [], []
    for title in titled or tables:
        try:
            content = tables[title]().content
        except ValueError:
            possible.append(title)
            continue
        top = [] if isinstance(content, Parts) else content[:TOP]
        has_links = isinstance(content, Parts) or any(named_ends(row[:30]) for row in top)
        if has_links and role == "links":
            fitting.append(title)
        elif not has_links and sum(sum(map(bool, row)) > 1 for row in top) > 1:
            is_headed = any(names_nodes(cell) for row in top[:5] for cell in row[:30])
            (fitting if is_headed and role == "nodes" else possible).append(title)
    if len(fitting) == 1 or (is_optional and not fitting + possible):
        return next(iter(fitting), "")
    readings = [Reading({argument: title}) for title in fitting + possible or tables]
    none = [Reading({argument: False}, "none of them")] * is_optional
    raise Question(f"Which sheet or file of {name} holds the {role}?", readings[:7] + none)


def _from_file(path: Any, sep: str | None, encoding: str) -> Opened:
    if suffix(path) in WORKBOOKS:
        raise ValueError(f"{path.name} is a workbook inside a zip. Unzip it first.")
    text = cells.read_text(path, encoding)
    if parts := read_format(text, suffix(path), path.name):
        return Opened(path.name, parts)
    sep = sep or cells.find_separator(text, path.name)
    rows = cells.split_rows(text, sep, path.name)
    settles: dict[str, Any] = {"decimal": {";": ",", ",": "."}.get(sep)}
    notes = []
    if marked := ("#" in text or "%" in text) and len(re.findall(r"\n[ \t]*[#%]", "\n" + text)):
        comments = marked - sum(row[0][:1] in ("#", "%") for row in rows if row)
        notes += [f"Comment lines skipped in {path.name}: {comments:,}."] * (comments > 0)
    if re.match(r'".*\n"', text) and set(map(len, filter(None, rows[1:]))) == {len(rows[0]) + 1}:
        rows[0] = ("", *rows[0])  # R gives its column of row names no heading
    if konect := re.match(r"% *(bip|a?sym)\b", text):
        settles |= {"layout": "links", "header": False}
        if konect[1] == "bip":
            notes.append("Each side of a KONECT bipartite graph is numbered on its own.")
            rows = [(f"left {r[0]}", f"right {r[1]}", *r[2:]) if len(r) > 1 else r for r in rows]
            settles["sides"] = True
    if suffix(path) == ".cites":
        settles |= {"layout": "links", "header": False}
    if suffix(path) == ".content" and any(rows):  # LINQS files have no header
        words = (f"w{word}" for word in range(max(map(len, rows)) - 2))
        rows = [("id", *words, "class"), *rows]
        settles |= {"header": True, "label": "class"}
    return Opened(path.name, _tidy(rows), settles, notes)


def _tidy(rows: Rows) -> Rows:
    """Give a source and a target to Cytoscape's table of edges, which has "a (binds) b"."""
    if not rows or "shared interaction" not in rows[0] or named_ends(rows[0]):
        return rows
    at = rows[0].index("shared name" if "shared name" in rows[0] else "shared interaction")
    found = [re.fullmatch(r"(.*?) \(.*?\) (.*)", "".join(row[at : at + 1])) for row in rows[1:]]
    ends = [("source", "target"), *(match.groups() if match else ("", "") for match in found)]
    return [(*pair, *row) for pair, row in zip(ends, rows, strict=True)]


def _from_frame(frame: pd.DataFrame, role: str) -> Opened:
    """A DataFrame as rows of text, like those from a file. Its index may hold names."""
    has_header = not isinstance(frame.columns, pd.RangeIndex)
    are_values = all(dtype.kind in "biuf" for dtype in frame.dtypes) and not named_ends(frame)
    is_matrix = are_values and (frame.index.dtype.kind == "O" or frame.index.equals(frame.columns))
    is_named = any(frame.index.names) or role == "nodes" or (is_matrix and has_header)
    if is_named and set(frame.index.names).isdisjoint(frame.columns):
        unnamed = INDEX if role == "nodes" else ""
        headings = [unnamed if name is None else name for name in frame.index.names]
        frame = frame.reset_index(names=headings, allow_duplicates=True)
    columns = [_as_cells(column) for _, column in frame.items()]
    rows = list(zip(*columns, strict=True))
    if role == "nodes":
        rows = [row for row in rows if any(row[frame.columns[0] == INDEX :])]
    if has_header or role == "nodes":
        has_header, rows = True, [tuple(map(as_text, frame.columns)), *rows]
    return Opened(f"the table of {role}", rows, {"header": has_header})


def _as_cells(column: pd.Series) -> np.ndarray:
    codes, distinct = pd.factorize(column.map(as_text) if column.dtype == object else column)
    texts = distinct.astype(str) if distinct.dtype.kind in "iuM" else map(as_text, distinct)
    return np.array([*texts, ""], object)[codes]
