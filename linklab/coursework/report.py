"""What linklab grade says in the terminal."""

from linklab.coursework.folder import GradingFolder
from linklab.coursework.grades import Grade
from linklab.coursework.marks import Marks
from linklab.coursework.personal import id_key
from linklab.coursework.roster import Roster


def report(
    grades: list[Grade], strays: list[dict], marks: Marks, folder: GradingFolder, upload: str
) -> str:
    """What needs the instructor comes last, where it stays in view."""
    out, title = folder.path, folder.assignment.title
    notes, lowered, looks = [], [], []
    for grade in grades:
        id = grade.student.id
        notes += [f"{id}: {'; '.join(grade.result.notes)}"] if grade.result.notes else []
        before = folder.shown.get(id_key(id), {}).get("total", 0)
        lowered += [f"{id}: from {before:g} to {grade.score:g}"] if grade.score < before else []
        reasons = [f"{title(name)}: {why}" for name, why in grade.flags.items()] + grade.holds
        looks += [f"{id}: {'; '.join(reasons)}"] if reasons else []
    strangers = {id for id, _ in marks.entered} - {id_key(grade.student.id) for grade in grades}
    lines = [f"Graded {len(grades)} students: see {out / 'grades.csv'} and {out / 'feedback'}."]
    for heading, items in [
        ("Notes", notes),
        ("Marks that were not used, for ids that are not on the roster", sorted(strangers)),
        (
            "Sheets that you had edited, kept here; only marks.csv is read",
            list(map(str, folder.edited)),
        ),
        (f"TOTALS LOWERED since the last run; earlier marks are in {out / 'history'}", lowered),
        (
            "UNMATCHED FILES. Whose are they? Put each in a folder named for its owner's id",
            [f"{stray['file']}: {stray['why']}" for stray in strays],
        ),
        (f"PENDING UNTIL YOU LOOK. {out / 'review.html'} says what to do", looks),
    ]:
        lines += ["", f"{heading} ({len(items)}):"] if items else []
        lines += ["  " + "".join(filter(str.isprintable, item)) for item in items]
    lines += ["", upload]
    if unmarked := sum(
        any(grade.scores.get(q, 0) is None for q in grade.pending) for grade in grades
    ):
        lines.append(
            f"Written answers are pending for {unmarked}. Read them in {out / 'marking'}, enter "
            f"marks in {marks.path}, and run this command again."
        )
    return "\n".join(lines)


def describe_upload(grades: list[Grade], roster: Roster, column: str) -> str:
    final = sum(bool(grade.student.row) and not grade.is_pending for grade in grades)
    text = f"upload.csv has final totals for {final} of {len(roster.students)}"
    if not roster.canvas_points:
        return f"{text}."
    if column in roster.header:
        return f"{text}, for Canvas's column {column!r}."
    return (
        f"{text}, in a NEW Canvas column {column!r}. To fill an existing one, on its scale and "
        "keeping EX, name it with --column."
    )
