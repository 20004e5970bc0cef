"""The assign and grade commands. Heavy imports wait until one runs, so that --help is instant."""

import argparse
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

NAMES = "generator, classification, links, icclp, forecast, project"


def add_commands(subparsers: Any) -> None:
    """Add both commands. `options.run(options)` carries one out and returns its exit status."""
    summary = "Write one handout for the class or, with a roster, one for each student."
    add = _add(subparsers, "assign", summary).add_argument
    add("--install-from", metavar="URL", help="begin with a cell that installs Link Lab, for Colab")
    add = _add(
        subparsers, "grade", "Grade submissions. Run it again to resume, or to merge marks.csv."
    ).add_argument
    add("submissions", metavar="SUBMISSIONS", type=Path, help="a folder or a zip")
    add("--column", metavar="COLUMN", help="the assignment's column in a Canvas gradebook")
    add("--trust", action="store_true", help="run students' code unconfined, with your permissions")
    for option, unit, default, meaning in [
        ("--time-limit", "SECONDS", 20, "processor time for one cell"),
        ("--memory-limit", "MB", 2000, "memory for one submission"),
        ("--jobs", "N", min(os.cpu_count() or 1, 4), "submissions graded at once"),
    ]:
        meaning += f" (default: {default})"
        add(option, metavar=unit, type=_positive, default=default, help=meaning)


def _add(subparsers: Any, action: str, summary: str) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(action, help=summary, description=summary)
    parser.set_defaults(run=_assign if action == "assign" else _grade)
    add = parser.add_argument
    add("name", metavar="NAME", help=NAMES + ", or a notebook")
    add("--roster", type=Path, required=action == "grade", help="the class list, CSV or xlsx")
    add("--id-column", metavar="COLUMN", help="the roster's column of the ids that students know")
    add("--out", metavar="FOLDER", type=Path, required=True, help="where to write")
    return parser


def _assign(options: argparse.Namespace) -> int:
    _require_extra("assign")
    from linklab.coursework.handouts import assign

    print(
        assign(options.name, options.out, options.roster, options.id_column, options.install_from)
    )
    return 0


def _grade(options: argparse.Namespace) -> int:
    _require_extra("grade")
    from linklab.coursework.grading import grade

    inputs = options.name, options.submissions, options.roster, options.out, options.id_column
    limits = options.time_limit, options.memory_limit, options.jobs
    print(grade(*inputs, *limits, options.column, options.trust))
    return 0


def _require_extra(action: str) -> None:
    if find_spec("nbgrader") is None:
        raise ValueError(
            f"{action} needs nbgrader. In the Link Lab checkout, run: "
            'python -m pip install ".[instructor]"'
        )


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number, 1 or more, not {text!r}")
    return int(text)
