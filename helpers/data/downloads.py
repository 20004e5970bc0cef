"""The cache of data sets that may not be copied into the project."""

import csv
import os
from pathlib import Path

from helpers.core.progress import has_reader, is_quiet, progress
from helpers.core.resources import bundled_folder


class DatasetUnavailable(OSError):
    """A data set is neither in the cache nor to be had from the network. One line says why."""


def sources() -> dict[str, dict[str, str]]:
    """Each file's `url` and `sha256`, by its path in the cache."""
    with (bundled_folder("data") / "downloads.csv").open(encoding="utf-8", newline="") as table:
        return {row["file"]: row for row in csv.DictReader(table)}


def cache_folder() -> Path:
    """LINKLAB_DATA, or else the user's own cache."""
    import pooch  # slow to import, and the bundled sets do without it

    return Path(os.environ.get("LINKLAB_DATA") or pooch.os_cache("linklab")).expanduser()


def fetch(file: str) -> Path:
    """The path of a checked copy of the file, which is downloaded unless the cache has one."""
    import pooch

    source = sources()[file]
    path = cache_folder() / file
    pooch.get_logger().setLevel("WARNING")  # the progress bar says enough
    try:
        if not path.exists() or pooch.file_hash(str(path)) != source["sha256"]:
            downloader = pooch.HTTPDownloader(
                progressbar=not (is_quiet() or has_reader()), timeout=10
            )
            path.parent.mkdir(parents=True, exist_ok=True)
            for name in progress([path.name], f"Downloading {file}"):  # a notebook's own bar
                pooch.retrieve(source["url"], source["sha256"], name, path.parent, None, downloader)
            path.chmod(0o644)  # pooch leaves it private, and a class may share this cache
    except ValueError as error:
        raise DatasetUnavailable(
            f"The download of {file} was corrupt (wrong SHA-256) and was discarded. Try again."
        ) from error
    except OSError as error:
        # The network's errors are OSErrors too, but only they carry a request.
        cause = (
            "it could not be downloaded" if hasattr(error, "request") else "none can be put there"
        )
        raise DatasetUnavailable(
            f"There is no intact {file} in {cache_folder()}, and {cause}. Connect to the internet, "
            "or set LINKLAB_DATA to a folder that is filled or that you can write to."
        ) from error
    return path


def fill_cache() -> None:
    """Download every data set into LINKLAB_DATA, for a class to share or for use offline."""
    for file in sources():
        fetch(file)
