"""A result's network, in which a click asks why a node got its label or its best new link."""

from typing import cast

import ipywidgets as widgets
from matplotlib.figure import Figure

from helpers.completion.result import Completion
from helpers.core.summary import as_html
from helpers.explorers import Nodes
from helpers.explorers.pointer import Pointer
from helpers.explorers.view import Picture
from helpers.plots import Network
from helpers.plots.layouts import sample_nodes
from helpers.plots.predictions import prediction_figure, surroundings_figure
from helpers.plots.style import pixels, to_png
from helpers.plots.targets import targets
from linklab.lessons.your_own_graph import parts

CLICK = Nodes("see why")


class Why:
    """The network, a box for any node's name, and the explanation last asked for."""

    def __init__(self, result: Completion) -> None:
        self.result, self.nodes = result, sample_nodes(result.given)
        self.figure = prediction_figure(result)
        self.network = cast(Network, targets(self.figure)[0])
        self.network.explain = self._tip
        self.pointer = Pointer(self.figure)
        self.picture = Picture(
            value=_png(self.figure),
            alt="Your graph, with rings round predicted labels and dashes for suggested links.",
            hint="Point at a node, or use the arrow keys. Click it, or press Enter, to see why.",
        )
        self.picture.on_msg(lambda _, message, __: self.handle(**message))
        self.name = widgets.Text(description="Explain", placeholder="or type any node's name")
        self.name.continuous_update = False
        self.name.observe(lambda change: self.explain(change.new.strip()), "value")
        self.evidence, self.words = Picture(), widgets.HTML()
        parts.set_shown(self.evidence, False)
        self.box = widgets.VBox([self.picture, self.name, self.evidence, self.words])

    def handle(self, type: str, x: float | None = None, y: float = 0, key: str = "") -> None:
        """Act on an event from the page, at shares x and y of the picture."""
        if x is not None:
            self.pointer.move(x * self.figure.bbox.width, (1 - y) * self.figure.bbox.height)
        self.pointer.press(key)
        self.picture.send(self.pointer.answer())
        if type == "click" and (place := self.pointer.pick(CLICK)) is not None:
            self.name.value = str(self.result.given.node_names[self.nodes[place]])

    def explain(self, name: str) -> None:
        """Show the evidence for a node's label or, with no labels, for its likeliest new link."""
        parts.set_shown(self.evidence, False)
        self.words.value = parts.page("<p>Weighing the evidence…</p>") if name else ""
        if not name:
            return
        try:
            best = self.result.recommend(name, k=5)
            ends = [name] if self.result.record["classifier"] else [name, *best["target"][:1]]
            self.evidence.value = _png(surroundings_figure(self.result, *ends))
            about = self.result.explain(*ends).attrs["about"]
        except Exception as error:  # JupyterLab would hide it
            self.words.value = parts.page(parts.alert("Not explained.", error))
            return
        parts.set_shown(self.evidence, True)
        others = ", ".join(map(str, best.get("target_name", best["target"]))) or "none"
        self.words.value = parts.page(
            f"<p>{as_html(f'{about}. Likeliest new links: {others}.')}</p>"
        )

    def _tip(self, place: int) -> str:
        row = self.result.labels.iloc[self.nodes[place]]
        if row["known"] or not self.result.graph.known[self.nodes[place]]:
            return "Its label was given." if row["known"] else "It has no label."
        return f"Predicted with a confidence of {row['confidence']:.2f}."


def _png(figure: Figure) -> bytes:
    figure.canvas.draw()
    return to_png(pixels(figure), compression=3)
