"""The first cell of a notebook that must install the course itself, as on Colab."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nbformat import NotebookNode


INSTALL_ID = "install-linklab"
INSTALL = """\
# Run this cell first. It installs Link Lab where that is missing, as on Colab.
import importlib.metadata
import subprocess
import sys

if not any(importlib.metadata.distributions(name="linklab")):
    command = [sys.executable, "-m", "pip", "install", "--quiet", {url!r}]
    installation = subprocess.run(command, capture_output=True, text=True)
    if installation.returncode:
        raise RuntimeError("Link Lab could not be installed:\\n" + installation.stderr)
    importlib.invalidate_caches()"""


def install_cell(url: str) -> "NotebookNode":
    """A code cell that installs from the URL of a wheel, an archive or a git repository."""
    from nbformat.v4 import new_code_cell  # slow to import, and most updates do without it

    if not re.fullmatch(r"(git\+)?(https?|file)://\S+", url):
        raise ValueError(
            f"Cannot install from {url!r}. Give the URL of a wheel or a zip (https://...) "
            "or of a repository (git+https://...), with no spaces."
        )
    if re.match(r"http.*\.git(@[^/]+)?$", url):
        url = f"git+{url}"
    return new_code_cell(INSTALL.format(url=url), id=INSTALL_ID)
