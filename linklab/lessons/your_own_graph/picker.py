"""A form for the files of a graph. It asks what they leave unclear, and remembers the answers."""

import json
from ast import literal_eval
from collections.abc import Callable
from contextlib import suppress
from inspect import signature
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from helpers.core.graph import Graph
from helpers.core.resources import bundled_folder
from helpers.core.summary import as_html, summary_html
from helpers.core.tables.questions import Question, Reading
from helpers.files.layouts import LAYOUTS
from helpers.files.reader import Reader, read_graph
from linklab.lessons.your_own_graph import parts
from linklab.lessons.your_own_graph.parts import UPLOADS, WIDE, Uploader

EXAMPLE = "(the fifty pupils)"
MEMORY = UPLOADS / "choices.json"
NO_LABEL = ("(only links)", None)
OF_NODES = {"unknown", "attributes", "node_id", "node_sheet"}  # these go with the node table
OPTIONS = [name for name in signature(read_graph).parameters if name not in ("links", "nodes")]
OPTIONS = [name for name in OPTIONS if name not in ("label", "directed")]


def example_files() -> tuple[Path, Path]:
    """The fifty pupils' friendships, and their survey with some answers left blank."""
    return bundled_folder("data") / "s50/links.csv", bundled_folder("data") / "s50/survey.csv"


def _example() -> dict[str, Any]:
    """All that the user has chosen. `asked` holds each question, its readings and the answer."""
    files = {"links": EXAMPLE, "nodes": EXAMPLE}
    return files | {"label": "smoking", "directed": False, "options": {}, "asked": []}


