"""From a user's files to saved results."""

import json
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

from helpers import Graph, complete, read_graph, read_saved
from helpers.completion import saving

STORED = Path(__file__).parents[1] / "stored"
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


def test_graphml_keeps_guesses_apart_from_facts(result, tmp_path):
    result.save(tmp_path)
    drawing = nx.read_graphml(tmp_path / "graph.graphml")
    assert list(drawing) == [*NAMES[:-1], r"bell\x07"]
    assert [flag for _, flag in drawing.nodes(data="predicted")] == list(~result.given.known)
    keys = ["class" if known else "predicted_class" for known in result.given.known]
    nodes = list(drawing.nodes.values())
    assert [node[key] for node, key in zip(nodes, keys, strict=True)] == list(result.labels.label)
    again = read_graph(tmp_path / "graph.graphml", label="class")
    assert again.labels.tolist() == result.given.labels.tolist()
    assert again.links.tolist() == result.given.links.tolist() and again.attributes.shape[1] == 0


def test_graphml_keeps_weights_direction_and_display_names(tmp_path):
    rows = {"links": [(0, 1), (1, 0), (0, 1), (1, 2)], "weights": [1, 5, 2, 4], "directed": True}
    complete(Graph.from_links(**rows, display_names=["Ash", "Birch", "Cedar"])).save(tmp_path)
    drawing = nx.read_graphml(tmp_path / "graph.graphml")
    assert list(drawing.edges(data="weight")) == [("0", "1", 3), ("1", "0", 5), ("1", "2", 4)]
    assert drawing.nodes["2"]["label"] == "Cedar" == read_saved(tmp_path)["labels"].name[2]


def test_every_name_joins_back(tmp_path):
    names = [*NAMES, "'@home", "'t Hooft", "''"]
    links = [(i, i + 1) for i in range(12)]
    labels = [0, -1, 1] * 4 + [0]
    result = complete(Graph.from_links(links, labels=labels, node_names=names, class_names="=+"))
    saved = read_saved(result.save(tmp_path))
    assert saved["labels"].node.tolist() == names and set(saved["labels"].label) == {"=", "+"}
    pd.testing.assert_frame_equal(saved["links"], result.links, check_dtype=False)
    assert set(saved["recommendations"].source) == set(names) >= set(saved["explanations"].evidence)


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_result_opens(version):
    folder = STORED / f"format-{version}/saved"
    saved, graph = read_saved(folder), read_graph(folder / "graph.graphml", label="class")
    assert saved["record"]["format_version"] == version
    assert saved["labels"].node.tolist()[:5] == ["007", "NA", "Zoë", "=x", "e"]
    assert graph.node_names.tolist() == saved["labels"].node.tolist()
    assert graph.known.tolist() == saved["labels"].known.tolist()
    assert not graph.has_links(saved["links"]).any() and graph.n_links == {1: 5, 2: 76}[version]
    if version == 2:
        assert set(saved) == {*saving.TABLES, "record"} and all(map(len, saved.values()))
        assert "links.csv" in str(saved["record"]["input"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("record.json", b"", "no readable record.json"),
        ("record.json", b'{"format_version": 3}', "format 3"),
        ("links.csv", b"source;target;score\na;b;0,5\n", "links.csv is not as"),
        ("labels.csv", "node,label,known\nZoë,a,True\n".encode("cp1252"), "labels.csv is not as"),
    ],
)
def test_a_changed_folder_is_refused_by_name(result, tmp_path, name, content, message):
    (result.save(tmp_path) / name).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read_saved(tmp_path)


def test_record(result, tmp_path):
    result.save(tmp_path)
    record = json.loads((tmp_path / "record.json").read_bytes())
    assert (record["format_version"], record["seed"]) == (2, 3)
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


def test_a_file_that_a_spreadsheet_holds_stops_the_whole_save(result, tmp_path, monkeypatch):
    def open_unless_held(path, *arguments, real=Path.open, **settings):
        if path.name == "report.csv":
            raise PermissionError(13, "Permission denied")
        return real(path, *arguments, **settings)

    old = {"labels.csv": b"yesterday's", "report.csv": b"open"}
    for name, content in old.items():
        (tmp_path / name).write_bytes(content)
    with monkeypatch.context() as patch, pytest.raises(PermissionError, match="report.csv.*Close"):
        patch.setattr(Path, "open", open_unless_held)
        result.save(tmp_path, overwrite=True)
    assert contents(tmp_path) == old


def test_a_graph_without_labels_or_names(tmp_path):
    complete(Graph.from_links([(0, 1), (1, 2)])).save(tmp_path)
    assert sorted(nx.read_graphml(tmp_path / "graph.graphml").edges) == [("0", "1"), ("1", "2")]
