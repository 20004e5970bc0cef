"""What a graph holds, and every way to look at it. `Graph` adds the ways to make one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.core import checks
from helpers.core.checks import Matrix, read_only
from helpers.core.pairs import distinct, is_among
from helpers.core.rows import NO_TIMES, Rows

SCALES = ("none", "log", "raw")  # how much of its weight a link may count for


@dataclass(frozen=True, eq=False, repr=False)
class Structure:
    """The parts of a Graph."""

    adjacency: sparse.csr_array  # symmetric: 1 for a known link, a probability for a soft one
    attributes: Matrix  # what classifiers see
    link_attributes: Matrix  # what link predictors see
    labels: np.ndarray  # -1 where unknown
    beliefs: np.ndarray | None  # current guesses, which a classifier may revise
    node_names: np.ndarray
    attribute_names: np.ndarray
    class_names: np.ndarray
    notes: tuple[str, ...] = ()  # what reading a file changed
    rows: Rows | None = None  # None when they would say no more than `links`
    directed: bool = False  # whether (u, v) and (v, u) are different things to predict
    sides: np.ndarray | None = None  # 0 or 1 for each node, if links only run between two kinds
    display_names: np.ndarray | None = None  # such as titles, to show beside the node names
    origin: Mapping[str, Any] = field(default_factory=dict)  # the files and the label column

    @property
    def n_nodes(self) -> int:
        return self.adjacency.shape[0]

    @property
    def n_links(self) -> int:
        return self.adjacency.nnz // 2

    @property
    def n_classes(self) -> int:
        return len(self.class_names)

    @property
    def degrees(self) -> np.ndarray:
        """Each node's number of links."""
        return np.diff(self.adjacency.indptr).astype(np.int64)

    @property
    def known(self) -> np.ndarray:
        """Whether each node's label is known."""
        return self.labels >= 0

    @property
    def guesses(self) -> np.ndarray:
        """Each node's known label, else its likeliest class under the beliefs, else -1."""
        if self.beliefs is None:
            return self.labels
        believed = np.where(self.beliefs.any(axis=1), likeliest(self.beliefs), -1)
        return np.where(self.known, self.labels, believed)

    @cached_property
    def links(self) -> np.ndarray:
        """Each link once, lower node first, in order: shape (n_links, 2)."""
        sources, targets = np.repeat(np.arange(self.n_nodes), self.degrees), self.adjacency.indices
        upper = sources < targets
        return read_only(np.column_stack([sources[upper], targets[upper]]))

    @cached_property
    def known_pairs(self) -> np.ndarray:
        """`links` or, in a directed graph, each source with each of its targets."""
        if not self.directed or self.rows is None:
            return self.links
        keys = distinct(self.keys(self.rows.pairs))
        return read_only(np.column_stack(np.divmod(keys, self.n_nodes)))

    @property
    def has_times(self) -> bool:
        return self.rows is not None and self.rows.times is not None

    @property
    def has_history(self) -> bool:
        """Whether the rows have two times or more."""
        return self.has_times and bool(self.timed_rows.ages.any())

    @property
    def timed_rows(self) -> Rows:
        """The rows, for whatever cannot do without their times."""
        if self.rows is None or self.rows.times is None:
            raise ValueError(NO_TIMES)
        return self.rows

    @cached_property
    def has_weights(self) -> bool:
        """Whether some links are stronger than others, by their weights or their repeats."""
        if self.rows is None or not len(self.rows):
            return False
        return bool(np.ptp(self.weighted(directed=self.directed).data) > 0)

    @property
    def records(self) -> pd.DataFrame | None:
        """The rows as a table of source, target, weight and time, which is NaN if none is known."""
        if self.rows is None:
            return None
        (sources, targets), times = self.rows.pairs.T, self.rows.times
        columns = {"source": sources, "target": targets, "weight": self.rows.weights}
        return pd.DataFrame(columns | {"time": np.nan if times is None else times})

    def weighted(
        self, scale: str = "raw", directed: bool = False, half_life: float | None = None
    ) -> sparse.csr_array:
        """The adjacency matrix with each link's total weight, its logarithm, or 1.

        With `directed`, entry (u, v) counts only rows from u to v, if the graph has a direction.
        With a `half_life`, in the units of `rows.ages`, older rows count for less.
        """
        checks.check_choice("scale", scale, SCALES)
        one_way = directed and self.directed
        if self.rows is None or (scale == "none" and not one_way):
            return self.adjacency
        weights = self.rows.weights
        if half_life is not None and scale != "none":
            checks.check_range("half_life", half_life, np.finfo(float).tiny)
            weights = weights * 0.5 ** (self.rows.ages / half_life)
        ends = tuple(self.rows.pairs.T.astype(np.int32))
        matrix = sparse.csr_array((weights, ends), shape=self.adjacency.shape)
        matrix = matrix if one_way else matrix + matrix.T
        if scale == "log":  # in units of the lightest row, so that the unit does not matter
            matrix.data = np.log1p(matrix.data / self.rows.weights.min(initial=np.inf))
        return matrix.sign() if scale == "none" else matrix

    def has_links(self, pairs: Any) -> np.ndarray:
        """Whether each pair is linked, in either direction."""
        pairs = self.as_pairs(pairs)
        return self.adjacency[pairs[:, 0], pairs[:, 1]] > 0 if len(pairs) else np.zeros(0, bool)

    def is_known(self, pairs: Any) -> np.ndarray:
        """Whether each pair is linked: in a directed graph, from its first node to its second."""
        if not self.directed:
            return self.has_links(pairs)
        return is_among(self.keys(self.as_pairs(pairs)), self.keys(self.known_pairs))

    def keys(self, pairs: np.ndarray) -> np.ndarray:
        """A number for each pair, which its reverse shares unless the graph is directed."""
        first, second = pairs[:, 0], pairs[:, 1]
        if not self.directed:
            first, second = np.minimum(first, second), np.maximum(first, second)
        return first.astype(np.int64) * self.n_nodes + second

    def node_numbers(self, nodes: Any, what: str = "nodes") -> np.ndarray:
        """Node numbers, in the shape given. An integer is a node's number, and text its name."""
        if checks.holds_text(nodes):
            given = np.asarray(nodes, dtype=object)
            numbers = [self._number(x, what) if isinstance(x, str) else x for x in given.flat]
            nodes = np.reshape(numbers, given.shape)
        return checks.as_nodes(nodes, self.n_nodes, what)

    def as_pairs(self, pairs: Any, what: str = "pairs") -> np.ndarray:
        """An (m, 2) array of node numbers, from numbers, names, or a table of source and target."""
        if isinstance(pairs, pd.DataFrame) and {"source", "target"} <= set(pairs):
            pairs = pairs[["source", "target"]]
        return checks.in_twos(self.node_numbers(pairs, what), what)

    def _number(self, name: str, what: str) -> int:
        number = self._numbers_by_name.get(name)
        if number is None or number < 0:
            count = "No node is" if number is None else "Several nodes are"
            raise ValueError(
                f"{count} named {name!r}, as given in {what}. "
                "Use one of node_names, or the node's number as an integer."
            )
        return number

    @cached_property
    def _numbers_by_name(self) -> dict[str, int]:
        """-1 where nodes share a name. A node's own name outranks another's display name."""
        numbers: dict[str, int] = {}
        for names in (self.display_names, self.node_names):
            if names is not None:
                index = pd.Index([str(name) for name in names], object)
                places = np.where(index.duplicated(keep=False), -1, np.arange(len(index)))
                numbers.update(zip(index, places.tolist(), strict=True))
        return numbers


def likeliest(probabilities: np.ndarray) -> np.ndarray:
    """Each row's likeliest class. Rounding makes ties go to the first class on every machine."""
    if probabilities.shape[1] == 0:
        return np.full(len(probabilities), -1)
    return probabilities.round(9).argmax(axis=1)
