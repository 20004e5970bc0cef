"""complete, one step off the usual path."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from helpers import Graph, complete, read_saved
from helpers.completion import completion

pytestmark = pytest.mark.filterwarnings("error")
RATINGS = [("Ann", "Up"), ("Bo", "Up"), ("Bo", "Jaws")]


def ratings(directed=False):
    names = ["Ann", "Bo", "Up", "Jaws"]
    return Graph.from_links(RATINGS, node_names=names, sides=[0, 0, 1, 1], directed=directed)


def test_sharing_work_between_folds_changes_no_result(monkeypatch):
    rng, labels = np.random.default_rng(0), np.arange(200) % 2
    words = rng.random((200, 140)) < 0.1 + 0.1 * (labels[:, None] == np.arange(140) % 2)
    labels[rng.permutation(200)[:95]] = -1
    graph = Graph.from_links(rng.integers(200, size=(15, 2)), attributes=words, labels=labels)
    with_sharing = complete(graph)
    monkeypatch.setattr(completion, "MAX_SHARED", 0)
    without = complete(graph)
    for table in ("labels", "links", "report"):
        pd.testing.assert_frame_equal(getattr(with_sharing, table), getattr(without, table))


def test_nodes_named_by_tuples_are_saved(tmp_path):
    result = complete(Graph.from_networkx(nx.grid_2d_graph(3, 3)))
    result.explain((0, 0), (1, 1))
    first = read_saved(result.save(tmp_path))["explanations"].iloc[0]
    assert (first.node, first.other) == ("(0, 0)", "(1, 1)")


@pytest.mark.parametrize(("directed", "pair"), [(False, ("Ann", "Bo")), (True, ("Jaws", "Ann"))])
def test_a_link_that_cannot_exist_is_not_explained(directed, pair):
    result = complete(ratings(directed))
    assert len(result.explain("Ann", "Jaws"))
    with pytest.raises(ValueError, match="No link can run"):
        result.explain(*pair)


def test_candidates_that_are_left_out_are_counted():
    result = complete(ratings(), candidates=[("Ann", "Jaws"), ("Ann", "Bo"), ("Ann", "Up")])
    assert len(result.links) == 1 and any("2 of 3" in note for note in result.notes)


def test_names_of_two_characters_are_not_taken_for_pairs():
    with pytest.raises(ValueError, match="must be pairs"):
        complete(Graph.from_links([(0, 1), (1, 3), (2, 4)]), candidates=["12", "34"])


@pytest.mark.parametrize("folder", ["links.csv", "links.csv/results"])
def test_a_file_is_refused_as_the_folder(tmp_path, folder):
    (tmp_path / "links.csv").write_text("mine")
    with pytest.raises(NotADirectoryError, match="name a folder"):
        complete(ratings()).save(tmp_path / folder, overwrite=True)
    assert (tmp_path / "links.csv").read_text() == "mine"
