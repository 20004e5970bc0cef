"""Run the tests under Windows Python in Wine: `make test-windows`. It needs wine and micromamba.

python -m scripts.wine                     the package's tests, then the lessons
python -m scripts.wine tests/copies -x     pytest, with these arguments
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.pins import CONSTRAINTS, ROOT, resolve
from tasks import LESSON_TESTS, PACKAGE_TESTS, lessons

HOME = Path(os.environ.get("LINKLAB_WINE") or ROOT / "build/wine").resolve()
PREFIX = HOME / "python"
# Later Pythons, and wheels from recent Rust, call parts of Windows that Wine 8 lacks.
PYTHON_VERSION = "3.11"
OLDER_FOR_WINE = {"rpds-py": "0.18.0"}
WINDOWS = "x86_64-pc-windows-msvc"
# A sweep over joblib's worker processes never returns in Wine 8, so parallel sweeps are left out.
NOT_IN_WINE = ["-k", "not depend_on_the_workers and not dask_cluster"]


def in_windows(path: str | Path) -> str:
    return "Z:" + str(Path(path).resolve()).replace("/", "\\")


def set_up() -> None:
    """Put Windows Python and the pinned wheels in HOME, and point them at this checkout."""
    for program in ["wine"] if (PREFIX / "python.exe").exists() else ["wine", "micromamba"]:
        if not shutil.which(program):
            sys.exit(f"{program} is not installed. See docs/install.md.")
    if not (PREFIX / "python.exe").exists():
        create = ["micromamba", "create", "--yes", "--prefix", PREFIX, "--platform", "win-64"]
        subprocess.run([*create, "-c", "conda-forge", f"python={PYTHON_VERSION}"], check=True)
    pins = resolve(PYTHON_VERSION, WINDOWS, "--all-extras", "--constraint", CONSTRAINTS)
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--no-deps"]
    install += ["--python-platform", WINDOWS, "--python-version", PYTHON_VERSION]
    install += ["--target", PREFIX / "Lib/site-packages", "--editable", "."]
    install += [f"{name}=={version}" for name, version in (pins | OLDER_FOR_WINE).items()]
    subprocess.run(install, check=True, cwd=ROOT)
    (PREFIX / "Lib/site-packages/checkout.pth").write_text(in_windows(ROOT), encoding="utf-8")


def python(*arguments: str) -> int:
    """Run Windows Python in the checkout, and return its exit status."""
    environment = os.environ | {
        "WINEPREFIX": str(HOME / "windows"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",
        "WINEPATH": f"{in_windows(PREFIX)};{in_windows(PREFIX / 'Library/bin')}",
        "LC_ALL": "C.UTF-8",  # for Wine to store any file name. Python still gets code page 1252
        "PYTHONDONTWRITEBYTECODE": "",  # uv installs none, and compiling at each start is slow
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    if cache := os.environ.get("LINKLAB_DATA"):
        environment["LINKLAB_DATA"] = in_windows(cache)
    # Windows Python cannot start on a Unix file or terminal as its streams, so give it pipes.
    with subprocess.Popen(
        ["wine", PREFIX / "python.exe", *arguments],
        cwd=ROOT,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        while printed := process.stdout.read1():
            sys.stdout.buffer.write(printed)
            sys.stdout.flush()
    return process.returncode


if __name__ == "__main__":
    set_up()
    runs = (
        [sys.argv[1:]] if sys.argv[1:] else [PACKAGE_TESTS + NOT_IN_WINE, LESSON_TESTS + lessons()]
    )
    sys.exit(max(python("-m", "pytest", *arguments) for arguments in runs))
