"""Answers written as students write them, unlike the solutions in style."""

import numpy as np
import pytest

from linklab.lessons.attributes_or_neighbours import exercises as three
from linklab.lessons.beyond_the_papers import exercises as ten
from linklab.lessons.graphs_and_homophily import exercises as one
from linklab.lessons.honest_evaluation import exercises as six
from linklab.lessons.iterative_classification import exercises as four
from linklab.lessons.links_in_time import exercises as fifteen
from linklab.lessons.reproducing_the_papers import exercises as nine
from linklab.lessons.scoring_links import exercises as five
from linklab.lessons.the_generator import exercises as two
from linklab.lessons.your_own_graph import exercises as eleven


def vote_in_a_loop(adjacency, votes, known):
    return [
        votes[row > 0].mean() if row.any() and not is_known else vote
        for row, vote, is_known in zip(adjacency, votes, known, strict=True)
    ]


def sweep_in_a_loop(adjacency, evidence, labels, known, trust):
    labels = labels.copy()
    for i in range(len(labels)):
        if not known[i]:
            labels[i] = 1 if evidence[i] + trust * labels[adjacency[i] > 0].sum() > 0 else -1
    return labels


def adamic_adar_in_loops(adjacency):
    scores, degrees = np.zeros_like(adjacency), adjacency.sum(axis=0)
    for u, v in np.argwhere(np.eye(len(adjacency)) == 0):
        scores[u, v] = sum(1 / np.log(degrees[adjacency[u] * adjacency[v] > 0]))
    return scores


def any_two(rng, n):
    return rng.integers(n, size=2)


def rejecting(draw=any_two, *, links=True, loops=True, order=sorted):
    def sample(adjacency, size, rng):
        pairs = set()
        while len(pairs) < size:
            u, v = order(draw(rng, len(adjacency)))
            if not (links and adjacency[u, v]) and not (loops and u == v):
                pairs.add((u, v))
        return list(pairs)

    return sample


def then_a_later_node(rng, n):
    u = rng.integers(n - 1)
    return u, rng.integers(u + 1, n)


def one_way(links, n_nodes):
    return [[[u, v] in links.tolist() for v in range(n_nodes)] for u in range(n_nodes)]


def last_of_a_tie(votes, sizes):
    return max(((votes[c] + 0.1) / (sizes[c] + 0.1), c) for c in range(len(votes)))[1]


def cycles_first(history):
    if history[-1] in history[:-2]:
        return "oscillating"
    return "converged" if history[-1] == history[-2] else "carry on"


def any_repeat(history):
    if history[-1] == history[-2]:
        return "converged"
    return "oscillating" if len(set(history)) < len(history) else "carry on"


def shared_pairs(train, test):
    return len({(min(p), max(p)) for p in train} & {(min(p), max(p)) for p in test})


def most_accurate(scores, is_link):
    return scores[np.argmax([sum((scores >= cut) == is_link) for cut in scores])]


def first_rows(times, n_rows):
    return np.isin(range(len(times)), np.argsort(times)[:n_rows])


@pytest.mark.parametrize(
    ("task", "answer", "verdict"),
    [
        (three.vote_sweep, vote_in_a_loop, "is right"),
        (three.hidden_accuracy, lambda y, p, known: sum(y == p) / len(y), "free marks"),
        (four.sweep_in_turn, sweep_in_a_loop, "is right"),
        (four.sweep_together, sweep_in_a_loop, "only the old"),
        (five.adamic_adar, adamic_adar_in_loops, "is right"),
        (five.common_neighbours, lambda a: a**2, "entry by entry"),
        (six.sample_non_links, rejecting(), "is right"),
        (six.sample_non_links, rejecting(order=tuple), "came twice"),
        (six.sample_non_links, rejecting(loops=False), "with itself"),
        (six.sample_non_links, rejecting(links=False), "are links"),
        (six.sample_non_links, rejecting(then_a_later_node), "likelier than others"),
        (six.sample_non_links, rejecting(lambda rng, n: rng.integers(n - 1, size=2)), "never ends"),
        (six.sample_non_links, lambda *inputs: 1.0 * np.array(rejecting()(*inputs)), "integers"),
        (six.count_leaks, shared_pairs, "leaks twice"),
        (one.adjacency_matrix, one_way, "so is j to i"),
        (one.p_value, lambda *inputs: round(one.p_value.answer(*inputs), 3), "rounded"),
        (two.choose_class, last_of_a_tie, "lower number"),
        (four.stop_reason, cycles_first, "not the one expected"),
        (four.stop_reason, any_repeat, "Only the newest"),
        (five.common_neighbours, lambda a: (a[:, None] & a).sum(axis=2), "Make a mask"),
        (nine.is_comparable, lambda low, high, tolerance: low < 0 < high, "not significant"),
        (ten.best_cut, most_accurate, "best accuracy"),
        (eleven.clean_links, lambda rows: set(eleven.clean_links.answer(rows)), "no order"),
        (fifteen.past_rows, first_rows, "through an instant"),
    ],
)
def test_the_verdict_depends_on_what_an_answer_does(task, answer, verdict):
    assert verdict in task.judge(answer).message
