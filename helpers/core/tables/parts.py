"""What reading passes along: the user's choices, and the parts of a graph found so far."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

Column = str | int | None


@dataclass(frozen=True)
class Choices:
    """The arguments of `read_graph` that apply to a graph from any source."""

    label: Column = None
    weight: Any = "auto"
    time: Column = "auto"
    sides: Any = "auto"
    directed: bool = False
    unknown: Any = None
    attributes: Any = None
    decimal: str | None = None
    dayfirst: bool | None = None
    scale: bool = True


@dataclass
class Parts:
    """A graph as its source gives it."""

    links: np.ndarray  # pairs of names, with "" for a blank end; in the end, of row numbers
    columns: pd.DataFrame = field(default_factory=pd.DataFrame)  # a row for each link
    nodes: pd.DataFrame | None = None  # indexed by name
    notes: list[str] = field(default_factory=list)
    roles: dict[str, Any] = field(default_factory=dict)  # headings of "ends", "weight" and "time"
    sides: pd.Series | None = None  # 0 or 1 by name, where the source tells
    both_ways: np.ndarray | bool = False  # the links that the source calls undirected
    prefixes: dict[str, str] = field(default_factory=dict)  # put before names, by their heading
    mentioned: Any = ()  # names of further nodes, which may have no links
    decimal: str | None = None  # the mark in the links' numbers, where the nodes' may differ
    is_nameless: bool = False  # a matrix without headings numbers its own nodes

    def keep(self, is_kept: np.ndarray) -> None:
        """Drop the other links."""
        self.both_ways = np.broadcast_to(self.both_ways, len(self.links))[is_kept]
        self.links = self.links[is_kept]
        self.columns = self.columns[is_kept] if self.columns.shape[1] else pd.DataFrame()
