"""A student's method, in every form that `as_classifier` accepts."""

import pickle
from functools import partial

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers import FlatClassifier, LinkHeuristic, NeighbourVote, generate, split_labels
from helpers.labels.contract import as_classifier

GRAPH, HIDDEN = split_labels(generate(60, seed=1), 0.5)


def counts(graph, smoothing=0.5):
    return graph.adjacency @ (graph.labels[:, None] == [0, 1]) + smoothing


def majority(graph):
    return counts(graph).argmax(axis=1).tolist()


class Majority:
    def fit(self, graph):
        self.n_seen_ = graph.known.sum()  # and returns nothing

    def predict(self, graph):
        return majority(graph)


class Counts(ClassifierMixin, BaseEstimator):
    def __init__(self, smoothing=1):
        self.pseudo_count = smoothing  # not the name that cloning looks for

    def fit(self, graph):
        return self

    def predict_proba(self, graph):
        return counts(graph, self.pseudo_count)


class MyRegression(LogisticRegression):
    pass


@pytest.mark.parametrize(
    "method", [counts, majority, partial(counts, smoothing=2), Majority, Majority(), Counts()]
)
def test_every_form_has_the_whole_interface(method):
    model = clone(as_classifier(method)).fit(GRAPH)
    expected = np.where(GRAPH.known, GRAPH.labels, majority(GRAPH))
    np.testing.assert_array_equal(model.predict(GRAPH), expected)
    np.testing.assert_array_equal(model.predict_proba(GRAPH).argmax(axis=1), expected)
    np.testing.assert_allclose(model.predict_proba(GRAPH).sum(axis=1), 1)
    np.testing.assert_array_equal(list(model.steps(GRAPH))[-1].guesses, expected)


@pytest.mark.parametrize("base", [MyRegression(), make_pipeline(StandardScaler(), MyRegression())])
def test_a_scikit_learn_classifier_sees_the_attributes(base):
    fitted = clone(base).fit(GRAPH.attributes[GRAPH.known], GRAPH.labels[GRAPH.known])
    np.testing.assert_allclose(
        as_classifier(base).fit(GRAPH).predict_proba(GRAPH)[HIDDEN],
        fitted.predict_proba(GRAPH.attributes[HIDDEN]),
    )


def test_the_given_model_is_left_alone_and_the_copy_shows_what_it_learned():
    own = Majority()
    model = pickle.loads(pickle.dumps(as_classifier(own).fit(GRAPH)))
    assert model.n_seen_ == 30
    assert not hasattr(own, "n_seen_")
    assert not hasattr(as_classifier(FlatClassifier().fit(GRAPH)), "model_")
    assert as_classifier(NeighbourVote(3)).max_sweeps == 3


def test_a_function_may_ask_for_the_training_graph():
    model = as_classifier(lambda graph, train: np.full(graph.n_nodes, train.labels.max()))
    assert (model.fit(GRAPH).predict(GRAPH.with_labels([-1] * 60)) == 1).all()


def test_no_guess_is_not_a_guess_of_the_first_class():
    model = as_classifier(lambda graph: graph.labels).fit(GRAPH)
    assert (model.predict(GRAPH)[HIDDEN] == -1).all()
    assert (model.predict_proba(GRAPH)[HIDDEN] == 0.5).all()


@pytest.mark.parametrize(
    "method", [None, "vote", LinearRegression(), LinkHeuristic(), lambda graph, pairs: 0]
)
def test_other_things_are_refused(method):
    with pytest.raises(TypeError, match="is not a classifier. A classifier is"):
        as_classifier(method)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (None, "returned NoneType"),
        (np.zeros(30), r"each of the 60 nodes.*shape \(30,\)"),
        (np.full(60, 0.7), "the label 0.7"),
        (np.full(60, 2), "the label 2"),
        (np.full((60, 2), np.nan), "division by zero"),
    ],
)
def test_a_wrong_answer_is_named(answer, message):
    with pytest.raises(ValueError, match=message):
        as_classifier(lambda graph: answer).fit(GRAPH).predict(GRAPH)
