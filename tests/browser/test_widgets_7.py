"""Explorers under Colab's versions of ipywidgets and anywidget, in the classic notebook."""

from playwright.sync_api import expect

from .driver import jupyterlab, write_notebook
from .touching import CELLS, play_and_slide, point_and_click


def test_pointing_clicking_and_playing(colabs_widgets):
    with jupyterlab(packages=colabs_widgets) as classic:
        version = "import ipywidgets\nprint('ipywidgets', ipywidgets.__version__)"
        with classic.open(write_notebook(classic.folder / "old.ipynb", version, *CELLS)) as page:
            classic.run_all()
            expect(page.locator(".output_stdout")).to_have_text("ipywidgets 7.7.1")
            expect(page.locator(".linklab img")).to_have_count(2)
            expect(page.locator(".output_area img:visible")).to_have_count(2)
            matrix, vote = page.locator(".linklab").all()
            point_and_click(matrix)
            play_and_slide(vote)
            assert page.locator(".ui-slider").count() == 1, "These are not version 7's sliders"
            assert classic.faults() == []
