import numpy as np
import pytest

from helpers import NeighbourVote, generate, label_accuracy, load_dataset, split_labels


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_plain_loops_and_stops_at_the_first_sweep_that_changes_nothing(seed):
    graph = split_labels(generate(80, density=0.03, link_noise=0.005, seed=seed), 0.1)[0]
    links = graph.adjacency.toarray() + np.eye(80)
    votes, history = 1.0 * (graph.labels[:, None] == [0, 1]), []
    while len(history) < 2 or history[-1] != history[-2]:
        history.append([row.round(9).argmax() if row.any() else -1 for row in votes])
        last, votes = votes, votes.copy()
        for node in np.flatnonzero(~graph.known):
            total = last[links[node] > 0].sum(axis=0)
            votes[node] = total / (total.sum() or 1)
    model = NeighbourVote().fit(graph)
    states, is_reached = list(model.steps(graph)), last.any(axis=1)
    assert (len(states), model.stop_reason_) == (len(history), "converged")
    np.testing.assert_allclose(states[-1].beliefs[is_reached], last[is_reached])


def test_on_cora_converged_means_that_no_label_changed():
    cora, scores = load_dataset("cora"), []
    for seed in range(10):
        graph, hidden = split_labels(cora, per_class=20, seed=seed)
        model = NeighbourVote().fit(graph)
        *_, before, after = model.steps(graph)
        assert model.stop_reason_ == "converged"
        np.testing.assert_array_equal(before.guesses, after.guesses)
        scores.append(label_accuracy(cora, after.guesses, hidden))
    assert np.mean(scores) > 0.735
    model.set_params(max_sweeps=2).predict(graph)
    assert model.stop_reason_ == "reached max_sweeps"
