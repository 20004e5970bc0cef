"""Imports run one way, editors can follow them, and the algorithms need no plotting."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import jedi

import helpers

ROOT = Path(helpers.__file__).parents[1]
LAYERS = [
    "core",
    "data",
    "files",
    "labels",
    "links",
    "joint",
    "completion",
    "experiments",
    "plots",
    "explorers",
]
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("helpers", "linklab")
    for path in (ROOT / package).rglob("*.py")
}


def imports(path):
    """Our own modules that the file imports, even inside a function."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in FILES)
        elif isinstance(node, ast.ImportFrom) and (node.level or node.module in FILES):
            assert node.level == 0, f"{path} has a relative import"
            for alias in node.names:
                if node.module == "helpers" and alias.name in helpers.__all__:
                    yield getattr(helpers, alias.name).__module__
                else:
                    inner = f"{node.module}.{alias.name}"
                    yield inner if inner in FILES else node.module


def level(module):
    package, layer, *_ = [*module.split("."), "core"]
    return LAYERS.index(layer) if package == "helpers" else len(LAYERS)


def lesson(module):
    return module.split(".")[2] if module.startswith("linklab.lessons.") else None


def test_imports_run_one_way_with_no_circle():
    graph = {module: set(imports(path)) - {module} for module, path in FILES.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(FILES)
    for module, imported in graph.items():
        for other in imported:
            assert level(other) <= level(module), f"{module} imports {other}"
            if lesson(module) and lesson(other):
                assert lesson(other) == lesson(module), f"{module} imports {other}"


def test_an_editor_finds_every_public_name():
    for name in helpers.__all__:
        script = jedi.Script(f"from helpers import {name}", project=jedi.Project(ROOT))
        assert [found.module_name for found in script.goto(follow_imports=True)] == [
            getattr(helpers, name).__module__
        ]


def test_every_public_name_loads_without_plotting_libraries():
    code = "import sys; from helpers import *; print({'matplotlib', 'ipywidgets'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
