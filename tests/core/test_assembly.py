"""Labels, names, sides and drawings among the columns of a node table."""

import pandas as pd
import pytest

from helpers import Question, read_graph


def labelled(cells, **options):
    names = [f"n{number}" for number in range(len(cells))]
    links = pd.DataFrame({"source": names[1:], "target": names[:-1]})
    return read_graph(links, nodes=pd.DataFrame({"id": names, "y": cells}), label="y", **options)


@pytest.mark.parametrize(
    ("cells", "labels", "note"),
    [
        (["M", "m", "F", "M"], [1, 1, 0, 1], "merged with another letter case: 'm'"),
        (["Aa", "AA", "Aa"], [1, 0, 1], "kept apart, though only letter case differs: 'AA', 'Aa'"),
        (["yes", "?", "no", ""], [1, -1, 0, -1], "read as unknown: '?'"),
        (["a", "-", "b"], [1, 0, 2], "read as a class: '-'"),
        (["chess", "NA", "judo", "#N/A"], [0, -1, 1, -1], "unknown: 'NA', '#N/A'"),
        (["M", "N/A", "F", "null", "NA"], [1, -1, 0, -1, -1], "unknown: 'N/A', 'null', 'NA'"),
        ([0, -1, 2, 1], [0, -1, 2, 1], "unknown: '-1'"),
        ([1, -1, 1], [1, 0, 1], "read as a class: '-1'"),
        ([-2, -1, 1], [1, 0, 2], "read as a class: '-1'"),
    ],
)
def test_doubtful_labels_are_reported(cells, labels, note):
    graph = labelled(cells)
    assert graph.labels.tolist() == labels
    assert note in " ".join(graph.notes)


def test_a_measurement_is_refused_but_marks_on_a_scale_are_classes():
    with pytest.raises(ValueError, match="'y' holds measurements.*qcut"):
        labelled([1.5 + number / 97 for number in range(40)])
    assert labelled([number / 4 for number in range(40)] * 5).n_classes == 40


def test_na_among_codes_is_asked_about():
    cells = ["EU", "NA", "AS", "null"]
    with pytest.raises(Question, match="NA a gap") as asked:
        labelled(cells)
    assert asked.value.arguments == ["unknown"]
    found = [
        labelled(cells, **reading.arguments).labels.tolist() for reading in asked.value.readings
    ]
    assert found == [[1, -1, 0, -1], [1, 2, 0, -1]]
    assert labelled([1, 99, 2], unknown=99).labels.tolist() == [0, -1, 1]


PATH = pd.DataFrame({"Source": [0, 1, 2], "Target": [1, 2, 3]})
CLUBS = {"Id": range(4), "club": ["chess", "chess", "judo", "judo"], "age": [9, 12, 11, 9]}
NAMES = ["Oak", "Yew", "Fir", "Box"]


@pytest.mark.parametrize(
    "added",
    [
        {"Label": NAMES, "X": [1, 2, 9, 8], "Y": [3, 1, 2, 7], "Size": [4, 5, 6, 4]},
        {"Label": NAMES, "Color": ["red", "red", "blue", "blue"]},
        {"name": NAMES, "shared name": NAMES, "SUID": [7, 9, 11, 30], "selected": [1, 1, 0, 0]},
        {"name": NAMES, "fill": ["#aa0000", "#aa0000", "#0000aa", "#0000aa"]},
    ],
)
def test_a_drawing_is_no_attribute_and_its_names_are_shown(added):
    graph = read_graph(PATH, nodes=pd.DataFrame(CLUBS | added), label="club")
    assert (graph.attribute_names.tolist(), graph.display_names.tolist()) == (["age"], NAMES)
    assert graph.node_names.tolist() == ["0", "1", "2", "3"]


def test_size_and_colour_of_things_are_attributes():
    nodes = pd.DataFrame(CLUBS | {"size": [1, 2, 3, 3], "colour": ["red", "tan", "red", "tan"]})
    names = read_graph(PATH, nodes=nodes, label="club").attribute_names.tolist()
    assert names == ["age", "size", "colour=red", "colour=tan"]


def test_attributes_chooses_the_columns():
    nodes = pd.DataFrame(CLUBS | {"Label": NAMES, "X": [1, 2, 9, 8], "Y": [3, 1, 2, 7]})
    for chosen, names in [(["x", "age"], ["X", "age"]), ("age", ["age"]), ([], [])]:
        graph = read_graph(PATH, nodes=nodes, label="club", attributes=chosen)
        assert graph.attribute_names.tolist() == names
    with pytest.raises(ValueError, match="'club' is the label"):
        read_graph(PATH, nodes=nodes, label="club", attributes=["club"])


def test_sides_from_a_node_column():
    nodes = pd.DataFrame(CLUBS | {"role": ["fan", "band", "fan", "band"]})
    assert read_graph(PATH, nodes=nodes).sides is None
    assert read_graph(PATH, nodes=nodes, sides="role").sides.tolist() == [1, 0, 1, 0]
    assert read_graph(PATH, nodes=nodes.rename(columns={"role": "type"})).sides is not None
    with pytest.raises(ValueError, match="'0', '1' are linked, yet on the same side"):
        read_graph(PATH, nodes=nodes, sides="club")


def test_saved_guesses_are_not_read_back_as_facts():
    saved = {"node": range(4), "label": list("abab"), "known": [True, True, False, True]}
    saved |= {"confidence": [1, 1, 0.6, 1], "p(a)": [1, 0, 0.6, 0]}
    links = PATH.assign(predicted=[False, False, True], score=[None, None, 0.4])
    graph = read_graph(links, nodes=pd.DataFrame(saved), label="label")
    assert (graph.labels.tolist(), graph.n_links) == ([0, 1, -1, 1], 2)
    assert graph.attributes.shape == (4, 0) and graph.records is None


@pytest.mark.parametrize(
    ("columns", "kept"),
    [
        ({"Degree": [1, 2, 1]}, []),
        ({"degree": [1, 3, 2], "stress": [0, 5, 2]}, ["degree", "stress"]),
        ({"degree": ["BA", "MA", "BA"], "pageranks": [0.2, 0.5, 0.3]}, ["degree=BA", "degree=MA"]),
        ({"modularity_class": [0, 0, 1], "triangles": [0, 1, 0], "age": [7, 9, 8]}, ["age"]),
        ({"Betweenness Centrality": [0, 1, 0], "Stress": [0, 2, 0]}, []),
    ],
)
def test_measures_of_the_links_are_no_attributes_unless_asked_for(columns, kept):
    links = pd.DataFrame({"source": ["a", "b", "b"], "target": ["b", "c", "a"]})
    nodes = pd.DataFrame({"id": ["a", "b", "c"]} | columns)
    graph = read_graph(links, nodes=nodes)
    assert graph.attribute_names.tolist() == kept
    assert ("computed from the links" in str(graph)) == (kept != list(columns))
    assert read_graph(links, nodes=nodes, attributes=list(columns)).attributes.shape[1] >= len(
        columns
    )
