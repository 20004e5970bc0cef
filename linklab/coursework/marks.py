"""marks.csv: the instructor's marks, comments and overrides. What was entered is never dropped."""

import re
from dataclasses import dataclass
from pathlib import Path

from linklab.coursework.assignment import Assignment
from linklab.coursework.personal import id_key
from linklab.coursework.tables import heading_key, read_table, write_table

COLUMNS = ["student", "question", "max", "mark", "comment", "answer"]
TOTAL = "total"  # the question under which a whole score is overridden


@dataclass(frozen=True)
class Mark:
    points: float | None = None
    comment: str = ""
    answer: str = ""  # a digest of the answer that was marked


class Marks:
    def __init__(self, path: Path, assignment: Assignment) -> None:
        self.path = path
        self.maxima = {**assignment.questions, TOTAL: sum(assignment.questions.values())}
        self.header = list(COLUMNS)
        rows: dict[int, list[str]] = {}
        if path.exists():
            self.header, rows = read_table(path, {"student", "question", "mark"}.issubset)
            if not self.header:
                raise ValueError(f"{path} needs its header back: {','.join(COLUMNS)}")
        self.header += [name for name in COLUMNS if name not in map(heading_key, self.header)]
        self.place = {name: list(map(heading_key, self.header)).index(name) for name in COLUMNS}
        self.rows = [row + [""] * (len(self.header) - len(row)) for row in rows.values()]
        self.entered: dict[tuple[str, str], Mark] = {}
        for number, row in zip(rows, self.rows, strict=True):
            self._enter(f"Row {number} of {path}", row)

    def get(self, student: str, question: str) -> Mark:
        return self.entered.get((id_key(student), question), Mark())

    def make_room(self, answers: dict[tuple[str, str], str]) -> None:
        """Give each (student, question) a row, with the digest of the answer to be marked."""
        before = [list(row) for row in self.rows]
        row_of = {self._key(row): row for row in self.rows}
        for (student, question), digest in answers.items():
            row = row_of.get((id_key(student), question))
            if row is None:
                new = {
                    "student": student,
                    "question": question,
                    "max": f"{self.maxima[question]:g}",
                }
                self.rows.append(row := [new.get(heading_key(name), "") for name in self.header])
            if not row[self.place["mark"]]:
                row[self.place["answer"]] = digest
        if self.rows != before or not self.path.exists():
            write_table(self.path, [self.header, *self.rows])

    def _key(self, row: list[str]) -> tuple[str, str]:
        question = row[self.place["question"]]
        same = [name for name in self.maxima if name.casefold() == question.casefold()]
        return id_key(row[self.place["student"]]), same[0] if same else question

    def _enter(self, where: str, row: list[str]) -> None:
        text, comment, answer = (row[self.place[name]] for name in ["mark", "comment", "answer"])
        student, question = key = self._key(row)
        if not text and not comment:
            return
        if question not in self.maxima:
            raise ValueError(f"{where}: no question {question!r}. Use {', '.join(self.maxima)}.")
        is_number = re.fullmatch(r"\+?(\d*[.,])?\d+([eE][-+]?\d+)?", text)
        points = float(text.replace(",", ".")) if is_number else None
        if text and (points is None or points > self.maxima[question]):
            raise ValueError(
                f"{where}: the mark {text!r} must be a number from 0 to {self.maxima[question]:g}."
            )
        if self.entered.setdefault(key, mark := Mark(points, comment, answer)) != mark:
            raise ValueError(f"{where} marks {question} for {student} a second time. Keep one row.")
