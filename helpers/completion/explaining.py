"""Why a model said what it did: take a piece of evidence away, ask again, and note the change."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

from helpers.core.features import dense
from helpers.core.graph import Graph

MAX_NODES = 10_000  # a larger graph is cut down to the surroundings of what is asked about
EFFORT = 8_000_000  # stored values, added up over all the graphs that the model is asked about


def weigh_evidence(
    graph: Graph, ends: np.ndarray, ask: Callable[[Graph, np.ndarray], float]
) -> pd.DataFrame:
    """The neighbours and attributes of one node or two, with how far each raises `ask`.

    The table has `kind`, `number` (of the node or column), `value` and `effect`, strongest first.
    """
    nodes = _surroundings(graph, ends)
    graph, ends = graph.subgraph(nodes), np.searchsorted(nodes, ends)
    matrix = graph.attributes if len(ends) == 1 else graph.link_attributes
    parts = [part for part in ("attributes", "link_attributes") if getattr(graph, part) is matrix]
    own, typical = dense(matrix[ends]), _typical(matrix)
    neighbours = np.unique(graph.adjacency[ends].indices)
    neighbours = neighbours[neighbours != ends[0]]  # the pair's own link counts once
    numbers = np.r_[neighbours, np.flatnonzero((own != typical).any(axis=0))]
    is_neighbour = np.arange(len(numbers)) < len(neighbours)

    def without(items: np.ndarray) -> float:
        others, columns = numbers[items[is_neighbour[items]]], numbers[items[~is_neighbour[items]]]
        changed = graph
        if len(others):
            pairs = np.column_stack([np.repeat(ends, len(others)), np.tile(others, len(ends))])
            changed = graph.without_links(np.vstack([pairs, pairs[:, ::-1]]))
        if len(columns):
            cells = np.repeat(ends, len(columns)), np.tile(columns, len(ends))
            change = sparse.csr_array(((typical - own)[:, columns].ravel(), cells), matrix.shape)
            changed = replace(changed, **dict.fromkeys(parts, matrix + change))
        return ask(changed, ends)

    whole = ask(graph, ends)
    budget = int(np.clip(EFFORT / (1 + 10 * graph.n_links + matrix.size), 40, 400))
    effects = _strongest(len(numbers), lambda items: whole - without(items), budget)
    rows = [
        ("neighbour", nodes[numbers[item]], "", effect)
        if is_neighbour[item]
        else ("attribute", numbers[item], _in_words(own, typical, numbers[item]), effect)
        for item, effect in effects.items()
    ]
    table = pd.DataFrame(rows, columns=["kind", "number", "value", "effect"])
    table = table.astype({"number": int, "effect": float, "value": object})
    return table.sort_values("effect", key=lambda e: -e.abs().round(9), kind="stable")


def _strongest(n_items: int, effect_of: Callable[[np.ndarray], float], budget: int) -> dict:
    """Each item's effect. If they are too many, try groups, and look into the strongest of them."""
    items = np.arange(n_items)
    while len(items) > budget:
        groups = np.array_split(items, budget // 2)
        order = np.argsort([-round(abs(effect_of(group)), 9) for group in groups], kind="stable")
        n_kept = max(len(groups) // 6, budget // 2 // len(groups[0]))
        items = np.sort(np.concatenate([groups[place] for place in order[:n_kept]]))
    return {item: effect_of(np.array([item])) for item in items}


def _surroundings(graph: Graph, ends: np.ndarray) -> np.ndarray:
    if graph.n_nodes <= MAX_NODES:
        return np.arange(graph.n_nodes)
    near = [breadth_first_order(graph.adjacency, end)[0][: MAX_NODES // len(ends)] for end in ends]
    return np.unique(np.concatenate(near))


def _typical(matrix: np.ndarray | sparse.csr_array) -> np.ndarray:
    """Each column's median: what a node is given in place of its own value."""
    sample = matrix[:: 1 + matrix.shape[0] // 2_000]
    filled = np.flatnonzero((sample != 0).sum(axis=0) >= sample.shape[0] / 2)
    typical = np.zeros(matrix.shape[1])
    typical[filled] = np.quantile(dense(sample[:, filled]), 0.5, axis=0, method="lower")
    return typical


def _in_words(own: np.ndarray, typical: np.ndarray, column: int) -> str:
    """Reading a file rescales its numbers, so say only how they compare."""
    values, usual = own[:, column], typical[column]
    is_flag = np.isin([*values, usual], [0, 1]).all()
    words = np.select([values > usual, values < usual], ["high", "low"], "typical")
    return " and ".join(np.where(values > 0, "yes", "no") if is_flag else words)
