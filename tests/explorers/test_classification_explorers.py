"""The explorers of lessons 3 and 4 make their points on many seeds, not only the opening one."""

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from helpers import FlatClassifier, Graph, IterativeClassifier, split_labels
from linklab.lessons.attributes_or_neighbours.exercises import vote_sweep
from linklab.lessons.attributes_or_neighbours.explorers import CrossingExplorer, VoteExplorer
from linklab.lessons.iterative_classification.exercises import sweep_in_turn, sweep_together
from linklab.lessons.iterative_classification.explorers import (
    OscillationExplorer,
    PlantedErrorExplorer,
    SweepExplorer,
    Sweeps,
    WithinOrAcrossExplorer,
    plant_errors,
)
from linklab.staging import small_graph, small_layout, training_graph


def over_seeds(explorer, name, seeds=range(0, 20, 4), **settings):
    every = {k: v for k, v in explorer.settings.items() if k != "graph"} | settings
    return np.array([explorer.draw(**every | {"seed": seed})[name] for seed in seeds])


def test_votes_on_a_path_settle_on_a_straight_line():
    path = np.eye(5, k=1) + np.eye(5, k=-1)
    votes, known = np.array([0, 0.5, 0.5, 0.5, 1]), np.array([1, 0, 0, 0, 1], bool)
    for _ in range(60):
        votes = vote_sweep.answer(path, votes, known)
    assert votes == pytest.approx([0, 0.25, 0.5, 0.75, 1])


def test_the_vote_starts_at_chance_and_ends_above_flat():
    explorer = VoteExplorer()
    assert (over_seeds(explorer, "vote") == 0.5).all()
    assert (
        over_seeds(explorer, "vote", sweep=10).mean() > over_seeds(explorer, "flat").mean() + 0.05
    )


def test_the_curves_cross():
    explorer = CrossingExplorer()
    flat = over_seeds(explorer, "flat")
    assert (over_seeds(explorer, "vote") > flat).all()
    assert (over_seeds(explorer, "vote", homophily=0.4) < flat).all()


def test_a_plugged_in_classifier_meets_the_class_noise():
    explorer = CrossingExplorer(classifier=FlatClassifier())
    clean = explorer.numbers["yours"]
    explorer.set(class_noise=1)
    assert explorer.numbers["yours"] < 0.6 < clean


@pytest.mark.parametrize(
    ("order", "rule"), [("together", sweep_together), ("node_by_node", sweep_in_turn)]
)
def test_the_rule_by_hand_is_the_librarys_with_symmetric_weights(order, rule):
    graph = split_labels(small_graph(1, 0.6, 3), 0.3)[0]
    graph = graph.subgraph(graph.degrees > 0)
    model = IterativeClassifier(order=order).fit(graph)
    logistic = model.relational_.estimator
    logistic.coef_[0, -2:] = [-0.4, 0.4]
    evidence = graph.attributes @ logistic.coef_[0, :-2] + logistic.intercept_
    states = [2 * state.guesses - 1 for state in model.steps(graph)]
    assert (states[0] != states[1]).any()
    for before, after in zip(states, states[1:], strict=False):
        assert (
            rule.answer(graph.adjacency.toarray(), evidence, before, graph.known, 0.4) == after
        ).all()


def test_only_updating_together_oscillates():
    explorer = OscillationExplorer(sweep=10)
    assert not over_seeds(explorer, "flips node by node", range(20)).any()
    assert np.mean(over_seeds(explorer, "flips together", range(20)) > 0) > 0.7


def test_the_scrubber_carries_an_oscillation_on_after_the_model_stops():
    train = Graph.from_links(
        [(0, 1), (2, 3)], attributes=[[0], [0.1], [0.1], [0.2]], labels=[0, 0, 1, 1]
    )
    couple = train.subgraph([0, 1]).with_labels([-1, -1]).with_beliefs(np.eye(2))
    guesses = Sweeps(IterativeClassifier().fit(train), couple).guesses
    assert guesses.tolist() == [[sweep % 2, 1 - sweep % 2] for sweep in range(11)]


def test_sweeps_beat_flat_on_average_and_take_any_base():
    explorer = SweepExplorer(sweep=1)
    assert over_seeds(explorer, "ICA").mean() > over_seeds(explorer, "flat").mean() + 0.03
    assert SweepExplorer(sweep=1, base=GaussianNB()).numbers != explorer.numbers


def test_planting_spoils_just_so_many_right_guesses_and_reveals_no_label():
    truth = small_graph(1, 0.5, 0)
    first = FlatClassifier().fit(training_graph(1, 0.5, 0)).predict(split_labels(truth, 0)[0])
    graph, nodes = plant_errors(truth, first, 6)
    assert not graph.known.any()
    assert np.flatnonzero(graph.guesses != first).tolist() == sorted(nodes)
    assert len(nodes) == 6 and (first[nodes] == truth.labels[nodes]).all()


def test_one_planted_error_usually_heals_and_ten_usually_spread():
    explorer = PlantedErrorExplorer(sweep=10)
    none, one, ten = (over_seeds(explorer, "wrong", planted=count) for count in [0, 1, 10])
    assert np.median(one - none) == 0 and np.median(ten - none) > 10


def test_learning_across_needs_few_labels_but_a_similar_graph():
    explorer = WithinOrAcrossExplorer()
    seeds = [0, 4, 8]
    few = [over_seeds(explorer, way, seeds, known=0.05) for way in ["within", "across"]]
    unlike = over_seeds(explorer, "across", seeds, other_homophily=-1)
    assert (few[0] < few[1]).all() and (unlike < over_seeds(explorer, "within", seeds)).all()


def test_no_two_nodes_are_drawn_on_top_of_each_other():
    places = small_layout(0) @ [1, 1j]
    assert np.abs(places[:, None] - places)[np.triu_indices(len(places), 1)].min() > 0.04
