"""The course works at its lower bounds, at the newest versions and at Colab's: make test-versions.

Each environment is kept in build/versions, where a failure can be looked into.
"""

import os
import sys
from pathlib import Path

import pytest

from tasks import LESSON_TESTS, PACKAGE_TESTS, ROOT, lessons

COLAB = Path(__file__).with_name("colab.txt")
UV = [sys.executable, "-m", "uv"]
PYTHONS = {"lowest": "3.11", "newest": os.environ.get("LINKLAB_NEWEST", ">=3.13"), "colab": "3.13"}


@pytest.fixture(scope="module", params=PYTHONS)
def python(request, run):
    folder = ROOT / "build/versions" / request.param
    run(*UV, "venv", "--clear", "--seed", "--python", PYTHONS[request.param], folder)
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    install = [*UV, "pip", "install", "--python", python]
    if request.param == "colab":
        run(*install, "--requirement", COLAB)
        before = run(python, "-m", "pip", "freeze").splitlines()
        run(python, "-m", "pip", "install", "--editable", ROOT)
        assert set(before) <= set(run(python, "-m", "pip", "freeze").splitlines())
        run(*install, "--constraint", COLAB, "hypothesis")
    else:
        resolution = "lowest-direct" if request.param == "lowest" else "highest"
        run(*install, "--resolution", resolution, "-e", ".[instructor,cluster,test]", cwd=ROOT)
    return python


def test_package(run, python):
    # Colab is for students. The instructor's extra needs a later Notebook than it has.
    for_students = ["tests/copies", "tests/exercises", "tests/explorers", "tests/files"]
    tests = for_students if python.parents[1].name == "colab" else PACKAGE_TESTS
    run(python, "-m", "pytest", "-q", "--tb=short", "--disable-warnings", *tests, cwd=ROOT)


def test_lessons(run, python):
    run(python, "-m", "pytest", "-q", *LESSON_TESTS, *lessons(), cwd=ROOT)
