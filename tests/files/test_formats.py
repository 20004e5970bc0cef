"""read_graph on graph file formats, and on the files that their libraries misread."""

import networkx as nx
import pandas as pd
import pytest

from helpers import read_graph

WRITERS = {"graphml": nx.write_graphml, "gexf": nx.write_gexf, "gml": nx.write_gml}
GRAPHML = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{}<graph edgedefault="undirected">{}</graph>
</graphml>"""
TRIO = """<node id="007"/><node id="Zoë"/><node id="c"/>"""


@pytest.mark.parametrize("ending", ["", ".gz"])
@pytest.mark.parametrize("kind", [*WRITERS, "net"])
def test_files_that_networkx_writes(tmp_path, named_links, kind, ending):
    club = nx.relabel_nodes(nx.karate_club_graph(), lambda node: f"member {node}")
    path = tmp_path / f"club.{kind}{ending}"
    WRITERS.get(kind, nx.write_pajek)(club, path)
    graph = read_graph(path, label="club" if kind in WRITERS else None)
    assert named_links(graph) == sorted(tuple(sorted(edge)) for edge in club.edges)
    assert graph.attributes.shape == (34, 0) and "eight" in str(graph)
    if kind in WRITERS:
        assert list(graph.class_names[graph.labels]) == [c for _, c in club.nodes(data="club")]


def test_format_is_recognised_under_another_extension(write):
    assert read_graph(write("g.xml", GRAPHML.format("", TRIO))).n_nodes == 3


def test_graphml_with_mixed_directions_repeats_and_defaults(write, named_links):
    keys = """<key id="k" for="node" attr.name="club" attr.type="int"><default>1</default></key>"""
    body = """<!-- <node id="old"/> --><node id="d"><data key="k">02</data></node>
        <edge id="e" source="007" target="Zoë" directed="true"/>
        <edge id="e" source="Zoë" target="007"/>"""
    graph = read_graph(write("g.graphml", GRAPHML.format(keys, TRIO + body)), label="club")
    assert named_links(graph) == [("007", "Zoë")]
    assert graph.class_names[graph.labels].tolist() == ["1", "1", "1", "02"]
    assert "direction: 1" in str(graph)


def test_gephi_layout_and_igraph_ids(tmp_path):
    drawn = nx.path_graph(["n0", "n1"])
    for node, name in [("n0", "Ann"), ("n1", "Bo")]:
        drawn.add_node(node, name=name, x=5.0, y=9.0, size=10.0, r=0, g=0, b=0, age=0.5)
    nx.write_graphml(drawn, tmp_path / "g.graphml")
    graph = read_graph(tmp_path / "g.graphml")
    assert (graph.node_names.tolist(), graph.attribute_names.tolist()) == (["Ann", "Bo"], ["age"])


def test_graph_file_with_a_node_table(write):
    path = write("g.graphml", GRAPHML.format("", TRIO + '<edge source="007" target="c"/>'))
    graph = read_graph(path, nodes=pd.DataFrame({"id": ["c", "d"], "y": ["p", "q"]}), label="y")
    assert dict(zip(graph.node_names, graph.labels, strict=True)) == {
        "007": -1,
        "Zoë": -1,
        "c": 0,
        "d": 1,
    }


@pytest.mark.parametrize("space", ["www.gexf.net/1.3", "gexf.net/1.3", "www.gexf.net/1.1draft"])
def test_gexf_namespaces(write, named_links, space):
    text = f"""<gexf xmlns="http://{space}"><graph defaultedgetype="directed">
      <attributes class="node"><attribute id="0" title="club" type="short"/></attributes>
      <nodes><node id="a" label="Ann"><attvalues><attvalue for="0" value="3"/></attvalues></node>
      <node id="b" label="Bo"/></nodes>
      <edges><edge source="a" target="b" type="undirected"/></edges></graph></gexf>"""
    graph = read_graph(write("g.gexf", text), label="club")
    assert (named_links(graph), graph.labels.tolist()) == ([("a", "b")], [0, -1])
    assert graph.attributes.shape == (2, 0)


def test_gml_with_repeats_accents_and_shared_labels(write, named_links):
    text = """Creator "a graph [ tool"\ngraph\n[ multigraph 0
      node [ id 0 label "Zoë" size 1e-1 graphics [ x 1 ] ] node [ id 1 label 007 size 0.5 ]
      node [ id 2 label "Bo" size 0 ] node [ id 3 label "Bo" size 0 ]
      edge [ source 0 target 1 ] edge [ source 1 target 0 ] edge [ source 2 target 3 ] ]"""
    graph = read_graph(write("g.gml", text))
    assert named_links(graph) == [("007", "Zoë"), ("Bo (2)", "Bo (3)")]
    assert graph.attributes.tolist() == [[0.1], [0.5], [0], [0]]


def test_pajek_with_lists_sections_and_shared_names(write, named_links):
    text = """% a note\r\n*Vertices 5\r\n 1 "Ann Lee" 0.1 0.2 0.5\r\n2 "Bo"\r\n3 "Bo"\r\n4 O'Neil
