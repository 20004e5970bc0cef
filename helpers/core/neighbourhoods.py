"""What two nodes' neighbourhoods have in common."""

import numpy as np
from scipy import sparse

from helpers.core.features import BLOCK_SIZE, blocks, row_sizes
from helpers.core.graph import Graph
from helpers.core.pairs import distinct_pairs
from helpers.core.ranking import Scorer

FEW = 100_000  # neighbours of hubs: merging so many is quicker than setting up the look-ups


def unweighted(graph: Graph, dtype: type = float) -> sparse.csr_array:
    """The adjacency matrix with 1 for every link, soft or not."""
    adjacency = graph.adjacency
    parts = (np.ones(adjacency.nnz, dtype), adjacency.indices, adjacency.indptr)
    return sparse.csr_array(parts, shape=adjacency.shape)


def two_step_sums(
    left: sparse.csr_array,
    right: sparse.csr_array,
    values: np.ndarray,
    u: np.ndarray,
    v: np.ndarray,
) -> np.ndarray:
    """For each pair, in a list or a grid, the sum over nodes w of left[u, w] values[w] right[v, w].

    With the links on both hands, that adds up the values of the pair's common neighbours.
    """
    if u.ndim == 2:
        return ((left[u.ravel()] * values).tocsr() @ right[v].T).toarray()
    sums, at = np.zeros(len(u)), _may_share(left, right, u, v)
    u, v = u[at], v[at]
    u_sizes, v_sizes = row_sizes(left)[u], row_sizes(right)[v]
    fewer, both = np.minimum(u_sizes, v_sizes), u_sizes + v_sizes
    is_lopsided = both > 8 * fewer + 32
    is_lopsided &= both.sum(where=is_lopsided) > FEW

    even = np.flatnonzero(~is_lopsided)  # two lists of like length are quickest to merge
    for block in blocks(fewer[even] + 4, BLOCK_SIZE // 4):
        now = even[block]
        sums[at[now]] = (left[u[now]] * right[v[now]]) @ values
    if is_lopsided.any():
        now = is_lopsided & (u_sizes < v_sizes)
        sums[at[now]] = _at_hubs(left[u[now]], right, v[now], values)
        now = is_lopsided & (u_sizes > v_sizes)
        sums[at[now]] = _at_hubs(right[v[now]], left, u[now], values)
    return sums


def _at_hubs(
    rows: sparse.csr_array, matrix: sparse.csr_array, hubs: np.ndarray, values: np.ndarray
) -> np.ndarray:
    """(rows * matrix[hubs]) @ values, looking up only the few entries that the short rows have."""
    if rows.nnz:
        hubs, which = np.unique(hubs, return_inverse=True)
        rows.data = rows.data * matrix[hubs][np.repeat(which, row_sizes(rows)), rows.indices]
    return rows @ values


def _may_share(
    left: sparse.csr_array, right: sparse.csr_array, u: np.ndarray, v: np.ndarray
) -> np.ndarray:
    """The pairs left once 256-bit fingerprints of the neighbourhoods have ruled most out."""
    n_nodes = left.shape[0]
    if len(u) < n_nodes or left is not right:  # too few pairs to repay the fingerprints
        return np.arange(len(u))
    parts = (left.data.astype(bool, copy=False), left.indices & 255, left.indptr)
    folded = sparse.csr_array(parts, (n_nodes, 256))
    fingerprints = np.packbits(folded.toarray()).view(np.uint64).reshape(n_nodes, 4)
    overlap = fingerprints.take(u, axis=0) & fingerprints.take(v, axis=0)
    return np.flatnonzero((overlap[:, 0] | overlap[:, 1] | overlap[:, 2] | overlap[:, 3]) != 0)


def three_step_sums(links: sparse.csr_array, values: np.ndarray) -> Scorer:
    """For symmetric links, the sum over paths u - a - b - v of their weight × values[a] values[b].

    Two steps are taken from one end, and met by one step from the other.
    """
    step = (links @ sparse.diags_array(values)).tocsr()
    step.eliminate_zeros()
    step.sort_indices()
    sizes = row_sizes(links)
    costs = np.minimum(step.sign() @ sizes, len(sizes)) + 1  # of taking two steps from each node

    def score(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        if u.ndim == 2:
            if costs[v].sum() < costs[u].sum():
                return score(v[:, None], u[:, 0]).T
            last = step[v].T.tocsr()
            parts = (step[u[block, 0]] @ links @ last for block in blocks(costs[u[:, 0]]))
            return np.vstack([part.toarray() for part in parts])
        far, near = np.where(sizes[u] > sizes[v], [u, v], [v, u])  # many pairs share a hub
        order, sums = np.argsort(far, kind="stable"), np.zeros(len(u))
        is_first = np.diff(far[order], prepend=-1) > 0
        for block in blocks(is_first * costs[far[order]] + sizes[near[order]], 4 * BLOCK_SIZE):
            now = order[block]
            ends, which = np.unique(far[now], return_inverse=True)
            last = step[near[now]]
            if last.nnz:
                two_steps = (step[ends] @ links).tocsc()  # its columns are short to search
                last.data *= two_steps[np.repeat(which, row_sizes(last)), last.indices]
                sums[now] = last.sum(axis=1)
        return sums

    return score


def count_squares(graph: Graph) -> int:
    """The number of cycles of four links (Chiba and Nishizeki 1985).

    Each is found once, from its corner of highest degree, so no walk passes through a hub.
    """
    order = np.argsort(graph.degrees, kind="stable")
    links = unweighted(graph)[order][:, order]
    downhill, total = sparse.tril(links, format="csr"), 0
    for block in blocks(downhill @ graph.degrees[order]):
        walks = sparse.tril(downhill[block] @ links, block.start - 1).data
        total += int(walks @ (walks - 1)) // 2
    return total


def two_hop_pairs(graph: Graph, limit: int, rng: np.random.Generator) -> np.ndarray:
    """Unlinked pairs that share a neighbour.

    All of them, unless the graph has more two-step walks than the limit; then the ends of that
    many walks, drawn at random.
    """
    degrees, adjacency = graph.degrees, graph.adjacency
    ends = np.cumsum(degrees**2)
    total = int(ends[-1]) if graph.n_nodes else 0
    walks = np.arange(total) if total <= limit else np.sort(rng.integers(total, size=limit))
    middle = np.searchsorted(ends, walks, side="right")
    steps = np.column_stack(np.divmod(ends[middle] - 1 - walks, degrees[middle]))
    pairs = distinct_pairs(adjacency.indices[adjacency.indptr[middle, None] + steps], graph.n_nodes)
    return pairs[~graph.has_links(pairs)]
