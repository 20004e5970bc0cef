import re

import numpy as np
import pytest

from helpers import FlatClassifier
from linklab.lessons.beyond_the_papers.explorers import SmoothingExplorer, TrustExplorer


def tip_numbers(explorer, node):
    return [float(text) for text in re.findall(r"[+-]\d+\.\d+", explorer.network.describe(node))]


def test_the_tip_splits_a_smoothed_value_by_where_it_came_from():
    def one_step(step, values, s):
        return (values + step @ values) / 2

    explorer = SmoothingExplorer(graph="karate", smoother=one_step, errors=[11])
    # Node 11 has one friend, node 0, who has sixteen.
    friend = tip_numbers(explorer, 0)[0]
    expected = [12, 6 + friend / 8, 6, friend / 8, 0]
    np.testing.assert_allclose(tip_numbers(explorer, 11), expected, atol=0.011)
    explorer.set(rewired=[(0, 11)])
    assert tip_numbers(explorer, 11) == [12, 12, 12, 0, 0]


def test_only_smoothing_spreads_an_error():
    explorer = SmoothingExplorer(errors=[41])
    assert explorer.numbers["guesses turned by your errors"] == 1
    explorer.set(smoothing=0.9)
    assert explorer.numbers["guesses turned by your errors"] > 1


def test_a_new_classifier_replaces_the_cached_opinions():
    explorer = TrustExplorer(graph="s50")
    flat = explorer.numbers["no links"]
    scores = []
    for label in (0, 1):
        explorer.set(classifier=lambda graph, label=label: [label] * graph.n_nodes)
        scores.append(explorer.numbers["no links"])
    assert sum(scores) == pytest.approx(1)
    explorer.set(classifier=FlatClassifier())
    assert explorer.numbers["no links"] == flat
