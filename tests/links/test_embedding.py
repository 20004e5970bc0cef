"""embed: its parts against the formula, and the whole on Cora."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from helpers import Graph, embed, link_metrics, load_dataset, split_labels, split_links
from helpers.links import embedding


def test_many_walks_give_deepwalks_matrix(monkeypatch):
    monkeypatch.setattr(embedding, "N_WALKS", 20_000)
    ring = Graph.from_links([(i, (i + step) % 30) for i in range(30) for step in (1, 2)])
    walk, steps = ring.adjacency.toarray() / 4, range(embedding.WINDOW + 1)
    expected = np.log(
        np.mean([np.linalg.matrix_power(walk, t) for t in steps], axis=0).clip(1 / 30) * 30
    )
    counts = embedding.count_meetings(ring, np.random.default_rng(0))
    assert np.allclose(embedding.surprise(counts).toarray(), expected, atol=0.05)


def test_cora_is_embedded_well_from_its_links_alone():
    cora = load_dataset("cora")
    vectors, (observed, hidden) = embed(cora), split_labels(cora, 0.1)
    assert np.array_equal(vectors, embed(Graph.from_links(cora.links)))
    assert not np.array_equal(vectors, embed(cora, seed=1))
    model = LogisticRegression(C=10).fit(vectors[observed.known], cora.labels[observed.known])
    assert model.score(vectors[hidden], cora.labels[hidden]) > 0.74
    train, pairs, is_link = split_links(cora)
    assert link_metrics(is_link, embed(train)[pairs].prod(axis=1).sum(axis=1))["auc"] > 0.82


@pytest.mark.parametrize("links", [[], [(0, 1)], [(0, 1), (1, 2), (0, 2)]])
def test_a_tiny_graph_gets_the_shape_asked_for_and_lone_nodes_get_zeros(links):
    graph = Graph.from_links(links, 4)
    vectors = embed(graph, 16)
    assert vectors.shape == (4, 16)
    assert np.allclose(np.linalg.norm(vectors, axis=1), graph.degrees > 0)
