import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import Ridge as ReferenceRidge
from sklearn.preprocessing import scale

from helpers import (
    DatasetUnavailable,
    DiffusionClassifier,
    FlatClassifier,
    Graph,
    generate,
    label_accuracy,
    load_dataset,
    split_labels,
    split_nodes,
)
from helpers.data.datasets import WEBKB
from helpers.labels.blend import Blend
from helpers.labels.plain import PlainDiffusion, fit_ridge
from helpers.labels.smoothing import smooth, step_matrix
from helpers.labels.validation import label_folds

pytestmark = pytest.mark.filterwarnings("error")


def blocks(seed, n_classes=3, shift=0, loyalty=0.8, signal=0.8, width=20, heavy=False):
    """900 nodes with Gaussian attributes. A loyal link goes `shift` classes along."""
    rng, n = np.random.default_rng(seed), 900
    labels = np.arange(n) % n_classes
    weights = 1 + rng.pareto(1.5, n) if heavy else np.ones(n)
    sources, targets = rng.choice(n, (2, 4 * n), p=weights / weights.sum())
    loyal = targets - labels[targets] + (labels[sources] + shift) % n_classes
    targets = np.where(rng.random(4 * n) < loyalty, loyal, targets)
    attributes = rng.normal(size=(n, width)) + signal * np.eye(n_classes, width)[labels]
    return Graph.from_links(np.column_stack([sources, targets]), n, attributes, labels)


def accuracy(model, graphs, **known):
    """The mean over the graphs, each with a split of its own."""
    scores = []
    for seed, truth in enumerate(graphs, start=100):
        graph, hidden = split_labels(truth, seed=seed, **known)
        scores.append(label_accuracy(truth, model.fit(graph).predict(graph), hidden))
    return np.mean(scores)


def gain(graphs, **known):
    diffusion = accuracy(DiffusionClassifier(), graphs, **known)
    return diffusion - accuracy(FlatClassifier(), graphs, **known)


@pytest.mark.parametrize("s", [0, 0.5, -0.9, 1])
def test_smoothing_is_the_formula_written_out(s):
    graph = Graph.from_links([(0, 1), (0, 2), (0, 3), (2, 3)], n_nodes=5)
    values, degrees = np.array([[1.0], [-2], [0], [3], [7]]), [3, 1, 2, 2]
    step = np.diag([0.0, 0, 0, 0, 1])
    for i, j in graph.links:
        step[i, j] = step[j, i] = (degrees[i] * degrees[j]) ** -0.5
    total = sum(s**k * np.linalg.matrix_power(step, k) @ values for k in range(11))
    expected = total / sum(abs(s) ** k for k in range(11))
    np.testing.assert_allclose(smooth(step_matrix(graph.adjacency), values, s), expected, atol=1e-5)


def test_ridge_matches_scikit_learn_and_leaving_each_row_out():
    features = np.random.default_rng(0).normal(size=(60, 4))
    targets = np.eye(2)[1 * (features[:, 0] > 0)]
    weights, _, error = fit_ridge(features, targets)
    reference = ReferenceRidge(3 * features.var(axis=0).sum())
    np.testing.assert_allclose(weights, reference.fit(features, targets).coef_.T, atol=1e-6)
    left_out = [
        reference.fit(np.delete(features, i, 0), np.delete(targets, i, 0)).predict(features[[i]])
        for i in range(60)
    ]
    assert error == pytest.approx(np.mean((np.vstack(left_out) - targets) ** 2), rel=0.01)


def test_a_blend_recovers_the_trust_that_made_the_labels():
    rng = np.random.default_rng(0)
    opinions = {name: rng.normal(size=(5000, 3)) for name in ["own", "noise", "neighbours"]}
    scores = 2 * opinions["own"] - opinions["neighbours"] + rng.gumbel(size=(5000, 3))
    weights = Blend(list(opinions), 3).fit(opinions, scores.argmax(axis=1)).weights
    np.testing.assert_allclose(weights.trace(axis1=1, axis2=2) / 2, [2, 0, -1], atol=0.12)


def test_folds_hold_out_each_known_node_once_but_never_a_whole_class():
    labels = np.array([0, 0, 1, 1, 2, -1])
    held = label_folds(labels, seed=0)
    assert sorted(np.concatenate(held)) == [0, 1, 2, 3]
    assert [labels[nodes].tolist() for nodes in held] == [[0, 1], [0, 1]]


def test_cora_with_twenty_labels_a_class():
    # A two-layer GCN gets about 0.80 on such splits: see the benchmarks.
    assert accuracy(DiffusionClassifier(), [load_dataset("cora")] * 10, per_class=20) > 0.81


def test_the_plain_method_is_smoothing_and_then_ridge_regression():
    graph, hidden = split_labels(blocks(0), 0.1)
    smoothed = smooth(step_matrix(graph.adjacency), scale(graph.attributes), 0.5).astype(float)
    known = smoothed[graph.known]
    ridge = ReferenceRidge(3 * known.var(axis=0).sum())
    ridge.fit(known, np.eye(3)[graph.labels[graph.known]])
    beliefs = PlainDiffusion(0.5).fit(graph).predict_proba(graph)
    expected = softmax(ridge.predict(smoothed), axis=1)
    np.testing.assert_allclose(beliefs[hidden], expected[hidden], atol=1e-4)


def test_the_plain_method_is_enough_for_cora():
    assert accuracy(PlainDiffusion(), [load_dataset("cora")] * 5, per_class=20) > 0.8


def test_a_hundred_classes():
    graphs = [blocks(0, n_classes=100, signal=3, width=100)]
    assert gain(graphs, known_fraction=0.5) > 0.3


