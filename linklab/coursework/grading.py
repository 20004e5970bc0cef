"""linklab grade: from a folder of submissions to a grade sheet and feedback."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path

from helpers.core.progress import progress
from linklab.coursework import canvas, confinement
from linklab.coursework.archive import Archive
from linklab.coursework.assignment import load_assignment
from linklab.coursework.folder import GradingFolder
from linklab.coursework.grades import Grade, digests_of, grade_sheet, settle, upload_sheet
from linklab.coursework.marks import TOTAL, Marks
from linklab.coursework.matching import Matcher
from linklab.coursework.pages import write_pages
from linklab.coursework.personal import id_key
from linklab.coursework.report import describe_upload, report
from linklab.coursework.results import MISSING, Grader, Result, digest
from linklab.coursework.roster import Roster, Student, read_roster
from linklab.coursework.runner import Limits
from linklab.coursework.surroundings import compile_libraries
from linklab.coursework.tables import to_number
from linklab.coursework.uploads import list_uploads

Results = list[tuple[Student, Result]]


def grade(
    name: str,
    submissions: Path,
    roster: Path,
    out: Path,
    id_column: str | None = None,
    time_limit: float = 20,
    memory_limit: float = 2000,
    jobs: int = 2,
    column: str | None = None,
    trust: bool = False,
) -> str:
    """Take in a batch, run what is new, merge marks.csv, write every sheet and page, and report."""
    if not trust and not confinement.is_available():
        raise ValueError(
            "Students' code cannot be confined on this computer: that needs Linux 5.13 or later, "
            "with Landlock. Grade on one that has it, or pass --trust to run their code with your "
            "own permissions, where it can read and change your files and the grades."
        )
    if out.resolve().is_relative_to(submissions.resolve()):
        raise ValueError("--out must lie outside the submissions, which are never modified.")
    assignment = load_assignment(name)
    folder = GradingFolder(out, assignment)
    listed, heading = _read_roster(roster, folder, id_column, column)
    archive = Archive(out / "results", assignment)
    with ExitStack() as closing:
        uploads = list_uploads(submissions, closing)
        uploads = [
            each for each in uploads if (submissions / each.path).resolve() != roster.resolve()
        ]
        claims, unmatched = Matcher(listed, uploads).match()
        folder.claim(id_column=listed.id_column, column=heading)
        _read_marks(folder)  # a slip in it is reported before the long wait
        batch = digest(str(submissions.resolve()))
        for id, own in claims.items():
            archive.receive(id, own, batch)
        claimed = {claim.upload.contents.digest for own in claims.values() for claim in own}
        strays = archive.strays(unmatched, claimed, batch)

    limits = Limits(time_limit, memory_limit, trust, (out, submissions, roster, assignment.path))
    grader = Grader(folder, archive, limits)
    results = _run(grader, listed.students + _left_the_roster(folder, archive, listed), jobs)
    _add_class_concerns(results, grader, strays, listed, heading)

    marks = _read_marks(folder)  # afresh: marking may have gone on meanwhile
    grades = _merge_marks(results, marks, folder)
    folder.write_sheet("grades.csv", grade_sheet(grades, assignment))
    folder.write_sheet("upload.csv", upload_sheet(grades, marks.maxima[TOTAL], listed, heading))
    folder.write_sheet("unmatched.csv", [["file", "why"], *([s["file"], s["why"]] for s in strays)])
    write_pages(grades, assignment, marks, out)
    text = report(grades, strays, marks, folder, describe_upload(grades, listed, heading))
    # Last of all, so that after an interruption the next run still reports what was lowered.
    folder.write("shown", folder.shown | {id_key(g.student.id): _shown(g, marks) for g in grades})
    return text


def _read_roster(
    path: Path, folder: GradingFolder, id_column: str | None, column: str | None
) -> tuple[Roster, str]:
    """The roster and the heading of the totals. A column that was named once stays chosen."""
    try:
        roster = read_roster(path, id_column or folder.about.get("id_column"))
    except ValueError:  # this roster may lack the remembered column
        roster = read_roster(path, id_column)
    if not roster.canvas_points:
        return roster, column or folder.assignment.name
    remembered = folder.about.get("column")
    wanted = column or (remembered if remembered in roster.header else None)
    return roster, canvas.choose_column(roster.header, folder.assignment.name, wanted)


def _read_marks(folder: GradingFolder) -> Marks:
    marks = Marks(folder.path / "marks.csv", folder.assignment)
    folder.keep("marks.csv")
    return marks


def _left_the_roster(folder: GradingFolder, archive: Archive, roster: Roster) -> list[Student]:
    """Those who handed in before and are not on this roster, which may list only the late."""
    keys = sorted(set(folder.shown) - {id_key(student.id) for student in roster.students})
    keys = [key for key in keys if archive.load(key) or key in folder.carried]
    return [Student(folder.shown[key]["id"], folder.shown[key]["name"], []) for key in keys]


def _run(grader: Grader, students: list[Student], jobs: int) -> Results:
    compile_libraries()
    with ExitStack() as closing:
        pool = ThreadPoolExecutor(jobs)
        closing.callback(pool.shutdown, cancel_futures=True)
        closing.callback(grader.limits.stop.set)
        grader.check_source()
        runs = [pool.submit(grader.grade, student.id) for student in students]
        for run in progress(_as_completed(runs), "Grading", len(runs)):
            run.result()
    return [(student, run.result()) for student, run in zip(students, runs, strict=True)]


def _as_completed(runs: list[Future]) -> Iterator[Future]:
    """Waits a moment at a time, since Windows holds Ctrl-C back during a wait."""
    waiting = set(runs)
    while waiting:
        done, waiting = wait(waiting, 0.2, FIRST_COMPLETED)
        yield from done


def _add_class_concerns(
    results: Results, grader: Grader, strays: list[dict], roster: Roster, column: str
) -> None:
    """Hold those whose work is a classmate's, and those whose 0 may be a mistake of ours."""
    copies = grader.original.classmates({student.id: result.prints for student, result in results})
    place = roster.worksheet.grade if roster.worksheet else None
    if roster.canvas_points and column in roster.header:
        place = roster.header.index(column)
    for student, result in results:
        result.concerns += copies.get(student.id, [])
        result.notes += [] if student.row else ["not on this roster, so not in upload.csv"]
        is_missing = MISSING in result.notes
        files = [each["file"] for each in strays if student.id in each["suspects"]]
        result.concerns += [f"the unmatched file {file} may be theirs" for file in files]
        if is_missing and strays and not files:
            some = ", ".join(each["file"] for each in strays[:3]) + ", ..." * (len(strays) > 3)
            result.concerns.append(f"no submission, and {len(strays)} unmatched: {some}")
        for other, theirs in results:
            if other != student and id_key(theirs.typed_id) == id_key(student.id) and is_missing:
                result.concerns.append(f"no submission, but the file of {other.id} has their id")
        if is_missing and place and to_number(student.row[place]):
            result.concerns.append(
                "no submission, but the platform has a grade that 0 would replace"
            )


def _merge_marks(results: Results, marks: Marks, folder: GradingFolder) -> list[Grade]:
    for student, result in results:
        shown = folder.shown.get(id_key(student.id), {}).get("answers", {})
        for question, answer in result.answers.items():
            is_from_format_1 = not shown.get(question, [""])[0]
            if (
                is_from_format_1
                and marks.get(student.id, question).answer == answer.format_1_digest
            ):
                marks.stamp(student.id, question, result.digests.get(question, ""))
        marks.update(student.id, digests_of(result), shown)
    marks.save()
    return [settle(student, result, folder.assignment, marks) for student, result in results]


def _shown(grade: Grade, marks: Marks) -> dict:
    id, digests = grade.student.id, digests_of(grade.result)
    given = {name: marks.get(id, name) for name in digests}
    answers = {name: [digests[name], mark.points, mark.answer] for name, mark in given.items()}
    return {"id": id, "name": grade.student.name, "total": grade.score, "answers": answers}
