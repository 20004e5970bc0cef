"""The site and the slides in a real browser, from files, with no server and no network.

Two lessons are built by default. Set LINKLAB_WHOLE_SITE=1 for all, which takes some minutes.
"""

import json
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from linklab.publishing.publish import FRAMES, export, lessons

WHOLE = bool(os.environ.get("LINKLAB_WHOLE_SITE"))
CHOSEN = [path for path in lessons() if WHOLE or path.stem[:2] in ("00", "04")]
every_lesson = pytest.mark.parametrize("name", [path.stem for path in CHOSEN])
CUT_OFF = """() => [...document.querySelectorAll("main *")].filter(element => {
    if (element.getBoundingClientRect().right <= document.documentElement.clientWidth) return false;
    for (let up = element; up; up = up.parentElement)
        if (getComputedStyle(up).overflowX === "auto") return false;
    return true;
}).map(element => element.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    for kind in ("site", "slides"):
        export(kind, CHOSEN, folder / kind, FRAMES if WHOLE else folder / "cache")
    shutil.rmtree(folder / "cache", ignore_errors=True)
    return folder


@pytest.fixture
def visit(lab, built):
    """Open a page. The test fails if it asks for anything outside its folder, or throws."""
    page, faults = lab.browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("requestfailed", faults.append)

    def visit(file, width, height=720):
        home = (built / Path(file).parent).as_uri()
        page.asked = []
        page.on("request", lambda request: page.asked.append(request.url))
        page.on("request", lambda r: r.url.startswith((home, "data:")) or faults.append(r))
        page.set_viewport_size({"width": width, "height": height})
        page.goto((built / file).as_uri())
        return page

    yield visit
    page.close()
    assert not faults


@every_lesson
@pytest.mark.parametrize("width", [375, 1280])
def test_a_page_is_live_and_nothing_is_cut_off(visit, built, name, width):
    page = visit(f"site/{name}.html", width)
    explorers = page.locator(".explorer").all()
    assert explorers and sum(".webp" in url for url in page.asked) <= len(explorers)
    for explorer in explorers:
        image, control = explorer.locator("img"), explorer.locator("input, select")
        pictures = set()
        for key in ("Home", "End", "ArrowLeft"):
            control.press(key)
            file = f"/{control.input_value()}.webp"
            page.wait_for_function(
                "([i, f]) => i.src.endsWith(f)", arg=[image.element_handle(), file]
            )
            pictures.add(
                (
                    built / "site/frames" / image.evaluate("i => i.src").split("/frames/")[1]
                ).read_bytes()
            )
        assert len(pictures) >= 2
    solution = page.locator(".solution").first
    expect(solution.locator("pre")).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator("pre")).to_contain_text("return")
    page.locator("main details").evaluate_all("all => all.forEach(one => one.open = true)")
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_pointing_at_a_node_gives_its_sum(visit, built):
    explorer = visit("site/04_iterative_classification.html", 1280).locator(".explorer").first
    image = explorer.locator("img")
    script = (built / "site" / image.get_attribute("src")).with_suffix(".js")
    x, y, text = json.loads(script.read_text(encoding="utf-8").partition("=")[2][:-1])[7]
    scale = image.bounding_box()["width"] / int(image.get_attribute("width"))
    image.hover(position={"x": x * scale, "y": y * scale})
    expect(explorer.locator(".tip")).to_have_text(text)
    assert text.startswith("Node 7")


def test_play_runs_to_the_last_frame(visit):
    explorer = visit("site/04_iterative_classification.html", 1280).locator(".explorer").first
    explorer.get_by_role("button", name="Play").click()
    slider = explorer.locator("input")
    expect(slider).to_have_value(slider.get_attribute("max"), timeout=60_000)
    expect(explorer.get_by_role("button", name="Play")).to_be_visible()


@every_lesson
def test_every_slide_fits_a_projector_in_large_type(visit, name):
    page = visit(f"slides/{name}.html", 1280)
    for number in range(1, page.locator(".slide").count() + 1):
        body = page.locator(".slide:visible .body")
        assert page.locator(".slide:visible").get_attribute("id") == str(number)
        assert body.evaluate("b => b.scrollHeight <= b.clientHeight + 1"), number
        assert body.evaluate("b => b.scrollWidth <= b.clientWidth + 1"), number
        assert body.evaluate("b => parseFloat(getComputedStyle(b).fontSize)") > 21
        page.keyboard.press("ArrowRight")
