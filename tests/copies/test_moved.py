"""Older imports are rewritten to bind the same names, and nothing else is touched."""

from importlib.util import find_spec
from pkgutil import resolve_name

import pytest

from linklab.copies.moved import MODULES, NAMES, rewrite_cells, rewrite_imports

CLUB = "linklab.lessons.start_here.explorers"


@pytest.mark.parametrize(("old", "new"), (MODULES | NAMES).items())
def test_the_table_leads_from_what_is_gone_to_what_exists(old, new):
    assert find_spec(new) if old in MODULES else resolve_name(new)  # some need an extra to load
    if old in MODULES and "course" not in old:
        assert find_spec(old) is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("from helpers.explorers import ClubExplorer", f"from {CLUB} import ClubExplorer"),
        ("import helpers.explorers.club as c  # mine", f"import {CLUB} as c  # mine"),
        ("from helpers.explorers import club", f"from {CLUB[:-10]} import explorers as club"),
        (
            "%time x = (\nif x:\n    from helpers.explorers import Explorer, ClubExplorer as C\r\n",
            "%time x = (\nif x:\n    from helpers.explorers import Explorer\n"
            f"    from {CLUB} import ClubExplorer as C\r\n",
        ),
        (
            "if x: from helpers.explorers import Explorer, \\\n ClubExplorer; y = 1",
            f"if x: from helpers.explorers import Explorer; from {CLUB} import ClubExplorer; y = 1",
        ),
        (
            "from helpers.explorers import (\n    ClubExplorer,  # fun :)\n)\nx = 1",
            f"from {CLUB} import ClubExplorer  # fun :)\nx = 1",
        ),
    ],
)
def test_statements(old, new):
    assert rewrite_imports(old) == new
    assert rewrite_imports(new) == new


@pytest.mark.parametrize(
    "source",
    [
        "from helpers import (\n    Graph,\n    ICCLP,\n)\nimport  numpy as np,os",
        "# from helpers.explorers import ClubExplorer",
        'text = """\nfrom helpers.explorers import ClubExplorer\n"""',
        "print('helpers.explorers.club', mine.helpers.explorers.club)",
        "from helpers.explorers import (ClubExplorer",
        "from . import *\nfrom .helpers.explorers import ClubExplorer\nfrom os.path import *",
        "",
    ],
)
def test_all_else_stays_as_typed(source):
    assert rewrite_imports(source) == source


@pytest.mark.parametrize(
    "cells",
    [
        ["from helpers.explorers import *", "found = ClubExplorer"],
        ["from helpers import explorers", "found = explorers.ClubExplorer"],
        ["import helpers.explorers as e", "found = e.ClubExplorer"],
        ["import helpers.explorers", "found = helpers.explorers.ClubExplorer"],
        ["from helpers.explorers import club", "found = club.ClubExplorer"],
        [
            "import helpers.explorers.club",
            "helpers.Graph; found = helpers.explorers.club.ClubExplorer",
        ],
    ],
)
def test_every_way_to_reach_a_name_still_reaches_it(cells):
    rewritten, namespace = rewrite_cells(cells), {}
    exec("\n".join(rewritten), namespace)
    assert namespace["found"] is resolve_name(f"{CLUB}.ClubExplorer")
    assert rewrite_cells(rewritten) == rewritten
