"""The manual names everything public, and its links lead somewhere."""

import inspect
import re
from dataclasses import fields
from pathlib import Path

import pytest

import helpers
from helpers.plots import predictions

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "data" / "README.md"])


def prose(path):
    """The page without its examples, since using a name does not explain it."""
    return re.sub(r"```.*?```", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_api_page_has_every_public_name():
    figures = [
        name
        for name, function in inspect.getmembers(predictions, inspect.isfunction)
        if function.__module__ == predictions.__name__
    ]
    parts = [*dir(helpers.Graph), *(field.name for field in fields(helpers.Graph))]
    public = {name for name in [*helpers.__all__, *figures, *parts] if not name.startswith("_")}
    code = " ".join(re.findall(r"`([^`]+)`", prose(ROOT / "docs" / "api.md")))
    assert public - set(re.findall(r"\w+", code)) == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
