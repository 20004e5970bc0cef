"""The shared network, and what lesson 13 builds on it."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.special import log_softmax

from helpers import Graph
from helpers.labels.iterative import AGGREGATES
from linklab.lessons.message_passing import exercises, stories
from linklab.lessons.message_passing.explorers import DepthExplorer, LearningExplorer, kinds
from linklab.neural import LINEAR, RELU, NeuralNetwork, gcn_step


@pytest.mark.parametrize("dropout", [0, 0.3])
@pytest.mark.parametrize("hidden", [RELU, LINEAR])
def test_backpropagation_through_a_stack_agrees_with_nudging(hidden, dropout):
    rng = np.random.default_rng(0)
    one, other = rng.random((2, 6, 6))
    values, labels = rng.normal(size=(6, 3)), np.array([0, -1, 2, 1, -1, 0])
    plan = [[sparse.csr_array(one), other], [one], [other, one]]
    network = NeuralNetwork(plan, 3, 3, hidden, width=4)
    network.weights = [weights.astype(float) for weights in network.weights]

    def loss(depth, weights):
        network.rng, scores = np.random.default_rng(1), values
        held, network.weights[depth] = network.weights[depth], weights
        for each in range(len(plan)):
            scores = network._forward(each, network._drop(scores, dropout)[0])
        network.weights[depth] = held
        return -log_softmax(scores, axis=1)[labels >= 0, labels[labels >= 0]].mean()

    network.rng = np.random.default_rng(1)
    for depth, slope in enumerate(network.gradients(values, labels, dropout)):
        nudged = exercises.numerical_gradient.answer(
            lambda weights, depth=depth: loss(depth, weights), network.weights[depth], 1e-6
        )
        assert slope.any() and slope == pytest.approx(nudged, abs=1e-5)


def test_the_gcn_step_of_a_path_and_a_lone_node():
    step, link = gcn_step(Graph.from_links([(0, 1), (1, 2)], 4)).toarray(), 6**-0.5
    by_hand = [[1 / 2, link, 0, 0], [link, 1 / 3, link, 0], [0, link, 1 / 2, 0], [0, 0, 0, 1]]
    assert np.allclose(step, by_hand)


def test_kinds_under_a_sum_are_the_weisfeiler_leman_colours():
    friends = nx.random_labeled_tree(25, seed=0)
    labels = np.arange(25) % 2
    nx.set_node_attributes(friends, dict(enumerate(map(str, labels))), "drink")
    hashes = nx.weisfeiler_lehman_subgraph_hashes(friends, node_attr="drink", iterations=3)
    history = kinds(Graph.from_links(list(friends.edges), labels=labels), AGGREGATES["count"], 3)
    for depth, ours in enumerate(history[1:]):
        theirs = np.array([hashes[node][depth] for node in range(25)])
        assert ((ours == ours[:, None]) == (theirs == theirs[:, None])).all()


def test_who_fits_in():
    path = Graph.from_links([(0, 1), (1, 2)])
    assert stories.with_tastes(path, np.array([[1.0], [2], [-3]])).labels.tolist() == [0, 1, 1]


def test_a_students_gradient_really_trains_the_network():
    def uphill(*arguments):
        return -exercises.weight_gradient.answer(*arguments)

    explorer = LearningExplorer(epochs=60)
    right = explorer.numbers["network"]
    explorer.set(weight_gradient=uphill)
    assert explorer.numbers["network"] < 0.75 < right


def test_a_house_beside_another_district_hears_one_voice_in_five_from_it():
    tip = DepthExplorer(depth=1).network.describe(32)
    assert "20% comes from itself" in tip and "20% from the other class" in tip
