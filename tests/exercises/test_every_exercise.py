"""What every exercise promises. New exercises are picked up by themselves."""

import pytest

from linklab.exercises.base import Exercise
from linklab.lessons import modules

EXERCISES = {
    f"{lesson}.{name}": value
    for lesson, module in modules("exercises").items()
    for name, value in vars(module).items()
    if isinstance(value, Exercise)
}
every_exercise = pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)


@every_exercise
def test_the_solution_passes_on_several_inputs(exercise):
    assert len(list(exercise.cases())) >= 2
    for inputs in exercise.cases():
        assert exercise.answer(*inputs) is not None
    assert exercise.judge(exercise.answer).status == "correct"


@every_exercise
def test_each_usual_mistake_fails_with_its_own_message(exercise):
    assert len({message for _, message in exercise.mistakes}) == len(exercise.mistakes) >= 2
    for mistake, message in exercise.mistakes:
        feedback = exercise.judge(mistake)
        assert (feedback.status, feedback.message) == ("wrong", message)


@every_exercise
def test_a_blank_waits_and_nonsense_fails_without_raising(exercise):
    assert exercise.judge(lambda *inputs: ...).status == "blank"
    for nonsense in [None, 0, "text", [], {}]:
        assert exercise.judge(lambda *inputs, result=nonsense: result).status == "wrong"


@every_exercise
def test_has_hints_and_a_solution_to_show(exercise, monkeypatch):
    shown = []
    monkeypatch.setattr("linklab.exercises.base.display", shown.append)
    exercise.solution()
    exercise.hint()
    assert shown[0].data.startswith(f"```python\ndef {exercise.answer.__name__}(")
    assert any(hint in shown[1].message for hint in exercise.hints)
