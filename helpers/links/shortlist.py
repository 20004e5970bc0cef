"""The pairs worth scoring, in a graph too large to score them all."""

from collections.abc import Iterator

import numpy as np

from helpers.core.candidates import can_link, random_pairs
from helpers.core.features import blocks, pair_dots, row_dots, row_sums
from helpers.core.graph import Graph
from helpers.core.pairs import distinct
from helpers.core.progress import progress
from helpers.core.ranking import Block, first_of_each
from helpers.links.heuristic import decayed
from helpers.links.search import partners, tidy

AT_LEAST = 100_000  # pairs that each source proposes, which a laptop scores in a moment
TRIES = 10  # pairs that a source looks at, for each that it proposes


def shortlist(
    graph: Graph, spaces: list[np.ndarray], k: int, repeats: bool, seed: int
) -> np.ndarray:
    """Pairs that short walks join, whose ends are busy, or that lie close in a space.

    There are at least k, if the graph has so many.
    """
    rng, size = np.random.default_rng(seed), max(k, AT_LEAST)
    sources = [
        *(often_joined(graph, steps, size, rng) for steps in _walk_lengths(graph)),
        *(well_linked(graph, busy, size) for busy in _activities(graph)),
        *(close_together(graph, points, size, rng) for points in spaces),
        random_pairs(graph, k, graph.known_pairs, rng),
    ]
    if repeats or graph.directed:  # a link may come again, or be returned
        sources.append(graph.links)
    pairs = np.vstack(sources)
    pairs = tidy(graph, np.vstack([pairs, pairs[:, ::-1]]) if graph.directed else pairs)
    return pairs if repeats else pairs[~graph.is_known(pairs)]


def shortlists_of(
    graph: Graph, nodes: np.ndarray, spaces: list[np.ndarray], k: int, seed: int
) -> Iterator[Block]:
    """The same sources, for each of these nodes. Each gets k new targets, if there are so many."""
    rng, width, degrees = np.random.default_rng(seed), 2 * k + 10, graph.degrees
    lines = [line_up(points, rng) for points in spaces for _ in range(3)]
    places, gaps = [np.argsort(line) for line in lines], np.array([-2, -1, 1, 2])
    for sources, targets in partners(graph, nodes):
        ranked = [targets[np.argsort(-busy[targets], kind="stable")] for busy in _activities(graph)]
        for block in progress(list(blocks(4 * width + degrees[sources], 250_000)), "Recommending"):
            own, found = sources[block], []
            starts = np.repeat(own[degrees[own] > 0], 3 * TRIES * width)
            for steps in _walk_lengths(graph):
                pairs, counts = _count_walks(graph, starts, steps, rng)
                is_new = ~graph.has_links(pairs)
                u, v = pairs[is_new].T
                found.append(first_of_each(u, v, counts[is_new], width)[:2])
            counts = np.minimum(width + degrees[own], len(targets))  # its own links may be first
            ranks = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
            found += [(np.repeat(own, counts), busiest[ranks]) for busiest in ranked]
            for line, place in zip(lines, places, strict=True):
                beside = line.take(place[own, None] + gaps, mode="clip")
                found.append((np.repeat(own, len(gaps)), beside.ravel()))
            if graph.rows is not None:  # a link may come again, or be returned
                found.append((np.repeat(own, degrees[own]), graph.adjacency[own].indices))
            pairs = np.vstack([np.column_stack(part) for part in found])
            keys = distinct(pairs[can_link(graph, pairs)] @ [graph.n_nodes, 1])
            yield np.divmod(keys, graph.n_nodes)


def often_joined(graph: Graph, steps: int, size: int, rng: np.random.Generator) -> np.ndarray:
    """The unlinked pairs most often found at the two ends of a random walk.

    Two steps from the end of a random link join a pair in proportion to its resource allocation.
    """
    if graph.n_links == 0:
        return graph.links
    ends = graph.adjacency.indices
    starts = np.sort(ends[rng.integers(len(ends), size=max(2 * TRIES * size, len(ends)))])
    pairs, counts = _count_walks(graph, starts, steps, rng, either_way=True)
    best = np.argsort(rng.random(len(counts)) - counts)[: size + graph.n_links]  # ties at random
    return pairs[best][~graph.has_links(pairs[best])][:size]


def well_linked(graph: Graph, activity: np.ndarray, size: int) -> np.ndarray:
    """Pairs of busy nodes: the node of rank r goes with a number of nodes that falls as 1 / r."""
    hubs, others = partners(graph, np.arange(graph.n_nodes))[0]
    hubs, others = (nodes[np.argsort(-activity[nodes], kind="stable")] for nodes in (hubs, others))
    reach = size // 10
    counts = np.minimum(reach // np.arange(1, len(hubs[:reach]) + 1), len(others))
    ranks = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    return np.column_stack([np.repeat(hubs[:reach], counts), others[ranks]])


def close_together(
    graph: Graph, points: np.ndarray, size: int, rng: np.random.Generator
) -> np.ndarray:
    """The closest of the pairs that random cuts through the space leave side by side."""
    found, lengths = [], row_dots(points, points)
    for _ in range(np.clip(TRIES * size // graph.n_nodes, 3, TRIES)):
        line = line_up(points, rng)
        for gap in range(1, max(size // graph.n_nodes, 1) + 1):
            found.append(np.column_stack([line[:-gap], line[gap:]]))
    pairs = tidy(graph, np.vstack(found))
    u, v = pairs[~graph.has_links(pairs)].T
    distances = lengths[u] + lengths[v] - 2 * pair_dots(points, points, u, v)
    return np.column_stack([u, v])[np.argsort(distances.round(9), kind="stable")[:size]]


def line_up(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Order the points by their side of 64 random cuts, so that close ones tend to be adjacent."""
    across = rng.standard_normal((points.shape[1], 64)).astype(points.dtype)
    levels = np.median(points[rng.integers(len(points), size=(3, 64))] * across.T, axis=0).sum(1)
    sides = np.packbits(points @ across > levels, axis=1)
    return np.argsort(sides.view(">u8").ravel().astype(np.uint64), kind="stable")


def _count_walks(
    graph: Graph, starts: np.ndarray, steps: int, rng: np.random.Generator, either_way: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Walk at random from each start. Return the pairs of ends, and how many walks joined each."""
    neighbours, first, degrees = graph.adjacency.indices, graph.adjacency.indptr, graph.degrees
    ends = starts
    for _ in range(steps):
        ends = neighbours[first[ends] + (rng.random(len(ends)) * degrees[ends]).astype(np.int32)]
    if either_way:
        starts, ends = np.minimum(starts, ends), np.maximum(starts, ends)
    keys = (starts.astype(np.int64) * graph.n_nodes + ends)[starts != ends]
    keys, counts = np.unique(keys, return_counts=True)
    return np.column_stack(np.divmod(keys, graph.n_nodes)), counts


def _walk_lengths(graph: Graph) -> list[int]:
    return [2, 3] if graph.sides is None else [3]


def _activities(graph: Graph) -> list[np.ndarray]:
    """How busy each node is: by its links and, with times, by its recent rows."""
    if not graph.has_times:
        return [graph.degrees]
    recent = decayed(graph, 0.03, "log")
    return [graph.degrees, row_sums(recent + recent.T)]
