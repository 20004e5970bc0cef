"""From files to saved predictions without code. What is saved is always what the form shows."""

import re
from io import BytesIO
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd
from matplotlib.figure import Figure

from helpers.completion.completion import complete
from helpers.completion.result import Completion
from helpers.completion.saving import FILES
from helpers.core.graph import Graph
from helpers.core.summary import as_html
from helpers.files.spreadsheets import write_csv
from linklab.lessons.your_own_graph import parts
from linklab.lessons.your_own_graph.picker import GraphPicker
from linklab.lessons.your_own_graph.why import Why

COMPARISON = ["comparison.csv", "comparison.pdf"]
EXAMPLE_FOLDER = "example-results"


class GraphApp:
    """Choose files, run `complete`, ask why, and save. Any change to the form clears the result."""

    def __init__(self) -> None:
        self.result: Completion | None = None
        self.why: Why | None = None
        self._comparison: tuple[Graph, pd.DataFrame, Figure] | None = None
        self.form = GraphPicker(on_change=self._clear)
        self.run_button = parts.button("Run", self._run_clicked, button_style="primary")
        self.report, self.asking, self.saved = widgets.HTML(), widgets.VBox(), widgets.HTML()
        self.folder = widgets.Text(description="Folder", **parts.WIDE)
        self.folder.observe(lambda _: self._offer_to_replace(None), "value")
        self.save_button = parts.button("Save", self._save_clicked, button_style="primary")
        self.replace_button = parts.button("Replace them", lambda: self._save_clicked(True))
        saving = widgets.HBox([self.folder, self.save_button, self.replace_button])
        self._saving = widgets.VBox([saving, self.saved])
        steps = [parts.heading("1. Choose your files"), self.form.box]
        steps += [parts.heading("2. Predict"), widgets.HBox([self.run_button]), self.report]
        steps += [self.asking, parts.heading("3. Save"), self._saving]
        self.box = widgets.VBox(steps).add_class("linklab-app")
        self._offered = ""
        self._clear()

    @property
    def graph(self) -> Graph:
        """The graph that the form now shows."""
        return self.form.graph

    def run(self) -> Completion:
        """Press Run, and return the result."""
        if self.result is None:
            result = complete(self.graph, seed=0)
            self.why = Why(result)
            self.asking.children = [self.why.box]
            self.report.value = parts.page(_folded(result._repr_html_()))
            self.result, self.save_button.disabled = result, False
        return self.result

    def attach(self, graph: Graph, table: pd.DataFrame, figure: Figure) -> "_Saving":
        """Have Save write a comparison of methods too, for as long as the form holds its graph."""
        if graph is not self.graph:
            raise ValueError(
                "This comparison is of another graph. Run the cells below the form again."
            )
        self._comparison = graph, table, figure
        return _Saving(self._saving, self.form.upload_links)

    def save(self, overwrite: bool = False) -> list[Path]:
        """Press Save. The folder never ends up with files from two graphs."""
        result = self.run()
        folder = Path(EXAMPLE_FOLDER if self.form.is_example else self._typed()).expanduser()
        taken = [name for name in [*FILES, *COMPARISON] if (folder / name).exists()]
        if taken and not overwrite:
            raise FileExistsError(f"{folder} already holds results: {', '.join(taken)}.")
        drawing = BytesIO()
        if self._comparison:
            self._comparison[2].savefig(drawing, format="pdf")
        for name in set(COMPARISON) & set(taken):  # if a spreadsheet holds one, stop now
            (folder / name).open("ab").close()
        result.save(folder, overwrite)
        table_path, figure_path = (folder / name for name in COMPARISON)
        for path in (table_path, figure_path):
            path.unlink(missing_ok=True)
        if self._comparison:
            write_csv(self._comparison[1], table_path)
            figure_path.write_bytes(drawing.getvalue())
        return [folder / name for name in [*FILES, *COMPARISON] if (folder / name).exists()]

    def _typed(self) -> str:
        if not (text := self.folder.value.strip().strip('"')):
            raise ValueError("Name a folder.")
        return text

    def _clear(self) -> None:
        self.result = self.why = self._comparison = None
        self.report.value, self.asking.children = "", []
        self.run_button.disabled, self.save_button.disabled = not self.form.has_graph, True
        self._offer_to_replace(None)
        stem = re.sub(r"\W+", "-", Path(self.form.state["links"]).name.partition(".")[0])
        offer = EXAMPLE_FOLDER if self.form.is_example else f"{stem.strip('-') or 'my'}-results"
        if self.form.is_example or self.folder.value in ("", self._offered):
            self.folder.value = self._offered = offer
        self.folder.disabled = self.form.is_example  # the pupils never go into a folder of yours

    def _run_clicked(self) -> None:
        if self.result is None:
            self.report.value = parts.page("<p>Testing methods on what is known…</p>")
        try:
            self.run()
        except Exception as error:  # JupyterLab would hide it
            self.report.value = parts.page(parts.alert("Nothing was predicted.", error))

    def _save_clicked(self, overwrite: bool = False) -> None:
        self._offer_to_replace(None)
        try:
            paths = self.save(overwrite)
        except Exception as error:  # JupyterLab would hide it
            self._offer_to_replace(error)
            return
        names = ", ".join(path.name for path in paths)
        whose = "the example's results" if self.form.is_example else self.graph.origin["links"]
        words = as_html(f"Saved {whose} in {paths[0].parent}: {names}.")
        self.saved.value = parts.page(f'<p role="status">{words}</p>')

    def _offer_to_replace(self, error: Exception | None) -> None:
        parts.set_shown(self.replace_button, isinstance(error, FileExistsError))
        self.saved.value = parts.page(parts.alert("Not saved.", error)) if error else ""

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        note = "<p><i>Run this cell for a form that takes your own files.</i></p>"
        text = str(self.graph) if self.form.has_graph else "The form holds no graph yet."
        return parts.bundle(self.box, self.form.upload_links, note + self.form.status.value, text)


class _Saving:
    """The app's Save button, shown a second time."""

    def __init__(self, box: widgets.Box, inner: parts.Uploader) -> None:
        self.inner = inner
        self.box = widgets.VBox([box]).add_class("linklab-app")

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        text = "Run this cell for a button that saves the results."
        return parts.bundle(self.box, self.inner, f"<p><i>{text}</i></p>", text)


def _folded(page: str) -> str:
    """A result's page, with its tables folded away under its headlines."""
    start = page.rfind("<p>", 0, page.find("<table"))
    if "<table" not in page or start <= 0:
        return page
    return f"{page[:start]}<details><summary>The tables</summary>{page[start:]}</details>"