*Arcs\n1 2 1.5\n\n*Edgeslist\n1 3 4 5\n*Edges :2 "kin"\n2 3\n"""
    ann = [("5", "Ann Lee"), ("Ann Lee", "Bo (2)"), ("Ann Lee", "Bo (3)"), ("Ann Lee", "O'Neil")]
    assert named_links(read_graph(write("g.net", text))) == [*ann, ("Bo (2)", "Bo (3)")]


def test_pajek_matrix_and_partition(write, named_links):
    text = "*Vertices 3\n*Matrix\n0 1 0\n0 0 0.5\n0 0 0\n*Partition club\n*Vertices 3\n1\n2\n2\n"
    graph = read_graph(write("g.paj", text), label="club")
    assert (named_links(graph), graph.labels.tolist()) == ([("1", "2"), ("2", "3")], [0, 1, 1])


@pytest.mark.parametrize(
    "text",
    [
        "%%MatrixMarket matrix coordinate pattern symmetric\n% a comment\n4 4 2\n2 1\n3 2",
        "%MatrixMarket matrix coordinate real general\n4 4 3\n1 2 0.5\n2 3 -1\n1 4 0\n",
        "%%MatrixMarket matrix array integer general\n4 4\n" + "\n".join("0100001000000000"),
    ],
)
def test_matrix_market(write, named_links, text):
    graph = read_graph(write("g.mtx", text))
    assert (named_links(graph), graph.n_nodes) == ([("1", "2"), ("2", "3")], 4)
    assert "Repeated" not in str(graph)


def test_oblong_matrix_is_bipartite(write, named_links):
    text = "%%MatrixMarket matrix coordinate pattern general\n2 3 2\n1 1\n2 3\n"
    links = named_links(read_graph(write("g.mtx", text)))
    assert links == [("column 1", "row 1"), ("column 3", "row 2")]


MTX = "%%MatrixMarket matrix coordinate pattern general\n"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g.mtx", MTX + f"{10**12} {10**12} 1\n1 2\n", "limit of 5,000,000 nodes"),
        ("g.mtx", MTX + "9 9 40000000\n1 2\n", "claims 40,000,000"),
        ("g.mtx", MTX + "3 3 2\n1 2\n", "cannot be read"),
        ("g.mtx", MTX + "3 3 1\n1 2\n2 3\n", "cannot be read"),
        ("g.net", f"*Vertices {10**12}\n*Edges\n1 2\n", "limit of 5,000,000 nodes"),
        ("g.net", "*Vertices 2\n*Edges\n1 3\n", "beyond the 2"),
        ("g.graphml", '<!DOCTYPE g [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><graphml/>', "entities"),
        ("g.gexf", '<!DOCTYPE g [<!ENTITY a "aa">]><gexf/>', "entities"),
        ("g.graphml", GRAPHML.format("", f'<node id="n"><graph>{TRIO}</graph></node>'), "flat"),
        ("g.graphml", GRAPHML.format("", TRIO)[:-20], "g.graphml cannot be read"),
        ("g.gml", "graph [ node [ id 0 ] edge [ source 0 target 1 ] ]", "undefined target"),
    ],
)
def test_refusals(write, name, text, message):
    with pytest.raises(ValueError, match=message):
        read_graph(write(name, text))
