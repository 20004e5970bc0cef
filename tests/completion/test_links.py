"""The link half of complete: it is tested on the task that it was given."""

from dataclasses import replace
from itertools import product

import networkx as nx
import numpy as np
import pytest

from helpers import Graph, complete, link_metrics, load_dataset, split_links
from helpers.completion import linking, screening, trials
from helpers.core.splits import split_time
from helpers.links import shortlist, stacked
from tests.benchmarks.sampler import sample_graph
from tests.completion import puzzles

pytestmark = pytest.mark.filterwarnings("error")


def chosen(result):
    return result.report.query("chosen").iloc[1]


def numbers(result, table):
    return np.vectorize(result.number)(table[["source", "target"]])


@pytest.mark.parametrize("told", ["sides", "candidates", "nothing"])
def test_random_ratings_are_not_predictable(told):
    graph = puzzles.random_ratings(0)
    pairs = np.array(list(product(range(100), range(100, 250)))) if told == "candidates" else None
    result = complete(
        graph if told == "sides" else replace(graph, sides=None), n_links=100, candidates=pairs
    )
    assert chosen(result).low < 0.5 < chosen(result).high < 0.6 and result.hits.mean < 4
    assert (graph.sides[numbers(result, result.links)].sum(axis=1) == 1).all()


