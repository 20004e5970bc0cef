"""The link predictors that `complete` tries, for the best pairs overall and for each node."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from helpers.completion.trials import Trial
from helpers.core.graph import Graph
from helpers.core.metrics import ranking_scores
from helpers.links import ease
from helpers.links.heuristic import OF_NEIGHBOURS, LinkHeuristic
from helpers.links.stacked import StackedLinkPredictor

DEFAULT = "StackedLinkPredictor"
MAX_NODES = 10_000  # the others rank all pairs, which only a shortlist can spare a larger graph
N_ASKED, N_OFFERED = 1_000, 20  # nodes that a recommender is tested on, and its places for each


def predictors(graph: Graph, horizon: float | None, repeats: bool, seed: int) -> dict[str, Any]:
    """The default, and the simple scores that make sense on this kind of graph."""
    names = list(OF_NEIGHBOURS) if graph.sides is None else ["three_step_paths"]
    names = [*names, "preferential_attachment"]
    names += ["attribute_cosine"] * (graph.link_attributes.shape[1] > 0 and graph.sides is None)
    names += ["reciprocity"] * graph.directed + ["frequency", "recency"] * repeats
    stacked = StackedLinkPredictor(seed=seed, horizon=horizon, repeats=repeats)
    return {DEFAULT: stacked} | {name: LinkHeuristic(name) for name in names}


def recommenders(graph: Graph, methods: dict[str, Any]) -> dict[str, Any]:
    """Those of the methods that can serve every node of this graph, and EASE if it can."""
    if graph.sides is None:
        return methods if graph.n_nodes <= MAX_NODES else {DEFAULT: methods[DEFAULT]}
    if ease.smaller_side(graph) > ease.MAX_NODES:
        return methods
    return methods | {f"EASE({size})": ease.EASE(regularization=size) for size in (30, 200)}


def recalls(methods: dict[str, Any], trial: Trial, repeats: bool, seed: int) -> pd.DataFrame:
    """A row for each of some nodes, with the share of its hidden links that each method offers."""
    graph = trial.shown
    nodes = np.unique(trial.links[:, 0] if graph.directed else trial.links)
    if graph.sides is not None and not graph.directed:
        nodes = nodes[graph.sides[nodes] == 0]
    nodes = np.sort(np.random.default_rng(seed).permutation(nodes)[:N_ASKED])
    columns = {}
    for name, method in methods.items():
        offered = clone(method).fit(graph).recommend(graph, N_OFFERED, nodes, repeats=repeats)
        columns[name] = ranking_scores(graph, offered, trial.links, N_OFFERED, nodes).iloc[:, 0]
    return pd.DataFrame(columns)
