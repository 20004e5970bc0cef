"""What a check says about faults that no exercise foresaw."""

import numpy as np
import pytest
from scipy import sparse

from linklab.exercises.base import exercise
from linklab.exercises.values import differ


@pytest.fixture
def double():
    @exercise(
        cases=lambda: [(np.array([[0, 0]]),), (np.array([[3, 4, 5]]),), (np.array([[1, 2]]),)],
        draw=lambda rng, size: (rng.integers(9, size=(size, 2)),),
        hints=["One.", "Two."],
    )
    def double(values):
        return 2 * values

    return double


def in_place(values):
    values *= 2
    return values


@pytest.mark.parametrize(
    "answer",
    [
        lambda x: (x + x).tolist(),
        lambda x: sparse.csr_array(2 * x),
        lambda x: 2 * x + 1e-12,
    ],
)
def test_accepts_any_form_of_the_right_answer(double, answer):
    assert double.judge(answer).status == "correct"


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda x: x, "not the one expected"),
        (lambda x: x, "At `[0, 1]` it has 2, in place of 4."),
        (lambda x: 2 * x * x / x, "holds `nan`"),
        (lambda x: 200 * x, "percentage"),
        (lambda x: x / 2 & 1, "Make a mask first"),
        (lambda x: (x / 2) ^ 2, "not a power"),
        (in_place, "changed `values`"),
        (lambda x: x.sum(), "is a single value, but it should have shape (1, 2)"),
        (lambda x: np.vstack([x, 1]), "raised ValueError at `(lambda x: np.vstack"),
        (lambda x: None, "returned nothing"),
        (lambda x: 2 * x[0], "shape (2,), but it should have shape (1, 2)"),
        (lambda x: x[5], "raised IndexError at `(lambda x: x[5]"),
        (np.zeros(2), "Pass the function itself"),
    ],
)
def test_says_what_is_wrong(double, answer, message):
    feedback = double.judge(answer)
    assert feedback.status == "wrong"
    assert message in feedback.message


def test_shows_the_smallest_input_that_fails(double):
    assert double.judge(lambda x: x).details.split("smallest:")[1].split() == (
        ["values:", "[[1", "2]]", "expected:", "[[2", "4]]", "yours:", "[[1", "2]]"]
    )


def test_a_half_filled_scaffold_is_still_blank(double):
    assert double.judge(lambda x: x * ...).status == "blank"


def test_a_students_text_stays_text(double):
    assert "&lt;script&gt;" in double.judge(lambda x: "<script>")._repr_html_()


def test_hints_come_one_at_a_time(double, capsys):
    double.hint()
    double.hint()
    assert capsys.readouterr().out.splitlines() == ["Hint (1 of 2) One.", "Hint (2 of 2) Two."]


def test_a_students_prints_appear_once_for_the_input_shown(double, capsys):
    double.judge(lambda x: print(x) or x)
    assert capsys.readouterr().out == "[[1 2]]\n"


def test_knows_which_kinds_of_argument_it_has_tried(double):
    assert double.has_tried(np.array([[7, 7, 7]]))
    assert not any(map(double.has_tried, [np.array([7]), np.array([[0.5]]), [[7, 7]], 7]))


def test_a_change_that_was_undone_is_no_change_despite_rounding():
    before = np.array([0.1, 0.7])
    after = before + 1 - 1
    assert (before != after).any()
    assert not differ(before, after)
    assert differ(before, before + 1e-9)
