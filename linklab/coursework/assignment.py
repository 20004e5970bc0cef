"""An instructor's source notebook, in nbgrader's format, read as questions and tests."""

import re
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import jsonschema
import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors, utils
from nbgrader.nbgraderformat import MetadataValidator

from helpers.core.resources import bundled_folder
from linklab.copies.moved import rewrite_cells

FORMAT = 1  # of handouts, and so of submissions
ID_LINE = re.compile(r"^student_id[ \t]*=(?!=)[ \t]*(.*)$", re.MULTILINE)
MARKER = re.compile(r"^\W*(BEGIN|END)[ _]*(SOLU|HIDDEN|MARK ?SCHEME)", re.MULTILINE | re.IGNORECASE)
HEADING = re.compile(r"^#{2,6} +(.+?)(?: *\([\d.]+ (?:point|mark).*\))? *$", re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    """One cell of the source. Its kind is text, code, given, answer, test or written."""

    kind: str
    name: str
    question: str  # the name of the answer that a test judges; an answer's own name
    points: float
    source: str  # with solutions, hidden tests and rubrics
    public: str  # as handed out
    is_code: bool
    heading: str  # of its section, without the points

    @property
    def title(self) -> str:
        """What feedback calls a test: its opening comment, if that is outside the hidden part."""
        comment = re.match(r"\s*#+ *(.+)", self.public)
        return comment[1] if comment else self.name


@dataclass(frozen=True)
class Assignment:
    name: str
    path: Path
    cells: list[Cell]
    handout: NotebookNode
    takes_files: bool  # whether students hand in data beside the notebook

    @property
    def questions(self) -> dict[str, float]:
        """Each question's points, in order."""
        points: dict[str, float] = {}
        for cell in self.cells:
            if cell.points:
                points[cell.question] = points.get(cell.question, 0) + cell.points
        return points

    @property
    def handed_out(self) -> set[str]:
        return {_name(cell) for cell in self.handout.cells}

    @property
    def written(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.kind == "written" and cell.points]

    def title(self, name: str) -> str:
        """What the handout calls a cell's question: the heading above it.

        A name is added where questions share a heading, and stands alone where there is none.
        """
        cell = next((cell for cell in self.cells if cell.name == name), None)
        if cell is None or not cell.heading:
            return name
        rivals = {each.question for each in self.cells if each.heading == cell.heading}
        is_shared = len(rivals & set(self.questions)) > 1
        return f"{cell.heading} ({cell.question})" if is_shared else cell.heading

    def tests(self, question: str) -> list[Cell]:
        tests = [cell for cell in self.cells if cell.kind == "test" and cell.points]
        return [test for test in tests if test.question == question]


def with_id(code: str, student: str) -> str:
    """The code with this id in its student_id line."""
    literal = '"' + student.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return ID_LINE.sub(lambda _: f"student_id = {literal}", code)


def load_assignment(name: str) -> Assignment:
    """Read a bundled assignment by its name, or any source notebook by its path."""
    bundled = {path.stem: path for path in bundled_folder("notebooks").glob("assignments/*.ipynb")}
    path = bundled.get(name, Path(name))
    if not path.is_file():
        raise ValueError(
            f"There is no assignment {name!r}. Choose from {', '.join(sorted(bundled))}, "
            "or give the path of your own notebook."
        )
    try:
        source = nbformat.v4.upgrade(nbformat.reads(path.read_text(encoding="utf-8-sig"), 4))
        MetadataValidator().validate_nb(source)
        code = [cell for cell in source.cells if cell.cell_type == "code"]
        for cell, text in zip(code, rewrite_cells([cell.source for cell in code]), strict=True):
            cell.source = text
        handout = _without_secrets(source)
    except (ValueError, RuntimeError, AttributeError, jsonschema.ValidationError) as error:
        raise ValueError(f"{path} is not a valid assignment: {error}".splitlines()[0]) from error
    cells = _classify(source, handout)
    if "format" in source.metadata.get("linklab", {}):
        raise ValueError(f"{path} is a handout. Give the source notebook that it was made from.")
    if not any(cell.points for cell in cells):
        raise ValueError(f"{path} has no cell that carries points. See docs/teaching.md.")
    if any(cell.question.lower() == "total" for cell in cells):
        raise ValueError(f"Rename the question 'total' in {path}: marks.csv needs that name.")
    handout.cells = [
        public
        for cell, public in zip(cells, handout.cells, strict=True)
        # A wholly hidden test leaves only its title behind, which would be clutter.
        if cell.source == cell.public
        or not cell.is_code
        or re.search(r"(?m)^\s*[^#\s]", cell.public)
    ]
    handout.metadata.linklab = {"format": FORMAT, "assignment": path.stem}
    takes_files = bool(source.metadata.get("linklab", {}).get("takes_files"))
    return Assignment(path.stem, path, cells, handout, takes_files)


def _without_secrets(source: NotebookNode) -> NotebookNode:
    """Clear solutions, hidden tests and rubrics. Only metadata known to be harmless is kept."""
    handout = deepcopy(source)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    handout.metadata = {"kernelspec": kernel}
    for number, cell in enumerate(handout.cells, 1):
        cell.metadata = {key: value for key, value in cell.metadata.items() if key == "nbgrader"}
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None, source=with_id(cell.source, ""))
        if utils.is_task(cell):
            raise ValueError(f"cell {number} is a task. Make it a manually graded answer.")
        markers = [match[1] for match in MARKER.finditer(cell.source)]
        if markers != ["BEGIN", "END"] * (len(markers) // 2):
            raise ValueError(f"the BEGIN and END markers in cell {number} do not pair up.")
    for step in [
        preprocessors.ClearMarkScheme(enforce_metadata=False),
        preprocessors.ClearSolutions(),
        preprocessors.ClearHiddenTests(enforce_metadata=False),
        preprocessors.LockCells(),
    ]:
        step.preprocess(handout, {})
    for number, cell in enumerate(handout.cells, 1):
        if MARKER.search(cell.source):
            raise ValueError(f"a misspelt marker in cell {number} would give an answer away.")
        cell.source = cell.source.rstrip()
        pictures = cell.pop("attachments", {})
        if shown := {key: pictures[key] for key in pictures if f"attachment:{key}" in cell.source}:
            cell.attachments = shown
    return handout


def _name(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", cell.id)


def _classify(source: NotebookNode, handout: NotebookNode) -> list[Cell]:
    cells, last_answer, heading = [], "", ""
    for cell, public in zip(source.cells, handout.cells, strict=True):
        is_code = cell.cell_type == "code"
        name = question = _name(cell)
        if utils.is_solution(cell):
            kind = "written" if utils.is_grade(cell) else "answer"
            last_answer = name if kind == "answer" else last_answer
        elif utils.is_grade(cell):
            kind, question = "test", last_answer or name
        elif is_code:
            kind = "given" if utils.is_locked(cell) or ID_LINE.search(cell.source) else "code"
        else:
            kind = "text"
            heading = [heading, *HEADING.findall(public.source)][-1]
        points = float(cell.metadata.nbgrader.points) if utils.is_grade(cell) else 0
        texts = cell.source, public.source
        cells.append(Cell(kind, name, question, points, *texts, is_code, heading))
    return cells
