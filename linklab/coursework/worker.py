"""The process in which one submission runs: a cell comes in on each line, its outcome goes out.

It is an IPython shell with no Jupyter kernel round it, which starts several times faster.
"""

import builtins
import contextlib
import getpass
import io
import json
import os
import re
import signal
import sys
from ast import Expr, Expression, parse, unparse
from base64 import b64encode
from numbers import Real
from queue import SimpleQueue
from threading import Thread
from typing import Any, TextIO

from IPython.core.displaypub import CapturingDisplayPublisher
from IPython.core.formatters import format_display_data
from IPython.core.interactiveshell import InteractiveShell

import helpers  # noqa: F401  (once confined, the process may not search a checkout for it)
from linklab.coursework.confinement import confine

MAX_FIGURES = 12  # from one cell
MAX_PRINTED = 10_000  # characters from one cell
MAX_PROMPTS = 20  # answered in one cell, so that a loop round input() ends


class Printed(io.StringIO):
    """Keeps the beginning of what is printed."""

    def write(self, text: str) -> int:
        super().write(text[: max(MAX_PRINTED - self.tell(), 0)])
        return len(text)


class Session:
    """The student's variables and, apart from them, those that the tests rely on."""

    def __init__(self) -> None:
        self.shell = shell = InteractiveShell.instance(history_length=0)
        self.displayed: list[dict] = []
        shell.displayhook.write_output_prompt = lambda: None  # type: ignore[method-assign]
        shell.displayhook.write_format_data = lambda *_, **__: None  # type: ignore[method-assign]
        shell.display_pub = CapturingDisplayPublisher()
        shell.display_pub.outputs = self.displayed
        # A leftover "!pip install" must not change the Python that grades everybody else.
        shell.system = shell.showtraceback = lambda *_, **__: None  # type: ignore[method-assign]
        for magic in ["pip", "conda", "mamba", "micromamba", "uv", "matplotlib"]:
            shell.register_magic_function(lambda _: None, magic_name=magic)
        getpass.getpass = input  # type: ignore[assignment]
        self.private: dict[str, Any] = {}
        self.left_by_tests: dict[str, Any] = {}

    def own(self, code: str) -> dict:
        """Run a student's cell, and collect what it draws and prints."""
        self.displayed.clear()
        results = []
        for piece in self.pieces(code):
            results.append(result := self.shell.run_cell(piece))
            if isinstance(result.error_in_exec, KeyboardInterrupt):
                break
        if "matplotlib_inline.backend_inline" in sys.modules:
            sys.modules["matplotlib_inline.backend_inline"].flush_figures()
        if isinstance(error := result.error_before_exec, SyntaxError):
            blank = len(code) - len(code.lstrip())  # IPython drops empty lines at the top
            return {"error": "SyntaxError", "line": (error.lineno or 1) + code[:blank].count("\n")}
        for each in reversed(results):
            each.raise_error()
        shown = [output["data"] for output in self.displayed]
        if not shown and result.result is not None:
            shown = [format_display_data(result.result)[0]]
        texts = [data.get("text/plain", "") for data in shown if "image/png" not in data]
        print(*texts, sep="\n")
        pngs = [data["image/png"] for data in shown if "image/png" in data][:MAX_FIGURES]
        return {
            "figures": [png if isinstance(png, str) else b64encode(png).decode() for png in pngs]
        }

    def pieces(self, code: str) -> list[str]:
        """A cell that asks for input runs a statement at a time: int(input()) stops only itself."""
        if re.search(r"\b(input|getpass)\s*\(", code):
            with contextlib.suppress(SyntaxError, ValueError):
                return list(map(unparse, parse(self.shell.transform_cell(code)).body)) or [code]
        return [code]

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
        sys.stdin = io.StringIO("\n" * MAX_PROMPTS)
        sys.stdout, sys.stderr = stdout, stderr = Printed(), Printed()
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
        printed = stdout.getvalue().rstrip() if role == "own" and not stdout.closed else ""
        warned = stderr.closed or bool(stderr.getvalue().strip())
        return {**outcome, "warned": warned, "printed": printed}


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
    if rules := json.loads(requests.readline()):
        confine(**rules)
    queue: SimpleQueue = SimpleQueue()
    Thread(target=listen, args=(requests, queue), daemon=True).start()
    session = Session()
    while True:
        print(json.dumps(session.run(*queue.get())), file=replies, flush=True)


if __name__ == "__main__":
    main()
