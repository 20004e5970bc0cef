"""Every layout of a link table: the result is the graph that was written, or a question."""

from itertools import combinations, permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from helpers import Question, read_graph
from helpers.files.layouts import LAYOUTS

TREES = ["ash", "birch", "cedar", "elm", "fir", "gum", "hazel", "ivy", "larch", "maple", "oak"]
TREES += ["pine", "rowan", "teak"]
NAMINGS = {
    "words": lambda n: TREES[:n],
    "from 0": lambda n: [str(k) for k in range(n)],
    "from 1": lambda n: [str(k + 1) for k in range(n)],
    "badges": lambda n: [str(101 + 3 * k) for k in range(n)],
    "codes": lambda n: [f"s{k:02}" for k in range(n)],
}


class World:
    """A random graph, written in each layout as (rows, nodes, links)."""

    def __init__(self, seed, naming):
        self.rng = rng = np.random.default_rng(seed)
        self.n = n = rng.integers(5, 15)
        self.names = NAMINGS[naming](n)
        self.ties = (rng.random((n, n)) < rng.uniform(0.15, 0.5)) & ~np.eye(n, dtype=bool)
        if self.coin():
            self.ties = np.triu(self.ties) | np.triu(self.ties).T
        self.values = self.ties * (rng.integers(1, 6, (n, n)) if self.coin() else 1)
        self.pairs = [(self.names[u], self.names[v]) for u, v in np.argwhere(self.ties)]
        self.linked = {name for pair in self.pairs for name in pair}
        self.friends = [[self.names[v] for v in np.flatnonzero(row)] for row in self.ties]

    def coin(self):
        return self.rng.random() < 0.5

    def header(self, *choices):
        return [choices[self.rng.integers(len(choices))].split(",")] * self.coin()

    def links(self):
        return self.header("source,target", "who,whom") + self.pairs, self.linked, self.pairs

    def weighted_links(self):
        rows = [(*pair, w) for pair, w in zip(self.pairs, self.values[self.ties], strict=True)]
        return self.header("from,to,weight", "i,j,w", "a,b,n") + rows, self.linked, self.pairs

    def contacts(self):
        met = self.rng.permutation(self.pairs * 2).tolist()
        times = self.rng.choice([1, 20]) * np.cumsum(self.rng.integers(0, 2, len(met)))
        rows = [(time, *pair) for time, pair in zip(times, met, strict=True)]
        return self.header("t,i,j", "time,a,b", "when,p,q") + rows, self.linked, self.pairs

    def every_pair(self):
        is_symmetric = (self.ties == self.ties.T).all()
        ways = [product(range(self.n), repeat=2), permutations(range(self.n), 2)]
        ways += [combinations(range(self.n), 2)] * int(is_symmetric)
        listed = ways[self.rng.integers(len(ways))]
        rows = [(self.names[u], self.names[v], self.values[u, v]) for u, v in listed]
        return self.header("ego,alter,tie", "i,j,y", "a,b,friends") + rows, self.names, self.pairs

    def matrix(self):
        cells = self.values.astype(object)
        if self.coin():
            np.fill_diagonal(cells, "NA")
        rows = [[name, *row] for name, row in zip(self.names, cells, strict=True)]
        corner = self.rng.choice(["", "id", "who"])
        return [[corner, *self.names], *rows], self.names, self.pairs

    def matrix_under_headings(self):
        return [self.names, *self.values.tolist()], self.names, self.pairs

    def bare_matrix(self):
        pairs = [(str(u), str(v)) for u, v in np.argwhere(self.ties)]
        return self.values.tolist(), map(str, range(self.n)), pairs

    def two_mode(self):
        clubs = ["chess", "judo", "choir", "drama"][: self.rng.integers(2, 5)]
        cells = self.values[:, : len(clubs)]
        rows = [[name, *row] for name, row in zip(self.names, cells, strict=True)]
        pairs = [(self.names[u], clubs[v]) for u, v in np.argwhere(cells)]
        return [[self.rng.choice(["", "name"]), *clubs], *rows], self.names + clubs, pairs

    def bare_two_mode(self):
        cells = self.values[:, : self.rng.integers(3, 5)]
        rows, columns = (
            [f"{word} {k + 1}" for k in range(size)]
            for word, size in zip(("row", "column"), cells.shape, strict=True)
        )
        return (
            cells.tolist(),
            rows + columns,
            [(rows[u], columns[v]) for u, v in np.argwhere(cells)],
        )

    def neighbours(self):
        rows = [[name, *friends] for name, friends in zip(self.names, self.friends, strict=True)]
        if self.coin():
            return [row for row in rows if len(row) > 1], self.linked, self.pairs
        return rows, self.names, self.pairs

    def survey(self):
        most, gap = max(2, *map(len, self.friends)), self.rng.choice(["", "NA"])
        stem = self.rng.choice(["friend", "nom", "Q"])
        header = [self.rng.choice(["id", "name", "ego"]), "age"]
        header += [f"{stem}{k + 1}" for k in range(most)]
        rows = [
            [name, self.rng.integers(11, 15), *friends, *[gap] * (most - len(friends))]
            for name, friends in zip(self.names, self.friends, strict=True)
        ]
        return [header, *rows], self.names, self.pairs

    def lists(self):
        between = self.rng.choice([";", ", ", "|", " "])
        rows = [(n, between.join(f)) for n, f in zip(self.names, self.friends, strict=True)]
        return [("name", self.rng.choice(["friends", "knows"])), *rows], self.names, self.pairs


