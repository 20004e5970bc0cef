"""The figure that compares methods."""

import pytest

from helpers import FlatClassifier, NeighbourVote, summarise, sweep
from helpers.plots.predictions import comparison_figure

METHODS = {"flat": FlatClassifier(), "vote": NeighbourVote()}


@pytest.mark.parametrize(
    ("graphs", "settings"),
    [("karate", {}), (["karate", "s50"], {}), (["karate", "s50"], {"known_labels": [0.3, 0.6]})],
)
def test_without_one_swept_number_each_row_is_a_dot(graphs, settings):
    summary = summarise(sweep(METHODS, graphs, seeds=2, **settings))
    axes = comparison_figure(summary, "accuracy", ["flat"]).axes[0]
    dots = [x for bars in axes.containers for x in bars.lines[0].get_xdata()]
    assert sorted(dots) == sorted(summary["mean"]) and len(axes.get_yticks()) == len(summary)


def test_one_swept_number_gives_curves_in_its_order():
    summary = summarise(sweep(METHODS, "karate", seeds=2, known_labels=[0.6, 0.2, 0.4]))
    axes = comparison_figure(summary).axes[0]
    x, y = next(line for line in axes.lines if line.get_label() == "vote").get_data()
    expected = summary.query("method == 'vote'").sort_values("known_labels")
    assert (list(x), list(y)) == ([0.2, 0.4, 0.6], expected["mean"].tolist())
