"""What lessons 3 to 8 say about every possible click, and the sums that pointing shows."""

import re
from itertools import combinations

import numpy as np
import pytest

from helpers import IterativeClassifier, LinkHeuristic, MatrixAlignment, split_links
from linklab.lessons.attributes_or_neighbours.explorers import VoteExplorer
from linklab.lessons.honest_evaluation.explorers import FourTestsExplorer, LeakedLabelsExplorer
from linklab.lessons.icclp.explorers import ICCLPExplorer
from linklab.lessons.iterative_classification.explorers import (
    OscillationExplorer,
    PlantedErrorExplorer,
    SweepExplorer,
)
from linklab.lessons.matrix_alignment.explorers import MissingLinksExplorer, WeightsExplorer
from linklab.lessons.scoring_links.explorers import SuggestionExplorer, ThresholdExplorer
from linklab.staging import small_graph


def drawn(explorer, **settings):
    """The explorer's numbers, without the cost of pixels."""
    return explorer.draw(**{k: v for k, v in explorer.settings.items() if k != "graph"} | settings)


def after_each_click(explorer, click, number, items=range(120)):
    return np.array([drawn(explorer, **{click: (item,)})[number] for item in items])


def terms(tip):
    """The signed numbers in a tip: the terms of a sum, then their total."""
    return [float(x.replace("−", "-")) for x in re.findall(r"[+−]\d+\.\d+", tip)]


def test_the_worst_lie_is_at_node_5():
    assert after_each_click(VoteExplorer(sweep=10), "lying", "wrong").argmax() == 5


def test_eight_flips_in_one_cluster_turn_it_and_most_do_nothing():
    explorer = PlantedErrorExplorer(sweep=10, planted=0, class_noise=0.6)
    damage = after_each_click(explorer, "flipped", "wrong") - explorer.numbers["wrong"]
    turning = np.flatnonzero(damage > 10)
    assert len(turning) == 8 and np.mean(damage == 0) > 0.8
    assert small_graph(1, 0.6, 0).degrees[turning].min() == 5
    assert np.ptp(explorer.network.positions[turning], axis=0).max() < 0.3


def test_six_anchors_rescue_one_cluster_and_none_the_other():
    explorer = SweepExplorer(sweep=10, seed=1)
    rescuers = np.flatnonzero(after_each_click(explorer, "asked", "ICA") > 0.6)
    assert len(rescuers) == 6
    assert np.ptp(explorer.network.positions[rescuers], axis=0).max() < 0.3


def test_holding_one_node_never_stops_the_flicker():
    explorer = OscillationExplorer(sweep=10)
    assert after_each_click(explorer, "held", "flips together", range(49)).all()


def test_seven_hidden_friendships_close_no_triangle_and_a_known_link_is_no_guess():
    explorer = SuggestionExplorer()
    train, pairs, is_link = split_links(explorer.graph, 0.2, non_links="all")
    paths = np.linalg.matrix_power(train.adjacency.toarray(), 2)
    assert np.sum(paths[*pairs[is_link].T] == 0) == 7
    explorer.set(guessed=[*pairs[is_link][:2], pairs[~is_link][0], train.links[0]])
    assert explorer.numbers["you found"] == "2 in 3"


@pytest.mark.parametrize(("hops", "least", "most"), [(1, 0, 0), (2, 0.85, 1)])
def test_a_leaked_label_mends_its_own_node_only_with_two_hops(hops, least, most):
    explorer, mended = LeakedLabelsExplorer(hops=hops), []
    honest = explorer.numbers["honest"]
    for node in explorer.network.marked["cross"]:
        assert drawn(explorer, slipped=(node,))["honest"] == honest
        mended.append(node not in explorer.network.marked["cross"])
    assert least <= np.mean(mended) <= most