WRITERS = [name for name in vars(World) if name[0] != "_" and name not in ("coin", "header")]


def save(rows, path, sep):
    quoted = (
        [f'"{c}"' if not c and sep == " " or sep in c else c for c in map(str, r)] for r in rows
    )
    path.write_text("\n".join(map(sep.join, quoted)) + "\n", encoding="utf-8")
    return path


def outline(graph):
    names = graph.node_names
    return set(names), {frozenset(names[link]) for link in graph.links}


def outcomes(path, **arguments):
    """The graph, or those that a question's readings lead to."""
    try:
        return [outline(read_graph(path, **arguments))]
    except Question as question:
        return [g for r in question.readings for g in outcomes(path, **arguments | r.arguments)]


@pytest.mark.parametrize("writer", WRITERS)
@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from(sorted(NAMINGS)), st.sampled_from(",\t "))
def test_a_random_graph_comes_back_or_is_asked_about(tmp_path_factory, writer, seed, naming, sep):
    rows, nodes, pairs = getattr(World(seed, naming), writer)()
    assume(len({frozenset(pair) for pair in pairs}) >= 5)
    path = save(rows, tmp_path_factory.getbasetemp() / "written.txt", sep)
    assert (set(nodes), {frozenset(pair) for pair in pairs}) in outcomes(path)


ANSWERS = "ego,alter,said\n" + "".join(
    f"{u},{v},{'NY'[abs(u - v) == 1]}\n" for u, v in permutations(range(5), 2)
)
RATINGS = "".join(f"{u + 1} {v + 1} {1 + u * v % 5}\n" for u, v in product(range(10), range(15)))
SQUARE = "ego,alter,tie\n" + "".join(
    f"{u},{v},{int(abs(u - v) == 1)}\n" for u, v in product(range(1, 5), repeat=2)
)


