"""Every lesson, and every control of every explorer in it, in real JupyterLab."""

import nbformat
import pytest
from playwright.sync_api import expect

from linklab.publishing.publish import lessons

from .driver import PATIENCE, picture, redrawn


def move_everything(explorer):
    """Send each slider to its far end, change each menu, draw a new seed; yield after each."""
    for handle in explorer.get_by_role("slider").all():
        expect(handle).not_to_have_accessible_name("")
        assert handle.evaluate("h => h.closest('.noUi-base').offsetWidth") > 100
        low, now, high = (
            float(handle.get_attribute(f"aria-value{x}")) for x in ("min", "now", "max")
        )
        with redrawn(explorer):
            handle.press("Home" if now - low > high - now else "End")
        yield
    for menu in explorer.locator("select:enabled").all():
        if menu.evaluate("m => m.labels[0].textContent") == "Click to":
            continue
        with redrawn(explorer):
            menu.select_option(index=menu.evaluate("m => (m.selectedIndex + 1) % m.length"))
        yield
    with redrawn(explorer):
        explorer.get_by_role("button", name="New seed").click()
    yield


def point_and_click(explorer):
    """If there is something to point at, do so by keyboard, and click it if that is offered."""
    for stage in explorer.get_by_role("application").all():
        stage.press("ArrowRight")
        expect(explorer.locator(".linklab-tip")).not_to_be_empty(timeout=PATIENCE)
        hint = stage.get_attribute("aria-label")
        for _ in range(5 * ("Click a cell" in hint)):  # past a narrow matrix that takes no clicks
            stage.press("ArrowRight")
        if "Click" in hint:
            with redrawn(explorer):
                for key in ["Enter"] if "Click a node" in hint else ["PageDown", "Enter"] * 2:
                    stage.press(key)


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
def test_a_lesson_reads_without_running_and_its_explorers_move(lab, path):
    outputs = [
        o.get("data", {}) for c in nbformat.read(path, 4).cells for o in c.get("outputs", [])
    ]
    pictures = [data["text/plain"] for data in outputs if "image/png" in data]
    with lab.open(path, height=650) as page:
        expect(page.locator(".jp-RenderedImage img")).to_have_count(len(pictures), timeout=PATIENCE)
        assert lab.faults() == []

        explorers = lab.run_all()
        assert lab.faults() == []
        assert len(explorers) == sum("Explorer(" in text for text in pictures) > 0
        for explorer in explorers:
            code, opening = explorer.locator(".linklab-code").text_content(), picture(explorer)
            expect(explorer.get_by_role("img")).not_to_have_accessible_name("")
            assert explorer.evaluate(
                "e => e.offsetWidth <= e.closest('.jp-OutputArea-output').clientWidth"
            )
            room = page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
            assert explorer.bounding_box()["height"] <= room, f"{code} is too tall"
            for label in explorer.locator(".widget-label:visible").all():
                assert label.evaluate("e => e.scrollWidth <= e.clientWidth"), label.text_content()
            seen, numbers = [opening], [explorer.get_by_role("status").text_content()]
            for _ in move_everything(explorer):
                seen.append(picture(explorer))
                numbers.append(explorer.get_by_role("status").text_content())
                assert seen[-1] != seen[-2] or numbers[-1] == numbers[-2], f"{code} froze"
                assert lab.faults() == [], code
            assert set(seen[:-1]) - {opening}, f"No control changed the picture of {code}"
            point_and_click(explorer)
            explorer.get_by_role("button", name="Reset").click()
            # A click may still be on its way, so wait for the opening settings, not just any.
            expect(explorer.locator(".linklab-code")).to_have_text(code, timeout=PATIENCE)
            assert picture(explorer) == opening, code
        assert lab.faults() == []
        assert page.locator(".jp-OutputArea progress").count() == 0
        assert page.locator(".jp-RenderedMarkdown mjx-merror").all_inner_texts() == []


def test_the_first_instruction_leaves_the_first_explorer_in_sight(lab):
    with lab.open(lessons()[0], height=650) as page:
        page.get_by_text("ClubExplorer()", exact=True).click()
        page.keyboard.press("Shift+Enter")
        expect(page.locator(".linklab img")).to_be_visible(timeout=PATIENCE)
        expect(page.locator(".linklab")).to_be_in_viewport(ratio=0.99)
