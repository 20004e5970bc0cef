"""What the stacked link predictor knows about a pair of nodes: a Scorer for each name."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse
from scipy.stats import rankdata
from sklearn.preprocessing import normalize

from helpers.core.checks import Matrix
from helpers.core.features import normalised, pair_dots, reciprocal, row_dots, row_sizes, row_sums
from helpers.core.graph import Graph
from helpers.core.neighbourhoods import three_step_sums, two_step_sums, unweighted
from helpers.core.ranking import Scorer, entries
from helpers.core.rows import Rows
from helpers.links import heuristic
from helpers.links.ease import ease, smaller_side

Features = dict[str, Scorer]

HALF_LIVES = {"recent": 0.1, "latest": 0.01}  # as shares of the rows
SPELLS = 30  # equal runs of rows
MAX_WALKS = 10_000_000  # of two steps, on which three-step paths are built
EASE_NODES = 3_000  # on the smaller side; a larger graph does without that feature


def attribute_features(attributes: Matrix, weighted: Matrix, topics: np.ndarray) -> Features:
    """Four ways for two nodes' attributes to be alike. None looks at a link."""
    lengths = row_dots(topics, topics)
    spreads = np.sqrt(row_dots(topics.T, topics.T)).round(4)

    def distance(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        squared = lengths[u] + lengths[v] - 2 * pair_dots(topics, topics, u, v)
        return np.log(np.maximum(squared, 0) + 1e-4)

    return {
        "attribute cosine": _cosine(attributes.astype(topics.dtype)),
        "scaled cosine": _cosine(weighted.astype(topics.dtype, copy=False)),
        "topic cosine": _cosine(topics * reciprocal(spreads).astype(topics.dtype)),
        "topic distance": distance,
    }


def link_features(graph: Graph) -> Features:
    """Degrees and short paths."""
    is_alone, common = (graph.degrees == 0).astype(float), heuristic.common_neighbours(graph)
    features = _of_ends(graph, "degree", np.log1p(graph.degrees))
    features["ends without links"] = lambda u, v: is_alone[u] + is_alone[v]
    features["three-step paths"] = _three_steps(graph, unweighted(graph))
    if graph.sides is None:
        features["any common neighbour"] = _then(np.sign, common)
        features["common neighbours"] = _then(np.log1p, common)
        features["resource allocation"] = _then(np.sqrt, heuristic.resource_allocation(graph))
    elif smaller_side(graph) <= EASE_NODES:
        features["EASE"] = _then(lambda scores: np.arcsinh(100 * scores), ease(graph, 200))
    return features


def diffusion_features(
    graph: Graph, topics: np.ndarray, width: int, seed: int
) -> tuple[Features, list[np.ndarray]]:
    """The likeness of what diffuses to the two nodes; and the diffused topics themselves."""
    links = unweighted(graph, topics.dtype.type)
    step = normalised(links + sparse.eye_array(graph.n_nodes, format="csr")).astype(topics.dtype)
    # Random attributes become alike only by diffusing, so they tell where in the graph a node is.
    noise = np.random.default_rng(seed).standard_normal((graph.n_nodes, width), topics.dtype)
    features: Features = {}
    starts, spaces = {"position": noise}, []
    if topics.shape[1]:
        starts["topics"], unit = topics, normalize(topics)
        mixing = unit.T @ (links @ unit)  # which topics link to which, alike or not
        mixed = unit @ (mixing / max(np.linalg.norm(mixing), 1e-6))
        features["topic mixing"] = partial(pair_dots, mixed, unit)
    for name, values in starts.items():
        near = step @ (step @ values)
        spaces = [near, step @ (step @ (step @ (step @ near)))]
        features[f"{name} after 2 steps"], features[f"{name} after 6 steps"] = map(_cosine, spaces)
    return features, spaces if topics.shape[1] else []


def row_features(graph: Graph) -> Features:
    """What weights, times and direction add. Each is a view of the links as a matrix of
    strengths, and every view is described in the same way."""
    if graph.rows is None or not graph.n_links:
        return {}
    views = {"plain": graph.weighted("none", directed=True)}
    weighted = graph.weighted("log", directed=True)
    if np.ptp(np.quantile(weighted.data, [0.02, 0.98])) > 0:  # a few stray repeats teach nothing
        views["weighted"] = weighted
    if graph.has_times:
        views |= {name: heuristic.decayed(graph, life, "log") for name, life in HALF_LIVES.items()}
        views["steady"] = _spells(graph, graph.rows)
    features: Features = {}
    for view, out in views.items():
        features[f"{view} link"] = _then(np.sqrt, entries(out))
        links, into = out, out.T.tocsr()
        if graph.directed:
            links = out + into
            features[f"{view} reverse link"] = _then(np.sqrt, entries(into))
            features |= _of_ends(graph, f"{view} links out", np.log1p(row_sums(out)))
            features |= _of_ends(graph, f"{view} links in", np.log1p(row_sums(into)))
        elif view != "plain":
            features |= _of_ends(graph, f"{view} links", np.log1p(row_sums(out)))
        if view != "plain" and graph.sides is None:
            features[f"{view} two-step paths"] = _two_steps(links, links, links)
        if view in ("weighted", "recent"):
            features[f"{view} three-step paths"] = _three_steps(graph, links)
        if view == "plain" and graph.directed and graph.sides is None:
            features["paths from source to target"] = _two_steps(out, into, links)
            features["paths from target to source"] = _two_steps(into, out, links)
            features["common targets"] = _two_steps(out, out, links)
            features["common sources"] = _two_steps(into, into, links)
    return features


def _spells(graph: Graph, rows: Rows) -> sparse.csr_array:
    """In how many spells of the log each pair met, as a logarithm. A burst counts only once."""
    spells = (SPELLS * (rankdata(rows.ages) - 1) / len(rows)).astype(int)
    first = np.unique(graph.keys(rows.pairs) * SPELLS + spells, return_index=True)[1]
    rows = replace(rows.take(first), weights=np.ones(len(first)))
    return replace(graph, rows=rows).weighted("log", directed=True)


def _of_ends(graph: Graph, name: str, values: np.ndarray) -> Features:
    """A value of nodes as two features of a pair, by whatever tells its two ends apart."""
    if graph.sides is not None:
        first, second = values * (1 - graph.sides), values * graph.sides
        return {
            f"side 0 {name}": lambda u, v: first[u] + first[v],
            f"side 1 {name}": lambda u, v: second[u] + second[v],
        }
    if graph.directed:
        return {f"source {name}": lambda u, v: values[u], f"target {name}": lambda u, v: values[v]}
    return {
        f"lower {name}": lambda u, v: np.minimum(values[u], values[v]),
        f"higher {name}": lambda u, v: np.maximum(values[u], values[v]),
    }


def _two_steps(left: sparse.csr_array, right: sparse.csr_array, links: sparse.csr_array) -> Scorer:
    """Resource allocation, along weighted or one-way links."""
    return _then(np.sqrt, partial(two_step_sums, left, right, reciprocal(row_sums(links) + 1)))


def _three_steps(graph: Graph, links: sparse.csr_array) -> Scorer:
    """A node joins degree² pairs, so leave out the paths through hubs that time cannot afford."""
    sizes = row_sizes(links).astype(np.int64)
    ordered = np.sort(sizes)
    too_costly = ordered[np.cumsum(ordered**2) > max(MAX_WALKS, 150 * graph.n_nodes)]
    values = reciprocal(np.sqrt(np.maximum(row_sums(links), 1))) * (
        sizes < too_costly.min(initial=graph.n_nodes)
    )
    return _then(lambda sums: np.log1p(3 * sums), three_step_sums(links, values))


def _then(function: Callable[[np.ndarray], np.ndarray], score: Scorer) -> Scorer:
    return lambda u, v: function(score(u, v))


def _cosine(matrix: Matrix) -> Scorer:
    """The cosine of two rows. To save memory, the matrix itself is scaled."""
    unit = normalize(matrix, copy=False) if min(matrix.shape) else matrix
    return partial(pair_dots, unit, unit)
