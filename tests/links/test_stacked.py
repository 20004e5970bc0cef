"""StackedLinkPredictor: its targets, its features, and graphs of unusual kinds."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.spatial import KDTree

from helpers import (
    DatasetUnavailable,
    Graph,
    LinkHeuristic,
    StackedLinkPredictor,
    generate,
    link_metrics,
    load_dataset,
    split_links,
)
from helpers.data.datasets import WEBKB
from helpers.links.examples import examples
from helpers.links.heuristic import HEURISTICS, three_step_paths

pytestmark = pytest.mark.filterwarnings("error")


def load(name):
    try:
        return load_dataset(name)
    except DatasetUnavailable as error:
        pytest.skip(str(error))


def auc(model, train, pairs, is_link):
    return link_metrics(is_link, model.decision_function(train, pairs))["auc"]


def mean_auc(graph, seeds):
    splits = [split_links(graph, seed=seed) for seed in seeds]
    return np.mean([auc(StackedLinkPredictor().fit(split[0]), *split) for split in splits])


def test_cora_reaches_its_target():
    assert mean_auc(load("cora"), range(3)) >= 0.96


def test_webkb_reaches_its_target():
    assert np.mean([mean_auc(load(site), range(4)) for site in WEBKB]) >= 0.90


@pytest.mark.parametrize(
    ("name", "n_seeds"),
    [("s50", 10), ("karate", 10), ("texas", 2), ("facebook-348", 1), ("facebook-0", 1)]
    + [("facebook-107", 1), ("dblp", 1), ("cora", 1)],
)
def test_keeps_up_with_the_best_heuristic(name, n_seeds):
    graph = load(name)
    kinds = ["random", "hard"] + ["all"] * (graph.n_nodes < 300)
    names = [h for h in HEURISTICS if graph.attributes.shape[1] or h != "attribute_cosine"]
    scores = []
    for seed in range(n_seeds):
        splits = [split_links(graph, seed=seed, non_links=kind) for kind in kinds]
        models = [m.fit(splits[0][0]) for m in [StackedLinkPredictor(), *map(LinkHeuristic, names)]]
        scores.append([[auc(model, *split) for split in splits] for model in models])
    stacked, *heuristics = np.mean(scores, axis=0)
    assert (stacked >= np.max(heuristics, axis=0) - 0.01).all()


def test_finds_nothing_in_a_random_graph():
    links = list(nx.gnm_random_graph(500, 4_000, seed=0).edges)
    noise = np.random.default_rng(0).normal(size=(500, 20))
    assert mean_auc(Graph.from_links(links, attributes=noise), [0]) == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
def test_numbers_may_have_any_scale(kind):
    places = np.random.default_rng(0).random((300, 2))
    links = KDTree(places).query_pairs(0.08, output_type="ndarray")
    graph = Graph.from_links(links, attributes=kind(places * [1e6, 1e-6] + [1e8, 0]))
    assert mean_auc(graph, [0]) > 0.99


def test_suggests_items_to_users():
    rng = np.random.default_rng(0)
    taste, is_user = rng.integers(4, size=300), np.arange(300) < 200
    chance = np.outer(is_user, ~is_user) * np.where(taste[:, None] == taste, 0.3, 0.005)
    graph = Graph.from_links(np.argwhere(rng.random(chance.shape) < chance), 300)
    top = StackedLinkPredictor().fit(graph).top_links(graph, 100)
    assert (is_user[top.source] != is_user[top.target]).all()
    assert np.mean(taste[top.source] == taste[top.target]) > 0.9


def test_ranks_by_attributes_where_there_are_no_links():
    truth = generate(seed=1)
    _, pairs, is_link = split_links(truth)
    empty = truth.with_links([])
    for train in (generate(seed=0), empty):
        assert auc(StackedLinkPredictor().fit(train), empty, pairs, is_link) > 0.8


def test_missing_pairs_are_not_taken_for_non_links(monkeypatch):
    graph, drawn = load("karate"), []
    pairs = np.column_stack(np.triu_indices(34, 1))
    missing = pairs[~graph.has_links(pairs)][::2]

    def watched(shown, *arguments):
        drawn.append((shown, *examples(shown, *arguments)))
        return drawn[-1][1:]

    monkeypatch.setattr("helpers.links.stacked.examples", watched)
    StackedLinkPredictor().fit(graph, missing)
    assert len(drawn) == 20
    for shown, pairs, weights in drawn:
        assert graph.has_links(pairs[weights > 0]).all() and not shown.has_links(pairs).any()
        assert not graph.with_links([*graph.links, *missing]).has_links(pairs[weights < 0]).any()


def test_three_step_paths_match_the_formula():
    graph = load("karate")
    adjacency = graph.adjacency.toarray()
    root = np.diag(graph.degrees**-0.5)
    expected = adjacency @ root @ adjacency @ root @ adjacency
    score, nodes = three_step_paths(graph), np.arange(34)
    assert score(nodes[:, None], nodes) == pytest.approx(expected)
    assert score(*np.indices((34, 34)).reshape(2, -1)) == pytest.approx(expected.ravel())


@pytest.mark.parametrize("links", [[], [(0, 1)], [(0, 1), (1, 2)], [(0, 1), (1, 2), (0, 2)]])
@pytest.mark.parametrize("attributes", [None, np.ones((3, 2)), np.eye(3, 100)])
def test_tiny_graphs_get_finite_scores(links, attributes):
    graph = Graph.from_links(links, 3, attributes)
    top = StackedLinkPredictor().fit(graph).top_links(graph, 5)
    assert len(top) == 3 - len(links) and np.isfinite(top.score).all()
