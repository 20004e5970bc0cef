"""The process in which one submission runs: a cell comes in on each line, its outcome goes out.

It is an IPython shell with no Jupyter kernel round it, which starts several times faster.
"""

import builtins
import contextlib
import io
import json
import os
import signal
import sys
from ast import Expr, Expression, parse
from base64 import b64encode
from numbers import Real
from queue import SimpleQueue
from threading import Thread
from typing import Any, TextIO

from IPython.core.displaypub import CapturingDisplayPublisher
from IPython.core.formatters import format_display_data
from IPython.core.interactiveshell import InteractiveShell

MAX_FIGURES = 4  # from one cell


class Stderr(io.StringIO):
    """Keeps nothing, but notices a warning."""

    was_used = False

    def write(self, text: str) -> int:
        self.was_used |= bool(text.strip())
        return len(text)


class Session:
    """The student's variables and, apart from them, those that the tests rely on."""

    def __init__(self) -> None:
        self.shell = shell = InteractiveShell.instance(history_length=0)
        self.displayed: list[dict] = []
        shell.display_pub = CapturingDisplayPublisher()
        shell.display_pub.outputs = self.displayed
        # A leftover "!pip install" must not change the Python that grades everybody else.
        shell.system = shell.showtraceback = lambda *_, **__: None  # type: ignore[method-assign]
        for magic in ["pip", "conda", "mamba", "micromamba", "uv", "matplotlib"]:
            shell.register_magic_function(lambda _: None, magic_name=magic)
        self.private: dict[str, Any] = {}
        self.left_by_tests: dict[str, Any] = {}

    def own(self, code: str) -> dict:
        """Run a student's cell, and collect the figures that it draws."""
        self.displayed.clear()
        result = self.shell.run_cell(code)
        if "matplotlib_inline.backend_inline" in sys.modules:
            sys.modules["matplotlib_inline.backend_inline"].flush_figures()
        result.raise_error()
        shown = [output["data"] for output in self.displayed]
        if not shown and result.result is not None:
            shown = [format_display_data(result.result)[0]]
        pngs = [data["image/png"] for data in shown if "image/png" in data][:MAX_FIGURES]
        return {
            "figures": [png if isinstance(png, str) else b64encode(png).decode() for png in pngs]
        }

    def ours(self, code: str, is_private: bool) -> dict:
        """Run our cell. A number on its last line is partial credit, and False is a failure."""
        theirs = {k: v for k, v in self.shell.user_ns.items() if not hasattr(builtins, k)}
        before = {**self.left_by_tests, **theirs, **self.private}
        scope = self.private if is_private else dict(before)
        tree = parse(self.shell.transform_cell(code))
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], Expr) else None
        scope["get_ipython"] = self.shell.get_ipython
        exec(compile(tree, "<test>", "exec"), scope)
        value: Any = None
        if isinstance(last, Expr):
            value = eval(compile(Expression(last.value), "<test>", "eval"), scope)
        self.left_by_tests.update(scope)
        value = value.item() if getattr(value, "size", None) == 1 else value  # a NumPy scalar
        is_points = isinstance(value, Real) and value is not True
        return {"points": float(value)} if is_points else {}

    def run(self, role: str, code: str) -> dict:
        sys.stderr = stderr = Stderr()
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            is_ours = role in ("private", "test")
            outcome = self.ours(code, role == "private") if is_ours else self.own(code)
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        except BaseException as error:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            # Only the standard kind of error is reported: a message could quote a hidden test.
            kinds = [kind.__name__ for kind in type(error).__mro__]
            outcome = {"error": next(kind for kind in kinds if hasattr(builtins, kind))}
        return {**outcome, "warned": stderr.was_used}


def listen(requests: TextIO, queue: SimpleQueue) -> None:
    """Pass on each request. When the grader has gone, even an endless loop ends."""
    with contextlib.suppress(OSError):
        for line in requests:
            queue.put(json.loads(line))
    os._exit(0)


def main() -> None:
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    for descriptor in (0, 1):  # the student's input() and print() must not reach the grader
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    queue: SimpleQueue = SimpleQueue()
    Thread(target=listen, args=(requests, queue), daemon=True).start()
    session = Session()
    while True:
        print(json.dumps(session.run(*queue.get())), file=replies, flush=True)


if __name__ == "__main__":
    main()
