"""Every lesson, and every control of every explorer in it, in real JupyterLab."""

import nbformat
import pytest
from playwright.sync_api import expect

from linklab.publishing.publish import lessons

from .driver import PATIENCE, drag, jupyterlab, picture, redrawn, write_notebook


@pytest.fixture(scope="module")
def lab():
    with jupyterlab() as running:
        yield running


def move_everything(explorer):
    """Send each slider to its far end, change each menu, draw a new seed; yield after each."""
    for handle in explorer.get_by_role("slider").all():
        low, now, high = (
            float(handle.get_attribute(f"aria-value{x}")) for x in ("min", "now", "max")
        )
        with redrawn(explorer):
            handle.press("Home" if now - low > high - now else "End")
        yield
    for menu in explorer.locator("select").all():
        with redrawn(explorer):
            menu.select_option(index=menu.evaluate("m => (m.selectedIndex + 1) % m.length"))
        yield
    with redrawn(explorer):
        explorer.get_by_role("button", name="New seed").click()
    yield


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
def test_a_lesson_reads_without_running_and_its_explorers_move(lab, path):
    outputs = [
        o.get("data", {}) for c in nbformat.read(path, 4).cells for o in c.get("outputs", [])
    ]
    pictures = [data["text/plain"] for data in outputs if "image/png" in data]
    with lab.open(path) as page:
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
            seen, numbers = [opening], [explorer.get_by_role("status").text_content()]
            for _ in move_everything(explorer):
                seen.append(picture(explorer))
                numbers.append(explorer.get_by_role("status").text_content())
                assert seen[-1] != seen[-2] or numbers[-1] == numbers[-2], f"{code} froze"
                assert lab.faults() == [], code
            assert set(seen[:-1]) - {opening}, f"No control changed the picture of {code}"
            with redrawn(explorer):
                explorer.get_by_role("button", name="Reset").click()
            assert picture(explorer) == opening, code
        assert lab.faults() == []
        assert page.locator(".jp-RenderedMarkdown mjx-merror").all_inner_texts() == []


def test_a_fast_drag_ends_on_the_last_setting_and_an_error_is_shown_as_text(lab, tmp_path):
    notebook = write_notebook(
        tmp_path / "drag.ipynb",
        "from linklab.lessons.graphs_and_homophily.explorers import MixingExplorer\n"
        "MixingExplorer(preference=1)",
        "MixingExplorer(preference=-1)",
        "def fussy(links, labels):\n"
        "    if labels.mean() < 0.2:\n"
        "        raise ValueError('<b>$x$</b>')\n"
        "    return 0.5\n"
        "MixingExplorer(measure=fussy)",
    )
    with lab.open(notebook, dark=True) as page:
        dragged, target, failing = lab.run_all()
        for share in [0, 1] * 5 + [0]:  # a race with the kernel shows only now and then
            drag(dragged.get_by_role("slider").last, share)
            expect(dragged).to_contain_text(f"preference={2.0 * share - 1}", timeout=PATIENCE)
        assert picture(dragged) == picture(target)
        assert lab.faults() == []

        with redrawn(failing):
            failing.get_by_role("slider").first.press("Home")
        assert lab.faults() == ["ValueError: <b>$x$</b>"]
        with redrawn(failing):
            failing.get_by_role("slider").first.press("End")
        assert lab.faults() == []
        page.evaluate("console.error('A console error is a fault too')")
        assert len(lab.faults()) == 1
