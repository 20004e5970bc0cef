"""Lay a student's notebook over the source, so that only their own work is taken from it."""

import ast
import json
import re
from base64 import b64encode
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from linklab.copies.colab import INSTALL_ID
from linklab.copies.moved import rewrite_cells
from linklab.coursework.assignment import FORMAT, ID_LINE, Assignment, Cell, with_id

MAX_ANSWER = 50_000  # characters of one written answer
PICTURE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"]
INLINE_PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[\w+/=]+")


class Step(NamedTuple):
    """Code to run: the student's own, a self-check that they saw, our private set-up or a test."""

    role: str
    name: str
    code: str
    question: str = ""  # the one that a test scores, or the written one that a figure is for
    cell: "Written | None" = None  # where the student typed it


class Written(NamedTuple):
    """A cell as the student left it."""

    type: str
    names: list[str]  # its grade id and cell id, either of which an editor may have dropped
    text: str
    pictures: list[str]  # as data URIs, pasted into the cell or saved as its output
    printed: str  # its saved output


@dataclass
class Submission:
    steps: list[Step] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # to written questions
    pictures: dict[str, list[str]] = field(default_factory=dict)  # pasted into those answers
    code: dict[str, list[Written]] = field(default_factory=dict)  # typed under those questions
    format_1_answers: dict[str, str] = field(default_factory=dict)
    has_stray_text: bool = False  # whether text was added away from any written question
    notes: list[str] = field(default_factory=list)


def read_cells(content: bytes) -> list[Written]:
    """A notebook's cells. Points are never read, so editing them gains nothing."""
    try:
        notebook = json.loads(content)
        if notebook.get("metadata", {}).get("linklab", {}).get("format", FORMAT) > FORMAT:
            raise ValueError("it needs a later release of Link Lab")
        cells = [_read_cell(cell) for cell in notebook["cells"]]
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise ValueError("corrupt JSON") from error
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError("corrupt, or not a notebook") from error
    code = iter(rewrite_cells([cell.text for cell in cells if cell.type == "code"]))
    return [cell._replace(text=next(code)) if cell.type == "code" else cell for cell in cells]


def _read_cell(cell: dict[str, Any]) -> Written:
    grading = (cell.get("metadata") or {}).get("nbgrader") or {}
    text = "".join(cell.get("source", "")).encode(errors="replace").decode().replace("\r\n", "\n")
    pictures = list(filter(None, map(_picture, (cell.get("attachments") or {}).values())))
    printed = []
    for output in cell.get("outputs") or []:
        data = output.get("data", {})
        if picture := _picture(data):
            pictures.append(picture)
        elif output.get("name") != "stderr":
            printed.append("".join(output.get("text") or data.get("text/plain", "")).rstrip())
    if cell["cell_type"] != "code":  # Colab pastes a picture into the text itself
        pictures += INLINE_PICTURE.findall(text)
        text = INLINE_PICTURE.sub("attachment:picture", text)
    names = [str(grading.get("grade_id")), str(cell.get("id"))]
    output = "\n".join(filter(None, printed))[:MAX_ANSWER]
    return Written(cell["cell_type"], names, text.rstrip(), pictures, output)


def _picture(data: dict[str, Any]) -> str:
    """The picture among the forms of one output or attachment, if any."""
    kind = next((kind for kind in PICTURE_TYPES if kind in data), "")
    content = "".join(data[kind]) if kind else ""
    if content.lstrip().startswith("<"):  # SVG is text in an output, and base 64 when pasted
        content = b64encode(content.encode(errors="replace")).decode()
    return content and f"data:{kind};base64,{content}"


def typed_id(cells: list[Written]) -> str:
    """The id that the notebook gives as its author's, or nothing."""
    typed = [line for cell in cells if cell.type == "code" for line in ID_LINE.findall(cell.text)]
    return next(filter(None, (_literal(line).strip()[:100] for line in reversed(typed))), "")


def answers_assignment(cells: list[Written], assignment: Assignment) -> bool:
    """Whether the notebook holds any of this assignment's questions or checks."""
    own = [cell for cell in assignment.cells if cell.kind in ("answer", "written", "test")]
    names, texts = {cell.name for cell in own}, {cell.public for cell in own if cell.kind == "test"}
    return any(names & set(cell.names) or cell.text in texts - {""} for cell in cells)


