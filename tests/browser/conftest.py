import subprocess
import sys

import pytest

from .driver import jupyterlab

PACKAGES = [
    "anywidget==0.9.21",
    "ipython_genutils==0.2.0",
    "ipywidgets==7.7.1",
    "nbclassic==1.3.3",
    "nest_asyncio==1.6.0",
    "widgetsnbextension==3.6.10",
]


@pytest.fixture(scope="session")
def colabs_widgets(tmp_path_factory):
    """A folder with Colab's versions of the widget packages, and the classic notebook."""
    folder = tmp_path_factory.mktemp("widgets")
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--quiet"]
    subprocess.run([*install, "--target", folder, *PACKAGES], check=True)
    return folder


@pytest.fixture(scope="module")
def lab():
    with jupyterlab() as running:
        yield running
