"""How explorers and progress bars behave in real JupyterLab, under a prefix as on JupyterHub."""

import nbformat
from playwright.sync_api import expect

from .driver import drag, picture, redrawn, write_notebook
from .touching import CELLS, play_and_slide, point_and_click


def test_pointing_clicking_keys_and_reopening(lab):
    notebook = write_notebook(lab.folder / "touch.ipynb", *CELLS)
    with lab.open(notebook, height=650) as page:
        matrix, vote = lab.run_all()
        expect(page.locator(".jp-OutputArea img:visible")).to_have_count(2)
        point_and_click(matrix)
        play_and_slide(vote)

        for role in ["combobox", "slider", "application", "button"]:
            control = vote.get_by_role(role).first
            for key in "ddxm":  # in the notebook these delete, cut and convert a cell
                control.press(key)
            assert control.evaluate("e => getComputedStyle(e).outlineStyle") == "solid", role
        assert page.locator(".jp-CodeCell").count() == 2
        assert lab.faults() == []
        lab.command("docmanager:save")

    trusted = lab.folder / "touch.ipynb"
    untrusted = nbformat.read(trusted, 4)
    untrusted.cells[0].source += "\n# from another machine"
    nbformat.write(untrusted, lab.folder / "untrusted.ipynb")
    for path in [trusted, lab.folder / "untrusted.ipynb"]:
        with lab.open(path) as page:
            stills = page.locator(".jp-OutputArea img:visible")
            expect(stills).to_have_count(2)
            if path == trusted:
                page.get_by_text("Error displaying widget").first.wait_for(state="attached")
            assert all(still.evaluate("i => i.naturalWidth > 800") for still in stills.all())
            assert "widget" not in page.locator(".jp-Notebook").inner_text()


def test_a_finished_exercise_takes_the_place_of_its_blank(lab):
    notebook = write_notebook(
        lab.folder / "blank.ipynb",
        "def mine(votes, sizes):\n    return ...",
        "from linklab.lessons.the_generator.explorers import ClassVoteExplorer\n"
        "ClassVoteExplorer(rule='divide by size', vote=mine)",
    )
    with lab.open(notebook) as page:
        (explorer,) = lab.run_all()
        expect(explorer).to_contain_text("mine is still blank")
        expect(explorer.get_by_label("Rule")).to_be_enabled()
        page.locator(".cm-content").first.fill("def mine(votes, sizes): return 0")
        lab.command("notebook:run-cell")
        expect(explorer).to_contain_text("class 0: 6")
        expect(explorer).not_to_contain_text("blank")
        expect(explorer.get_by_label("Rule")).to_be_disabled()
        expect(explorer.get_by_label("Rule")).to_have_value("mine")


def test_a_slow_cell_has_one_bar_and_leaves_none(lab):
    notebook = write_notebook(
        lab.folder / "bars.ipynb",
        "import os, time\n"
        "from helpers.core.progress import progress\n"
        "while not os.path.exists('seen'):  # no loop here lasts a second\n"
        "    for _ in progress(range(3), 'Outer <b>'):\n"
        "        for _ in progress(range(3), 'Inner'):\n"
        "            time.sleep(0.02)\n"
        "print('finished')",
    )
    with lab.open(notebook) as page:
        page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
        outputs = page.locator(".jp-OutputArea").first
        expect(outputs).to_contain_text("Outer <b>")
        assert outputs.locator("progress").count() == 1
        (lab.folder / "seen").touch()
        expect(outputs).to_have_text("finished")
        assert lab.faults() == []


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
            expect(dragged).to_contain_text(f"preference={2.0 * share - 1}")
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
