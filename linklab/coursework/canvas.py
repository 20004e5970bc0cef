"""Canvas's gradebook export, the names in its downloads, and the file that its importer takes."""

import re

from linklab.coursework.tables import Table, heading_key, to_number

FILE_NAME = re.compile(r"(?P<name>.*?)_(?P<late>LATE_)?(?P<user>\d+)_(?P<file>\d+)_(?P<own>.+)")
ANONYMOUS_FILE = re.compile(r"(LATE_)?anon_[^\W_]{5}_\d+_.+")
ASSIGNMENT = re.compile(r"(.+) \(\d+\)")


def points_row(table: Table) -> list[str] | None:
    """The row of points possible, blank if it was deleted; None if this is no Canvas export."""
    keys = set(map(heading_key, table.header))
    rows = [row for row in table.rows.values() if "points possible" in map(heading_key, row)]
    if {"id", "section"} <= keys and (rows or "sis login id" in keys):
        return rows[0] if rows else [""] * len(table.header)
    return None


def is_student(row: dict[str, str]) -> bool:
    """Canvas adds rows for points and posting policy, and a test student with a random login."""
    is_test = heading_key(_name(row)) in ("student test", "test student")
    has_random_login = re.fullmatch("[0-9a-f]{40}", row.get("sis login id", ""))
    return bool(row["id"]) and not is_test and not has_random_login


def _name(row: dict[str, str]) -> str:
    return ", ".join(row[key] for key in ["student", "lastname", "firstname"] if key in row)


def choose_column(header: list[str], assignment: str, wanted: str | None) -> str:
    """The heading of the assignment's column; a new one if the gradebook has none of that name."""
    titles = {heading: match[1] for heading in header if (match := ASSIGNMENT.fullmatch(heading))}
    key = heading_key(wanted or assignment)
    same = [each for each in titles if key in (heading_key(each), heading_key(titles[each]))]
    similar = [each for each in titles if f" {key} " in f" {heading_key(each)} "]
    found = same or similar
    if len(found) > 1 or (wanted and not found):
        choices = found or list(titles)
        raise ValueError(
            f"Which of the gradebook's columns is {wanted or assignment!r}? "
            f"Name it with --column. It has: {', '.join(map(repr, choices)) or 'no assignment'}."
        )
    return found[0] if found else assignment


def upload(
    header: list[str], points: str, column: str, shares: list[tuple[list[str], float]], most: float
) -> list[list]:
    """Who each student is, and this one assignment: other columns would bring back old scores."""
    keys = [heading_key(heading) for heading in header]
    # The importer finds these by position, and takes split names only where they are switched on.
    kept = {"id": "ID", "sis user id": "SIS User ID", "sis login id": "SIS Login ID"}
    kept = {key: heading for key, heading in {**kept, "section": "Section"}.items() if key in keys}
    out_of = to_number(points)
    rows: list[list] = [
        ["Student", *kept.values(), column],
        ["Points Possible", *[""] * len(kept), most if out_of is None else out_of],
    ]
    for row, share in shares:
        is_excused = column in header and row[header.index(column)].upper() == "EX"
        score = "EX" if is_excused else round(share * (out_of or most), 2)
        cells = dict(zip(keys, row, strict=False))
        rows.append([_name(cells), *map(cells.get, kept), score])
    return rows
