"""Wrong answers that look right, and that a few fixed inputs cannot tell from right ones."""

import numpy as np
import pytest

from linklab.lessons.beyond_the_papers.exercises import best_cut
from linklab.lessons.honest_evaluation.exercises import sample_non_links
from linklab.lessons.icclp.exercises import alternate
from linklab.lessons.iterative_classification.exercises import stop_reason, sweep_together
from linklab.lessons.the_generator.exercises import flip_pairs


def averaged(adjacency, evidence, labels, known, trust):
    scores = evidence + trust * (adjacency @ labels) / adjacency.sum(axis=1).clip(1)
    return np.where(known, labels, np.where(scores > 0, 1, -1))


def overwriting(adjacency, evidence, labels, known, trust):
    labels[:] = sweep_together.answer(adjacency, evidence, labels, known, trust)
    return labels


def by_length(history):
    if history[-1] == history[-2]:
        return "converged"
    return "oscillating" if len(history) > 2 else "carry on"


def joined_after(classify, predict_links, known_links, rounds):
    links = known_links
    for _ in range(rounds):
        labels = classify(links)
        links = predict_links(labels)
    return labels, links | known_links


def most_accurate(scores, is_link):
    return max(scores, key=lambda cut: np.mean((scores >= cut) == is_link))


def first_free(adjacency, size, rng):
    return np.argwhere(np.triu(adjacency == 0, k=1))[:size]


def shuffled_first_free(adjacency, size, rng):
    return rng.permutation(first_free(adjacency, size, rng))


WRONG = [
    (sweep_together, averaged, "averaged"),
    (sweep_together, overwriting, "changed `labels`"),
    (stop_reason, by_length, "not the one expected"),
    (alternate, joined_after, "in every round"),
    (best_cut, most_accurate, ""),
    (sample_non_links, first_free, ""),
    (sample_non_links, shuffled_first_free, ""),
]
for random in (sample_non_links, flip_pairs):
    for seed, words in [(None, "The same seed"), (1, "Every seed")]:

        def own_generator(*arguments, random=random, seed=seed):
            return random.answer(*arguments[:-1], np.random.default_rng(seed))

        WRONG.append((random, own_generator, words))


@pytest.mark.parametrize(("task", "answer", "words"), WRONG)
def test_is_refused(task, answer, words):
    feedback = task.judge(answer)
    assert feedback.status == "wrong"
    assert words in feedback.message
