"""What a submission's process is given: its variables, the files it may read, and data sets."""

import os
import re
import site
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source, find_spec
from pathlib import Path

import helpers
import linklab
from helpers.core.resources import bundled_folder
from helpers.data.downloads import DatasetUnavailable, cache_folder, sources
from linklab.coursework.confinement import system_files, without

LIBRARIES = ["numpy", "pandas", "matplotlib.pyplot", "sklearn.ensemble", "scipy.stats"]


def environment(scratch: Path) -> dict[str, str]:
    """What Python needs, and nothing else of the instructor's."""
    folders = ["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "MPLCONFIGDIR", "IPYTHONDIR"]
    threads = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "LOKY_MAX_CPU_COUNT"]
    # On Windows, conda finds NumPy's DLLs on the PATH.
    inherited = ["PATH", "LD_LIBRARY_PATH", "SYSTEMROOT", "WINEDLLOVERRIDES"]
    return {
        **dict.fromkeys(folders, str(scratch)),
        **dict.fromkeys([*threads, "LINKLAB_QUIET", "PYTHONHASHSEED"], "1"),
        **{name: os.environ[name] for name in inherited if name in os.environ},
        "JOBLIB_MULTIPROCESSING": "0",  # so n_jobs=2 runs, in the one process
        "LINKLAB_DATA": str(cache_folder().resolve()),
        "PYTHONPATH": os.pathsep.join(str(Path(folder).resolve()) for folder in sys.path if folder),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    }


def visible_files(private: tuple[Path, ...]) -> dict[str, list[str]]:
    """Python and the data sets, less the instructor's private paths and the assignments' sources.

    Of a checkout only the two packages and the data count, since grades often lie beside them.
    """
    homes = [Path(home).resolve() for home in [sys.prefix, sys.base_prefix, site.getuserbase()]]
    searched = {Path(folder).resolve() for folder in sys.path if folder}
    libraries = [
        folder
        for folder in searched
        if any(folder.is_relative_to(home / "lib") for home in homes)
        or any(folder.glob("*.dist-info"))
    ]
    ours = [Path(package.__path__[0]) for package in (helpers, linklab)]
    data = [bundled_folder("data"), *(cache_folder() / file for file in sources())]
    roots = [*libraries, *(home / "lib" for home in homes), *ours, *data]
    notebooks = bundled_folder("notebooks").resolve()
    private = tuple(path for path in map(Path.resolve, private) if notebooks not in path.parents)
    secrets = [*private, notebooks]
    readable = without([*system_files(), *(root.resolve() for root in roots)], secrets)
    # Importing lists these folders, which a wheel's notebooks would otherwise hide.
    listable = [
        folder
        for folder in (each.resolve() for each in [*libraries, *ours])
        if folder.is_dir() and not any(path.is_relative_to(folder) for path in private)
    ]
    return {"readable": list(map(str, readable)), "listable": list(map(str, listable))}


def fetch_datasets(code: str) -> list[str]:
    """Download the data sets that the code names, as it cannot. Return why any could not be."""
    names = set(re.findall(r"""load_dataset\(\s*(?:name\s*=\s*)?["']([\w -]{1,40})["']""", code))
    return [problem for name in sorted(names) if (problem := _fetch(name, cache_folder()))]


@cache
def _fetch(name: str, folder: Path) -> str:
    try:
        with suppress(ValueError):  # no such data set, as the student will have seen
            helpers.load_dataset(name)
    except DatasetUnavailable as error:
        return str(error)
    return ""


def compile_libraries() -> None:
    """Some installers leave compiling to the first import, which a confined process cannot save."""
    origins = [str(getattr(find_spec(name.partition(".")[0]), "origin", "")) for name in LIBRARIES]
    if not all(Path(cache_from_source(origin)).exists() for origin in origins):
        code = f"import {', '.join(LIBRARIES)}; from helpers import *"
        subprocess.run([sys.executable, "-P", "-c", code], capture_output=True)
