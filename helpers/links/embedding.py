"""DeepWalk (Perozzi et al. 2014) as the matrix factorisation that it is (Qiu et al. 2018)."""

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from helpers.core.checks import check_count
from helpers.core.estimator import check_graph
from helpers.core.features import row_sums, shares, unit_rows
from helpers.core.graph import Graph
from helpers.core.neighbourhoods import unweighted

N_WALKS, WINDOW, N_SMOOTHINGS = 10, 10, 3


def embed(graph: Graph, dimensions: int = 64, seed: int = 0) -> np.ndarray:
    """A vector of length 1 for each node, from the links alone. Nodes that walks join lie close.

    A node without links gets zeros. To predict links, embed the graph *after* hiding the test's.

    >>> vectors = embed(Graph.from_links([(0, 1), (1, 2), (0, 2), (3, 4)]), dimensions=2)
    >>> (vectors @ vectors[0]).round().astype(int).tolist()
    [1, 1, 1, 0, 0]
    """
    check_graph(graph)
    check_count("dimensions", dimensions, 1, 4096)
    vectors = np.zeros((graph.n_nodes, dimensions), np.float32)
    if graph.n_links:
        meetings = count_meetings(graph, np.random.default_rng(seed))
        left, sizes, _ = randomized_svd(
            surprise(meetings), min(dimensions, graph.n_nodes), n_iter=2, random_state=seed
        )
        vectors[:, : len(sizes)] = left * np.sqrt(sizes)
    # So few walks leave noise in the vectors, which averaging over neighbours takes out.
    step = shares(unweighted(graph)).astype(np.float32)
    for _ in range(N_SMOOTHINGS):
        vectors = unit_rows(vectors + step @ vectors).astype(np.float32)
    return vectors * (graph.degrees > 0)[:, None]


def count_meetings(graph: Graph, rng: np.random.Generator) -> sparse.csr_array:
    """How often a random walk from one node passes another within WINDOW steps."""
    links, degrees = graph.adjacency, graph.degrees
    starts = np.repeat(np.flatnonzero(degrees), N_WALKS).astype(np.int32)
    counts, nodes = sparse.csr_array(links.shape, dtype=np.float32), starts
    for _ in range(WINDOW + 1):  # the start counts too, so that no linked node is left with zeros
        counts += sparse.csr_array((np.ones(len(nodes), np.float32), (starts, nodes)), links.shape)
        nodes = links.indices[links.indptr[nodes] + rng.integers(degrees[nodes])]
    return counts + counts.T


def surprise(counts: sparse.csr_array) -> sparse.csr_array:
    """The log of each count over what chance would give, or 0 if that is negative."""
    totals, cells = row_sums(counts), counts.tocoo()
    ratios = cells.data * totals.sum() / (totals[cells.row] * totals[cells.col])
    values = np.log(np.maximum(ratios, 1)).astype(np.float32)
    return sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)
