"""linklab grade: from a folder of submissions to a grade sheet and feedback."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from pathlib import Path

from helpers.core.progress import progress
from linklab.coursework.assignment import load_assignment
from linklab.coursework.grades import Grade, answer_digest, settle, write_sheets
from linklab.coursework.marks import Marks
from linklab.coursework.pages import write_pages
from linklab.coursework.personal import id_key
from linklab.coursework.results import Grader, claim_folder
from linklab.coursework.roster import read_roster
from linklab.coursework.runner import Limits
from linklab.coursework.tables import write_table
from linklab.coursework.uploads import list_uploads, match_uploads


def grade(
    name: str,
    submissions: Path,
    roster: Path,
    out: Path,
    id_column: str | None = None,
    time_limit: float = 20,
    memory_limit: float = 2000,
    jobs: int = 2,
) -> str:
    """Grade what has not been graded yet, merge marks.csv, write every sheet and page, report."""
    assignment, students = load_assignment(name), read_roster(roster, id_column)
    if out.resolve().is_relative_to(submissions.resolve()):
        raise ValueError("--out must lie outside the submissions, which are never modified.")
    grader = Grader(assignment, out, Limits(time_limit, memory_limit))
    with ExitStack() as closing:
        uploads, unmatched = match_uploads(list_uploads(submissions, closing), students)
        claim_folder(out, assignment)
        Marks(out / "marks.csv", assignment)  # a slip in it is reported before the long wait
        pool = ThreadPoolExecutor(jobs)
        closing.callback(pool.shutdown, cancel_futures=True)
        closing.callback(grader.limits.stop.set)
        grader.check_source()
        runs = [pool.submit(grader.grade, each.id, uploads.get(each.id, [])) for each in students]
        for run in progress(as_completed(runs), "Grading", len(runs)):
            run.result()
    results = [(student, run.result()) for student, run in zip(students, runs, strict=True)]

    marks = Marks(out / "marks.csv", assignment)  # afresh: marking may have gone on meanwhile
    marks.make_room(
        {
            (student.id, cell.name): answer_digest(result, cell.name)
            for cell in assignment.written
            for student, result in results
        }
    )
    grades = [settle(student, result, assignment, marks) for student, result in results]
    write_sheets(grades, assignment, out)
    write_pages(grades, assignment, marks, out)
    strays = sorted(str(upload.path) for upload in unmatched)
    write_table(out / "unmatched.csv", [["file"], *([stray] for stray in strays)])
    return _report(grades, strays, marks, out)


def _report(grades: list[Grade], strays: list[str], marks: Marks, out: Path) -> str:
    lines = [f"Graded {len(grades)} students: see {out / 'grades.csv'} and {out / 'feedback'}."]
    troubled = [f"{g.student.id}: {g.result.notes[0]:.90}" for g in grades if g.result.notes]
    strangers = {id for id, _ in marks.entered} - {id_key(grade.student.id) for grade in grades}
    for title, items in [
        ("Worth a look, in full in the status column", troubled),
        ("Files that match nobody on the roster, in full in unmatched.csv", strays),
        ("Marks that were not used, for ids that are not on the roster", sorted(strangers)),
    ]:
        lines += [f"{title} ({len(items)}):"] if items else []
        lines += ["  " + "".join(filter(str.isprintable, item)) for item in items[:15]]
    if pending := sum(grade.is_pending for grade in grades):
        lines.append(
            f"Written answers are pending for {pending}. Read them in {out / 'marking'}, enter "
            f"marks in {marks.path}, and run this command again."
        )
    return "\n".join(lines)
