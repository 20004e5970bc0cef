"""What a check says about faults that no exercise foresaw."""

import numpy as np
import pytest
from scipy import sparse

from linklab.exercises.base import exercise


@pytest.fixture
def double():
    @exercise(cases=lambda: [(np.array([[0, 0]]),), (np.array([[1, 2]]),)], hints=["One.", "Two."])
    def double(values):
        return 2 * values

    return double


def in_place(values):
    values *= 2
    return values


@pytest.mark.parametrize(
    "answer",
    [
        in_place,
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
        (lambda x: x, "differs on 1 of the 2 inputs"),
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


def test_shows_the_first_input_that_fails(double):
    assert double.judge(lambda x: x).details.split() == (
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
