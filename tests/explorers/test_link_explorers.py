"""The explorers of lessons 5 and 6 agree with independent counts, and hold on many seeds."""

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, precision_score, recall_score

from helpers import Graph, LinkHeuristic, LogisticLinkPredictor
from linklab.lessons.honest_evaluation.blended import BlendedCosine
from linklab.lessons.honest_evaluation.explorers import (
    TESTS,
    FourTestsExplorer,
    LeakedLabelsExplorer,
    walk_vote,
)
from linklab.lessons.scoring_links.explorers import (
    SuggestionExplorer,
    ThresholdExplorer,
    all_pairs_of,
    sparse_stages,
)


def numbers(explorer, **settings):
    return explorer.draw(**{k: v for k, v in explorer.settings.items() if k != "graph"} | settings)


def test_a_students_score_makes_the_same_suggestions_as_the_librarys():
    own = SuggestionExplorer(suggestions=30, score=lambda adjacency: adjacency @ adjacency)
    assert own.image.value == SuggestionExplorer(suggestions=30).image.value
    assert own.numbers["found"] > 5 * own.numbers["luck would find"]


def test_the_threshold_numbers_are_scikit_learns():
    model = LogisticLinkPredictor().fit(sparse_stages(0.05, 2**32).graph)
    truth = sparse_stages(0.05, 0).graph
    pairs, is_link = all_pairs_of(truth)
    called = model.predict_proba(truth, pairs) > 0.1
    shown = ThresholdExplorer(linked=0.05, threshold=0.1).numbers
    assert [shown[name] for name in ["precision", "recall", "accuracy"]] == pytest.approx(
        [score(is_link, called) for score in [precision_score, recall_score, accuracy_score]]
    )


def test_on_sparse_graphs_one_half_is_accurate_and_finds_nothing():
    explorer = ThresholdExplorer(linked=0.01)
    for seed in range(5):
        cut, lowered = numbers(explorer, seed=seed), numbers(explorer, seed=seed, threshold=0.03)
        assert cut["accuracy"] > 0.98 and cut["found"] == 0 and lowered["recall"] > 0.5


def test_each_test_moves_the_scores_as_the_lesson_says():
    explorer = FourTestsExplorer()
    for seed in range(4):
        random, hard, every, leaked = (numbers(explorer, test=test, seed=seed) for test in TESTS)
        assert hard["AUC"] < 0.65 and 0.85 < random["AUC"] < 0.98 < leaked["AUC"]
        assert every["AUC"] == pytest.approx(random["AUC"], abs=0.05)
        assert every["average precision"] < 0.1 and random["average precision"] > 0.85


def test_a_model_that_ignores_links_gains_nothing_from_leaked_ones():
    explorer = FourTestsExplorer(predictor=LinkHeuristic("attribute_cosine"))
    assert numbers(explorer, test="leaked") == numbers(explorer, test="random")


def test_two_hops_hand_a_node_its_own_label():
    star = Graph.from_links([(0, 1), (0, 2)]).adjacency
    assert [walk_vote(star, np.array([own, -1, -1]), 2)[0] for own in [0, 1]] == [0, 1]


def test_leaked_labels_predict_coin_tosses():
    explorer = LeakedLabelsExplorer(leaked=1)
    for seed in [0, 4, 8]:
        shown = numbers(explorer, seed=seed)
        assert shown["reported"] > 0.7 and shown["honest"] == pytest.approx(0.5, abs=0.08)


def test_blended_cosine_is_its_formula():
    words = np.array([[1, 0, 1], [1, 1, 0], [0, 0, 1], [1, 0, 0]])
    graph = Graph.from_links([(0, 1), (1, 2)], attributes=words)
    weighted = words * (1 + np.log(5 / (1 + words.sum(axis=0))))
    own = weighted / np.linalg.norm(weighted, axis=1, keepdims=True)
    first, second = own[0] + 0.3 * own[1], own[1] + 0.3 * (own[0] + own[2])
    expected = first @ second / np.linalg.norm(first) / np.linalg.norm(second)
    assert BlendedCosine(0.3).fit(graph).decision_function(graph, [(0, 1)]) == pytest.approx(
        expected
    )


def test_blended_cosine_says_that_it_needs_attributes():
    graph = Graph.from_links([(0, 1), (1, 2)])
    with pytest.raises(ValueError, match="no attributes"):
        BlendedCosine().fit(graph)
