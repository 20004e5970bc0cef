"""The label half of complete, on graphs where a careless test would mislead."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import recall_score, roc_auc_score

from helpers import Graph, complete, label_accuracy, load_dataset, split_labels
from helpers.completion import screening
from tests.completion import puzzles

pytestmark = pytest.mark.filterwarnings("error")


def run(truth, shown):
    """The result, the chosen row of its report, and the true accuracy."""
    result = complete(shown, candidates=[])
    return result, result.report.iloc[0], label_accuracy(truth, result.graph.labels, ~shown.known)


def test_a_column_that_copies_the_label_is_left_out_and_named():
    result, forecast, accuracy = run(*puzzles.copied_label(0))
    assert result.record["left_out"] == ["copy"] and "'copy'" in forecast.note
    assert forecast.low <= accuracy <= forecast.high < 0.9
    assert "copy" not in " ".join(map(str, result.explain("3").evidence))
    assert "copy=yes" in result.graph.attribute_names


@pytest.mark.parametrize("codes", [["no", "yes"], ["0", "1"], ["10", "20"]])
@pytest.mark.parametrize("known", [0.1, 0.5, 0.97])
def test_a_copy_is_found_however_it_is_spelled(codes, known):
    shown = puzzles.copied_label(1, codes, known=known)[1]
    kept, left_out = screening.without_leaks(shown, 0)
    assert left_out == ["copy"] and kept.attribute_names.tolist() == ["age"]


def test_an_honest_column_stays_however_well_it_predicts():
    truth = load_dataset("s50")
    perfect = Graph.from_links(truth.links, 50, truth.labels[:, None], truth.labels)
    graphs = [split_labels(perfect, 0.6, seed=seed)[0] for seed in range(20)]
    for graph in [*graphs, puzzles.snowball(0)[1]]:
        assert screening.without_leaks(graph, 0)[1] == []


def test_labels_gathered_by_snowball_get_no_forecast():
    truth, shown = puzzles.snowball(0)
    result, forecast, accuracy = run(truth, shown)
    assert forecast[["score", "low", "high"]].isna().all() and "unlike" in forecast.note
    assert result.report.low.isna().all() and result.classes.recall.isna().all()
    assert result.labels.confidence[~shown.known].mean() < accuracy + 0.15


@pytest.mark.parametrize("name", ["cora", "s50", "wisconsin", "hospital"])
def test_labels_missing_at_random_resemble_the_known_ones(name, needs):
    graph = needs(name)
    scores = [screening.unlikeness(split_labels(graph, 0.4, seed=s)[0], s) for s in range(8)]
    assert scores == [0.5] * 8


@pytest.mark.parametrize("signal", [0, 0.5])
def test_an_island_of_noise_gets_no_confidence(signal):
    truth, shown = puzzles.island(0, signal)
    confidence = run(truth, shown)[0].labels.confidence
    assert confidence[400:].mean() < 0.7 and confidence[:400][~shown.known[:400]].mean() > 0.85


def test_one_class_is_no_evidence():
    result = complete(Graph.from_links([(i, i + 1) for i in range(59)], labels=[0, -1] * 30))
    assert result.labels.confidence.tolist() == [1, 0] * 30 and "one class" in result.notes[0]
    with pytest.raises(ValueError, match="no prediction to explain"):
        result.explain(1)


def test_a_rare_class_is_reported_and_looked_for():
    truth, shown = puzzles.rare_positives(0)
    result, forecast, accuracy = run(truth, shown)
    hidden, rare = ~shown.known, result.classes.iloc[1]
    recall = recall_score(truth.labels[hidden], result.graph.labels[hidden])
    auc = roc_auc_score(truth.labels[hidden], result.labels["p(1)"][hidden])
    assert rare.known == (shown.labels == 1).sum() and "rare class" in forecast.note
    assert recall > 0.15 and rare.recall == pytest.approx(recall, abs=0.25)
    assert auc > 0.8 and pytest.approx(auc, abs=0.1) == rare.AUC
    assert forecast.low <= accuracy <= forecast.high


def test_the_best_model_without_links_stands_beside_the_winner():
    result, forecast, _ = run(*puzzles.skewed_column(0))
    linkless, scores = result.report.iloc[1], result.report.set_index("method").score
    assert linkless.method.startswith("best without links: ")
    assert linkless.score > forecast.score - 0.02 > scores["FlatClassifier"] + 0.1


def test_suspects_are_mostly_the_planted_errors():
    cora, rng = load_dataset("cora"), np.random.default_rng(0)
    labels, changed = cora.labels.copy(), rng.choice(cora.n_nodes, 135, replace=False)
    labels[changed] = (labels[changed] + rng.integers(1, 7, 135)) % 7
    suspects = complete(cora.with_labels(labels), candidates=[]).suspects
    assert list(suspects) == ["node", "label", "predicted", "confidence"]
    assert suspects.node[:100].isin(cora.node_names[changed]).sum() >= 80
    assert (suspects.label != suspects.predicted).all()


def test_weights_are_used_where_they_help(needs):
    truth = needs("primary-school")
    shown = split_labels(truth, 0.2)[0]
    assert run(truth, shown)[2] > run(truth, replace(shown, rows=None))[2] + 0.05
