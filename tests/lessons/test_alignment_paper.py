"""The alignment paper's experiments."""

import numpy as np
import pytest

from helpers import DatasetUnavailable, LinkHeuristic, MatrixAlignment, load_dataset, split_links
from helpers.data.datasets import WEBKB
from linklab.lessons.reproducing_the_papers import alignment_paper as paper


def test_only_the_weights_answer_the_ten_node_question():
    graph = paper.ten_pupils()
    plain, neighbours, weighted = (
        model.fit(graph).decision_function(graph, [(0, 3), (0, 6)])
        for model in [
            MatrixAlignment(np.inf),
            LinkHeuristic("common_neighbours"),
            MatrixAlignment(),
        ]
    )
    assert graph.n_nodes == 10 and plain[0] == pytest.approx(plain[1])
    assert neighbours[0] < neighbours[1] and weighted[0] > weighted[1] + 0.3


@pytest.mark.parametrize("site", WEBKB)
def test_weights_win_on_each_webkb_site(site):
    try:
        figures = paper.alignment_figures(site, ["Unweighted", "Weighted"], range(5000, 5010))
    except DatasetUnavailable as error:
        pytest.skip(str(error))
    means = figures.groupby("method")["accuracy"].mean()
    assert means["Weighted"] > means["Unweighted"] > 0.5


def test_a_variant_is_the_model_that_it_names():
    train, pairs, is_link = split_links(load_dataset("s50"), seed=1)
    rows = paper.alignment_figures("s50", seeds=[1]).set_index("method")
    for method, missing in [("Weighted + CN", pairs), ("Weighted + CN, no loop", None)]:
        model = MatrixAlignment(1, ["common_neighbours"]).fit(train, missing)
        assert rows.accuracy[method] == np.mean(model.predict(train, pairs) == is_link)
        assert rows.neighbour_weight[method] == model.weights_[-1]
    assert rows.neighbour_weight["Unweighted + CN"] == 1


def test_lambda_is_chosen_on_the_training_links_alone(monkeypatch):
    seen = []
    monkeypatch.setattr(paper, "choose_regularization", lambda train: seen.append(train) or 7.0)
    figures = paper.alignment_figures("s50", ["Weighted, λ by CV"], seeds=[3])
    _, pairs, _ = split_links(load_dataset("s50"), seed=3)
    assert figures.regularization[0] == 7 and not seen[0].has_links(pairs).any()


def test_on_dblp_a_middling_lambda_is_best_and_is_chosen():
    curve = paper.regularization_curve(seeds=[5000, 5001]).groupby("regularization").accuracy.mean()
    assert 1 < curve.idxmax() < np.inf
    assert paper.choose_regularization(load_dataset("dblp"), [0.1, 1000, np.inf], 2) == 1000


def test_on_cornell_the_best_lambda_is_below_one():
    try:
        curve = paper.regularization_curve("cornell", seeds=3)
    except DatasetUnavailable as error:
        pytest.skip(str(error))
    assert curve.groupby("regularization").accuracy.mean().idxmax() < 1


def test_the_commonest_words_weigh_least():
    words = paper.attribute_weights(load_dataset("dblp"))
    assert words.weight.is_monotonic_decreasing
    assert words.holders.idxmax() in words.index[-3:]


def test_an_unknown_variant_is_refused():
    with pytest.raises(ValueError, match="'Unweighted', 'Weighted'"):
        paper.alignment_figures("s50", ["weighted"])


def test_one_missing_download_leaves_the_other_graphs_in(monkeypatch, capsys):
    def load(name):
        if name == "texas":
            raise DatasetUnavailable("No connection.")
        return name

    monkeypatch.setattr(paper, "load_dataset", load)
    assert set(paper.DATASETS) - set(paper.available_graphs()) == {"texas"}
    assert "Left out: texas. No connection." in capsys.readouterr().out
