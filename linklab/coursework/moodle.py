"""Moodle's grading worksheet, the names in its downloads, and the file that its importer takes.

Headings are in the instructor's language, so columns are known by their order and contents:
participant, name, identities, status, ..., grade, maximum or scale, ..., time of the grade.
"""

import re
from dataclasses import dataclass
from datetime import datetime

from linklab.coursework.tables import Table, heading_key, to_number

FOLDER_NAME = re.compile(
    r"(?P<name>.+?)(_(?P<participant>[^_]+))?_assignsubmission_(file_(?P<own>.+))?"
)
PARTICIPANT = re.compile(r"(\D+)(\d+)")
DATE = re.compile(r"-|.*\d{4}.*\d[:.h]\d\d.*|\d+/\d+/\d\d \d+:\d\d.*")


@dataclass(frozen=True)
class Worksheet:
    """The positions of a worksheet's columns."""

    identities: list[int]  # such as the ID number and the email address
    grade: int
    modified: int | None

    def upload(self, header: list[str], shares: list[tuple[list[str], float]]) -> list[list]:
        """Only what the importer needs. A column of feedback would overwrite newer comments.

        Moodle passes over a grade that it changed after the time in the row, as a first import
        does. So the time is now, in a form that it reads in any language.
        """
        now = [datetime.now().astimezone().isoformat(timespec="seconds")] if self.modified else []
        places = [0, 1, self.grade, *([self.modified] if self.modified else [])]
        rows: list[list] = [[header[place] for place in places]]
        for row, share in shares:
            rows.append([*row[:2], round(share * (to_number(row[self.grade + 1]) or 0), 2), *now])
        return rows


def could_be_header(keys: list[str]) -> bool:
    return (keys[0] == "identifier" and "grade" in keys) or sum(map(bool, keys)) >= 6


def read_worksheet(table: Table, file: str) -> Worksheet | None:
    """The layout, or None if the table is no worksheet."""
    keys = [heading_key(heading) for heading in table.header]
    columns = list(zip(*table.below.values(), strict=False))[: len(keys)]
    participants = [PARTICIPANT.fullmatch(cell) for cell in columns[0]] if columns else []
    if not all(participants) or len({match[1] for match in participants if match}) != 1:
        return None
    dates = [place for place, cells in enumerate(columns) if all(map(DATE.fullmatch, cells))]
    alike = [place for place in range(3, max(dates, default=0)) if len({*columns[place]}) == 1]
    if keys[0] == "identifier" and "grade" in keys:
        grade = keys.index("grade")
        is_scale = "scale" in keys
    else:
        limits = [n for n in alike if to_number(columns[n][0]) is not None or "\n" in columns[n][0]]
        # A class list can have numbers and dates too, but ids such as s001 hold no word.
        if not limits or re.fullmatch(r"[a-zA-Z_-]{1,5}\d+", columns[0][0]):
            return None
        grade = limits[-1] - 1
        is_scale = "\n" in columns[grade + 1][0]
    if is_scale or grade + 1 == len(keys) or not to_number(columns[grade + 1][0]):
        raise ValueError(
            f"{file} has no maximum grade: its Moodle assignment is graded on a scale, or not at "
            "all. Set the assignment's grade type to Point, and download the worksheet again."
        )
    if grade < 3 or keys[1] == "status":
        raise ValueError(
            f"{file} is of an assignment with anonymous submissions, so nobody's id is in it. "
            "Reveal the students' identities in Moodle, and download it and their files again."
        )
    status = keys.index("status") if "status" in keys else grade - (keys[0] != "identifier")
    return Worksheet(list(range(2, status)), grade, max(dates, default=None))
