"""A graph's summary."""

import networkx as nx
import pytest

from helpers import Graph
from helpers.core.summary import summarise


def test_a_summary_worked_by_hand():
    graph = Graph.from_links(
        [(0, 1), (1, 2), (2, 3)], labels=[0, 0, 1, -1, -1], class_names="ab", notes=["Tidied."]
    )
    assert dict(summarise(graph)) == {
        "Nodes": "5 (1 without links)",
        "Links": "3",
        "Attributes": "0",
        "Classes": "2: a (2), b (1)",
        "Known labels": "3 of 5",
        "Homophily": "0.50 (chance 0.62)",
        "Bipartite": "yes",
        "On reading": "Tidied.",
    }


@pytest.mark.parametrize("seed", range(20))
def test_bipartite_agrees_with_networkx(seed):
    random = nx.gnm_random_graph(12, 9, seed=seed)
    said = dict(summarise(Graph.from_networkx(random)))["Bipartite"]
    assert said == ("yes" if nx.is_bipartite(random) else "no")


def test_users_text_stays_text():
    page = Graph.from_links([], labels=[0, 1], class_names=["<b>", "$x$"])._repr_html_()
    assert "&lt;b&gt;" in page and "<b>" not in page and "$x$" not in page


def test_an_empty_graph_has_a_summary():
    assert "0 of 0" in str(Graph.from_links([]))
