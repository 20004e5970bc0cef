"""Building blocks that classifiers and link predictors share."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from helpers.core.checks import Matrix
from helpers.core.graph import Graph

BLOCK_SIZE = 1_000_000  # numbers in a temporary array: bounds memory, and is kind to the cache


def blocks(costs: np.ndarray, budget: int = BLOCK_SIZE) -> Iterator[slice]:
    """Cut a sequence into runs whose costs add up to about the budget."""
    spent = np.cumsum(costs, dtype=np.int64)
    start = 0
    while start < len(costs):
        limit = spent[start] - costs[start] + budget
        stop = max(start + 1, int(np.searchsorted(spent, limit, side="right")))
        yield slice(start, stop)
        start = stop


def row_sizes(matrix: Matrix) -> np.ndarray:
    """How many numbers each row stores."""
    if isinstance(matrix, np.ndarray):
        return np.full(matrix.shape[0], matrix.shape[1])
    return np.diff(matrix.indptr)


def dense(matrix: Matrix) -> np.ndarray:
    """The matrix as an ordinary array."""
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def side_by_side(*matrices: Matrix) -> Matrix:
    """Join columns; the result is sparse if any part is."""
    if any(map(sparse.issparse, matrices)):
        return sparse.hstack([sparse.csr_array(matrix) for matrix in matrices], format="csr")
    return np.hstack(matrices)


def reciprocal(values: np.ndarray) -> np.ndarray:
    """1 / values, and 0 where a value is 0."""
    return np.divide(1.0, values, out=np.zeros(np.shape(values)), where=values != 0)


def scale_rows(matrix: Matrix, factors: np.ndarray) -> Matrix:
    """Multiply each row by its factor."""
    if isinstance(matrix, np.ndarray):
        return matrix * factors[:, None]
    values = matrix.data * np.repeat(factors, row_sizes(matrix))
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def normalised(links: sparse.csr_array) -> sparse.csr_array:
    """Divide each entry by the root of its row's total and of its column's, as a GCN does."""
    root = row_sums(links) ** -0.5
    values = links.data * (np.repeat(root, row_sizes(links)) * root[links.indices])
    return sparse.csr_array((values, links.indices, links.indptr), shape=links.shape)


def row_sums(matrix: Matrix) -> np.ndarray:
    """Each row's total. On narrow arrays a product is several times faster than `sum`."""
    return matrix @ np.ones(matrix.shape[1])


def shares(matrix: Matrix) -> Matrix:
    """Scale each row to add up to one. A row of zeros stays so."""
    return scale_rows(matrix, reciprocal(row_sums(matrix)))


def unit_rows(matrix: Matrix) -> Matrix:
    """Scale each row to length one, so that dot products are cosines. Zero rows stay so."""
    return scale_rows(matrix, reciprocal(np.sqrt(row_dots(matrix, matrix))))


def row_dots(left: Matrix, right: Matrix) -> np.ndarray:
    """The dot product of each row on the left with the same row on the right."""
    if sparse.issparse(left) or sparse.issparse(right):
        return row_sums(left * right)
    return np.einsum("ij,ij->i", left, right, dtype=float)


def pair_dots(left: Matrix, right: Matrix, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """left[source] · right[target], for a list of pairs or for a grid (see `ranking.Scorer`)."""
    if sources.ndim == 2:
        return dense(left[sources.ravel()] @ right[targets].T)
    if left.shape[0] * right.shape[0] < min(20 * len(sources), 10 * BLOCK_SIZE):
        return dense(left @ right.T)[sources, targets]  # one product beats so many look-ups
    dots = np.empty(len(sources))
    for block in blocks(row_sizes(left)[sources] + row_sizes(right)[targets]):
        dots[block] = row_dots(left[sources[block]], right[targets[block]])
    return dots


def one_hot(labels: np.ndarray, n_classes: int) -> np.ndarray:
    """A row for each label, with a 1 in its class's column; all zeros for -1."""
    return (labels[:, None] == np.arange(n_classes)).astype(float)


def with_known(graph: Graph, beliefs: np.ndarray | None) -> np.ndarray:
    """Class probabilities: certain for known labels, else the beliefs, else zeros."""
    result = np.zeros((graph.n_nodes, graph.n_classes)) if beliefs is None else np.array(beliefs)
    result[graph.known] = one_hot(graph.labels[graph.known], graph.n_classes)
    return result
