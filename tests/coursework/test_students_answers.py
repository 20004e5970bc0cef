"""Answers to lessons 3 to 6 written as students write them, unlike the solutions in style."""

import numpy as np
import pytest

from linklab.lessons.attributes_or_neighbours import exercises as three
from linklab.lessons.honest_evaluation import exercises as six
from linklab.lessons.iterative_classification import exercises as four
from linklab.lessons.scoring_links import exercises as five


def vote_in_a_loop(adjacency, votes, known):
    return [
        votes[row > 0].mean() if row.any() and not is_known else vote
        for row, vote, is_known in zip(adjacency, votes, known, strict=True)
    ]


def sweep_in_place(adjacency, evidence, labels, known, trust):
    for i in range(len(labels)):
        if not known[i]:
            labels[i] = np.sign(evidence[i] + trust * labels[adjacency[i] > 0].sum())
    return labels


def adamic_adar_in_loops(adjacency):
    scores, degrees = np.zeros_like(adjacency), adjacency.sum(axis=0)
    for u, v in np.argwhere(np.eye(len(adjacency)) == 0):
        scores[u, v] = sum(1 / np.log(degrees[adjacency[u] * adjacency[v] > 0]))
    return scores


def rejecting(*, links=True, loops=True, order=sorted):
    def sample(adjacency, size, rng):
        pairs = set()
        while len(pairs) < size:
            u, v = order(rng.integers(len(adjacency), size=2))
            if not (links and adjacency[u, v]) and not (loops and u == v):
                pairs.add((u, v))
        return list(pairs)

    return sample


@pytest.mark.parametrize(
    ("exercise", "answer", "verdict"),
    [
        (three.vote_sweep, vote_in_a_loop, "is right"),
        (three.hidden_accuracy, lambda y, p, known: sum(y == p) / len(y), "free marks"),
        (four.sweep_in_turn, sweep_in_place, "is right"),
        (four.sweep_together, sweep_in_place, "only the old"),
        (five.adamic_adar, adamic_adar_in_loops, "is right"),
        (five.common_neighbours, lambda a: a**2, "entry by entry"),
        (six.sample_non_links, rejecting(), "is right"),
        (six.sample_non_links, rejecting(order=tuple), "came twice"),
        (six.sample_non_links, rejecting(loops=False), "with itself"),
        (six.sample_non_links, rejecting(links=False), "are links"),
    ],
)
def test_the_verdict_depends_on_what_an_answer_does(exercise, answer, verdict):
    assert verdict in exercise.judge(answer).message
