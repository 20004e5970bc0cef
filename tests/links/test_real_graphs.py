"""Weights, times, direction and two sides each earn their keep."""

from dataclasses import replace

import numpy as np
import pytest

from helpers import (
    EASE,
    Graph,
    LinkHeuristic,
    StackedLinkPredictor,
    link_metrics,
    ranking_metrics,
    split_links,
    split_time,
)
from tests.benchmarks.links import best, plain, shoppers
from tests.links.test_stacked import load


def recall(model, train, pairs, is_link):
    table = model.fit(train).recommend(train, 20, np.flatnonzero(train.sides == 0))
    return ranking_metrics(train, table, pairs[is_link])["recall@20"]


@pytest.mark.parametrize("telling", [True, False])
def test_weights_are_used_only_where_they_help(telling):
    rng = np.random.default_rng(0)
    u, v = np.triu_indices(200, 1)
    together = u // 10 == v // 10
    is_link = rng.random(len(u)) < np.where(together, 0.6, 0.1)
    is_strong = together[is_link] if telling else rng.permutation(together[is_link])
    graph = Graph.from_links(np.c_[u, v][is_link], weights=np.where(is_strong, 50, 1))
    train, pairs, answers = split_links(graph, 0.2)
    with_weights, without = (
        link_metrics(answers, StackedLinkPredictor().fit(g).decision_function(g, pairs), k=100)
        for g in (train, plain(train))
    )
    gain = with_weights["average_precision"] - without["average_precision"]
    assert gain > 0.03 if telling else gain > -0.02


def test_forecasts_of_college_beat_the_baselines():
    past, future = split_time(replace(load("college"), directed=False))
    frequent, again, timeless, new = (
        future.is_known(pairs).sum()
        for pairs in [
            best(LinkHeuristic("frequency"), past, 500, repeats=True),
            best(StackedLinkPredictor(horizon=0.25, repeats=True), past, 500),
            best(StackedLinkPredictor(), plain(past), 500),
            best(StackedLinkPredictor(horizon=0.25), past, 500),
        ]
    )
    assert again >= 2 * frequent and new >= 1.4 * timeless


def test_a_forecast_survives_the_end_of_the_lunch_hour():
    past, future = split_time(split_time(load("primary-school"), 0.6)[0])
    timeless, new = (
        future.is_known(best(model, graph, 500)).sum()
        for model, graph in [
            (StackedLinkPredictor(), plain(past)),
            (StackedLinkPredictor(horizon=0.25), past),
        ]
    )
    assert new >= 0.75 * timeless  # the latest periods alone teach weights that reach 0.6


def test_no_habit_is_assumed_where_no_pair_ever_repeats():
    pairs = np.random.default_rng(0).permutation(np.c_[np.triu_indices(60, 1)])[:600]
    log = Graph.from_links(pairs, times=range(600))
    assert not log.is_known(best(StackedLinkPredictor(horizon=0.25, repeats=True), log, 50)).any()


def test_direction_beats_returning_every_link():
    log = load("college")
    shown = split_links(log.with_rows(replace(log.rows, times=None)))[0]
    ours, returned = (
        log.is_known(best(model, shown, 100)).sum()
        for model in [StackedLinkPredictor(), LinkHeuristic("reciprocity")]
    )
    assert ours > returned


def test_ease_on_movielens():
    assert recall(EASE(), *split_links(load("movielens"), 0.2)) > 0.24


def test_stacking_keeps_up_with_paths_and_ease_on_a_sparse_graph():
    split = split_links(shoppers(1_000, 700), 0.2)
    rivals = [recall(model, *split) for model in [EASE(), LinkHeuristic("three_step_paths")]]
    assert recall(StackedLinkPredictor(), *split) >= max(rivals) - 0.01
