"""Ways in which a test on what is known would differ from the task, found before testing."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.stats import binom, rankdata
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.utils.extmath import randomized_svd

from helpers.core.features import blocks, dense, one_hot, reciprocal
from helpers.core.graph import Graph
from helpers.core.summary import twin_components

SAMPLE = 1_500  # known nodes to compare with unknown ones, and as many of those
N_DIRECTIONS = 12  # in which their attributes are compared
MIN_CYCLES = 30  # so many, all of even length, are no accident


def without_leaks(graph: Graph, seed: int) -> tuple[Graph, list[str]]:
    """Leave out the columns that are filled in where the label is known, and blank elsewhere."""
    known, unknown = _samples(graph, seed)
    if not len(unknown) or not graph.attributes.shape[1]:
        return graph, []
    # A column of the user's table may have become many attributes. Mix each back into one number.
    names = [re.sub(r"(?s)(=|: ).*| is blank$", "", str(name)) for name in graph.attribute_names]
    columns, headings = pd.factorize(np.array(names, dtype=object))
    mixture = 1 + np.random.default_rng(seed).random(len(columns))
    mixing = sparse.csc_array((mixture, (np.arange(len(columns)), columns)))
    rows, classes = graph.attributes[np.r_[known, unknown]], graph.labels[known]
    leaks = np.zeros(len(headings), dtype=bool)
    for block in blocks(np.full(len(headings), rows.shape[0])):
        cells = dense(rows @ mixing[:, block]).round(9)
        leaks[block] = _leaks(cells[: len(known)], cells[len(known) :], classes, len(headings))
    if not leaks.any():
        return graph, []
    kept = np.flatnonzero(~leaks[columns])
    graph = replace(
        graph, attributes=graph.attributes[:, kept], attribute_names=graph.attribute_names[kept]
    )
    return graph, list(headings[leaks])


def _leaks(known: np.ndarray, unknown: np.ndarray, labels: np.ndarray, n_tests: int) -> np.ndarray:
    """Which columns have one value, the blank, on unknown nodes far more than on known ones."""
    blank = np.quantile(unknown, 0.5, axis=0, method="lower")
    filled, still_filled = (known != blank).mean(axis=0), (unknown != blank).mean(axis=0)
    luck = binom.cdf(still_filled * len(unknown) + 0.5, len(unknown), filled)
    members = one_hot(labels, labels.max() + 1)
    centred = known - known.mean(axis=0)
    between = reciprocal(members.sum(axis=0)) @ (members.T @ centred) ** 2
    is_telling = between * reciprocal((centred**2).sum(axis=0)) > 0.5  # the label explains it
    is_useless = (still_filled <= 0.02 * filled) & (filled > 0.5)
    is_copy = is_telling & (still_filled <= np.where(filled > 0.95, 0.5, 0.1 * filled))
    return (is_useless | is_copy) & (luck < 0.002 / n_tests)


def unlikeness(graph: Graph, seed: int) -> float:
    """How well known nodes can be told from unknown ones, as an AUC: 0.5 if no better than luck."""
    known, unknown = _samples(graph, seed)
    if min(len(known), len(unknown)) < 5:
        return 0.5
    nodes, is_known = np.r_[known, unknown], graph.known.astype(float)
    degrees = graph.degrees[nodes]
    by_chance = degrees * (is_known.sum() - is_known[nodes]) / (graph.n_nodes - 1)
    excess = (graph.adjacency[nodes] @ is_known - by_chance) * reciprocal(np.sqrt(degrees))
    attributes = graph.attributes[nodes].astype(float)
    if attributes.shape[1] > N_DIRECTIONS:
        scaled = attributes @ sparse.diags_array(reciprocal(dense(abs(attributes).max(axis=0))))
        attributes = randomized_svd(scaled, N_DIRECTIONS, n_iter=2, random_state=seed)[0]
    traits = np.column_stack([excess, degrees, dense(attributes)]).round(9)
    ranks, truth = rankdata(traits, axis=0) / len(nodes), is_known[nodes]
    model = RidgeClassifier(class_weight="balanced")
    auc = roc_auc_score(truth, cross_val_predict(model, ranks, truth, method="decision_function"))
    error = np.sqrt((1 / len(known) + 1 / len(unknown)) / 12)
    return float(auc) if auc > 0.5 + 3.3 * error else 0.5


def on_islands(graph: Graph) -> np.ndarray:
    """Whether each node has no path to a known label."""
    parts = connected_components(graph.adjacency, connection="strong")[1]
    return np.bincount(parts, graph.known)[parts] == 0


def with_evident_sides(graph: Graph) -> Graph:
    """Give two sides to a graph whose links all cross, although nobody said that they must."""
    links = graph.adjacency
    if graph.sides is not None or not graph.n_links:
        return graph
    few = graph.links[:: 1 + graph.n_links // 200]
    if links[few[:, 0]].multiply(links[few[:, 1]]).nnz:  # a triangle, found cheaply
        return graph
    own, twins = parts = twin_components(graph)
    n_cycles = graph.n_links - graph.n_nodes + (parts.max() + 1) // 2
    is_in_largest = np.isin(own, [own[graph.degrees.argmax()], twins[graph.degrees.argmax()]])
    is_whole = is_in_largest[graph.degrees > 0].mean() > 0.8  # separate parts could face either way
    if (own == twins).any() or n_cycles < MIN_CYCLES or not is_whole:
        return graph
    sides = own > twins
    sides = sides ^ sides[graph.known_pairs[is_in_largest[graph.known_pairs[:, 0]]][0, 0]]
    return replace(graph, sides=np.where(graph.degrees > 0, sides, 1).astype(np.int8))


def _samples(graph: Graph, seed: int) -> tuple[np.ndarray, np.ndarray]:
    nodes = np.random.default_rng(seed).permutation(graph.n_nodes)
    return nodes[graph.known[nodes]][:SAMPLE], nodes[~graph.known[nodes]][:SAMPLE]
