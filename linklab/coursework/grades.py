"""A student's grade, from their result and the instructor's marks, and the sheets that list it."""

from dataclasses import dataclass

from linklab.coursework import canvas
from linklab.coursework.assignment import Assignment
from linklab.coursework.marks import REVIEW, TOTAL, Marks
from linklab.coursework.results import Result, digest, earned
from linklab.coursework.roster import Roster, Student
from linklab.coursework.submission import note

CHANGED = "changed since it was marked"
NO_TEXT = "no text, only a figure or code"


@dataclass(frozen=True)
class Grade:
    student: Student
    result: Result
    scores: dict[str, float | None]  # by question; None while a written answer is unmarked
    score: float
    pending: list[str]  # questions that the instructor has yet to look at
    flags: dict[str, str]  # why one of those needs more than the usual look
    holds: list[str]  # concerns that the instructor has yet to review
    status: str

    @property
    def is_pending(self) -> bool:
        return bool(self.pending or self.holds)


def digests_of(result: Result) -> dict[str, str]:
    """What each row of marks.csv is about. A digest is empty where the work is not at hand."""
    whole = "" if result.carried else digest(result.digests)
    digests = {**dict.fromkeys(result.carried, ""), **result.digests, TOTAL: whole}
    if result.concerns:
        digests[REVIEW] = " ".join(digest([concern, whole]) for concern in result.concerns)
    return digests


def settle(student: Student, result: Result, assignment: Assignment, marks: Marks) -> Grade:
    """Add up the tests, then lay the instructor's marks over them."""
    scores: dict[str, float | None] = {}
    flags, overridden, digests = {}, [], digests_of(result)
    for question in assignment.questions:
        tests, answer = assignment.tests(question), result.answers.get(question)
        mark = marks.get(student.id, question)
        if mark.points is not None:
            scores[question] = mark.points
            overridden += [question] if tests else []
            if not mark.is_for(digests.get(question, "")):
                flags[question] = CHANGED
        elif answer and answer.is_given:
            scores[question] = None
            if not answer.has_words:
                flags[question] = NO_TEXT
        elif result.carried:  # a written answer with a score had a mark, which has been taken back
            score = result.carried.get(question, 0)
            scores[question] = score if tests or score == 0 else None
        else:
            scores[question] = sum(earned(result.tests.get(t.name), t.points) for t in tests)
    score, total = sum(filter(None, scores.values())), marks.get(student.id, TOTAL)
    pending = [question for question in scores if scores[question] is None or question in flags]
    if total.points is not None:
        score, overridden = total.points, [*overridden, TOTAL]
        flags = {} if total.is_for(digests[TOTAL]) else {TOTAL: CHANGED}
        pending = list(flags)
    holds = [] if marks.get(student.id, REVIEW).is_for(digests.get(REVIEW, "")) else result.concerns

    lists = {why: [name for name in flags if flags[name] == why] for why in (CHANGED, NO_TEXT)}
    lists = {"overridden": overridden, **lists, "pending": pending}
    notes = result.notes + [note(why, names, assignment) for why, names in lists.items() if names]
    notes += [f"pending, {REVIEW}: {'; '.join(holds)}"] if holds else []
    status = "; ".join(notes) or "ok"
    return Grade(student, result, scores, round(score, 4), pending, flags, holds, status)


def grade_sheet(grades: list[Grade], assignment: Assignment) -> list[list]:
    most = sum(assignment.questions.values())
    sheet: list[list] = [["student", "score", "max_score", "status", "name", *assignment.questions]]
    for grade in grades:
        scores = ["pending" if score is None else score for score in grade.scores.values()]
        student = grade.student
        sheet.append([student.id, grade.score, most, grade.status, student.name, *scores])
    return sheet


def upload_sheet(grades: list[Grade], most: float, roster: Roster, column: str) -> list[list]:
    """The totals, for the platform that the roster came from.

    A platform gets no row for a student who is pending: Canvas would post the blank over a grade.
    """
    listed = [grade for grade in grades if grade.student.row]
    shares = [(grade.student.row, grade.score / most) for grade in listed if not grade.is_pending]
    if roster.worksheet:
        return roster.worksheet.upload(roster.header, shares)
    if roster.canvas_points:
        points = dict(zip(roster.header, roster.canvas_points, strict=False)).get(column, "")
        return canvas.upload(roster.header, points, column, shares, most)
    kept = [place for place, heading in enumerate(roster.header) if heading != column]
    sheet: list[list] = [[*(roster.header[place] for place in kept), column]]
    for grade in listed:
        score = "" if grade.is_pending else round(grade.score, 2)
        sheet.append([*(grade.student.row[place] for place in kept), score])
    return sheet