@pytest.mark.parametrize(
    ("name", "text", "n_nodes", "n_links"),
    [
        ("t.csv", SQUARE, 4, 3),
        ("t.csv", SQUARE.replace(",0\n", ",no\n").replace(",1\n", ",yes\n"), 4, 3),
        ("t.txt", "5 6 1\n5 7 0\n5 8 0\n6 7 1\n6 8 0\n7 8 1\n", 4, 3),
        ("t.csv", "from,to,weight\na,b,2\nb,c,0\nc,d,1\n", 4, 2),
        ("t.txt", "0 1 1\n1 0 0\n0 1 1\n1 0 0\n0 0 1\n", 8, 7),
        ("t.adjlist", "7 8 9\n8 3\n9 3\n3 4 5\n", 6, 6),
        ("t.txt", "a: b c\nb: a\nc:\nd:\n", 4, 2),
        ("t.csv", "pupil,friend 1,friend 2\nJo,Al,Su\nAl,Jo,Ed\nSu,Jo,\nEd,Al,Su\n", 4, 4),
        ("t.csv", "id,nom1,nom2,nom3\n1,2,3,0\n2,1,0,0\n3,0,0,0\n4,3,2,1\n5,0,0,0\n", 5, 5),
        ("t.csv", "name,best,second\nJo,Al,Su\nAl,Jo,Ed\nSu,Jo,\nEd,Al,Su\n", 4, 4),
        ("t.csv", "name,pals\nJo,Al;Su\nAl,Jo;Ed\nSu,Jo\nEd,Al;Su\n", 4, 4),
        ("t.csv", "name,pals\nJo,\"['Al', 'Su']\"\nAl,['Jo']\nSu,[]\n", 3, 2),
        ("t.csv", ",art,golf,yoga\nJo,1,1,0\nAl,0,1,0\nSu,1,0,1\nEd,0,0,1\n", 7, 6),
        ("t.csv", "Clubs in May\n\nname,art,golf\nJo,,\nAl,x,x\nSu,,x\nTotal,1,2\n", 5, 3),
        ("t.csv", ",p,q,r,s\np,0,1,0,1\nq,NA,NA,NA,NA\nr,0,1,0,0\ns,1,0,0,0\n", 4, 3),
        ("t.csv", ",p,q,r,s\np,-,1,0,1\nr,0,1,-,0\ns,1,0,0,-\n", 4, 3),
        ("t.csv", '"","X1","X2","X3"\n"1",0,1,0\n"2",1,0,1\n"3",0,1,0\n', 3, 2),
        ("t.csv", "id,age,sex,Jo.Li,AL,Su\nJo Li,14,f,0,1,0\nAl,13,m,1,0,1\nSu,14,f,0,1,0\n", 3, 2),
        ("t.txt", "0\n1 0\n0 1 0\n1 0 0 0\n", 4, 3),
        ("t.csv", "friends,name\nAl;Su,Jo\nJo,Al\nJo;Al,Su\n", 3, 3),
        ("t.csv", "id;p;q;r\np;0;0,5;0\nq;0,5;0;2\nr;0;2;0\n", 3, 2),
    ],
)
def test_layouts_that_need_no_question(write, name, text, n_nodes, n_links):
    graph = read_graph(write(name, text))
    assert (graph.n_nodes, graph.n_links) == (n_nodes, n_links)


@pytest.mark.parametrize(
    ("text", "arguments", "counts"),
    [
        ("30 71 72\n30 73 74\n60 71 73\n90 71 72\n120 72 74\n", {"layout": "contacts"}, (4, 4)),
        ("0 3 0 1\n2 0 2 0\n0 4 0 0\n1 0 5 0\n", {"layout": "matrix"}, (4, 4)),
        ("7 8 9\n8 3\n9 3\n3 4 5\n", {"layout": "neighbours"}, (6, 6)),
        ("from,to,y\na,b,1\nb,c,0\nc,d,1\nd,e,1\n", {"layout": "pairs"}, (5, 3)),
        ("from,to,y\na,b,1\nb,c,0\nc,d,1\nd,e,1\n", {"layout": "links"}, (5, 4)),
        ("i,j,friend,advice\na,b,1,0\na,c,1,1\nb,c,0,0\n", {"weight": "advice"}, (3, 1)),
        ("name,clubs\nJo,art;golf\nAl,golf\nSu,yoga\n", {"layout": "lists"}, (6, 4)),
        ("id,club\nJo,art\nAl,art\nSu,yoga\n", {"source": "id", "target": "club"}, (5, 3)),
        (ANSWERS, {"layout": "pairs", "weight": "said", "absent": "N"}, (5, 4)),
        (SQUARE.replace("4,1,0", "4,1,9"), {"absent": [9]}, (4, 3)),
        ("11 10\n" + "".join(f"a{k} a{k + 1}\n" for k in range(10)), {"header": True}, (11, 10)),
        (RATINGS, {"sides": True}, (25, 150)),
        (
            "name,friend1,friend2,advisor1,advisor2\nJo,Al,Su,Al,\nAl,Jo,Su,,\nSu,Jo,,Al,\n",
            {"layout": "survey", "source": "name", "target": ["advisor1", "advisor2"]},
            (3, 2),
        ),
        ("drug_id,target_id\n1,1\n1,2\n2,2\n", {"sides": True}, (4, 3)),
    ],
)
def test_a_question_shows_the_counts_that_its_advice_gives(write, text, arguments, counts):
    path = write("t.txt", text)
    with pytest.raises(Question) as asked:
        read_graph(path)
    assert arguments in [reading.arguments for reading in asked.value.readings]
    for reading in asked.value.readings:
        graph = read_graph(path, **reading.arguments)
        assert f"{graph.n_nodes} nodes, {graph.n_links} link" in str(reading)
        assert reading.arguments != arguments or (graph.n_nodes, graph.n_links) == counts


