"""Open whatever the user gave for the links or the nodes, going by its kind."""

import re
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from helpers.core.attributes import as_text, listing
from helpers.files import cells
from helpers.files.cells import WORKBOOKS, Rows, suffix
from helpers.files.columns import INDEX, Parts, named_ends
from helpers.files.formats import read_format
from helpers.files.headers import TOP, as_table

Source: TypeAlias = str | PathLike[str] | pd.DataFrame
UNREAD = r"\.(g?pickle|pkl|joblib|pt|np[yz]|mat|rds|xls|ods|zip|bz2|xz|tar|json|parquet|dot|gephi)"


class Sources:
    """Opens files and DataFrames, each workbook only once, and keeps `notes` on the reading."""

    def __init__(self, sep: str | None = None, encoding: str = "utf-8-sig") -> None:
        self.sep, self.encoding = sep, encoding
        self.notes: list[str] = []
        self.decimal: str | None = None  # the mark that goes with the last file's separator
        self._workbooks: dict[Path, dict[str, Rows]] = {}

    def companion(self, links: Source) -> Path | None:
        """The node table that goes with a file: another of its sheets, or a .content file."""
        if isinstance(links, pd.DataFrame):
            return None
        path = _path(links)
        if suffix(path) in WORKBOOKS:
            return path if "nodes" in self._sheets(path) else None
        stem = path.name.rpartition(".cites")[0]
        beside = [path.with_name(stem + ending) for ending in (".content", ".content.gz")]
        return next(filter(Path.is_file, beside), None) if stem else None

    def read(self, given: Source, role: str) -> tuple[str, Rows | pd.DataFrame | Parts]:
        """A name for messages, and the content, for the role "links" or "nodes"."""
        if isinstance(given, pd.DataFrame):
            return f"the table of {role}", _as_cells(given, role)
        path = _path(given)
        if suffix(path) in WORKBOOKS:
            sheets = self._sheets(path)
            if (rows := sheets.get(role, sheets.get("only"))) is None:
                raise ValueError(f"Which sheet of {path.name} holds the {role}? Name it {role!r}.")
            return path.name, rows
        if (suffix(path), role) == (".content", "links"):
            raise ValueError(f"{path.name} holds nodes. Give read_graph the .cites file beside it.")
        text = cells.read_text(path, self.encoding)
        if parts := read_format(text, suffix(path), path.name):
            return path.name, parts
        sep = self.sep or cells.find_separator(text, path.name)
        self.decimal = {";": ",", ",": "."}.get(sep)
        rows = cells.split_rows(text, sep, path.name)
        if marked := ("#" in text or "%" in text) and len(re.findall(r"\n[ \t]*[#%]", "\n" + text)):
            comments = marked - sum(row[0][:1] in ("#", "%") for row in rows if row)
            self.notes += [f"Comment lines skipped in {path.name}: {comments:,}."] * (comments > 0)
        if re.match(r'".*\n"', text) and set(map(len, filter(None, rows[1:]))) == {
            len(rows[0]) + 1
        }:
            rows[0] = ("", *rows[0])  # R gives its column of row names no heading
        if re.match(r"% *bip\b", text):
            self.notes.append("Each side of a KONECT bipartite graph is numbered on its own.")
            rows = [(f"left {r[0]}", f"right {r[1]}", *r[2:]) if len(r) > 1 else r for r in rows]
        if suffix(path) not in (".cites", ".content") or not any(map(any, rows)):
            return path.name, rows
        table = as_table(rows, 0, False, path.name, self.notes)  # LINQS files have no header
        if role == "nodes":
            table.columns = ["id", *(f"w{word}" for word in range(table.shape[1] - 2)), "class"]
            table.attrs["label"] = "class"
        return path.name, table

    def _sheets(self, path: Path) -> dict[str, Rows]:
        """A workbook's sheets by role, going by their titles and then by their headings."""
        if path in self._workbooks:
            return self._workbooks[path]
        sheets = cells.read_sheets(path) or {"": []}
        for_links = [title for title in sheets if re.search(r"(?i)link|edge|\bties\b", title)]
        for_links = for_links or [t for t in sheets if any(map(named_ends, sheets[t][:TOP]))]
        rest = [title for title in sheets if title not in for_links]
        for_nodes = [title for title in rest if re.search(r"(?i)node|vert", title)]
        for_nodes = for_nodes or [t for t in rest if sum(len(row) > 1 for row in sheets[t]) > 2]
        roles = {"links": for_links, "nodes": for_nodes} if len(sheets) > 1 else {"only": [*sheets]}
        titles = {role: found[0] for role, found in roles.items() if len(found) == 1}
        if unread := [title for title in sheets if title not in titles.values()]:
            self.notes.append(f"Sheets of {path.name} that were not read: {listing(unread)}.")
        self._workbooks[path] = {role: sheets[title] for role, title in titles.items()}
        return self._workbooks[path]


def _path(given: Any) -> Path:
    if not isinstance(given, str | PathLike):
        raise TypeError(
            f"read_graph takes paths and DataFrames, not {type(given).__name__}. "
            "See Graph.from_links and Graph.from_networkx."
        )
    path = Path(given).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path.resolve()}. Check its name and folder.")
    if re.fullmatch(UNREAD, suffix(path)):
        raise ValueError(f"{suffix(path)} files are not read. Save {path.name} as CSV or GraphML.")
    return path


def _as_cells(frame: pd.DataFrame, role: str) -> pd.DataFrame:
    """A DataFrame as a table of text, like one from a file. Its index may hold names."""
    has_header = not isinstance(frame.columns, pd.RangeIndex)
    is_matrix = has_header and frame.index.equals(frame.columns)
    is_named = any(frame.index.names) or role == "nodes" or is_matrix
    if is_named and set(frame.index.names).isdisjoint(frame.columns):
        headings = [INDEX if name is None else name for name in frame.index.names]
        frame = frame.reset_index(names=headings, allow_duplicates=True)
    columns = {}
    for place, (heading, column) in enumerate(frame.items()):
        codes, distinct = pd.factorize(column.map(as_text) if column.dtype == object else column)
        heading = f"{heading} ({place})" if as_text(heading) in columns else as_text(heading)
        columns[heading] = np.array([*map(as_text, distinct), ""], object)[codes]
    table = pd.DataFrame(columns, index=np.arange(len(frame)) + 1, dtype=object)
    table.attrs["has_header"] = has_header
    return table[(table.drop(columns=INDEX, errors="ignore") != "").any(axis=1)]
