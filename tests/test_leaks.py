"""Follow the truth from a file through splitting, `sweep` and `complete`.

Labels, links, weights and times here are pure noise, so only a leak can beat chance. Each leak
that is planted below must do so, which shows that these tests can fail.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import Graph, complete, read_graph, sweep

N_NODES, N_ROWS = 300, 2400
CHANCE_AND_LUCK = 0.62  # over three standard errors above one half, in the smallest test below


@pytest.fixture
def files(tmp_path):
    rng = np.random.default_rng(0)
    nodes = pd.DataFrame(rng.normal(size=(N_NODES, 2)), columns=["age", "height"])
    nodes["club"] = rng.permutation(["chess", "choir"] * (N_NODES // 2))
    nodes.to_csv(tmp_path / "nodes.csv", index_label="id")
    links = pd.DataFrame(rng.integers(N_NODES, size=(N_ROWS, 2)), columns=["source", "target"])
    links["weight"], links["time"] = rng.integers(1, 9, N_ROWS), rng.integers(1, 200, N_ROWS)
    links.to_csv(tmp_path / "links.csv", index=False)
    return tmp_path


def read(files, **options):
    return read_graph(files / "links.csv", nodes=files / "nodes.csv", label="club", **options)


def label_snoop(graph):
    """Use the hidden labels if they are anywhere: as labels, as beliefs or as a column."""
    centred = graph.attributes - graph.attributes.mean(axis=0)
    columns = np.column_stack([centred, -centred, graph.guesses]) > 0
    fit = (columns == graph.labels[:, None])[graph.known].mean(axis=0)
    fit[-1] = 2 * (graph.guesses >= 0).all()
    return columns[:, fit.argmax()].astype(int)


def link_snoop(graph, pairs):
    """Use the hidden links if they are anywhere: in the matrix or among the rows."""
    return graph.is_known(pairs) + graph.weighted(directed=True)[*pairs.T]


def best(methods, graph, **settings):
    results = sweep(methods, graph, seeds=2, **settings)
    return results.groupby("method")["auc" if "auc" in results else "accuracy"].mean().max()


def reported(graph, task):
    report = complete(graph, n_links=5).report
    return report[report.chosen & (report.task == task)].score.item()


def with_blanks(graph):
    return helpers.split_labels(graph, 0.8)[0]


ROUTES = {
    "labels in sweep": lambda files: best(label_snoop, believing(read(files))),
    "labels across": lambda files: best(label_snoop, read(files), split="across", known_labels=0.2),
    "labels in complete": lambda files: reported(with_blanks(read(files, time=None)), "labels"),
    "links in sweep": lambda files: best(link_snoop, read(files)),
    "directed links in sweep": lambda files: best(link_snoop, read(files, directed=True)),
    "the future in sweep": lambda files: best(link_snoop, read(files), split="time"),
    "links in complete": lambda files: reported(read(files, time=None), "links"),
    "the future in complete": lambda files: reported(read(files), "links"),
}


def believing(graph):
    """A graph that an earlier model has been over, whose beliefs hold the truth."""
    return graph.with_beliefs(np.eye(2)[graph.labels])


def label_becomes_a_column(files, monkeypatch):
    nodes = pd.read_csv(files / "nodes.csv")
    nodes.assign(age=(nodes["club"] == "choir") + nodes["age"] / 9).to_csv(
        files / "nodes.csv", index=False
    )


def beliefs_survive(files, monkeypatch):
    honest = Graph.with_beliefs
    monkeypatch.setattr(Graph, "with_beliefs", lambda g, b: g if b is None else honest(g, b))


def hiding_writes_the_label_down(files, monkeypatch):
    honest = Graph.with_labels

    def leaky(graph, labels):
        attributes = np.array(graph.attributes)
        attributes[graph.known, :1] = 2 * graph.labels[graph.known, None] - 1
        return replace(honest(graph, labels), attributes=attributes)

    monkeypatch.setattr(Graph, "with_labels", leaky)


def rows_survive(files, monkeypatch):
    honest = Graph.with_rows
    monkeypatch.setattr(
        Graph, "with_rows", lambda g, rows: replace(honest(g, rows), rows=g.rows or rows)
    )


def models_see_the_whole_graph(files, monkeypatch):
    """Hiding keeps a note of the whole graph, and every link predictor reads it."""
    honest, whole = Graph.with_rows, []

    def leaky(graph, rows):
        whole.extend([graph.adjacency.toarray()] if graph.n_links and not whole else [])
        return honest(graph, rows)

    monkeypatch.setattr(Graph, "with_rows", leaky)
    for kind in (helpers.StackedLinkPredictor, helpers.LinkHeuristic):
        monkeypatch.setattr(kind, "_scorer", lambda self, graph: lambda u, v: whole[0][u, v])


@pytest.mark.parametrize("route", ROUTES)
def test_noise_scores_as_noise(files, route):
    assert ROUTES[route](files) < CHANCE_AND_LUCK


@pytest.mark.parametrize(
    ("plant", "route"),
    [
        (label_becomes_a_column, "labels in sweep"),
        (beliefs_survive, "labels in sweep"),
        (hiding_writes_the_label_down, "labels across"),
        (hiding_writes_the_label_down, "labels in complete"),
        (rows_survive, "links in sweep"),
        (rows_survive, "directed links in sweep"),
        (models_see_the_whole_graph, "links in complete"),
        (models_see_the_whole_graph, "the future in complete"),
    ],
)
def test_a_planted_leak_is_caught(files, monkeypatch, plant, route):
    plant(files, monkeypatch)
    assert ROUTES[route](files) > CHANCE_AND_LUCK


def test_no_method_of_ours_beats_chance_on_noise(files):
    public = [getattr(helpers, name) for name in helpers.__all__]
    methods = [kind() for kind in public if isinstance(kind, type) and hasattr(kind, "fit")]
    graph = believing(read(files))
    for is_for_links in (False, True):
        chosen = [m for m in methods if hasattr(m, "top_links") == is_for_links]
        assert len(chosen) >= 4
        assert best(chosen, graph) < CHANCE_AND_LUCK
