"""EASE, the embarrassingly shallow autoencoder (Steck 2019)."""

import numpy as np
from scipy import linalg, sparse

from helpers.core.checks import Matrix, check_choice, check_range
from helpers.core.features import blocks, dense, pair_dots, row_dots
from helpers.core.graph import Graph
from helpers.core.ranking import Scorer, entries, look_up
from helpers.core.structure import SCALES
from helpers.links.base import LinkPredictor

MAX_NODES = 10_000  # on the smaller side, whose square matrix is inverted


class EASE(LinkPredictor):
    """Find the weights B that bring XB closest to X, the matrix of users by items.

    No item may vouch for itself, so B's diagonal is zero, and each is predicted from a user's
    other items. With P = (XᵀX + λI)⁻¹, the answer is B = I - P / diag(P). Side 0 holds the users;
    without sides, every node is both a user and an item. B is solved for the graph being scored.

    regularization  λ, which pulls B towards zero
    weights         what X holds: 1 for a link ("none"), or its weight ("log" or "raw")

    >>> likes = Graph.from_links([(0, 3), (1, 3), (1, 4), (2, 5)], sides=[0, 0, 0, 1, 1, 1])
    >>> EASE().fit(likes).recommend(likes, k=1, nodes=[0]).target.tolist()
    [4]
    """

    def __init__(self, regularization: float = 200.0, weights: str = "none") -> None:
        self.regularization = regularization
        self.weights = weights

    def _fit(self, graph: Graph, missing: np.ndarray) -> None:
        check_range("regularization", self.regularization, 1e-6, 1e9)
        check_choice("weights", self.weights, SCALES)
        self._scorer(graph)

    def _scorer(self, graph: Graph) -> Scorer:
        def solve() -> Scorer:
            return ease(graph, self.regularization, self.weights)

        return self._remembered(solve, graph)

    def _columns(self, graph: Graph) -> dict[str, np.ndarray]:
        return {}


def ease(graph: Graph, regularization: float, weights: str = "none") -> Scorer:
    """The entries of XB, for pairs of the graph's nodes."""
    if smaller_side(graph) > MAX_NODES:
        raise ValueError(
            f"EASE takes at most {MAX_NODES:,} nodes on the smaller side, not "
            f"{smaller_side(graph):,}. Use StackedLinkPredictor(), or a subgraph."
        )
    links = graph.weighted(weights, directed=graph.sides is None)
    links = links / links.data.mean() if links.nnz else links  # so that λ suits any unit
    if graph.sides is None:
        score = _reconstruction(links, regularization)
        return score if graph.directed else lambda u, v: (score(u, v) + _back(score, u, v)) / 2
    x = links[graph.sides == 0][:, graph.sides == 1]
    return _across(graph.sides, _reconstruction(x, regularization))


def smaller_side(graph: Graph) -> int:
    """The width of the matrix that EASE inverts."""
    return graph.n_nodes if graph.sides is None else np.bincount(graph.sides, minlength=2).min()


def _reconstruction(x: sparse.csr_array, penalty: float) -> Scorer:
    """XB = X - XP / diag(P), with XP kept as two factors so that only the smaller side is dense."""
    left: Matrix
    if x.shape[1] <= x.shape[0]:
        p = _inverse(x.T @ x, penalty)
        left, right = x, np.divide(p, -p.diagonal()[:, None], out=p)
    else:  # by the Woodbury identity, XP = KX and λP = I - XᵀKX, where K = (XXᵀ + λI)⁻¹
        left, items = _inverse(x @ x.T, penalty), x.T.tocsr()
        parts = (items[block] for block in blocks(np.full(x.shape[1], x.shape[0])))
        diagonal = (1 - np.concatenate([row_dots(part, part @ left) for part in parts])) / penalty
        right = sparse.diags_array(-1 / diagonal) @ items
    own, costs = entries(x), np.full(x.shape[0], x.shape[1])

    def score(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        if u.ndim == 2:
            return own(u, v) + pair_dots(left, right, u, v)
        return own(u, v) + look_up(lambda users: left[users] @ right.T, costs, u, v)

    return score


def _inverse(gram: Matrix, penalty: float) -> np.ndarray:
    gram = dense(gram)
    gram[np.diag_indices_from(gram)] += penalty
    return np.ascontiguousarray(linalg.inv(gram, overwrite_a=True, check_finite=False))


def _across(sides: np.ndarray, score: Scorer) -> Scorer:
    """From users and items, each numbered from 0, to nodes. A pair on one side scores 0."""
    place = np.where(sides, np.cumsum(sides), np.cumsum(1 - sides)) - 1

    def by_node(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        if u.ndim == 2 and sides[u].max() < sides[v].min():
            return score(place[u], place[v])
        if u.ndim == 2 and sides[u].min() > sides[v].max():
            return _back(by_node, u, v)
        u, v = np.broadcast_arrays(u, v)
        scores, crosses = np.zeros(u.shape), sides[u] != sides[v]
        users, items = np.where(sides[u], [v, u], [u, v])
        scores[crosses] = score(place[users[crosses]], place[items[crosses]])
        return scores

    return by_node


def _back(score: Scorer, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """The scores of the same pairs the other way round."""
    return score(v[:, None], u[:, 0]).T if u.ndim == 2 else score(v, u)
