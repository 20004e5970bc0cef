"""The files that students handed in, in a folder or a zip."""

import json
import re
import time
import zipfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from linklab.coursework.submission import read_cells, typed_id

MAX_BYTES = 50_000_000


class Contents(NamedTuple):
    """What a first look at a file tells."""

    digest: str
    id: str = ""  # the one typed in it
    problem: str = ""  # why it cannot be read


@dataclass(frozen=True)
class Upload:
    path: PurePosixPath  # within the submissions
    modified: float
    open: Callable[[], IO]

    @property
    def is_notebook(self) -> bool:
        return ".ipynb" in self.path.name.lower() or self.path.suffix.lower() in ("", ".json")

    def read(self) -> bytes:
        try:
            with self.open() as file:
                content = file.read(MAX_BYTES + 1)
        except Exception as error:  # each kind of compression raises its own
            raise ValueError("the file is damaged or locked") from error
        if len(content) > MAX_BYTES:
            raise ValueError(f"larger than {MAX_BYTES // 10**6} MB")
        return content

    @cached_property
    def contents(self) -> Contents:
        digest = str(self.path)
        try:
            digest = sha256(content := self.read()).hexdigest()[:16]
            if not self.is_notebook:
                return Contents(digest)
            cells = read_cells(content)  # so a notebook stays itself when its imports are updated
            return Contents(sha256(json.dumps(cells).encode()).hexdigest()[:16], typed_id(cells))
        except ValueError as error:
            return Contents(digest, problem=str(error))


def list_uploads(submissions: Path, closing: ExitStack) -> list[Upload]:
    """The files of a folder or zip, less hidden ones. A zip is read in place, never unpacked."""
    uploads = []
    if submissions.is_dir():
        for path in submissions.rglob("*"):
            if path.is_file() and not path.is_symlink():
                relative = path.relative_to(submissions).as_posix()
                name = PurePosixPath(relative.encode(errors="replace").decode())
                uploads.append(Upload(name, path.stat().st_mtime, partial(path.open, "rb")))
    else:
        try:
            archive = closing.enter_context(zipfile.ZipFile(submissions))
        except (OSError, zipfile.BadZipFile) as error:
            raise ValueError(f"{submissions} is neither a folder nor a readable zip.") from error
        for entry in archive.infolist():
            if not entry.is_dir():
                name = PurePosixPath(entry.filename.replace("\\", "/"))
                modified = time.mktime((*entry.date_time, 0, 0, -1))
                uploads.append(Upload(name, modified, partial(archive.open, entry)))
    hidden = re.compile(r"(^|/)(\.|__MACOSX|__pycache__)")
    return [upload for upload in uploads if not hidden.search(str(upload.path))]
