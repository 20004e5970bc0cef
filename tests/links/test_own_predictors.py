"""A function or a plain class is as good as one of our predictors."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression

from helpers import LinkHeuristic, load_dataset
from helpers.links.contract import as_link_predictor

KARATE = load_dataset("karate")
OURS = LinkHeuristic("preferential_attachment").fit(KARATE)


def degree_product(graph, pairs):
    return [graph.degrees[u] * graph.degrees[v] for u, v in pairs]


class Plain:
    def fit(self, graph):
        self.degrees_ = graph.degrees

    def decision_function(self, graph, pairs):
        return self.degrees_[pairs].prod(axis=1)


class NamesLinks:
    def predict_links(self, graph):
        return [(0, 9), (0, 33)], [0.6, 0.9]


@pytest.mark.parametrize("method", [degree_product, Plain(), Plain, OURS])
def test_every_kind_gets_the_whole_interface(method):
    model = as_link_predictor(method)
    with pytest.raises(NotFittedError):
        model.top_links(KARATE, 5)
    model = pickle.loads(pickle.dumps(clone(model).fit(KARATE)))
    assert model.top_links(KARATE, 5).equals(OURS.top_links(KARATE, 5))
    np.testing.assert_array_equal(model.predict_links(KARATE)[0], OURS.predict_links(KARATE)[0])
    grid = model.scorer(KARATE)(np.array([[0], [1]]), np.array([32, 33]))
    assert grid.tolist() == [[16 * 12, 16 * 17], [9 * 12, 9 * 17]]


def test_fitting_leaves_the_given_object_alone_and_shows_what_the_copy_learned():
    given = Plain()
    assert as_link_predictor(given).fit(KARATE, missing=[(0, 9)]).degrees_[0] == 16
    assert not hasattr(given, "degrees_")


def test_an_object_that_only_names_links():
    model = as_link_predictor(NamesLinks()).fit(KARATE)
    assert model.predict_links(KARATE)[0].tolist() == [[0, 9], [0, 33]]
    assert model.top_links(KARATE, 2).target.tolist() == [33, 9]
    assert model.predict(KARATE, [(9, 0), (1, 33)]).tolist() == [True, False]


@pytest.mark.parametrize("method", [LogisticRegression(), "jaccard", None, lambda graph: 0])
def test_other_things_are_refused(method):
    with pytest.raises(TypeError, match="Expected a link predictor"):
        as_link_predictor(method)


@pytest.mark.parametrize(
    ("answer", "cause"), [(None, "not None"), ([1, 2], "each of 1 pairs"), ([np.nan], "NaN")]
)
def test_bad_scores_are_explained(answer, cause):
    model = as_link_predictor(lambda graph, pairs: answer).fit(KARATE)
    with pytest.raises(ValueError, match=cause):
        model.decision_function(KARATE, [(0, 9)])
