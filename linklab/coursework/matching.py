"""Whose each file is. Its name decides, and the id typed in it is the check."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from linklab.coursework import canvas, moodle
from linklab.coursework.personal import id_key
from linklab.coursework.roster import Roster, Student, name_words
from linklab.coursework.uploads import Upload

GROUP = re.compile(r"group|team|gruppe|grupo|gruppo|groep|equipo", re.IGNORECASE)
GROUPS_REFUSED = (
    "Group submissions cannot be graded, since each student has graphs of their own. Make it an "
    "individual assignment, or put a copy of the file in a folder named for each member's id."
)


class Claim(NamedTuple):
    """A file that is a student's."""

    upload: Upload
    student: str
    name: str  # without what a platform put before it
    number: int = 0  # Canvas numbers files in the order of their arrival
    is_late: bool = False

    @property
    def order(self) -> tuple:
        """Later uploads sort last."""
        numbers = [int(number) for number in re.findall(r"\d+", self.name)]
        return self.number, self.upload.modified, numbers, self.upload.path


class Stray(NamedTuple):
    """A file that the instructor must place."""

    upload: Upload
    why: str
    suspects: list[str]  # ids of those whose file it may be


@dataclass
class Matcher:
    roster: Roster
    uploads: list[Upload]
    wrappers: set[PurePosixPath] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.by_id = {id_key(student.id): student for student in self.roster.students}
        self.by_number = {student.number: student for student in self.roster.students}

    def match(self) -> tuple[dict[str, list[Claim]], list[Stray]]:
        """Each student's files, latest first, and the files that are not clearly anyone's."""
        self._refuse_what_cannot_match()
        self.wrappers = self._find_wrappers()
        found = [self._moodle(each) or self._plain_or_canvas(each) for each in self.uploads]
        claims = defaultdict(list)
        for claim in (each for each in found if isinstance(each, Claim)):
            claims[claim.student].append(claim)
        for own in claims.values():
            own.sort(key=lambda claim: claim.order, reverse=True)
        return claims, [each for each in found if isinstance(each, Stray)]

    def _refuse_what_cannot_match(self) -> None:
        for name in (upload.path.name for upload in self.uploads):
            if canvas.ANONYMOUS_FILE.fullmatch(name):
                raise ValueError(
                    f"Canvas's anonymous submissions, such as {name!r}, name no student. Switch "
                    "off anonymous grading for the assignment, and download them again."
                )
        for upload in self.uploads:
            if (found := self._canvas_name(upload)) and GROUP.search(found[0]["name"]):
                match, student = found
                if not _is_in_canvas_name(student, match["name"]):
                    raise ValueError(f"{upload.path.name!r} is a group's file. {GROUPS_REFUSED}")
        folders = {each[0]: each for each in map(_moodle_name, self.uploads) if each}
        if not folders or not self.roster.worksheet:
            return
        right = [match for match in folders.values() if self._participant(match)]
        named = [match for match in folders.values() if self._namesakes(match["name"])]
        if wrong := [match for match in named if match not in right]:
            if len(wrong) >= len(right):
                raise ValueError(
                    f"The worksheet is from another assignment: it gives {wrong[0]['name']!r} a "
                    "different participant number. Download this assignment's grading worksheet."
                )
        elif not right:
            raise ValueError(
                f"No file, such as {next(iter(folders))!r}, is named for a student on the "
                f"worksheet. They are groups' files, or another class's. {GROUPS_REFUSED}"
            )

    def _author(self, upload: Upload) -> Student | None:
        return self.by_id.get(id_key(upload.contents.id))

    def _stray(self, upload: Upload, why: str, *suspects: Student | None) -> Stray:
        if upload.contents.id:
            why += f"; the id in it is {upload.contents.id}"
        ids = {student.id for student in (*suspects, self._author(upload)) if student}
        return Stray(upload, why, sorted(ids))

    def _namesakes(self, name: str) -> list[Student]:
        """Those with this name, to which some sites add a group or a login."""
        words = name_words(name)
        return [
            each for each in self.roster.students if frozenset() < name_words(each.name) <= words
        ]

    def _participant(self, match: re.Match) -> Student | None:
        """The student with both this number and this name. A group has a number too."""
        student = self.by_number.get(match["participant"])
        # A download hides names that the worksheet shows to those who may see them.
        hidden = student and name_words(student.row[0].rstrip("0123456789"))
        fits = student in self._namesakes(match["name"]) or hidden == name_words(match["name"])
        return student if fits else None

    def _moodle(self, upload: Upload) -> Claim | Stray | None:
        if not (match := _moodle_name(upload)):
            return None
        author, namesakes = self._author(upload), self._namesakes(match["name"])
        if self.roster.worksheet:
            numbered = self.by_number.get(match["participant"])
            student = self._participant(match) or (author if author == numbered else None)
            why = "its name and number are not together on the worksheet"
        else:  # the number means nothing here, so the name needs the id to confirm it
            student = author if author in namesakes else None
            why = "it is from Moodle, so give the grading worksheet as the roster"
        if student is None:
            return self._stray(upload, why, *namesakes)
        is_flat = match.string == upload.path.name
        return Claim(upload, student.id, (is_flat and match["own"]) or upload.path.name)

    def _canvas_name(self, upload: Upload) -> tuple[re.Match, Student] | None:
        """A date looks like Canvas's two numbers, but Canvas begins with a name."""
        match = canvas.FILE_NAME.fullmatch(upload.path.name)
        if not match or not self.roster.canvas_points or match["user"] not in self.by_number:
            return None
        student = self.by_number[match["user"]]
        begins_with_id = id_key(match["name"].split("_")[0]) in self.by_id
        return (
            None
            if begins_with_id and not _is_in_canvas_name(student, match["name"])
            else (match, student)
        )

    def _plain_or_canvas(self, upload: Upload) -> Claim | Stray:
        named, author = self._named(upload.path), self._author(upload)
        in_folder = any(place != upload.path for place in named)
        if not in_folder and (found := self._canvas_name(upload)):
            match, student = found
            if not _is_in_canvas_name(student, match["name"]):
                why = f"it has the number of {student.id} but another name, as a group's would"
                return self._stray(upload, why, student)
            return Claim(upload, student.id, match["own"], int(match["file"]), bool(match["late"]))
        students = list(named.values())
        if not students:
            is_canvas = (
                canvas.FILE_NAME.fullmatch(upload.path.name) and not self.roster.canvas_points
            )
            advice = " (for files from Canvas, give its gradebook as the roster)" * bool(is_canvas)
            return self._stray(upload, f"its name has no id from the roster{advice}")
        # The outermost name counts, since a student chooses the names within their folder.
        if author in students[1:] and author != students[0]:
            return self._stray(upload, "its path names two students", *students)
        return Claim(upload, students[0].id, upload.path.name)

    def _named(self, path: PurePosixPath) -> dict[PurePosixPath, Student]:
        """The folders of a path, outermost first, and the file itself, that are named for an id."""
        names = {folder: [folder.name] for folder in reversed(path.parents[:-1])}
        names[path] = [path.stem, path.stem.split("_")[0]]
        return {
            place: self.by_id[keys[0]]
            for place in names
            if place not in self.wrappers
            and (keys := [key for key in map(id_key, names[place]) if key in self.by_id])
        }

    def _find_wrappers(self) -> set[PurePosixPath]:
        """Folders such as 01, which look like an id but hold other students' work."""
        within: dict[PurePosixPath, set[str]] = defaultdict(set)
        for upload in (upload for upload in self.uploads if upload.is_notebook):
            named = list(self._named(upload.path).items())
            for depth, (folder, _) in enumerate(named):
                inner = [student for _, student in named[depth + 1 :]]
                inner += [found[1]] if (found := self._canvas_name(upload)) else []
                author = self._author(upload)
                if folder != upload.path and inner and (author in inner or not upload.contents.id):
                    within[folder].add((author or inner[0]).id)
        wrappers = set()
        for folder, ids in within.items():
            owner = self.by_id[id_key(folder.name)].id
            holds_all = all(upload.path.is_relative_to(folder) for upload in self.uploads)
            is_exact = folder.name.casefold() == owner.casefold()
            if (holds_all and len(ids) > 1) or (not is_exact and ids != {owner}):
                wrappers.add(folder)
        return wrappers


def _moodle_name(upload: Upload) -> re.Match | None:
    return next(filter(None, map(moodle.FOLDER_NAME.match, upload.path.parts)), None)


def _is_in_canvas_name(student: Student, name: str) -> bool:
    """Canvas runs a student's names together, in lower case."""
    letters = "".join(name_words(name))
    return any(word in letters for word in name_words(student.name))
