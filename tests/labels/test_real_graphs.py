"""Weights, direction and missing evidence, for the two classifiers that choose for themselves."""

import numpy as np
import pytest
from sklearn.base import clone

from helpers import (
    ICCLP,
    BoostedClassifier,
    DatasetUnavailable,
    DiffusionClassifier,
    Graph,
    IterativeClassifier,
    NeighbourVote,
    StackedICCLP,
    label_accuracy,
    load_dataset,
    split_labels,
)

pytestmark = pytest.mark.filterwarnings("error")
LABELS = np.arange(600) % 2
RNG = np.random.default_rng(0)
LINKS, NOISE = RNG.integers(600, size=(4_000, 2)), RNG.normal(size=(600, 5))
IS_WITHIN = LABELS[LINKS[:, 0]] == LABELS[LINKS[:, 1]]


@pytest.fixture(params=[DiffusionClassifier(), BoostedClassifier(max_rounds=0)], ids=repr)
def model(request):
    return clone(request.param)


def accuracy(model, truth, known=0.5, seed=0):
    graph, hidden = split_labels(truth, known, seed=seed)
    return label_accuracy(truth, model.fit(graph).predict(graph), hidden)


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_weights_count_where_they_tell_the_class_in_any_unit(model, unit):
    truth = Graph.from_links(LINKS, 600, NOISE, LABELS, weights=unit * (1 + 9 * IS_WITHIN))
    assert accuracy(model, truth) > 0.9
    assert model.weights_ != "none"
    assert accuracy(model.set_params(weights="none"), truth) < 0.6


def test_weights_that_mislead_are_left_out(model):
    kept = IS_WITHIN | (np.arange(4_000) % 4 == 0)
    weights = np.where(IS_WITHIN, 1, 4)[kept]
    assert accuracy(model, Graph.from_links(LINKS[kept], 600, NOISE, LABELS, weights=weights)) > 0.9
    assert model.weights_ == "none"


@pytest.mark.parametrize(("name", "gain"), [("primary-school", 0.08), ("hospital", -0.02)])
def test_contact_logs(name, gain):
    try:
        truth = load_dataset(name)
    except DatasetUnavailable as error:
        pytest.skip(str(error))
    chosen, unweighted = (
        np.mean([accuracy(DiffusionClassifier(weights=w), truth, 0.2, s) for s in range(100, 120)])
        for w in ("auto", "none")
    )
    assert chosen >= unweighted + gain


@pytest.mark.parametrize("attributes", [None, NOISE])
def test_direction_is_used(model, attributes):
    # Class 0 points at class 1, class 1 at class 2, and class 2 at class 0. Without the arrows,
    # a few known neighbours leave two classes open.
    labels = np.arange(600) % 3
    sources, targets = LINKS[:700].T
    links = np.column_stack([sources, targets - labels[targets] + (labels[sources] + 1) % 3])
    with_arrows, without = (
        accuracy(model, Graph.from_links(links, 600, attributes, labels, directed=directed))
        for directed in (True, False)
    )
    assert with_arrows > without + 0.05


@pytest.mark.parametrize("papers", [NeighbourVote(), IterativeClassifier()], ids=repr)
def test_the_papers_methods_ignore_weights_and_direction(papers):
    labels = np.where(np.arange(600) < 200, LABELS, -1)
    plain = Graph.from_links(LINKS, 600, NOISE, labels)
    rich = Graph.from_links(LINKS, 600, NOISE, labels, weights=1 + IS_WITHIN, directed=True)
    first, second = (papers.fit(graph).predict_proba(graph) for graph in (plain, rich))
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("loop", [ICCLP, StackedICCLP])
def test_the_joint_loops_keep_the_rows_and_link_only_across_the_sides(loop):
    links, attributes = LINKS[~IS_WITHIN][:900], NOISE + LABELS[:, None]
    labels = np.where(np.arange(600) < 400, NOISE[:, 0] > 0, -1)
    graph = Graph.from_links(links, 600, attributes, labels, weights=[3] * 900, sides=LABELS)
    result = loop(link_predictor=lambda g, pairs: 1.0 * pairs.sum(axis=1), max_rounds=2)
    result = result.fit(graph).predict(graph)
    assert result.n_links > graph.n_links
    assert (LABELS[result.links].sum(axis=1) == 1).all()
    assert (result.weighted() * graph.adjacency != graph.weighted()).nnz == 0
    assert result.weighted().nnz == result.adjacency.nnz


@pytest.mark.parametrize("attributes", [None, NOISE])
def test_an_island_without_labels_gets_no_confidence(model, attributes):
    is_island = np.arange(600) >= 500
    links = LINKS[IS_WITHIN & (is_island[LINKS[:, 0]] == is_island[LINKS[:, 1]])]
    graph = Graph.from_links(links, 600, attributes, np.where(np.arange(600) < 250, LABELS, -1))
    confidence = model.fit(graph).predict_proba(graph).max(axis=1)
    assert confidence[is_island].max() < 0.7 < 0.9 < confidence[250:500].mean()


def test_one_known_class_gives_no_confidence(model):
    graph = Graph.from_links(LINKS, 600, NOISE, [1] * 50 + [-1] * 550, class_names="abc")
    assert (model.fit(graph).predict(graph) == 1).all()
    assert model.predict_proba(graph)[50:].max() < 0.34
