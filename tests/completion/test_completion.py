"""complete: what it returns, and whether its report can be believed."""

import numpy as np
import pandas as pd
import pytest

from helpers import Graph, complete, label_accuracy, load_dataset, split_labels, split_links
from helpers.completion import validation

pytestmark = pytest.mark.filterwarnings("error")


def chosen(result, task):
    return result.report.query("chosen").set_index("task").loc[task]


@pytest.fixture
def path():
    return Graph.from_links(
        [(0, 1), (1, 2), (2, 3)],
        labels=[0, -1, -1, 1],
        node_names=["<b>", "$x$", "3", "2"],
        class_names=["<i>", "=SUM(A1)"],
    )


def test_cora_is_completed_as_well_as_the_report_says():
    truth = load_dataset("cora")
    shown, hidden = split_labels(split_links(truth)[0], 0.2)
    result = complete(shown)
    accuracy, forecast = (
        label_accuracy(truth, result.graph.labels, hidden),
        chosen(result, "labels"),
    )
    # One split in 20 falls outside its interval by design, so coverage has its own test below.
    assert accuracy > 0.8 and forecast.score == pytest.approx(accuracy, abs=0.05)
    assert forecast.low < forecast.score < forecast.high < forecast.low + 0.1
    assert result.given is shown and result.graph.known.all() and result.notes == []
    assert (result.graph.labels == truth.labels)[shown.known].all()
    assert result.labels.node.tolist() == truth.node_names.tolist()
    assert result.labels.label.tolist() == truth.class_names[result.graph.labels].tolist()
    assert result.labels.filter(like="p(").sum(axis=1).to_numpy() == pytest.approx(1)
    assert result.labels.confidence[hidden].mean() == pytest.approx(accuracy, abs=0.06)
    pairs = result.links[["source", "target"]].apply(pd.Index(truth.node_names).get_indexer)
    assert len(pairs) == 100 and not shown.has_links(pairs).any()
    assert truth.has_links(pairs).sum() >= 5  # a blind guess finds 0.01
    assert result.hits.low <= truth.has_links(pairs).sum() <= result.hits.high < 40
    assert {"FlatClassifier", "commonest class", "adamic_adar"} < set(result.report.method)


@pytest.mark.parametrize(("n_tested", "n_hidden"), [(50, 1_000), (1_000, 50), (200, 200)])
@pytest.mark.parametrize("kind", ["labels", "links"])
def test_forecasts_hold_about_19_times_in_20(n_tested, n_hidden, kind):
    rng, inside = np.random.default_rng(0), []
    for _ in range(200):
        size = n_tested + n_hidden
        credits = 1.0 * (rng.random(size) < 0.8) if kind == "labels" else rng.beta(2, 0.3, size)
        expected = validation.forecast(pd.Series(credits[:n_tested]), n_hidden)
        inside.append(expected["low"] <= credits[n_tested:].mean() <= expected["high"])
    assert 0.91 <= np.mean(inside) <= 0.99


def test_choosing_the_luckiest_method_does_not_flatter_it():
    rng = np.random.default_rng(0)
    coins = [
        pd.DataFrame(rng.integers(2, size=(100, 8)), None, list("abcdefgh")) for _ in range(40)
    ]
    assert np.mean([table[validation.choose(table)].mean() for table in coins]) > 0.53
    honest = np.mean([validation.after_choosing(table, table).mean() for table in coins])
    assert honest == pytest.approx(0.5, abs=0.03)


def test_says_so_when_labels_are_noise():
    rng = np.random.default_rng(0)
    labels = np.where(np.arange(200) < 60, rng.integers(2, size=200), -1)
    graph = Graph.from_links([], attributes=rng.normal(size=(200, 5)), labels=labels)
    result = complete(graph)
    assert "blind guess" in chosen(result, "labels").note
    assert "Too few links" in chosen(result, "links").note and len(result.links) == 100


def test_says_so_when_too_little_is_known(path):
    result = complete(path)
    assert result.report.score.isna().all() and "Too few labels" in repr(result)
    assert result.labels.label.tolist() == ["<i>", "<i>", "=SUM(A1)", "=SUM(A1)"]


def test_names_stay_text_in_a_page(path):
    page = complete(path)._repr_html_()
    assert "&lt;b&gt;" in page and not any(text in page for text in ["<b>", "<i>", "$x$"])


def test_candidates_are_names_or_an_array_of_numbers(path):
    table = pd.DataFrame({"user": ["$x$"], "item": [2], "day": [7]})
    for candidates in [[("2", "$x$"), ("<b>", "$x$")], table, np.array([[1, 3]])]:
        links = complete(path, candidates=candidates).links
        assert links[["source", "target"]].to_numpy().tolist() == [["$x$", "2"]]
    assert complete(path, candidates=[]).links.empty


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"candidates": [("<b>", "nobody")]}, "No node is named 'nobody'"),
        ({"candidates": [1, 2]}, "must be pairs"),
        ({"n_links": -1}, "n_links"),
        ({"horizon": 0}, "horizon"),
        ({"seed": None}, "seed"),
    ],
)
def test_bad_settings_are_named(path, settings, message):
    with pytest.raises(ValueError, match=message):
        complete(path, **settings)


@pytest.mark.parametrize("labels", [None, [0, 1, 1], [1, -1, -1]])
@pytest.mark.parametrize("attributes", [None, np.eye(3)])
@pytest.mark.parametrize("links", [[], [(0, 1)]])
def test_any_part_may_be_absent(labels, attributes, links, tmp_path):
    result = complete(Graph.from_links(links, 3, attributes, labels))
    assert result.graph.known.tolist() == [labels is not None] * 3
    assert len(result.links) == (3 - len(links) if links or attributes is not None else 0)
    assert len(result.notes) == 2 and result.notes[0] in result._repr_html_()
    assert (result.save(tmp_path) / "labels.csv").exists()


def test_the_seed_settles_the_result_and_beliefs_do_not_leak():
    truth = load_dataset("s50")
    shown = split_labels(truth, 0.6)[0]
    first, second = complete(shown), complete(shown.with_beliefs(np.eye(2)[truth.labels]))
    for name in ("labels", "links", "report"):
        pd.testing.assert_frame_equal(getattr(first, name), getattr(second, name))
