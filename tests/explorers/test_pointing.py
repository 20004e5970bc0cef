"""Pointing, clicking and `graph=`, on an explorer made for the purpose."""

import networkx as nx
import numpy as np
import pytest

from helpers import Graph
from helpers.explorers import Data, Explorer, Nodes, Pairs, flip, rewire
from helpers.plots import Cells, Network, sunflower

PATH = Graph.from_links(
    [(0, 1), (1, 2), (2, 3)], labels=[0, 0, 1, 1], node_names="abcd", class_names=["red", "blue"]
)


class Board(Explorer):
    height = 2.5
    clicks = {"flipped": Nodes("flip it", most=2), "rewired": Pairs("add or cut a link")}
    data = Data("karate", classes=2)

    def build(self, figure):
        left, right = figure.subplots(1, 2)
        self.network = Network(left, self.graph.class_names, box="flipped")
        self.cells = Cells(right.imshow([[0]], vmin=0, vmax=1))

    def draw(self, flipped, rewired, seed):
        graph, n = rewire(self.graph, rewired), self.graph.n_nodes
        labels, places = flip(graph.labels, flipped), sunflower([0] * n)
        self.network.update(places, labels, graph.links, box=flipped, explain=lambda i: f"{6 // i}")
        self.cells.update(graph.adjacency.toarray(), order=np.arange(n)[::-1])
        return {"links": graph.n_links}


def act(board, kind, target, *numbers):
    """Point or click midway between these items."""
    x, y = target.spots()[1][list(numbers)].mean(axis=0) / board.figure.bbox.size
    return board.handle(kind, x, 1 - y)


def test_a_node_and_a_cell_say_who_they_are():
    board = Board(graph=PATH, flipped=[2])
    assert act(board, "point", board.network, 2) == "Node 2 (“c”): red, flipped, 2 links\n3"
    assert act(board, "point", board.cells, 1) == "Node 3 (“d”) and node 2 (“c”): 1"
    assert act(board, "point", board.network, 0).startswith("ZeroDivisionError")
    assert board.handle("point", -1, -1) == board.handle("click", -1, -1) == ""


def test_a_second_click_undoes_the_first_and_the_oldest_makes_way():
    board = Board(graph=PATH)
    for node, listed in [(1, (1,)), (2, (1, 2)), (1, (2,)), (0, (2, 0)), (3, (0, 3))]:
        act(board, "click", board.network, node)
        assert board.settings["flipped"] == listed


def test_a_pair_is_two_nodes_a_link_or_a_cell():
    board = Board(graph=PATH)
    board.tool.value = "rewired"
    assert "other end" in act(board, "click", board.network, 3)
    act(board, "click", board.network, 0)
    act(board, "click", board.network, 0, 1)
    act(board, "click", board.cells, 1)
    act(board, "click", board.cells, 0)  # the diagonal
    for _ in range(2):
        act(board, "click", board.network, 2)  # the same node twice
    assert board.settings["rewired"] == ((0, 3), (0, 1), (2, 3))
    assert board.numbers == {"links": 2}


def test_the_keys_reach_every_item_and_an_arrow_goes_its_way():
    board = Board(graph=PATH, flipped=[0])
    assert len({board.handle("key", key="PageDown") for _ in range(20)}) == 4 + 16
    act(board, "point", board.cells, 5)
    for key, item in [("Right", (2, 1)), ("Down", (1, 1)), ("Left", (1, 2)), ("Up", (2, 2))]:
        board.handle("key", key=f"Arrow{key}")
        assert board.pointer.item == item
    assert board.handle("key", key="Escape") == ""


def test_a_new_graph_clears_the_clicks_and_reset_brings_both_back():
    board = Board(flipped=[30])
    board.set(graph=PATH)
    assert (board.settings["flipped"], board.numbers) == ((), {"links": 3})
    board.reset.click()
    assert (board.code, board.numbers) == ("Board(seed=0, flipped=[30])", {"links": 78})


def test_a_large_graph_is_cut_down_and_says_so():
    board = Board(graph="cora")
    assert (board.graph.n_nodes, board.graph.n_classes) == (150, 2)
    assert "150 of 2,708 nodes" in board.note
    assert board.code == "Board(seed=0, graph='cora')"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"flipped": [34]}, "34 nodes"),
        ({"flipped": [-1]}, "negative"),
        ({"flipped": 3}, "list of node numbers"),
        ({"rewired": [1, 2, 3]}, "one pair a row"),
        ({"graph": "nowhere"}, "karate"),
        ({"graph": "dblp"}, "needs labels"),
        ({"graph": PATH.with_links([])}, "with links"),
        ({"graph": nx.path_graph(3)}, "from_networkx"),
    ],
)
def test_a_bad_click_or_graph_is_refused_and_changes_nothing(settings, message):
    board = Board()
    with pytest.raises((TypeError, ValueError), match=message):
        board.set(**settings)
    assert (board.code, board.graph.n_nodes) == ("Board(seed=0)", 34)
