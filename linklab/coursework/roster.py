"""The class list, as a learning platform exports it or as an instructor types it."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from linklab.coursework import canvas, moodle
from linklab.coursework.personal import id_key
from linklab.coursework.tables import heading_key, read_table

# Headings of id columns, surest first. Canvas calls its column of names "Student".
ID_HEADINGS = [
    r"(?!section|course|group)(.* )?id( number)?|(student|user|net|orgdefined)id|user ?name|login"
    r"|(student|candidate|matriculation|registration) ?(number|no)",
    r"students?",
    r"identifier|e ?mail( address)?",
]
SAFE_ID = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))\w([\w.@+' -]{0,98}\w)?", re.I)


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    row: list[str]  # as it stands in the roster
    number: str = ""  # by which Canvas or Moodle names their files


@dataclass(frozen=True)
class Roster:
    students: list[Student]
    header: list[str]
    id_column: str
    canvas_points: list[str] | None = None  # the row of points possible, in a Canvas export
    worksheet: moodle.Worksheet | None = None


def name_words(name: str) -> frozenset[str]:
    """A name without its case, punctuation and word order."""
    return frozenset(heading_key(re.sub("['’]", "", unicodedata.normalize("NFC", name))).split())


def read_roster(path: Path, id_column: str | None = None) -> Roster:
    """The students in order. Ids that are missing, repeated or unsafe are reported together."""
    wanted = [re.escape(heading_key(id_column))] if id_column else ID_HEADINGS
    table = read_table(path, moodle.could_be_header)
    worksheet = moodle.read_worksheet(table, path.name)
    if not worksheet:
        table = read_table(path, lambda keys: any(re.fullmatch(p, k) for p in wanted for k in keys))
    header, rows, points = table.header, table.below, canvas.points_row(table)
    if not header:
        header = _header_of_bare_ids(path, list(rows.values()), id_column)
    keys = [heading_key(heading) for heading in header]
    if points:
        rows = {
            number: row
            for number, row in table.rows.items()
            if canvas.is_student(dict(zip(keys, row, strict=False)))
        }
        wanted = wanted if id_column else ["sis login id", *wanted]
    elif worksheet and not id_column:
        wanted = _moodle_ids(worksheet, keys, list(rows.values()))
    elif not worksheet and {"identifier", "maximum grade"} <= set(keys) and rows:
        raise ValueError(f"{path.name} is a Moodle worksheet that was altered. Download it again.")
    column = _id_column(path, header, list(rows.values()), wanted)
    students, faults = [], []
    first_rows: dict[str, int] = {}
    for number, row in rows.items():
        id, name = row[column], _name({**dict(zip(keys, row, strict=False)), keys[column]: ""})
        if worksheet:
            students.append(Student(id, row[1], row, moodle.PARTICIPANT.sub(r"\2", row[0])))
        else:
            students.append(
                Student(id, name, row, row[keys.index("id")].removesuffix(".0") if points else "")
            )
        if not id:
            faults.append(f"row {number} has no id")
        elif not SAFE_ID.fullmatch(id):
            faults.append(f"row {number}: {id!r} is not safe as a folder name")
        elif re.fullmatch(r"\d\.\d+e\+\d+|\d+\.0+", id, re.I):
            faults.append(f"row {number}: {id!r} was saved as a number; format the ids as text")
        elif first_rows.setdefault(id_key(id), number) != number:
            faults.append(f"row {number}: {id!r} is repeated from row {first_rows[id_key(id)]}")
    if faults:
        more = [f"and {len(faults) - 20} more"] if len(faults) > 20 else []
        advice = (
            f"Mend column {header[column]!r} of {path.name}, or choose another with --id-column:"
        )
        raise ValueError("\n  ".join([advice, *faults[:20], *more]))
    if not students:
        raise ValueError(f"{path.name} lists no students.")
    return Roster(students, header, header[column], points, worksheet)


def _moodle_ids(worksheet: moodle.Worksheet, keys: list[str], rows: list[list[str]]) -> list[str]:
    """Patterns for the heading of a worksheet's ids: an ID number, or else the email address."""
    filled = [place for place in worksheet.identities if any(row[place] for row in rows)]
    distinct = [place for place in filled if len({row[place] for row in rows}) > len(rows) / 2]
    emails = [place for place in distinct if all("@" in row[place] for row in rows)]
    others = [place for place in distinct if place not in emails]
    known = [place for place in others if re.fullmatch(ID_HEADINGS[0], keys[place])]
    return ["|".join(re.escape(keys[place]) for place in known or others or emails or [0])]


def _header_of_bare_ids(path: Path, rows: list[list[str]], id_column: str | None) -> list[str]:
    """A list such as s001, s002 needs no header. Anything else does."""
    if not id_column and all(len(row) == 1 and re.fullmatch(r"\S*\d\S*", row[0]) for row in rows):
        return ["id"]
    headings = ", ".join(max(rows, key=lambda row: sum(map(bool, row)), default=[]))
    raise ValueError(
        f"{path.name} has no column called {id_column or 'id'!r}. "
        f"Name the column of ids with --id-column. Its headings seem to be: {headings[:300]}"
    )


def _id_column(path: Path, header: list[str], rows: list[list[str]], wanted: list[str]) -> int:
    for pattern in wanted:
        named = [n for n, text in enumerate(header) if re.fullmatch(pattern, heading_key(text))]
        filled = [n for n in named if any(row[n] for row in rows) or not rows]
        if len(filled) > 1:
            raise ValueError(
                f"{path.name} has several columns that could be the id: "
                f"{', '.join(repr(header[n]) for n in filled)}. Choose the one that students "
                f'know, as in --id-column "{header[filled[-1]]}".'
            )
        if filled:
            return filled[0]
    raise ValueError(f"The column of ids in {path.name} is empty. Choose one with --id-column.")


def _name(columns: dict[str, str]) -> str:
    def first(*keys: str) -> str:
        return next(filter(None, map(columns.get, keys)), "")

    given = first("first name", "firstname", "given name", "forename")
    family = first("last name", "lastname", "surname", "family name")
    return first("name", "full name", "student name", "student") or f"{given} {family}".strip()
