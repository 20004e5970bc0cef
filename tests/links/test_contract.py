"""What every link predictor promises."""

from itertools import combinations

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from helpers import (
    EASE,
    Graph,
    LinkHeuristic,
    LogisticLinkPredictor,
    MatrixAlignment,
    StackedLinkPredictor,
    generate,
    link_metrics,
    split_links,
)
from helpers.links.heuristic import HEURISTICS
from linklab.lessons.honest_evaluation.blended import BlendedCosine

TRUTH = generate(n_nodes=70, link_noise=0.005, density=0.12, seed=1)
TRAIN, PAIRS, IS_LINK = split_links(TRUTH, 0.2)
ALL_PAIRS = np.array(list(combinations(range(70), 2)))
UNLINKED = ALL_PAIRS[~TRAIN.has_links(ALL_PAIRS)]


@pytest.fixture(
    params=[
        *map(LinkHeuristic, HEURISTICS),
        LogisticLinkPredictor(),
        LogisticLinkPredictor(use_labels=False),
        MatrixAlignment(),
        MatrixAlignment(topology=["common_neighbours", "path_length"], kernels=["rbf"]),
        StackedLinkPredictor(),
        EASE(),
        BlendedCosine(),
    ],
    ids=repr,
)
def model(request):
    return clone(request.param)


def test_it_ranks_links_above_non_links(model):
    assert model.fit(TRAIN) is model
    scores = model.decision_function(TRAIN, PAIRS)
    assert link_metrics(IS_LINK, scores)["auc"] > 0.6
    np.testing.assert_allclose(model.decision_function(TRAIN, PAIRS[:, ::-1]), scores, atol=1e-9)
    np.testing.assert_allclose(model.decision_function(TRAIN, PAIRS[:3]), scores[:3], atol=1e-9)
    predicted = model.predict(TRAIN, PAIRS)
    assert predicted.dtype == bool
    assert predicted[IS_LINK].mean() > predicted[~IS_LINK].mean()
    assert model.predict(TRAIN, []).shape == (0,)


def test_top_links_are_the_best_unlinked_pairs(model):
    scores = model.fit(TRAIN).decision_function(TRAIN, UNLINKED).round(9)
    best = np.argsort(-scores, kind="stable")[:25]
    top = model.top_links(TRAIN, 25)
    assert list(top.columns) == ["source", "target", "score"]
    assert top[["source", "target"]].to_numpy().tolist() == UNLINKED[best].tolist()
    np.testing.assert_allclose(top.score, scores[best], atol=1e-8)
    assert len(model.top_links(TRAIN, 10**9)) == len(UNLINKED)
    assert model.top_links(TRAIN, 0).empty


def test_top_links_among_your_own_candidates(model):
    candidates = [*UNLINKED[:3], UNLINKED[0][::-1], TRAIN.links[0], (5, 5)]
    top = model.fit(TRAIN).top_links(TRAIN, 10, candidates)
    assert sorted(top[["source", "target"]].to_numpy().tolist()) == UNLINKED[:3].tolist()


def test_predicted_links_are_new_and_the_best(model):
    links, probabilities = model.fit(TRAIN).predict_links(TRAIN)
    assert len(links) == len(probabilities) <= 2 * TRAIN.n_links
    top = model.top_links(TRAIN, len(links))
    assert sorted(top[["source", "target"]].to_numpy().tolist()) == sorted(links.tolist())


@pytest.mark.parametrize(
    "graph",
    [
        TRAIN.with_links([]),
        TRAIN.with_links(TRAIN.links[:20]),
        TRAIN.with_links(ALL_PAIRS),
        TRAIN.with_links(TRAIN.links, np.full(TRAIN.n_links, 0.6)),
        Graph.from_links(TRAIN.links, attributes=sparse.csr_array(np.tri(70, 9, -5))),
    ],
    ids=["no links", "isolated", "complete", "soft", "sparse, empty rows, no labels"],
)
def test_awkward_graphs(model, graph):
    assert np.isfinite(model.fit(graph).decision_function(graph, PAIRS)).all()
    assert len(model.predict(graph, PAIRS)) == len(PAIRS)
    assert len(model.top_links(graph, 3)) == min(3, len(ALL_PAIRS) - graph.n_links)


def test_without_attributes_it_works_or_says_why_not(model):
    bare = Graph.from_links(TRAIN.links, labels=TRAIN.labels)
    if repr(model) in [
        "MatrixAlignment()",
        "BlendedCosine()",
        "LinkHeuristic(name='attribute_cosine')",
    ]:
        with pytest.raises(ValueError, match="no attributes"):
            model.fit(bare)
    else:
        assert np.isfinite(model.fit(bare).decision_function(bare, PAIRS)).all()


def test_misuse_is_explained(model):
    with pytest.raises(NotFittedError):
        model.top_links(TRAIN, 1)
    with pytest.raises(ValueError, match="listed as missing, yet the graph links it"):
        model.fit(TRUTH, missing=PAIRS)
    with pytest.raises(ValueError, match="out of range"):
        model.fit(TRAIN).decision_function(TRAIN, [(0, 70)])
    if getattr(model, "name", "attribute_cosine") == "attribute_cosine" and repr(model) != "EASE()":
        with pytest.raises(ValueError, match="attributes"):
            model.predict(generate(70, n_group_attributes=5), PAIRS)
