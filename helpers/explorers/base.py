"""Explorer, the one class that turns controls and a drawing into a live picture."""

from threading import Lock
from typing import Any

import numpy as np
from ipywidgets import Button
from matplotlib.figure import Figure
from threadpoolctl import ThreadpoolController

from helpers.core.checks import check_count
from helpers.explorers.controls import Choice, Slider, sketch
from helpers.explorers.edits import Nodes, Pairs
from helpers.explorers.graphs import Data
from helpers.explorers.plugins import Blank, as_code, guard, redefined, when_redefined
from helpers.explorers.pointer import Pointer
from helpers.explorers.view import View, rounded
from helpers.plots.frames import Frames
from helpers.plots.style import new_figure, styled, to_png
from helpers.plots.targets import targets


class Explorer:
    """A picture under sliders. A subclass names its controls, and writes `build` and `draw`.

    Any control, click, plug-in, `graph` and `seed` can be given as a keyword, here or to `set`.
    """

    alt = ""  # what the picture shows, for a reader who cannot see it
    height = 3.6  # inches
    controls: dict[str, Slider | Choice] = {}
    clicks: dict[str, Nodes | Pairs] = {}  # the settings that clicking edits
    plugins: dict[str, Any] = {}  # what a student may replace with their own, and the defaults
    data: Data | None = None  # set it to take `graph=`, which arrives as `self.graph`
    play = ""  # the control through which a Play button steps
    main = ""  # the control that matters most: the first, unless another is named

    def build(self, figure: Figure) -> None:
        """Make the axes and the artists. It runs again for a new graph or plug-in."""
        raise NotImplementedError

    def draw(self, *args: Any, **settings: Any) -> dict[str, Any]:
        """Update the artists, given every setting by keyword. Return the key numbers by name.

        To say something under the picture, set `self.note`.
        """
        raise NotImplementedError

    def __init__(self, **settings: Any) -> None:
        self.main = self.main or next(iter(self.controls), "")
        self._defaults = self.plugins | ({"graph": self.data.default} if self.data else {})
        values = {name: control.value for name, control in self.controls.items()}
        edits = dict.fromkeys(self.clicks, ())
        self.settings: dict[str, Any] = values | {"seed": 0} | edits | self._defaults
        self.graph: Any = None
        self.numbers: dict[str, Any] = {}
        self.error = self.note = self._graph_note = ""
        self._guarded: dict[str, Any] = {}
        self._blank: set[str] = set()
        self._drawing, self._is_stale, self._is_built = Lock(), False, False
        self._threads = ThreadpoolController()
        self._accept(self._defaults | settings)
        self._opening = dict(self.settings)
        self._make_widgets()
        self.set(**self._opening)

    def set(self, **settings: Any) -> None:
        """Change some settings, and redraw once."""
        self._accept(settings)
        for name in settings.keys() & self.widgets.keys():
            self.widgets[name].value = self.settings[name]
        self._refresh()

    def is_own(self, name: str) -> bool:
        """Whether a plug-in, or the graph, is the user's own."""
        return not _same(self.settings[name], self._defaults[name]) and name not in self._blank

    @property
    def code(self) -> str:
        """The line of code that opens this explorer as it now stands."""
        arguments = []
        for name, value in self.settings.items():
            if name in self._defaults:
                arguments += [f"{name}={as_code(value)}"] * (not _same(value, self._defaults[name]))
            elif name in self.clicks:
                arguments += [f"{name}={list(value)}"] * bool(value)
            elif name not in self._replaced():
                arguments += [f"{name}={value!r}"]
        return f"{type(self).__name__}({', '.join(arguments)})"

    def _replaced(self) -> dict[str, str]:
        """The controls that have given way to something of the user's, and its name."""
        rivals = {name: control.replaced_by for name, control in self.controls.items()}
        return {k: as_code(self.settings[v]) for k, v in rivals.items() if v and self.is_own(v)}

    def _accept(self, settings: dict[str, Any]) -> None:
        """Check every setting before taking any."""
        if unknown := settings.keys() - self.settings.keys():
            choices = ", ".join(self.settings)
            raise TypeError(
                f"{type(self).__name__} has no {min(unknown)!r}. Choose from: {choices}."
            )
        swapped = {
            name
            for name in settings.keys() & self._defaults.keys()
            if name not in self._guarded or not _same(settings[name], self.settings[name])
        }
        graph, note, accepted = self.graph, self._graph_note, {}
        if self.data and "graph" in swapped:
            if settings["graph"] is None:
                settings = settings | {"graph": self.data.default}
            graph, note = self.data.load(settings["graph"])
            accepted = dict.fromkeys(self.clicks, ())  # they were another graph's nodes
        for name, value in settings.items():
            accepted[name] = value = value.item() if isinstance(value, np.generic) else value
            if name == "seed":
                check_count("seed", value, 0, 2**31)
            elif edit := self.clicks.get(name):
                n_nodes = graph.n_nodes if self.data and graph else None
                accepted[name] = edit.accept(name, value, n_nodes)
            elif control := self.controls.get(name):
                control.check(name, value)
                accepted[name] = next((stop for stop in control.options if stop == value), value)
        self.settings.update(accepted)
        self.graph, self._graph_note = graph, note
        for name in swapped:
            value = self.settings[name]
            is_default = _same(value, self._defaults[name])
            self._guarded[name] = value if is_default else guard(value, name)
            self._blank.discard(name)
            self._is_built = False

    def _refresh(self) -> None:
        """Moves that arrive during a drawing, from any thread, merge into one more drawing."""
        self._is_stale = True
        while self._is_stale and self._drawing.acquire(blocking=False):
            try:
                self._is_stale = False
                # Spare BLAS threads gain nothing on small graphs, and spin on the browser's core.
                with self._threads.limit(limits=1):
                    self._redraw()
            finally:
                self._drawing.release()

    @styled
    def _redraw(self) -> None:
        for name in self.plugins:
            if newer := redefined(self._guarded[name]):
                if self._opening[name] is self.settings[name]:
                    self._opening[name] = newer
                self._accept({name: newer})
        if not self._is_built:
            self._rebuild()
        self.error = self.note = ""
        try:
            self.numbers = self._draw_without_blanks()
            self._pixels = self._frames.next()
        except Exception as error:  # JupyterLab would hide it, and the picture would just freeze
            self.numbers, self.error = {}, f"{type(error).__name__}: {error}"
            if not self._pixels.size:  # else the last good picture stays
                self._pixels = self._frames.next()
        blank = "{} is still blank, so this shows the built-in version."
        blanks = [blank.format(self.settings[name].__name__) for name in sorted(self._blank)]
        self.note = " ".join(filter(None, [*blanks, self._graph_note, self.note]))
        self.image.value, self.image.hint = to_png(self._pixels, compression=1), self._hint()
        self._view.replace(self._replaced())
        self._view.write(self.error, self.note, self.numbers, self.code)
        if self.pointer.target:  # the sum in hand has changed
            self.image.send(self.pointer.answer())

    def _rebuild(self) -> None:
        self.figure = new_figure(self.height)
        self.build(self.figure)
        self._frames, self._pixels = Frames(self.figure), np.empty(0)
        self.pointer, self._is_built = Pointer(self.figure), True
        if self.data and self.graph:
            shown = self.graph.display_names
            for target in targets(self.figure):
                if target.who is None:
                    target.who = self.graph.node_names if shown is None else shown

    def _draw_without_blanks(self) -> dict[str, Any]:
        plugins = {k: v if k in self._blank else self._guarded[k] for k, v in self.plugins.items()}
        settings = {k: v for k, v in self.settings.items() if k not in self._defaults}
        try:
            return self.draw(**settings, **plugins)
        except Blank as blank:
            self._blank.add(name := blank.args[0])
            when_redefined(self._guarded[name], self._refresh)
            self._rebuild()
            return self._draw_without_blanks()

    def _make_widgets(self) -> None:
        self.new_seed = Button(description="New seed", icon="random")
        self.new_seed.on_click(lambda _: self._reseed())
        self.reset = Button(description="Reset", icon="undo")
        self.reset.on_click(lambda _: self._reset())
        self.play_button = Button(description="Play", icon="play")
        self.play_button.on_click(lambda _: self._step(starting=True))
        buttons = [*[self.play_button] * bool(self.play), self.new_seed, self.reset]
        self._view = View(self.controls, self.clicks, self.alt, buttons)
        self.widgets, self.image, self.tool = (
            self._view.widgets,
            self._view.picture,
            self._view.tool,
        )
        for name, widget in self.widgets.items():
            widget.observe(lambda change, name=name: self._moved(name, change.new), "value")
        self.tool.observe(lambda _: setattr(self.image, "hint", self._hint()), "value")
        self.image.on_msg(lambda _, message, __: self.handle(**message))

    def _moved(self, name: str, value: Any) -> None:
        """Follow a control without writing to it, which would pull its handle out of a drag."""
        value = round(value, 9) if isinstance(value, float) else value
        if value != self.settings[name]:  # equal when `set` moved the control
            self._accept({name: value})
            self._refresh()

    def _reseed(self) -> None:
        """A new seed makes a new graph, unless one was given. The old one's clicks go with it."""
        stale = () if self.data and self.graph is not None else self.clicks
        self.set(seed=self.settings["seed"] + 1, **dict.fromkeys(stale, ()))

    def _reset(self) -> None:
        self._set_playing(False)
        self.pointer.press("Escape")
        self.set(**self._opening)
        self.image.send(self.pointer.answer())

    def _step(self, starting: bool = False) -> None:
        """Play or pause, if `starting`. While playing, take one step and ask to be woken."""
        if (self.play_button.description == "Pause") == starting:
            return self._set_playing(False)
        stops = list(self.controls[self.play].options)
        ahead = [stop for stop in stops if stop > self.settings[self.play]]
        if ahead or starting:
            self.set(**{self.play: (ahead or stops)[0]})
        self._set_playing(len(ahead or stops * starting) > 1 and not self.error)
        return self.image.send({"wake": min(600, 8000 // len(stops))})

    def _set_playing(self, is_playing: bool) -> None:
        self.play_button.description = "Pause" if is_playing else "Play"
        self.play_button.icon = self.play_button.description.lower()

    def handle(self, type: str, x: float | None = None, y: float = 0, key: str = "") -> str:
        """Act on an event from the page, at shares x and y of the picture. Return the tip."""
        if type == "step":
            self._step()
            return ""
        name = self.tool.value
        if x is not None:
            width, height = self.figure.bbox.size
            self.pointer.move(x * width, (1 - y) * height, isinstance(self.clicks.get(name), Pairs))
        if type == "key":
            self.pointer.press(key)
        if type == "click" and name and (item := self.pointer.pick(self.clicks[name])) is not None:
            listed = self.settings[name]
            self.set(
                **{name: [i for i in listed if i != item] if item in listed else [*listed, item]}
            )
        self.image.send(answer := self.pointer.answer())
        return answer["text"]

    def _hint(self) -> str:
        kinds = {target.noun for target in targets(self.figure)}
        if not kinds:
            return ""
        hint = f"Point at {' or '.join(sorted(kinds, reverse=True))}, or use the arrow keys."
        if edit := self.clicks.get(self.tool.value):
            pair = "two nodes" if "a node" in kinds else "a cell"
            what = "a node" if isinstance(edit, Nodes) else pair
            hint += f" Click {what}, or press Enter, to {edit.action}."
        return hint

    def __repr__(self) -> str:
        numbers = [f"{name}: {rounded(value)}" for name, value in self.numbers.items()]
        return "\n".join(filter(None, [self.code, self.error, self.note, *numbers]))

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        controls = sketch(self.controls, self.settings | self._replaced())
        return self._view.bundle(np.vstack([controls, self._pixels]), repr(self))


def _same(first: Any, second: Any) -> bool:
    return first is second or (isinstance(first, str) and first == second)
