"""The linklab command. Heavy imports wait until they are needed, so that --help is instant."""

import argparse
import io
import os
import sys
from pathlib import Path

from linklab.coursework.commands import add_commands

USAGE = """linklab [FOLDER] [--no-open] [--install-from URL] [JupyterLab's options]
       linklab assign NAME [--roster ROSTER] --out FOLDER
       linklab grade NAME SUBMISSIONS --roster ROSTER --out FOLDER"""


def main(arguments: list[str] | None = None) -> int:
    """Run the command and return its exit status."""
    _print_any_name()
    options = _parse(sys.argv[1:] if arguments is None else arguments)
    try:
        return options.run(options)
    except (ValueError, OSError) as error:
        print(f"linklab: {_explain(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("linklab: interrupted. Run the same command to carry on.", file=sys.stderr)
        return 130


def _print_any_name() -> None:
    """Windows gives redirected output a code page that lacks most of the world's letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _explain(error: Exception) -> str:
    if isinstance(error, PermissionError) and error.filename:
        return (
            f"Cannot use {error.filename2 or error.filename}. If it is open in Excel or another "
            "program, close it; otherwise check its permissions. Then run the same command again."
        )
    return str(error)


def _parse(arguments: list[str]) -> argparse.Namespace:
    coursework = argparse.ArgumentParser("linklab")
    commands = coursework.add_subparsers()
    add_commands(commands)
    if arguments and arguments[0] in commands.choices:
        return coursework.parse_args(arguments)

    parser = argparse.ArgumentParser(
        "linklab",
        USAGE,
        "Copy the lessons to FOLDER (default: my-lessons), or update the copies there and keep "
        "your work, and open JupyterLab. Other options, such as --port, go to JupyterLab.",
        "For coursework, see linklab assign --help and linklab grade --help.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--no-open", action="store_true", help="only copy or update the lessons")
    add(
        "--install-from",
        metavar="URL",
        help="only write copies for Colab, whose first cell installs Link Lab from this URL",
    )
    options, others = parser.parse_known_args(arguments)
    folders, options.for_lab = _split_off_folders(others)
    if len(folders) > 1:
        parser.error(f"expected one folder, not {' and '.join(folders)}")
    options.no_open |= options.install_from is not None
    if options.no_open and options.for_lab:
        parser.error(f"JupyterLab is not opened, so nothing takes {' '.join(options.for_lab)}")
    options.folder, options.run = Path(*folders or ["my-lessons"]), _start
    return options


def _split_off_folders(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Tell a folder from an option's value: `--port 9000 mine`, but `--no-browser mine`."""
    folders: list[str] = []
    for_lab: list[str] = []
    for previous, argument in zip(["", *arguments], arguments, strict=False):
        is_for_lab = argument.startswith("-") or _takes_value(previous)
        (for_lab if is_for_lab else folders).append(argument)
    return folders, for_lab


def _takes_value(option: str) -> bool:
    if not option.startswith("-") or "=" in option:
        return False
    from jupyter_server.serverapp import flags
    from jupyterlab.labapp import LabApp

    return option.lstrip("-") not in {*flags, *LabApp.flags}


def _start(options: argparse.Namespace) -> int:
    from linklab.copies.folder import FAILED, FIRST_LESSON, describe, update_folder
    from linklab.copies.lab import run_lab

    folder = options.folder.expanduser().resolve()
    done = update_folder(folder, options.install_from)
    print(describe(folder, done), flush=True)
    if options.no_open or "JUPYTERHUB_USER" in os.environ or "JUPYTERHUB_API_URL" in os.environ:
        print(f"Begin with {FIRST_LESSON}.")
        return int(FAILED in done)
    return run_lab(folder, FIRST_LESSON, options.for_lab)
