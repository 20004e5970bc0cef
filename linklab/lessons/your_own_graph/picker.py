"""A form for choosing the files of a graph, and the column to predict."""

from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from helpers.core.graph import Graph
from helpers.core.resources import bundled_folder
from helpers.core.summary import as_html, summary_html
from helpers.files.reader import Reader, read_graph

EXAMPLE = "(the bundled example)"
NO_LABEL = ("(only links)", None)


def example_files() -> tuple[Path, Path]:
    """The fifty pupils' friendships, and their survey with some answers left blank."""
    return bundled_folder("data") / "s50/links.csv", bundled_folder("data") / "s50/survey.csv"


class GraphPicker:
    """Upload or name a graph's files and pick the label column. `graph` is the result."""

    def __init__(self) -> None:
        self.links, self.nodes = (
            widgets.Text(EXAMPLE, description=role, placeholder=hint, continuous_update=False)
            for role, hint in [("Links", "a file's name"), ("Nodes", "optional")]
        )
        self.label = widgets.Dropdown(description="Predict")
        self.uploads = {box: widgets.FileUpload() for box in (self.links, self.nodes)}
        self.status = widgets.HTML()
        self._outcome: Graph | Exception
        self._is_reading = False
        self._read(new_files=True)
        for box, upload in self.uploads.items():
            box.observe(lambda _: self._read(new_files=True), "value")
            upload.observe(lambda change, box=box: self._receive(box, change.new), "value")
        self.label.observe(lambda _: self._read(new_files=False), "value")
        rows = [widgets.HBox(list(pair)) for pair in self.uploads.items()]
        self._view = widgets.VBox([*rows, self.label, self.status])

    @property
    def graph(self) -> Graph:
        """The graph that the form now shows."""
        if isinstance(self._outcome, Exception):
            raise ValueError(f"The form holds no graph. {self._outcome}") from self._outcome
        return self._outcome

    def _receive(self, box: widgets.Text, files: tuple[Any, ...]) -> None:
        for file in files:
            try:
                box.value = _keep(Path(file["name"]).name, bytes(file["content"])).as_posix()
            except OSError as error:
                self._outcome = error
                self._show("")

    def _read(self, new_files: bool) -> None:
        if self._is_reading:  # filling in the form below calls this again
            return
        self._is_reading = True
        if self.links.value != EXAMPLE and self.nodes.value == EXAMPLE:
            self.nodes.value = ""
        typed = [box.value.strip().strip('"') for box in self.uploads]  # Windows quotes a path
        links, nodes = (
            path if text == EXAMPLE else text
            for text, path in zip(typed, example_files(), strict=True)
        )
        try:
            if new_files:
                chosen = "smoking" if typed[1] == EXAMPLE else self.label.value
                self.label.options = [NO_LABEL]
                reader = Reader(links, nodes or None)
                given, table = reader.read().origin.get("label"), reader.node_columns
                self.label.options = [NO_LABEL, *((str(heading), heading) for heading in table)]
                self.label.value = given or (chosen if chosen in table else None)
            self._outcome = read_graph(links, nodes=nodes or None, label=self.label.value)
        except Exception as error:  # JupyterLab would hide it
            self._outcome = error
        self._is_reading = False
        settings = {"nodes": nodes, "label": self.label.value}
        arguments = "".join(f", {name}={value!r}" for name, value in settings.items() if value)
        self._show("" if EXAMPLE in typed else f"graph = read_graph({links!r}{arguments})")

    def _show(self, code: str) -> None:
        if isinstance(self._outcome, Graph):
            page = summary_html(self._outcome)
        else:
            page = f'<p role="alert"><b>Not read.</b> {as_html(str(self._outcome))}</p>'
        page += f"<code>{as_html(code)}</code>" if code else ""
        self.status.value = f'<div class="jp-RenderedHTMLCommon">{page}</div>'

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        note = "<p><i>Run this cell for a form that takes your own files.</i></p>"
        still = {"text/html": note + self.status.value, "text/plain": str(self._outcome)}
        return self._view._repr_mimebundle_(**options) | still


def _keep(name: str, content: bytes) -> Path:
    """Store an upload beside the notebook. A different file of that name is left as it is."""
    paths = (Path("uploads", str(copy) if copy > 1 else "", name) for copy in count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return path
