"""Every predictor on every kind of graph: weighted, timed, directed, and with two sides."""

import pickle
import tracemalloc
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from sklearn.base import clone

from helpers import (
    EASE,
    Graph,
    LinkHeuristic,
    LogisticLinkPredictor,
    MatrixAlignment,
    StackedLinkPredictor,
)
from helpers.links import stacked
from helpers.links.examples import examples, hide_at_random, hide_the_latest

pytestmark = pytest.mark.filterwarnings("error")

N = 24
RNG = np.random.default_rng(0)
SIDES = (RNG.random(N) < 0.6).astype(int)  # mixed up among the node numbers
ROWS = RNG.integers(N, size=(110, 2))
CROSSING = ROWS[SIDES[ROWS[:, 0]] != SIDES[ROWS[:, 1]]]


def make(rows, **options):
    names, attributes = [f"n{node}" for node in range(N)], np.random.default_rng(1).random((N, 3))
    columns = {"weights": 1 + np.arange(len(rows)) % 3, "times": np.arange(len(rows))}
    return Graph.from_links(rows, N, attributes, node_names=names, **columns, **options)


GRAPHS = {
    "timed": make(ROWS),
    "directed": make(ROWS, directed=True),
    "two sides": make(CROSSING, sides=SIDES),
    "two sides, both ways": make(CROSSING, sides=SIDES, directed=True),
    "two sides, one way": make(CROSSING[SIDES[CROSSING[:, 0]] == 1], sides=SIDES, directed=True),
}
MODELS = [
    *map(LinkHeuristic, ["jaccard", "three_step_paths", "recency"]),
    LogisticLinkPredictor(),
    MatrixAlignment(),
    EASE(1, "log"),
    StackedLinkPredictor(horizon=0.25),
]


def allowed(graph):
    """Every ordered pair that the graph could link, by plain loops."""
    pairs = list(permutations(range(N), 2))
    if graph.sides is None:
        return pairs
    senders = {SIDES[u] for u, _ in graph.rows.pairs} if graph.directed else {0, 1}
    return [(u, v) for u, v in pairs if SIDES[u] != SIDES[v] and SIDES[u] in senders]


def listed(table):
    return list(zip(table.source, table.target, strict=True))


@pytest.mark.parametrize("kind", GRAPHS)
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_suggestions_are_the_best_of_what_the_graph_allows(model, kind):
    graph = GRAPHS[kind]
    model, pairs = pickle.loads(pickle.dumps(clone(model).fit(graph))), allowed(graph)
    scores = dict(zip(pairs, model.decision_function(graph, pairs).round(9), strict=True))
    known = {(u, v) for u, v in graph.rows.pairs.tolist()}
    known |= set() if graph.directed else {(v, u) for u, v in known}
    order = graph.sides if graph.sides is not None else range(N)
    for repeats in (False, True):
        ranked = sorted((p for p in pairs if repeats or p not in known), key=lambda p: -scores[p])
        each = [[pair for pair in ranked if pair[0] == node][:3] for node in range(N)]
        assert listed(model.recommend(graph, 3, repeats=repeats)) == sum(each, [])
        assert listed(model.recommend(graph, 3, ["n7", 2], repeats)) == each[2] + each[7]
        assert len(model.recommend(graph, 100, repeats=repeats)) == len(ranked)
        once = [(u, v) for u, v in ranked if graph.directed or order[u] < order[v]]
        assert listed(model.top_links(graph, 10**6, repeats=repeats)) == once
        everything = [(f"n{u}", f"n{v}") for u, v in permutations(range(N), 2)]
        assert listed(model.top_links(graph, 9, everything, repeats)) == once[:9]
    assert set(map(tuple, model.predict_links(graph)[0].tolist())) <= set(pairs) - known


@pytest.mark.parametrize("kind", GRAPHS)
def test_shortlists_keep_to_what_the_graph_allows(monkeypatch, kind):
    graph = GRAPHS[kind]
    model = StackedLinkPredictor(horizon=0.25, repeats=True).fit(graph)
    exact = model.top_links(graph, 1), model.recommend(graph, 1)
    monkeypatch.setattr(stacked, "MAX_EXACT_PAIRS", 0)
    monkeypatch.setattr(stacked, "SAVING", 0)
    monkeypatch.setattr("helpers.links.shortlist.AT_LEAST", 1_000)
    assert listed(model.top_links(graph, 1)) == listed(exact[0])
    assert len(set(listed(model.recommend(graph, 1))) - set(listed(exact[1]))) <= 2
    new = model.recommend(graph, 2, repeats=False)
    assert set(listed(new)) <= set(allowed(graph)) and not graph.is_known(new).any()
    assert (new.groupby("source").size() == 2).all()


