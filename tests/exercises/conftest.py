"""A test that takes `exercise` runs for every exercise of every lesson."""

from linklab.exercises.base import Exercise
from linklab.lessons import modules


def pytest_generate_tests(metafunc):
    if "exercise" in metafunc.fixturenames:
        found = {
            f"{lesson}.{name}": value
            for lesson, module in modules("exercises").items()
            for name, value in vars(module).items()
            if isinstance(value, Exercise)
        }
        metafunc.parametrize("exercise", found.values(), ids=found)
