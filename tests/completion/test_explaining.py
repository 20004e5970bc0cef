"""explain: the evidence that it names is the evidence that moves the model."""

from dataclasses import replace

import numpy as np
import pytest

from helpers import Graph, complete, split_labels
from helpers.completion import explaining
from helpers.plots.predictions import surroundings_figure
from tests.completion import puzzles

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def result():
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=161)
    graph = Graph.from_links(
        puzzles.communities(labels, rng, within=0.7),
        attributes=rng.normal(size=(161, 3)) + np.outer(labels, [1.5, 0, 0]),
        labels=labels,
        node_names=[f"n{i}" for i in range(161)],
        display_names=[f"$Book {i}$" for i in range(161)],
        attribute_names=["height", "noise", "more noise"],
        class_names=["short", "tall"],
    )
    return complete(split_labels(graph, 0.5)[0])


def without(graph, ends, row):
    if row.kind == "neighbour":
        return graph.without_links([(end, row.evidence) for end in ends])
    attributes, column = graph.attributes.copy(), list(graph.attribute_names).index(row.evidence)
    attributes[graph.node_numbers(ends), column] = np.median(attributes[:, column])
    return replace(graph, attributes=attributes, link_attributes=attributes)


def test_removing_the_top_evidence_moves_a_label_most(result):
    graph, model = result.given, result._labelling.model
    for node in np.flatnonzero(~graph.known & (graph.degrees > 0))[:4]:
        table, label = result.explain(f"n{node}"), result.graph.labels[node]
        changed = [without(graph, [f"n{node}"], row) for row in table.itertuples()]
        before, *after = (
            result._labelling.beliefs(model.predict_proba(g))[node, label]
            for g in [graph, *changed]
        )
        assert before == pytest.approx(result.labels.confidence[node])
        assert before - np.array(after) == pytest.approx(table.effect, abs=1e-6)
        assert table.effect.abs().round(9).is_monotonic_decreasing
        assert (table.kind == "neighbour").sum() == graph.degrees[node]


def test_removing_the_top_evidence_moves_a_link_most(result):
    graph, model, best = result.given, result._linking.model, result.links.iloc[0]
    ends = [best.source, best.target]
    table = result.explain(*ends)
    after = [
        model.decision_function(without(graph, ends, r), [ends])[0] for r in table.itertuples()
    ]
    assert best.score - np.array(after) == pytest.approx(table.effect, abs=1e-6)
    assert table.effect.abs().round(9).is_monotonic_decreasing and table.effect[0] > 0


def test_the_attribute_that_matters_outweighs_noise(result):
    tables = [result.explain(node) for node in result.labels.query("not known").node[:8]]
    total = sum(t.query("kind == 'attribute'").set_index("evidence").effect.abs() for t in tables)
    assert total.idxmax() == "height"


def test_a_known_label_does_not_explain_itself(result):
    worst = result.suspects.iloc[0]
    table = result.explain(worst["name"])
    assert table.attrs["about"].endswith(
        f"{worst.label}, would be predicted to be {worst.predicted}"
    )
    assert table.effect.max() > 0


def test_the_strongest_of_very_many_is_found():
    effects = np.random.default_rng(0).normal(0, 0.01, 5_000)
    effects[[1234, 77]] = 1, -2
    asked = []
    found = explaining._strongest(5_000, lambda at: asked.append(at) or effects[at].sum(), 40)
    assert (found[1234], found[77]) == (1, -2) and len(asked) < 150


def test_display_names_stand_beside_the_ids(result):
    assert list(result.labels)[:3] == list(result.suspects)[:3] == ["node", "name", "label"]
    for table in (result.links, result.recommend("$Book 5$")):
        assert list(table) == ["source", "target", "source_name", "target_name", "score"]
        assert table.target_name.tolist() == [f"$Book {node[1:]}$" for node in table.target]
    assert "Book" in result._repr_html_()


@pytest.mark.parametrize("ends", [["n3"], ["n3", "n4"]])
def test_the_figure_names_the_surroundings(result, ends):
    figure = surroundings_figure(result, *ends)
    figure.canvas.draw()
    drawn = {text.get_text().replace("\\", "") for text in figure.axes[0].texts}
    neighbours = result.explain(*ends).query("kind == 'neighbour'").name[:10]
    assert drawn == {*neighbours, *(f"$Book {end[1:]}$" for end in ends)}
