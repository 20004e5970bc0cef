"""Explorers under Colab's versions of ipywidgets and anywidget, in the classic notebook."""

import subprocess
import sys

from playwright.sync_api import expect

from .driver import jupyterlab, write_notebook
from .touching import CELLS, play_and_slide, point_and_click

PACKAGES = [
    "anywidget==0.9.21",
    "ipython_genutils==0.2.0",
    "ipywidgets==7.7.1",
    "nbclassic==1.3.3",
    "nest_asyncio==1.6.0",
    "widgetsnbextension==3.6.10",
]


def test_pointing_clicking_and_playing(tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--quiet"]
    subprocess.run([*install, "--target", tmp_path, *PACKAGES], check=True)
    with jupyterlab(packages=tmp_path) as classic:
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
