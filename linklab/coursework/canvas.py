"""Canvas's gradebook export, the names in its downloads, and the file that its importer takes."""

import re

from linklab.coursework.tables import heading_key, to_number

FILE_NAME = re.compile(r"(?P<name>.*?)_(?P<late>LATE_)?(?P<user>\d+)_(?P<file>\d+)_(?P<own>.+)")
ANONYMOUS_FILE = re.compile(r"(LATE_)?anon_[^\W_]{5}_\d+_.+")
ASSIGNMENT = re.compile(r"(.+) \(\d+\)")


def is_export(header: list[str]) -> bool:
    keys = [heading_key(heading) for heading in header]
    starts = keys[:2] == ["student", "id"] or keys[:3] == ["lastname", "firstname", "id"]
    return starts and "section" in keys and "sis login id" in keys


def is_student(row: dict[str, str]) -> bool:
    """Canvas adds rows for points and posting policy, and a test student with a random login."""
    name = heading_key(
        f"{row.get('student', '')}{row.get('lastname', '')} {row.get('firstname', '')}"
    )
    is_test = name in ("student test", "test student")
    return bool(row["id"]) and not is_test and not re.fullmatch("[0-9a-f]{40}", row["sis login id"])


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
        name = ", ".join(row[: keys.index("id")])
        rows.append([name, *(row[keys.index(key)] for key in kept), score])
    return rows
