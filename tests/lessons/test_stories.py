import numpy as np
import pytest

from helpers import MatrixAlignment, link_metrics, split_links
from linklab.lessons.matrix_alignment.stories import forum, school


def held_out_auc(model, graph, seed):
    train, pairs, is_link = split_links(graph, 0.2, seed)
    return link_metrics(is_link, model.fit(train).decision_function(train, pairs))["auc"]


def shared_clubs(graph):
    clubs = graph.attributes[:, [name.startswith("club") for name in graph.attribute_names]]
    return (clubs[graph.links[:, 0]] * clubs[graph.links[:, 1]]).sum(axis=1)


def test_only_clubs_and_introductions_make_friends():
    met, introduced = school(introductions=0, seed=1), school(introductions=0.3, seed=1)
    assert met.n_links > 100 and shared_clubs(met).min() >= 1
    assert introduced.has_links(met.links).all()
    new = introduced.links[~met.has_links(introduced.links)]
    assert len(new) > 100
    assert (met.adjacency @ met.adjacency)[new[:, 0], new[:, 1]].min() >= 1


@pytest.mark.parametrize("quarrels", [0, 0.3, 0.8, 1])
def test_quarrels_is_the_share_of_links_between_opposite_views(quarrels):
    graph = forum(300, quarrels)
    cosines = (graph.attributes[graph.links[:, 0]] * graph.attributes[graph.links[:, 1]]).sum(
        axis=1
    )
    assert np.mean(cosines < 0) == pytest.approx(quarrels, abs=0.04)


@pytest.mark.parametrize("seed", range(100, 105))
def test_a_kernel_finds_held_out_links_that_no_weights_can(seed):
    graph = forum(quarrels=0.5, seed=seed)
    assert held_out_auc(MatrixAlignment(kernels=["quadratic"]), graph, seed) > 0.85
    for regularization in (0, 1, np.inf):
        assert held_out_auc(MatrixAlignment(regularization), graph, seed) < 0.65


@pytest.mark.parametrize("seed", range(100, 105))
def test_a_school_rewards_a_middling_penalty(seed):
    none, middling, equal = (
        held_out_auc(MatrixAlignment(value), school(seed=seed), seed) for value in (1e-4, 1, np.inf)
    )
    assert middling > max(none, equal) + 0.05
