"""The grading folder: whose it is, what the last run showed, and what the instructor typed."""

import json
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from linklab.coursework.assignment import Assignment
from linklab.coursework.personal import id_key
from linklab.coursework.tables import heading_key, read_table, to_number, write_file, write_table

FORMAT = 2


class GradingFolder:
    def __init__(self, path: Path, assignment: Assignment) -> None:
        """Refuse a folder that holds something else. Nothing is written yet."""
        self.path, self.assignment = path, assignment
        self.about = self._read("about") or {"format": FORMAT, "questions": []}
        questions = self.about.get("questions", [])
        if not self._read("about"):
            if any((path / name).exists() for name in ["grades.csv", "upload.csv", "feedback"]):
                raise ValueError(
                    f"{path} holds grades that Link Lab did not write. Use another --out."
                )
        elif self.about["format"] > FORMAT:
            raise ValueError(
                f"{path} was written by a later release of Link Lab. Upgrade to use it."
            )
        elif 2 * len(set(questions) & set(assignment.questions)) <= len(questions):
            raise ValueError(f"{path} holds the grades of another assignment. Use another --out.")
        # By id key: each student's id, name and total, and the answers and marks that were shown.
        self.shown: dict[str, dict] = self._read("shown")
        # By id key: scores from format 1, which kept no submissions.
        self.carried: dict[str, dict] = self._read("format-1")
        self.edited: list[Path] = []  # copies of sheets that were typed in and then written over

    def claim(self, **settings: str | None) -> None:
        """Mark the folder as this assignment's, and remember the columns that were chosen."""
        if self.about["format"] == 1:
            self._upgrade()
        self.about |= {"format": FORMAT, "questions": list(self.assignment.questions), **settings}
        self.write("about", self.about)

    def keep(self, name: str) -> Path | None:
        """Copy a file into history/, unless this version is there."""
        if not (path := self.path / name).exists():
            return None
        content = path.read_bytes()
        ending = f"{_fingerprint(content)}{path.suffix}"
        if kept := next(self.path.glob(f"history/{path.stem}-*-{ending}"), None):
            return kept
        kept = self.path / "history" / f"{path.stem}-{datetime.now():%Y%m%d-%H%M%S}-{ending}"
        write_file(kept, content)
        return kept

    def write_sheet(self, name: str, rows: list[list]) -> None:
        """Write a sheet that is not meant for typing in, keeping it first if it was."""
        path, written = self.path / name, self._read("sheets")
        is_edited = path.exists() and _fingerprint(path.read_bytes()) != written.get(name)
        if is_edited and (kept := self.keep(name)) and name in written:
            self.edited.append(kept)
        write_table(path, rows)
        self.write("sheets", {**written, name: _fingerprint(path.read_bytes())})

    def write(self, name: str, value: dict) -> None:
        write_file(self.path / "results" / f"{name}.json", json.dumps(value))

    def _read(self, name: str) -> dict:
        path = self.path / "results" / f"{name}.json"
        return json.loads(path.read_bytes()) if path.exists() else {}

    def _upgrade(self) -> None:
        """Format 1 has scores only in grades.csv, and answers only on its pages: keep both."""
        for page in self.path.glob("feedback/*.html"):
            write_file(self.path / "history" / "feedback" / page.name, page.read_bytes())
        for cell in self.assignment.written:
            if (page := self.path / "marking" / f"{cell.name}.html").exists():
                write_file(page.with_suffix(".earlier.html"), page.read_bytes())
        if not (path := self.path / "grades.csv").exists():
            return
        table = read_table(path, {"student", "score", "status"}.issubset)
        if not table.header:
            raise ValueError(f"{path} needs its header back: student, score, max_score, status...")
        for cells in table.rows.values():
            row = dict(zip(map(heading_key, table.header), cells, strict=False))
            key, notes = id_key(row["student"]), row["status"].split("; ")
            total = to_number(row["score"]) or 0
            self.shown[key] = {"id": row["student"], "name": row.get("name", ""), "total": total}
            if not notes[0].startswith("missing"):
                scores = {
                    question: to_number(row.get(heading_key(question), "0"))
                    for question in self.assignment.questions
                }
                outdated = ("ok", "pending", "overridden")
                notes = [note for note in notes if not note.startswith(outdated)]
                self.carried[key] = {"scores": scores, "notes": notes}
        self.write("shown", self.shown)
        self.write("format-1", self.carried)


def _fingerprint(content: bytes) -> str:
    return sha256(content).hexdigest()[:10]
