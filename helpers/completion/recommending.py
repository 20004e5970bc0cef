"""The predictor behind `recommend`, chosen by how well it serves each node."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from helpers.completion.linking import DEFAULT, Linking, predictors
from helpers.completion.trials import Trial, hide_links
from helpers.completion.validation import choose
from helpers.core.metrics import nodes_to_serve, ranking_scores
from helpers.links import ease

MAX_NODES = 10_000  # beyond it, only the default is quick enough: the others rank all pairs
N_ASKED, N_OFFERED = 1_000, 20  # nodes that a recommender is tested on, and its places for each


def choose_recommender(linking: Linking) -> tuple[str, Any, dict[str, float]]:
    """The winner's name, the winner fitted on the whole graph, and every method's recall."""
    graph, methods, trials = linking.graph, linking.methods, linking.rehearsals(None)
    if graph.sides is not None:
        if not linking.repeats:  # what else would suit a user is a question about taste, not time
            methods = predictors(graph, None, False, linking.seed)
            trials = hide_links(graph, None, linking.seed)
        if ease.smaller_side(graph) <= ease.MAX_NODES:
            methods = methods | {f"EASE({size})": ease.EASE(size) for size in (30, 200)}
    elif graph.n_nodes > MAX_NODES:
        methods = {DEFAULT: methods[DEFAULT]}
    tables = []
    for trial in trials if len(methods) > 1 and linking.report["score"].notna().any() else ():
        tables.append(_recalls(methods, trial, linking.repeats, linking.seed))
        if sum(map(len, tables)) >= N_ASKED / 2:
            break
    if not tables:
        return DEFAULT, linking.offers[DEFAULT][0], {}
    recalls = pd.concat(tables, ignore_index=True)
    name = choose(recalls) if graph.sides is None else str(recalls.mean().round(9).idxmax())
    is_fitted = methods[name] is linking.methods[str(linking.name)]
    model = linking.model if is_fitted else clone(methods[name]).fit(graph)
    return name, model, recalls.mean().round(4).to_dict()


def _recalls(methods: dict[str, Any], trial: Trial, repeats: bool, seed: int) -> pd.DataFrame:
    """A row for each of some nodes, with the share of its hidden links that each method offers."""
    graph = trial.shown
    nodes = nodes_to_serve(graph, trial.links)
    nodes = np.sort(np.random.default_rng(seed).permutation(nodes)[:N_ASKED])
    columns = {}
    for name, method in methods.items():
        offered = clone(method).fit(graph).recommend(graph, N_OFFERED, nodes, repeats=repeats)
        columns[name] = ranking_scores(graph, offered, trial.links, N_OFFERED, nodes).iloc[:, 0]
    return pd.DataFrame(columns)
