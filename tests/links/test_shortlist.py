"""The shortlist keeps the pairs that matter, and stays small."""

import tracemalloc

import numpy as np
import pytest
from scipy.spatial import KDTree

from helpers import Graph, LinkHeuristic, StackedLinkPredictor, load_dataset
from helpers.links import shortlist, stacked


def share_found(graph, wanted, found):
    wanted = wanted[["source", "target"]] if hasattr(wanted, "columns") else wanted
    return graph.with_links(found).has_links(wanted).mean()


def test_keeps_nearly_all_of_coras_best_pairs(monkeypatch):
    graph = load_dataset("cora")
    model = StackedLinkPredictor().fit(graph)
    exact = model.top_links(graph, 100)
    monkeypatch.setattr(stacked, "MAX_EXACT_PAIRS", 0)
    monkeypatch.setattr("helpers.links.base.every_pair", None)
    monkeypatch.setattr(shortlist, "AT_LEAST", 8_000)
    assert share_found(graph, exact, model.top_links(graph, 100)[["source", "target"]]) >= 0.9


def test_walks_find_the_best_pairs_by_resource_allocation():
    graph = load_dataset("cora")
    best = LinkHeuristic("resource_allocation").fit(graph).top_links(graph, 100)
    found = shortlist.often_joined(graph, 2, 3_000, np.random.default_rng(0))
    assert len(found) == 3_000 and share_found(graph, best, found) > 0.95


def test_random_cuts_find_close_points():
    rng = np.random.default_rng(0)
    points, graph = rng.random((2_000, 3)), Graph.from_links([], 2_000)
    close = KDTree(points).query_pairs(0.03, output_type="ndarray")
    assert share_found(graph, close, shortlist.close_together(graph, points, 6_000, rng)) > 0.95


@pytest.mark.parametrize("links", [[], [(0, 1)]])
def test_has_k_pairs_even_with_nothing_to_go_on(links):
    graph = Graph.from_links(links, 5_000)
    pairs = shortlist.shortlist(graph, [], 30_000, repeats=False, seed=0)
    assert len(pairs) >= 30_000 and not graph.has_links(pairs).any()


def test_a_hub_does_not_exhaust_memory():
    leaves = np.arange(1, 50_001)
    ring = np.column_stack([leaves, np.roll(leaves, 1)])
    graph = Graph.from_links(np.vstack([ring, np.column_stack([0 * leaves, leaves])]))
    tracemalloc.start()
    top = StackedLinkPredictor().fit(graph).top_links(graph, 10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(top) == 10 and peak < 500e6  # the leaves' pairs alone would take 10 GB
