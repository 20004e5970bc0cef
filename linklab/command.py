"""The linklab command. Heavy imports wait until they are needed, so that --help is instant."""

import argparse
import os
import sys
from importlib.util import find_spec
from pathlib import Path

USAGE = """linklab [FOLDER] [--no-open]
       linklab assign NAME [--roster ROSTER] --out FOLDER
       linklab grade NAME SUBMISSIONS --roster ROSTER --out FOLDER"""


def main(arguments: list[str] | None = None) -> int:
    """Run the command and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    action = arguments[0] if arguments[:1] in (["assign"], ["grade"]) else None
    parser = _coursework_parser(action) if action else _lessons_parser()
    options = vars(parser.parse_args(arguments[1:] if action else arguments))
    try:
        if action is None:
            from linklab.copies.folder import start

            return start(**options)
        if find_spec("nbgrader") is None:
            raise ValueError(
                f"{action} needs nbgrader. In the Link Lab checkout, run: "
                'python -m pip install ".[instructor]"'
            )
        if action == "assign":
            from linklab.coursework.handouts import assign

            print(assign(**options))
        else:
            from linklab.coursework.grading import grade

            print(grade(**options))
    except (ValueError, OSError) as error:
        print(f"linklab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("linklab: interrupted. Run the same command to carry on.", file=sys.stderr)
        return 130
    return 0


def _lessons_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "linklab",
        USAGE,
        "Copy the lessons to a folder, keeping every file already there, and open JupyterLab.",
        "For coursework, see linklab assign --help and linklab grade --help.",
    )
    add = parser.add_argument
    add("folder", metavar="FOLDER", nargs="?", type=Path, help="default: my-lessons")
    add("--no-open", dest="open_lab", action="store_false", help="only copy the lessons")
    return parser


def _coursework_parser(action: str) -> argparse.ArgumentParser:
    description = {
        "assign": "Write one handout for the class or, with a roster, one for each student.",
        "grade": "Grade submissions; run it again to resume, or to merge marks.csv. This runs "
        "students' code with your permissions: it is not a sandbox (see docs/teaching.md).",
    }
    parser = argparse.ArgumentParser(f"linklab {action}", description=description[action])
    add = parser.add_argument
    add("name", metavar="NAME", help="generator, classification, links, icclp, or a notebook")
    add("--roster", type=Path, required=action == "grade", help="the class list, CSV or xlsx")
    add("--id-column", metavar="COLUMN", help="the roster's column of the ids that students know")
    add("--out", metavar="FOLDER", type=Path, required=True, help="where to write")
    if action == "grade":
        add("submissions", metavar="SUBMISSIONS", type=Path, help="a folder or a zip")
        for option, unit, default, meaning in [
            ("--time-limit", "SECONDS", 20, "processor time for one cell"),
            ("--memory-limit", "MB", 2000, "memory for one submission"),
            ("--jobs", "N", min(os.cpu_count() or 1, 4), "submissions graded at once"),
        ]:
            meaning += f" (default: {default})"
            add(option, metavar=unit, type=_positive, default=default, help=meaning)
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number, 1 or more, not {text!r}")
    return int(text)
