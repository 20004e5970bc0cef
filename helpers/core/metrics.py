"""Measures of graphs and of predictions, and how far to trust their means."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from helpers.core.checks import as_labels, check_count, check_range
from helpers.core.pairs import distinct, is_among
from helpers.core.structure import Structure


class Interval(NamedTuple):
    """A mean and its confidence interval."""

    mean: float
    low: float
    high: float


def homophily(graph: Structure) -> float:
    """The share of links that join nodes of one class, among links with both labels known."""
    ends = _labels_at_link_ends(graph)
    return float(np.mean(ends[:, 0] == ends[:, 1])) if len(ends) else np.nan


def chance_homophily(graph: Structure) -> float:
    """The homophily to expect if link ends were paired at random, each node keeping its degree."""
    ends = _labels_at_link_ends(graph).ravel()
    return float(np.sum((np.bincount(ends) / len(ends)) ** 2)) if len(ends) else np.nan


def adjusted_homophily(graph: Structure) -> float:
    """Homophily rescaled so that chance is 0 and perfect agreement 1. NaN with a single class."""
    chance = chance_homophily(graph)
    return (homophily(graph) - chance) / (1 - chance) if chance < 1 else np.nan


def label_accuracy(truth: Structure, labels: ArrayLike, nodes: ArrayLike | None = None) -> float:
    """The share of right labels among these nodes, or all. Score only nodes that were hidden."""
    chosen: Any = slice(None) if nodes is None else np.asarray(nodes)
    if nodes is not None and chosen.dtype != bool:
        chosen = truth.node_numbers(nodes)
    true, guessed = truth.labels[chosen], as_labels(labels, truth.n_nodes)[chosen]
    is_right = (true == guessed)[true >= 0]
    return float(is_right.mean()) if len(is_right) else np.nan


def link_f1(truth: Structure, predicted: Structure, given: Structure | None = None) -> float:
    """F1 of a graph's links over all pairs, leaving out the links that the model was given."""
    true, found = truth.adjacency > 0, predicted.adjacency > 0
    if given is not None:
        true, found = true > (given.adjacency > 0), found > (given.adjacency > 0)
    return 2 * (true * found).nnz / max(true.nnz + found.nnz, 1)


def link_metrics(
    is_link: ArrayLike, scores: ArrayLike, predicted: ArrayLike | None = None, k: int = 20
) -> dict[str, float]:
    """AUC, average precision and hits@k of scores; accuracy and F1 of yes-or-no predictions.

    hits@k is the share of links that score above the k-th best non-link.

    >>> link_metrics([True, False, True, False], [4, 3, 2, 1], k=1)["hits@1"]
    0.5
    """
    from sklearn import metrics  # slow to import, and a graph's summary does without it

    check_count("k", k, 1)
    is_link, scores = np.asarray(is_link, dtype=bool), np.asarray(scores, dtype=float)
    if is_link.all() or not is_link.any():
        raise ValueError("Scoring needs both links and non-links among the test pairs.")
    if scores.shape != is_link.shape or np.isnan(scores).any():
        raise ValueError(
            f"scores must be {len(is_link)} numbers, one a pair, and none of them NaN."
        )
    scores = np.nan_to_num(scores)  # scikit-learn refuses an infinite score
    result = {
        "auc": metrics.roc_auc_score(is_link, scores),
        "average_precision": metrics.average_precision_score(is_link, scores),
    }
    rivals = scores[~is_link]
    bar = np.partition(rivals, -k)[-k] if len(rivals) >= k else -np.inf
    result[f"hits@{k}"] = np.mean(scores[is_link] > bar)
    if predicted is not None:
        predicted = np.asarray(predicted, dtype=bool)
        result["accuracy"] = metrics.accuracy_score(is_link, predicted)
        result["f1"] = metrics.f1_score(is_link, predicted)
    return {name: float(value) for name, value in result.items()}


