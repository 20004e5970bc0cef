import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

import helpers
from helpers import Graph, ranking_metrics

PATH = Graph.from_links([(0, 1), (1, 2), (2, 3), (3, 4)], labels=[0, 0, 0, 1, -1])


def test_homophily_by_hand():
    assert helpers.homophily(PATH) == pytest.approx(2 / 3)
    assert helpers.chance_homophily(PATH) == pytest.approx((5 / 6) ** 2 + (1 / 6) ** 2)
    assert np.isnan(helpers.homophily(PATH.with_links([])))


def test_accuracy_counts_only_the_chosen_nodes_whose_truth_is_known():
    assert helpers.label_accuracy(PATH, [0, 1, 0, 1, 1]) == 0.75
    assert helpers.label_accuracy(PATH, [0, 1, 0, 1, 1], [1, 2, 4]) == 0.5


def test_given_links_earn_no_credit():
    predicted = PATH.with_links([(0, 1), (1, 2), (0, 4)])
    assert helpers.link_f1(PATH, predicted) == pytest.approx(2 * 2 / (4 + 3))
    assert helpers.link_f1(PATH, predicted, PATH.with_links([(0, 1)])) == pytest.approx(2 / (3 + 2))


def test_link_metrics_by_hand():
    result = helpers.link_metrics([1, 0, 1, 0], [4, 3, 2, 1], [1, 1, 1, 0], k=2)
    assert result == pytest.approx(
        {"auc": 0.75, "average_precision": 5 / 6, "hits@2": 1, "accuracy": 0.75, "f1": 0.8}
    )


def test_counting_like_pairs_once_changes_no_metric():
    rng = np.random.default_rng(0)
    is_link = rng.random(500) < 0.1
    scores = (rng.normal(size=500) + is_link).round(1)
    result = helpers.link_metrics(is_link, scores, scores > 1)
    assert result["auc"] == pytest.approx(metrics.roc_auc_score(is_link, scores))
    precision = metrics.average_precision_score(is_link, scores)
    assert result["average_precision"] == pytest.approx(precision)
    assert result["f1"] == pytest.approx(metrics.f1_score(is_link, scores > 1))
    with pytest.raises(ValueError, match="NaN"):
        helpers.link_metrics([1, 0], [np.nan, 0])


def test_ties_earn_no_hits():
    assert helpers.link_metrics([1, 1, 0, 0], [0, 0, 0, 0], k=2)["hits@2"] == 0


def test_paired_interval_agrees_with_scipy():
    first, second = np.random.default_rng(0).random((2, 10))
    expected = stats.ttest_rel(first, second).confidence_interval(0.9)
    assert helpers.paired_interval(first, second, 0.9)[1:] == pytest.approx(expected)
    with pytest.raises(ValueError, match="equal in number"):
        helpers.paired_interval(first, second[:1])


def test_ranking_metrics_on_a_case_worked_by_hand():
    graph = Graph.from_links([], sides=[0, 0, 0, 0, 1, 1, 1])
    offers = [(0, 6, 1.0), (0, 4, 3.0), (0, 5, 2.0), (1, 4, 9.0), (3, 4, 1.0)]
    offers = pd.DataFrame(offers, columns=["source", "target", "score"])
    # User 0 finds one film of two, in second place; 1 its only one; 2 gets no offer; 3 wants none.
    scores = ranking_metrics(graph, offers, [(0, 5), (6, 0), (1, 4), (2, 4)], k=2)
    second = 1 / np.log2(3)
    expected = {"recall@2": 1.5 / 3, "ndcg@2": (second / (1 + second) + 1) / 3, "mrr": 1.5 / 3}
    assert scores == pytest.approx(expected)
    assert ranking_metrics(graph, offers, [(0, 5)], k=1) == {"recall@1": 0, "ndcg@1": 0, "mrr": 0}


def test_without_a_direction_a_held_out_link_counts_for_both_ends():
    offers = pd.DataFrame([(0, 1, 1.0)], columns=["source", "target", "score"])
    for directed, recall in [(False, 0.5), (True, 1)]:
        graph = Graph.from_links([], 2, directed=directed)
        assert ranking_metrics(graph, offers, [(0, 1)])["recall@20"] == recall
