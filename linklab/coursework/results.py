"""Run each submission once, and keep what happened in the results folder."""

import json
from base64 import b64decode
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from linklab.coursework import runner
from linklab.coursework.assignment import Assignment
from linklab.coursework.runner import Limits
from linklab.coursework.submission import Step, Written, answers_assignment, merge, read_cells
from linklab.coursework.tables import write_text
from linklab.coursework.uploads import Upload

FORMAT = 1  # of the output folder: results, marks.csv and grades.csv


@dataclass
class Result:
    """All that is known of one submission before the instructor marks it."""

    notes: list[str] = field(default_factory=list)
    tests: dict[str, dict] = field(default_factory=dict)  # each test's outcome
    answers: dict[str, str] = field(default_factory=dict)
    figures: dict[str, list[str]] = field(default_factory=dict)  # file names, by question


def digest(value: object) -> str:
    """A short fingerprint. The letter keeps a spreadsheet from reading it as a number."""
    return "x" + sha256(json.dumps(value).encode()).hexdigest()[:12]


def claim_folder(out: Path, assignment: Assignment) -> None:
    """Refuse an output folder that holds something else, and mark a new one as ours."""
    path = out / "results" / "about.json"
    if not path.exists():
        if any((out / name).exists() for name in ["grades.csv", "upload.csv", "feedback"]):
            raise ValueError(f"{out} holds grades that Link Lab did not write. Use another --out.")
        write_text(path, json.dumps({"format": FORMAT, "questions": list(assignment.questions)}))
    about = json.loads(path.read_text(encoding="utf-8"))
    if about["format"] > FORMAT:
        raise ValueError(f"{out} was written by a later release of Link Lab. Upgrade to use it.")
    if 2 * len(set(about["questions"]) & set(assignment.questions)) <= len(about["questions"]):
        raise ValueError(f"{out} holds the grades of another assignment. Use another --out.")


@dataclass(frozen=True)
class Grader:
    assignment: Assignment
    out: Path
    limits: Limits

    def check_source(self) -> None:
        """If the solution itself fails here, every grade would be wrong: stop before any is."""
        work = merge(read_cells(self.assignment.path.read_bytes()), self.assignment, "s001")
        path = self.out / "results" / "source.json"
        outcomes = self._outcomes(work.steps, path)
        points = {cell.name: cell.points for cell in self.assignment.cells}
        failed = [
            f"{step.name} ({outcome.get('error', 'part marks')})"
            for step, outcome in zip(work.steps, outcomes, strict=True)
            if step.role == "test" and earned(outcome, points[step.name]) < points[step.name]
        ]
        if failed:
            path.unlink()
            raise ValueError(
                f"The solution in {self.assignment.path} fails its own tests: {', '.join(failed)}. "
                "Run that notebook to see why, or raise --time-limit or --memory-limit."
            )

    def grade(self, student: str, uploads: list[Upload]) -> Result:
        """The result of the student's latest notebook."""
        try:
            cells, notes = self._choose(uploads)
        except ValueError as error:
            return Result([str(error)])
        work = merge(cells, self.assignment, student)
        outcomes = self._outcomes(work.steps, self.out / "results" / "runs" / f"{student}.json")
        ran = list(zip(work.steps, outcomes, strict=True))
        tests = {step.name: outcome for step, outcome in ran if step.role == "test"}
        figures = {name: self._save(pictures) for name, pictures in work.pictures.items()}
        for step, outcome in ran:
            drawn = outcome["figures"] if "figures" in outcome else self._save(step.saved)
            figures.get(step.question, []).extend(drawn)
        return Result(_what_happened(ran) + work.notes + notes, tests, work.answers, figures)

    def _choose(self, uploads: list[Upload]) -> tuple[list[Written], list[str]]:
        """The latest notebook, passing over lessons and others that are not this assignment."""
        if not uploads:
            raise ValueError("missing: no submission")
        for upload in filter(lambda upload: upload.is_notebook, uploads):
            name = upload.path.name
            try:
                cells = read_cells(upload.read())
            except ValueError as error:
                if ".ipynb" not in name.lower():
                    continue
                raise ValueError(f"unreadable: {name}: {error}") from error
            if answers_assignment(cells, self.assignment):
                notes = ["late"] if upload.is_late else []
                if sum(".ipynb" in other.path.name for other in uploads) > 1:
                    notes.append(f"several files: graded the latest, {name}")
                elif not name.endswith(f"{self.assignment.name}.ipynb"):
                    notes.append(f"renamed file: {name}")
                return cells, notes
        names = ", ".join(upload.path.name for upload in uploads[:5])
        raise ValueError(f"wrong file: no notebook of this assignment among {names}")

    def _outcomes(self, steps: list[Step], path: Path) -> list[dict]:
        """The stored outcomes if the same code has been run before, or else new ones."""
        code = digest([[step.role, step.code] for step in steps])
        limits = [self.limits.seconds, self.limits.megabytes]
        with suppress(FileNotFoundError, json.JSONDecodeError):
            run = json.loads(path.read_text(encoding="utf-8"))
            errors = {outcome.get("error") for outcome in run["outcomes"]}
            hit_limit = errors & {runner.TIMEOUT, runner.MEMORY}
            if run["code"] == code and (run["limits"] == limits or not hit_limit):
                return run["outcomes"]
        outcomes = runner.run_steps(steps, self.limits)
        for outcome in outcomes:
            if "figures" in outcome:
                outcome["figures"] = self._save(outcome["figures"])
        run = {"format": FORMAT, "code": code, "limits": limits, "outcomes": outcomes}
        write_text(path, json.dumps(run))
        return outcomes

    def _save(self, pictures: Sequence[str]) -> list[str]:
        """Put pictures on disk at once, so that memory does not grow with the class."""
        folder, names = self.out / "marking" / "figures", []
        for picture in pictures:
            with suppress(ValueError):  # not base 64
                content, name = b64decode(picture), f"{digest(picture)}.png"
                folder.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
                names.append(name)
        return names


def earned(outcome: dict | None, points: float) -> float:
    """A test earns nothing unless it is known to have run to its end."""
    if outcome is None or "error" in outcome:
        return 0
    given = outcome.get("points", points)
    return min(given, points) if given >= 0 else 0  # NaN is not >= 0


def _what_happened(ran: list[tuple[Step, dict]]) -> list[str]:
    """Notes on everything but a test that simply failed."""
    found = defaultdict(list)
    for step, outcome in ran:
        error = outcome.get("error", "NotImplementedError")
        if error in (runner.TIMEOUT, runner.MEMORY, runner.CRASH, runner.NOT_RUN):
            found[error].append(step.name)
        elif step.role in ("own", "private") and error != "NotImplementedError":
            found[f"error ({error})"].append(step.name)
        if outcome.get("warned"):
            found["printed a warning, at no cost"].append(step.name)
    return [f"{what}: {', '.join(dict.fromkeys(names))}" for what, names in found.items()]