@pytest.mark.parametrize("arguments", [{"weight": None}, {"source": "ego", "target": "alter"}])
def test_a_zero_is_no_link_whatever_else_is_given(write, arguments):
    assert read_graph(write("t.csv", SQUARE), **arguments).n_links == 3


def test_a_survey_is_its_own_node_table(write):
    text = "name,club,friend1,friend2\nJo,art,Al,NA\nAl,golf,Jo,Su\nSu,,99,\n"
    graph = read_graph(write("t.csv", text), label="club", directed=True, unknown=99)
    assert graph.labels.tolist() == [0, 1, -1]
    assert graph.known_pairs.tolist() == [[0, 1], [1, 0], [1, 2]]


@pytest.mark.parametrize(
    "nodes", ["id,y\n1,a\n2,a\n3,b\n", "id,y\n3,b\n1,a\n2,a\n", "name,y\nJo,a\nAl,a\nSu,b\n"]
)
def test_a_matrix_without_names_takes_those_of_the_node_table(write, nodes):
    links = write("m.txt", "0 1 0\n1 0 0\n0 0 0\n")
    graph = read_graph(links, nodes=write("n.csv", nodes), label="y")
    assert (graph.links.tolist(), graph.labels.tolist()) == ([[0, 1]], [0, 0, 1])


def test_a_contact_logs_classes_never_leak_into_another_tables_label(write):
    log = write("log.txt", "20 1 2 a b\n20 2 3 b b\n40 1 3 a b\n")
    assert read_graph(log, layout="contacts", label="class").labels.tolist() == [0, 1, 1]
    graph = read_graph(log, layout="contacts", nodes=write("n.txt", "1 a\n2 b\n3 b\n"), label=1)
    assert graph.attributes.shape == (3, 0)


@pytest.mark.parametrize(
    "text",
    [
        "name,art,golf,yoga\nJo,#REF!,1,0\nAl,0,1,0\nSu,1,0,1\n",
        ",p,q,r\np,0,1,0\nq,1,0,#REF!\nr,0,1,0\n",
        SQUARE.replace("1,2,1", "1,2,#REF!"),
    ],
)
def test_one_bad_cell_is_named_and_does_not_change_the_layout(write, text):
    with pytest.raises(ValueError, match="'#REF!'"):
        read_graph(write("t.csv", text))


def test_matrices_as_data_frames():
    square = pd.DataFrame([[0, 2, 0], [2, 0, 1], [0, 1, 0]], list("abc"), list("abc"))
    assert read_graph(square).weighted().toarray().tolist() == square.to_numpy().tolist()
    assert read_graph(square.set_axis(["art", "golf", "yoga"], axis=1)[:2]).sides.sum() == 3


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    st.lists(
        st.lists(st.sampled_from(["", "0", "1", "2", "a", "b", "a;b", "NA", "to"]), max_size=5)
    ),
    st.sampled_from(["auto", "auto", "auto", *LAYOUTS]),
)
def test_any_table_is_read_or_refused_in_our_words(tmp_path_factory, rows, layout):
    try:
        graph = read_graph(save(rows, tmp_path_factory.getbasetemp() / "t.csv", ","), layout=layout)
    except ValueError as error:
        assert "t.csv" in str(error) or isinstance(error, Question)
    else:
        assert "" not in graph.node_names and len(set(graph.node_names)) == graph.n_nodes


@pytest.mark.parametrize(
    "text",
    [
        "source,target\nAnn,Bo\nAnn,Cy\n",
        ",Ann,Bo,Cy\nAnn,0,1,1\nBo,1,0,0\nCy,1,0,0\n",
        "name,friend 1,friend 2\nAnn,Bo,Cy\nBo,Ann,\nCy,Ann,\n",
    ],
)
def test_a_markdown_fence_is_no_node(tmp_path, text):
    (path := tmp_path / "pasted.csv").write_text(f"```csv\n{text}```\n", encoding="utf-8")
    graph = read_graph(path)
    assert graph.node_names[graph.links].tolist() == [["Ann", "Bo"], ["Ann", "Cy"]]
    assert graph.n_nodes == 3
