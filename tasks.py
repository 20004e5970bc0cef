"""Set up Link Lab in .venv, and run it. This needs only Python, so it serves where make is absent.

py tasks.py lab [OPTIONS]       open the lessons; the options are those of `linklab`
py tasks.py test                lint, type-check and test the code and the lessons
py tasks.py python ARGUMENTS    run the environment's Python, with the test tools installed
"""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / os.environ.get("VENV", ".venv")
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LINTERS = [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"]]
PACKAGE_TESTS = ["--doctest-modules", "--doctest-glob=*.md", "tests", "helpers", "linklab"]
PACKAGE_TESTS += ["docs", "README.md"]
LESSON_TESTS = ["--nbval", "--nbval-current-env", "--nbval-cell-timeout=300"]


def run(*command: str | Path, cwd: Path | None = None) -> None:
    """Run a command to its end, and stop if it fails."""
    process = subprocess.Popen(command, cwd=cwd)
    # It gets Ctrl-C too, and may ask a question before it stops.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    if process.wait():
        sys.exit(process.returncode)


def set_up(with_tools: bool) -> None:
    """Install the pinned versions, unless that was done since they last changed."""
    stamps = [VENV / ".tools", VENV / ".course"] if with_tools else [VENV / ".course"]
    changed = max((ROOT / name).stat().st_mtime for name in ["pyproject.toml", "constraints.txt"])
    if not (PYTHON.exists() and stamps[0].exists() and stamps[0].stat().st_mtime >= changed):
        if not (PYTHON.exists() and PYTHON.with_name(f"pip{PYTHON.suffix}").exists()):
            if sys.version_info < (3, 11):  # noqa: UP036
                sys.exit(
                    "Link Lab needs Python 3.11 or later. Name one, as in "
                    "`make lab PYTHON=python3.13` or `py -3.13 tasks.py lab`."
                )
            run(sys.executable, "-m", "venv", VENV)
        project = ".[instructor,cluster,test]" if with_tools else "."
        run(PYTHON, "-m", "pip", "install", "-c", "constraints.txt", "-e", project, cwd=ROOT)
        for stamp in stamps:
            stamp.touch()
    # Kernels must find this environment's Python first.
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])


def lessons() -> list[str]:
    return sorted(f"notebooks/{path.name}" for path in ROOT.glob("notebooks/*.ipynb"))


def test() -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # for each of two workers
    pytest = ["pytest", "-n", "2", "--dist"]
    package = [*pytest, "worksteal", *PACKAGE_TESTS]
    for tool in [*LINTERS, package, [*pytest, "loadscope", *LESSON_TESTS, *lessons()]]:
        print("python -m", *tool, flush=True)
        run(PYTHON, "-m", *tool, cwd=ROOT)


def main(task: str = "", *arguments: str) -> None:
    if task not in ("lab", "test", "python") or (task == "test" and arguments):
        sys.exit(__doc__)
    set_up(with_tools=task != "lab")
    if task == "lab":
        run(PYTHON, "-m", "linklab", *arguments)
    elif task == "test":
        test()
    else:
        run(PYTHON, *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
