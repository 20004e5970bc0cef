"""The first lessons' explorers show what their labels say."""

import networkx as nx
import numpy as np
import pytest

from helpers import generate_stages, load_dataset
from helpers.data.generator import draw_classes
from linklab.lessons.graphs_and_homophily import exercises as graphs_and_homophily
from linklab.lessons.graphs_and_homophily.explorers import (
    MatrixExplorer,
    MixingExplorer,
    ShuffleExplorer,
)
from linklab.lessons.start_here.explorers import ClubExplorer
from linklab.lessons.the_generator import exercises as the_generator
from linklab.lessons.the_generator.explorers import ClassVoteExplorer, SimilarityExplorer
from linklab.lessons.the_generator.figures import signals


@pytest.mark.parametrize(
    ("explorer", "settings", "keyword", "exercise"),
    [
        (MatrixExplorer, {}, "matrix", graphs_and_homophily.adjacency_matrix),
        (ShuffleExplorer, {}, "measure", graphs_and_homophily.same_class_share),
        (MixingExplorer, {}, "measure", graphs_and_homophily.same_class_share),
        (SimilarityExplorer, {}, "similarity", the_generator.cosine_similarity),
        (
            ClassVoteExplorer,
            {"placed": 90, "rule": "divide by size"},
            "vote",
            the_generator.choose_class,
        ),
    ],
)
def test_a_solved_exercise_plugs_in_and_a_wrong_one_shows(explorer, settings, keyword, exercise):
    built_in = explorer(**settings).numbers
    assert explorer(**settings, **{keyword: exercise.answer}).numbers == pytest.approx(built_in)
    assert explorer(**settings, **{keyword: exercise.mistakes[0][0]}).numbers != built_in


def test_a_full_shuffle_averages_the_chance_that_two_pupils_agree():
    sizes = np.bincount(load_dataset("s50").labels)
    expected = (sizes * (sizes - 1)).sum() / (50 * 49)
    numbers = ShuffleExplorer(shuffled=1).numbers
    assert numbers["shuffled, on average"] == pytest.approx(expected, abs=0.01)


def test_the_vote_on_show_is_the_generators_own():
    explorer = ClassVoteExplorer(placed=90, rule="divide by size")
    classes = draw_classes(generate_stages(90).graph.adjacency, 2, 1, np.random.default_rng(0))
    assert list(explorer.numbers.values()) == np.bincount(classes).tolist()


def test_the_links_signal_is_networkxs_assortativity():
    stages = generate_stages(100)
    graph = nx.Graph(stages.graph.links.tolist())
    nx.set_node_attributes(graph, dict(enumerate(stages.groups)), "group")
    expected = nx.attribute_assortativity_coefficient(graph, "group")
    assert signals(stages)["links follow groups"] == pytest.approx(expected)


@pytest.mark.parametrize("scale", [0.01, -1, 77])
def test_histograms_hold_every_value_of_any_measure(scale):
    shuffles = ShuffleExplorer(shuffled=0, measure=lambda links, labels: scale)
    heights, edges, _ = shuffles.histogram.get_data()
    assert edges[heights.argmax()] <= scale <= edges[heights.argmax() + 1] and heights.max() == 1
    similar = SimilarityExplorer(similarity=lambda counts: scale * counts @ counts.T)
    assert sum(similar.within.get_data()[0] + similar.between.get_data()[0]) == 90 * 89 / 2


def test_the_clubs_classifier_sees_only_those_who_were_asked():
    seen = []
    ClubExplorer(asked=1, chosen=[5], classifier=lambda g: seen.append(g.known) or g.labels)
    assert np.flatnonzero(seen[0]).tolist() == [0, 5, 33]


def test_the_sum_behind_a_vote_is_the_one_that_decided_it():
    explorer = ClassVoteExplorer(placed=90, rule="divide by size")
    for node, label in enumerate(explorer.network.labels):
        lines = explorer.network.describe(node).splitlines()[2:]
        scores = [float(line.split("= ")[1]) for line in lines]
        assert scores[label] == max(scores)
