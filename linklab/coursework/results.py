"""Run each submission once, and keep what happened in the results folder."""

import json
import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from linklab.coursework import runner
from linklab.coursework.archive import Archive
from linklab.coursework.assignment import Assignment
from linklab.coursework.folder import FORMAT, GradingFolder
from linklab.coursework.personal import id_key
from linklab.coursework.runner import Limits
from linklab.coursework.similarity import Original, Prints
from linklab.coursework.submission import Step, Submission, merge, note, read_cells, typed_id
from linklab.coursework.surroundings import fetch_datasets
from linklab.coursework.tables import write_file

MISSING = "missing: no submission"
ORDINARY_ERRORS = {None, "AssertionError", "NotImplementedError"}
Ran = list[tuple[Step, dict]]


@dataclass
class Output:
    printed: str = ""
    pictures: list[str] = field(default_factory=list)


@dataclass
class Answer:
    """What a student gave for a written question."""

    text: str = ""
    pictures: list[str] = field(default_factory=list)  # pasted in
    code: list[tuple[str, Output, Output]] = field(default_factory=list)  # as saved, and as run
    figures: list[str] = field(default_factory=list)  # drawn further up the notebook
    is_given: bool = False
    format_1_digest: str = ""

    @property
    def has_words(self) -> bool:
        return bool(re.sub(r"!\[.*?\]\(.*?\)|<img .*?>", "", self.text).strip())


@dataclass
class Result:
    """All that is known of one submission before the instructor marks it."""

    notes: list[str] = field(default_factory=list)  # which the student sees too
    concerns: list[str] = field(default_factory=list)  # for the instructor to review
    tests: dict[str, dict] = field(default_factory=dict)  # each test's outcome
    answers: dict[str, Answer] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)  # of the work on each question
    carried: dict[str, float | None] = field(default_factory=dict)  # scores from format 1
    typed_id: str = ""
    prints: Prints = field(default_factory=dict)
    notebook: Path | None = None


def digest(value: object) -> str:
    """A short fingerprint. The letter keeps a spreadsheet from reading it as a number."""
    return "x" + sha256(json.dumps(value).encode()).hexdigest()[:12]


def earned(outcome: dict | None, points: float) -> float:
    """A test earns nothing unless it is known to have run to its end."""
    if outcome is None or "error" in outcome:
        return 0
    given = outcome.get("points", points)
    return min(given, points) if given >= 0 else 0  # NaN is not >= 0