def merge(cells: list[Written], assignment: Assignment, student: str) -> Submission:
    """The student's answers and added cells, in the source's order, with its tests and their id."""
    copies, added = _place(cells, assignment)
    work = Submission()

    def run(role: str, name: str, code: str, place: int, typed: Written | None = None) -> None:
        later = [cell.name for cell in assignment.cells[max(place, 0) :] if cell.kind == "written"]
        question = "".join(later[:1]) if role == "own" else assignment.cells[place].question
        work.steps.append(Step(role, name, with_id(code, student), question, typed))

    def run_added(place: int) -> None:
        for number, cell in added[place]:
            if cell.type == "code" and cell.text:
                run("own", f"cell {number}", cell.text, place, cell)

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
                run("own", cell.name, copy.text, place, copy if changed else None)
        if cell.kind == "given" or (cell.kind == "code" and not changed):
            run("own", cell.name, cell.public, place)
        if cell.kind == "test" and cell.points:
            run("test", cell.name, cell.source, place)
        if cell.kind == "test" and copies[place] and not changed:
            run("check", cell.name, cell.public, place)  # a later answer may use what it defines
        run_added(place)
    _collect_written(work, assignment, copies, added)
    work.notes = _what_changed(work, copies, assignment)
    return work


def _collect_written(work: Submission, assignment: Assignment, copies: dict, added: dict) -> None:
    """Each written answer: all that was typed from its question down to the next question."""
    unclaimed = set(added)
    for place, cell in enumerate(assignment.cells):
        if cell.kind != "written":
            continue
        typed: list[Written] = []
        for near in _section(assignment, place):
            original = assignment.cells[near]
            for copy in copies[near]:
                if _is_changed(copy, original) and original.kind != "given":
                    typed.append(copy._replace(text=_own_words(copy, original)))
                elif near == place and copy.pictures:
                    typed.append(copy._replace(text=""))
            typed += [copy for _, copy in added[near]]
            unclaimed.discard(near)
        prose = [part for part in typed if part.type != "code"]
        texts = dict.fromkeys(part.text for part in prose)
        work.answers[cell.name] = "\n\n".join(texts).strip()[:MAX_ANSWER]
        work.pictures[cell.name] = [picture for part in prose for picture in part.pictures]
        work.code[cell.name] = [part for part in typed if part.type == "code" and part.text]
        work.format_1_answers[cell.name] = _format_1_answer(assignment, place, copies, added)
    strays = [cell for place in unclaimed for _, cell in added[place]]
    work.has_stray_text = any(cell.type != "code" and cell.text for cell in strays)


def _format_1_answer(assignment: Assignment, place: int, copies: dict, added: dict) -> str:
    """The part of an answer whose digest a grading folder of format 1 keeps beside each mark."""
    above, cell = assignment.cells[place - 1], assignment.cells[place]
    beside = [copy for _, copy in added[place - 1] + added[place]]
    beside += [copy for copy in copies[place - 1] if _is_changed(copy, above)]
    parts = [copy for copy in copies[place] if _is_changed(copy, cell)]
    parts += [copy for copy in beside if copy.type != "code"]
    prompt = above.public if above.kind == "text" else ""
    texts = (part.text.removeprefix(prompt).replace(cell.public, "") for part in parts)
    return "\n\n".join(dict.fromkeys(texts)).strip()[:MAX_ANSWER]


def _section(assignment: Assignment, place: int) -> range:
    """The places of a written question: its heading, prompt and figure, and its answer."""
    cells, start = assignment.cells, place
    while start and cells[start - 1].heading == cells[place].heading:
        above = cells[start - 1]
        if above.kind in ("test", "written") or assignment.tests(above.name):
            break
        start -= 1
    is_last = all(cell.kind == "text" for cell in cells[place + 1 :])
    return range(start, len(cells) if is_last else place + 1)


def _own_words(copy: Written, original: Cell) -> str:
    """A changed cell without the prompt or the placeholder that it was handed out with."""
    if original.kind == "text":
        return copy.text.removeprefix(original.public).strip()
    return copy.text.replace(original.public, "") if copy.type != "code" else copy.text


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
        if INSTALL_ID in cell.names:
            continue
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


def _what_changed(work: Submission, copies: dict, assignment: Assignment) -> list[str]:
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
        elif cell.kind == "answer" and not changed:
            is_scored = assignment.tests(cell.name)
            found["not answered" if is_scored else "code left blank"].append(cell.name)
        elif cell.kind == "written":
            parts = work.answers, work.pictures, work.code
            if not any(part[cell.name] for part in parts):
                found["not answered"].append(cell.name)
    return [note(what, names, assignment) for what, names in found.items()]


def note(what: str, names: list[str], assignment: Assignment) -> str:
    """What happened, and to which questions, in the handout's words."""
    return f"{what}: {', '.join(dict.fromkeys(map(assignment.title, names)))}"


def _literal(code: str) -> str:
    try:
        return str(ast.literal_eval(code))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return code
