"""read_graph: a graph from the user's own files."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.checks import check_choice
from helpers.core.graph import Graph
from helpers.core.tables.assembly import assemble
from helpers.core.tables.parts import Column, Parts
from helpers.core.tables.questions import Question, Reading
from helpers.core.tables.text import find_column
from helpers.files.headers import as_table, check_widths, node_table
from helpers.files.layouts import LAYOUTS, keep_ties
from helpers.files.node_tables import index_by_name, number_nodes
from helpers.files.recognition import read_layout
from helpers.files.sheet import Options, Sheet
from helpers.files.sources import Source, Sources

MAX_READINGS = 8  # that a question lists


def read_graph(
    links: Source,
    *,
    nodes: Source | None = None,
    label: Column = None,
    weight: Any = "auto",
    time: Column = "auto",
    sides: Any = "auto",
    directed: bool = False,
    layout: str = "auto",
    unknown: Any = None,
    attributes: Any = None,
    absent: Any = None,
    source: Column = None,
    target: Any = None,
    node_id: Column = None,
    sheet: str | None = None,
    node_sheet: str | bool | None = None,
    sep: str | None = None,
    header: bool | int | str | None = "auto",
    encoding: str = "utf-8-sig",
    decimal: str | None = None,
    dayfirst: bool | None = None,
) -> Graph:
    """Read a graph from files or DataFrames. The graph's summary says what was used and changed.

    links: a table, a workbook, a zip, or a graph file such as GraphML, GEXF, GML or Pajek's.
    nodes: a table with a row for each node. Its columns become attributes.
    label: the column to predict. unknown: what stands for a gap in it, if not NA and its like.
    attributes: the node columns to use, if not all.
    weight, time: a column of the links, or None to do without.
    sides: a node column of two values, True if sources and targets are two kinds, or None.
    directed: whether a link from u to v differs from one from v to u.

    The rest settle what a file leaves unclear, and a `Question` says when one is needed.
    layout: "links", "contacts", "pairs", "matrix", "two-mode", "neighbours", "survey" or "lists".
    absent: what a tie, a matrix or a survey holds for "no link", besides 0 and blanks.
    source, target, node_id: the columns of names. Any column goes by heading or position from 0.
    sheet, node_sheet: which sheets of a workbook, or files of a zip.
    header: whether the link table has one, or the number of rows above it.
    sep: the separator; " " for any whitespace. decimal: the decimal mark, "." or ",".
    dayfirst: whether 03/04/2020 is in April.

    >>> links = pd.DataFrame({"from": ["Ann", "Bo", "007"], "to": ["Bo", "Ann", "Bo"]})
    >>> nodes = pd.DataFrame({"id": ["Ann", "Bo", "007"], "club": ["chess", None, "judo"]})
    >>> graph = read_graph(links, nodes=nodes, label="club")
    >>> graph.n_links, graph.labels.tolist()
    (2, [0, -1, 1])
    """
    arguments = dict(locals())
    return Reader(arguments.pop("links"), arguments.pop("nodes")).read(**arguments)


class Reader:
    """Reads the same files with any arguments of `read_graph`, and opens each only once."""

    def __init__(self, links: Source, nodes: Source | None = None) -> None:
        self.sources = Sources(links, nodes)
        self.node_columns: list[Any] = []  # as far as the last reading got
        self.link_columns: list[Any] = []

    def read(self, **arguments: Any) -> Graph:
        options = _checked(arguments)
        try:
            parts, nodes, options = self._gather(options)
        except Question as question:
            readings = list(islice(self._counted(question, options), MAX_READINGS))
            raise Question(question.text, readings) from None
        self.node_columns, self.link_columns = list(nodes.columns), list(parts.columns.columns)
        made = assemble(parts, nodes, options)
        made["origin"] = self.sources.origin | made["origin"]
        return Graph.from_links(**made)

    def _counted(self, question: Question, options: Options, depth: int = 0) -> Iterator[Reading]:
        """Follow each reading, so that the counts shown are the counts that it gives."""
        faults: list[ValueError] = []
        tried = question.readings[: 2 * MAX_READINGS]
        for reading in tried:
            chosen = replace(options, **reading.arguments)
            try:
                parts, nodes, _ = self._gather(replace(chosen, label=None))
            except Question as further:
                if depth == 2 or not set(further.arguments).isdisjoint(reading.arguments):
                    continue
                for more in islice(self._counted(further, chosen, depth + 1), 3):
                    meaning = "; ".join(filter(None, [reading.meaning, more.meaning]))
                    yield Reading(reading.arguments | more.arguments, meaning)
            except ValueError as fault:
                faults.append(fault)
            else:
                counts = _counts(parts.links, len(nodes), options.directed)
                yield reading._replace(
                    meaning=f"{reading.meaning} ({counts})" if reading.meaning else counts
                )
        if faults and len(faults) == len(tried) and not depth:
            if {"layout", "source"} & set(question.arguments):
                raise faults[-1] from None
            yield from tried  # the next fault shows once this is settled

    def _gather(self, options: Options) -> tuple[Parts, pd.DataFrame, Options]:
        """The links as pairs of row numbers, a row for every node, and what the files settled."""
        found, listed, notes = self.sources.open(options)
        node_rows = [] if listed is None else listed.content
        if isinstance(node_rows, Parts):
            raise ValueError("nodes= is a whole graph. Give it first, and a table as nodes=.")
        parts = found.content
        if not isinstance(parts, Parts):
            known = {row[0] for row in node_rows[1:] if row}
            parts = read_layout(Sheet(found.name, parts, found.settle(options), known))
        elif ties := parts.roles.pop("ties", None):
            parts = keep_ties(parts, ties, Sheet(found.name, [], options))
        parts.notes[:0] = notes
        parts.decimal = found.settle(options).decimal
        header, options = options.header, (listed or found).settle(options)
        given = None
        if listed is not None:
            own = () if parts.nodes is None else parts.nodes.index
            known = {*pd.unique(parts.links.ravel()), *parts.mentioned, *own} - {""}
            if "header" in listed.settles:
                table = as_table(node_rows, 0, listed.settles["header"], listed.name, parts.notes)
            else:
                wanted = [options.label, options.node_id]
                wanted = (
                    wanted[1:]
                    if parts.nodes is not None and options.label in parts.nodes
                    else wanted
                )
                table = node_table(node_rows, listed.name, header, wanted, known, parts.notes)
            check_widths(table, listed.name)
            if type(options.label) is int:
                options = replace(options, label=find_column(table, options.label, "label"))
            given = index_by_name(table, listed.name, options.node_id, options.label, parts, known)
        elif options.label is not None and (parts.nodes is None or parts.nodes.shape[1] == 0):
            raise ValueError(f"label={options.label!r} needs a table with that column, as nodes=.")
        return parts, number_nodes(parts, given), options


def _checked(arguments: dict[str, Any]) -> Options:
    options = Options(**arguments)
    check_choice("layout", options.layout, ["auto", *LAYOUTS])
    check_choice("decimal", options.decimal, [None, ".", ","])
    check_choice("directed", options.directed, [False, True])
    check_choice("dayfirst", options.dayfirst, [None, False, True])
    if (options.source is None) != (options.target is None):
        raise ValueError("Give both source= and target=, or neither.")
    if not isinstance(options.header, int | None):
        check_choice("header", options.header, ["auto", True, False])
    return replace(options, header=False) if options.header is None else options  # as in pandas


def _counts(links: np.ndarray, n_nodes: int, directed: bool) -> str:
    links = links[links[:, 0] != links[:, 1]].astype(np.int64)
    n_links = len(pd.unique((links if directed else np.sort(links, axis=1)) @ [n_nodes, 1]))
    return f"{n_nodes:,} nodes, {n_links:,} link{'s' * (n_links != 1)}"
