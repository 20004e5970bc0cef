"""Give a student their own copy of the lessons, and open it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from helpers.core.resources import bundled_folder

FIRST_LESSON = "00_start_here.ipynb"


def copy_lessons(folder: Path) -> list[Path]:
    """Copy the lessons that the folder lacks, and return the new files."""
    source = bundled_folder("notebooks")
    if not (source / FIRST_LESSON).is_file():
        raise ValueError(f"The lessons are missing from {source}. Install Link Lab again.")
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder for the lessons.")
    copies = []
    for lesson in sorted(source.rglob("*")):
        relative = lesson.relative_to(source)
        is_private = any(part == "assignments" or part[0] in "._" for part in relative.parts)
        copy = folder / relative
        if lesson.is_file() and not is_private and not os.path.lexists(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            # A copy cut short must not pass for a student's edit on the next run.
            partial = shutil.copyfile(lesson, copy.with_name(f".{copy.name}.partial"))
            copies.append(partial.rename(copy))
    return copies


def start(folder: Path | None, open_lab: bool) -> int:
    """Copy the lessons, then run JupyterLab on them with this Python until it is closed."""
    folder = (folder or Path("my-lessons")).expanduser().resolve()
    print(f"Your lessons are in {folder} ({len(copy_lessons(folder))} new, none overwritten).")
    if not open_lab or "JUPYTERHUB_USER" in os.environ or "JUPYTERHUB_API_URL" in os.environ:
        print(f"Begin with {FIRST_LESSON}.")
        return 0
    # The kernel is started as plain "python", which must be ours even with no active environment.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    command = [sys.executable, "-P", "-m", "jupyterlab", f"--ServerApp.root_dir={folder}"]
    command += [f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}"]
    lab = subprocess.Popen(command, cwd=folder, env={**os.environ, "PATH": path})
    while True:
        try:
            return lab.wait()
        except KeyboardInterrupt:
            continue  # JupyterLab got the Ctrl-C too, and asks before it shuts down
