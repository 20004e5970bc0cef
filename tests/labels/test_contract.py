"""What every node classifier promises."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC

from helpers import (
    BoostedClassifier,
    DiffusionClassifier,
    FlatClassifier,
    Graph,
    IterativeClassifier,
    NeighbourVote,
    generate,
    label_accuracy,
    split_labels,
)
from helpers.labels.plain import PlainDiffusion

TRUTH = generate(n_nodes=150, class_noise=0.3, link_noise=0.01, n_groups=2, seed=1)
OBSERVED, HIDDEN = split_labels(TRUTH, 0.4)


@pytest.fixture(
    params=[
        FlatClassifier(),
        NeighbourVote(),
        DiffusionClassifier(),
        BoostedClassifier(max_rounds=1),
        PlainDiffusion(0.5),
        IterativeClassifier(),
        IterativeClassifier(aggregate="proportion"),
        IterativeClassifier(aggregate="mode", order="node_by_node"),
        IterativeClassifier(aggregate="exists", base=GaussianNB()),
        IterativeClassifier(base=LinearSVC()),
        IterativeClassifier(base=RandomForestClassifier(5)),
    ],
    ids=repr,
)
def model(request):
    return clone(request.param)


def remake(**changes):
    parts = {"links": TRUTH.links, "attributes": TRUTH.attributes, "labels": OBSERVED.labels}
    return Graph.from_links(**{**parts, **changes})


def assert_complete(model, graph):
    probabilities, labels = model.predict_proba(graph), model.predict(graph)
    assert probabilities.shape == (graph.n_nodes, len(model.class_names_))
    assert probabilities.min() >= 0
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, rtol=1e-5)
    np.testing.assert_allclose(probabilities[np.arange(len(labels)), labels], probabilities.max(1))
    np.testing.assert_array_equal(labels[graph.known], graph.labels[graph.known])


def test_it_learns(model):
    assert model.fit(OBSERVED) is model
    assert_complete(model, OBSERVED)
    assert label_accuracy(TRUTH, model.predict(OBSERVED), HIDDEN) > 0.7


def test_steps_end_at_the_prediction(model):
    *_, final = model.fit(OBSERVED).steps(OBSERVED)
    np.testing.assert_array_equal(final.guesses, model.predict(OBSERVED))
    np.testing.assert_array_equal(final.labels, OBSERVED.labels)


@pytest.mark.parametrize(
    "graph",
    [
        remake(links=[]),
        remake(links=TRUTH.links[:30]),
        remake(attributes=None),
        remake(attributes=sparse.csr_array(TRUTH.attributes)),
        remake(labels=np.append(OBSERVED.labels[:-1], 2)),
        remake(labels=np.where(OBSERVED.labels == 1, 1, -1)),
        remake(labels=TRUTH.labels),
        OBSERVED.with_links(TRUTH.links, np.full(TRUTH.n_links, 0.6)),
    ],
    ids=["no links", "isolated", "bare", "sparse", "lone member", "one class", "full", "soft"],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning:sklearn.naive_bayes")
def test_awkward_graphs(model, graph):
    assert_complete(model.fit(graph), graph)


def test_another_graph_without_any_labels(model):
    other = generate(n_nodes=40, seed=2)
    assert_complete(model.fit(TRUTH), Graph.from_links(other.links, attributes=other.attributes))


def test_misuse_is_explained(model):
    with pytest.raises(NotFittedError):
        model.predict(OBSERVED)
    with pytest.raises(ValueError, match="no known labels"):
        model.fit(TRUTH.with_labels([-1] * 150))
    with pytest.raises(TypeError, match="from_networkx"):
        model.fit(TRUTH.to_networkx())
    model.fit(OBSERVED)
    with pytest.raises(ValueError, match="classes"):
        model.predict(remake(class_names=["yes", "no"]))
    if not isinstance(model, NeighbourVote):
        with pytest.raises(ValueError, match="attributes"):
            model.predict(remake(attributes=TRUTH.attributes[:, :3]))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
@pytest.mark.parametrize(
    "kind", [FlatClassifier, IterativeClassifier, DiffusionClassifier, BoostedClassifier]
)
def test_a_raw_timestamp_neither_drowns_the_other_attributes_nor_is_lost(kind, store):
    def accuracy(*columns):
        graph = Graph.from_links(TRUTH.links, 150, store(np.column_stack(columns)), OBSERVED.labels)
        return label_accuracy(TRUTH, kind().fit(graph).predict(graph), HIDDEN)

    noise = 1.7e9 + 3e7 * np.random.default_rng(0).random(150)
    assert accuracy(TRUTH.attributes, noise, np.full(150, 1e9)) > accuracy(TRUTH.attributes) - 0.05
    assert accuracy(noise + 6e7 * TRUTH.labels) > 0.97
