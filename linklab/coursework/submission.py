"""Lay a student's notebook over the source, so that only their own work is taken from it."""

import ast
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from linklab.coursework.assignment import FORMAT, ID_LINE, Assignment, Cell, with_id
from linklab.coursework.personal import id_key

MAX_ANSWER = 50_000  # characters of one written answer


class Step(NamedTuple):
    """Code to run: the student's own, a self-check that they saw, our private set-up or a test."""

    role: str
    name: str
    code: str
    question: str = ""  # the one that a test scores, or the written one that a figure is for
    saved: Sequence[str] = ()  # the figures saved with it, for the marker to see if it fails here


class Written(NamedTuple):
    """A cell as the student left it."""

    type: str
    names: list[str]  # its grade id and cell id, either of which an editor may have dropped
    text: str
    pictures: list[str]  # PNG or JPEG in base 64, pasted into the cell or saved as its output


@dataclass
class Submission:
    steps: list[Step] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # to written questions
    pictures: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_cells(content: bytes) -> list[Written]:
    """A notebook's cells. Points are never read, so editing them gains nothing."""
    try:
        notebook = json.loads(content)
        if notebook.get("metadata", {}).get("linklab", {}).get("format", FORMAT) > FORMAT:
            raise ValueError("it needs a later release of Link Lab")
        return [_read_cell(cell) for cell in notebook["cells"]]
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise ValueError("corrupt JSON") from error
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError("corrupt, or not a notebook") from error


def _read_cell(cell: dict[str, Any]) -> Written:
    grading = (cell.get("metadata") or {}).get("nbgrader") or {}
    text = "".join(cell.get("source", "")).encode(errors="replace").decode().replace("\r\n", "\n")
    pasted = list((cell.get("attachments") or {}).values())
    pasted += [output.get("data", {}) for output in cell.get("outputs") or []]
    kinds = ["image/png", "image/jpeg"]
    pictures = ["".join(data[kind]) for data in pasted for kind in kinds if kind in data]
    names = [str(grading.get("grade_id")), str(cell.get("id"))]
    return Written(cell["cell_type"], names, text.rstrip(), pictures)


def answers_assignment(cells: list[Written], assignment: Assignment) -> bool:
    """Whether the notebook holds any of this assignment's questions or checks."""
    own = [cell for cell in assignment.cells if cell.kind in ("answer", "written", "test")]
    names, texts = {cell.name for cell in own}, {cell.public for cell in own if cell.kind == "test"}
    return any(names & set(cell.names) or cell.text in texts - {""} for cell in cells)


def merge(cells: list[Written], assignment: Assignment, student: str) -> Submission:
    """The student's answers and added cells, in the source's order, with its tests and their id."""
    copies, added = _place(cells, assignment)
    work = Submission(notes=_what_changed(cells, copies, assignment, student))

    def run(role: str, name: str, code: str, place: int, saved: Sequence[str] = ()) -> None:
        later = [cell.name for cell in assignment.cells[max(place, 0) :] if cell.kind == "written"]
        question = "".join(later[:1]) if role == "own" else assignment.cells[place].question
        work.steps.append(Step(role, name, with_id(code, student), question, saved))

    def run_added(place: int) -> None:
        for number, cell in added[place]:
            if cell.type == "code" and cell.text:
                run("own", f"cell {number}", cell.text, place, cell.pictures)

    run_added(-1)
    is_set_up = True
    for place, cell in enumerate(assignment.cells):
        is_set_up &= cell.kind not in ("answer", "written")
        is_ours = cell.kind in ("given", "code")
        if is_ours and (is_set_up or "BEGIN HIDDEN" in cell.source):
            run("private", cell.name, cell.source, place)
        changed = [copy for copy in copies[place] if _is_changed(copy, cell)]
        # Even an edited test is run, unscored: it may hold an import that the answers need.
        for copy in changed or (copies[place][:1] if cell.kind == "answer" else []):
            if copy.type == "code" and copy.text:
                run("own", cell.name, copy.text, place, copy.pictures)
        if cell.kind == "given" or (cell.kind == "code" and not changed):
            run("own", cell.name, cell.public, place)
        if cell.kind == "test" and cell.points:
            run("test", cell.name, cell.source, place)
        if cell.kind == "test" and copies[place] and not changed:
            run("check", cell.name, cell.public, place)  # a later answer may use what it defines
        if cell.kind == "written":
            above = assignment.cells[place - 1]
            beside = [copy for _, copy in added[place - 1] + added[place]]
            if above.kind == "text":
                beside += [copy for copy in copies[place - 1] if _is_changed(copy, above)]
            parts = changed + [copy for copy in beside if copy.type != "code"]
            work.answers[cell.name] = _own_words(parts, above, cell)
            pasted = [part.pictures for part in parts if part.type != "code"]
            work.pictures[cell.name] = [picture for each in pasted for picture in each]
        run_added(place)
    return work


def _own_words(parts: list[Written], above: Cell, cell: Cell) -> str:
    """A written answer, whether it was typed in its cell, in a new one or under the question."""
    prompt = above.public if above.kind == "text" else ""
    texts = (part.text.removeprefix(prompt).replace(cell.public, "") for part in parts)
    return "\n\n".join(dict.fromkeys(texts)).strip()[:MAX_ANSWER]


def _place(cells: list[Written], assignment: Assignment) -> tuple[dict, dict]:
    """For each place in the source, the student's copies of that cell and their cells after it."""
    by_name = {cell.name: place for place, cell in enumerate(assignment.cells)}
    by_text = {
        cell.public: place
        for place, cell in enumerate(assignment.cells)
        if cell.kind in ("text", "code", "given", "test") and cell.public
    }
    copies: dict[int, list[Written]] = defaultdict(list)
    added, current = defaultdict(list), -1
    for number, cell in enumerate(cells, 1):
        places = [by_name[name] for name in cell.names if name in by_name]
        place = places[0] if places else by_text.get(cell.text)
        if place is None or (copies[place] and assignment.cells[place].kind in ("text", "code")):
            added[current].append((number, cell))
        else:
            current = current if copies[place] else place
            copies[place].append(cell)
    return copies, added


def _is_changed(copy: Written, cell: Cell) -> bool:
    originals = [cell.public] if cell.kind in ("answer", "written") else [cell.public, cell.source]
    return with_id(copy.text, "") not in [with_id(text, "").rstrip() for text in originals]


def _what_changed(cells: list[Written], copies: dict, assignment: Assignment, id: str) -> list[str]:
    """Notes for the status. None of them costs a mark."""
    found = defaultdict(list)
    for place, cell in enumerate(assignment.cells):
        changed = [copy for copy in copies[place] if _is_changed(copy, cell)]
        if cell.kind in ("text", "code"):
            continue
        if len(copies[place]) > 1:
            found["duplicated cells"].append(cell.name)
        if not copies[place] and cell.name in assignment.handed_out:
            found["deleted cells"].append(cell.name)
        elif cell.kind in ("given", "test") and changed:
            found["edited tests or given cells, restored"].append(cell.name)
        elif cell.kind in ("answer", "written") and not changed:
            found["not answered"].append(cell.name)
    notes = [f"{what}: {', '.join(names)}" for what, names in found.items()]
    typed = [line for cell in cells if cell.type == "code" for line in ID_LINE.findall(cell.text)]
    if any(id_key(_literal(line)) != id_key(id) for line in typed):
        notes.append("the id in the notebook is not the roster's: graded with the roster's")
    return notes


def _literal(code: str) -> str:
    try:
        return str(ast.literal_eval(code))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return code
