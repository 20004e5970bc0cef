"""The linear system of matrix alignment (Scripps et al. 2008, §2.1 and §2.2).

The paper sums over all pairs of nodes. For attributes those sums factor, so no n × n matrix is
needed: the sum of x_ik x_jk x_im x_jm is (XᵀX)_km squared.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import linalg, sparse

from helpers.core.checks import Matrix
from helpers.core.features import blocks, dense, pair_dots, row_dots, row_sizes, unit_rows
from helpers.core.graph import Graph
from helpers.core.progress import progress
from helpers.core.ranking import Scorer
from helpers.links.pair_matrices import PairMatrix


def weighted_sum(x: Matrix, further: list[PairMatrix], weights: np.ndarray) -> Scorer:
    """The entries of XWXᵀ, plus each further matrix times its weight."""
    attribute_weights, further_weights = np.split(weights, [x.shape[1]])
    xw = x @ sparse.diags_array(attribute_weights) if sparse.issparse(x) else x * attribute_weights
    terms = list(zip(further_weights, further, strict=True))
    return lambda u, v: sum((w * y(u, v) for w, y in terms), pair_dots(xw, x, u, v))


class AlignmentSystem:
    """Zw = b, for unit-length attribute rows X and further matrices Y. Z is factored once."""

    def __init__(self, graph: Graph, further: list[PairMatrix], regularization: float) -> None:
        self.graph, self.further, self.regularization = graph, further, regularization
        self.x = x = unit_rows(graph.link_attributes)
        d = x.shape[1]
        self.z = np.zeros((d + len(further),) * 2)  # before λ is added
        np.square(dense(x.T @ x), out=self.z[:d, :d])
        self.totals = np.pad(x.sum(axis=0) ** 2, (0, len(further)))  # of each matrix's entries
        if len(further) == 1 and further[0].sums:
            self.z[d, :d], self.z[d, d], self.totals[d] = further[0].sums(x)
        elif further:
            self._add_up_rows()
        self.z[:d, d:] = self.z[d:, :d].T
        self._solve = self._factor()
        self.b = self._targets(graph.adjacency)

    def solve(self, filled: np.ndarray) -> np.ndarray:
        """The weights, if these pairs are links too.

        With w = 1 + change, (Z + λI) w = b + λ is (Z + λI) change = b - Z1.
        """
        more = self._targets(self.graph.with_links(filled).adjacency) if len(filled) else 0
        return 1 + self._solve(self.b + more - self.z.sum(axis=1))

    def scores(self, weights: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        return weighted_sum(self.x, self.further, weights)(*pairs.T)

    def normals(self, weights: np.ndarray, missing_scores: np.ndarray) -> list[tuple[float, float]]:
        """The mean and variance of the non-links' scores, and of the links'.

        The non-links are too many to score: they are all pairs, less the links and the missing.
        """
        links = _moments(self.scores(weights, self.graph.links))
        non_links = self._moments_of_all(weights) - links - _moments(missing_scores)
        return [_normal(*non_links), _normal(*links)]

    def _targets(self, adjacency: sparse.csr_array) -> np.ndarray:
        """b before λ is added: each matrix's sum over the links, in both directions."""
        b = np.zeros(self.x.shape[1])
        for block in blocks(row_sizes(adjacency) + row_sizes(self.x)):
            b += self._overlap(adjacency[block], block)
        links = adjacency.tocoo(copy=False)
        return np.append(b, [y(links.row, links.col) @ links.data for y in self.further])

    def _moments_of_all(self, weights: np.ndarray) -> np.ndarray:
        """`_moments` of the scores of all pairs of different nodes."""
        x, d = self.x, self.x.shape[1]
        own = np.concatenate([x[block] ** 2 @ weights[:d] for block in blocks(row_sizes(x))])
        with_own = np.array([len(own) ** 2, self.totals @ weights, weights @ self.z @ weights])
        return (with_own - _moments(own)) / 2

    def _add_up_rows(self) -> None:
        """The further matrices' part of Z, and their totals, a few of their rows at a time."""
        d, costs = self.x.shape[1], np.sum([matrix.costs for matrix in self.further], axis=0)
        for block in progress(list(blocks(costs)), "Aligning"):
            rows = [matrix.rows(np.arange(block.start, block.stop)) for matrix in self.further]
            for k, y in enumerate(rows, start=d):
                self.z[k, :d] += self._overlap(y, block)
                self.z[k, d:] += [row_dots(y, other).sum() for other in rows]
                self.totals[k] += y.sum()

    def _overlap(self, rows: Matrix, block: slice) -> np.ndarray:
        """These rows' part of diag(XᵀYX), the sum of y_ij x_im x_jm for each attribute m."""
        return (self.x[block] * (rows @ self.x)).sum(axis=0)

    def _factor(self) -> Callable[[np.ndarray], np.ndarray]:
        if self.regularization == np.inf:
            return np.zeros_like
        z = self.z.copy()
        z[np.diag_indices_from(z)] += self.regularization
        if self.regularization > 1e-10 * z.diagonal().max():
            factor = linalg.cho_factor(z.T, overwrite_a=True, check_finite=False)
            return partial(linalg.cho_solve, factor, check_finite=False)
        # Z alone may be singular. Of the equally good weights, take those nearest to one.
        return partial(np.matmul, linalg.pinvh(z))


def _moments(scores: np.ndarray) -> np.ndarray:
    """The scores' count, their sum, and the sum of their squares."""
    return np.array([len(scores), scores.sum(), scores @ scores])


def _normal(count: float, total: float, squares: float) -> tuple[float, float]:
    """The mean and variance of so many scores. With none, a mean that no score is near."""
    if count == 0:
        return np.inf, 1.0
    return float(total / count), max(float(squares / count - (total / count) ** 2), 1e-12)
