import numpy as np
import pytest

from helpers import MatrixAlignment, split_links
from linklab.lessons.matrix_alignment.exercises import call_links
from linklab.lessons.matrix_alignment.explorers import (
    ONE_CLASS,
    KernelExplorer,
    LambdaExplorer,
    MissingLinksExplorer,
    WeightsExplorer,
)
from linklab.lessons.matrix_alignment.stories import school


@pytest.mark.parametrize("seed", range(3))
def test_the_sliders_can_match_the_solver_but_not_beat_it(seed):
    explorer = WeightsExplorer(seed=seed, whose="solver")
    solved = {name: explorer.numbers[name] for name in ONE_CLASS}
    explorer.set(**solved)
    best = explorer.numbers["the solver's"]
    assert explorer.numbers["your loss"] == pytest.approx(best)
    for name in ONE_CLASS:
        for nudge in (-0.05, 0.05):
            explorer.set(**solved | {name: solved[name] + nudge})
            assert explorer.numbers["your loss"] > best


def test_the_solvers_weights_are_hidden_at_first():
    assert not ONE_CLASS.keys() & WeightsExplorer().numbers.keys()


def test_the_exercises_solver_is_the_librarys():
    shown = WeightsExplorer(whose="solver").numbers
    weights = MatrixAlignment(0).fit(school(24, ONE_CLASS, introductions=0)).weights_
    assert [shown[name] for name in ONE_CLASS] == pytest.approx(weights)


def test_the_exercises_discriminants_are_the_librarys():
    train, pairs, _ = split_links(school(), 0.3)
    model, everyone = MatrixAlignment().fit(train), np.column_stack(np.triu_indices(120, 1))
    groups = pairs, train.links, everyone[~train.has_links(everyone)]
    calls = call_links.answer(*(model.decision_function(train, group) for group in groups))
    assert 0 < calls.sum() < len(calls)
    assert np.array_equal(calls, model.predict(train, pairs))


def test_the_last_round_is_what_fit_gives():
    train, pairs, is_link = split_links(school(), 0.5)
    model = MatrixAlignment(0.3).fit(train, missing=pairs)
    numbers = MissingLinksExplorer(step=4, missing=0.5, aligner=MatrixAlignment(0.3)).numbers
    assert numbers["filled in"] == len(model.filled_links_)
    assert numbers["accuracy"] == np.mean(model.predict(train, pairs) == is_link)


def test_a_students_feature_and_kernel_plug_in():
    own = LambdaExplorer(regularization=1, feature=lambda g: g.adjacency @ g.adjacency)
    named = LambdaExplorer(regularization=1, topology="common_neighbours")
    assert list(own.numbers.values()) == pytest.approx(list(named.numbers.values()))
    cubed = KernelExplorer(quarrels=0.5, function=lambda cosine: cosine**3).numbers
    assert cubed == KernelExplorer(quarrels=0.5, kernel="cubic").numbers
    assert cubed["with it"] < KernelExplorer(quarrels=0.5).numbers["with it"] - 0.2
