"""Each way to install gives a working course outside the checkout: `make test-install`.

These install what is committed. LINKLAB_PYTHONS lists the interpreters, separated as in PATH.
"""

import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PYTHONS = os.environ.get("LINKLAB_PYTHONS", sys.executable).split(os.pathsep)
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
# Whether the lessons run. Their outputs at other versions are for test_versions.py.
NBVAL = ["-m", "pytest", "-q", "--nbval-lax", "--nbval-current-env", "--nbval-cell-timeout=300"]


@pytest.fixture(scope="module")
def clone(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", ROOT, folder)
    return folder


@pytest.fixture(scope="module")
def wheel(run, clone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--outdir", folder, clone)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("route", ["wheel", "git"])
@pytest.mark.parametrize("python", PYTHONS)
def test_pip(run, python, route, clone, wheel, tmp_path):
    run(python, "-m", "venv", tmp_path / "env")
    programs = tmp_path / "env" / SCRIPTS
    source = wheel if route == "wheel" else f"git+{clone.as_uri()}"
    run(programs / "python", "-m", "pip", "install", "--no-compile", source)

    run(programs / "linklab", "--no-open", cwd=tmp_path)
    lessons = tmp_path / "my-lessons"
    assert {path.name for path in lessons.iterdir()} == {
        path.name for path in (clone / "notebooks").glob("*.ipynb")
    }
    run(programs / "python", *NBVAL, *lessons.glob("0[014]*"), *lessons.glob("11*"), cwd=lessons)

    with zipfile.ZipFile(ROOT / "tests/copies/release-0.1.0.zip") as released:
        released.extractall(tmp_path / "old")
    assert "Updated: 12" in run(programs / "linklab", tmp_path / "old/lessons", "--no-open")
    shutil.rmtree(tmp_path / "env")


@pytest.mark.skipif(not shutil.which("micromamba"), reason="micromamba is not installed")
def test_conda(run, clone, tmp_path):
    prefix = ["--prefix", tmp_path / "env"]
    run("micromamba", "create", "--yes", *prefix, "--file", "environment.yml", cwd=clone)
    inside = ["micromamba", "run", *prefix]
    run(*inside, "linklab", "--no-open", cwd=tmp_path)
    lessons = tmp_path / "my-lessons"
    run(*inside, "python", *NBVAL, *lessons.glob("0[01]*"), cwd=lessons)
    version = run(*inside, "python", "-c", "import sklearn; print(sklearn.__version__)").strip()
    assert f"scikit-learn=={version}" in (clone / "constraints.txt").read_text(encoding="utf-8")
    shutil.rmtree(tmp_path / "env")
