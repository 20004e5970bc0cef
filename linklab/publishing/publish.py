"""Prepare the lessons for readers who have no kernel.

python -m linklab.publishing.publish execute [LESSON ...]    store fresh outputs in the notebooks
python -m linklab.publishing.publish site [FOLDER]           export the notebooks as static HTML
python -m linklab.publishing.publish slides [FOLDER]         make a deck from each notebook
"""

import argparse
import os
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from helpers.core.resources import bundled_folder

FRAMES = Path("build", "frames")  # kept, so that the slides need not draw the site's again
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def lessons() -> list[Path]:
    """The lessons, in reading order."""
    return sorted(bundled_folder("notebooks").glob("*.ipynb"))


def execute(notebook: NotebookNode, folder: Path) -> None:
    """Run a notebook, and keep only what reads well without a kernel and is the same each time."""
    client = NotebookClient(notebook, timeout=300, record_timing=False, coalesce_streams=True)
    client.execute(cwd=folder, env=os.environ | {"LINKLAB_QUIET": "1"})
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # Lab prefers a widget to its picture, and then reports that the widget is gone.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)


def export(kind: str, paths: list[Path], folder: Path, cache: Path) -> Path:
    """Write the "site" or the "slides" of these lessons, and return the first page."""
    from linklab.publishing import frames, reading, site, slides  # they need the instructor extra

    drawn = {path.stem: frames.draw_lesson(path, cache) for path in paths}
    write = site.export if kind == "site" else slides.export
    return write([reading.read(path) for path in paths], drawn, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description="Prepare the lessons for readers with no kernel.")
    commands = parser.add_subparsers(dest="command", required=True)
    runner = commands.add_parser("execute", help="store fresh outputs in the notebooks")
    runner.add_argument("lessons", nargs="*", type=Path, default=lessons())
    for name, what in [("site", "static HTML"), ("slides", "a deck each")]:
        exporter = commands.add_parser(name, help=f"export the notebooks as {what}")
        exporter.add_argument("folder", nargs="?", type=Path, default=Path(name))
    arguments = parser.parse_args()
    if arguments.command != "execute":
        print(f"Open {export(arguments.command, lessons(), arguments.folder, FRAMES)}")
        return
    for path in arguments.lessons:
        print(f"Running {path.name}", flush=True)
        notebook = nbformat.read(path, as_version=4)
        execute(notebook, path.parent)
        nbformat.write(notebook, path)


if __name__ == "__main__":
    main()
