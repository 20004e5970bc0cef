import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from helpers import (
    BoostedClassifier,
    DatasetUnavailable,
    Graph,
    generate,
    load_dataset,
    split_labels,
)
from helpers.labels.messages import _about_senders, inboxes
from helpers.labels.surroundings import surroundings
from tests.benchmarks.puzzles import minesweeper, products

pytestmark = pytest.mark.filterwarnings("error")
SMALL = split_labels(generate(30, density=0.15, seed=2), 0.6)[0]


def auc(model, truth):
    graph, hidden = split_labels(truth, 0.5, seed=20)
    return roc_auc_score(truth.labels[hidden], model.fit(graph).predict_proba(graph)[hidden, 1])


def test_messages_solve_minesweeper_far_better_than_averages_do():
    grid, model = minesweeper(70, seed=20), BoostedClassifier()
    assert auc(model, grid) > 0.96 > 0.93 > auc(BoostedClassifier(max_rounds=0), grid)
    assert model.stage_ == 3


def test_it_finds_products_of_the_neighbours_values():
    assert auc(BoostedClassifier(), products(seed=20)) > 0.93


def test_twitch():
    try:
        assert auc(BoostedClassifier(), load_dataset("twitch")) > 0.97
    except DatasetUnavailable as error:
        pytest.skip(str(error))


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weights", ["none", "raw"])
def test_no_node_reads_its_own_label(weights, directed):
    sizes = np.arange(1, SMALL.n_links + 1)
    graph = Graph.from_links(SMALL.links, 30, labels=SMALL.labels, weights=sizes, directed=directed)
    table = surroundings(graph, SMALL.attributes, weights)
    for node in np.flatnonzero(graph.known & (graph.degrees > 0)):
        flipped = graph.with_labels(graph.labels ^ (np.arange(30) == node))
        is_same = np.isclose(surroundings(flipped, SMALL.attributes, weights), table, atol=1e-4)
        assert is_same[node].all()
        assert not is_same.all()


def test_a_senders_row_and_an_inbox_as_plain_loops():
    neighbours = [np.flatnonzero(row) for row in SMALL.adjacency.toarray()]
    ends = [(node, sender) for node in range(30) for sender in neighbours[node]]
    table = _about_senders(SMALL, SMALL.attributes[:, :1], np.zeros((len(ends), 2)))
    for row, (node, sender) in zip(table, ends, strict=True):
        others = [SMALL.labels[other] for other in neighbours[sender] if other != node]
        own = [SMALL.attributes[sender, 0], SMALL.labels[sender] == 0, SMALL.labels[sender] == 1]
        assert row.tolist() == [*own, others.count(0), others.count(1), others.count(-1) + 1]
    gathered = inboxes(SMALL, np.array([[-sender, sender] for _, sender in ends], float))
    for row, senders in zip(gathered, neighbours, strict=True):
        expected = [sum(senders), min(senders), max(senders)] if len(senders) else [0, 0, 0]
        assert row[1::2].tolist() == expected


def test_picking_columns_from_wide_noise_gives_no_confidence():
    rng = np.random.default_rng(0)
    noise = Graph.from_links([], 300, rng.normal(size=(300, 1000)), np.arange(300) % 2)
    graph, hidden = split_labels(noise, 0.5)
    assert BoostedClassifier(0).fit(graph).predict_proba(graph)[hidden].max(axis=1).mean() < 0.6


def test_bad_settings_are_refused():
    with pytest.raises(ValueError, match="at most 30 classes, not 31.*DiffusionClassifier"):
        BoostedClassifier().fit(Graph.from_links([], labels=range(31)))
    with pytest.raises(ValueError, match="'log'"):
        BoostedClassifier(weights="sqrt").fit(SMALL)
