"""Real JupyterLab on loopback, under a URL prefix as on JupyterHub, driven through Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect, sync_playwright

from linklab.publishing.publish import KERNEL

PREFIX = "/user/s001/"
PATIENCE = 180_000  # milliseconds: a limit for hangs, not a measure of speed
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # keep every cell in the page
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
}
HAVE_PICTURES = (
    "[...document.querySelectorAll('.linklab')].every(e => e.querySelector('img')?.naturalWidth)"
)
PICTURE_HASH = """async image => {
    await image.decode();
    const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext("2d");
    canvas.drawImage(image, 0, 0);
    const pixels = canvas.getImageData(0, 0, image.naturalWidth, image.naturalHeight).data;
    return new Uint32Array(await crypto.subtle.digest("SHA-1", pixels)).join();
}"""


def find_chromium():
    """LINKLAB_CHROMIUM, else one on the PATH, else None, which means Playwright's own."""
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    return os.environ.get("LINKLAB_CHROMIUM") or next(found, None)


@contextmanager
def jupyterlab(packages=None):
    """Start a server on an empty folder, with settings of its own, and yield a Lab.

    `packages` is a folder with nbclassic and older widgets. Then a Classic is yielded.
    """
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        home = Path(name)
        (home / "lessons").mkdir()
        for plugin, values in SETTINGS.items():
            path = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values), encoding="utf-8")
        folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        environment = os.environ | dict.fromkeys(folders, str(home / "jupyter"))
        environment["JUPYTERLAB_SETTINGS_DIR"] = str(home / "settings")
        environment["JUPYTER_TOKEN"] = secrets.token_hex()
        environment.pop("LINKLAB_QUIET", None)
        app = ["jupyterlab", "--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
        if packages:
            app, environment["PYTHONPATH"] = ["nbclassic"], str(packages)
            environment["JUPYTER_PATH"] = str(packages / "share" / "jupyter")
            environment["JUPYTER_CONFIG_PATH"] = str(packages / "etc" / "jupyter")
        command = [sys.executable, "-m", *app, "--no-browser", "--allow-root"]
        command += ["--ip=127.0.0.1", "--port=0", f"--ServerApp.base_url={PREFIX}"]
        with (home / "log").open("w", encoding="utf-8") as log:
            server = subprocess.Popen(
                command, cwd=home / "lessons", env=environment, stdout=log, stderr=log
            )
        try:
            browser = playwright.chromium.launch(executable_path=find_chromium())
            yield (Classic if packages else Lab)(browser, _wait_for(server, home), home / "lessons")
            browser.close()
        finally:
            server.terminate()
            server.wait(60)


def _wait_for(server, home):
    deadline = time.monotonic() + PATIENCE / 1000
    while server.poll() is None and time.monotonic() < deadline:
        time.sleep(0.2)
        if any((home / "jupyter").glob("jpserver-*-open.html")):  # written after the details
            return json.loads(next((home / "jupyter").glob("jpserver-*.json")).read_bytes())
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text(encoding='utf-8')}")


class Lab:
    """A running JupyterLab, and the one notebook that is open in it."""

    def __init__(self, browser, server, folder):
        self.browser, self.server, self.folder = browser, server, folder

    @contextmanager
    def open(self, notebook, dark=False, height=800):
        """Open a copy of the notebook on a 1280-pixel screen, and yield the page."""
        workspace = f"lab/workspaces/{secrets.token_hex(4)}/tree"
        page = self._visit(workspace, notebook, height)
        self.wait("panel?.sessionContext?.session?.kernel?.status === 'idle'")
        theme = "JupyterLab Dark" if dark else "JupyterLab Light"
        if page.locator("body").get_attribute("data-jp-theme-name") != theme:
            self.command("apputils:change-theme", theme=theme)
            page.wait_for_selector(f"body[data-jp-theme-name='{theme}']", state="attached")
        page.wait_for_selector("#jupyterlab-splash", state="detached")
        try:
            yield page
        finally:
            page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
            page.close()

    def _visit(self, route, notebook, height):
        if notebook.parent != self.folder:
            shutil.copy(notebook, self.folder)
        self.page = page = self.browser.new_page(viewport={"width": 1280, "height": height})
        page.set_default_timeout(PATIENCE)
        self.errors = errors = []
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda m: m.type == "error" and errors.append(f"{m.text} {m.location}"))
        page.goto(f"{self.server['url']}{route}/{notebook.name}?token={self.server['token']}")
        return page

    def wait(self, condition):
        panel = "const panel = window.jupyterapp?.shell.currentWidget"
        self.page.wait_for_function(f"() => {{ {panel}; return {condition} }}", polling=100)

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        """Run every cell, and return the explorers once each has its picture."""
        self.command("notebook:run-all-cells")
        return self.explorers()

    def explorers(self):
        self.wait("!document.querySelector('.jp-Notebook').textContent.includes('Loading widget')")
        self.wait(HAVE_PICTURES)
        return self.page.locator(".linklab").all()

    def faults(self):
        """Every console error, traceback, warning and widget error so far."""
        shown = ".linklab-error, [data-mime-type='application/vnd.jupyter.stderr']"
        shown += ", [data-mime-type='application/vnd.jupyter.error']"
        broken = self.page.locator(".jp-OutputArea-output:visible", has_text="Error displaying")
        return self.errors + self.page.locator(shown).or_(broken).all_inner_texts()


class Classic(Lab):
    """The classic notebook, whose widgets are of Colab's generation."""

    @contextmanager
    def open(self, notebook, height=800):
        page = self._visit("nbclassic/notebooks", notebook, height)
        self.wait("window.Jupyter?.notebook?.kernel?.info_reply.status && Jupyter.WidgetManager")
        yield page
        page.close()

    def run_all(self):
        self.page.evaluate("Jupyter.notebook.execute_all_cells()")
        self.wait("Jupyter.notebook.get_cells().every(cell => cell.input_prompt_number !== '*')")
        self.wait("document.querySelector('.linklab') && " + HAVE_PICTURES)
        return self.page.locator(".linklab").all()

    def faults(self):
        shown = self.page.locator(".linklab-error, .output_error, .output_stderr")
        return shown.all_inner_texts()


def write_notebook(path, *sources):
    """Write a notebook of these code cells, and return its path."""
    cells = [new_code_cell(source) for source in sources]
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), path)
    return path


def picture(explorer):
    """A fingerprint of the pixels that the explorer shows."""
    return explorer.locator("img").evaluate(PICTURE_HASH)


def drag(handle, share):
    """Drag a slider's handle quickly to this share of the way along its track."""
    handle.hover()
    track = handle.locator("xpath=ancestor::*[contains(@class, 'noUi-base')]").bounding_box()
    mouse = handle.page.mouse
    mouse.down()
    mouse.move(track["x"] + share * track["width"], track["y"], steps=20)
    mouse.up()


def place_of(explorer, target, number):
    """Where a node or cell is on the page, given the same explorer's panel as drawn in Python."""
    image, figure = explorer.locator("img"), target.axes.figure.canvas.figure  # not a subfigure
    image.scroll_into_view_if_needed()
    box, (x, y) = image.bounding_box(), target.spots()[1][number] / figure.bbox.size
    return box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]


@contextmanager
def redrawn(explorer):
    """Wait, on leaving, until the explorer reports new settings. Its picture is sent first."""
    code = explorer.locator(".linklab-code")
    before = code.text_content()
    yield
    expect(code).not_to_have_text(before, timeout=PATIENCE)
