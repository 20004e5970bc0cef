"""read_graph on tables as people save and type them."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from helpers import Question, load_dataset, read_graph
from helpers.core.features import dense
from helpers.core.resources import bundled_folder
from helpers.files import cells

LINKS = "source,target\nAnn,Bo\nBo,Cy\nAnn,Cy\nCy,Di\n"
NODES = "id,height,club\nAnn,1.5,chess\nBo,1.75,judo\nCy,2,\nDi,1.5,judo\n"
PAIRS = [("Ann", "Bo"), ("Ann", "Cy"), ("Bo", "Cy"), ("Cy", "Di")]
BODY = LINKS.partition("\n")[2]

UNTIDY = {
    "clean": lambda text: text,
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: text.replace(",", "|"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "bare CR": lambda text: text.replace("\n", "\r"),
    "blank rows": lambda text: "\n" + text.replace("\n", "\n\n,,\n  \n"),
    "title": lambda text: "Class 4B\n\n" + text,
    "title with commas": lambda text: "Friends, spring term, class 4B, second wave\n" + text,
    "padded title": lambda text: "Friends,,\n,,\n" + text,
    "Excel's sep line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "comment": lambda text: "# made on Monday, by hand\n" + text,
    "a long licence": lambda text: "# one line of it\n" * 300 + text,
    "upper-case header": lambda text: text.split("\n")[0].upper() + text[text.index("\n") :],
    "spaces": lambda text: text.replace(",", " , ").replace("\n", " \n "),
    "quotes and spaces": lambda text: text.replace("Ann,", ' "Ann" ,'),
    "trailing commas": lambda text: text.replace("\n", ",\n").replace(",\n", "\n", 1),
    "pasted twice": lambda text: text + text,
    "totals row": lambda text: text + "Total,\n",
    "no-break spaces": lambda text: text.replace(",", ",\xa0"),
    "a label in capitals": lambda text: text.replace("Di,1.5,judo", "Di,1.5,JUDO"),
    "a column all alike": lambda text: text.replace("\n", ",seen\n"),
    "no last newline": str.strip,
}


def check_clean(graph, named_links):
    assert named_links(graph) == PAIRS
    assert graph.node_names.tolist() == ["Ann", "Bo", "Cy", "Di"]
    assert (graph.class_names.tolist(), graph.labels.tolist()) == (["chess", "judo"], [0, 1, -1, 1])
    assert dense(graph.attributes).tolist() == [[0], [0.5], [1], [0]]


@pytest.mark.parametrize("ending", [".csv", ".txt", ".csv.gz"])
@pytest.mark.parametrize("change", UNTIDY)
def test_untidy_tables_give_the_clean_graph(write, named_links, change, ending):
    links, nodes = (write(n + ending, UNTIDY[change](t)) for n, t in [("l", LINKS), ("n", NODES)])
    check_clean(read_graph(links, nodes=nodes, label="club"), named_links)


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "A title\n" + BODY,
        "pupil,friend\n" + BODY,
        "Node1,Node2\n" + BODY,
        "Friends, 2020\nperson,friend\n" + BODY,
        "#source,target\n" + BODY,
        "source,target\n" + BODY.replace("\n", ",0.5\n"),
        "source,target\n" + BODY.replace("\n", ",close friend\n"),
        "source,target\n" + BODY.replace("\n", ",2\n", 1),
        BODY.replace(",", ";").replace("\n", ";0,5\n"),
        BODY.replace("\n", ",x;y\n"),
        "Weight,Target,Id,Source\n1,Bo,0,Ann\n1,Cy,1,Bo\n1,Cy,2,Ann\n1,Di,3,Cy\n",
        ",who,whom\n0,Ann,Bo\n1,Bo,Cy\n2,Ann,Cy\n3,Cy,Di\n",
        "2020,Ann,Bo\n2020,Bo,Cy\n2021,Ann,Cy\n2021,Cy,Di\n",
        '"from" "to"\n"1" "Ann" "Bo"\n"2" "Bo" "Cy"\n"3" "Ann" "Cy"\n"4" "Cy" "Di"\n',
        "# Directed graph\n# FromNodeId\tToNodeId\n" + BODY.replace(",", "\t"),
        "% sym unweighted\n%4 4 4\n" + BODY.replace(",", "  ").replace("\n", " 1 1262304000 \n"),
        "Ann\tBo\nBo Cy\nAnn\tCy\nCy\tDi\n",
        "Ann Bo # met at school\n#Bo Di\nBo Cy\nAnn Cy\nCy Di\n",
        BODY.replace(",", " ").replace("\n", " {'weight': 1, 'since': 2020}\n"),
        ",Ann,Bo,Cy,Di\nAnn,0,1,1,0\nBo,1,0,1,0\nCy,1,1,0,2\nDi,0,0,2,0\n",
        "Ann,Bo,Cy,Di\n0,1,1,0\n1,0,1,0\n1,1,0,1\n0,0,1,0\n",
    ],
)
@pytest.mark.parametrize("with_nodes", [False, True])
def test_forms_of_link_table(write, named_links, text, with_nodes):
    nodes = write("nodes.csv", NODES) if with_nodes else None
    graph = read_graph(write("links.txt", text), nodes=nodes)
    assert (named_links(graph), graph.n_nodes) == (PAIRS, 4)


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("1 2\n3 4\n", [("1", "2"), ("3", "4")]),
        ("1 2 1\t100\n2 3 1\t200\n", [("1", "2"), ("2", "3")]),
        ("p1,p2\np3,p4\n", [("p1", "p2"), ("p3", "p4")]),
        ("node1,node2\nnode2,node3\n", [("node1", "node2"), ("node2", "node3")]),
        ("who,whom\n1,2\n", [("1", "2")]),
        ("source,target\n1,2,9\n2,3,9\n", [("1", "2"), ("2", "3")]),
        ("source,target\nsource,sink\n", [("sink", "source")]),
        ("C# F#\nF# Go\n", [("C#", "F#"), ("F#", "Go")]),
        ("#art #cats\n#cats #dogs\n", [("#art", "#cats"), ("#cats", "#dogs")]),
        ("source,target\n#art,%cats\n", [("#art", "%cats")]),
        ("Ann Lee\tBo Ray\nBo Ray\tCy\n", [("Ann Lee", "Bo Ray"), ("Bo Ray", "Cy")]),
        ("Lee, A;Ray, B\nRay, B;Fox, C\n", [("Fox, C", "Ray, B"), ("Lee, A", "Ray, B")]),
        ("0 1 0\n1 0 1\n0 1 0\n", [("0", "1"), ("1", "2")]),
        ("source,target\n", []),
        ("user1,user2\nuser3,user4\n", [("user1", "user2"), ("user3", "user4")]),
        ("go,start\nstart,end\n", [("end", "start"), ("go", "start")]),
        ("source,target\n1,2.0\n2,3.0\n3,\n", [("1", "2"), ("2", "3")]),
        ("% bip unweighted\n1 1\n2 1\n", [("left 1", "right 1"), ("left 2", "right 1")]),
    ],
)
def test_rows_that_could_be_mistaken(write, named_links, text, pairs):
    assert named_links(read_graph(write("links.txt", text))) == pairs


def test_identifiers_stay_as_typed(write):
    names = ["007", "7", "NA", "1e5", "null", "Zoë", "李雷", "Lee, Ann", "C#", "=SUM(A1)", "5'9\""]
    text = pd.DataFrame({"source": names[:-1], "target": names[1:]}).to_csv(index=False)
    graph = read_graph(write("links.csv", text))
    assert (sorted(graph.node_names), graph.n_links) == (sorted(names), len(names) - 1)


NAME = st.text("ab7 ,;#%'\"|.é李{}", min_size=1, max_size=5).filter(
    lambda name: name == name.strip()
)


@given(st.lists(st.tuples(NAME, NAME), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_any_quoted_names_are_read_in_full(tmp_path_factory, rows, sep):
    text = io.StringIO()
    csv.writer(text, delimiter=sep, quoting=csv.QUOTE_ALL).writerows([("Source", "Target"), *rows])
    path = tmp_path_factory.getbasetemp() / "quoted.csv"
    path.write_bytes(text.getvalue().encode("utf-8"))
    graph = read_graph(path, layout="links")
    assert set(graph.node_names) == {name for row in rows for name in row}
    assert graph.n_links == len({frozenset(row) for row in rows if row[0] != row[1]})


def test_the_order_of_links_does_not_count(write):
    first, second = (read_graph(write("l.txt", text)) for text in ["10 2\n2 1\n", "1 2\n2 10\n"])
    assert first.node_names.tolist() == second.node_names.tolist() == ["1", "2", "10"]


def test_every_change_is_reported(write):
    links = "My class\nsource,target,weight\nAnn,Bo,1\nBo,Ann,1\nAnn,Bo,2\nBo,Bo,1\nBo,Ed,1\nFi,,\n"
    graph = read_graph(write("links.csv", links), nodes=write("nodes.csv", NODES), label="Club")
    assert graph.node_names.tolist() == ["Ann", "Bo", "Cy", "Di", "Ed", "Fi"]
    assert graph.labels.tolist() == [0, 1, -1, 1, -1, -1]
    for said in ["'My class'", "direction: 2", "loops dropped: 1", "'weight'", "'Ed'", "blank end"]:
        assert said in str(graph)


def test_look_alikes_are_pointed_out(write):
    nodes = write("nodes.csv", "id,club\nAnn,Judo\nBo,judo\nCy,NA\n")
    summary = str(read_graph(write("l.csv", LINKS + "ann,Bo\n"), nodes=nodes, label="club"))
    assert "'Ann', 'ann'" in summary and "case: 'judo'" in summary and "unknown: 'NA'" in summary


def test_gephi_tables(write):
    nodes = "Id,Label,timeset,town,club\n0,Ann,,Ayr,a\n1,Bo,,Ayr,b\n2,Bo,,Ely,a\n"
    links = "Source,Target,Type,Id,Label,timeset,Weight\n0,1,Directed,0,,,1\n1,2,Directed,1,,,1\n"
    graph = read_graph(write("e.csv", links), nodes=write("n.csv", nodes), label="club")
    assert (graph.attribute_names.tolist(), graph.n_links) == (["town=Ayr", "town=Ely"], 2)


def test_names_are_found_in_any_column(write, named_links):
    nodes = "id,club,pupil,height\n1,chess,Ann,1.5\n2,judo,Bo,1.75\n3,,Cy,2\n4,judo,Di,1.5\n"
    graph = read_graph(write("l.csv", LINKS), nodes=write("n.csv", nodes), label="club")
    check_clean(graph, named_links)


@pytest.mark.parametrize(
    "nodes",
    [
        '"height" "club"\n"Ann" 1.5 "chess"\n"Bo" 1.75 "judo"\n"Cy" 2 ""\n"Di" 1.5 "judo"\n',
        "Exported,in,May\n" + NODES.replace("id", "pupil"),
    ],
)
@pytest.mark.parametrize("label", ["club", -1])
def test_forms_of_node_table(write, named_links, nodes, label):
    graph = read_graph(write("l.csv", LINKS), nodes=write("n.txt", nodes), label=label)
    check_clean(graph, named_links)


def test_a_column_called_id_need_not_be_the_one_that_links_use(write):
    nodes = write("n.csv", "id,new_id\n7304,2\n6157,0\n2,1\n")
    assert read_graph(write("l.txt", "0 1\n1 2\n"), nodes=nodes).n_nodes == 3


def test_lists_in_a_data_frame_are_text():
    nodes = pd.DataFrame({"id": ["a", "b"], "tags": [["art", "cats"], ["art", "dogs"]]})
    graph = read_graph(pd.DataFrame([("a", "b")]), nodes=nodes)
    assert graph.attribute_names.tolist() == ["tags: art", "tags: cats", "tags: dogs"]


def test_numeric_attribute_is_not_taken_for_the_names(write):
    nodes = write("n.csv", "id,year,club\n1,2,a\n2,3,b\n9,1,a\n")
    graph = read_graph(write("l.txt", "1 2\n2 3\n"), nodes=nodes, label="club")
    assert graph.node_names.tolist() == ["1", "2", "9", "3"]


@pytest.mark.parametrize("header", ["auto", False, None])
def test_tables_without_headers(write, named_links, header):
    links, nodes = write("l.csv", BODY), write("n.csv", NODES.partition("\n")[2])
    check_clean(read_graph(links, nodes=nodes, label=-1, header=header), named_links)


def test_data_frames(named_links):
    links, nodes = pd.read_csv(io.StringIO(LINKS)), pd.read_csv(io.StringIO(NODES))
    before = nodes.copy()
    for table in [nodes, nodes.set_index("id"), nodes.set_index("id").rename_axis(None)]:
        check_clean(read_graph(links, nodes=table, label="club"), named_links)
    pd.testing.assert_frame_equal(nodes, before)


def test_data_frames_of_numbers(named_links):
    links = pd.DataFrame(np.array([[0, 1], [1, 2], [2, np.nan]]))
    graph = read_graph(links, nodes=pd.DataFrame({"age": [2, 1, 0], "y": [1, None, 0]}), label="y")
    assert named_links(graph) == [("0", "1"), ("1", "2")]
    assert (graph.class_names.tolist(), graph.labels.tolist()) == (["0", "1"], [1, -1, 0])


def workbook(path, **sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("titles", [("Nodes", "Edges"), ("People", "Friendships")])
def test_one_workbook_with_numbers_in_one_sheet_and_text_in_the_other(tmp_path, titles):
    nodes = [["Survey"], [], ["Id", "club"], ["1", "a"], ["2", "b"], ["007", None], ["NA", "a"]]
    links = [["Source", "Target"], [1, 2.0], [2, "007"], [None, None], ["NA", 1]]
    sheets = dict(zip(titles, [nodes, links], strict=True))
    path = workbook(tmp_path / "book.xlsx", About=[["Made on Monday"]], **sheets)
    for graph in [read_graph(path, label="club"), read_graph(path, nodes=path, label="club")]:
        assert (graph.node_names.tolist(), graph.n_links) == (["1", "2", "007", "NA"], 3)
        assert "not read: 'About'" in str(graph)


def test_two_workbooks(tmp_path, named_links):
    links, nodes = (
        workbook(tmp_path / name, Data=list(csv.reader(text.splitlines())))
        for name, text in [("l.xlsx", LINKS), ("n.xlsx", NODES)]
    )
    check_clean(read_graph(links, nodes=nodes, label="club"), named_links)


def test_workbook_with_two_link_sheets_is_ambiguous(tmp_path):
    rows = [["source", "target"], ["a", "b"]]
    with pytest.raises(ValueError, match="Which sheet"):
        read_graph(workbook(tmp_path / "book.xlsx", Spring=rows, Autumn=rows))


@pytest.mark.parametrize("ending", ["", ".gz"])
def test_linqs(write, named_links, ending):
    write("web.content" + ending, "Ann\t0\t1\tchess\nBo\t1\t0\tjudo\nCy\t1\t1\tjudo\n")
    graph = read_graph(write("web.cites" + ending, "Ann Bo\nCy Di\n"))
    assert named_links(graph) == [("Ann", "Bo"), ("Cy", "Di")]
    assert graph.labels.tolist() == [0, 1, 1, -1]
    assert dense(graph.attributes)[:3, :2].tolist() == [[0, 1], [1, 0], [1, 1]]


def test_the_bundled_tables_read_as_the_data_set():
    folder, expected = bundled_folder("data") / "s50", load_dataset("s50")
    graph = read_graph(folder / "links.csv", nodes=folder / "nodes.csv", label="smoking")
    assert np.array_equal(graph.links, expected.links)
    assert np.array_equal(graph.labels, expected.labels)


@pytest.mark.parametrize(
    ("content", "message", "remedy"),
    [
        ("cat,dog\nhen,fox\n", "header=True.*2 nodes.*header=False.*4 nodes", {"header": False}),
        ("Term, year\nwho,whom\ncat,dog\nhen,fox\n", "header=", {"header": 1}),
        (
            "p,q,r\n1,2,3\n2,3,1\n2,3,1\n1,2,3\n",
            "source='q', target='r'",
            {"source": "Q", "target": 2},
        ),
        (
            "from,to\nZoë,Bo\nBo,Cy\n".encode("cp1252"),
            "not UTF-8.*encoding=",
            {"encoding": "cp1252"},
        ),
        (
            "from,to\nAl,Bo\nBo,Cy\n".encode("utf-16"),
            "not UTF-8.*encoding=",
            {"encoding": "utf-16"},
        ),
        ("from:to\nAl:Bo\nBo:Cy\n", "one column.*sep=", {"sep": ":"}),
    ],
)
def test_the_message_names_the_argument_that_settles_it(write, content, message, remedy):
    path = write("links.csv", content)
    with pytest.raises(Question, match=f"(?s){message}"):
        read_graph(path)
    assert read_graph(path, **remedy).n_links == 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("l.csv", "\n\n", "empty"),
        ("l.csv", LINKS + "Lee, Ann,Bo\n", "Row 6 .* 3 cells"),
        ("l.csv", LINKS + "Bo;Di\n", "Row 6 .* not a link"),
        ("l.csv", 'source,target,note\nAl,Bo,"hi\nBo,Cy,x\n', "Row 2 .* quotation mark"),
        ("l.csv", 'source,target\n"Al,Bo\nBo",Cy\n', "Row 2 .* quotation mark"),
        ("l.txt", "Ann Lee Bo\nBo Cy\nCy Di\nBo Di\n", "Row 1 .* 3 cells"),
        ("l.txt", "1 2 3 4\n1 3 4\n3 4\n", 'layout="neighbours"'),
        ("l.csv", "target,weight,since\nBo,1,May\n", "source= and target="),
        ("l.csv", "source,target\nBo,\nCy,\n", "No row .* has both"),
        ("l.pkl", b"\x80\x04.", "not read"),
        ("l.xlsx", LINKS, "xlsx workbook"),
        ("l.content", "a\t1\tx\n", ".cites"),
    ],
)
def test_bad_links_are_refused(write, name, content, message):
    with pytest.raises(ValueError, match=message):
        read_graph(write(name, content))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,age\nAnn,1\n", "label='club'.*'age'"),
        ("id,club\nx,a\ny,b\n", "No name.*node_id="),
        (NODES + "Ann,1.5,judo\n", r"'Ann' has rows that differ.*\[2, 6\]"),
        (NODES + ",1.5,judo\n", "Row 6 .* no 'id'"),
        (NODES + "Ed,1,5,judo\n", "Row 6 .* 4 cells"),
        ("id,club\nAnn,a\nBo,b,5\n", "Row 3 .* 3 cells"),
    ],
)
def test_bad_nodes_are_refused(write, content, message):
    with pytest.raises(ValueError, match=message):
        read_graph(write("l.csv", LINKS), nodes=write("n.csv", content), label="club")


def test_bad_arguments_are_refused(write, tmp_path):
    path = write("l.csv", LINKS)
    with pytest.raises(FileNotFoundError, match="absent.csv"):
        read_graph(tmp_path / "absent.csv")
    with pytest.raises(TypeError, match="from_links"):
        read_graph([(0, 1)])
    with pytest.raises(ValueError, match="nodes="):
        read_graph(path, label="club")
    with pytest.raises(ValueError, match="gzip"):
        read_graph(path.rename(tmp_path / "l.csv.gz"))


@pytest.mark.parametrize("name", ["links.csv", "links.csv.gz"])
@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CELLS"])
def test_limits(write, monkeypatch, name, limit):
    path = write(name, LINKS * 100)
    monkeypatch.setattr(cells, limit, 1000)
    with pytest.raises(ValueError, match="past the limit"):
        read_graph(path)


def test_user_one_is_not_item_one(tmp_path):
    path = tmp_path / "ratings.csv"
    path.write_text("userId,movieId,rating\n1,1,5\n1,2,3\n2,1,4\n", encoding="utf-8")
    graph = read_graph(path, source="userId", target="movieId")
    assert graph.node_names[graph.links].tolist() == [
        ["movie 1", "user 1"],
        ["movie 1", "user 2"],
        ["movie 2", "user 1"],
    ]


def test_nodexl(tmp_path):
    own = ["Dynamic Filter", "Add Your Own Columns Here"]
    edges = [
        [None, None, "Visual Properties", None, "Other"],
        ["Vertex 1", "Vertex 2", "Color", *own],
    ]
    vertices = [
        [None, "Visual Properties", None, "Other"],
        ["Vertex", "Color", "Size", *own, "club"],
    ]
    vertices += [[n, c, 2, None, None, k] for n, c, k in zip("abcd", "rgrg", "xyxy", strict=True)]
    sheets = {"Edges": [*edges, ["a", "b"], ["b", "c"]], "Vertices": vertices}
    sheets |= {"Group Vertices": [["Group", "Vertex"]], "Group Edges": [["Group 1", "Group 2"]]}
    graph = read_graph(workbook(tmp_path / "book.xlsx", **sheets))
    assert (graph.n_nodes, graph.n_links) == (4, 2)
    assert graph.attribute_names.tolist() == ["club=x", "club=y"]


def test_origin_names_the_files_and_the_label(write):
    graph = read_graph(write("l.csv", LINKS), nodes=write("n.csv", NODES), label="CLUB")
    assert graph.origin == {"links": "l.csv", "nodes": "n.csv", "label": "club"}
