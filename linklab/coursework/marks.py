"""marks.csv: the instructor's marks, comments and overrides. What was entered is never dropped."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from linklab.coursework.assignment import Assignment
from linklab.coursework.personal import id_key
from linklab.coursework.tables import Table, heading_key, read_table, write_table

COLUMNS = ["student", "question", "max", "mark", "comment", "answer"]
TOTAL = "total"  # the question under which a whole score is overridden
REVIEW = "held for review"  # the one under which "ok" releases a score


@dataclass(frozen=True)
class Mark:
    points: float | None = None
    comment: str = ""
    answer: str = ""  # digests of what was marked

    def is_for(self, digests: str) -> bool:
        """Whether there is a mark, and it was given for this very work."""
        return self.points is not None and {*digests.split()} <= {*self.answer.split()}


class Marks:
    def __init__(self, path: Path, assignment: Assignment) -> None:
        self.path, self.assignment = path, assignment
        self.maxima = {**assignment.questions, TOTAL: sum(assignment.questions.values())}
        self.names = {assignment.title(name).casefold(): name for name in assignment.questions}
        self.names |= {name.casefold(): name for name in [*self.maxima, REVIEW]}
        table = Table(list(COLUMNS), 0, {})
        if path.exists():
            table = read_table(path, {"student", "question", "mark"}.issubset)
            if not table.header:
                raise ValueError(f"{path} needs its header back: {','.join(COLUMNS)}")
        self.header = table.header + [""] * max(
            [0, *(len(row) - len(table.header) for row in table.rows.values())]
        )
        self.header += [name for name in COLUMNS if name not in map(heading_key, self.header)]
        keys = list(map(heading_key, self.header))
        if repeated := [name for name in COLUMNS if keys.count(name) > 1]:
            raise ValueError(f"{path} has two columns called {repeated[0]!r}. Rename one.")
        self.place = {name: keys.index(name) for name in COLUMNS}
        self.rows = [row + [""] * (len(keys) - len(row)) for row in table.rows.values()]
        self.saved = [list(row) for row in self.rows]
        self.entered: dict[tuple[str, str], Mark] = {}
        for number, row in zip(table.rows, self.rows, strict=True):
            self._enter(f"Row {number} of {path}", row)
        # Of several rows for one answer, the one that was filled in counts.
        by_use = sorted(self.rows, key=lambda row: bool(row[self.place["mark"]]))
        self.row_of = {self._key(row): row for row in by_use}

    def get(self, student: str, question: str) -> Mark:
        return self.entered.get((id_key(student), question), Mark())

    def update(self, student: str, digests: dict[str, str], shown: dict[str, list]) -> None:
        """Give a student's answers their rows, and record which work each mark was given for.

        `shown` has each question's digest, mark and answer cell after the last run. A mark typed
        or changed since is for that work, even if this run has brought other work.
        """
        written = [cell.name for cell in self.assignment.written]
        total = self.get(student, TOTAL).points
        has_new_total = total is not None and total != shown.get(TOTAL, ["", None])[1]
        for question, digest in digests.items():
            if question not in (*written, REVIEW) and self.get(student, question).points is None:
                continue
            row, key = self._row(student, question), (id_key(student), question)
            seen, points, stamp = shown.get(question, ["", None, ""])
            mark = self.get(student, question)
            if question == REVIEW and has_new_total and seen:  # they have looked, and decided
                row[self.place["mark"]], mark = "ok", replace(mark, points=0, answer="")
            if mark.points is None:
                mark = replace(mark, answer=digest or mark.answer)
            elif not mark.answer or (mark.points != points and mark.answer in (stamp, digest)):
                mark = replace(mark, answer=seen or digest or mark.answer)
            self.stamp(student, question, mark.answer)
            self.entered[key] = mark

    def stamp(self, student: str, question: str, digest: str) -> None:
        """Say which work a row is about."""
        mark = replace(self.get(student, question), answer=digest)
        self.entered[id_key(student), question] = mark
        self._row(student, question)[self.place["answer"]] = digest

    def save(self) -> None:
        if self.rows != self.saved or not self.path.exists():
            write_table(self.path, [self.header, *self.rows])

    def _row(self, student: str, question: str) -> list[str]:
        if (key := (id_key(student), question)) not in self.row_of:
            most = "ok" if question == REVIEW else f"{self.maxima[question]:g}"
            new = {"student": student, "question": question, "max": most}
            self.row_of[key] = [new.get(heading_key(name), "") for name in self.header]
            self.rows.append(self.row_of[key])
        return self.row_of[key]

    def _key(self, row: list[str]) -> tuple[str, str]:
        question = row[self.place["question"]]
        return id_key(row[self.place["student"]]), self.names.get(question.casefold(), question)

    def _enter(self, where: str, row: list[str]) -> None:
        text, comment, answer = (row[self.place[name]] for name in ["mark", "comment", "answer"])
        student, question = key = self._key(row)
        if not text and not comment:
            return
        if not student:
            raise ValueError(f"{where} has a mark or a comment, but no student.")
        if question not in self.names.values():
            raise ValueError(f"{where}: no question {question!r}. Use {', '.join(self.maxima)}.")
        mark = Mark(self._points(where, question, text) if text else None, comment, answer)
        if self.entered.setdefault(key, mark) != mark:
            raise ValueError(f"{where} marks {question} for {student} a second time. Keep one row.")

    def _points(self, where: str, question: str, text: str) -> float:
        if question == REVIEW:
            if text.casefold() == "ok":
                return 0
            raise ValueError(
                f"{where}: type ok to release the total, not {text!r}. To change the total, "
                "add a row whose question is total."
            )
        is_number = re.fullmatch(r"\+?(\d*[.,])?\d+([eE][-+]?\d+)?", text)
        if not is_number or float(text.replace(",", ".")) > self.maxima[question]:
            raise ValueError(
                f"{where}: the mark {text!r} must be a number from 0 to {self.maxima[question]:g}."
            )
        return float(text.replace(",", "."))
