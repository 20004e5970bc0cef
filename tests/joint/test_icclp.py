import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression

from helpers import (
    ICCLP,
    DiffusionClassifier,
    FlatClassifier,
    Graph,
    IterativeClassifier,
    LinkHeuristic,
    LogisticLinkPredictor,
    MatrixAlignment,
    NeighbourVote,
    StackedICCLP,
    StackedLinkPredictor,
    generate,
    label_accuracy,
    split_nodes,
)
from helpers.links.base import LinkPredictor

WHOLE = generate(n_nodes=160, link_noise=0.01, seed=5)
TRAIN, TEST, TRUTH = split_nodes(WHOLE)


class Majority(BaseEstimator):
    """Class 1 if the attribute, plus the neighbours in class 1, less those in class 0, is > 0."""

    def fit(self, graph):
        return self

    def predict_proba(self, graph):
        score = graph.attributes[:, 0] + graph.adjacency @ np.array([-1, 1, 0])[graph.guesses]
        return np.eye(2)[np.where(graph.known, graph.labels, score > 0)]


class Nearby(LinkPredictor):
    """Link nodes less than 1.5 apart on a line, or less than 2.5 if their labels agree."""

    def _scorer(self, graph):
        place, label = graph.link_attributes[:, 0], graph.guesses
        return lambda u, v: 1.5 + (label[u] == label[v]) - abs(place[u] - place[v])

    def _cut(self, graph, score):
        return 0


def test_a_case_worked_by_hand():
    graph = Graph.from_links(
        [],
        attributes=[[3], [-0.5], [3], [-3]],
        link_attributes=[[0], [1], [-1], [3]],
        class_names=[0, 1],
    )
    graph = graph.with_labels([1, -1, -1, -1])
    model = ICCLP(Majority(), Nearby()).fit(graph)
    states = [(state.guesses.tolist(), state.links.tolist()) for state in model.steps(graph)]
    # Node 1 starts in class 0, so it links to node 3 as well as to node 0: -0.5 + 1 - 1 < 0.
    assert states[1] == states[-1] == ([1, 0, 1, 0], [[0, 1], [0, 2], [1, 3]])

    # A known link to node 2 tips it. The link to node 3 is then withdrawn.
    graph = graph.with_links([(1, 2)])
    states = [(state.guesses.tolist(), state.links.tolist()) for state in model.steps(graph)]
    first, final = [[0, 1], [0, 2], [1, 2], [1, 3]], [[0, 1], [0, 2], [1, 2]]
    assert states == [
        ([1, 0, 1, 0], [[1, 2]]),
        ([1, 0, 1, 0], first),
        ([1, 1, 1, 0], first),
        *[([1, 1, 1, 0], final)] * 3,
    ]
    assert model.stop_reason_ == "converged"


@pytest.mark.parametrize("known_links", [0, 0.5, 1])
@pytest.mark.parametrize("known_labels", [0, 0.5, 1])
@pytest.mark.parametrize(
    "model",
    [ICCLP(), ICCLP(exchange="soft"), ICCLP(confidence=0.6), ICCLP(partial=True), StackedICCLP()],
    ids=repr,
)
def test_what_is_known_never_changes(model, known_labels, known_links):
    _, test, _ = split_nodes(WHOLE, known_labels=known_labels, known_links=known_links)
    *states, _ = model.fit(TRAIN).steps(test)
    assert all(np.array_equal(state.labels, test.labels) for state in states)
    result = model.predict(test)
    assert result.known.all()
    np.testing.assert_array_equal(result.labels[test.known], test.labels[test.known])
    assert (result.adjacency * test.adjacency).sum() == 2 * test.n_links


@pytest.mark.parametrize(
    "classifier",
    [FlatClassifier(), NeighbourVote(), IterativeClassifier(), DiffusionClassifier()],
    ids=repr,
)
@pytest.mark.parametrize(
    "link_predictor",
    [LogisticLinkPredictor(), LinkHeuristic(), MatrixAlignment(), StackedLinkPredictor()],
    ids=repr,
)
def test_any_classifier_works_with_any_link_predictor(classifier, link_predictor):
    _, test, _ = split_nodes(WHOLE, known_labels=0.3, known_links=0.5)
    result = ICCLP(classifier, link_predictor).fit(TRAIN).predict(test)
    assert label_accuracy(TRUTH, result.labels, ~test.known) > 0.6
    assert result.n_links > test.n_links
    assert not hasattr(classifier, "columns_")


def test_the_variations_hand_over_less():
    def links(**settings):
        states = list(ICCLP(**settings).fit(TRAIN).steps(TEST))
        return [state.adjacency.data for state in states[1::2]]

    assert (links()[-1] == 1).all()
    assert 0.5 < links(exchange="soft")[-1].min() < links(exchange="soft")[-1].max() < 1
    assert links(exchange="soft", confidence=0.7)[-1].min() >= 0.7
    sizes = [len(weights) for weights in links(partial=True, max_rounds=4)]
    assert sizes == pytest.approx(len(links()[-1]) * np.arange(1, 5) / 4, rel=0.2)


def test_it_beats_flat_by_four_points_over_fifty_seeds():
    gains = []
    for seed in range(50):
        train, truth = generate(seed=7000 + seed), generate(seed=8000 + seed)
        test = truth.with_labels([-1] * truth.n_nodes).with_links([])
        joint, flat = ICCLP().fit(train).predict(test), FlatClassifier().fit(train).predict(test)
        gains.append(label_accuracy(truth, joint.labels) - label_accuracy(truth, flat))
    assert np.mean(gains) >= 0.04


def nearer_mean(graph):
    words = graph.attributes @ np.arange(graph.attributes.shape[1]) / graph.attributes.sum(axis=1)
    return words > np.median(words)


def cosine(graph, pairs):
    unit = graph.link_attributes / np.linalg.norm(graph.link_attributes, axis=1, keepdims=True)
    return (unit[pairs[:, 0]] * unit[pairs[:, 1]]).sum(axis=1)


class PlainClassifier:
    def fit(self, graph):
        pass

    def predict(self, graph):
        return nearer_mean(graph)


class PlainPredictor:
    def fit(self, graph):
        pass

    def decision_function(self, graph, pairs):
        return cosine(graph, pairs)


class MyRegression(LogisticRegression):
    pass


@pytest.mark.parametrize("loop", [ICCLP, StackedICCLP])
@pytest.mark.parametrize(
    ("own", "same"),
    [
        ((PlainClassifier(), PlainPredictor()), (nearer_mean, cosine)),
        (
            (MyRegression(), cosine),
            (FlatClassifier(MyRegression()), LinkHeuristic("attribute_cosine")),
        ),
    ],
)
def test_a_method_gives_the_same_result_in_any_form(loop, own, same):
    first, second = (loop(*halves).fit(TRAIN).predict(TEST) for halves in (own, same))
    assert first.n_links > 0
    np.testing.assert_array_equal(first.labels, second.labels)
    np.testing.assert_array_equal(first.links, second.links)
