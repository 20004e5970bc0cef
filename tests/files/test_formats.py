"""read_graph on graph file formats, and on the files that their libraries misread."""

import json
import zipfile

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import Question, read_graph
from helpers.files import cells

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
    assert graph.attributes.shape == (34, 0) and graph.weighted().sum() == 2 * club.size("weight")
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
        ("g.dl", f"dl n={10**9}\ndata:\n0", "limit of 5,000,000 nodes"),
        ("g.dl", "dl n=4000\ndata:\n0", "past the limit"),
        ("g.dl", "dl n=2\ndata:\n0 1 1", "should be 4 cells"),
        ("g.dl", "dl n=2 format=edgelist1\ndata:\n1 3", "beyond the 2"),
        ("g.json", '{"people": []}', 'no list of "links"'),
        ("g.json", '{"links": [{"source": 1}]}', "a part is missing"),
        ("g.json", "[" * 100_000, "cannot be read"),
        ("g.zip", "PK", "not a whole zip"),
        ("g.gml", "graph [ node [ id 0 ] edge [ source 0 target 1 ] ]", "undefined target"),
    ],
)
def test_refusals(write, name, text, message):
    with pytest.raises(ValueError, match=message):
        read_graph(write(name, text))


PATH = [("a", "b"), ("b", "c")]
SAMPLES = {
    "networkx.json": json.dumps(nx.node_link_data(nx.Graph(PATH), edges="edges")),
    "d3.json": json.dumps(
        {
            "nodes": [{"name": name, "x": 1, "y": 2, "vx": 0} for name in "abc"],
            "links": [{"source": 0, "target": 1}, {"source": 1, "target": 2}],
        }
    ),
    "records.json": '[{"from": "a", "to": "b"}, {"from": "b", "to": "c"}]',
    "session.cyjs": json.dumps(
        {
            "elements": {
                "nodes": [{"data": {"id": k, "SUID": k, "name": n}} for k, n in enumerate("abc")],
                "edges": [{"data": {"source": k, "target": k + 1}} for k in (0, 1)],
            }
        }
    ),
    "full.dl": "DL N = 3\nFORMAT = FULLMATRIX DIAGONAL PRESENT\nROW LABELS:\na\nb\nc\n"
    'COLUMN LABELS:\n"a" "b" "c"\nDATA:\n0 1 0 1\n0 1 0 1 0\n',
    "embedded.dat": "dl n=3\nlabels embedded\ndata:\na b c\na 0 1 0\nb 0 0 1\nc 0 . 0\n",
    "half.dl": "dl n 3 format=lowerhalf diagonal=absent\nlabels:\na,b,c\ndata:\n1\n0 1\n",
    "edges.dl": "dl n=3 format=edgelist1\nlabels embedded:\ndata:\na b 2\nb c\na c 0\n",
    "nodes.dl": "dl n=3, format=nodelist1\nlabels:\na,b,c\ndata:\n2 1 3\n",
    "gephi.gml": "graph\n[\n Creator Gephi\n node [ id a ] node [ id b ] node [ id c ]\n"
    " edge [ id 0 source a target b value 1.0 ] edge [ id 1 source b target c value 1.0 ]\n]",
    "igraph.gml": 'Creator "igraph"\nVersion 1\ngraph [ node [ id 0 name "a" color "red" k NaN ]\n'
    'node [ id 1 name "b" color "tan" k -Inf ] node [ id 2 name "c" color "red" k NaN ]\n'
    "edge [ source 0 target 1 ] edge [ source 1 target 2 ] ]",
    "gephi.gexf": '<gexf xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz"><graph>'
    '<attributes class="graph"><attribute id="0" title="by" type="string"/></attributes><nodes>'
    '<node id="a"><viz:color hex="#112233"/></node><node id="b"/><node id="c"/></nodes><edges>'
    '<edge source="a" target="b"/><edge source="c" target="b"/></edges></graph></gexf>',
    "cytoscape.graphml": GRAPHML.format(
        "".join(
            f'<key id="{k}" for="node" attr.name="{k}" attr.type="x"/>' for k in ("SUID", "name")
        ),
        "".join(
            f'<node id="{k}"><data key="SUID">{k}</data><data key="name">{name}</data></node>'
            for k, name in [(61, "a"), (64, "b"), (70, "c")]
        )
        + '<edge source="61" target="64"/><edge source="64" target="70"/>',
    ),
    "spaces.graphml": GRAPHML.format(
        "",
        '<node id="a"/><node id="b"/><node id=" b"/><node id="c"/>'
        '<edge source="a" target="b"/><edge source=" b" target="c"/>',
    ),
    "cytoscape.csv": "SUID,interaction,name,selected,shared interaction,shared name\n"
    "7,pp,a (pp) b,false,pp,a (pp) b\n8,pp,b (pp) c,true,pp,b (pp) c\n",
    "string.tsv": "#node1\tnode2\tnode1_string_id\tnode2_string_id\thomology\tcombined_score\n"
    "a\tb\t9.1\t9.2\t0\t0.9\nb\tc\t9.2\t9.3\t0.5\t0.4\n",
    "pajek.net": '*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Arcs\n1 2 2\n*Edgeslist\n2 3\n',
}