def test_no_worse_than_flat_on_webkb():
    try:
        sites = [load_dataset(name) for name in WEBKB]
    except DatasetUnavailable as error:
        pytest.skip(str(error))
    assert gain(sites * 10, known_fraction=0.5) > -0.01
    assert gain(sites * 3, per_class=2) > -0.01


@pytest.mark.parametrize("homophily", [0, -0.5, -0.9])
def test_no_worse_than_flat_without_homophily(homophily):
    graphs = [generate(homophily=homophily, seed=seed) for seed in range(100, 110)]
    assert gain(graphs, known_fraction=0.2) > -0.01


@pytest.mark.parametrize(
    "family",
    [{}, {"heavy": True}, {"n_classes": 2, "shift": 1}, {"n_classes": 5, "shift": 1}, {"width": 0}],
    ids=["homophilous", "heavy tails", "nearly bipartite", "cyclic", "no attributes"],
)
def test_gains_clearly_where_links_are_informative(family):
    assert gain([blocks(seed, **family) for seed in range(3)], known_fraction=0.1) > 0.15


def test_a_bipartite_graph_without_attributes():
    graphs = [blocks(seed, n_classes=2, shift=1, width=0) for seed in range(3)]
    assert accuracy(DiffusionClassifier(), graphs, per_class=20) > 0.85


def test_it_chooses_much_none_or_negative_smoothing():
    graphs = [blocks(0), blocks(0, loyalty=0, signal=3), blocks(0, n_classes=2, shift=1)]
    assert [DiffusionClassifier().fit(graph).smoothing_ for graph in graphs] == [0.9, 0, -0.9]


def test_known_neighbours_help_beyond_smoothing():
    graphs = [blocks(seed, signal=0.3, loyalty=0.6) for seed in range(2)]
    smoothed = accuracy(DiffusionClassifier(smoothing=0.9), graphs, known_fraction=0.6)
    assert accuracy(DiffusionClassifier(), graphs, known_fraction=0.6) > smoothed + 0.1


@pytest.mark.parametrize(
    "family",
    [{"signal": 0, "loyalty": 0}, {"width": 0, "loyalty": 0}, {"loyalty": 0.4}],
    ids=["pure noise", "random links only", "some signal"],
)
def test_it_is_as_sure_as_it_is_right(family):
    # A label that leaked into its own features would make the model sure of itself on noise.
    truth = blocks(0, **family)
    graph, hidden = split_labels(truth, 0.4)
    beliefs = DiffusionClassifier().fit(graph).predict_proba(graph)[hidden]
    is_right = beliefs.argmax(axis=1) == truth.labels[hidden]
    assert beliefs.max(axis=1).mean() == pytest.approx(is_right.mean(), abs=0.12)


def test_units_do_not_matter():
    graph = split_labels(blocks(0), 0.1)[0]
    attributes = graph.attributes * np.logspace(-6, 9, 20) + np.logspace(-3, 12, 20)
    rescaled = Graph.from_links(graph.links, attributes=attributes, labels=graph.labels)
    first, second = (DiffusionClassifier().fit(g).predict_proba(g) for g in (graph, rescaled))
    np.testing.assert_allclose(first, second, atol=0.01)


def test_no_smoothing_ignores_the_links():
    graph = split_labels(blocks(0), 0.1)[0]
    model = DiffusionClassifier(smoothing=0)
    first, second = (model.fit(g).predict_proba(g) for g in (graph, graph.with_links([])))
    np.testing.assert_array_equal(first, second)


def test_it_carries_over_to_a_graph_without_labels():
    train, test, truth = split_nodes(blocks(0), known_links=1)
    diffusion, flat = (
        m.fit(train).predict(test) for m in (DiffusionClassifier(), FlatClassifier())
    )
    assert label_accuracy(truth, diffusion) > label_accuracy(truth, flat) + 0.1


def test_many_words_stay_sparse_and_wordless_nodes_follow_their_neighbours():
    truth, rng, n_words = blocks(0), np.random.default_rng(0), 50_000
    nodes = np.arange(100, 900).repeat(30)
    words = rng.integers(n_words, size=len(nodes))
    words[::10] = 3 * rng.integers(20, size=len(nodes) // 10) + truth.labels[nodes[::10]]
    attributes = sparse.csr_array((np.ones(len(nodes)), (nodes, words)), shape=(900, n_words))
    labels = np.where(np.arange(900) >= 810, truth.labels, -1)
    graph = Graph.from_links(truth.links, attributes=attributes, labels=labels)
    tracemalloc.start()
    guesses = DiffusionClassifier().fit(graph).predict(graph)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 900 * n_words / 2
    assert label_accuracy(truth, guesses, np.arange(100)) > 0.9


def test_one_label_a_class_spreads_along_the_links():
    club = load_dataset("karate")
    graph = club.with_labels(np.where(np.isin(np.arange(34), [0, 33]), club.labels, -1))
    assert label_accuracy(club, DiffusionClassifier().fit(graph).predict(graph)) > 0.9


@pytest.mark.parametrize("smoothing", [1.5, "much", np.nan])
def test_a_bad_smoothing_is_refused(smoothing):
    with pytest.raises(ValueError, match="smoothing must be a number from -1 to 1"):
        DiffusionClassifier(smoothing).fit(blocks(0))


def test_too_many_classes_are_refused():
    with pytest.raises(ValueError, match="at most 200 classes, not 201.*NeighbourVote"):
        DiffusionClassifier().fit(Graph.from_links([], labels=range(201)))
