"""A table of links before its layout is known, and the options that say how to read it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from helpers.core.tables.parts import Choices, Column
from helpers.core.tables.questions import Question, Reading
from helpers.core.tables.text import GAPS, as_text, find_column, listing, several
from helpers.files.cells import Rows
from helpers.files.columns import likely_ends
from helpers.files.headers import link_table


@dataclass(frozen=True)
class Options(Choices):
    """All the arguments of `read_graph`, but for the files."""

    layout: str = "auto"
    absent: Any = None
    source: Column = None
    target: Any = None
    node_id: Column = None
    sheet: str | None = None
    node_sheet: str | bool | None = None
    header: bool | int | str = "auto"
    sep: str | None = None
    encoding: str = "utf-8-sig"


@dataclass
class Sheet:
    """Rows of cells, from a file, a workbook or a DataFrame."""

    name: str
    rows: Rows
    options: Options
    known: set[str] = field(default_factory=set)  # names in the node table
    notes: list[str] = field(default_factory=list)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The rows below the header, under their headings."""
        wanted = [self.options.source, *several(self.options.target)]
        return link_table(self.rows, self.name, self.options.header, wanted, self.known, self.notes)

    @cached_property
    def filled(self) -> Rows:
        """The rows that hold anything, from the header on if `header` counts the rows above it."""
        header = self.options.header
        return list(filter(any, self.rows[header if type(header) is int else 0 :]))

    @cached_property
    def width(self) -> int:
        """The usual number of cells in a row."""
        return Counter(map(len, self.filled[-200:])).most_common(1)[0][0] if self.filled else 0

    @cached_property
    def gaps(self) -> set[str]:
        """What stands for "no answer" in a cell, in lower case."""
        told = [marks for marks in (self.options.unknown, self.options.absent) if marks is not None]
        given = [marker for marks in told for marker in several(marks)]
        return GAPS | {"", "-", "."} | {as_text(marker).lower() for marker in given}

    @cached_property
    def ends(self) -> list[Any]:
        """The headings of the source and the target."""
        source, target = self.options.source, self.options.target
        if source is not None:
            ends = [find_column(self.table, source, "source")]
            ends += [find_column(self.table, one, "target") for one in several(target)]
            if len(set(ends)) < max(2, len(ends)):
                raise ValueError(
                    f"source= and target= must name two columns, not {source!r} twice."
                )
            return ends
        pairs = likely_ends(self.table)
        if len(pairs) != 1:
            raise Question(
                f"Which two columns of {self.name} are a link's ends? source= and target= take a "
                f"heading or a position from 0. The columns are {listing(self.table.columns, 30)}.",
                [Reading({"source": source, "target": target}) for source, target in pairs],
            )
        return pairs[0]