@pytest.mark.parametrize("name", SAMPLES)
def test_files_as_programs_write_them(write, named_links, name):
    graph = read_graph(write(name, SAMPLES[name]))
    assert (named_links(graph), graph.attributes.shape) == (PATH, (3, 0))


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.data())
def test_a_damaged_file_is_read_or_refused_in_our_words(tmp_path_factory, name, data):
    text = SAMPLES[name]
    for _ in range(data.draw(st.integers(1, 3))):
        at, cut = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 6))
        put = data.draw(st.sampled_from(["", "\n", " ", '"', ",", "0", "-1", "9", "[", "]", "a"]))
        text = text[:at] + put + text[at + cut :]
    path = tmp_path_factory.getbasetemp() / name
    path.write_text(text, encoding="utf-8")
    try:
        graph = read_graph(path)
    except ValueError as error:
        assert name in str(error) or isinstance(error, Question)
    else:
        assert len(set(graph.node_names)) == graph.n_nodes


def test_gexf_spells_are_times(write):
    spells = "".join(f'<spell timestamp="2020-03-0{day}T09:00:00"/>' for day in (1, 2))
    edge = f'<edge source="a" target="b" weight="2"><spells>{spells}</spells></edge>'
    graph = read_graph(write("g.gexf", f"<gexf><graph><edges>{edge}</edges></graph></gexf>"))
    assert graph.records["time"].dt.day.tolist() == [1, 2] and graph.n_links == 1


def test_with_direction_an_undirected_link_goes_both_ways(write):
    graph = read_graph(write("g.net", SAMPLES["pajek.net"]), directed=True)
    assert graph.weighted(directed=True).toarray().tolist() == [[0, 2, 0], [0, 0, 1], [0, 1, 0]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.net", "*Vertices 5 2\n*Matrix\n1 0 1\n0 1 0\n"),
        ("g.dl", "dl nr=2 nc=3\ndata:\n1 0 1\n0 1 0\n"),
        ("g.dl", "dl nr=2, nc=3 format=nodelist2\ndata:\n1 1 3\n2 2\n"),
        ("g.mtx", MTX + "2 3 3\n1 1\n1 3\n2 2\n"),
    ],
)
def test_two_modes_are_two_sides(write, name, text):
    graph = read_graph(write(name, text))
    assert (graph.sides.tolist(), graph.links.tolist()) == (
        [0, 0, 1, 1, 1],
        [[0, 2], [0, 4], [1, 3]],
    )


def test_several_matrices_are_asked_about(write):
    text = "dl n=3 nm=2\nlevel labels:\nlikes\nshuns\ndata:\n0 1 0 1 0 1 0 1 0\n0 0 1 0 0 0 1 0 0"
    with pytest.raises(Question, match="weight='shuns': 3 nodes, 1 link") as asked:
        read_graph(write("g.dl", text))
    graphs = [read_graph(write("g.dl", text), **r.arguments) for r in asked.value.readings]
    assert [graph.n_links for graph in graphs] == [2, 1, 3]


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


TIES, PEOPLE = "from,to\na,b\nb,c\n", "id,club\na,x\nb,y\nc,\n"


@pytest.mark.parametrize(
    ("files", "n_known"),
    [
        ({"data/table.csv": TIES, "__MACOSX/data/._table.csv": "\0", "README.txt": "Hi"}, 0),
        ({"g.gml": SAMPLES["gephi.gml"]}, 0),
        ({"edges.csv": TIES, "nodes.csv": PEOPLE}, 2),
        ({"pupils.csv": PEOPLE, "friends.csv": TIES}, 2),
    ],
)
def test_zips(tmp_path, named_links, files, n_known):
    graph = read_graph(zipped(tmp_path / "g.zip", files), label="club" if n_known else None)
    assert (named_links(graph), graph.known.sum(), graph.origin["links"]) == (
        PATH,
        n_known,
        "g.zip",
    )


def test_a_zip_of_two_link_tables_is_asked_about(tmp_path):
    path = zipped(tmp_path / "g.zip", {"may.csv": TIES, "june.csv": TIES + "a,c\n"})
    with pytest.raises(Question, match="sheet='june.csv': 3 nodes, 3 links"):
        read_graph(path)
    assert read_graph(path, sheet="may.csv").n_links == 2


def test_the_limit_applies_to_what_a_zip_unpacks_to(tmp_path, monkeypatch):
    path = zipped(tmp_path / "g.zip", {"edges.csv": TIES * 50, "nodes.csv": PEOPLE * 30})
    monkeypatch.setattr(cells, "MAX_BYTES", 1000)
    with pytest.raises(ValueError, match="g.zip is past the limit"):
        read_graph(path)
