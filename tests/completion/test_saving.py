"""From a user's files to saved results."""

import json

import networkx as nx
import pandas as pd
import pytest

from helpers import Graph, complete, read_graph
from helpers.completion import saving

NAMES = ["=SUM(A1)", "<b>", "$x$", "007", "NA", "Zoë, 李", "-1", "-cmd", "@home", "bell\x07"]


@pytest.fixture(scope="module")
def result():
    links = pd.DataFrame({"source": NAMES[:-1], "target": NAMES[1:]})
    nodes = pd.DataFrame({"id": NAMES, "y": ["+a", "", "+a", "", "", "", "b", "", "b", ""]})
    return complete(read_graph(links, nodes=nodes, label="y"), n_links=5, seed=3)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_tables_keep_names_and_hold_no_formula(result, tmp_path):
    result.save(tmp_path / "new/folder")
    labels, links = (
        pd.read_csv(tmp_path / "new/folder" / name, dtype=str, keep_default_na=False)
        for name in ["labels.csv", "links.csv"]
    )
    assert labels.node.tolist() == ["'=SUM(A1)", *NAMES[1:7], "'-cmd", "'@home", NAMES[9]]
    assert set(labels.label) == {"'+a", "b"}
    assert links.source.str.removeprefix("'").tolist() == result.links.source.tolist()
    assert links.score.astype(float).is_monotonic_decreasing


def test_graphml_tells_predicted_from_known(result, tmp_path):
    result.save(tmp_path)
    drawing = nx.read_graphml(tmp_path / "graph.graphml")
    assert list(drawing) == [*NAMES[:-1], r"bell\x07"]
    assert [flag for _, flag in drawing.nodes(data="predicted")] == list(~result.given.known)
    assert [name for _, name in drawing.nodes(data="class")] == result.labels.label.tolist()
    assert sorted(flag for *_, flag in drawing.edges(data="predicted")) == [False] * 9 + [True] * 5


def test_record(result, tmp_path):
    result.save(tmp_path)
    record = json.loads((tmp_path / "record.json").read_bytes())
    assert (record["format_version"], record["seed"]) == (1, 3)
    assert record["classifier"] == result.record["classifier"]
    assert record["versions"]["pandas"] == pd.__version__


def test_nothing_is_overwritten_unasked(result, tmp_path):
    mine = {"links.csv": b"my own links", "thesis.txt": b"my own words"}
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    with pytest.raises(FileExistsError, match="links.csv.*overwrite=True"):
        result.save(tmp_path)
    assert contents(tmp_path) == mine
    result.save(tmp_path, overwrite=True)
    assert set(contents(tmp_path)) == {*saving.FILES, "thesis.txt"}
    assert b"score" in contents(tmp_path)["links.csv"]


def test_a_failure_leaves_the_folder_as_it_was(result, tmp_path, monkeypatch):
    def fill_the_disk(_, path):
        path.write_bytes(b"<graphml")
        raise OSError("No space left on device")

    (tmp_path / "labels.csv").write_bytes(b"yesterday's")
    monkeypatch.setattr(nx, "write_graphml", fill_the_disk)
    with pytest.raises(OSError, match="space"):
        result.save(tmp_path, overwrite=True)
    assert contents(tmp_path) == {"labels.csv": b"yesterday's"}


def test_a_graph_without_labels_or_names(tmp_path):
    complete(Graph.from_links([(0, 1), (1, 2)])).save(tmp_path)
    assert sorted(nx.read_graphml(tmp_path / "graph.graphml").edges) == [
        ("0", "1"),
        ("0", "2"),
        ("1", "2"),
    ]