@pytest.mark.parametrize("kind", GRAPHS)
def test_training_examples_mirror_the_task(kind):
    graph, rng = GRAPHS[kind], np.random.default_rng(0)
    for shown, links, taken in hide_at_random(graph, rng):
        pairs, weights = examples(shown, links, taken, rng)
        assert set(map(tuple, pairs.tolist())) <= set(allowed(graph))
        assert not shown.is_known(pairs).any()
        np.testing.assert_array_equal(graph.is_known(pairs), weights > 0)
    past, links, taken = next(hide_the_latest(graph, 0.25, True))
    pairs, weights = examples(past, links, taken, rng)
    future = graph.with_rows(graph.rows.take(graph.rows.times > past.rows.times.max()))
    assert len(future.rows) == pytest.approx(len(past.rows) / 4, abs=1)
    np.testing.assert_array_equal(future.is_known(pairs), weights > 0)
    assert past.is_known(pairs[weights < 0]).any()


@pytest.mark.parametrize("horizon", [None, 0.25])
def test_contributions_add_up_to_the_score(horizon):
    graph = GRAPHS["directed"]
    model, pairs = StackedLinkPredictor(horizon=horizon).fit(graph), allowed(graph)
    parts = model.contributions(graph, pairs)
    assert {"recent reverse link", "attribute cosine"} <= set(parts)
    np.testing.assert_allclose(parts.sum(axis=1), model.decision_function(graph, pairs))


@pytest.mark.parametrize("model", [EASE(), StackedLinkPredictor()], ids=repr)
def test_a_changed_graph_is_scored_afresh(model):
    graph = GRAPHS["timed"]
    fewer, pairs = graph.without_links(graph.links[:9]), allowed(graph)
    before = model.fit(graph).decision_function(graph, pairs)
    after = model.decision_function(fewer, pairs)
    assert abs(after - before).max() > 1e-3
    np.testing.assert_array_equal(model.decision_function(graph, pairs), before)


def test_the_baselines_by_hand():
    log = Graph.from_links([(0, 1), (0, 1), (1, 2), (1, 0)], times=[1, 2, 3, 9], directed=True)
    expected = {
        "frequency": [2, 1, 0],
        "recency": [0.5**7.5 + 0.5**5, 1, 0],  # each later row is a quarter of them all
        "reciprocity": [1, 2, 1],
    }
    for name, scores in expected.items():
        found = LinkHeuristic(name).fit(log).decision_function(log, [(0, 1), (1, 0), (2, 1)])
        np.testing.assert_allclose(found, scores)


@pytest.mark.parametrize("name", ["three_step_paths", "frequency"])
@pytest.mark.parametrize("options", [{"directed": True}, {"sides": np.arange(1_500) % 2}])
def test_skipping_pairs_that_no_walk_joins_changes_nothing(name, options):
    rows = 2 * np.random.default_rng(0).integers(750, size=(1_200, 2)) + [0, 1]
    graph = Graph.from_links(np.vstack([rows, rows[:40]]), 1_500, **options)
    model, everything = LinkHeuristic(name).fit(graph), np.indices((1_500, 1_500)).reshape(2, -1).T
    assert model.top_links(graph, 50, None, True).equals(
        model.top_links(graph, 50, everything, True)
    )


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (StackedLinkPredictor(horizon=0.25), "needs times"),
        (StackedLinkPredictor(repeats=True), "Give a horizon"),
        (LinkHeuristic("recency"), "no times"),
        (LinkHeuristic("reciprocity"), "directed=True"),
    ],
)
def test_a_graph_without_what_a_method_needs_is_refused(model, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(replace(GRAPHS["timed"], rows=None))


@pytest.mark.parametrize("repeats", [False, True])
@pytest.mark.parametrize("times", [[], [5], [5, 5, 5], [1, 2, 3]])
def test_tiny_logs_get_finite_scores(times, repeats):
    log = Graph.from_links([(0, 1), (1, 2), (0, 1)][: len(times)], 4, times=times, directed=True)
    model = StackedLinkPredictor(horizon=0.25, repeats=repeats).fit(log)
    assert np.isfinite(model.top_links(log, 3).score).sum() == 3
    assert np.isfinite(model.recommend(log, 1).score).sum() == 4


def test_recommending_for_everyone_holds_few_pairs_at_once():
    ring = Graph.from_links([(node, (node + 1) % 6_000) for node in range(6_000)])
    tracemalloc.start()
    table = LinkHeuristic().fit(ring).recommend(ring, 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert set((table.target - table.source) % 6_000) == {2, 5_998}
    assert peak < 60e6  # all the scores would take 290 MB
