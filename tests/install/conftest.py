"""Running a command in another environment."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def run():
    def run(*command, cwd=None):
        """What the command printed. Its own folder is first on the PATH, for kernels to find."""
        path = os.pathsep.join(
            [str(Path(shutil.which(str(command[0]))).parent), os.environ["PATH"]]
        )
        environment = os.environ | {"LINKLAB_QUIET": "1", "PATH": path}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # uv installs none
        done = subprocess.run(
            command,
            cwd=cwd,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        assert done.returncode == 0, done.stdout[-8000:] + done.stderr[-5000:]
        return done.stdout

    return run
