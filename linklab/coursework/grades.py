"""A student's grade, from their result and the instructor's marks, and the sheets that list it."""

from dataclasses import dataclass
from pathlib import Path

from linklab.coursework.assignment import Assignment
from linklab.coursework.marks import TOTAL, Marks
from linklab.coursework.results import Result, digest, earned
from linklab.coursework.roster import Student
from linklab.coursework.tables import heading_key, write_table

CANVAS_COLUMNS = ["student", "id", "sis user id", "sis login id", "section"]


@dataclass(frozen=True)
class Grade:
    student: Student
    result: Result
    scores: dict[str, float | None]  # by question; None while a written answer is unmarked
    score: float
    is_pending: bool
    status: str


def answer_digest(result: Result, question: str) -> str:
    return digest(result.answers.get(question, ""))


def settle(student: Student, result: Result, assignment: Assignment, marks: Marks) -> Grade:
    """Add up the tests, then lay the instructor's marks over them."""
    scores: dict[str, float | None] = {}
    notes = list(result.notes)
    for question in assignment.questions:
        tests = assignment.tests(question)
        mark = marks.get(student.id, question)
        if mark.points is not None:
            scores[question] = mark.points
            if tests:
                notes.append(f"overridden: {question}")
            elif mark.answer not in ("", answer_digest(result, question)):
                notes.append(f"changed since it was marked: {question}")
        elif result.answers.get(question):
            scores[question] = None
        else:
            scores[question] = sum(earned(result.tests.get(t.name), t.points) for t in tests)
    score, total = sum(filter(None, scores.values())), marks.get(student.id, TOTAL).points
    pending = [question for question in scores if scores[question] is None and total is None]
    notes += [f"overridden: {TOTAL}"] if total is not None else []
    notes += [f"pending: {', '.join(pending)}"] if pending else []
    score = round(score if total is None else total, 4)
    return Grade(student, result, scores, score, bool(pending), "; ".join(notes) or "ok")


def write_sheets(grades: list[Grade], assignment: Assignment, out: Path) -> None:
    """Write grades.csv, and upload.csv in the layout of the platform that the roster came from."""
    maximum = sum(assignment.questions.values())
    sheet: list[list] = [["student", "score", "max_score", "status", "name", *assignment.questions]]
    for grade in grades:
        scores = ["pending" if score is None else score for score in grade.scores.values()]
        student = grade.student
        sheet.append([student.id, grade.score, maximum, grade.status, student.name, *scores])
    write_table(out / "grades.csv", sheet)

    heading_of = {heading_key(heading): heading for heading in grades[0].student.row}
    header, column, above = list(heading_of.values()), assignment.name, []
    if set(CANVAS_COLUMNS) <= set(heading_of):
        # Other assignments' columns are left out: importing them would bring back old scores.
        header = [heading_of[key] for key in CANVAS_COLUMNS]
        above = [["Points Possible", "", "", "", "", maximum]]
    elif "identifier" in heading_of:  # Moodle's grading worksheet
        column = heading_of.get("grade", column)
    header = list(dict.fromkeys([*header, column]))
    rows = []
    for grade in grades:
        out_of = float(grade.student.columns.get("maximum grade", "").replace(",", ".") or maximum)
        score = "" if grade.is_pending else round(grade.score * out_of / maximum, 2)
        row = {**grade.student.row, column: score}
        rows.append([row[heading] for heading in header])
    write_table(out / "upload.csv", [header, *above, *rows])
