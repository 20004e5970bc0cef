"""What every exercise promises. New exercises are picked up by themselves."""

from functools import cache
from pathlib import Path
from runpy import run_path

import numpy as np


@cache
def other_answers():
    return [run_path(str(path)) for path in sorted(Path(__file__).parent.glob("answers/*.py"))]


def test_the_solution_agrees_with_an_independent_answer(exercise):
    name = exercise.answer.__name__
    others = [answers[name] for answers in other_answers() if name in answers]
    assert others, f"Solve {name} in another way, in tests/exercises/answers"
    for other in others:
        feedback = exercise.judge(other)
        assert feedback.status == "correct", feedback


def test_the_solution_passes_when_pasted_into_an_empty_notebook(exercise, monkeypatch):
    shown, notebook = [], {}
    monkeypatch.setattr("linklab.exercises.base.display", shown.append)
    exercise.solution()
    exec(shown[0].data.removeprefix("```python").removesuffix("```"), notebook)
    feedback = exercise.judge(notebook[exercise.answer.__name__])
    assert feedback.status == "correct", feedback


def test_each_usual_mistake_fails_with_its_own_message(exercise):
    assert len({message for _, message in exercise.mistakes}) >= 2
    for mistake, message in exercise.mistakes:
        feedback = exercise.judge(mistake)
        assert (feedback.status, feedback.message) == ("wrong", message)


def test_a_blank_waits_and_nonsense_fails_without_blaming_the_checker(exercise):
    assert exercise.judge(lambda *inputs: ...).status == "blank"
    for nonsense in [None, 0, "text", [], {}, [[1], [1, 2]], np.ones((7, 1, 3))]:
        feedback = exercise.judge(lambda *inputs, result=nonsense: result)
        assert feedback.status == "wrong"
        assert "raised" not in feedback.message


def test_a_right_result_fails_if_an_argument_was_altered(exercise):
    def vandal(*arguments):
        result = exercise.answer(*arguments)
        result = result.copy() if isinstance(result, np.ndarray) else result
        for argument in arguments:
            if isinstance(argument, np.ndarray):
                argument[...] = argument == 0
            elif isinstance(argument, list):
                argument.clear()
        return result

    can_be_altered = any(isinstance(x, np.ndarray | list) for x in exercise.inputs[0])
    assert ("Use a copy" in exercise.judge(vandal).message) == can_be_altered


def test_has_hints(exercise, capsys):
    exercise.hint()
    shown = capsys.readouterr().out
    assert any(hint in shown for hint in exercise.hints)
