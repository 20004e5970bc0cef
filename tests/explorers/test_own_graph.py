"""The form, the explorers and the pictures of the lesson on your own graph."""

from datetime import UTC, datetime
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from helpers import Graph, NeighbourVote, complete, read_graph
from helpers.plots.predictions import prediction_figure, sample_nodes
from linklab.lessons.your_own_graph.explorers import ConfidenceExplorer, PrivacyExplorer
from linklab.lessons.your_own_graph.picker import GraphPicker

LINKS, NODES = b"from;to\na;b\nb;c\n", b"id;age;<b>club\na;1;$x$\nb;2;\nc;3;y\n"


@pytest.fixture
def picker(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return GraphPicker()


def upload(picker, box, name, content):
    file = {"name": name, "type": "", "size": len(content), "content": memoryview(content)}
    picker.uploads[box].value = (file | {"last_modified": datetime.now(UTC)},)


def test_the_form_opens_on_the_example(picker):
    assert (picker.graph.n_nodes, picker.graph.known.sum(), picker.label.value) == (
        50,
        38,
        "smoking",
    )
    picker.label.value = "sport"
    assert picker.graph.known.all()


def test_upload_and_pick_a_label(picker):
    upload(picker, picker.links, "links.csv", LINKS)
    assert (picker.graph.n_links, picker.graph.n_classes, picker.nodes.value) == (2, 0, "")
    upload(picker, picker.nodes, "nodes.csv", NODES)
    picker.label.value = "<b>club"
    assert picker.graph.labels.tolist() == [0, -1, 1]
    page = picker.status.value
    assert "<b>" not in page and "$x$" not in page and "uploads/nodes.csv" in page


def test_an_upload_overwrites_nothing(picker):
    for content in [LINKS, LINKS + b"c;d\n", LINKS]:
        upload(picker, picker.links, "links.csv", content)
    assert sorted(read_graph(path).n_links for path in Path("uploads").rglob("*.csv")) == [2, 3]


def test_a_bad_file_is_explained_and_leaves_no_stale_graph(picker):
    picker.links.value = "absent.csv"
    assert "There is no file" in picker.status.value
    with pytest.raises(ValueError, match="absent.csv"):
        _ = picker.graph
    Path("present.csv").write_bytes(LINKS)
    picker.links.value = '"present.csv"'
    assert picker.graph.n_links == 2


def test_trust_is_measured_on_hidden_labels():
    # Labels that the links say nothing about would score 1 if a model saw them.
    labels = np.random.default_rng(0).integers(2, size=120)
    graph = Graph.from_links(list(nx.cycle_graph(120).edges), labels=labels)
    numbers = ConfidenceExplorer(graph=graph, classifier=NeighbourVote()).numbers
    assert numbers["answered"] == 120 and numbers["accuracy"] < 0.7


@pytest.mark.parametrize("labels", [None, [0] * 300, np.arange(300) % 30])
def test_any_graph_is_drawn_and_a_sample_says_so(labels):
    graph = Graph.from_links(list(nx.cycle_graph(290).edges), 300, labels=labels)
    explorer = ConfidenceExplorer(graph=graph, classifier=NeighbourVote())
    assert explorer.error == ""
    for figure in [explorer.figure, prediction_figure(complete(graph))]:
        assert figure.axes[0].get_title("left") == "A sample: 150 of 300 nodes"


def test_a_sample_keeps_neighbours_together():
    graph = Graph.from_links(list(nx.cycle_graph(5000).edges))
    assert graph.subgraph(sample_nodes(graph)).n_links > 140


def test_the_leak_grows_with_answers_and_needs_real_links():
    explorer = PrivacyExplorer(answering=0.1)
    few = explorer.numbers["AUC"]
    explorer.set(answering=0.8)
    assert explorer.numbers["AUC"] > few + 0.1
    explorer.set(scrambled=1)
    assert explorer.numbers["AUC"] == pytest.approx(0.5, abs=0.05)