def ranking_metrics(
    graph: Structure, recommended: pd.DataFrame, held_out: Any, k: int = 20, nodes: Any = None
) -> dict[str, float]:
    """Recall@k, NDCG@k and MRR of `recommend`'s table, averaged over nodes.

    A node counts if it has a held-out link, even if nothing was recommended to it. The nodes are
    those given, else side 0 of a graph with two sides, else all. MRR looks no further than k.
    """
    scores = ranking_scores(graph, recommended, held_out, k, nodes)
    return {name: float(column.mean()) for name, column in scores.items()}


def ranking_scores(
    graph: Structure, recommended: pd.DataFrame, held_out: Any, k: int = 20, nodes: Any = None
) -> pd.DataFrame:
    """The measures of `ranking_metrics`, with a row for each node."""
    check_count("k", k, 1)
    n_nodes, wanted = graph.n_nodes, graph.as_pairs(held_out, "held_out")
    nodes = nodes_to_serve(graph, wanted) if nodes is None else graph.node_numbers(nodes)
    if not graph.directed:
        wanted = np.concatenate([wanted, wanted[:, ::-1]])
    wanted = wanted[np.isin(wanted[:, 0], nodes)]
    if not len(wanted):
        raise ValueError("None of the nodes has a held-out link, so there is nothing to score.")
    keys = distinct(wanted @ [n_nodes, 1])
    n_wanted = pd.Series(keys // n_nodes, name="node").value_counts().sort_index()

    best_first = recommended.sort_values("score", ascending=False, kind="stable")
    offered = pd.DataFrame(graph.as_pairs(best_first, "recommended")).drop_duplicates()
    ranks = offered.groupby(0).cumcount() + 1
    hits = ranks[(ranks <= k) & is_among(offered.to_numpy() @ [n_nodes, 1], keys)]
    owner = offered[0][hits.index]
    ideal = np.cumsum(1 / np.log2(np.arange(min(k, n_nodes)) + 2))[n_wanted.clip(upper=k) - 1]
    scores = {
        f"recall@{k}": hits.groupby(owner).size() / n_wanted,
        f"ndcg@{k}": (1 / np.log2(hits + 1)).groupby(owner).sum().reindex(n_wanted.index) / ideal,
        "mrr": 1 / hits.groupby(owner).min(),
    }
    return pd.DataFrame(scores, index=n_wanted.index).fillna(0.0)


def nodes_to_serve(graph: Structure, links: np.ndarray) -> np.ndarray:
    """Who should be offered these links: their sources, their ends on side 0, or both ends."""
    nodes = np.unique(links[:, 0] if graph.directed else links)
    return nodes if graph.directed or graph.sides is None else nodes[graph.sides[nodes] == 0]


def mean_interval(values: ArrayLike, confidence: float = 0.95) -> Interval:
    """The mean of independent runs, with Student's t interval. One run has no interval: NaN."""
    check_range("confidence", confidence, 0, 1)
    runs = np.asarray(values, dtype=float)
    if runs.ndim != 1 or not len(runs):
        raise ValueError("An interval needs a flat list of scores, one for each run.")
    error = runs.std(ddof=1) / np.sqrt(len(runs)) if len(runs) > 1 else np.nan
    mean, margin = float(runs.mean()), float(stdtrit(len(runs) - 1, (1 + confidence) / 2) * error)
    return Interval(mean, mean - margin, mean + margin)


def paired_interval(first: ArrayLike, second: ArrayLike, confidence: float = 0.95) -> Interval:
    """The mean of first minus second, two methods' scores on the same splits in the same order."""
    if np.shape(first) != np.shape(second):
        raise ValueError("Paired scores must be equal in number: run both methods on each split.")
    return mean_interval(np.asarray(first, dtype=float) - np.asarray(second), confidence)


def _labels_at_link_ends(graph: Structure) -> np.ndarray:
    ends = graph.labels[graph.links]
    return ends[(ends >= 0).all(axis=1)]
