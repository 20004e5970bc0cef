"""Run JupyterLab on a folder of lessons."""

import os
import signal
import subprocess
import sys
from pathlib import Path


def run_lab(folder: Path, first_page: str, options: list[str]) -> int:
    """Run it with this Python until it is closed. The options are JupyterLab's own."""
    given = {option.partition("=")[0] for option in options}
    command = [sys.executable, "-P", "-m", "jupyterlab", *options]
    if not given & {"--notebook-dir", "--ServerApp.root_dir"}:
        command.append(f"--ServerApp.root_dir={folder}")
    if "--LabApp.default_url" not in given:
        command.append(f"--LabApp.default_url=/lab/tree/{first_page}")
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in given:
        command.append("--allow-root")  # as in a container. The address and the token are as ever
    # The kernel is started as plain "python", which must be ours even with no active environment.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    lab = subprocess.Popen(command, env={**os.environ, "PATH": path})
    previous = signal.signal(signal.SIGTERM, lambda *_: lab.terminate())
    try:
        while True:
            try:
                return lab.wait()
            except KeyboardInterrupt:
                continue  # JupyterLab got the Ctrl-C too, and asks before it shuts down
    finally:
        signal.signal(signal.SIGTERM, previous)