class GraphPicker:
    """Upload or name a graph's files and pick the label column. `graph` is the result.

    The choices are kept in uploads/choices.json, so a restart does not bring back the example.
    """

    def __init__(self, on_change: Callable[[], None] = lambda: None) -> None:
        self.state, self._on_change = _example(), on_change
        self._outcome: Graph | Exception = ValueError("Choose a file of links.")
        self._reader: Reader | None = None
        self._is_filling = False
        self._make_widgets()
        try:
            kept = json.loads(MEMORY.read_bytes()) if MEMORY.exists() else self.state
            self.state = {key: kept[key] for key in self.state}
        except (OSError, ValueError, KeyError, TypeError):
            self.state |= {"links": "", "nodes": ""}
        self._read()

    @property
    def graph(self) -> Graph:
        """The graph that the form now shows."""
        if isinstance(self._outcome, Exception):
            cause = getattr(self._outcome, "text", self._outcome)
            raise ValueError(f"The form holds no graph yet. {cause}") from None
        return self._outcome

    @property
    def has_graph(self) -> bool:
        return isinstance(self._outcome, Graph)

    @property
    def is_example(self) -> bool:
        return self.state["links"] == EXAMPLE

    @property
    def arguments(self) -> dict[str, Any]:
        """Those of `read_graph` that the menus and the options give."""
        found = {"directed": True} if self.state["directed"] else {}
        for question in self.state["asked"]:
            if question["answer"] is not None:
                found |= question["readings"][question["answer"]][0]
        return found | {
            name: _literal(text) for name, text in self.state["options"].items() if text
        }

    def choose_file(self, role: str, text: str, refusal: Exception | None = None) -> None:
        """What was settled about the last file does not carry over to this one. The label does."""
        state, text = self.state, text.strip().strip('"')  # Windows quotes a path
        stale = OF_NODES if role == "nodes" else set(OPTIONS)
        if text != state[role]:
            state["options"] = {k: v for k, v in state["options"].items() if k not in stale}
            state["asked"] = [
                question
                for question in state["asked"]
                if role == "nodes" and not any(stale & set(r[0]) for r in question["readings"])
            ]
        state["label"] = None if self.is_example else state["label"]
        state |= {other: "" for other in ("links", "nodes") if state[other] == EXAMPLE}
        state[role], self._reader = text, None
        self._changed(refusal)

    def answer(self, place: int, choice: int | None) -> None:
        """Answer a question. Those after it may no longer arise."""
        del self.state["asked"][place + 1 :]
        self.state["asked"][place]["answer"] = choice
        self._changed()

    def _choose(self, **choices: Any) -> None:
        self.state |= choices
        self._changed()

    def _start_again(self, state: dict[str, Any]) -> None:
        self.state, self._reader = state, None
        self._changed()

    def _changed(self, refusal: Exception | None = None) -> None:
        self._outcome = refusal or ValueError("Reading…")
        self._on_change()
        self.status.value = parts.page("<p>Reading…</p>")
        self._read(refusal)
        try:
            if self.state != _example() or MEMORY.exists():
                MEMORY.parent.mkdir(exist_ok=True)
                MEMORY.write_text(json.dumps(self.state), encoding="utf-8")
        except OSError as error:
            self.status.value += parts.page(parts.alert("A restart will forget this form.", error))
        self._on_change()

    def _read(self, refusal: Exception | None = None) -> None:
        asked = self.state["asked"] = [q for q in self.state["asked"] if q["answer"] is not None]
        try:
            self._outcome = refusal or self._read_files()
        except Exception as error:  # JupyterLab would hide it
            self._outcome = error
        if isinstance(question := self._outcome, Question) and question.readings:
            readings = [list(reading) for reading in question.readings]
            asked.append({"text": question.text, "readings": readings, "answer": None})
        self._is_filling = True
        self._fill()
        self._is_filling = False

    def _read_files(self) -> Graph:
        links, nodes, label = (self.state[key] for key in ("links", "nodes", "label"))
        if not links:
            raise ValueError("Choose a file of links.")
        if self._reader is None:
            self._reader = Reader(*example_files() if self.is_example else (links, nodes or None))
        try:
            return self._reader.read(label=label, **self.arguments)
        except ValueError:
            if label is None or label in self._reader.node_columns:
                raise
            graph = self._reader.read(**self.arguments)  # perhaps these files lack that column
            if label in self._reader.node_columns:
                raise
            return graph

    def _make_widgets(self) -> None:
        def follow(widget: Any, action: Callable[[Any], Any]) -> Any:
            widget.observe(lambda change: None if self._is_filling else action(change.new), "value")
            return widget

        def file_row(role: str, hint: str) -> tuple[widgets.Text, Uploader]:
            box = widgets.Text(description=role.title(), placeholder=hint, **WIDE)
            box.continuous_update = False
            follow(box, lambda text: self.choose_file(role, text))
            return box, Uploader(role, lambda text, fault: self.choose_file(role, text, fault))

        def option(name: str) -> widgets.Combobox:
            box = widgets.Combobox(
                description=name, placeholder="automatic", layout={"width": "98%"}
            )
            box.continuous_update = False
            return follow(
                box, lambda text: self._choose(options=self.state["options"] | {name: text})
            )

        self._follow = follow
        self.links, self.upload_links = file_row("links", "upload a file, or type its name")
        self.nodes, self.upload_nodes = file_row("nodes", "optional: a row for each node")
        self.label = widgets.Dropdown(description="Predict")
        follow(self.label, lambda label: self._choose(label=label))
        self.directed = widgets.Checkbox(description="Links have a direction", indent=False, **WIDE)
        follow(self.directed, lambda is_on: self._choose(directed=is_on))
        self.options = {name: option(name) for name in OPTIONS}
        columns = {"grid_template_columns": "repeat(3, minmax(0, 1fr))"}
        more = widgets.Accordion([widgets.GridBox([*self.options.values()], layout=columns)])
        more.set_title(0, "More options")
        more.selected_index = None
        self.questions, self.status = widgets.VBox(), widgets.HTML()
        self.menus: list[widgets.Dropdown] = []
        self.again = parts.button("Read again", lambda: self._start_again(self.state))
        self.example = parts.button("Use the example", lambda: self._start_again(_example()))
        rows = [
            widgets.HBox([self.links, self.upload_links]),
            widgets.HBox([self.nodes, self.upload_nodes]),
            widgets.HBox([self.label, self.directed, self.again, self.example]),
        ]
        self.box = widgets.VBox([*rows, self.questions, more, self.status])

    def _fill(self) -> None:
        """Show the state. The label stays chosen while a file is refused, or lacks that column."""
        state, reader, label = self.state, self._reader, self.state["label"]
        self.links.value, self.nodes.value = state["links"], state["nodes"]
        self.directed.value = state["directed"]
        headings = reader.node_columns if reader else []
        if isinstance(self._outcome, Graph):
            label = self._outcome.origin.get("label")
        menu = dict.fromkeys([*headings, *[label] * (label is not None)])
        self.label.options = [NO_LABEL, *((str(heading), heading) for heading in menu)]
        self.label.value = label
        of_links = reader.link_columns if reader else []
        offers = dict.fromkeys(["source", "target", "weight", "time"], of_links)
        offers |= dict.fromkeys(["sides", "node_id", "attributes"], headings) | {
            "layout": [*LAYOUTS]
        }
        for name, box in self.options.items():
            box.value = state["options"].get(name, "")
            box.options = [*map(str, offers.get(name, []))]
        self.menus = [
            self._menu(place, **question) for place, question in enumerate(state["asked"])
        ]
        texts = [widgets.HTML(parts.page(as_html(question["text"]))) for question in state["asked"]]
        self.questions.children = [w for pair in zip(texts, self.menus, strict=True) for w in pair]
        self.status.value = parts.page(self._summary())

    def _menu(self, place: int, text: str, readings: list[Any], answer: int | None) -> Any:
        choices = [(str(Reading(*reading)), number) for number, reading in enumerate(readings)]
        menu = widgets.Dropdown(options=[("Choose…", -1), *choices], description="Answer", **WIDE)
        menu.value = -1 if answer is None else answer
        return self._follow(menu, lambda choice: self.answer(place, None if choice < 0 else choice))

    def _summary(self) -> str:
        if isinstance(self._outcome, Question) and self._outcome.readings:
            return parts.alert("Not read yet.", "Answer the question above.")
        if isinstance(self._outcome, Exception):
            hint = " Each name= is a field under More options." * ("=" in str(self._outcome))
            return parts.alert("Not read.", f"{self._outcome}{hint}")
        given = {"nodes": self.state["nodes"] or None, "label": self.label.value}
        given = {name: value for name, value in given.items() if value is not None} | self.arguments
        arguments = "".join(f", {name}={value!r}" for name, value in given.items())
        code = f"graph = read_graph({self.state['links']!r}{arguments})"
        return summary_html(self._outcome) + f"<code>{as_html(code)}</code>" * (not self.is_example)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        box = widgets.VBox([self.box]).add_class("linklab-app")
        return parts.bundle(box, self.upload_links, self.status.value, str(self._outcome))


def _literal(text: str) -> Any:
    """What was typed in a field: None, 2 or ["a", "b"] as in Python, and anything else as text."""
    with suppress(ValueError, SyntaxError):
        return literal_eval(text)
    return text.replace(r"\t", "\t")
