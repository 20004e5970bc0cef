"""Go through a graph's candidate pairs, a block at a time, as its sides and direction allow."""

from collections.abc import Iterator

import numpy as np

from helpers.core.candidates import can_link, count_candidates, directions
from helpers.core.features import blocks
from helpers.core.graph import Graph
from helpers.core.neighbourhoods import unweighted
from helpers.core.pairs import distinct
from helpers.core.ranking import Block, all_pairs, grids


def is_ordered(graph: Graph) -> bool:
    """Whether a pair's first node is its source or its side 0, and not just its lower number."""
    return graph.directed or graph.sides is not None


def tidy(graph: Graph, pairs: np.ndarray) -> np.ndarray:
    """Each of these pairs that could be a link: once, the right way round, and in order."""
    pairs = pairs[can_link(graph, pairs)]
    if not graph.directed:
        first, second = pairs.T if graph.sides is None else graph.sides[pairs.T]
        pairs = np.where((first > second)[:, None], pairs[:, ::-1], pairs)
    keys = distinct(pairs[:, 0].astype(np.int64) * graph.n_nodes + pairs[:, 1])
    return np.column_stack(np.divmod(keys, max(graph.n_nodes, 1)))


def partners(graph: Graph, nodes: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """The nodes in groups, each beside all the nodes that its members could link to."""
    if graph.sides is None:
        return [(nodes, np.arange(graph.n_nodes))]
    sides = directions(graph) if graph.directed else [0, 1]
    return [(nodes[graph.sides[nodes] == s], np.flatnonzero(graph.sides != s)) for s in sides]


def every_pair(graph: Graph, among: np.ndarray | None = None) -> Iterator[Block]:
    """Grids that cover every candidate once, or those among some nodes."""
    nodes = np.arange(graph.n_nodes) if among is None else among
    if not is_ordered(graph):
        yield from ((nodes[rows], nodes[columns]) for rows, columns in all_pairs(len(nodes)))
        return
    for sources, targets in partners(graph, nodes)[: len(directions(graph))]:
        yield from grids(sources, np.intersect1d(targets, nodes, assume_unique=True))


def joined_pairs(graph: Graph, steps: int, k: int) -> Iterator[Block]:
    """The pairs that a walk of so many steps joins, after enough others to make up k new ones.

    Where walks are many, it is quicker to give every pair.
    """
    links, walks = unweighted(graph, bool), np.ones(graph.n_nodes)
    for _ in range(steps):
        walks = links @ walks
    wanted = k + len(graph.known_pairs) if 25 * walks.sum() < count_candidates(graph) else np.inf
    is_left = np.ones(graph.n_nodes, dtype=bool)
    for sources, targets in every_pair(graph):
        yield sources, targets
        is_left[sources] = False
        wanted -= len(sources) * max(len(targets) - len(sources), 0)
        if wanted <= 0:
            break
    if graph.sides is not None:
        is_left &= np.isin(graph.sides, directions(graph))
    rest = np.flatnonzero(is_left)
    for block in blocks(walks[rest]):
        reached = links[rest[block]]
        for _ in range(steps - 1):
            reached = reached @ links
        rows, targets = reached.sorted_indices().nonzero()
        pairs = np.column_stack([rest[block][rows], targets])
        keep = can_link(graph, pairs) if is_ordered(graph) else pairs[:, 0] < targets
        yield pairs[keep, 0], pairs[keep, 1]
