"""The class list, as a learning platform exports it or as an instructor types it."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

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
NOT_STUDENTS = {"points possible", "student test", "test student"}  # rows that Canvas adds


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    row: dict[str, str]  # as it stands in the roster

    @property
    def columns(self) -> dict[str, str]:
        return {heading_key(heading): cell for heading, cell in self.row.items()}


def name_key(name: str) -> str:
    """A name without its case, punctuation and word order."""
    name = re.sub("['’]", "", unicodedata.normalize("NFC", name))
    return " ".join(sorted(heading_key(name).split()))


def read_roster(path: Path, id_column: str | None = None) -> list[Student]:
    """The students in order. Ids that are missing, repeated or unsafe are reported together."""
    wanted = [re.escape(heading_key(id_column))] if id_column else ID_HEADINGS
    header, rows = read_table(
        path, lambda keys: any(re.fullmatch(p, k) for p in wanted for k in keys)
    )
    if not header:
        header = _header_of_bare_ids(path, list(rows.values()), id_column)
    keys = [heading_key(heading) for heading in header]
    column = _id_column(path, header, list(rows.values()), wanted)
    students, faults = [], []
    first_rows: dict[str, int] = {}
    for number, row in rows.items():
        id, name = row[column], _name({**dict(zip(keys, row, strict=False)), keys[column]: ""})
        is_from_canvas = "sis user id" in keys
        if is_from_canvas and (heading_key(row[0]) in NOT_STUDENTS or not any(row[:3])):
            continue
        if not id:
            faults.append(f"row {number} has no id")
        elif not SAFE_ID.fullmatch(id):
            faults.append(f"row {number}: {id!r} is not safe as a folder name")
        elif re.fullmatch(r"\d\.\d+e\+\d+|\d+\.0+", id, re.I):
            faults.append(f"row {number}: {id!r} was saved as a number; format the ids as text")
        elif first_rows.setdefault(id_key(id), number) != number:
            faults.append(f"row {number}: {id!r} is repeated from row {first_rows[id_key(id)]}")
        students.append(Student(id, name, dict(zip(header, row, strict=False))))
    if faults:
        more = [f"and {len(faults) - 20} more"] if len(faults) > 20 else []
        advice = (
            f"Mend column {header[column]!r} of {path.name}, or choose another with --id-column:"
        )
        raise ValueError("\n  ".join([advice, *faults[:20], *more]))
    if not students:
        raise ValueError(f"{path.name} lists no students.")
    return students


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
