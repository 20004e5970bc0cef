"""Progress bars for long work."""

import os
import sys
from collections.abc import Iterable, Iterator
from html import escape
from multiprocessing import current_process
from operator import length_hint
from threading import Event, Thread
from typing import Any, ClassVar, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def is_quiet() -> bool:
    """Whether LINKLAB_QUIET silences progress, as it does in tests and in grading."""
    return os.environ.get("LINKLAB_QUIET", "0") not in ("", "0")


def has_reader() -> bool:
    """Whether a person is running a notebook's cell. A program that runs one takes no typing."""
    request = getattr(_shell(), "parent_header", {})
    return request.get("content", {}).get("allow_stdin", False)


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """Yield the items, with a bar that appears once the work has taken a second."""
    if is_quiet() or current_process().name != "MainProcess":
        return items
    if has_reader():
        CellBar.current = CellBar.current or CellBar()
        return CellBar.current.follow(items, description, total or length_hint(items))
    if hasattr(_shell(), "kernel") or length_hint(items, 2) < 2:  # one step has no progress to show
        return items
    return tqdm(items, description, total=total, delay=1, leave=False)


class CellBar:
    """One bar for all the loops of a notebook's cell, however short each is. It leaves no trace."""

    current: ClassVar["CellBar | None"] = None

    def __init__(self) -> None:
        self.loops: dict[object, tuple[str, int, int]] = {}  # the outermost comes first
        self.is_over, self.thread = Event(), Thread(target=self._show, daemon=True)
        _shell().events.register("post_run_cell", self._finish)
        self.thread.start()

    def follow(self, items: Iterable[Item], description: str, total: int) -> Iterator[Item]:
        self.loops[loop := object()] = description, 0, total
        try:
            for done, item in enumerate(items, 1):
                yield item
                self.loops[loop] = description, done, total
        finally:
            del self.loops[loop]

    def _show(self) -> None:
        from IPython.display import DisplayHandle

        handle, is_shown = DisplayHandle(), False
        while not self.is_over.wait(0.25 if is_shown else 1):
            text, done, total = next(iter(self.loops.copy().values()), ("Working", 0, 0))
            value = f'value="{done / total}"' if total else ""
            count = f": {done} of {total}" if total else ""
            html = f"<label><progress {value}></progress> {escape(text)}{count}</label>"
            (handle.update if is_shown else handle.display)({"text/html": html}, raw=True)
            is_shown = True
        if is_shown:
            handle.update({"text/html": ""}, raw=True)

    def _finish(self, _: Any) -> None:
        _shell().events.unregister("post_run_cell", self._finish)
        CellBar.current = None
        self.is_over.set()
        self.thread.join()


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
