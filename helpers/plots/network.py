"""A drawing of a graph that is quick to update."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from helpers.plots.style import COLOURS, GREY, INK, MARKERS, legend_below, plain, short
from helpers.plots.targets import Target


class Network(Target):
    """Nodes with a colour and a shape for each class, and their links.

    Links come in three styles (`links`, `strong`, `dashed`), and nodes take three marks (`ring`,
    `cross`, `box`). The keywords say what each means, and `unknown` what a label of -1 means, as in
    `Network(axes, ["red", "blue"], cross="wrong")`. Only those given appear in the legend.
    """

    def __init__(
        self, axes: Axes, class_names: Iterable[Any], title: str = "", columns: int = 3, **key: str
    ) -> None:
        super().__init__(axes)
        self.class_names, self.key = [str(name) for name in class_names], key
        self.positions = np.empty((0, 2))
        self.room = 0.2 * np.sqrt(axes.bbox.width * axes.bbox.height)  # sets the nodes' size
        axes.set(xlim=(-0.06, 1.06), ylim=(-0.07, 1.07), title=plain(title))
        axes.set_axis_off()
        self.parts = {
            "links": self._line(color=GREY, linewidth=1),
            "strong": self._line(color=INK, linewidth=1.3),
            "dashed": self._line(color=COLOURS[5], linewidth=1.3, linestyle=(0, (3, 1.5))),
            "unknown": self._dots("o", "white", GREY),
        }
        self.classes = [
            # Past the eighth class the shapes shift by one, so no two classes look the same.
            self._dots(MARKERS[(i + i // 8) % 8], COLOURS[i % 8], "white", label=short(name))
            for i, name in enumerate(self.class_names)
        ]
        self.parts |= {"ring": self._dots("o", "none", INK), "cross": self._dots("X", INK, "white")}
        self.parts["box"] = self._dots("s", "none", COLOURS[7])
        for part, meaning in key.items():
            self.parts[part].set_label(plain(meaning))
        if columns:
            legend_below(axes, [*self.classes, *(self.parts[part] for part in key)], columns)

    def update(
        self,
        positions: Any,
        labels: Any,
        links: Any = (),
        *,
        strong: Any = (),
        dashed: Any = (),
        ring: Any = (),
        cross: Any = (),
        box: Any = (),
        names: Iterable[Any] = (),
        explain: Callable[[int], str] | None = None,
    ) -> None:
        """Links are pairs, marks are node numbers or masks, and `names` go inside the nodes.

        `explain(node)` gives the sum behind a node, for a reader who points at it.
        """
        positions, labels = np.asarray(positions, dtype=float), np.asarray(labels)
        span = np.ptp(positions, axis=0)
        centred = positions - positions.min(axis=0) - span / 2
        self.positions = places = 0.5 + centred / np.where(span > 0, span, 1)
        for text in list(self.axes.texts):
            text.remove()
        for (x, y), name, label in zip(places, names, labels, strict=False):
            colour = "white" if label in (0, 2, 5, 7) else INK
            self.axes.text(x, y, plain(name), color=colour, ha="center", va="center_baseline")
        size = 20 if self.axes.texts else float(np.clip(self.room / np.sqrt(len(places)), 2.5, 11))

        n_links = len(links) + len(strong) + len(dashed)
        styles = {"links": links, "strong": strong, "dashed": dashed}
        self.pairs = {part: np.asarray(pairs, int).reshape(-1, 2) for part, pairs in styles.items()}
        self.labels, self.explain = labels.astype(int), explain
        self.marked = {
            mark: np.arange(len(places))[np.asarray(nodes) if len(nodes) else []]
            for mark, nodes in {"ring": ring, "cross": cross, "box": box}.items()
        }
        for part, pairs in self.pairs.items():
            # One line broken by NaNs draws many times faster than a line for each link.
            ends = places[pairs]
            broken = np.concatenate([ends, np.full((len(ends), 1, 2), np.nan)], axis=1)
            self.parts[part].set_data(*broken.reshape(-1, 2).T)
            width = float(np.clip(12 / np.sqrt(n_links + 1), 0.2, 1.4))
            self.parts[part].set_linewidth(width if part == "links" else 1.2 * width)
        groups = [(dots, labels == i, size) for i, dots in enumerate(self.classes)]
        groups += [(self.parts["unknown"], labels < 0, size)]
        sizes = {"ring": 1.3 * size + 3, "cross": 0.8 * size + 2, "box": 1.3 * size + 6}
        groups += [(self.parts[mark], nodes, sizes[mark]) for mark, nodes in self.marked.items()]
        for dots, nodes, marker_size in groups:
            dots.set_data(*places[nodes].T)
            dots.set_markersize(marker_size)

    def spots(self) -> tuple[np.ndarray, np.ndarray]:
        return np.arange(len(self.positions)), self.axes.transData.transform(self.positions)

    def link_spots(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every link, and the pixel along it that is nearest to a point."""
        links = np.vstack(list(self.pairs.values()))
        start, end = self.spots()[1][links.T]
        along = ((point - start) * (end - start)).sum(1) / ((end - start) ** 2).sum(1).clip(1e-9)
        return links, start + along.clip(0, 1)[:, None] * (end - start)

    def describe(self, item: Any) -> str:
        if isinstance(item, tuple):
            return f"The link between {' and '.join(self._name(node) for node in item)}"
        links = np.vstack(list(self.pairs.values()))
        degree = len(np.unique(links[(links == item)[:, ::-1]]))
        is_named = 0 <= self.labels[item] < len(self.class_names)
        facts = [self.class_names[self.labels[item]] if is_named else self.key.get("unknown")]
        facts += [self.key.get(mark) for mark, nodes in self.marked.items() if item in nodes]
        facts += [f"{degree} link{'s' * (degree != 1)}"]
        who = f"{self._name(item)}: {', '.join(filter(None, facts))}"
        return f"{who}\n{self.explain(item)}" if self.explain else who

    def _name(self, node: int) -> str:
        return self.name("node", node, len(self.positions))

    def _line(self, **style: Any) -> Line2D:
        return self.axes.plot([], [], clip_on=False, in_layout=False, **style)[0]

    def _dots(self, marker: str, face: str, edge: str, **style: Any) -> Line2D:
        width = 0.5 if edge == "white" else 1
        return self._line(linestyle="", marker=marker, ms=8, mfc=face, mec=edge, mew=width, **style)