def test_five_pupils_who_were_wrong_at_first_can_turn_the_disc():
    explorer = ICCLPExplorer(step=1, seed=12)
    wrong_at_first = set(explorer.network.marked["cross"])
    explorer.set(step=3)
    disc = np.flatnonzero((explorer.network.positions @ [-1, 1]) > 0.3)
    assert len(disc) > 20
    turning = disc[after_each_click(explorer, "asked", "accuracy", disc) > 0.85]
    assert len(turning) == 5 and set(turning) <= wrong_at_first


def test_no_new_friendship_raises_glasses_more_than_the_lessons():
    explorer = WeightsExplorer(whose="solver")
    pairs = list(combinations(range(24), 2))
    weights = after_each_click(explorer, "rewired", "glasses", pairs)
    assert weights[pairs.index((5, 14))] == pytest.approx(weights.max())


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        (SweepExplorer, {"sweep": 1}),
        (SweepExplorer, {"sweep": 2, "aggregate": "proportion"}),
        (
            PlantedErrorExplorer,
            {"sweep": 1, "classifier": IterativeClassifier(order="node_by_node")},
        ),
        (ICCLPExplorer, {"step": 3}),
    ],
)
def test_a_nodes_terms_add_up_to_the_log_odds_of_its_label(kind, settings):
    network, n_sums = kind(**settings).network, 0
    for node in range(0, 120, 3):
        tip = network.describe(node)
        if terms(tip):
            (*parts, total), n_sums = terms(tip), n_sums + 1
            assert sum(parts) == pytest.approx(total, abs=0.02)
            assert (total > 0) == network.labels[node]
            assert float(tip.split()[-1][:-1]) == pytest.approx(
                1 / (1 + np.exp(-abs(total))), abs=0.01
            )
    assert n_sums > 30


def test_the_grids_sums_give_its_labels_in_both_orders():
    for network in OscillationExplorer(sweep=1).networks:
        totals = np.array([terms(network.describe(node))[-1] for node in range(49)])
        assert ((totals > 0) == network.labels)[totals != 0].all()


def test_a_pairs_terms_give_its_probability_and_its_score():
    tip = ThresholdExplorer().cells.describe((3, 9))
    chance = float(re.search(r"Probability ([\d.]+)", tip)[1])
    assert 1 / (1 + np.exp(-sum(terms(tip)[:-1]))) == pytest.approx(chance, abs=0.01)
    cells = WeightsExplorer(choir=2, bus=-0.5).scores
    *parts, total = terms(cells.describe((0, 3)))
    assert len(parts) == 3 and sum(parts) == pytest.approx(cells.values[0, 3], abs=0.02)


def test_the_marks_wins_add_up_to_the_auc():
    explorer = FourTestsExplorer()
    tips = [explorer.marks.describe(mark) for mark in explorer.marks.spots()[0]]
    contests = re.findall(r"beats (\d+) of 66 non-links, and ties with (\d+)", " ".join(tips))
    assert np.mean(np.array(contests, int) @ [1, 0.5]) / 66 == pytest.approx(
        explorer.numbers["AUC"]
    )


def test_a_heuristic_finds_links_under_a_threshold_and_copying_the_links_finds_none():
    explorer = ThresholdExplorer(predictor=LinkHeuristic("adamic_adar"))
    assert explorer.numbers["recall"] > 0.4 and explorer.numbers["precision"] > 0.6
    assert "may need links" in explorer.note
    explorer.set(predictor=lambda graph, pairs: graph.has_links(pairs))
    assert explorer.numbers["found"] == 0


def test_a_plain_class_goes_round_the_missing_link_loop_as_ours_does():
    class Mine:
        def fit(self, graph):
            self.model = MatrixAlignment().fit(graph)

        def decision_function(self, graph, pairs):
            return self.model.decision_function(graph, pairs)

    ours = MissingLinksExplorer(step=3).numbers
    assert MissingLinksExplorer(step=3, aligner=Mine()).numbers == pytest.approx(ours)
