"""Imports run one way, and the algorithms need no plotting."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import helpers

PACKAGE = Path(helpers.__file__).parent
LAYERS = [
    "core",
    "data",
    "files",
    "labels links",
    "joint",
    "completion",
    "experiments",
    "plots",
    "explorers",
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names.split()}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            for alias in node.names:
                if node.module == "helpers" and alias.name in helpers.__all__:
                    yield getattr(helpers, alias.name).__module__
                else:
                    yield f"{node.module}.{alias.name}"


@pytest.mark.parametrize("layer", LEVEL)
def test_imports_run_one_way(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        for name in imports(path):
            top, target, *_ = [*name.split("."), layer]
            if top == "helpers" and target != layer:
                assert LEVEL[target] < LEVEL[layer], f"{path} imports {name}"


def test_every_public_name_loads_without_plotting_libraries():
    code = "import sys; from helpers import *; print({'matplotlib', 'ipywidgets'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
