"""The further n × n matrices that alignment can weigh: topological features and kernels.

Each is computed a few rows at a time, so that memory stays bounded on graphs with hubs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from helpers.core.checks import Matrix, as_matrix, check_choice
from helpers.core.features import BLOCK_SIZE, blocks, dense, row_sizes, unit_rows
from helpers.core.graph import Graph
from helpers.core.neighbourhoods import count_squares, unweighted
from helpers.core.ranking import Scorer, look_up
from helpers.links import heuristic

Sums = tuple[np.ndarray, float, float]  # of a matrix Y: diag(XᵀYX), Σ y², Σ y

MAX_KERNEL_NODES = 20_000  # a kernel has a value for every pair

# Nonlinear functions of the cosine similarity. On unit rows, 2 - 2 cosine is the squared distance.
KERNELS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "quadratic": lambda cosine: cosine**2,
    "cubic": lambda cosine: cosine**3,
    "rbf": lambda cosine: np.exp(-4 * (2 - 2 * cosine)),
    "narrow_rbf": lambda cosine: np.exp(-32 * (2 - 2 * cosine)),
}


@dataclass(frozen=True)
class PairMatrix:
    """A symmetric matrix with a zero diagonal, whose rows are made on demand."""

    make_rows: Callable[[np.ndarray], Matrix]
    costs: np.ndarray  # at most how many numbers each row holds
    entries: Scorer | None = None  # a way to single entries that is quicker than whole rows
    sums: Callable[[Matrix], Sums] | None = None  # likewise, given the attributes X

    def rows(self, nodes: np.ndarray) -> Matrix:
        return self._fresh_rows(nodes) if self._whole is None else self._whole[nodes]

    @cached_property
    def _whole(self) -> Matrix | None:
        """A small matrix is kept, because fitting reads it several times."""
        is_small = self.costs.sum() <= 2 * BLOCK_SIZE
        return self._fresh_rows(np.arange(len(self.costs))) if is_small else None

    def _fresh_rows(self, nodes: np.ndarray) -> Matrix:
        rows = self.make_rows(nodes)
        if isinstance(rows, np.ndarray):
            rows[np.arange(len(nodes)), nodes] = 0
        else:
            rows.data[rows.indices == np.repeat(nodes, row_sizes(rows))] = 0
            rows.sort_indices()
        return rows

    def __call__(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The entries for a list or a grid of pairs."""
        if sources.ndim == 2:
            parts = [self.rows(sources[block, 0]) for block in blocks(self.costs[sources[:, 0]])]
            return np.vstack([dense(part[:, targets]) for part in parts])
        if self._whole is not None and len(sources):
            return self._whole[sources, targets]
        if self.entries is not None:
            return self.entries(sources, targets) * (sources != targets)
        return look_up(self.rows, self.costs, sources, targets)


def common_neighbours(graph: Graph) -> PairMatrix:
    """How many neighbours two nodes share."""
    links, degrees = unweighted(graph), graph.degrees

    def sums(x: Matrix) -> Sums:
        """Y is A² less its diagonal of degrees, so no pair of a hub's neighbours need be listed."""
        overlap, walks = np.zeros(x.shape[1]), float(degrees @ (degrees - 1))
        for block in blocks(degrees + row_sizes(x)):
            overlap += ((links[block] @ x) ** 2).sum(axis=0) - degrees[block] @ x[block] ** 2
        return overlap, walks + 8 * count_squares(graph), walks

    costs, entries = np.minimum(links @ degrees, graph.n_nodes), heuristic.common_neighbours(graph)
    return PairMatrix(lambda nodes: links[nodes] @ links, costs, entries, sums)


def path_length(graph: Graph) -> PairMatrix:
    """1 / distance, and 0 beyond three hops. A pair's own link would give the answer away, so
    the path may not use it."""
    links, degrees = unweighted(graph), graph.degrees

    def make_rows(nodes: np.ndarray) -> Matrix:
        one_hop = links[nodes]
        two_hops = one_hop @ links
        # Of the three-step walks between linked nodes, this many go over their own link.
        over_own_link = one_hop * degrees + one_hop * (degrees[nodes, None] - 1)
        three_hops = two_hops @ links - over_own_link
        return sparse.csr_array(((two_hops > 0) / 2).maximum((three_hops > 0) / 3))

    return PairMatrix(make_rows, np.minimum(links @ (links @ (degrees + 1)), graph.n_nodes))


TOPOLOGY = {"common_neighbours": common_neighbours, "path_length": path_length}


def topological_feature(graph: Graph, feature: str | Callable[[Graph], Any]) -> PairMatrix:
    """A feature by name, or from a function that takes the graph and gives an n × n matrix."""
    if not callable(feature):
        check_choice("Each topology entry that is not a function", feature, TOPOLOGY)
        return TOPOLOGY[feature](graph)
    matrix = as_matrix(feature(graph), graph.n_nodes, "A topology function's values")
    if matrix.shape[1] != graph.n_nodes or abs(matrix - matrix.T).max() > 1e-9 * abs(matrix).max():
        raise ValueError("A topology function must return a symmetric (n_nodes, n_nodes) matrix.")
    return PairMatrix(lambda nodes: matrix[nodes], row_sizes(matrix))


def kernel_matrix(graph: Graph, kernel: str | Callable[[np.ndarray], np.ndarray]) -> PairMatrix:
    """A kernel by name, or any function of an array of cosine similarities."""
    if not callable(kernel):
        check_choice("Each kernel that is not a function", kernel, KERNELS)
    if graph.n_nodes > MAX_KERNEL_NODES:
        raise ValueError(
            f"Kernels compare every pair, so they take at most {MAX_KERNEL_NODES:,} nodes, not "
            f"{graph.n_nodes:,}. Leave out kernels, or fit on a subgraph."
        )
    function = kernel if callable(kernel) else KERNELS[kernel]
    unit = unit_rows(graph.link_attributes)
    costs = np.full(graph.n_nodes, graph.n_nodes)
    return PairMatrix(lambda nodes: function(dense(unit[nodes] @ unit.T)).astype(float), costs)
