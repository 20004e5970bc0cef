from itertools import combinations

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import cosine_similarity

from helpers import LogisticLinkPredictor, generate, split_labels


@pytest.mark.parametrize("use_labels", [True, False])
def test_it_agrees_with_a_fit_on_every_pair(use_labels):
    graph, _ = split_labels(generate(90), 0.8)
    cosine, labels = cosine_similarity(graph.link_attributes), graph.labels
    pairs = list(combinations(range(90), 2))

    def same_label(u, v):
        return 0 if -1 in (labels[u], labels[v]) else 1 if labels[u] == labels[v] else -1

    rows = [[cosine[u, v], same_label(u, v)][: 1 + use_labels] for u, v in pairs]
    reference = LogisticRegression(tol=1e-10).fit(rows, graph.has_links(pairs))
    model = LogisticLinkPredictor(use_labels).fit(graph)
    np.testing.assert_allclose(model.features(graph, pairs), rows, atol=1e-12)
    np.testing.assert_allclose(model.weights_, reference.coef_[0], atol=2e-3)
    probabilities = model.predict_proba(graph, pairs)
    np.testing.assert_allclose(probabilities, reference.predict_proba(rows)[:, 1], atol=1e-3)
    np.testing.assert_array_equal(model.predict(graph, pairs), probabilities > 0.5)


def test_sampling_non_links_keeps_probabilities_true_to_all_pairs():
    graph = generate(1200, density=0.01, link_noise=0.002)
    pairs = np.transpose(np.triu_indices(1200, 1))
    expected_links = LogisticLinkPredictor().fit(graph).predict_proba(graph, pairs).sum()
    assert expected_links == pytest.approx(graph.n_links, rel=0.05)


def test_beliefs_give_the_expected_same_label_feature():
    graph = generate(60)
    model = LogisticLinkPredictor().fit(graph)
    unlabelled = graph.with_labels([-1] * 60)
    believing = unlabelled.with_beliefs(np.tile([0.9, 0.1], (60, 1)))
    change = model.decision_function(believing, [(0, 1)]) - model.decision_function(
        unlabelled, [(0, 1)]
    )
    assert change[0] == pytest.approx(model.weights_[1] * (0.82 - 0.18))


def test_a_large_graph_gets_the_same_links_from_its_remembered_pairs(monkeypatch):
    model = LogisticLinkPredictor().fit(generate(n_groups=1, density=0.3, homophily=1))
    first, other = generate(90, n_groups=1, seed=1), generate(90, n_groups=1, seed=2)
    graphs = [first, first.with_labels(other.labels), other]
    expected = [model.predict_links(graph)[0].tolist() for graph in graphs]
    assert expected[0] != expected[1] != expected[2]
    monkeypatch.setattr("helpers.links.logistic.LARGE", 0)
    assert [model.predict_links(graph)[0].tolist() for graph in graphs] == expected
