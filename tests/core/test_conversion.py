"""To and from NetworkX."""

import networkx as nx
import numpy as np
import pytest

from helpers import Graph, generate, load_dataset
from helpers.core.features import dense

GRAPHS = {
    "sparse words": lambda: load_dataset("cora").subgraph(np.arange(60)),
    "named numbers": lambda: load_dataset("s50").with_labels([1, -1] * 25),
    "no attributes": lambda: load_dataset("karate"),
    "link attributes": lambda: generate(n_nodes=30),
    "awkward columns": lambda: Graph.from_links(
        [(0, 1)], 3, np.eye(3), attribute_names=["label", "id", "id"], node_names=[(0, 1), "a", 2]
    ),
    "weights": lambda: Graph.from_links([(0, 1), (1, 0), (1, 2)], weights=[2, 0.5, 1]),
    "direction": lambda: Graph.from_links([(1, 0), (0, 1), (2, 1)], directed=True),
    "dates": lambda: Graph.from_links(
        [(0, 1), (0, 1), (2, 1)],
        times=np.array(["2020-03-01", "2020-03-02T09:30", "2021-01-01"], "datetime64[s]"),
        weights=[1, 2, 3],
        directed=True,
    ),
    "sides": lambda: Graph.from_links(
        [(0, 2), (1, 2)], 4, times=[0, 7], sides=[1, 1, 0, 0], display_names=list("abca")
    ),
    "a class called NA": lambda: Graph.from_links([], labels=[0, 1], class_names=["NA", "EU"]),
    "empty": lambda: Graph.from_links([]),
}


@pytest.mark.parametrize("label", [None, "label"])
@pytest.mark.parametrize("name", GRAPHS)
def test_round_trip(name, label):
    graph = GRAPHS[name]()
    back = Graph.from_networkx(graph.to_networkx(), label)
    for part in ["links", "labels", "node_names", "class_names", "attribute_names"]:
        assert getattr(back, part).tolist() == getattr(graph, part).tolist()
    for part in ["attributes", "link_attributes"]:
        assert np.array_equal(dense(getattr(back, part)), dense(getattr(graph, part)))
    for part in ["known_pairs", "sides", "display_names", "directed"]:
        assert np.array_equal(getattr(back, part), getattr(graph, part))
    assert (back.weighted(directed=True) != graph.weighted(directed=True)).nnz == 0
    assert not graph.has_times or back.records.to_dict() == graph.records.to_dict()


def test_weights_times_and_sides_of_other_peoples_graphs():
    assert Graph.from_networkx(nx.karate_club_graph()).weighted()[0, 1] == 4
    assert not Graph.from_networkx(nx.karate_club_graph(), weight=None).has_weights
    assert Graph.from_networkx(nx.davis_southern_women_graph()).sides.sum() == 14
    mail = nx.MultiDiGraph([("a", "b", {"sent": "2 May 2020"}), ("b", "a", {"sent": "1 May 2020"})])
    assert Graph.from_networkx(mail).records["time"].dt.day.tolist() == [2, 1]
    assert not Graph.from_networkx(mail, directed=False).directed


def test_edits_in_networkx_come_back(tmp_path):
    nx_graph = load_dataset("s50").to_networkx()
    nx.write_graphml(nx_graph, tmp_path / "writable.graphml")
    nx.set_node_attributes(nx_graph, dict(nx_graph.degree), "degree")
    nx_graph.add_node("new", label="ex-smoker")
    back = Graph.from_networkx(nx_graph)
    assert back.attribute_names[3] == "degree" and back.class_names[back.labels[-1]] == "ex-smoker"
    assert np.array_equal(back.attributes[:50, 3], back.degrees[:50])


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_every_kind_of_graph(kind):
    nx_graph = kind([("a", "b"), ("b", "a"), ("b", "c"), ("c", "c")])
    nx_graph.add_node("d", club="judo", age=30, x=np.array([1.0, 2.0]))
    nx_graph.add_node("a", club="chess", age=20, x=[3.0, 4.0])
    graph = Graph.from_networkx(nx_graph, label="club")
    assert (graph.links.tolist(), graph.labels.tolist()) == ([[0, 1], [1, 2]], [0, -1, -1, 1])
    back = graph.to_networkx().nodes["d"]
    assert back == {"label": "judo", "age": 30, "x[0]": 1, "x[1]": 2, "age is blank": 0}
    assert graph.directed == nx_graph.is_directed()


def test_probabilities_become_weights():
    graph = Graph.from_links([], 3).with_links([(0, 1), (1, 2)], [1, 0.25])
    assert list(graph.to_networkx().edges(data="weight")) == [(0, 1, None), (1, 2, 0.25)]


def test_refusals():
    with pytest.raises(ValueError, match="'club'"):
        Graph.from_networkx(nx.karate_club_graph(), label="side")
    with pytest.raises(ValueError, match="repeat"):
        Graph.from_links([(0, 1)], node_names=["a", "a"]).to_networkx()
