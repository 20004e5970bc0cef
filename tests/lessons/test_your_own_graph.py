"""The app, the explorers and the pictures of the lesson on your own graph."""

import json
from inspect import signature
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from helpers import Graph, NeighbourVote, complete, read_graph
from helpers.files import cells
from helpers.plots import new_figure
from helpers.plots.layouts import sample_nodes
from helpers.plots.predictions import prediction_figure
from linklab.lessons.your_own_graph.app import GraphApp
from linklab.lessons.your_own_graph.explorers import (
    AskingExplorer,
    ConfidenceExplorer,
    PrivacyExplorer,
)

LINKS, NODES = b"from;to\na;b\nb;c\n", b"id;age;<b>club\na;1;$x$\nb;2;\nc;3;y\n"
LOG = b"20 51 52\n20 53 54\n40 51 53\n60 51 52\n80 52 54\n"


@pytest.fixture
def app(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return GraphApp()


def upload(app, role, name, content):
    for start in range(0, len(content), 16):
        uploader = getattr(app.form, f"upload_{role}")
        uploader.receive(name, len(content), start, content[start : start + 16])


def with_clubs(app):
    upload(app, "links", "links.csv", LINKS)
    upload(app, "nodes", "nodes.csv", NODES)
    app.form.label.value = "<b>club"


def test_the_form_opens_on_the_example_and_writes_nothing(app):
    assert (app.graph.n_nodes, app.graph.known.sum(), app.form.label.value) == (50, 38, "smoking")
    assert not list(Path().iterdir())


def test_upload_and_pick_a_label(app):
    upload(app, "links", "links.csv", LINKS)
    assert (app.graph.n_links, app.graph.n_classes, app.form.nodes.value) == (2, 0, "")
    with_clubs(app)
    assert app.graph.labels.tolist() == [0, -1, 1]
    page = app.form.status.value
    assert "<b>" not in page and "$x$" not in page and "uploads/nodes.csv" in page


def test_an_upload_overwrites_nothing(app):
    for content in [LINKS, LINKS + b"c;d\n", LINKS]:
        upload(app, "links", "links.csv", content)
    assert sorted(read_graph(path).n_links for path in Path("uploads").rglob("*.csv")) == [2, 3]


@pytest.mark.parametrize("content", [b"from;to\na;b;c;d\ne\n", LINKS * 99])
def test_a_refused_file_leaves_nothing_to_save_and_keeps_the_label(app, monkeypatch, content):
    monkeypatch.setattr(cells, "MAX_BYTES", 1000)
    with_clubs(app)
    app.run()
    upload(app, "links", "bad.csv", content)
    for opened in (app, GraphApp()):
        assert opened.result is None and opened.run_button.disabled and opened.save_button.disabled
        assert "Not read" in opened.form.status.value
        with pytest.raises(ValueError, match="holds no graph"):
            opened.save()
    upload(app, "links", "links.csv", LINKS)
    assert app.graph.labels.tolist() == [0, -1, 1]


def test_a_question_is_a_menu_whose_answer_lasts_until_the_file_changes(app):
    upload(app, "links", "log.txt", LOG)
    assert not app.form.has_graph and "4 nodes, 4 links" in app.form.menus[0].options[1][0]
    app.form.menus[0].value = 0
    assert app.graph.has_times and GraphApp().graph.has_times
    assert "layout=&#x27;contacts&#x27;" in app.form.status.value
    app.form.menus[0].value = 1
    assert app.graph.n_nodes == 7
    upload(app, "links", "links.csv", LINKS)
    assert (app.graph.n_links, app.form.menus) == (2, [])


def test_every_argument_has_a_field(app):
    fields = {*app.form.options, "links", "nodes", "label", "directed"}
    assert fields == set(signature(read_graph).parameters)
    upload(app, "links", "links.csv", b"p+q+km\na+b+3\nb+c+1\n")
    for name, text in {"sep": "+", "source": "0", "target": "q", "weight": "km"}.items():
        app.form.options[name].value = text
    app.form.directed.value = True
    assert GraphApp().graph.weighted(directed=True).data.tolist() == [3, 1]


def test_a_damaged_memory_does_not_bring_back_the_example(app):
    with_clubs(app)
    Path("uploads/choices.json").write_text("{", encoding="utf-8")
    assert not GraphApp().form.has_graph


def test_the_example_never_goes_into_a_folder_of_yours(app):
    with_clubs(app)
    app.folder.value = "thesis"
    app.form.example.click()
    assert (app.folder.value, app.folder.disabled, app.graph.n_nodes) == (
        "example-results",
        True,
        50,
    )


def test_saving_again_asks_first_and_never_mixes_two_graphs(app):
    with_clubs(app)
    first, app.folder.value = app.graph, "thesis"
    app.run_button.click()
    app.attach(first, pd.DataFrame({"mean": [0.5]}), new_figure())
    app.save_button.click()
    assert Path("thesis/comparison.pdf").exists()

    upload(app, "links", "more.csv", LINKS + b"c;d\n")
    with pytest.raises(ValueError, match="another graph"):
        app.attach(first, pd.DataFrame(), new_figure())
    app.run_button.click()
    for button, name in [(app.save_button, "links.csv"), (app.replace_button, "more.csv")]:
        button.click()
        assert json.loads(Path("thesis/record.json").read_bytes())["input"]["links"] == name
    assert not list(Path("thesis").glob("comparison.*"))


@pytest.mark.parametrize("label", ["<b>club", None])
def test_a_click_or_a_name_explains_a_node(app, label):
    with_clubs(app)
    app.form.label.value = label
    app.run()
    x, y = app.why.network.spots()[1][0] / app.why.figure.bbox.size
    app.why.handle("click", x, 1 - y)
    assert app.why.name.value == "a" and "Why a" in app.why.words.value
    app.why.name.value = "nobody"
    assert "Not explained" in app.why.words.value


def test_no_rule_can_ask_about_a_tested_node_or_twice():
    explorer = AskingExplorer(graph="karate", priority=lambda confidence, degrees: list(degrees))
    order = np.arange(34)
    _, known = explorer._campaign(order, lambda confidence, degrees: degrees)
    assert sorted(known) == list(range(11, 34)) and explorer.error == ""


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
