"""The pairs that could be links: ordered if a graph is directed, crossing if it has two sides."""

import numpy as np

from helpers.core.checks import check_choice
from helpers.core.graph import Graph
from helpers.core.neighbourhoods import two_hop_pairs
from helpers.core.pairs import count_pairs, distinct, key_pairs, pair_keys, sample_keys

MAX_TEST_PAIRS = 20_000_000


def directions(graph: Graph) -> list[int]:
    """The ways in which a pair can run: 0 from its lower node or from side 0, and 1 back."""
    if not graph.directed:
        return [0]
    if graph.sides is None or not graph.n_links:
        return [0, 1]
    return np.unique(graph.sides[graph.known_pairs[:, 0]]).tolist()  # films never rate users


def can_link(graph: Graph, pairs: np.ndarray) -> np.ndarray:
    """Whether each pair is of the kind that this graph links."""
    if graph.sides is None:
        return pairs[:, 0] != pairs[:, 1]
    first, second = graph.sides[pairs.T]
    return (first != second) & (np.isin(first, directions(graph)) | (not graph.directed))


def count_candidates(graph: Graph) -> int:
    """How many pairs could be links, those that are included."""
    if graph.sides is None:
        return count_pairs(graph.n_nodes) * len(directions(graph))
    n_second = int(graph.sides.sum())
    return (graph.n_nodes - n_second) * n_second * len(directions(graph))


def random_pairs(
    graph: Graph, size: int, taken: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """So many different candidates, or all there are, drawn evenly from those not taken."""
    taken = distinct(_numbers(graph, taken[can_link(graph, taken)]))
    return _pairs(graph, sample_keys(count_candidates(graph), size, taken, rng))


def near_pairs(graph: Graph, size: int, taken: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """As `random_pairs`, but only two steps apart or, in a graph with two sides, three."""
    n_walks = max(1_000_000, 10 * size)
    if graph.sides is None:
        pairs = np.concatenate([two_hop_pairs(graph, n_walks, rng), graph.links])
    else:
        pairs = _three_step_pairs(graph, min(n_walks, 100 * graph.n_links), rng)
    if graph.directed:
        pairs = np.concatenate([pairs, pairs[:, ::-1]])
    pairs = pairs[can_link(graph, pairs) & ~np.isin(graph.keys(pairs), graph.keys(taken))]
    return pairs[rng.permutation(len(pairs))[:size]]


def draw_non_links(
    graph: Graph, kind: str, size: int, taken: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Exactly so many "random" or "hard" candidates that are not taken, or "all" of them."""
    check_choice("non_links", kind, ["random", "hard", "all"])
    if kind == "all":
        n_taken = len(distinct(graph.keys(taken[can_link(graph, taken)])))
        size = max(count_candidates(graph) - n_taken, 1)
    if size > MAX_TEST_PAIRS:
        raise ValueError(
            f"This test has {size:,} non-links, and the limit is {MAX_TEST_PAIRS:,}. "
            "Use non_links='random' or 'hard' with a low ratio, or a subgraph."
        )
    pairs = (near_pairs if kind == "hard" else random_pairs)(graph, size, taken, rng)
    if len(pairs) < size:
        raise ValueError(
            f"The test needs {size} {kind} non-links, and the graph has only {len(pairs)}. "
            "Hold out fewer links, lower the ratio, or choose another kind of non_links."
        )
    return pairs


def _three_step_pairs(graph: Graph, n_walks: int, rng: np.random.Generator) -> np.ndarray:
    """The ends of random walks: one step outwards from each end of a link."""
    middles = graph.links[rng.integers(max(graph.n_links, 1), size=n_walks)]
    steps = graph.adjacency.indptr[middles] + rng.integers(graph.degrees[middles])
    keys = distinct(pair_keys(graph.adjacency.indices[steps], graph.n_nodes))
    return key_pairs(keys, graph.n_nodes)


def _numbers(graph: Graph, pairs: np.ndarray) -> np.ndarray:
    """Number the candidates from 0, with no gaps."""
    if graph.sides is None:
        numbers, is_back = pair_keys(pairs, graph.n_nodes), pairs[:, 0] > pairs[:, 1]
    else:
        is_back = graph.sides[pairs[:, 0]] == 1
        first, second = np.where(is_back[:, None], pairs[:, ::-1], pairs).T
        n_before = np.cumsum(graph.sides) - graph.sides  # nodes of side 1 before each node
        numbers = (first - n_before[first]) * graph.sides.sum() + n_before[second]
    return numbers if len(directions(graph)) == 1 else 2 * numbers + is_back


def _pairs(graph: Graph, numbers: np.ndarray) -> np.ndarray:
    """The reverse of `_numbers`. Without a direction the lower node is first, as in `links`."""
    ways = np.array(directions(graph))
    numbers, way = np.divmod(numbers, len(ways))
    if graph.sides is None:
        pairs = key_pairs(numbers, graph.n_nodes)
    else:
        first, second = np.flatnonzero(graph.sides == 0), np.flatnonzero(graph.sides == 1)
        rows, columns = np.divmod(numbers, max(len(second), 1))
        pairs = np.column_stack([first[rows], second[columns]])
    is_back = ways[way] == 1 if graph.directed else pairs[:, 0] > pairs[:, 1]
    return np.where(is_back[:, None], pairs[:, ::-1], pairs)
