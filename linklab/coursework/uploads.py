"""Find whose each file is, in students' folders or in a Canvas or Moodle download."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from linklab.coursework.personal import id_key
from linklab.coursework.roster import Student, name_key

MAX_BYTES = 50_000_000
CANVAS = re.compile(r"(?P<name>.*?)_(?P<late>LATE_)?(?P<user>\d+)_(?P<file>\d+)_.+")
MOODLE = re.compile(r"(?P<name>.+)_(?P<participant>[^_]+)_assignsubmission_")


@dataclass(frozen=True)
class Upload:
    path: PurePosixPath  # within the submissions
    modified: float
    open: Callable[[], IO]

    @property
    def is_notebook(self) -> bool:
        return ".ipynb" in self.path.name.lower() or self.path.suffix.lower() in ("", ".json")

    @property
    def is_late(self) -> bool:
        canvas = CANVAS.fullmatch(self.path.name)
        return bool(canvas and canvas["late"])

    @property
    def order(self) -> tuple:
        """Later uploads sort last. A download dates all files alike, but Canvas numbers them."""
        canvas = CANVAS.fullmatch(self.path.name)
        numbers = [int(number) for number in re.findall(r"\d+", self.path.name)]
        return int(canvas["file"]) if canvas else 0, self.modified, numbers, self.path

    def read(self) -> bytes:
        try:
            with self.open() as file:
                content = file.read(MAX_BYTES + 1)
        except Exception as error:  # each kind of compression raises its own
            raise ValueError("the file is damaged or locked") from error
        if len(content) > MAX_BYTES:
            raise ValueError(f"larger than {MAX_BYTES // 10**6} MB")
        return content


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
                modified = int("".join(f"{part:02}" for part in entry.date_time))
                uploads.append(Upload(name, modified, partial(archive.open, entry)))
    hidden = re.compile(r"(^|/)(\.|__MACOSX|__pycache__)")
    return [upload for upload in uploads if not hidden.search(str(upload.path))]


def match_uploads(
    uploads: list[Upload], roster: list[Student]
) -> tuple[dict[str, list[Upload]], list[Upload]]:
    """Each student's files, latest first, and the files that fit no student or several."""
    known = defaultdict(set)
    for student in roster:
        known["id", id_key(student.id)].add(student.id)
        known["canvas", id_key(student.columns.get("id", student.id))].add(student.id)
        if worksheet := re.search(r"\d+", student.columns.get("identifier", "")):
            known["moodle", worksheet[0]].add(student.id)
        else:
            known["name", name_key(student.name)].add(student.id)
    participants = defaultdict(set)
    for upload in uploads:
        if moodle := MOODLE.search(upload.path.name) or MOODLE.search(upload.path.parent.name):
            participants[name_key(moodle["name"])].add(moodle["participant"])

    def owners(path: PurePosixPath) -> set[str]:
        for part in path.parts:
            if moodle := MOODLE.match(part):
                name, number = name_key(moodle["name"]), id_key(moodle["participant"])
                namesakes = known["name", name]
                # Moodle's number is not a student id, so alone it settles nothing.
                by_name = namesakes if len(participants[name]) == 1 else set()
                agreed = known["id", number] & (namesakes | known["name", ""])
                return known["moodle", number] or agreed or by_name
        if by_folder := [found for part in path.parts[:-1] if (found := known["id", id_key(part)])]:
            return by_folder[0]  # the outermost: a student chooses the names within it
        if by_stem := known["id", id_key(path.stem)]:
            return by_stem
        if (canvas := CANVAS.fullmatch(path.name)) and known["canvas", id_key(canvas["user"])]:
            return known["canvas", id_key(canvas["user"])]
        return set() if canvas else known["id", id_key(path.stem.split("_")[0])]

    matched: dict[str, list[Upload]] = defaultdict(list)
    unmatched: list[Upload] = []
    for upload in sorted(uploads, key=lambda upload: upload.order, reverse=True):
        found = owners(upload.path)
        (matched[min(found)] if len(found) == 1 else unmatched).append(upload)
    return matched, unmatched