class Grader:
    def __init__(self, folder: GradingFolder, archive: Archive, limits: Limits) -> None:
        self.folder, self.archive, self.limits = folder, archive, limits
        self.assignment, self.original = folder.assignment, Original(folder.assignment)

    def check_source(self) -> None:
        """If the solution itself fails here, every grade would be wrong: stop before any is."""
        work = merge(read_cells(self.assignment.path.read_bytes()), self.assignment, "s001")
        path = self.folder.path / "results" / "source.json"
        ran, problems = self._run(work.steps, path, {})
        points = {cell.name: cell.points for cell in self.assignment.cells}
        failed = [
            f"{step.name} ({outcome.get('error', 'part marks')})"
            for step, outcome in ran
            if step.role == "test" and earned(outcome, points[step.name]) < points[step.name]
        ]
        causes = [note for note in _what_happened(ran, self.assignment) if "warning" not in note]
        if failed or problems:
            path.unlink(missing_ok=True)
            confined = " Confined, it cannot use the network, your files or another program."
            raise ValueError(
                " ".join(problems)
                or f"The solution in {self.assignment.path} fails its own tests: "
                f"{'; '.join([', '.join(failed), *causes])}. "
                "Run that notebook to see why, or raise --time-limit or "
                f"--memory-limit.{'' if self.limits.trust else confined}"
            )

    def grade(self, student: str) -> Result:
        """The result of the submission that counts."""
        received = self.archive.load(student)
        concerns = received.concerns if received else []
        if not received or not received.digest:
            if carried := self.folder.carried.get(id_key(student)):
                doubtful = ("changed since", "unreadable", "wrong file")
                concerns = concerns + [n for n in carried["notes"] if n.startswith(doubtful)]
                return Result(list(carried["notes"]), concerns, carried=carried["scores"])
            nothing = dict.fromkeys(self.assignment.questions, digest(""))
            return Result(list(concerns) or [MISSING], list(concerns), digests=nothing)
        notebook = self.archive.path(student, f"{received.digest}.ipynb")
        cells = read_cells(notebook.read_bytes())
        work = merge(cells, self.assignment, student)
        files = {name: self.archive.path(student, each[0]) for name, each in received.data.items()}
        path = self.folder.path / "results" / "runs" / f"{student}.json"
        ran, problems = self._run(work.steps, path, files)
        result = Result(
            notes=_what_happened(ran, self.assignment) + work.notes + received.notes,
            tests={step.name: outcome for step, outcome in ran if step.role == "test"},
            answers={name: self._answer(name, work, ran) for name in work.answers},
            typed_id=typed_id(cells),
            prints=self.original.prints_of(work),
            notebook=notebook,
        )
        result.digests = {
            name: self._digest(name, work, result) for name in self.assignment.questions
        }
        result.concerns = concerns + problems + self.original.concerns(cells, result.prints)
        if id_key(result.typed_id) != id_key(student):
            result.notes.append(
                "the id in the notebook is not the roster's: graded with the roster's"
            )
            result.concerns += [f"the id in it is {result.typed_id}"] * bool(result.typed_id)
        if work.has_stray_text and not all(each.is_given for each in result.answers.values()):
            result.concerns.append("a written question is blank, and text was added elsewhere")
        errors = {outcome.get("error") for _, outcome in ran}
        if self.assignment.takes_files and "FileNotFoundError" in errors:
            handed_in = ", ".join(files) or "none"
            result.concerns.append(f"it reads a file that is not among its data ({handed_in})")
        if errors & {"PermissionError", "ModuleNotFoundError"} and _lost_marks(
            result, self.assignment
        ):
            result.concerns.append(
                "it lost marks, and needs a library or access that it lacks here"
            )
        if runner.NOT_RUN in errors:
            result.concerns.append("so many cells hung or crashed that the rest were not run")
        return result

    def _answer(self, question: str, work: Submission, ran: Ran) -> Answer:
        answer = Answer(work.answers[question], self._save(work.pictures[question]))
        typed = {cell.text for cells in work.code.values() for cell in cells}
        outcomes = {step.cell.text: outcome for step, outcome in ran if step.cell}
        for cell in work.code[question]:
            saved, outcome = (
                Output(cell.printed, self._save(cell.pictures)),
                outcomes.get(cell.text, {}),
            )
            fresh = Output(outcome.get("printed", ""), outcome.get("figures", []))
            answer.code.append((cell.text, saved, fresh))
        for step, outcome in ran:
            if step.question == question and not (step.cell and step.cell.text in typed):
                drawn = outcome.get("figures") or self._save(
                    step.cell.pictures if step.cell else []
                )
                answer.figures += drawn
                answer.is_given |= bool(drawn and step.cell)
        answer.is_given |= bool(answer.text or answer.pictures or answer.code)
        answer.format_1_digest = digest(work.format_1_answers[question])
        return answer

    def _digest(self, question: str, work: Submission, result: Result) -> str:
        if answer := result.answers.get(question):
            beside = [answer.pictures, [code for code, *_ in answer.code], answer.figures]
            return digest([answer.text, *beside] if any(beside) else answer.text)
        code = [step.code for step in work.steps if step.name == question]
        tests = self.assignment.tests(question)
        return digest([code, [earned(result.tests[test.name], test.points) for test in tests]])

    def _run(self, steps: list[Step], path: Path, files: Mapping[str, Path]) -> tuple[Ran, list]:
        """Each step with its outcome, stored if it has been run before, and any missing data."""
        inputs = [[step.role, step.code] for step in steps]
        code = digest(inputs + [[name, files[name].name] for name in sorted(files)])
        limits = [self.limits.seconds, self.limits.megabytes, self.limits.trust]
        with suppress(FileNotFoundError, json.JSONDecodeError):
            run = json.loads(path.read_bytes())
            errors = {outcome.get("error") for outcome in run["outcomes"]}
            is_same = run["limits"] == limits and "ModuleNotFoundError" not in errors
            if run["code"] == code and (is_same or errors <= ORDINARY_ERRORS):
                return list(zip(steps, run["outcomes"], strict=True)), []
        problems = fetch_datasets("\n".join(step.code for step in steps))
        outcomes = runner.run_steps(steps, self.limits, files)
        for outcome in outcomes:
            if "figures" in outcome:
                outcome["figures"] = self._save(outcome["figures"])
        if not problems:
            run = {"format": FORMAT, "code": code, "limits": limits, "outcomes": outcomes}
            write_file(path, json.dumps(run))
        return list(zip(steps, outcomes, strict=True)), problems

    def _save(self, pictures: Sequence[str]) -> list[str]:
        """Put pictures on disk at once, so that memory does not grow with the class."""
        folder, names = self.folder.path / "marking" / "figures", []
        for picture in pictures:
            kind, _, encoded = picture.removeprefix("data:image/").partition(";base64,")
            if kind == "svg+xml":  # opened as a file of its own, it could run a script
                names.append(picture)
                continue
            with suppress(ValueError):  # not base 64
                content, name = b64decode(encoded), f"{digest(picture)}.{kind}"
                folder.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
                names.append(name)
        return names


def _lost_marks(result: Result, assignment: Assignment) -> bool:
    tests = [test for question in assignment.questions for test in assignment.tests(question)]
    return any(earned(result.tests[test.name], test.points) < test.points for test in tests)


def _what_happened(ran: Ran, assignment: Assignment) -> list[str]:
    """Notes on everything but a test that simply failed."""
    found = defaultdict(list)
    for step, outcome in ran:
        error = outcome.get("error", "NotImplementedError")
        if error in (runner.TIMEOUT, runner.MEMORY, runner.CRASH, runner.NOT_RUN):
            found[error].append(step.name)
        elif step.role in ("own", "private") and error != "NotImplementedError":
            found[f"error ({error}){_line(step, outcome)}"].append(step.name)
        if outcome.get("warned"):
            found["printed a warning, at no cost"].append(step.name)
    return [note(what, names, assignment) for what, names in found.items()]


def _line(step: Step, outcome: dict) -> str:
    """Where a syntax error is. The text is from the notebook: a message could quote a test."""
    lines = step.code.split("\n")
    if "line" not in outcome:
        return ""
    number = min(max(outcome["line"], 1), len(lines))
    return f" on line {number}, `{lines[number - 1].strip()[:80]}`"