def test_sides_are_not_read_into_a_tree_or_an_odd_cycle():
    tree = Graph.from_links([(i // 3, i + 1) for i in range(300)])
    nearly = Graph.from_links([*puzzles.random_ratings(0).links, (0, 1)])
    assert screening.with_evident_sides(tree) is tree
    assert screening.with_evident_sides(nearly) is nearly


def test_hits_hold_where_nearly_every_suggestion_is_real():
    rng = np.random.default_rng(0)
    pairs = np.column_stack(np.triu_indices(300, 1))
    truth = Graph.from_links(pairs[(pairs[:, 0] // 20 == pairs[:, 1] // 20)])
    result = complete(truth.without_links(truth.links[rng.random(truth.n_links) < 0.1]))
    assert truth.has_links(numbers(result, result.links)).sum() == 100 == result.hits.high
    assert result.hits.mean > 70 and repr(result).startswith("Expect about")


def test_a_simple_score_is_chosen_if_it_finds_far_more_at_the_top():
    truth = Graph.from_links(list(nx.powerlaw_cluster_graph(11_000, 4, 0.3, seed=0).edges))
    shown = split_links(truth)[0]
    result = complete(shown, n_links=1000)
    by_default = truth.has_links(stacked.StackedLinkPredictor().fit(shown).top_links(shown, 1000))
    assert truth.has_links(numbers(result, result.links)).sum() > 1.5 * by_default.sum()
    assert result.record["link_predictor"] == "adamic_adar"
    assert len(result.recommend(5, k=3)) == 3  # by the only method that spares it all the pairs
    assert result.record["recommender"] == "StackedLinkPredictor"


def test_a_hidden_link_that_the_shortlist_would_miss_is_no_hit(monkeypatch):
    monkeypatch.setattr(stacked, "MAX_EXACT_PAIRS", 0)
    monkeypatch.setattr(stacked, "SAVING", 0)
    monkeypatch.setattr(shortlist, "AT_LEAST", 0)  # as short, for each node, as on a huge graph
    monkeypatch.setattr(linking, "BEYOND", 0)
    truth = sample_graph(3_000, n_attributes=0)
    result = complete(split_links(truth)[0].with_labels([-1] * 3_000), n_links=1000)
    found = truth.has_links(numbers(result, result.links)).sum()
    assert result.hits.low <= found <= result.hits.high < 20


@pytest.mark.parametrize("kind", ["random", "hard"])
def test_candidates_are_tested_against_pairs_like_them(kind, needs):
    truth = needs("facebook-348")
    shown, pairs, _ = split_links(truth, non_links=kind)
    result = complete(shown, candidates=pairs)
    auc = link_metrics(truth.has_links(numbers(result, result.links)), result.links.score)["auc"]
    assert chosen(result).score == pytest.approx(auc, abs=0.06)
    assert np.isnan(result.hits.mean) and "how the candidates were picked" in chosen(result).note
    offered = numbers(result, result.recommend(k=2))
    assert np.isin(truth.keys(offered), truth.keys(pairs)).all()


@pytest.fixture(scope="module")
def story():
    past, future = split_time(puzzles.growing_log(0))
    return past.subgraph(past.degrees > 0), future.subgraph(past.degrees > 0)


@pytest.mark.parametrize("repeats", [False, True])
def test_a_forecast_holds_in_the_next_period(story, repeats):
    past, future = story
    result = complete(past, repeats=repeats)
    pairs = numbers(result, result.links)
    assert past.has_links(pairs).any() == repeats
    assert result.hits.low <= future.has_links(pairs).sum() <= result.hits.high
    assert "25% more rows" in repr(result)


@pytest.mark.parametrize("repeats", [False, True])
def test_a_forecast_among_candidates_holds_too(story, repeats):
    past, future = story
    pairs = np.array(list(product(range(0, past.n_nodes, 2), range(1, past.n_nodes, 2))))
    result = complete(past, n_links=100, candidates=pairs, repeats=repeats)
    offered = numbers(result, result.links)
    assert (offered.sum(axis=1) % 2 == 1).all()
    assert result.hits.low <= future.has_links(offered).sum() <= result.hits.high


@pytest.mark.parametrize("horizon", [0.1, 0.5])
def test_a_rehearsal_sees_only_what_came_before(story, horizon):
    n_rows, latest = len(story[0].rows), story[0].rows.times.max()
    for trial in trials.go_back(story[0], None, horizon, False, 0):
        shown = trial.shown
        assert n_rows / len(shown.rows) == pytest.approx(1 + horizon, abs=0.01)
        assert shown.rows.times.max() < latest and shown.degrees.all()
        assert not shown.has_links(np.vstack([trial.links, trial.non_links])).any()
        n_rows, latest = len(shown.rows), shown.rows.times.max()
    assert n_rows < len(story[0].rows) / (1 + horizon) ** 2.5


@pytest.mark.parametrize("setting", [{"repeats": True}, {"horizon": 1}])
def test_a_forecast_needs_times(setting):
    with pytest.raises(ValueError, match="time="):
        complete(load_dataset("karate"), **setting)


def test_with_a_direction_a_link_may_be_returned():
    rng = np.random.default_rng(0)
    calls = rng.integers(200, size=(600, 2))
    truth = Graph.from_links(np.vstack([calls, calls[:500, ::-1]]), directed=True)
    shown = split_links(truth)[0]
    result = complete(shown)
    pairs = numbers(result, result.links)
    assert not shown.is_known(pairs).any() and shown.is_known(pairs[:, ::-1]).mean() > 0.9
    assert result.hits.low <= truth.is_known(pairs).sum() <= result.hits.high
    assert result.explain(*pairs[0]).value[0] == "their own link"


def test_recommend_serves_one_or_all_with_the_best_recall():
    rng = np.random.default_rng(0)
    users = rng.integers(120, size=2_000)
    items = 120 + 30 * (users % 5) + rng.integers(30, size=2_000)
    names = [f"user {i}" for i in range(120)] + [f"film {i}" for i in range(150)]
    sides, times = np.arange(270) >= 120, np.arange(2_000)
    graph = Graph.from_links(np.c_[users, items], sides=sides, times=times, node_names=names)
    result = complete(graph)
    everyone, one = result.recommend(k=3), result.recommend("user 7", k=3)
    assert everyone.groupby("source").size().to_dict() == dict.fromkeys(names, 3)
    assert one.target.tolist() == everyone.query("source == 'user 7'").target.tolist()
    assert all(60 <= int(film[5:]) < 90 for film in one.target)
    recalls = result.record["recall@20"]
    assert recalls[result.record["recommender"]] == max(recalls.values()) > 0.8
    with pytest.raises(ValueError, match="'nobody'"):
        result.recommend("nobody")
