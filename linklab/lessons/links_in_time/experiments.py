"""The lesson's tests, which its explorers and its cells share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from helpers import Graph, future_pairs, link_metrics, split_links
from helpers.core.splits import deal_folds
from helpers.links.contract import as_link_predictor
from linklab.lessons.links_in_time import exercises

TESTS = ["random split", "by time, peeking", "by time"]


def three_tests(predictor: Any, log: Graph, past: Graph, future: Graph, seed: int = 0) -> dict:
    """The predictor's AUC on links hidden at random, and on the future's new links.

    Peeking, it meets those a third at a time, and may see the other two thirds.
    """

    def score(shown: Graph, pairs: np.ndarray) -> np.ndarray:
        return as_link_predictor(predictor).fit(shown).decision_function(shown, pairs)

    train, pairs, is_link = split_links(log, 0.2, seed)
    at_random = link_metrics(is_link, score(train, pairs))["auc"]
    pairs, is_link = future_pairs(past, future, seed)
    peeked = np.empty(len(pairs))
    for fold in deal_folds(np.arange(len(pairs)), 3, classes=is_link, seed=seed):
        peeked[fold] = score(log.without_links(pairs[fold]), pairs[fold])
    by_time = [link_metrics(is_link, scores)["auc"] for scores in (peeked, score(past, pairs))]
    return dict(zip(TESTS, [at_random, *by_time], strict=True))


def forecast(
    past: Graph, half_life: float, k: int, count: Callable = exercises.decayed_counts.answer
) -> tuple[np.ndarray, np.ndarray]:
    """The k linked pairs with the highest decayed counts, best first, and every pair's count."""
    assert past.rows is not None
    counts = np.asarray(count(past.rows.pairs, past.rows.ages, half_life, past.n_nodes), float)
    return past.links[np.argsort(-counts[*past.links.T], kind="stable")[:k]], counts


def vote(
    graph: Graph, power: float, tally: Callable = exercises.weighted_votes.answer
) -> np.ndarray:
    """Each node's votes for each class, from its known neighbours."""
    return np.asarray(
        tally(graph.weighted().toarray(), graph.labels, graph.n_classes, power), float
    )


def credit(votes: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """1 where the vote is right, and a coin toss's share of that where it ties."""
    is_best = np.isclose(votes, votes.max(axis=1, keepdims=True))
    return is_best[np.arange(len(truth)), truth] / is_best.sum(axis=1)


def with_direction(log: Graph, directed: bool) -> Graph:
    """The same rows, with their direction heeded or ignored."""
    return replace(log, directed=directed)


def share_right(model: Any, past: Graph, future: Graph, k: int, repeats: bool) -> float:
    """How many of a predictor's k best pairs come true, as a share."""
    best = as_link_predictor(model).fit(past).top_links(past, k, repeats=repeats)
    return float(future.is_known(best).mean())
